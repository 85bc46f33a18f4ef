"""A spreadsheet template (``Template.xml``, or EDT's ``Template.mxlx``) read into rows, cells and areas."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from agent_profile.onec.metadata.designer import read_multilingual
from agent_profile.onec.metadata.template_areas import Area, bounds_of, named_area
from agent_profile.onec.metadata.xmlfile import Element, every, first, integer, local, text, text_of

MAX_ROWS = 2000
MAX_COLUMNS = 300

Format = Mapping[str, str]


@dataclass(frozen=True)
class Cell:
    text: str
    parameter: str
    format: Format


@dataclass(frozen=True)
class Row:
    """``columns`` names its set of column widths; "" is the default set."""

    columns: str = ""
    format: Format = field(default_factory=dict)
    cells: Mapping[int, Cell] = field(default_factory=dict)


class Spreadsheet:
    """Only the first ``MAX_ROWS`` and ``MAX_COLUMNS`` are kept; ``height`` is the full number of rows."""

    def __init__(self, root: Element) -> None:
        self._formats = [{local(part): text(part) for part in one} for one in every(root, "format")]
        self.fonts = [{str(name): str(value) for name, value in one.attrib.items()} for one in every(root, "font")]
        self.lines = [(integer(one.get("width")), text_of(one, "style")) for one in every(root, "line")]
        self.default_format = self._format(text_of(root, "defaultFormatIndex"))
        self.columns = {text_of(one, "id"): self._columns(one) for one in every(root, "columns")}
        self.rows: dict[int, Row] = {}
        self.height = 0
        for item in every(root, "rowsItem"):
            start = integer(text_of(item, "index"))
            end = max(start, integer(text_of(item, "indexTo")))
            self.height = max(self.height, end + 1)
            if 0 <= start < MAX_ROWS:
                self.rows.update(dict.fromkeys(range(start, min(end + 1, MAX_ROWS)), self._row(first(item, "row"))))
        self.merges = [_merge(one) for one in every(root, "merge")]
        self.areas = [named_area(one) for one in every(root, "namedItem") if first(one, "area") is not None]
        names = {text_of(one, "drawingID"): text_of(one, "name") for one in every(root, "namedItem")}
        self.drawings = [_drawing(one, names) for one in every(root, "drawing")]

    def cells_of(self, area: Area) -> Iterator[Cell]:
        for index in range(max(area.top, 0), min(area.bottom + 1 if area.bottom >= 0 else MAX_ROWS, MAX_ROWS)):
            row = self.rows.get(index, Row())
            for column, cell in (
                row.cells.items() if area.top >= 0 or area.left < 0 or row.columns == area.columns else ()
            ):
                if area.left < 0 or area.left <= column <= area.right:
                    yield cell

    def _format(self, index: str) -> Format:
        number = integer(index)
        return self._formats[number - 1] if 0 < number <= len(self._formats) else {}

    def _columns(self, columns: Element) -> list[Format]:
        formats = {
            integer(text_of(item, "index")): self._format(text_of(first(item, "column"), "formatIndex"))
            for item in every(columns, "columnsItem")
        }
        return [formats.get(index, {}) for index in range(min(integer(text_of(columns, "size")), MAX_COLUMNS))]

    def _row(self, row: Element | None) -> Row:
        cells, column = {}, -1
        for item in every(row, "c"):
            column = integer(text_of(item, "i")) if text_of(item, "i") else column + 1
            cell = first(item, "c")
            if 0 <= column < MAX_COLUMNS:
                content = read_multilingual(first(cell, "tl")) or text_of(cell, "v")
                cells[column] = Cell(content, text_of(cell, "parameter"), self._format(text_of(cell, "f")))
        return Row(text_of(row, "columnsID"), self._format(text_of(row, "formatIndex")), cells)


def _merge(element: Element) -> Area:
    top, left, down, across = (integer(text_of(element, name)) for name in "rchw")
    return Area("", top, top + down, left, left + across, text_of(element, "columnsID"))


def _drawing(element: Element, names: Mapping[str, str]) -> Area:
    return Area(names.get(text_of(element, "id"), ""), *bounds_of(element))
