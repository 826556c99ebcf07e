"""A typing tool as a workbook that places one person, or a pasted batch, with no macros."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from xlsxwriter.utility import quote_sheetname, xl_col_to_name

from covey.core.messages import tr, trn
from covey.core.monitor import Monitor
from covey.core.palette import color_of
from covey.data.table import Column
from covey.data.workbook import Cell, Formula, Sheet, Value, write_workbook
from covey.export.job import ExportJob
from covey.export.report.blocks import OTHERS, QUIET, RULE
from covey.export.report.sheets import (
    HEADER_FILL,
    heading_cell,
    name_cell,
    printed_sheet,
    set_paper,
    text_cell,
)
from covey.export.typing_formulas import Rules
from covey.profiles.measures import percent, spelled
from covey.profiles.typing_tool import TypingStudy
from covey.runs.scorecard import Question, Scorecard

_BATCH_ROWS = 2_000
_INPUT_FILL = "#fff8e1"
_ROW = "\0"
_FIRST_QUESTION = 8
_ONE_PERSON = tr("One person")


def write(path: Path, job: ExportJob, monitor: Monitor) -> None:
    run = job.run
    card = run.typing or TypingStudy(run, monitor.part(0, 0.5)).scorecard()
    monitor.stage(tr("Writing the typing tool"))
    labels = range(len(card.base))
    names = [name_cell(run.name_of(label), color_of(label, run.colors)) for label in labels]
    planned = {each.name: each.column for each in run.prepared.plan}
    columns = [planned[name] for name in card.columns]
    factors = [86_400 if each.clock else 100 if each.unit == "%" else 1 for each in columns]
    one, switch_row = quote_sheetname(_ONE_PERSON), _FIRST_QUESTION + len(columns) + 1
    rules = Rules(card, names, factors, f"{one}!$B${switch_row}={one}!$E$2")
    shapes = [_shape(*pair) for pair in zip(card.questions, columns, strict=True)]
    sheets = [
        _one_person(card, rules, shapes),
        _batch(card, rules, shapes),
        _accuracy(card, names),
        printed_sheet(rules.name, rules.rows, [44, 28, 9, 20, 6, *[16] * len(names)], heading=1),
    ]
    write_workbook(path, sheets, monitor.part(0.5, 1), job.inputs)


def _one_person(card: Scorecard, rules: Rules, shapes: Sequence[str]) -> Sheet:
    answers = [f"B{_FIRST_QUESTION + at}" for at in range(len(shapes))]
    number, name, chance, *working = map(Formula, rules.formulas(answers, "", "1", 4))
    how = trn(
        "Fill in the yellow cell. This question gives the right cluster for {accuracy} of people.",
        "Fill in the yellow cells. These {count} questions give the right cluster for {accuracy} "
        "of people.",
        len(answers),
        accuracy=percent(card.accuracy),
    )
    words, codes = tr("words"), tr("codes")
    rows: list[list[Value]] = [
        [text_cell(tr("Typing tool"), "title", 3), None, None, None, *map(Cell, working)],
        [text_cell(how, "quiet", 3), None, None, None, codes],
        [Cell(tr("Cluster"), True, size=14), Cell(name, True, HEADER_FILL, True, size=14, span=2)],
        [Cell(tr("Its number"), ink=QUIET), Cell(number, align="left", ink=QUIET)],
        [Cell(tr("Probability"), ink=QUIET), Cell(chance, False, None, False, "0%", "left", QUIET)],
        [],
        [heading_cell(Cell(each)) for each in (tr("Question"), tr("Answer"), tr("It can be"))],
    ]
    for question, shape in zip(card.questions, shapes, strict=True):
        entry = Cell(None, False, _INPUT_FILL, False, shape, "left", rule=OTHERS)
        hint = Cell(_hint(question), wrap=True, ink=QUIET, rule=RULE)
        rows.append([Cell(question.title, wrap=True, rule=RULE), entry, hint])
    if rules.is_ambiguous:
        why = tr("Some labels look like codes. On both sheets, answers are given as:")
        rows += [[], [Cell(why, wrap=True), Cell(words, fill=_INPUT_FILL, rule=OTHERS)]]

    def finish(book: Any, page: Any) -> None:
        page.set_column(4, 4 + len(working), None, None, {"hidden": True})
        page.print_area(0, 0, len(rows) - 1, 2)
        for cell, question, block in zip(answers, card.questions, rules.blocks, strict=True):
            if not question.limits:
                listed = {"validate": "list", "source": rules.choices(block), "show_error": False}
                page.data_validation(cell, listed)
        if rules.is_ambiguous:
            page.data_validation(f"B{len(rows)}", {"validate": "list", "source": [words, codes]})

    return printed_sheet(_ONE_PERSON, rows, [50, 24, 38], then=finish)


def _batch(card: Scorecard, rules: Rules, shapes: Sequence[str]) -> Sheet:
    count = len(shapes)
    answers = [f"{xl_col_to_name(at + 1)}{_ROW}" for at in range(count)]
    formulas = rules.formulas(answers, f"A{_ROW}", _ROW, count + 4)
    how = tr(
        "Paste answers from row 4, as words or as codes. For more than {rows} rows, copy the last "
        "row down, hidden columns and all.",
        rows=f"{_BATCH_ROWS:,}",
    )
    titles = [tr("Your reference"), *(each.title for each in card.questions)]
    titles += [tr("Its number"), tr("Cluster"), tr("Probability")]
    keys = ["id", *card.columns, "cluster", "cluster name", "probability"]
    widths = [14, *[20] * count, 11, 36, 12]
    looks = [Cell(None, True, align="center"), Cell(None, True), Cell(None, number_format="0%")]

    def rows() -> Iterator[Sequence[Value]]:
        yield [text_cell(how, "quiet", len(titles))]
        yield [heading_cell(Cell(each)) for each in titles]
        yield [heading_cell(Cell(each, ink=QUIET))._replace(bold=False) for each in keys]
        for row in map(str, range(4, 4 + _BATCH_ROWS)):
            own = [Formula(each.replace(_ROW, row)) for each in formulas]
            shown = (look._replace(value=each) for look, each in zip(looks, own, strict=False))
            yield [*[None] * (count + 1), *shown, *own[len(looks) :]]

    def set_up(book: Any, page: Any) -> None:
        for at, shape in enumerate(("@", *shapes)):
            look = {"bg_color": _INPUT_FILL, "num_format": shape or "General", "align": "left"}
            page.set_column(
                at, at, widths[at], book.add_format(look | {"border": 1, "border_color": RULE})
            )
        page.set_column(count + 4, count + len(formulas), None, None, {"hidden": True})
        page.freeze_panes(3, 1)
        set_paper(page, widths)
        page.repeat_rows(1, 2)

    return Sheet(tr("Batch"), rows(), _BATCH_ROWS, False, widths, set_up=set_up)


def _accuracy(card: Scorecard, names: Sequence[Cell]) -> Sheet:
    def line(first: Cell, share: float, bold: bool = False) -> list[Value]:
        return [first._replace(rule=RULE), Cell(share, bold, None, False, "0%", "right", rule=RULE)]

    def header(first: str) -> list[Value]:
        return [heading_cell(Cell(first)), heading_cell(Cell(tr("Placed rightly"), align="right"))]

    how = tr(
        "Measured by five-fold cross-validation: the questions were chosen and weighed on four "
        "fifths of the rows, and tried on the other fifth. Each answer gives each cluster points, "
        "by multinomial logistic regression, and the most points win."
    )
    chosen, name = len(card.questions), tr("Accuracy")
    rows: list[list[Value]] = [[text_cell(name, "title", 2)], [text_cell(how, "quiet", 3)], []]
    rows += [header(tr("Cluster")), *map(line, names, card.cluster_accuracies)]
    rows += [
        line(Cell(tr("All rows"), True), card.accuracy, True),
        [],
        header(tr("Number of questions")),
    ]
    first = len(rows)
    rows += [line(Cell(n, n == chosen, align="left"), each, n == chosen) for n, each in card.curve]

    def chart(book: Any, page: Any) -> None:
        drawn, color = book.add_chart({"type": "scatter", "subtype": "straight"}), color_of(0)
        mark = {"type": "circle", "size": 6, "fill": {"color": color}, "border": {"color": color}}
        x, y = ([name, first, at, len(rows) - 1, at] for at in (0, 1))
        drawn.add_series({"categories": x, "values": y, "line": {"color": color}, "marker": mark})
        grid = {"visible": True, "line": {"color": RULE}}
        steps = {"min": 0, "major_unit": 1 if card.curve[-1][0] <= 12 else 5}
        drawn.set_x_axis({"name": tr("Number of questions"), **steps})
        drawn.set_y_axis(
            {"name": tr("Placed rightly"), "max": 1, "num_format": "0%", "major_gridlines": grid}
        )
        drawn.set_legend({"none": True})
        drawn.set_chartarea({"border": {"none": True}})
        page.insert_chart(3, 2, drawn, {"x_offset": 16, "x_scale": 0.85, "y_scale": 1.1})

    return printed_sheet(name, rows, [36, 15, 62], then=chart)


def _shape(question: Question, column: Column) -> str:
    """Words are kept as typed, or Excel would make a date of “2-4”."""
    if not question.limits:
        return "@"
    return "[h]:mm:ss" if column.clock else "0.0%" if column.unit == "%" else ""


def _hint(question: Question) -> str:
    if question.limits:
        low, high = (
            f"{each:,.6g}" if abs(each) < 1e5 else f"{each:,.0f}" for each in question.limits
        )
        named = [
            f"{spelled(code)} = {word}"
            for code, word in zip(question.codes, question.answers, strict=True)
        ]
        return " · ".join(
            [tr("A number; seen from {low} to {high}", low=low, high=high), *named[:4]]
        )
    codes = map(spelled, question.codes) if question.codes else question.answers
    answers = [
        answer if code == answer else f"{code} = {answer or tr('(no answer)')}"
        for code, answer in zip(codes, question.answers, strict=True)
    ]
    return " · ".join(answers if len(answers) <= 12 else [*answers[:11], "…"])
