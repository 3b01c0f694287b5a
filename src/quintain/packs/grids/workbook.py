"""The sheets of an XLSX, ODS or XLS workbook."""

import io
import re
from collections.abc import Iterator
from dataclasses import replace

from quintain import limits
from quintain.errors import FilePlace, LimitError, QuintainError
from quintain.packs.grids.grid import SHEET_CELLS, Grid, make_grid

_XLSX_FILLED_CELL = re.compile(rb"<(?:\w+:)?c\s[^<>]*?\br=[\"']([A-Z]+)(\d{1,9})[\"'][^<>]*(?<!/)>")
# Calamine gives these as empty cells, which would then take their column's default without a word.
_FAILED_FORMULAS = (
    (re.compile(rb'(<c\s[^<>]*\bt=)"e"'), rb'\1"str"'),
    (
        re.compile(rb'<c (r="\w+")(?: s="\d+")?(?: t="n")?><f[^<>]*>[^<>]*</f>(?:<v ?/>|<v></v>)?</c>'),
        rb'<c \1 t="str"><v>#FORMULA NOT CALCULATED</v></c>',
    ),
    (re.compile(rb'(?:office:string-value="" )?calcext:value-type="error"'), b""),
)
_UNREADABLE = (OSError, EOFError, RuntimeError, ValueError, LookupError, SyntaxError)  # the last is bad XML
OLD_WORKBOOK = ".xls"
OLD_WORKBOOK_FAULT = "In an XLS file, a formula that failed cannot be told from an empty cell."


def read_workbook(data: bytes, file: str) -> list[Grid]:
    """One grid a sheet, titled with the sheet's name. A formula gives the value that was saved with it."""
    import zipfile
    import zlib

    from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    from quintain.packs.grids.sheet_layout import SheetLayout, sheet_layouts, unmerge

    grids, layouts, parts = [], {}, {}
    try:
        if zipfile.is_zipfile(io.BytesIO(data)):
            parts = _unpacked(data, file)
            data, layouts = _mended(data, parts), sheet_layouts(parts)
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
        has_merged = "content.xml" not in parts  # Calamine refuses to be asked for those of an ODS file.
        for about in workbook.sheets_metadata:
            if about.typ == SheetTypeEnum.WorkSheet:
                sheet = workbook.get_sheet_by_name(about.name, load_merged_cells=has_merged)
                last_row, last_column = sheet.end or (0, 0)
                _check_extent(last_row + 1, last_column + 1, file)
                rows = [list(map(_text, row)) for row in sheet.to_python(skip_empty_area=False)]
                layout = layouts.get(about.name, SheetLayout())
                unmerge(rows, (sheet.merged_cell_ranges or []) if has_merged else layout.merged)
                grid = replace(
                    make_grid(about.name, enumerate(rows, start=1), file),
                    is_hidden=about.visible != SheetVisibleEnum.Visible,
                    hidden_lines=frozenset(row + 1 for row in _within(layout.hidden_rows, last_row)),
                    hidden_columns=frozenset(_within(layout.hidden_columns, last_column)),
                )
                grids.append(grid)
    except (CalamineError, zipfile.BadZipFile, zlib.error, *_UNREADABLE) as error:
        message = f"This cannot be read as a workbook ({error}). Save it again as XLSX or CSV, without a password."
        raise QuintainError(message, FilePlace(file)) from None
    return grids


def _within(spans: list[range], last: int) -> Iterator[int]:
    done = 0
    for span in sorted(spans, key=lambda span: span.start):
        yield from range(max(done, span.start), min(span.stop, last + 1))
        done = max(done, span.stop)


def _unpacked(data: bytes, file: str) -> dict[str, bytes]:
    """The parts of a zipped workbook that is within the limits."""
    import zipfile

    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(part.file_size for part in archive.infolist()) > limits.FILE_BYTES:
            message = f"A workbook may have at most {limits.FILE_BYTES:,} bytes, unpacked. Save the one sheet as CSV."
            raise LimitError(message, FilePlace(file))
        parts = {name: archive.read(name) for name in archive.namelist()}
    for xml in parts.values():
        _check_extent(*_extent(xml), file)
    return parts


def _mended(data: bytes, parts: dict[str, bytes]) -> bytes:
    """The workbook with its failed formulas turned into text."""
    import zipfile

    mended = {name: _with_failures_as_text(xml) for name, xml in parts.items()}
    if mended == parts:
        return data
    rezipped = io.BytesIO()
    with zipfile.ZipFile(rezipped, "w") as archive:
        for name, xml in mended.items():
            archive.writestr(name, xml)
    return rezipped.getvalue()


def _with_failures_as_text(xml: bytes) -> bytes:
    for failure, text in _FAILED_FORMULAS:
        xml = failure.sub(text, xml)
    return xml


def _check_extent(rows: int, columns: int, file: str) -> None:
    if rows * columns > SHEET_CELLS:
        message = (
            f"A sheet reaches to row {rows:,} and column {columns:,}, but may span at most {SHEET_CELLS:,} cells. "
            "Delete the stray cells far from the table."
        )
        raise LimitError(message, FilePlace(file))


def _extent(xml: bytes) -> tuple[int, int]:
    """The last row and the last column that hold something, in one part of a zipped workbook."""
    rows = columns = 0
    for row, column in _ods_cells(xml) if b"<office:spreadsheet" in xml else _xlsx_cells(xml):
        rows, columns = max(rows, row), max(columns, column)
    return rows, columns


def _xlsx_cells(xml: bytes) -> Iterator[tuple[int, int]]:
    for letters, row in _XLSX_FILLED_CELL.findall(xml):
        yield int(row), sum((letter - 64) * 26**place for place, letter in enumerate(letters[::-1][:4]))


def _ods_cells(xml: bytes) -> Iterator[tuple[int, int]]:
    row = column = 0
    for tag, attributes in re.findall(rb"<table:(table|table-row|(?:covered-)?table-cell)(?=[\s/>])([^<>]*)>", xml):
        repeated = re.search(rb"-repeated=[\"'](\d{1,12})", attributes)
        count = int(repeated[1]) if repeated else 1
        if tag == b"table":
            row = 0
        elif tag == b"table-row":
            row, column = row + count, 0
        else:
            column += count
            if b"value-type" in attributes:
                yield row, column


def _text(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    # Fifteen digits are what a spreadsheet shows: 0.1 + 0.2 is 0.3 there.
    return f"{value:.15g}" if isinstance(value, float) else str(value)
