"""Writes small workbooks for tests: {sheet name: rows} to bytes."""

import io
import zipfile
from xml.sax.saxutils import escape

MAIN = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
RELATIONS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
PACKAGE = "http://schemas.openxmlformats.org/package/2006/relationships"


def zipped(parts):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in parts.items():
            archive.writestr(name, text)
    return data.getvalue()


def xlsx_cell(reference, value):
    if isinstance(value, str):
        return f'<c r="{reference}" t="inlineStr"><is><t>{escape(value)}</t></is></c>' if value else ""
    if isinstance(value, bool):
        return f'<c r="{reference}" t="b"><v>{int(value)}</v></c>'
    return f'<c r="{reference}"><v>{value}</v></c>'


def xlsx(sheets, more="", merged=(), hidden=()):
    """`more` is XML for further rows of each sheet. `hidden` has names of sheets, numbers of rows, and letters."""
    parts, entries, links = {}, "", ""
    for index, (name, rows) in enumerate(sheets.items(), start=1):
        body = ""
        for number, row in enumerate(rows, start=1):
            cells = "".join(xlsx_cell(f"{chr(65 + column)}{number}", value) for column, value in enumerate(row))
            body += f'<row r="{number}" hidden="{int(number in hidden)}">{cells}</row>'
        columns = "".join(f'<col min="{n}" max="{n}" hidden="{int(chr(64 + n) in hidden)}"/>' for n in range(1, 9))
        merges = "".join(f'<mergeCell ref="{cells}"/>' for cells in merged)
        parts[f"xl/worksheets/{index}.xml"] = (
            f'<worksheet xmlns="{MAIN}"><cols>{columns}</cols><sheetData>{body}{more}</sheetData>'
            f"<mergeCells>{merges}</mergeCells></worksheet>"
        )
        state = "hidden" if name in hidden else "visible"
        entries += f'<sheet name="{name}" state="{state}" sheetId="{index}" r:id="r{index}"/>'
        links += f'<Relationship Id="r{index}" Type="{RELATIONS}/worksheet" Target="worksheets/{index}.xml"/>'
    parts["xl/workbook.xml"] = f'<workbook xmlns="{MAIN}" xmlns:r="{RELATIONS}"><sheets>{entries}</sheets></workbook>'
    parts["xl/_rels/workbook.xml.rels"] = f'<Relationships xmlns="{PACKAGE}">{links}</Relationships>'
    rulebook = f'<Relationship Id="r1" Type="{RELATIONS}/officeDocument" Target="xl/workbook.xml"/>'
    parts["_rels/.rels"] = f'<Relationships xmlns="{PACKAGE}">{rulebook}</Relationships>'
    return zipped(parts)


def ods_cell(value):
    if isinstance(value, bool):
        return f'<table:table-cell office:value-type="boolean" office:boolean-value="{str(value).lower()}"/>'
    if not isinstance(value, str):
        return f'<table:table-cell office:value-type="float" office:value="{value}"/>'
    return f'<table:table-cell office:value-type="string"><text:p>{escape(value)}</text:p></table:table-cell>'


def ods(sheets, more="", merged=(), hidden=()):
    def visibility(part):
        return f'table:visibility="{"collapse" if part in hidden else "visible"}"'

    def spanning(cell, reference):
        for first, last in (cells.split(":") for cells in merged):
            if first == reference:
                down, across = int(last[1:]) - int(first[1:]) + 1, ord(last[0]) - ord(first[0]) + 1
                spans = f'table:number-rows-spanned="{down}" table:number-columns-spanned="{across}"'
                return cell.replace(" ", f" {spans} ", 1)
        return cell

    tables = ""
    for name, rows in sheets.items():
        body = "".join(f"<table:table-column {visibility(letter)}/>" for letter in "ABCDEFGH")
        for number, row in enumerate(rows, start=1):
            cells = (spanning(ods_cell(value), f"{chr(65 + at)}{number}") for at, value in enumerate(row or [""]))
            body += f"<table:table-row {visibility(number)}>{''.join(cells)}</table:table-row>"
        tables += f'<table:table table:name="{name}">{body}{more}</table:table>'
    prefixes = "office", "table", "text", "calcext"
    spaces = " ".join(f'xmlns:{n}="urn:oasis:names:tc:opendocument:xmlns:{n}:1.0"' for n in prefixes)
    body = f"<office:body><office:spreadsheet>{tables}</office:spreadsheet></office:body>"
    return zipped(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": "<manifest:manifest/>",
            "content.xml": f"<office:document-content {spaces}>{body}</office:document-content>",
        }
    )
