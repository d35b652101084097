"""Each kind of untidy table, in several of its forms: the right points, or a refusal that names the cause."""

import pytest

from ui.files.tables import TableError, extract, read_points, read_table

ROWS = [
    (1.5, 20.5, "a"),
    (2.25, 23.5, "a"),
    (1.75, 19.25, "b"),
    (4.5, 31.5, "b"),
    (5.25, 35.25, "a"),
    (4.75, 29.5, "b"),
]
X, LABELS = [[u, v] for u, v, _ in ROWS], [label for *_, label in ROWS]
ARFF = "% fruit\n@RELATION fruit\n@ATTRIBUTE 'u' REAL\n@ATTRIBUTE v INTEGER\n@ATTRIBUTE class {a, b}\n"


def body(row="{u},{v},{c}", decimal="."):
    """`i` counts from 1, and `b` is the class as 1 or 0."""
    cells = [[str(u).replace(".", decimal), str(v).replace(".", decimal), c] for u, v, c in ROWS]
    return "".join(
        row.format(u=u, v=v, c=c, i=i, b=int(c == "a")) + "\n" for i, (u, v, c) in enumerate(cells, 1)
    )


def load(text):
    table = read_table(text.encode())
    return table, extract(table, table.suggested)


def labels_of(data):
    return [data.classes[code] for code in data.y]


@pytest.mark.parametrize(
    "text",
    [
        "u;v;c\n" + body("{u} €;{v}\xa0€;{c}", ","),
        "u,v,c\n" + body("${u},£ {v},{c}"),
        "u,v,c\n" + body('"{u} zł","CHF {v}",{c}', ","),
        "u\tv\tc\n" + body("{u}cm\t{v} km/h\t{c}", ","),
        "u,v,c\n" + body("{u} °C,{v} µg/m³,{c}"),
        "u;v;c\n" + body("{u} м;{v} kr.;{c}", ","),
        "u   v   c\n" + body("{u} m   {v} kg   {c}", ","),
        "u\tv\t\tc\n" + body("{u}\t\t{v}\t{c}"),
        "u\tv\tc\n" + body("{u}\t{v}\t{c}").replace("\t19", "\t\t19"),
        "u v\tc\n" + body("{u}  {v}\t{c}"),
        "row.names,u,v,c\n" + body("{i}7,{u},{v},{c}"),
        "PassengerId,u,v,c\n" + body("89{i},{u},{v},{c}"),
        "deck,u,v,c\n" + body("{b},{u},{v},{c}").replace("1,", "1st,").replace("0,", "2nd,"),
        "u,v,c,tags\n" + body("{u},{v},{c},p;q;{i}"),
        "name;u;v;c\n" + body("Doe, J., no. {i};{u};{v};{c}", ","),
        ARFF + "@DATA\n% first\n" + body("{u}, {v}, '{c}'"),
        ARFF + "@DATA\n" + body("{{0 {u}, 1 {v}, 2 {c}}}"),
        ARFF.replace("@ATTRIBUTE 'u'", '@attribute day date "yyyy-MM-dd"\n@attribute\tu')
        + "@DATA\n"
        + body("2024-01-0{i},{u},{v},{c}"),
    ],
)
def test_the_same_points(text):
    table, data = load(text)
    assert (data.x.tolist(), labels_of(data), data.columns) == (X, LABELS, ("u", "v"))
    assert (data.skipped, table.note) == (0, "")


@pytest.mark.parametrize("header", ["", "u,v,c\n"])
@pytest.mark.parametrize(
    "title", ["6", "6,2", "Year,2024", "2024,,", "Room 12, 3 March", "Run,7,\nSeed,1,\n"]
)
def test_a_title_or_a_count_with_a_number_is_no_point(title, header):
    table, data = load(f"{title}\n{header}{body()}")
    assert (data.x.tolist(), labels_of(data), data.skipped) == (X, LABELS, 0)
    assert title.split(",")[0] in table.note


@pytest.mark.parametrize(
    "above", ["6\n", "2024\nmark\n", "Year,2024\nname,mark\n", "Exam,Maths\nYear,2024\n\nname,mark\n"]
)
def test_a_title_over_the_only_column_of_numbers(above):
    table, data = load(above + body("p{i},{u}" if "," in above else "{u}"))
    assert data.x.tolist() == [[u] for u, _ in X] and table.note


def test_a_word_among_the_numbers_is_no_header():
    table, data = load("name,mark\nAda,15\nBo,ill\n" + body("p{i},{u}"))
    assert (data.columns, len(data.x), list(data.reasons), table.note) == (("mark",), 7, [3], "")


@pytest.mark.parametrize(
    ("row", "last"),
    [
        ("{c},{u},{v}", "Durchschnitt,3.33,26.58"),
        ("{c},{u},{v}", "Total (n = 6),20,159.5\nMoyenne :,3.3,26.6\nStd. dev.,1.7,6.5"),
        ("{c},{u},{v}", "Yhteensä,20,159.5"),
        ("{u},{v},{c}", "3.33,26.58,Average"),
        ("{i},{u},{v},{c}", "Keskiarvo,3.33,26.58,"),
        ("{u},{v}", "20,159.5"),
    ],
)
def test_totals_and_averages_are_reported(row, last):
    _, data = load(row.replace("{", "").replace("}", "") + f"\n{body(row)}{last}\n")
    assert data.x.tolist() == X
    assert list(data.reasons.values()) == ["a total or an average, not a point"] * len(last.splitlines())


@pytest.mark.parametrize("last", ["3.33,26.58,c", "9,9,Average", "20,159,a"])
def test_a_last_point_that_only_resembles_a_total_stays(last):
    assert len(read_points(f"u,v,c\n{body()}{last}\n")) == 7


@pytest.mark.parametrize(
    "below",
    [
        "k.A.,k.A.,a",
        "fehlt,fehlt,b",
        "?,none given,a",
        "c,c,d\n,,class",
        "float,float,str",
        "[m],[kg],",
        "Meter,Gramm,",
    ],
)
def test_rows_under_the_header_are_reported_and_do_not_replace_it(below):
    table, data = load(f"u,v,kind\n{below}\n{body()}")
    assert (data.x.tolist(), labels_of(data), data.columns) == (X, LABELS, ("u", "v"))
    assert (data.skipped, table.note) == (len(below.splitlines()), "")


@pytest.mark.parametrize("header", ["id,450,620.5,kind", "sample,450,620.5,class", "run,450,620.5,fruit"])
def test_numbers_as_names(header):
    points = read_points(f"{header}\n{body('{i},{u},{v},{c}')}")
    assert (points.x.tolist(), points.columns) == (X, ("450", "620.5"))


def test_a_last_column_of_0_and_1_is_the_class_before_a_text_column():
    _, data = load("sex,u,v,bought\n" + body("m,{u},{v},{b}").replace("m,4", "f,4"))
    assert (data.x.tolist(), data.classes, data.y.tolist()) == (X, ("1", "0"), [0, 0, 1, 1, 0, 1])


@pytest.mark.parametrize(
    ("cells", "classes"),
    [
        (["1.0", "+1", "1", "-1", "−1.0"], ("1", "-1")),
        (["2,0", "2", "3,0"], ("2", "3,0")),
        (["NA", "1.0", "1"], ("NA", "1")),
        (["e\u0301", "é", "e"], ("é", "e")),
        (["90071992547409931", "90071992547409932"], ("90071992547409931", "90071992547409932")),
    ],
)
def test_spellings_of_one_class(cells, classes):
    assert read_points("u;v;class\n" + "".join(f"1;2;{cell}\n" for cell in cells)).classes == classes


def test_in_an_export_the_code_tells_spellings_apart():
    points = read_points("u,v,class,class code\n1,2,1,0\n3,4,1.0,1\n5,6,1.00,0\n")
    assert (points.classes, points.y.tolist()) == (("1", "1.0"), [0, 1, 0])


@pytest.mark.parametrize("header", ["Größe, m", "Preis, EUR", "Вес, кг", "Tempo, km/h", '"Größe, gemessen"'])
def test_one_column_whose_name_has_a_comma(header):
    points = read_points(f"{header}\n{body('{u}', ',')}")
    assert (points.x[:, 0].tolist(), points.columns) == ([u for u, _ in X], (header.strip('"'),))


@pytest.mark.parametrize(
    ("text", "x"),
    [
        ("height, age\n172,30\n181,41\n", [[172, 30], [181, 41]]),
        ("height\n172 cm\n181 cm\n", [[172, 0], [181, 0]]),
        ("1,72 €\n-1,81 €\n", [[1.72, 0], [-1.81, 0]]),
        ("-$1.50\n$1,200.25\n", [[-1.5, 0], [1200.25, 0]]),
        ("label;u\n+1;2,58\n-1;5,29\n", [[2.58, 0], [5.29, 0]]),
        ("u v\n6,38 151\n2,72 42\n5,33 67\n\nSource: lab 3, 2024\n", [[6.38, 151], [2.72, 42], [5.33, 67]]),
        ("3.5,11,a\n3.75,99,b\n\nSource: lab 3, 2024\n", [[3.5, 11], [3.75, 99]]),
        ("u\tnote\n6,01\tlate\n1,64\t\n2,63\t\n", [[6.01, 0], [1.64, 0], [2.63, 0]]),
        ("1.5 a\n2.5 b\n3.5 a\n", [[1.5, 0], [2.5, 0], [3.5, 0]]),
    ],
)
def test_one_cell_or_two(text, x):
    assert read_points(text).x.tolist() == x


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("u;v;c\n", "column names but no rows"),
        ("Title\n\nu,v,c\n,,\n", "column names but no rows"),
        (ARFF + "@DATA\n", "column names but no rows"),
        (ARFF + "@DATA\n1,2,c\n", "ARFF"),
        ("price,v\n$1,2\n$3,4\n€5,6\n", "Line 4 has “€5” in column “price”"),
        ("height\n172 cm\n1.8 m\n165 cm\n", "“height”"),
        ("u,v\n" + "".join(f"{i} {'lb' if i == 5000 else 'kg'},2\n" for i in range(5100)), "Line 5002"),
        ("1 1:0.5 3:1\n-1 2:0.25\n", "libsvm"),
        ('<?xml version="1.0"?>\n<svg>\n<path d="M 1,2\n3,4\n5,6"/></svg>', "SVG"),
        ('<svg width="2">\n1 2\n3 4\n</svg>', "SVG"),
        (body("({u}, {v}) +1"), "brackets"),
        (body("{b} ({u},{v})"), "brackets"),
        ("[" + body("[{u}, {v}, 1],") + "]", "brackets"),
        ("u,v,class\n" + "".join(f"1.5,2,k{i}\n" for i in range(13)), "13 classes"),
    ],
    ids=lambda value: ascii(value[:20]),
)
def test_a_refusal_names_the_cause(text, cause):
    with pytest.raises(TableError, match=cause):
        read_points(text.encode())


def test_a_few_doses_are_classes_and_a_repeated_measurement_is_not():
    assert read_points("u,dose\n" + body("{u},{b}5 mg")).classes == ("15 mg", "05 mg")
    assert read_points("u,v,w\n1.5,36,2.5\n2.5,88,3.5\n3.5,36,1.5\n4.5,93,0.5\n").columns == ("u", "v")


def test_faults_far_below_the_sample_keep_their_lines():
    rows = ["1.5,2,a", "2.5,3,b"] * 2000
    rows[2500:2504] = ['7,8,"two\nlines"', ",,", "9,10", "1,2,3,4"]
    _, data = load("u,v,c\n" + "\n".join(rows))
    assert data.reasons == {2505: "no class", 2506: "more cells than there are columns"}
    assert (len(data.x), data.x[2500].tolist(), data.classes[2]) == (3997, [7, 8], "two lines")


@pytest.mark.parametrize(
    ("separator", "footer"),
    [
        (",", "Source: lab 3, 2024"),
        (",", "\nSource: lab 3, 2024\nRevised in May,2025"),
        (",", "Measured in lab 3, 2024"),
        (",", "\nPrinted in May,2024"),
        (",", "# of rows,6"),
        (";", "Stand:;2024"),
        ("\t", "n =\t6"),
    ],
)
@pytest.mark.parametrize("copies", [1, 200])
def test_a_footer_that_holds_the_separator_is_no_point(separator, footer, copies):
    _, data = load(f"class{separator}x\n{body(separator.join(['{c}', '{u}'])) * copies}{footer}\n")
    assert (data.x.tolist(), labels_of(data)) == ([[u] for u, _ in X] * copies, LABELS * copies)
    assert list(data.reasons.values()) == ["a note under the table, not a point"] * len(
        footer.strip().split("\n")
    )


@pytest.mark.parametrize(
    ("row", "last"),
    [
        ("{c},{u}", "new kind,7"),
        ("{c},{u}", "\nc, 7"),
        ("{c}, {u}", "new kind, 7"),
        ("no: {i},{u}", "no: 7,7"),
    ],
)
def test_a_last_point_that_only_resembles_a_footer_stays(row, last):
    assert read_points(f"class,x\n{body(row)}{last}\n").x[-1, 0] == 7


@pytest.mark.parametrize("labels", [["10 mg", "20 mg"], ["10 mg", "20 mg", "10 mg"], ["5kg", "5kg", "9kg"]])
@pytest.mark.parametrize("row", ["{u},{c}", "{c},{u}", "{u},{v},{c}", "{c};{u};{v}"])
@pytest.mark.parametrize("has_header", [False, True])
def test_doses_are_classes_in_two_or_three_rows(labels, row, has_header):
    rows = [row.format(u=u, v=v, c=c) for (u, v), c in zip(X, labels, strict=False)]
    _, data = load("\n".join([row.format(u="u", v="v", c="dose")] * has_header + rows))
    assert (data.x.tolist(), labels_of(data)) == ([x[: 1 + ("v" in row)] for x in X[: len(labels)]], labels)


@pytest.mark.parametrize(
    ("text", "x"),
    [
        ("u,v\n172 cm,64 kg\n181 cm,80 kg", [[172, 64], [181, 80]]),
        ("u,v\n3,1.5 m\n4,1.8 m", [[3, 1.5], [4, 1.8]]),
    ],
)
def test_measurements_in_two_rows_are_numbers(text, x):
    assert read_points(text).x.tolist() == x
