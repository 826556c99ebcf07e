"""A new file is read as the saved one was, or refused by name."""

import numpy as np
import pandas as pd
import pyreadstat
import pytest

from covey.core.errors import CoveyError
from covey.data.alike import column_like, table_like
from covey.data.columns import retyped
from tests.tables import column_of, read

NAN = np.nan
AGREE = ["Disagree", "Neutral", "Agree", "Strongly agree"] * 2


def table_of(cells):
    text = "k\tv\n" + "".join(f"r{row}\t{cell}\n" for row, cell in enumerate(cells))
    return read(text, header=1, skip=0, footer=0).table


@pytest.mark.parametrize(
    ("saved", "new", "numbers"),
    [
        (["4.976", "5,9"], ["4.976", "225"], [4976, 225]),
        (["4.976", "5,9"], ["4.976", "2.5"], [4.976, 2.5]),
        (["1.5", "2.25"], ["1,250", "7"], [1250, 7]),
        (["1,5", "2,25"], ["1,2", "1,3", "2,3", "3", "1"], [1.2, 1.3, 2.3, 3, 1]),
        (["4.7%", "56%"], ["0.61", "0.03"], [61, 3]),
        (["4.7%", "56%"], ["61", "3"], [61, 3]),
        (["0.047", "0.56"], ["61%", "3%"], [0.61, 0.03]),
        (["61 kg", "122 kg"], ["132 lb", "2000 g"], [59.87419284, 2]),
        (["20 °C", "5 °C"], ["68 °F", "32 °F"], [20, 0]),
        (["59:41", "1:02:03"], ["25:41", "30:00"], [1541, 1800]),
        (["5 min", "90 min"], ["1:30:00", "0:05:00"], [90, 5]),
        (["01/13/2024", "02/01/2024"], ["01/02/1970", "01/03/1970"], [1, 2]),
        (["3", "7", "1"], ["1", "", "1"], [1, NAN, 1]),
        (AGREE, ["strongly agree", "Don't know"], [4, NAN]),
        (AGREE, ["Agree", "Strongly disagree"], [3, 0]),
        (AGREE, ["4", "2"], [4, 2]),
        (["Yes", "No"] * 2, ["0", "1"], [0, 1]),
        (["Yes", "No"] * 2, ["N", "N"], [0, 0]),
        (["1", "0"] * 2, ["TRUE", ""], [1, 0]),
        (["1", "0"] * 2, ["2", "0"], [2, 0]),
        (["x", ""] * 2, ["", ""], [0, 0]),
    ],
)
def test_new_cells_mean_what_the_saved_ones_did(saved, new, numbers):
    column = column_like(column_of(*saved)[0], table_of(new))
    np.testing.assert_allclose(column.numbers, numbers, atol=1e-9)


@pytest.mark.parametrize(
    ("saved", "new"),
    [
        (["$5", "$7"], ["5 €", "7 €"]),
        (["5 kg", "7 kg"], ["5 cm", "7 cm"]),
        (AGREE, ["Red", "Blue"]),
    ],
)
def test_what_cannot_be_converted_is_refused_by_name(saved, new):
    with pytest.raises(CoveyError, match=f"“v” holds .*“({'|'.join(new)})”"):
        column_like(column_of(*saved)[0], table_of(new))


def test_a_few_new_rows_get_a_column_for_every_saved_option():
    saved = table_of(["A;B", "B", "C;A", "B;C", "A"] * 2)
    new = table_like(saved, table_of(["C;B"]))
    assert [new.column(f"v: {option}").numbers[0] for option in "ABC"] == [0, 1, 1]


def test_answers_that_were_saved_as_a_category_stay_one():
    saved = retyped(column_of(*AGREE)[0], "category")
    column = column_like(saved, table_of(AGREE))
    assert (column.type, set(column.levels)) == ("category", set(AGREE))


def test_labelled_codes_match_a_column_that_was_saved_as_codes(tmp_path):
    frame, labels = pd.DataFrame({"v": [2, 1, 2]}), {"v": {1: "Domestic", 2: "Abroad"}}
    pyreadstat.write_sav(frame, path := tmp_path / "a.sav", variable_value_labels=labels)
    saved = retyped(column_of("1", "2", "8")[0], "category")
    assert column_like(saved, read(path).table).texts(range(3)) == ["2", "1", "2"]
