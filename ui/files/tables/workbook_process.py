"""A script: a workbook on stdin becomes one sheet's CSV on stdout, and the names of the sheets on stderr."""

import csv
import io
import json
import sys
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import suppress
from enum import IntEnum
from xml.etree import ElementTree

import python_calamine as calamine

MOST_CELLS = 4_000_000
_MOST_MEMORY = 400 * 2**20
# Follows a number that is stored as one: its point is a decimal point, whatever the text cells use.
STORED = "\x1f"
_ODS = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"

type Merged = tuple[tuple[int, int], tuple[int, int]]


class Exit(IntEnum):
    damaged = 1  # as after any exception
    too_large = 3
    no_such_sheet = 4
    password = 5


def convert(content: bytes, name: str | None, most_bytes: int) -> None:
    archive = zipfile.ZipFile(io.BytesIO(content)) if content.startswith(b"PK") else None
    if archive and sum(part.file_size for part in archive.infolist()) > most_bytes:
        raise MemoryError
    book = calamine.load_workbook(io.BytesIO(content))
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == calamine.SheetTypeEnum.WorkSheet]
    names = [
        sheet.name for sheet in sorted(sheets, key=lambda s: s.visible != calamine.SheetVisibleEnum.Visible)
    ]
    if name not in (None, *names):
        sys.exit(Exit.no_such_sheet)
    ods = archive if archive and "content.xml" in archive.namelist() else None
    sheet = book.get_sheet_by_name(name or names[0], load_merged_cells=not ods)
    if sheet.height * sheet.width > MOST_CELLS:
        raise MemoryError
    merged: dict[int, list[tuple[int, int]]] = {}
    left = sheet.start[1] if sheet.start else 0
    for (top, column), (bottom, _) in _merged_in_ods(ods, sheet.name) if ods else sheet.merged_cell_ranges:
        if 0 <= column - left < sheet.width:
            merged.setdefault(top, []).append((column - left, bottom))

    writer, size = csv.writer(sys.stdout, lineterminator="\n"), 0
    carried: list[tuple[int, int, str]] = []
    rows: Iterator[Sequence[object]] = sheet.iter_rows(preserve_errors=True)
    for number, cells in enumerate(rows):
        row = list(map(_text, cells))
        carried = [each for each in carried if each[1] >= number]
        for column, _, text in carried:
            row[column] = text
        carried += [(column, bottom, row[column]) for column, bottom in merged.get(number, ())]
        if (size := size + writer.writerow(row if any(row) else [])) > most_bytes:
            raise MemoryError
    print(json.dumps(names), file=sys.stderr)


def _text(cell: object) -> str:
    match cell:
        case float():
            return repr(cell).removesuffix(".0") + STORED
        case bool():
            return str(cell).upper()
        case calamine.CellError():
            return cell.value
    return str(cell).replace("\r", " ").replace("\n", " ")


def _merged_in_ods(archive: zipfile.ZipFile, name: str) -> Iterator[Merged]:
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


def main() -> None:
    if sys.platform != "win32":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # a crash must not write the upload to disk
        with suppress(ValueError):  # macOS takes no such limit
            resource.setrlimit(resource.RLIMIT_DATA, (_MOST_MEMORY, _MOST_MEMORY))
    sys.stdout = io.TextIOWrapper(sys.stdout.buffer, "utf-8", errors="replace", newline="")
    try:
        convert(sys.stdin.buffer.read(), *json.loads(sys.argv[1]))
    except MemoryError:
        sys.exit(Exit.too_large)
    except calamine.PasswordError:
        sys.exit(Exit.password)
    except calamine.CalamineError as error:
        sys.exit(Exit.too_large if "limit exceeded" in str(error) else Exit.damaged)


if __name__ == "__main__":
    main()
