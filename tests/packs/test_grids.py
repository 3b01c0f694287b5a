import csv
import io
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from workbooks import ods, xlsx, zipped

from quintain import limits
from quintain.errors import LimitError, QuintainError
from quintain.packs.grids.grid import GridLine, decode_table
from quintain.packs.grids.reading import read_grids, read_table

KNOWN = ["long_range", "traits"]
CLEAN = 'name,long_range,traits\nÉpée,3,"A 2, B"\nWar Axe,1,\n'
ROWS = [{"name": "Épée", "long_range": "3", "traits": "A 2, B"}, {"name": "War Axe", "long_range": "1", "traits": ""}]
SAVED_AS = {
    "clean": CLEAN,
    "byte-order mark": "\ufeff" + CLEAN,
    "Windows": CLEAN.replace("\n", "\r\n"),
    "old Mac": CLEAN.replace("\n", "\r"),
    "semicolons under a title": "Gear, draft 2, May\nBy me, 2026\n\nName;Long Range;Traits\nÉpée;3;A 2, B\nWar Axe;1\n",
    "tabs": "NAME\tLong-range\ttraits\nÉpée\t3\tA 2, B\nWar Axe\t1\t\n",
    "pipes": "name|long_range|traits\nÉpée|3|A 2, B\nWar Axe|1|\n",
    "sep line": "sep=;\nname;long_range;traits\nÉpée;3;A 2, B\nWar Axe;1;\n",
    "spaces": 'name , long_range , traits \n Épée , 3, "A 2, B" \n   \nWar\u00a0Axe, 1,\n',
    "empty rows and columns": ',name,,long_range,traits,\n,,,,,\n,Épée,,3,"A 2, B",\n,War Axe,,1,,\n,,,,,\n',
    "details above": "Name,My gear\nSaved,today\n" + CLEAN,
    "repeated header": CLEAN.replace("War", "Name,Long Range,Traits\nWar"),
    "separate accents": CLEAN.replace("É", "E\u0301"),
    "invisible characters": CLEAN.replace("War Axe", '"\x1b[31mWar\nAxe\x1b[0m\0"'),
    "code fence": f"```csv\n{CLEAN}```\n",
    "pasted Markdown": "| name | long_range | traits |\n|--|:-:|--|\n| **Épée** | 3 | A 2, B |\n\n| War Axe | 1 | |\n",
}


def rows_of(data, file="gear.csv"):
    return [row for _, row in read_table(data, file, KNOWN).rows]


@pytest.mark.parametrize("way", SAVED_AS)
def test_a_table_reads_the_same_however_it_was_saved(way):
    assert rows_of(SAVED_AS[way].encode(), "gear.CSV") == ROWS


@pytest.mark.parametrize(("write", "file"), [(xlsx, "gear.xlsx"), (ods, "gear.ODS")])
def test_a_workbook_reads_as_text_does(write, file):
    gear = [["Gear"], [], ["", "Name", "Long range", "Traits"], ["", "Épée", 3.0, "A 2, B"], ["", "War Axe", 1]]
    table = read_table(write({"Notes": [["Name", "Me"]], "Empty": [], "Gear": gear}), file, KNOWN)
    assert (table.header_line, table.rows) == (3, [(4, ROWS[0]), (5, ROWS[1])])
    (grid,) = read_grids(write({"S": [[True, False, 0.1 + 0.2]]}), file)
    assert grid.lines == [GridLine(1, ("yes", "no", "0.3"))]


def test_lines_are_those_of_the_file():
    table = read_table(b'sep=,\nTitle\n\nname,traits\nA,"x\ny"\n\nB,z\n', "gear.csv", KNOWN)
    assert (table.header_line, [number for number, _ in table.rows]) == (4, [5, 8])


def test_markdown_tables_are_found_among_prose_with_their_titles():
    page = "# Gear\nThis | that.\n\na | b\n--|--\n1 \\| 2 | [x](y) | 3\n\nProse | more\n\nTable: Bows\n|c|\n|-|\n|4|\n"
    assert [(grid.title, grid.lines) for grid in read_grids(page.encode(), "page.md")] == [
        ("Gear", [GridLine(4, ("a", "b")), GridLine(6, ("1 | 2", "x", "3"))]),
        ("Bows", [GridLine(11, ("c",)), GridLine(13, ("4",))]),
    ]


@pytest.mark.parametrize(
    ("data", "file", "message"),
    [
        (b"name\n\x81\x8d\n", "g.csv", "g.csv: This is not text in an encoding that can be read. Save it as UTF-8"),
        (b'[\n{"name": "Axe",}]', "g.json", "g.json:2: This is not JSON: "),
        (b'[{"name": "Axe"}, 3]', "g.json", 'g.json: This list has "3" among its records.'),
        (b"name,traits,Traits\n", "g.csv", 'g.csv:1: There are two columns "traits"'),
        (b"name,traits\nAxe,A,B\n", "g.csv", 'g.csv:2: "B" is in column 3, which has no heading'),
        (b"name,,traits\nAxe,A,B\n", "g.csv", 'g.csv:2: "A" is in column 2, which has no heading'),
        (b'name,traits\nAxe,"A\nBow,"B, C"\n', "g.csv", "g.csv:2: A cell starts with a quote"),
        (b"item,traits\nAxe,A\n", "g.csv", 'g.csv:1: No row has a "name" column'),
        (b"", "g.xlsx", "g.xlsx: There is no table here"),
        (b"name\n", "g.xlsx", "g.xlsx: This cannot be read as a workbook"),
        (b"name\n", "g.pdf", "g.pdf: A table must be saved as .csv"),
        (xlsx({"A": [["name"]], "B": [["name"]]}), "g.xlsx", 'g.xlsx: There are several tables here: "A" and "B"'),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_refusal_names_the_place_and_the_cause(data, file, message):
    with pytest.raises(QuintainError) as refusal:
        rows_of(data, file)
    assert str(refusal.value).startswith(message)


FAR_ODS_CELL = (
    '<table:table-row table:number-rows-repeated="900000"><table:table-cell table:number-columns-repeated="9000"/>'
    '<table:table-cell office:value-type="float" office:value="1"/></table:table-row>'
)
TOO_LARGE = {
    "bytes.csv": lambda: b"x" * (limits.FILE_BYTES + 1),
    "rows.csv": lambda: b"name\n" + b"x\n" * (limits.TABLE_ROWS + 1),
    "deep.json": lambda: b"[" * 100_000,
    "wide.json": lambda: json.dumps([{str(key): 1} for key in range(5_000)]).encode(),
    "cell.csv": lambda: b"name\n" + b"x" * 200_000,
    "unpacked.xlsx": lambda: zipped({"part.xml": " " * (limits.FILE_BYTES + 1)}),
    "corner.xlsx": lambda: xlsx({"S": [["name"]]}, '<row r="1048576"><c r="XFD1048576"><v>1</v></c></row>'),
    "corner.ods": lambda: ods({"S": [["name"]]}, FAR_ODS_CELL),
}


@pytest.mark.parametrize("file", TOO_LARGE)
def test_input_past_a_limit_is_refused(file):
    with pytest.raises(LimitError, match="at most"):
        read_table(TOO_LARGE[file](), file, ())


def test_empty_formatted_cells_do_not_count_towards_a_sheets_extent():
    data = xlsx({"S": [["name"], ["Axe"]]}, '<row r="1048576"><c r="XFD1048576" s="0"/></row>')
    assert rows_of(data, "gear.xlsx") == [{"name": "Axe"}]


ODS_ERROR = (
    '<table:table-row><table:table-cell office:value-type="string" office:string-value="" calcext:value-type="error">'
    "<text:p>#DIV/0!</text:p></table:table-cell></table:table-row>"
)


@pytest.mark.parametrize(
    ("file", "row", "name"),
    [
        ("a.xlsx", '<row r="2"><c r="A2" t="e"><f>1/0</f><v>#DIV/0!</v></c></row>', "#DIV/0!"),
        ("a.xlsx", '<row r="2"><c r="A2"><f>1+1</f><v></v></c></row>', "#FORMULA NOT CALCULATED"),
        ("a.xlsx", '<row r="2"><c r="A2"><f>1+1</f><v>2</v></c></row>', "2"),
        ("a.ods", ODS_ERROR, "#DIV/0!"),
    ],
)
def test_a_failed_formula_is_not_an_empty_cell(file, row, name):
    write = xlsx if file.endswith("xlsx") else ods
    assert rows_of(write({"S": [["name"]]}, row), file) == [{"name": name}]


cells = st.text('ab1,;|"é ', max_size=6).map(lambda text: " ".join(f"x{text}x".split()).replace('" ', '"'))


@settings(derandomize=True, deadline=None)
@given(st.lists(st.tuples(cells, cells), max_size=6), st.sampled_from(",;\t|"))
def test_what_a_spreadsheet_writes_comes_back(rows, separator):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows([("name", "traits"), *rows])
    assert rows_of(text.getvalue().encode()) == [{"name": name, "traits": traits} for name, traits in rows]


@pytest.mark.parametrize(
    "dice", ["2*d6*3", "1d6*2 + 1d4*2", "(d6+1)*2*(d4)", "d%*2*d6!*3", "2d6[fire]*2*-1", "2 * d6 * 3"]
)
@pytest.mark.parametrize("markup", ["{}", "**{}**", "`{}`", "[{}](link)"])
def test_a_star_that_multiplies_is_not_taken_for_emphasis(dice, markup):
    page = f"name | damage\n--|--\n*Big* axe | {markup.format(dice)}\n"
    assert read_grids(page.encode(), "page.md")[0].lines[1].cells == ("Big axe", dice)


@given(
    cells=st.lists(st.text('a ,;"', min_size=1, max_size=6), min_size=1, max_size=4), gap=st.sampled_from(["", "  "])
)
def test_spaces_after_a_quoted_cell_go_but_nothing_inside_it_changes(cells, gap):
    row = f"{gap},".join('"{}"'.format(cell.replace('"', '""')) for cell in ["first", *cells, "last"])
    (grid,) = read_grids(f"sep=,\n{row}{gap}\n".encode(), "g.csv")
    assert grid.lines[0].cells == ("first", *(" ".join(cell.split()) for cell in cells), "last")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_table_reads_the_same_in_each_encoding_that_spreadsheets_save(encoding):
    table = read_table(CLEAN.encode(encoding), "gear.csv", KNOWN)
    assert [row for _, row in table.rows] == ROWS
    assert ["read as Windows-1252" in warning for warning in table.warnings] == [True] * (encoding == "cp1252")


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.text("aZ1 ,\n—é½×’Ã©ÉßñМеч刀🔥✓\x1b$#", min_size=1, max_size=12), st.sampled_from(["", "name,damage\n"]))
def test_utf_8_is_never_taken_for_anything_else(text, header):
    assert decode_table((header + text).encode(), "gear.csv") == (header + text, "")


WORKBOOKS = pytest.mark.parametrize(("write", "file"), [(xlsx, "gear.xlsx"), (ods, "gear.ods")])


@WORKBOOKS
def test_each_row_takes_a_merged_value(write, file):
    gear = [["My gear"], ["Name", "Long range", "Traits"], ["Épée", 3, "A"], ["Axe"], ["Rod", "-"]]
    data = write({"Gear": gear}, merged=["A1:C1", "B3:C4", "B5:C5"])
    with_both = [{"name": "Épée", "long_range": "3", "traits": "3"}, {"name": "Axe", "long_range": "3", "traits": "3"}]
    assert rows_of(data, file) == [*with_both, {"name": "Rod", "long_range": "-", "traits": "-"}]


@WORKBOOKS
def test_a_merge_that_only_makes_cells_larger_adds_no_row_or_column(write, file):
    gear = [["Name", "", "Traits"], ["Axe", "", "A"], [], ["Rod", "", "B"]]
    data = write({"Gear": gear}, merged=["A1:B1", "A2:B3", "C2:C3", "A4:B4"])
    assert rows_of(data, file) == [{"name": "Axe", "traits": "A"}, {"name": "Rod", "traits": "B"}]


@WORKBOOKS
def test_a_packs_own_table_keeps_what_is_hidden_and_says_so(write, file):
    table = read_table(write({"S": [["Name", "Traits"], ["Axe", "A"], ["Rod", "B"]]}, hidden=[3, "B"]), file, KNOWN)
    assert [row for _, row in table.rows] == [{"name": "Axe", "traits": "A"}, {"name": "Rod", "traits": "B"}]
    assert table.warnings == (
        'What the workbook hides is read too: row 3 and the column "traits". Delete what should not count.',
    )


def test_a_hidden_sheet_gives_way_to_one_in_view():
    data = xlsx({"Old": [["Name"], ["Rod"]], "New": [["Name"], ["Axe"]]}, hidden=["Old"])
    assert rows_of(data, "gear.xlsx") == [{"name": "Axe"}]


RECORDS = [{"name": "Épée", "long": {"range": 3}, "traits": ["A 2", "B"]}, {"name": "War Axe", "long": {"range": 1}}]
AS_JSON = {
    "a list": RECORDS,
    "under a key": {"version": 2, "gear": RECORDS},
    "under a title": {"name": "My game", "gear": RECORDS},
    "by name": {one["name"]: {key: one[key] for key in one if key != "name"} for one in RECORDS},
    "a database's dump": [{"fields": one} for one in RECORDS],
}


@pytest.mark.parametrize("shape", AS_JSON)
@pytest.mark.parametrize("file", ["gear.json", "pasted.txt"])
def test_json_records_are_rows(shape, file):
    assert rows_of(json.dumps(AS_JSON[shape], indent=1).encode(), file) == ROWS


def test_json_that_is_pasted_in_a_code_fence():
    assert rows_of(f"```json\n{json.dumps(RECORDS)}\n```\n".encode(), "pasted.txt") == ROWS


def test_a_record_has_the_line_on_which_it_opens():
    text = '[\n{"name": "}{", "a": {\n"b": null}},\n\n{"name": "\\"", "c": true}]'
    assert read_grids(text.encode(), "g.json")[0].lines[1:] == [GridLine(2, ("}{",)), GridLine(5, ('"', "", "yes"))]
