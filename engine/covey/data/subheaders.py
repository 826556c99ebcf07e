"""The lines under a header that are not rows yet."""

import re

import numpy as np

from covey.data.answers.words import is_no_answer
from covey.data.header import UNIT, Line, Outline, first_text
from covey.data.numerals import UNDETECTED
from covey.data.numeric_header import are_years

_MOST_CAPTIONS = 12
_NO_VALUE = re.compile(f"(?i){UNDETECTED}|absent|withdrawn|failed|closed|dn[fs]|x+|#.*")


def subheaders(outline: Outline, header: Line) -> list[Line]:
    """The lines of units, questions, years or dashes that follow the header."""
    below = [each for each in outline.lines if each.index > header.index]
    for count, line in enumerate(below[:-1][:_MOST_CAPTIONS]):
        later = below[count + 1 :]
        is_known = _is_ruled(line) or _is_import_line(line) or _is_import_line(later[0])
        rules = (_describes_values, _dates_values, _numbers_columns, _codes_columns)
        if not (
            is_known
            or any(rule(outline, line) for rule in rules)
            or (not count and _is_unlike(outline, line, later))
        ):
            return below[:count]
    return below[:-1][:_MOST_CAPTIONS]


def _describes_values(outline: Outline, line: Line) -> bool:
    """Words or dates over columns of numbers."""
    words = [
        line.texts[at]
        for at, kind in outline.values.items()
        if line.kinds[at] not in ("", kind, "number")
    ]
    if outline.fitting(line) or not words:
        return False
    covering = len(words) * 3 >= len(outline.values) * 2 and (len(set(words)) > 1 or len(words) > 2)
    return (covering and not _are_answers(outline, line, words)) or (
        all(map(UNIT.fullmatch, words)) and not all(map(_NO_VALUE.fullmatch, words))
    )


def _codes_columns(outline: Outline, line: Line) -> bool:
    """A few repeated numbers, such as batches, above a line of words that describes the columns."""
    follower = next(each for each in outline.lines if each.index > line.index)
    numbers = outline.numbers_in(line)
    few = 2 < len(numbers) > len(set(numbers)) and not np.mod(numbers, 1).any()
    return few and line.kinds[0] == "word" and _describes_values(outline, follower)


def _are_answers(outline: Outline, line: Line, words: list[str]) -> bool:
    """Words at the ends of a scale, and refusals, come again further down."""
    later = {
        text
        for each in outline.lines
        if each.index > line.index and outline.fitting(each)
        for text in each.texts
    }
    return all(word in later or is_no_answer(word) or _NO_VALUE.fullmatch(word) for word in words)


def _dates_values(outline: Outline, line: Line) -> bool:
    """A year under each name, in columns that hold no other years."""
    others = [each for each in outline.body if each.index > line.index][:30]
    cells = [outline.grid.columns[outline.places[column]].numbers for column in outline.values]
    dated = [each for each in cells if not np.isnan(each[line.index])]
    unlike = all(
        sum(1800 <= each[row.index] <= 2100 for row in others) * 5 < len(others) for each in dated
    )
    unnamed = not line.texts[0] or line.texts[0].casefold() in ("year", "jahr", "année", "年份")
    years = outline.numbers_in(line)
    return are_years(years) and unlike and (unnamed or len(set(years)) < len(years))


def _numbers_columns(outline: Outline, line: Line) -> bool:
    """(1), (2), (3)… under every name, those of columns of words included."""
    texts = [text for text in line.texts[:20] if text]
    counted = [str(place + 1) for place in range(len(texts))]
    has_words = len(outline.values) < len(outline.places) and all(line.texts[:20])
    bracketed = texts == [f"({each})" for each in counted]
    return len(texts) > 2 and (bracketed or (texts == counted and has_words and len(texts) > 3))


def _is_unlike(outline: Outline, line: Line, later: list[Line]) -> bool:
    """Questions over answers in words: none of the line's cells comes again in its column."""
    if outline.fitting(line) or len(later) < 15:
        return False
    columns = [{each.texts[place] for each in later} for place in range(len(outline.places))]
    few = [
        (text, seen)
        for text, seen in zip(line.texts, columns, strict=True)
        if len(seen) * 2 <= len(later)
    ]
    return len(few) > 2 and all(text and text not in seen for text, seen in few)


def _is_ruled(line: Line) -> bool:
    return all(re.fullmatch(r":?[-–—=_+ ]*:?", text) for text in line.texts)


def _is_import_line(line: Line) -> bool:
    """Qualtrics's third line, which follows its questions."""
    return first_text(line).startswith('{"ImportId"')
