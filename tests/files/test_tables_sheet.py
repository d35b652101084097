"""Workbooks: the right values, and a refusal before a small file can ask for a lot of memory."""

import io
import zipfile

import openpyxl
import pytest

from ui.files.tables import AmbiguousNumbers, Choice, TableError, extract, read_table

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
    data = extract(table, table.suggest())
    assert (table.sheets, table.sheet) == (("cover", "blank", "data", "more"), "data")
    assert (data.x.tolist(), data.classes) == ([[1.234, 2], [0.1, -4e-9]], ("NA", "b"))
    assert read_table(content, sheet="more").row_count == 1
    with pytest.raises(TableError, match="no sheet named"):
        read_table(content, sheet="other")


def test_unusable_rows_carry_the_sheets_row_numbers() -> None:
    rows: list[list[object]] = [["Title"], [], *ROWS, ["#DIV/0!", 1, "b"], [True, 1, "b"], [5, 6, 1]]
    table = read_table(workbook(data=[[], [], *([None, *row] for row in rows)]))
    data = extract(table, Choice(0, 1, 2))
    assert [line for line, _ in data.skipped.examples] == [8, 9]
    assert data.classes == ("NA", "b", "1")


def test_a_formulas_error_is_named_and_is_no_class() -> None:
    rows: list[list[object]] = [*ROWS, ["#DIV/0!", 1, "b"], [1, 1, "#N/A"]]
    data = extract(read_table(workbook(data=rows)), Choice(0, 1, 2))
    (_, number), (_, label) = data.skipped.examples
    assert number.startswith("“#DIV/0!” in") and label == "no class, but the error “#N/A”"
    assert data.classes == ("NA", "b")


def test_shared_strings_as_excel_writes_them() -> None:
    row = '<row r="4"><c r="A4"><v>5</v></c><c r="B4"><v>6</v></c><c r="C4" t="s"><v>1</v></c></row>'
    strings = "<sst><si><t>unused</t></si><si><t>Café</t></si></sst>"
    table = read_table(with_row(row, {"xl/sharedStrings.xml": strings}))
    assert extract(table, Choice(0, 1, 2)).classes == ("NA", "b", "Café")


def test_only_numbers_stored_as_text_depend_on_the_decimal_mark() -> None:
    table = read_table(workbook(data=[["x"], [1.234], ["2,500"]]))
    with pytest.raises(AmbiguousNumbers, match="Row 3"):
        extract(table, Choice(0))
    assert extract(table, Choice(0), decimal=",").x.ravel().tolist() == [1.234, 2.5]


def test_a_wrong_declared_extent_or_a_formatted_far_cell_does_no_harm() -> None:
    assert read_table(edited('ref="A1:C3"', 'ref="A1:XFD1048576"')).row_count == 2
    assert read_table(with_row('<row r="1048576"><c r="XFD1048576" s="0"/></row>')).row_count == 2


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
    "strings",
    [f"<sst><si><t>{'a' * 30_000}</t></si></sst>", '<sst uniqueCount="99999999999"/>'],
    ids=["long", "many"],
)
def test_shared_strings_count_towards_the_unpacked_size(strings: str) -> None:
    with pytest.raises(TableError, match="100 MB"):
        read_table(with_row('<row><c t="s"><v>0</v></c></row>' * 4_000, {"xl/sharedStrings.xml": strings}))


def test_a_damaged_workbook_says_so() -> None:
    for content in (
        workbook(data=ROWS)[:-200],
        edited("</row>", ""),
        edited("<worksheet", '<!DOCTYPE a [<!ENTITY b "c">]><worksheet'),
        with_row('<row><c t="s"><v>99</v></c></row>'),
    ):
        with pytest.raises(TableError, match="damaged"):
            read_table(content)


def test_another_kind_of_archive_says_so() -> None:
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as archive:
        archive.writestr("content.xml", "<a/>")
    with pytest.raises(TableError, match=r"\.ods"):
        read_table(out.getvalue())
