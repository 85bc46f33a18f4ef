"""The areas of a spreadsheet template."""

from dataclasses import dataclass

from agent_profile.onec.metadata.xmlfile import Element, first, integer, text_of


@dataclass(frozen=True)
class Area:
    """Rows and columns count from 0 and are inclusive; -1 means all."""

    name: str
    top: int
    bottom: int
    left: int
    right: int
    columns: str = ""


def bounds_of(element: Element | None) -> tuple[int, int, int, int]:
    top, bottom, left, right = (
        integer(text_of(element, name)) for name in ("beginRow", "endRow", "beginColumn", "endColumn")
    )
    # An area that was selected upwards is saved with its last row first.
    return min(top, bottom), max(top, bottom), min(left, right), max(left, right)


def named_area(element: Element) -> Area:
    area = first(element, "area")
    return Area(text_of(element, "name"), *bounds_of(area), text_of(area, "columnsID"))
