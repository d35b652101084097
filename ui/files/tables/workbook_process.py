"""A script: a workbook on stdin becomes one sheet's CSV on stdout, and the names of the sheets on stderr."""

import csv
import io
import json
import sys
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import suppress
from xml.etree import ElementTree

import python_calamine as calamine

MOST_CELLS = 4_000_000
_MOST_MEMORY = 400 * 2**20
# Follows a number that is stored as one: its point is a decimal point, whatever the text cells use.
STORED = "\x1f"
_ODS = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"


def convert(content: bytes, name: str | None, most_bytes: int) -> None:
    archive = zipfile.ZipFile(io.BytesIO(content)) if content.startswith(b"PK") else None
    if archive and sum(part.file_size for part in archive.infolist()) > most_bytes:
        raise MemoryError
    book = calamine.load_workbook(io.BytesIO(content))
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == calamine.SheetTypeEnum.WorkSheet]
    sheets.sort(key=lambda sheet: sheet.visible != calamine.SheetVisibleEnum.Visible)
    ods = archive if archive and "content.xml" in archive.namelist() else None
    sheet = book.get_sheet_by_name(name or sheets[0].name, load_merged_cells=not ods)
    if sheet.height * sheet.width > MOST_CELLS:
        raise MemoryError
    covered: dict[int, list[int]] = {}
    for (top, column), (bottom, _) in _merged_in_ods(ods, sheet.name) if ods else sheet.merged_cell_ranges:
        for number in range(top + 1, bottom + 1):
            covered.setdefault(number, []).append(column - (sheet.start or (0, 0))[1])

    writer, size, above = csv.writer(sys.stdout, lineterminator="\n"), 0, [""] * sheet.width
    rows: Iterator[Sequence[object]] = sheet.iter_rows(preserve_errors=True)
    for number, cells in enumerate(rows):
        merged = covered.get(number, ())
        above = row = [above[j] if j in merged else _text(cell) for j, cell in enumerate(cells)]
        if (size := size + writer.writerow(row if any(row) else [])) > most_bytes:
            raise MemoryError
    print(json.dumps([sheet.name for sheet in sheets]), file=sys.stderr)


def _text(cell: object) -> str:
    match cell:
        case float():
            return repr(cell).removesuffix(".0") + STORED
        case bool():
            return str(cell).upper()
        case calamine.CellError():
            return cell.value
    return str(cell).replace("\r", " ").replace("\n", " ")


def _merged_in_ods(archive: zipfile.ZipFile, name: str) -> Iterator[tuple[tuple[int, int], tuple[int, int]]]:
    """Calamine lists merged cells in every format but this one."""
    row, in_sheet = 0, False
    for event, element in ElementTree.iterparse(archive.open("content.xml"), ("start", "end")):
        if event == "start" and element.tag == f"{_ODS}table":
            row, in_sheet = 0, element.get(f"{_ODS}name") == name
        elif event == "end" and element.tag == f"{_ODS}table-row":
            column = 0
            for cell in element:
                if in_sheet and (span := cell.get(f"{_ODS}number-rows-spanned")):
                    yield (row, column), (row + int(span) - 1, column)
                column += int(cell.get(f"{_ODS}number-columns-repeated", 1))
            row += int(element.get(f"{_ODS}number-rows-repeated", 1))
            element.clear()


if __name__ == "__main__":
    if sys.platform != "win32":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # a crash must not write the upload to disk
        with suppress(ValueError):  # macOS takes no such limit
            resource.setrlimit(resource.RLIMIT_DATA, (_MOST_MEMORY, _MOST_MEMORY))
    sys.stdout = io.TextIOWrapper(sys.stdout.buffer, "utf-8", errors="replace", newline="")
    convert(sys.stdin.buffer.read(), *json.loads(sys.argv[1]))
