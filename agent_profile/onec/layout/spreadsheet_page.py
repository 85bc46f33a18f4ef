"""A spreadsheet template as Designer's editor shows it, and as a list of areas with their parameters."""

import re
from collections.abc import Iterator
from itertools import groupby

from agent_profile.core.catalogue import current_language, t
from agent_profile.onec.layout.markup import Html, color, page, tag
from agent_profile.onec.layout.spreadsheet import MAX_COLUMNS, MAX_ROWS, Cell, Format, Row, Spreadsheet
from agent_profile.onec.metadata.template_areas import Area
from agent_profile.onec.metadata.xmlfile import integer

_DEFAULT_WIDTH = 72  # eighths of a character
_DEFAULT_HEIGHT = 15  # pixels
_MARGINS = (130, 34)  # pixels for the names of areas, and for the numbers of rows
_LINES = {"Solid": "solid", "Dotted": "dotted", "Double": "double", "None": "none"}
_ACROSS = {"Center": "center", "Right": "right", "Justify": "justify"}
_TEXTS_SHOWN = 6


def spreadsheet_page(sheet: Spreadsheet, subject: str) -> str:
    """Rows with their own column widths become tables of their own, one under another."""
    height = min(max([sheet.height, *(area.bottom + 1 for area in sheet.merges)]), MAX_ROWS)
    runs = groupby(range(height), key=lambda index: sheet.rows.get(index, Row()).columns)
    tables = [_table(sheet, columns, list(indexes)) for columns, indexes in runs]
    notes = [t("layout.rows_cut", shown=MAX_ROWS, total=sheet.height)] * (sheet.height > MAX_ROWS)
    notes += [t("layout.drawings", count=len(sheet.drawings))] * bool(sheet.drawings)
    parts = [tag("p", "note", subject), tag("main", "", *tables), *(tag("p", "note", note) for note in notes)]
    return page(subject, current_language(), "spreadsheet.css", *parts)


def area_outline(sheet: Spreadsheet) -> Iterator[str]:
    """``Шапка R1:R3 [Номер, Дата] «Счёт на оплату»``; a template with no areas is one, named ``*``."""
    for area in sorted(sheet.areas, key=lambda one: (one.top, one.left)) or [Area("*", -1, -1, -1, -1)]:
        cells = list(sheet.cells_of(area))
        parameters = ", ".join(dict.fromkeys(name for cell in cells for name in _parameters(cell)))
        texts = [" ".join(cell.text.split())[:40] for cell in cells if cell.text.strip() and not _parameters(cell)]
        shown = " | ".join(texts[:_TEXTS_SHOWN]) + " …" * (len(texts) > _TEXTS_SHOWN)
        drawings = ", ".join(one.name for one in sheet.drawings if one.name and _starts_in(one, area))
        parts = [area.name, _address(area), f"[{parameters}]" * bool(parameters), f"«{shown}»" * bool(shown)]
        yield " ".join(filter(None, [*parts, drawings and t("layout.named_drawings", names=drawings)]))


def _starts_in(drawing: Area, area: Area) -> bool:
    in_rows = area.top < 0 or area.top <= drawing.top <= area.bottom
    return in_rows and (area.left < 0 or area.left <= drawing.left <= area.right)


def _parameters(cell: Cell) -> list[str]:
    if cell.format.get("fillType") == "Template":
        return re.findall(r"\[([\w.]+)]", cell.text)
    return [cell.parameter] if cell.parameter else []


def _address(area: Area) -> str:
    corners = ((area.top, area.left), (area.bottom, area.right))
    return ":".join(
        dict.fromkeys(f"R{row + 1}" * (row >= 0) + f"C{column + 1}" * (column >= 0) for row, column in corners)
    )


def _table(sheet: Spreadsheet, columns_id: str, indexes: list[int]) -> Html:
    rows = {index: sheet.rows.get(index, Row()) for index in indexes}
    spans, covered = _spans(sheet, columns_id, indexes)
    formats = sheet.columns.get(columns_id, [])
    used = [*(max(row.cells, default=0) for row in rows.values()), *(column for _, column in covered)]
    formats = [*formats, *[{}] * (max(used) + 1 - len(formats))]
    default_width = integer(sheet.default_format.get("width")) or _DEFAULT_WIDTH
    widths = [*_MARGINS, *(round(integer(one.get("width", str(default_width))) * 7 / 8) for one in formats)]
    starting = {area.top: area for area in sheet.areas if area.left < 0}
    ending = {area.bottom for area in sheet.areas if area.left < 0}
    drawings = {(one.top, one.left): one.name for one in sheet.drawings if one.name}
    drawn = []
    for index, row in rows.items():
        name = starting[index].name if index in starting else ""
        cells = [tag("th", "area" + " first" * bool(name) + " last" * (index in ending), tag("div", "", name))]
        cells.append(tag("th", "", tag("div", "", str(index + 1))))
        for column in (one for one in range(len(formats)) if (index, one) not in covered):
            cell = row.cells.get(column) or Cell("", "", {})
            if (index, column) in drawings and not (cell.text or cell.parameter):
                cell = Cell(f"▣ {drawings[index, column]}", "", cell.format)
            look = {**sheet.default_format, **formats[column], **row.format, **cell.format}
            cells.append(_cell(sheet, cell, look, spans.get((index, column), (1, 1))))
        height = integer(row.format.get("height")) // 3 or _DEFAULT_HEIGHT
        drawn.append(tag("tr", "", *cells, style=f"height:{height}px"))
    layout = tag("colgroup", "", *(tag("col", "", style=f"width:{width}px") for width in widths))
    return tag("table", "", layout, *drawn, style=f"width:{sum(widths)}px")


def _spans(
    sheet: Spreadsheet, columns_id: str, indexes: list[int]
) -> tuple[dict[tuple[int, int], tuple[int, int]], set[tuple[int, int]]]:
    """The size of each merged cell, and the cells that those cover. A merge of whole columns repeats in each row."""
    spans: dict[tuple[int, int], tuple[int, int]] = {}
    covered: set[tuple[int, int]] = set()
    for merge in sorted(sheet.merges, key=lambda one: one.top < 0):
        if merge.top < 0 and merge.columns == columns_id:
            blocks = [range(index, index + 1) for index in indexes]
        else:
            blocks = [range(merge.top, min(merge.bottom, indexes[-1]) + 1)] * (indexes[0] <= merge.top <= indexes[-1])
        columns = range(max(merge.left, 0), min(merge.right + 1, MAX_COLUMNS))
        for rows in blocks:
            inside = ((row, column) for row in rows for column in columns)
            if rows and columns and not any(cell in covered or cell in spans for cell in inside):
                spans[rows[0], columns[0]] = len(rows), len(columns)
                covered.update((row, column) for row in rows for column in columns)
                covered.discard((rows[0], columns[0]))
    return spans, covered


def _cell(sheet: Spreadsheet, cell: Cell, look: Format, span: tuple[int, int]) -> Html:
    is_filled = bool(_parameters(cell))
    content = f"<{cell.parameter or cell.text}>" if is_filled else cell.text
    style = [*_borders(sheet, look), *(f"background:{one}" for one in [color(look.get("backColor", ""))] if one)]
    text = Html()
    if content:
        style += _font(sheet, look)
        style += [
            f"vertical-align:{ {'Top': 'top', 'Center': 'middle'}.get(look.get('verticalAlignment', ''), 'bottom') }"
        ]
        placement = {"Wrap": "wrap", "Cut": "cut", "Block": "cut"}.get(look.get("textPlacement", ""), "")
        placement = "cut" if span != (1, 1) and not placement else placement
        turned = "turned" * (look.get("textOrientation") == "900")
        classes = f"{placement} {_ACROSS.get(look.get('horizontalAlignment', ''), '')} {'filled' * is_filled} {turned}"
        text = tag("div", classes, content)
    rows, columns = (size if size > 1 else "" for size in span)
    return tag("td", "", text, rowspan=rows, colspan=columns, style=";".join(style), title=content * is_filled)


def _borders(sheet: Spreadsheet, look: Format) -> Iterator[str]:
    for side in ("left", "top", "right", "bottom"):
        written = look.get(f"{side}Border", look.get("border"))
        if written is not None and 0 <= integer(written) < len(sheet.lines):
            width, kind = sheet.lines[integer(written)]
            if kind != "None":
                line = f"{min(max(width, 3 if kind == 'Double' else 1), 5)}px {_LINES.get(kind, 'dashed')}"
                yield f"border-{side}:{line} {color(look.get('borderColor', '')) or '#000'}"


def _font(sheet: Spreadsheet, look: Format) -> list[str]:
    index = integer(look["font"]) if "font" in look else -1
    font = sheet.fonts[index] if 0 <= index < len(sheet.fonts) else {}
    size = integer(font.get("height", "").partition(".")[0])
    marks = {"bold": "font-weight:bold", "italic": "font-style:italic", "underline": "text-decoration:underline"}
    style = [css for name, css in marks.items() if font.get(name) == "true"] + [f"font-size:{size}pt"] * (size > 0)
    return style + [f"color:{one}" for one in [color(look.get("textColor", ""))] if one]
