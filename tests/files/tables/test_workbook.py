"""Workbooks: the right values, and a refusal before a small file can ask for a lot of memory."""

import io
import zipfile
from pathlib import Path

import openpyxl
import pytest

from ui.files.tables import Choice, Format, TableError, UnclearFormat, extract, read_points, read_table

SHEET = "xl/worksheets/sheet1.xml"
ROWS: list[list[object]] = [["x", "y", "class"], [1.234, 2, "NA"], [0.1, -4e-9, "b"]]


def workbook(**sheets: list[list[object]]) -> bytes:
    book = openpyxl.Workbook()
    book.remove(book.worksheets[0])
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    out = io.BytesIO()
    book.save(out)
    return out.getvalue()


def edited(old: str = "", new: str = "", extra: dict[str, str] | None = None) -> bytes:
    with zipfile.ZipFile(io.BytesIO(workbook(data=ROWS))) as source:
        parts = {name: source.read(name).decode() for name in source.namelist()}
    assert old in parts[SHEET]
    parts[SHEET] = parts[SHEET].replace(old, new, 1)
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, text in (parts | (extra or {})).items():
            archive.writestr(name, text)
    return out.getvalue()


def with_row(xml: str, extra: dict[str, str] | None = None) -> bytes:
    return edited("</sheetData>", xml + "</sheetData>", extra)


def test_the_first_sheet_with_a_table_is_read() -> None:
    content = workbook(cover=[["Read me"]], blank=[], data=ROWS, more=[[7]])
    table = read_table(content)
    data = extract(table, table.suggested)
    assert (table.sheets, table.format.sheet) == (("cover", "blank", "data", "more"), "data")
    assert (data.x.tolist(), data.classes) == ([[1.234, 2], [0.1, -4e-9]], ("NA", "b"))
    assert extract(read_table(content, Format(sheet="more")), Choice(0)).x.tolist() == [[7]]
    with pytest.raises(TableError, match="no sheet named"):
        read_table(content, Format(sheet="other"))


def test_unusable_rows_carry_the_sheets_row_numbers() -> None:
    rows: list[list[object]] = [["Title"], [], *ROWS, ["#DIV/0!", 1, "b"], [True, 1, "b"], [5, 6, 1]]
    table = read_table(workbook(data=[[], [], *([None, *row] for row in rows)]))
    data = extract(table, Choice(0, 1, 2))
    assert list(data.reasons) == [8, 9]
    assert data.classes == ("NA", "b", "1")


def test_a_formulas_error_is_named_and_is_no_class() -> None:
    rows: list[list[object]] = [*ROWS, ["#DIV/0!", 1, "b"], [1, 1, "#N/A"]]
    data = extract(read_table(workbook(data=rows)), Choice(0, 1, 2))
    (_, number), (_, label) = data.reasons.items()
    assert number.startswith("“#DIV/0!” in") and label == "no class, but the error “#N/A”"
    assert data.classes == ("NA", "b")


def test_shared_strings_as_excel_writes_them() -> None:
    row = '<row r="4"><c r="A4"><v>5</v></c><c r="B4"><v>6</v></c><c r="C4" t="s"><v>1</v></c></row>'
    strings = "<sst><si><t>unused</t></si><si><t>Café</t></si></sst>"
    table = read_table(with_row(row, {"xl/sharedStrings.xml": strings}))
    assert extract(table, Choice(0, 1, 2)).classes == ("NA", "b", "Café")


def test_only_numbers_stored_as_text_depend_on_the_decimal_mark() -> None:
    table = read_table(workbook(data=[["x"], [1.234], ["2,500"]]))
    with pytest.raises(UnclearFormat, match="Row 3"):
        extract(table, Choice(0))
    assert extract(table, Choice(0), decimal=",").x.ravel().tolist() == [1.234, 2.5]


def test_a_wrong_declared_extent_or_a_formatted_far_cell_does_no_harm() -> None:
    assert len(read_points(edited('ref="A1:C3"', 'ref="A1:XFD1048576"'))) == 2
    assert len(read_points(with_row('<row r="1048576"><c r="XFD1048576" s="0"/></row>'))) == 2


@pytest.mark.parametrize(
    ("cell", "limit"),
    [
        ("XFD1048576", "200,000 rows"),
        ("XFD9000", "1,000 columns"),
        ("XFD4", "1,000 columns"),
        ("ZZ99999", "cells"),
    ],
)
def test_a_far_cell_is_refused(cell: str, limit: str) -> None:
    with pytest.raises(TableError, match=limit):
        read_table(with_row(f'<row><c r="{cell}"><v>1</v></c></row>'))


def test_the_unpacked_size_is_limited() -> None:
    with pytest.raises(TableError, match="100 MB"):
        read_table(edited(extra={"padding.xml": " " * (101 * 2**20)}))


@pytest.mark.parametrize(
    ("strings", "cause"),
    [
        (f"<sst><si><t>{'a' * 30_000}</t></si></sst>", "100 MB"),
        ('<sst uniqueCount="99999999999"/>', "damaged"),
    ],
    ids=["long", "many"],
)
def test_shared_strings_cannot_use_up_the_memory(strings: str, cause: str) -> None:
    with pytest.raises(TableError, match=cause):
        read_table(with_row('<row><c t="s"><v>0</v></c></row>' * 4_000, {"xl/sharedStrings.xml": strings}))


def test_a_damaged_workbook_says_so() -> None:
    for content in (
        workbook(data=ROWS)[:-200],
        edited("</sheetData>", "<row"),
        with_row('<row><c t="s"><v>99</v></c></row>'),
    ):
        with pytest.raises(TableError, match="damaged"):
            read_table(content)


def test_an_entity_is_not_expanded() -> None:
    content = edited("<worksheet", '<!DOCTYPE a [<!ENTITY b "c">]><worksheet')
    assert read_points(content).x.tolist() == [[1.234, 2], [0.1, -4e-9]]


def ods(rows):
    office, table, text = (
        f"urn:oasis:names:tc:opendocument:xmlns:{part}:1.0" for part in ("office", "table", "text")
    )
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f'<office:document-content xmlns:office="{office}" xmlns:table="{table}" xmlns:text="{text}">'
            f'<office:body><office:spreadsheet><table:table table:name="data">{rows}</table:table>'
            "</office:spreadsheet></office:body></office:document-content>",
        )
    return out.getvalue()


def ods_row(*values, label=None, span=1, repeated=1):
    cells = [f'<table:table-cell office:value-type="float" office:value="{value}"/>' for value in values]
    last = "<table:covered-table-cell/>"
    if label:
        last = (
            f'<table:table-cell table:number-rows-spanned="{span}" office:value-type="string">'
            f"<text:p>{label}</text:p></table:table-cell>"
        )
    return (
        f'<table:table-row table:number-rows-repeated="{repeated}">{"".join(cells)}{last}</table:table-row>'
    )


def merged_xlsx():
    book, out = openpyxl.Workbook(), io.BytesIO()
    for row in [[], [], *([None, *row] for row in [[1.234, 2, "a"], [3, 4], [5, 6, "b"], [7, 8], [9, 9]])]:
        book.active.append(row)
    book.active.merge_cells("D3:D4")
    book.active.merge_cells("D5:D6")
    book.save(out)
    return out.getvalue()


MERGED_ODS = [
    ods_row(repeated=2),
    *[ods_row(1.234, 2, label="a", span=2), ods_row(3, 4)],
    *[ods_row(5, 6, label="b", span=2), ods_row(7, 8), ods_row(9, 9)],
]


@pytest.mark.parametrize(
    "content",
    [merged_xlsx(), ods("".join(MERGED_ODS)), Path(__file__).with_name("merged.xls").read_bytes()],
    ids=["xlsx", "ods", "xls"],
)
def test_a_merged_class_covers_its_rows_and_no_others(content):
    data = extract(read_table(content), Choice(0, 1, 2))
    assert (data.x.tolist(), data.y.tolist()) == ([[1.234, 2], [3, 4], [5, 6], [7, 8]], [0, 0, 1, 1])
    assert (data.classes, data.reasons) == (("a", "b"), {7: "no class"})


def test_repeated_rows_in_ods_cannot_use_up_the_memory():
    with pytest.raises(TableError, match="4,000,000 cells"):
        read_table(ods(ods_row(*range(90), repeated=1_000_000)))


def test_another_kind_of_archive_says_so() -> None:
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as archive:
        archive.writestr("content.xml", "<a/>")
    with pytest.raises(TableError, match=r"\.ods"):
        read_table(out.getvalue())
