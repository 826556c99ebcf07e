"""Survey answers: the same information is the same numbers, however it is spelled."""

import numpy as np
import pandas as pd
import pyreadstat
import pytest

from covey.data.columns import in_order, retyped, stored_values
from tests.tables import column_of, read, said

SCALES = """
Strongly disagree|Disagree|Somewhat disagree|Neither agree nor disagree|Somewhat agree|Agree|Strongly agree
Disagree strongly|Disagree a little|Undecided|Agree a little|Agree strongly
Do not agree at all|Tend to disagree|Tend to agree|Totally agree
Extremely dissatisfied|Moderately dissatisfied|Slightly dissatisfied|Neutral|Slightly satisfied|Moderately satisfied|Extremely satisfied
Not at all important|Not very important|Fairly important|Very important|Essential
Not at all likely|Not so likely|Somewhat likely|Very likely|Extremely likely
Not at all important|Low importance|Slightly important|Neutral|Moderately important|Very important|Extremely important
Very unlikely|Unlikely|Likely|Very likely
Definitely would not buy|Probably would not buy|Might or might not buy|Probably would buy|Definitely would buy
Definitely not|Probably not|Possibly|Probably|Definitely
Never|Rarely|Occasionally|Sometimes|Often|Very often|Always
Almost never|Seldom|About half the time|Usually|Almost always
No, never|Yes, sometimes|Yes, often
Terrible|Poor|Fair|Good|Very good|Excellent
Far below average|Below average|Average|Above average|Far above average
Much worse|Somewhat worse|About the same|Somewhat better|Much better
Not at all|A little|A moderate amount|A lot|A great deal
Not at all spicy|Slightly spicy|Quite spicy|Very spicy
Very difficult|Difficult|Easy|Very easy
Strongly oppose|Somewhat oppose|Somewhat favor|Strongly favor
Very unfavorably|Somewhat unfavorably|Neither favorably nor unfavorably (neutral)|Somewhat favorably|Very favorably
Dislike a great deal|Dislike somewhat|Like somewhat|Like a great deal
Very cold|Cold|Neutral|Warm|Very warm
Low|Medium|High
None of the time|A little of the time|Some of the time|Most of the time|All of the time
Not at all|Several days|More than half the days|Nearly every day
strongly_disagree|disagree|neutral|agree|strongly_agree
1 star|2 stars|3 stars|4 stars
No|Maybe|Yes
Stimme überhaupt nicht zu|Stimme eher nicht zu|Teils/teils|Stimme eher zu|Stimme voll und ganz zu
Trifft gar nicht zu|Trifft nicht zu|Weder noch|Trifft zu|Trifft völlig zu
Sehr unzufrieden|Unzufrieden|Zufrieden|Sehr zufrieden
Sehr unwahrscheinlich|Eher unwahrscheinlich|Eher wahrscheinlich|Sehr wahrscheinlich
Nie|Selten|Manchmal|Oft|Immer
Pas du tout d'accord|Plutôt pas d'accord|Ni d'accord ni pas d'accord|Plutôt d'accord|Tout à fait d'accord
Très insatisfait|Peu satisfait|Assez satisfait|Très satisfait
Jamais|Rarement|Parfois|Souvent|Toujours
Totalmente en desacuerdo|En desacuerdo|Ni de acuerdo ni en desacuerdo|De acuerdo|Totalmente de acuerdo
Nada importante|Poco importante|Algo importante|Bastante importante|Muy importante
Muy malo|Malo|Regular|Bueno|Muy bueno
Per niente d'accordo|Poco d'accordo|Abbastanza d'accordo|Molto d'accordo
Discordo totalmente|Discordo|Neutro|Concordo|Concordo totalmente
Helemaal oneens|Oneens|Neutraal|Eens|Helemaal eens
Полностью не согласен|Скорее не согласен|Скорее согласен|Полностью согласен
非常不同意|不同意|一般|同意|非常同意
很不满意|不太满意|一般|比较满意|很满意
完全不符合|比较不符合|不确定|比较符合|完全符合
一点也不重要|不太重要|有点重要|很重要|极其重要
从不|很少|有时|经常|总是
很差|较差|一般|较好|很好
完全不可能|不太可能|可能|非常可能
全くそう思わない|あまりそう思わない|どちらともいえない|ややそう思う|とてもそう思う
Under 18|18-24|25–34|35 to 64|65+
0|1|2-4|5-10|31+
None|1|2|3 or more
Less than $25,000|$25,000 - $49,999|$50,000 - $149,999|$150,000 or more
<10k|10-25k|25k-50k|>50k
Less than 6 months|6-12 months|1-2 years|More than 2 years
18岁以下|18-25岁|26~30岁|60岁以上
Never|Once a year|Every three months|Once a month|Once a week|More than once a week
Less often|A few times a month|Weekly|2-3 times a week|Daily|Several times a day
No time at all|Less than an hour a day|Few hours a day
从不|每月一次|每周1-2次|每天
within the last 2 days|within the last week|within the last 3 months|more than a year ago
1 - Not at all|2|3|4|5 - Very much
1 (Introvert)|2|3|4 (Extrovert)
Very unlikely (1)|2|3|Very likely (4)
1. Strongly disagree|2. Disagree|3. Agree|4. Strongly agree
Not at all|2|3|4|Very much
Fully disagree|2|3|4|5|6|Fully agree
""".strip().splitlines()  # noqa: E501

CATEGORIES = """
North|South|East|West
Married|Not married|Never married
Good Friday|Bad Homburg|High Wycombe
1 - North|2 - South|3 - East
Group 1|Group 2|Group 3
1-0|2-1|0-0|3-1
Paris, France|Lyon, France|Bonn, Germany
High school|Middle school|College
1st|2nd|Crew
3/5|4/5|5/5
Walking|Running|Lying|Sitting
A1-10|A11-20|B1-10
""".strip().splitlines()


@pytest.mark.parametrize("scale", SCALES)
def test_ordered_answers_are_their_numbers(scale):
    levels = scale.split("|")
    points = np.random.default_rng(0).permutation(len(levels) * 4) % len(levels)
    column, _ = column_of(*(levels[point] for point in points), "Don't know")
    assert (column.shown_type, list(column.levels)) == ("ordered", levels)
    np.testing.assert_array_equal(column.numbers, [*(points + 1), np.nan])


@pytest.mark.parametrize("values", CATEGORIES)
def test_other_words_stay_categories(values):
    column, _ = column_of(*values.split("|") * 4)
    assert (column.type, column.answers) == ("category", None)


def table_of(**columns):
    return read(pd.DataFrame(columns).to_csv(index=False)).table


def test_a_battery_shows_the_answers_that_one_question_lacks():
    scale = ["Never", "Rarely", "Sometimes", "Often", "Always"]
    table = table_of(a=scale * 2, b=["Never", "Often"] * 5, c=["Always"] * 10)
    assert [column.numbers[1] for column in table.columns] == [2, 4, 5]
    assert table.column("b").levels == tuple(scale)


def test_five_points_beside_seven_keep_their_own_numbers():
    seven = SCALES[0].split("|")
    table = table_of(a=seven * 10, b=[seven[point] for point in (0, 1, 3, 5, 6)] * 14)
    assert [column.numbers.max() for column in table.columns] == [7, 5]


def test_room_is_left_for_an_answer_that_nobody_chose():
    column, _ = column_of(*["Strongly disagree", "Neutral", "Agree", "Strongly agree"] * 3)
    assert column.level_values == (1, 3, 4, 5)


@pytest.mark.parametrize(
    "words", ["Don’t know", "Not sure", "Prefer not to say", "不知道", "Unfamiliar (N/A)"]
)
def test_no_answer_is_missing_and_named(words):
    column, notices = column_of(*["Low", "Medium", "High", words] * 2)
    assert (column.missing.sum(), column.non_answers) == (2, (words,))
    assert words in notices


def test_only_a_refusal_is_missing_in_a_plain_category():
    column, _ = column_of(*["DK", "SE", "unknown", "Refused"] * 2)
    assert (column.levels, column.missing.sum()) == (("DK", "SE", "unknown"), 2)


@pytest.mark.parametrize(
    "pair",
    [
        "Yes|No",
        "1|0",
        "TRUE|FALSE",
        "是|否",
        "Oui|Non",
        "x|",
        "1|",
        "✓|",
        "Gym|",
        "Checked|Unchecked",
    ],
)
def test_yes_and_no_are_one_type(pair):
    yes, no = pair.split("|")
    column, _ = column_of(yes, no, no, yes, name="enjoys_Gym")
    assert (column.shown_type, column.numbers.tolist()) == ("yes-no", [1, 0, 0, 1])


def test_one_value_with_gaps_is_no_tick():
    assert column_of("US", "", "US", "US", name="country")[0].type == "category"


@pytest.mark.parametrize("separator", [";", ", ", " | ", "、", "/"])
def test_several_answers_become_a_column_each(separator):
    picks = [["Gym", "Run"], ["Run"], ["Art (ink, oil)", "Gym"], ["Run", "Gym"], [], ["Gym"]] * 2
    table = table_of(age=range(30, 42), does=[separator.join(each) for each in picks])
    assert table.names == ["age", "does", "does: Art (ink, oil)", "does: Gym", "does: Run"]
    np.testing.assert_array_equal(table.columns[3].numbers[:6], [1, 0, 1, 1, np.nan, 1])


@pytest.mark.parametrize(
    "cells", [["1 2", "3", "2 3", "1"], ["['1', '2']", "['3']", "['2', '3']", "['1']"]]
)
def test_lists_as_survey_programs_write_them(cells):
    table = table_of(age=range(30, 42), v=cells * 3)
    assert table.column("v: 2").numbers[:4].tolist() == [1, 0, 1, 0]


def test_lists_of_codes_are_not_decimals_and_decide_no_decimal_mark():
    table = table_of(
        ways=["1", "2", "3", "1,2", "1,3", "2,4", "4"], spend=["720", "2,549"] * 3 + ["9"]
    )
    assert table.column("ways: 2").numbers.tolist() == [0, 1, 0, 1, 0, 1, 0]
    assert table.column("spend").numbers[1] == 2549
    assert table_of(k=list("abcd"), height=["1,6", "1,7", "1,8", "2"]).columns[1].numbers[0] == 1.6


def test_any_category_can_be_put_in_order():
    column, _ = column_of(*["Gold", "Blue", "Silver"] * 2)
    ordered = in_order(column, ["Blue", "Silver", "Gold"])
    assert ordered.numbers[:3].tolist() == [3, 1, 2]
    assert retyped(ordered, "category").levels == ("Blue", "Silver", "Gold")


def test_labelled_scales(tmp_path):
    labels = {
        "ends": {1: "Not at all", 5: "Very much", 9: "Don't know"},
        "blank": {1: "Disagree", 2: "", 3: " ", 5: "Agree", 9: "Refused"},
        "signs": {1: "--", 2: "-", 3: "0", 5: "++", 9: "DK"},
        "region": {1: "North", 2: "NA", 3: "-", 5: "West", 9: "Refused"},
        "encoded": {1: "Agree", 2: "Disagree", 3: "Neutral", 5: "Strongly agree", 9: "No answer"},
    }
    frame = pd.DataFrame(dict.fromkeys(labels, (1, 2, 3, 5, 9)))
    pyreadstat.write_sav(frame, path := tmp_path / "a.sav", variable_value_labels=labels)
    *scales, region, encoded = read(path).table.columns
    for column in scales:
        assert column.shown_type == "ordered"
        np.testing.assert_array_equal(column.numbers, [1, 2, 3, 5, np.nan])
    assert (region.type, region.levels) == ("category", ("North", "NA", "-", "West"))
    assert encoded.levels == ("Disagree", "Neutral", "Agree", "Strongly agree")
    assert all(
        stored_values(each).to_list() == [1, 2, 3, 5, 9] for each in (*scales, region, encoded)
    )


def test_a_slip_among_labelled_codes_makes_no_scale_of_them(tmp_path):
    frame, labels = pd.DataFrame({"trip": [1, 2] * 100 + [8]}), {1: "Domestic", 2: "Abroad"}
    pyreadstat.write_sav(frame, path := tmp_path / "a.sav", variable_value_labels={"trip": labels})
    column = read(path).table.columns[0]
    assert (column.type, column.levels) == ("category", ("Domestic", "Abroad", "8"))


ANSWERS = "Agree,Often,Yes\nDisagree,Never,No\nStrongly agree,Always,No\n" * 6


@pytest.mark.parametrize("third", ["", '"{""ImportId"":""QID1""}",b,c\n'])
def test_a_line_of_questions_over_answers_in_words_is_no_row(third):
    dataset = read(f"Q1,Q2,Q3\nI like it,How often?,Again?\n{third}{ANSWERS}")
    assert len(dataset) == 18
    assert [each.description for each in dataset.table.columns] == [
        "I like it",
        "How often?",
        "Again?",
    ]


def test_questions_above_their_options():
    rows = "".join(
        f"{7001 + 3 * n},{'Tea' * (n % 2)},{'Milk' * (n % 3 > 0)},{'FM'[n % 2]}\n"
        for n in range(20)
    )
    dataset = read(f"Respondent ID,Which do you drink?,,Gender\n,Tea,Milk,Response\n{rows}")
    names = ["Respondent ID", "Which do you drink? Tea", "Which do you drink? Milk", "Gender"]
    assert (dataset.table.names, len(dataset), said(dataset)) == (names, 20, "")
    milk = dataset.table.columns[2]
    assert (milk.question, milk.description, milk.shown_type) == (
        "Which do you drink?",
        "Milk",
        "yes-no",
    )
