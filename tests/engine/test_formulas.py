import pytest

from covey.core.errors import CoveyError
from covey.core.monitor import Monitor
from covey.data.steps import Compute, applied
from covey.data.steps.compute import preview
from tests.runs import dataset_of


@pytest.fixture(scope="module")
def data():
    return dataset_of(
        **{"unit price": [2.5, 1.005, None], "n": [2, 0, 3_000_000_000], "size [cm]": [5, 6, 9]},
        name=["Åsa  Berg", "bo", None],
        day=["2024-02-29", "2023-12-31", None],
        off=["10%", "50%", "0%"],
        code=["007", "012", "100"],
    )


def result(data, formula):
    return applied(data, Compute("x", formula), Monitor()).table.column("x").texts(range(3))


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("=[unit price] * [n]", ["5", "0", ""]),
        ("[@[Unit Price]] / n", ["1.25", "", ""]),
        ("[size [cm]] * (1 - [@off])", ["4.5", "3", "9"]),
        ("n * n / 1e9", ["4e-9", "0", "9000000000"]),
        ("-2^2 + 2^3^2 - 50% + 1 - 1 - 1", ["66.5"] * 3),
        ("0.1 + 0.2 = 0.3", ["TRUE"] * 3),
        ('ROUND([unit price], 2) & "|" & round(-[unit price])', ["2.5|-3", "1.01|-1", "|"]),
        ('IF([n] > 1; "many"; "few")', ["many", "few", "many"]),
        ('IF([unit price] = "", 0, [unit price])', ["2.5", "1.005", "0"]),
        ('IF(n = 0, "", 4 / n) > 1', ["TRUE", "", "FALSE"]),
        ('IFS(n < 1, "a", n < 5, "b", TRUE, "c")', ["b", "a", "c"]),
        ("IFERROR(1 / n, -1) < 0", ["FALSE", "TRUE", "FALSE"]),
        ('AND(name = "BO", NOT(ISBLANK(day))) + 1', ["1", "2", "1"]),
        ("AVERAGE([unit price], [size [cm]])", ["3.75", "3.5025", "9"]),
        ("[size [cm]] / SUM([size [cm]])", ["0.25", "0.3", "0.45"]),
        ("MAX(day) - day", ["0", "60", ""]),
        ("day + 1", ["2024-03-01", "2024-01-01", ""]),
        ('day >= "2024-01-01"', ["TRUE", "FALSE", ""]),
        ("YEAR(day) * 100 + MONTH(day) + WEEKDAY(day) / 10", ["202402.5", "202312.1", ""]),
        ("DATE(2024, 14, 0)", ["2025-01-31"] * 3),
        ("MOD(-7, 3) + INT(-0.5) + LOG(8, 2)", ["4"] * 3),
        ("UPPER(LEFT(name)) & MID(TRIM(name), 3, 3) & RIGHT(code, 2)", ["Åa B07", "B12", "00"]),
        ('SEARCH("b", name)', ["6", "1", ""]),
        ('SUBSTITUTE(name, "o", "$0""")', ["Åsa  Berg", 'b$0"', ""]),
        ("code + 1", ["8", "13", "101"]),
    ],
)
def test_formulas_give_what_excel_does_and_a_gap_stays_a_gap(data, formula, expected):
    assert result(data, formula) == expected
    assert preview(data.table, formula, 2).texts(range(2)) == expected[:2]


@pytest.mark.parametrize(
    ("formula", "cause"),
    [
        ("", "ends too soon"),
        ("(1 + 2", "ends too soon"),
        ("[price] * 2", "no column called “price”"),
        ("name * 2", "needs a number where it has “name”"),
        ("1 2", "cannot be read at “2”"),
        ("ROUND()", "too few"),
        ('__import__("os")', "no function called"),
        ('read_csv("people.csv")', "no function called"),
        ("(SELECT 1 FROM t)", "no column called"),
        ("n.__class__", "no column called"),
        ("(" * 100 + "1" + ")" * 100, "nest up to"),
        ("1+" * 5000 + "1", "up to 8,192"),
        ("SUBSTITUTE(" * 20 + '"a"' + ', "a", "aaaaaaaaaa")' * 20, "more than 32,767"),
    ],
    ids=lambda text: text[:20],
)
def test_a_bad_formula_gets_a_plain_message(data, formula, cause):
    with pytest.raises(CoveyError, match=cause):
        result(data, formula)


def test_long_and_deep_formulas_within_the_limits_work(data):
    assert result(data, "+".join(["n"] * 400))[0] == "800"
    assert result(data, "1=1&1+1*1^ABS(" * 64 + "1" + ")" * 64)


def test_new_rows_are_measured_against_the_first_tables_totals(data):
    step = applied(data, Compute("x", "[size [cm]] / MAX([size [cm]])"), Monitor()).steps[0]
    new = dataset_of(**{"size [cm]": [18, 4.5]})
    found = applied(new, step.for_new_rows(new), Monitor(), fit=False)
    assert found.table.column("x").numbers.tolist() == [2, 0.5]
