"""Finding the table in a text file: separator, header, titles, totals and notes."""

import pytest

from covey.core.errors import CoveyError
from tests.tables import read, rows_of, said

NAMES = ["name", "height", "weight"]
ROWS = [["Ann", "1.5", "60"], ["Bo", "1.75", "82"], ["Cy", "1.6", "71"], ["Di", "1.9", "95"]]
HEAD = "name,height,weight\n"
BODY = "".join(",".join(row) + "\n" for row in ROWS)
CLEAN = HEAD + BODY

SAME_TABLE = {
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "double colons": CLEAN.replace(",", "::"),
    "Chinese commas": CLEAN.replace(",", "，"),
    "aligned with spaces": "  " + CLEAN.replace(",", "    "),
    "Windows line ends": CLEAN.replace("\n", "\r\n"),
    "doubled returns": CLEAN.replace("\n", "\r\r\n"),
    "old Mac line ends": CLEAN.replace("\n", "\r"),
    "end-of-file mark": CLEAN + "\x1a",
    "sep line": "sep=;\n" + CLEAN.replace(",", ";"),
    "trailing separators": CLEAN.replace("\n", ",,\n"),
    "trailing separators on rows only": HEAD + BODY.replace("\n", ",\n"),
    "empty first column": ",,,\n" + "".join(f",{line}\n" for line in CLEAN.splitlines()),
    "empty rows": HEAD + "\n" + BODY.replace("Cy", ",,\n  \nCy") + ",,\n\n",
    "single quotes": "".join(f"'{line}'\n" for line in CLEAN.replace(",", "','").splitlines()),
    "each line in one cell": "".join(f'"{line}"\n' for line in CLEAN.splitlines()),
    "dashes for units": HEAD + ",-,-\n" + BODY,
    "title": "Staff, by size\n\n" + CLEAN,
    "title without a gap": "Staff,,\n" + CLEAN,
    "year as a title": "2024\n" + CLEAN,
    "export details": "Report,Staff\nExported,2024-01-31\nRows,4\n\n" + CLEAN,
    "details without a gap": "Report,Staff\nRows,4\n" + CLEAN,
    "comments": "# made by a, b, c, d\n# on Monday\n" + CLEAN.replace("Cy", "# later\nCy"),
    "commented header": "# " + CLEAN,
    "group names": ",Size,\n" + CLEAN,
    "repeated group names": "Who,Size,Size\n" + CLEAN,
    "units": HEAD + ",m,kg\n" + BODY,
    "bracketed units": HEAD + "(text),(m),(kg)\n" + BODY,
    "questions": HEAD + "Your name?,How tall are you?,How heavy are you?\n" + BODY,
    "code fence": f"```csv\n{CLEAN}```\n",
    "Markdown": "|name|height|weight|\n|---|---:|---|\n"
    + "".join(f"|{'|'.join(row)}|\n" for row in ROWS),
    "total": CLEAN + "Total,6.75,308\n",
    "total and average": CLEAN + "\nGrand total:,,308\nAverage,1.69,77\n",
    "unnamed total": CLEAN + ",6.75,308\n",
    "total first": HEAD + "Total,6.75,308\n" + BODY,
    "subtotals": CLEAN.replace("Cy", "Subtotal,3.25,142\nCy")
    + "Subtotal,3.5,166\nTotal,6.75,308\n",
    "footnotes": CLEAN + "Source: staff survey, 2024\n* measured in socks\n",
    "note after a gap": CLEAN + "\nPrepared by Finance\n",
    "a summary table below": CLEAN + "\nteam,people,kg\nAll,4,308\n",
    "row count": CLEAN + "(4 rows affected)\n",
    "joined files": CLEAN.replace("Cy", HEAD + "Cy"),
}


@pytest.mark.parametrize("variant", SAME_TABLE)
def test_everyday_variants_give_the_clean_table(variant):
    dataset = read(SAME_TABLE[variant])
    assert (dataset.table.names, rows_of(dataset)) == (NAMES, ROWS)


@pytest.mark.parametrize("variant", SAME_TABLE)
def test_reading_again_with_the_decisions_made_gives_the_same_table(variant):
    first = read(SAME_TABLE[variant])
    decisions = vars(first.reading)
    assert None not in [decisions[each] for each in decisions.keys() - {"sheet", "missing"}]
    again = read(SAME_TABLE[variant], **decisions)
    assert (again.table.names, rows_of(again), again.reading) == (NAMES, ROWS, first.reading)


@pytest.mark.parametrize(
    ("text", "names", "rows"),
    [
        ("1,2\n3,4\n5,7\n", ["Column 1", "Column 2"], 3),
        (
            "5.1,3.5,setosa\n4.9,3.0,setosa\n6.2,2.9,virginica\n",
            ["Column 1", "Column 2", "Column 3"],
            3,
        ),
        ("a,b\nb,c\na,c\n", ["Column 1", "Column 2"], 3),
        ("a b\nb c\na c\n", ["Column 1", "Column 2"], 3),
        ("1,5;2,5\n3,5;4\n", ["Column 1", "Column 2"], 2),
        ("1,5 2,5\n3,5 4,25\n", ["Column 1", "Column 2"], 2),
        ("Ann,1999,4.5\nBo,2004,5.5\nCy,2001,2\n", ["Column 1", "Column 2", "Column 3"], 3),
        ("gene,0h,2h\nA,1.5,2\nB,3,5\n", ["gene", "0h", "2h"], 2),
        ("name,1,2,3\nA,5,3,4\nB,2,4,1\n", ["name", "1", "2", "3"], 2),
        ("1,2,3\n11,12,13\n21,22,23\n", ["Column 1", "Column 2", "Column 3"], 3),
        ("a,b\n1,0\n0,1\n0,0\n0,0\n1,1\n", ["a", "b"], 5),
        ("Report\nFor: A, B, C\n\nk;q1;q2\nN;1,5;2\nS;3;4,5\n\nNote: a, b\n", ["k", "q1", "q2"], 2),
        ("x\n1\n2\n", ["x"], 2),
        ("x,y\n1,2\n", ["x", "y"], 1),
        ("x^2,y\n1,2\n3,4\n", ["x^2", "y"], 2),
        ("weight\n1,5\n2,25\n3\n", ["weight"], 3),
        ("sales\n1,200.50\n980.00\n", ["sales"], 2),
        ("x\n1\n2\n\n4\n5\n", ["x"], 5),
        ("colour,size\nred,big\nblue,small\nred,small\n", ["colour", "size"], 3),
        ("a,a,,b\n1,2,3,4\n5,6,7,9\n", ["a", "a (2)", "Column 3", "b"], 2),
        ('"a" "b"\n"r1" 1 2\n"r2" 3 5\n', ["Column 1", "a", "b"], 2),
        ("a\tb\nr1\t1\t2\nr2\t3\t5\n", ["Column 1", "a", "b"], 2),
        (",1,2,3\n1,0,4,2\n2,4,0,7\n3,2,7,0\n", ["Column 1", "1", "2", "3"], 3),
        ("0,1,2\n0.5,1.2,0.3\n0.1,0.2,0.9\n", ["0", "1", "2"], 2),
        ("id,400,410,420\ns1,0.5,0.2,0.7\ns2,0.4,0.1,0.9\n", ["id", "400", "410", "420"], 2),
        ("shop,2024-01,2024-02\nN,4,5\nS,6,8\n", ["shop", "2024-01", "2024-02"], 2),
        ("2020,2021\n4,5\n6,8\n", ["2020", "2021"], 2),
        ("Sales\nshop,2021,2022,total\nN,4,5,9\nS,6,8,14\n", ["shop", "2021", "2022", "total"], 2),
        ("id,A,,B,\n,x,y,x,y\nr,1,2,3,4\ns,5,7,6,9\n", ["id", "A x", "A y", "B x", "B y"], 2),
        ('"body\nmass",Na\n1,2\n3,4\n', ["body mass", "Na"], 2),
        ("Report,Sales\nExported,2024-01-31\n\nx,y\n1,2\n3,4\n", ["x", "y"], 2),
        ("#,x,y\n1,2,3\n2,4,5\n", ["#", "x", "y"], 2),
        ("name,x,y\nAnn,,\nBo,1,2\nCy,3,5\nDi,,\n", ["name", "x", "y"], 4),
        ("name,x\nAnn,absent\nBo,1\nCy,3\nDi,4\n", ["name", "x"], 4),
        ("name,x,y\nAnn,refused,refused\nBo,1,2\nCy,3,5\nDi,4,4\n", ["name", "x", "y"], 4),
        ("name,x,y\nAnn,1,7\nBo,5,2\nMax,3,4\n", ["name", "x", "y"], 3),
        ("firm,land,x\nShell,NL,5\nBP,UK,7\nTotal,FR,4\n", ["firm", "land", "x"], 3),
        ("x,y\n1,1\n2,2\n3,3\n", ["x", "y"], 3),
        ("name,tags\nAnn,a;b;c\nBo,d;e;f\n", ["name", "tags"], 2),
        ("text\nHello, how are you today\nFine, thanks, and you\nNo comma here\n", ["text"], 3),
        ("The cat sat on the mat\nA dog, barking, ran off\nBirds sing at dawn\n", ["Column 1"], 3),
        ("name\nAnn Lee\nBo Chan\nCy Diaz\n", ["name"], 3),
        (
            "milk,bread\nbeer\nmilk,eggs,tea,jam\nbread,tea,milk\n",
            [f"Column {n}" for n in (1, 2, 3, 4)],
            4,
        ),
    ],
)
def test_names_and_rows(text, names, rows):
    dataset = read(text)
    assert (dataset.table.names, len(dataset)) == (names, rows)


def test_years_name_the_columns():
    table = read("shop,2021,2022\nNorth,4.5,5.5\nSouth,6.5,8.5\n").table
    assert table.names == ["shop", "2021", "2022"]
    assert [column.numbers.mean() for column in table.columns[1:]] == [5.5, 7]


def test_a_triangle_keeps_its_short_lines():
    assert rows_of(read("0\n2,0\n6,5,0\n10,9,4,0\n")) == [
        ["0", "", "", ""],
        ["2", "0", "", ""],
        ["6", "5", "0", ""],
        ["10", "9", "4", "0"],
    ]


@pytest.mark.parametrize(
    ("written", "cell"),
    [
        ('"two\nlines, one cell"', "two\nlines, one cell"),
        ('"say ""hi"""', 'say "hi"'),
        (r'"say \"hi\", twice"', 'say "hi", twice'),
        ('5" nail', '5" nail'),
        (' "a, b" ', "a, b"),
        ('"never closed', '"never closed'),
    ],
)
def test_quotes(written, cell):
    assert rows_of(read(f"x,note,y\n1,{written},2\n3,plain,4\n")) == [
        ["1", cell, "2"],
        ["3", "plain", "4"],
    ]


def test_what_is_left_out_is_named():
    notices = said(read("Staff\n\n" + HEAD + ",m,kg\n" + BODY + "Total,6.75,308\n"))
    assert all(part in notices for part in ("Line 1,", "“Staff”", "Line 4,", "Line 9,", "“Total”"))


def test_a_line_pushed_along_by_a_separator_gives_no_wrong_values():
    dataset = read(CLEAN.replace("Bo,", "Bo, Jr,"))
    assert dataset.table.column("weight").missing.tolist() == [False, True, False, False]
    assert "Line 3 has more cells" in said(dataset)


def test_a_remark_beside_a_row_costs_it_nothing():
    assert not read(CLEAN.replace("82", "82,check this")).table.column("weight").missing.any()


def test_each_decision_can_be_overruled():
    assert len(read(CLEAN + "Total,6.75,308\n", footer=0)) == 5
    assert rows_of(read(CLEAN, header=0))[0] == NAMES
    assert read(CLEAN, header=2).table.names == ROWS[0]
    assert rows_of(read(CLEAN, skip=1, footer=2)) == ROWS[1:2]
    assert read(CLEAN, separator="none").table.names == [HEAD.strip()]


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        ("", {}, "empty"),
        ("\n,,\n", {}, "empty"),
        (HEAD, {}, "no rows"),
        (CLEAN, {"header": 9}, "only 5 lines"),
        (CLEAN, {"footer": 9}, "No rows are left"),
        (CLEAN, {"separator": "x"}, "cannot be a separator"),
        (CLEAN, {"encoding": "klingon"}, "not a known encoding"),
    ],
)
def test_refusals_name_the_cause(text, options, cause):
    with pytest.raises(CoveyError, match=cause):
        read(text, **options)
