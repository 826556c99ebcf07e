"""What the user is told about lines that are not rows of the table."""

from typing import Literal

from covey.core.arrays import Ints
from covey.core.messages import tr, trn
from covey.core.notice import Notice
from covey.core.wording import listed
from covey.data.header import Outline

Omission = Literal[
    "title", "captions", "repeated-header", "subtotals", "comments", "sections", "footer"
]


def left_out(outline: Outline, rows: Ints, kind: Omission) -> Notice:
    first = " ".join(
        next((text for text in outline.look_at(rows[:1])[0].texts if text), "").split()
    )
    facts = {"lines": _lines(rows), "text": first if len(first) <= 40 else f"{first[:39]}…"}
    match kind:
        case "title":
            text = trn(
                "Line {lines}, above the table, was left out as a title: “{text}”.",
                "Lines {lines}, above the table, were left out as a title: “{text}”.",
                len(rows),
                **facts,
            )
        case "captions":
            text = trn(
                "Line {lines}, under the header, was left out as units or captions: “{text}”.",
                "Lines {lines}, under the header, were left out as units or captions: “{text}”.",
                len(rows),
                **facts,
            )
        case "repeated-header":
            text = trn(
                "Line {lines}, in the table, was left out as a repeat of the header: “{text}”.",
                "Lines {lines}, in the table, were left out as repeats of the header: “{text}”.",
                len(rows),
                **facts,
            )
        case "subtotals":
            text = trn(
                "Line {lines}, in the table, was left out as a subtotal: “{text}”.",
                "Lines {lines}, in the table, were left out as subtotals: “{text}”.",
                len(rows),
                **facts,
            )
        case "comments":
            text = trn(
                "Line {lines}, in the table, was left out as a comment: “{text}”.",
                "Lines {lines}, in the table, were left out as comments: “{text}”.",
                len(rows),
                **facts,
            )
        case "sections":
            text = trn(
                "Line {lines}, in the table, was left out as a heading: “{text}”.",
                "Lines {lines}, in the table, were left out as headings: “{text}”.",
                len(rows),
                **facts,
            )
        case "footer":
            text = trn(
                "Line {lines}, below the table, was left out as totals or notes: “{text}”.",
                "Lines {lines}, below the table, were left out as totals or notes: “{text}”.",
                len(rows),
                **facts,
            )
    return Notice(text, code=f"left-out-{kind}")


def empty_lines(rows: Ints) -> Notice:
    text = trn(
        "Line {lines} is empty and not counted.",
        "Lines {lines} are empty and not counted.",
        len(rows),
        lines=_lines(rows),
    )
    return Notice(text, code="empty-lines")


def overlong_lines(rows: Ints) -> Notice:
    text = trn(
        "Line {lines} has more cells than the header has names, so the values may be in the wrong "
        "columns and count as missing. Put quotes around any cell that contains the separator.",
        "Lines {lines} have more cells than the header has names, so the values may be in the "
        "wrong columns and count as missing. Put quotes around any cell that contains the "
        "separator.",
        len(rows),
        lines=_lines(rows),
    )
    return Notice(text, code="overlong-lines")


def numbers_as_names(row: int) -> Notice:
    text = tr(
        "The numbers in line {line} were taken for the columns' names. "
        "If they are a row, set the header line to 0.",
        line=row + 1,
    )
    return Notice(text, code="numbers-as-names")


def no_header(row: int) -> Notice:
    text = tr(
        "No line names the columns, so they are numbered. "
        "If line {line} does, set it as the header line.",
        line=row + 1,
    )
    return Notice(text, code="no-header")


def hidden_rows(count: int) -> Notice:
    text = trn(
        "{count} row is hidden in the sheet.", "{count} rows are hidden in the sheet.", count
    )
    return Notice(text, "leave-out", code="hidden-rows")


def hidden_columns(names: list[str]) -> Notice:
    text = trn(
        "{names} is hidden in the sheet, so it is not used unless you tick it.",
        "{names} are hidden in the sheet, so they are not used unless you tick them.",
        len(names),
        names=listed(names),
    )
    return Notice(text, code="hidden-columns")


def _lines(rows: Ints) -> str:
    if len(rows) > 2 and rows[-1] - rows[0] == len(rows) - 1:
        return tr("{first} to {last}", first=rows[0] + 1, last=rows[-1] + 1)
    return listed([str(row + 1) for row in rows.tolist()])
