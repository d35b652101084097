"""Text files as people save them give the same points as a clean one, or a message that says why not."""

import unicodedata

import pytest

from ui.files.tables import (
    Choice,
    Format,
    TableError,
    UnclearFormat,
    extract,
    read_points,
    read_table,
)

CLEAN = "size,mass,kind\n1.5,-2.25,Café\n3,1200.5,Niño pequeño\n0.125,7,Café\n"
POINTS = [[1.5, -2.25], [3, 1200.5], [0.125, 7]]
BODY = CLEAN.partition("\n")[2]
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")


def load(content, *chosen):
    table = read_table(content, *chosen)
    return extract(table, table.suggested)


def prefixed(*cells: str) -> str:
    return "".join(cell + line for cell, line in zip(cells, CLEAN.splitlines(True), strict=True))


SAME = {
    "pasted": CLEAN.replace(",", "\t"),
    "utf-8": CLEAN.encode(),
    "bom": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "windows": EUROPEAN.replace("\n", "\r\n").encode("cp1252"),
    "decomposed accents": unicodedata.normalize("NFD", CLEAN),
    "cr": CLEAN.replace("\n", "\r"),
    "sep line": "sep=;\n" + EUROPEAN,
    "code fence": f"```csv\n{CLEAN}```\n",
    "title": "Survey of 2024, part 2\n\n" + CLEAN,
    "padded title": "Survey,,\n,,\nSamples,3,\n" + CLEAN,
    "long comment": "# seed 1, n 3\n" * 80 + CLEAN,
    "header as comment": "# made by hand\n# " + CLEAN,
    "empty rows": CLEAN.replace("\n", "\n,,\n  \n"),
    "empty columns": "".join(f",{line.replace(',', ',,')},\n" for line in CLEAN.splitlines()),
    "separator ends data rows": "size,mass,kind\n" + BODY.replace("\n", ",\n"),
    "padding": CLEAN.replace(",", " ,\xa0 "),
    "quoted": "".join('"' + line.replace(",", '", "') + '"\n' for line in CLEAN.splitlines()),
    "write.csv": prefixed('"",', '"7",', '"2",', '"30",'),
    "write.table": prefixed("", '"7",', '"2",', '"30",')
    .replace("Niño pequeño", '"Niño pequeño"')
    .replace(",", " "),
    "short header": prefixed("", "Mazda,", "Fiat,", "Volvo,"),
    "pandas index": prefixed(",", "0,", "1,", "2,"),
    "ids": prefixed("Id,", "17,", "4,", "99,"),
    "aligned": CLEAN.replace(",", "    "),
    "aligned, decimal commas": EUROPEAN.replace(";", "   "),
    "minus sign": CLEAN.replace("-", "−"),
    "minus sign in utf-8": CLEAN.replace("-", "−").encode(),
    "exponent": CLEAN.replace("1200.5", "+1.2005E+03"),
    "thousands commas": CLEAN.replace("1200.5", '"1,200.5"'),
    "thousands points": EUROPEAN.replace("1200,5", "1.200,5"),
    "thousands spaces": EUROPEAN.replace("1200,5", "1\u202f200,5"),
}


@pytest.mark.parametrize("kind", SAME)
def test_a_file_as_people_save_it_gives_the_clean_result(kind: str) -> None:
    data = load(SAME[kind])
    assert data.x.tolist() == POINTS
    assert (data.columns, data.classes) == (("size", "mass"), ("Café", "Niño pequeño"))
    assert (data.y.tolist(), data.skipped) == ([0, 1, 0], 0)


@pytest.mark.parametrize("text", [BODY, "My data\n" + BODY, "My data,,\n" + BODY])
def test_no_header(text: str) -> None:
    assert not read_table(text).format.header
    assert load(text).x.tolist() == POINTS


@pytest.mark.parametrize("row", ["NA,2,Café", ",,Café", "?,?,Café", "#N/A,2,Café", "oops,2,Café"])
def test_a_spoilt_first_row_is_not_taken_for_a_header(row: str) -> None:
    assert load(f"{row}\n{BODY}").skipped == 1


def test_utf_8_with_few_letters_is_not_taken_for_windows_text() -> None:
    assert load("waiting\n3.6\n−2.25\n".encode()).x.tolist() == [[3.6], [-2.25]]
    assert read_table("'+,NA°\n0.5,1\n".encode()).names[1] == "NA°"


def test_the_header_can_be_forced_either_way() -> None:
    assert read_table("10,20\n1.5,2\n", Format(header=1)).names == ("10", "20")
    assert load(CLEAN, Format(header=0)).reasons == {1: "“size” in “column 1” is not a number"}


def test_lines_above_the_table_are_mentioned() -> None:
    assert read_table("Survey\n" + CLEAN).note == "Left out 1 line above the table, starting with “Survey”."


@pytest.mark.parametrize(
    ("header", "names"),
    [
        ("a,a,a (2)", ("a", "a (3)", "a (2)")),
        ("a,b,", ("a", "b", "column 3")),
        ('"a\nb",c\x07d,e', ("a b", "c d", "e")),
        ("2019,2020,class", ("2019", "2020", "class")),
        ("0,1,2", ("0", "1", "2")),
    ],
)
def test_column_names(header: str, names: tuple[str, ...]) -> None:
    assert read_table(f"{header}\n{BODY}").names == names


@pytest.mark.parametrize(
    "text",
    [
        "wait\n1.5\n20\n-3.25\n",
        "wait time\n1,5\n20,0\n-3,25\n",
        "Geyser, 1990\n\nwait\n1,5\n20,0\n-3,25\n",
        "1,5\n20\n-3,25\n",
        '"x"\n"1" 1.5\n"2" 20\n"3" -3.25\n',
        ",x\n0,1.5\n1,20\n2,-3.25\n",
    ],
)
def test_one_column(text: str) -> None:
    data = load(text)
    assert (data.x.tolist(), data.classes, data.skipped) == ([[1.5], [20], [-3.25]], (), 0)


def test_pairs_of_whole_numbers_need_a_header() -> None:
    assert load("x,y\n1,5\n2,25\n").x.tolist() == [[1, 5], [2, 25]]
    assert load("Report 2024\nx,y\n1,5\n").x.tolist() == [[1, 5]]
    assert load("2024\nx,y\n1,5\n2,25\n").x.tolist() == [[1, 5], [2, 25]]
    assert load("1,5\n2,-25\n").x.tolist() == [[1, 5], [2, -25]]
    with pytest.raises(TableError, match="one number or two"):
        read_table("1,5\n2,25\n")


@pytest.mark.parametrize(("cell", "point", "comma"), [("1,234", 1234, 1.234), ("1.234", 1.234, 1234)])
def test_an_ambiguous_number_is_asked_about(cell: str, point: float, comma: float) -> None:
    table = read_table(f"a;b\n5;6\n{cell};7\n")
    with pytest.raises(UnclearFormat, match=f"Line 3 has “{cell}”"):
        extract(table, Choice(0, 1))
    assert extract(table, Choice(0, 1), decimal=".").x[1, 0] == point
    assert extract(table, Choice(0, 1), decimal=",").x[1, 0] == comma


def test_the_rest_of_the_file_settles_an_ambiguous_number() -> None:
    assert extract(read_table("a;b\n1,234;0,5\n"), Choice(0)).x[0, 0] == 1.234
    assert extract(read_table("a;b\n1,234;0.5\n"), Choice(0)).x[0, 0] == 1234
    assert load("a,b\n1.234,5\n").x[0, 0] == 1.234


def test_unusable_rows_are_counted_with_their_true_lines() -> None:
    rows = [
        '1,2,"two\nlines"',
        "",
        ",2,a",
        "inf,2,a",
        "1,1e999,a",
        "1,2,",
        "1,2,3,a",
        *["5,6,a"] * 9,
        "Source: us",
    ]
    data = extract(read_table("\n".join(["x,y,class", *rows])), Choice(0, 1, 2))
    assert (len(data.x), data.skipped) == (10, 6)
    assert tuple(data.reasons.items()) == (
        (5, "no value in “x”"),
        (6, "“inf” in “x” is not a number"),
        (7, "“1e999” in “y” is beyond the limit of ±1e+50"),
        (8, "no class"),
        (9, "more cells than there are columns"),
        (19, "“Source: us” in “x” is not a number"),
    )


@pytest.mark.parametrize(
    ("text", "line", "reason"),
    [
        ("kind,x,y\na,1,2\na,3,4\nTotal,4,6\n", 4, "a total"),
        ("x,y\ncm,kg\n1,2\n3,4\n", 2, "not a number"),
        ("x\n３．６\n1\n2\n", 2, "not a number"),
        ("x\nabout 3\n1\n2\n", 2, "not a number"),
        ("x y z\n1 2 3\n4 6\n7 8 9\n1 1 1\n", 3, "fewer cells"),
        ("x,y,\n1,2,\n1,5,2,\n3,4,\n", 3, "more cells"),
        ("x;y\n1,5;2\n2.5;3\n3,5;4\n", 3, "another decimal mark"),
    ],
)
def test_rows_that_are_not_points_are_reported(text: str, line: int, reason: str) -> None:
    [(found, why)] = load(text).reasons.items()
    assert found == line
    assert reason in why


@pytest.mark.parametrize(
    ("labels", "classes"),
    [
        (["None", "NA", "nan"], ("None", "NA", "nan")),
        (["a", "A", " a "], ("a", "A")),
        (["10", "2", "1.0", "1"], ("1", "2", "10")),
        (["-1", "+1"], ("+1", "-1")),
        (["0", "1"], ("1", "0")),
        (["Good", "Average", "Average"], ("Good", "Average")),
        (["a\x01b", "a b"], ("a b", "a b (2)")),
        (["z" * 300 + "1", "z" * 300 + "2"], ("z" * 199 + "…", "z" * 192 + " (2)")),
    ],
)
def test_classes_are_ordered_and_only_spellings_of_one_value_merge(
    labels: list[str], classes: tuple[str, ...]
) -> None:
    data = load("class,x,y\n" + "".join(f"{label},{i}.5,0\n" for i, label in enumerate(labels)))
    assert (data.classes, data.skipped) == (classes, 0)


@pytest.mark.parametrize(
    ("header", "row", "choice"),
    [
        ("a,b,class,predicted,mistake,P(u)", "{i},{c},{c},{c},False,0.5", Choice(0, 1, 2)),
        ("a,class,component,responsibility 1", "{i}.5,{c},{c},0.5", Choice(0, None, 1)),
        ("a,b,component,responsibility 1", "{i}.5,{c},{c},0.5", Choice(0, 1, None)),
        ("a,component,responsibility 1", "{i}.5,{c},0.5", Choice(0, None, None)),
        ("a,b,class", "{i}.5,{i}.25,", Choice(0, 1, None)),
        ("x1,x2,y", "{i},{i}.5,{c}", Choice(0, 1, 2)),
        ("x,y", "{i},{c}", Choice(0, 1, None)),
        ("n,name,a,b,sex", "{i},p{i},{i}.5,{i}.25,s{c}", Choice(2, 3, 4)),
        ("species,island,a,b,year", "s{c},t{c},{i}.5,{i}.25,200{c}", Choice(2, 3, 0)),
        ("id,class,a,b", "{i},{c},{i}.5,{i}.25", Choice(2, 3, 1)),
    ],
)
def test_suggestion(header: str, row: str, choice: Choice) -> None:
    rows = [row.format(i=i, c=i % 2) for i in range(30)]
    assert read_table("\n".join([header, *rows])).suggested == choice


def test_preview_shows_the_cells_as_written() -> None:
    assert read_table(EUROPEAN).preview(1) == {2: ["1,5", "-2,25", "Café"]}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        ("x,y\n", "column names but no rows"),
        ("x,y\na,b\n", "No rows with numbers"),
        ('x,y,c\n1,2,"a\n3,4,b\n5,6,b\n', "Line 2 has a quotation mark"),
        ("x,y\n1,5,2,5\n3,5,4,5\n", "decimal commas"),
        (bytes(range(256)) * 9, "not a table"),
        (b"\xd0\xcf\x11\xe0" + bytes(600), "damaged workbook"),
        (b"1" * (100 * 2**20 + 1), "100 MB"),
        ("x\n" + "1\n" * 200_001, "200,000 rows"),
        ("\n" * 2_000_000, "200,000 rows"),
        ("1," * 1_000 + "1", "1,000 columns"),
        ("1," * 600_000, "1,000 columns"),
    ],
    ids=lambda value: ascii(value[:20]),
)
def test_a_refusal_names_the_cause(content: bytes | str, cause: str) -> None:
    with pytest.raises(TableError, match=cause):
        read_table(content)


def test_a_table_at_the_limits_is_read() -> None:
    assert len(read_points("Title\n\nx\n" + "1\n" * 200_000)) == 200_000
    assert len(read_table("1," * 999 + "1").names) == 1_000


def test_too_many_classes_are_refused() -> None:
    table = read_table("".join(f"1.5,p{i}\n" for i in range(1_001)))
    with pytest.raises(TableError, match="1,000 different values"):
        extract(table, Choice(0, None, 1))


@pytest.mark.parametrize("negative", ["({})", "{}-"])
def test_bookkeeping_negatives_are_reported_and_their_column_is_kept(negative: str) -> None:
    table = read_table("u,v\n1.5,2\n" + "".join(f"{negative.format(i + 0.5)},3\n" for i in range(4)))
    data = extract(table, table.suggested)
    assert (data.columns, data.skipped) == (("u", "v"), 4)
    assert "minus sign in front" in data.reasons[3]


def test_a_skipped_row_does_not_swap_the_classes() -> None:
    table = read_table("u,v,class\n1,?,c\n1,oops,a\n2,3,b\n4,5,a\n6,7,b\n")
    data = extract(table, table.suggested)
    assert (data.classes, data.y.tolist()) == (("a", "b"), [1, 0, 1])
