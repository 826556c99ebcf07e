"""Seeded random files, against what was written into them."""

import csv
import io
import random

import numpy as np
import polars as pl
import pytest

from covey.core.errors import CoveyError
from covey.data import source
from covey.data.alike import column_like
from covey.data.cells import Cells
from covey.data.formats import delimited
from covey.data.inspection import inspection
from covey.data.storing import restored, stored
from tests.tables import column_of, read, rows_of

SCRAPS = [
    *"\",;\t|\n\n\n -.()%$#\\'{}[]:/",
    *("1", "0", "25", "1.5", "1,5", "007", "e9", "NA", "inf", "Total", "x", "é", "中", "2024"),
    *("2024-01-31", "1/2/24", "\r\n", "\u00a0", "\0", "```", "sep=", "kg"),
]


def scrap(dice, most):
    return "".join(dice.choices(SCRAPS, k=dice.randint(0, most)))


@pytest.mark.parametrize("seed", range(40))
def test_what_the_csv_module_writes_comes_back_wherever_batches_are_cut(seed, monkeypatch):
    monkeypatch.setattr(source, "_CHUNK", 64)
    monkeypatch.setattr(delimited, "_BATCH", 100)
    dice = random.Random(seed)
    width, separator = dice.randint(2, 5), dice.choice(",;\t|")

    def cell():
        text = scrap(dice, 4 if seed % 2 else 1).replace("\r", "").replace("\0", "")
        return text if text.strip() else ""

    rows = [[f"r{row}", *(cell() for _ in range(width))] for row in range(30)]
    text = io.StringIO()
    quoting = dice.choice([csv.QUOTE_ALL, csv.QUOTE_MINIMAL])
    writer = csv.writer(text, delimiter=separator, quoting=quoting)
    writer.writerows([[f"c{column}" for column in range(width + 1)], *rows])
    assert rows_of(read(text.getvalue(), separator=separator, header=1, skip=0, footer=0)) == rows


@pytest.mark.parametrize("seed", range(30))
def test_the_separator_and_every_value_are_found_in_any_locale(seed):
    dice, values = (
        random.Random(seed),
        np.random.default_rng(seed).normal(0, 5000, (12, 3)).round(2),
    )
    decimal, thousands = dice.choice(
        [(".", ""), (".", ","), (",", ""), (",", "."), (",", " "), (".", "'")]
    )
    marks = str.maketrans({".": decimal, ",": thousands})
    negative = dice.choice(["-{}", "({})", "−{}", "{}-"])
    text = io.StringIO()
    writer = csv.writer(text, delimiter=dice.choice(",;\t|"))
    writer.writerows(
        [["Sales, by shop; 2024"], []] * dice.randint(0, 1) + [["shop", "a", "b", "c"]]
    )
    for row, line in enumerate(values):
        cells = [
            (negative if each < 0 else "{}").format(f"{abs(each):,.2f}".translate(marks))
            for each in line
        ]
        writer.writerow([f"Shop {row}, north", *cells])
    columns = read(text.getvalue()).table.columns
    np.testing.assert_array_equal(np.transpose([each.numbers for each in columns[1:]]), values)


@pytest.mark.parametrize("count", [300, 5000])
def test_packed_cells_are_spelled_exactly_as_typed(count):
    dice = random.Random(count)
    texts = [
        dice.choice(["", "-", "+", " "])
        + f"{dice.random() * 10 ** dice.randint(-3, 16):.{dice.randint(0, 14)}f}".replace(
            ".", dice.choice(".,")
        )
        for _ in range(count)
    ] + ["-0", "-0.00", "NA", "word", None]
    cells = Cells.of_texts(pl.Series(texts))
    assert cells.series().to_list() == texts
    assert cells.gather(slice(7, 99)).series().to_list() == texts[7:99]
    assert cells.texts(np.array([count + 3, 5, -2])) == ["word", texts[5], "word"]


def test_dates_agree_with_numpy():
    days = np.random.default_rng(0).integers(-20_000, 40_000, 300)
    for shape in ("%Y-%m-%d", "%d.%m.%Y", "%m/%d/%Y", "%d %b %Y"):
        cells = [each.strftime(shape) for each in days.astype("datetime64[D]").tolist()]
        np.testing.assert_array_equal(column_of(*cells)[0].numbers, days)


@pytest.mark.parametrize(
    ("start", "end"),
    [
        ("", ""),
        ("a,b\n1,2\n", ""),
        ('[{"a": "', '"}]'),
        ("@relation r\n@attribute a string\n@data\n'", "'"),
        ("<table><tr><th>a<tr><td>", ""),
    ],
)
def test_any_text_is_read_or_refused_plainly(start, end):
    dice, opened, refusals = random.Random(start), 0, []
    for _ in range(60):
        text = start + scrap(dice, 40) + end
        try:
            dataset = read(text)
        except CoveyError as error:
            refusals.append(str(error))
            continue
        opened += 1
        assert inspection(dataset)["rows"] == len(rows_of(dataset)) > 0, text
        assert len(set(dataset.table.names)) == len(dataset.table.columns), text
    assert opened >= 10
    assert all(each.startswith("The pasted text could not be opened. ") for each in refusals)


def test_any_mixture_of_answers_is_typed_soundly():
    words = [
        *("not", "very", "agree", "disagree", "never", "neither", "No,", "Yes", "Don't know", "不"),
        *("满意", "once", "a week", "every", "days", "times", "under", "or more", "to", "half a"),
        *("1", "2", "5", "10", "1.5", "1,200", "1.2.3", "0:25", "k", "kg", "★", "NA", "x", ""),
        *"-+<;,/()[].%$",
    ]
    dice, types = random.Random(0), set()
    for _ in range(150):
        some = dice.sample(words, 5)
        levels = [
            dice.choice(["", " "]).join(dice.choices(some, k=dice.randint(1, 3))) for _ in range(4)
        ]
        table = read(
            "k\tv\n" + "".join(f"r{n}\t{e}\n" for n, e in enumerate(levels * 3)),
            header=1,
            skip=0,
            footer=0,
        ).table
        for column in restored(*stored(table)).columns[1:]:
            types.add(column.shown_type)
            if column.numbers is not None:
                assert (np.isnan(column.numbers) == column.missing).all(), levels
                np.testing.assert_array_equal(
                    column_like(column, table).numbers, column.numbers, str(levels)
                )
    assert types >= {"number", "ordered", "yes-no", "category"}


@pytest.mark.parametrize("rows", [slice(None), slice(None, 3), slice(2, None)])
def test_a_slice_with_an_open_end_keeps_the_words_among_numbers(rows):
    typed = ["1", "a", "2.5", "b", "c"]
    assert Cells.of_texts(pl.Series(typed)).gather(rows).series().to_list() == typed[rows]
