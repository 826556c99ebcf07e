"""The lines under a header that are not rows yet."""

import re

import numpy as np

from covey.data.answers.words import is_no_answer
from covey.data.header import UNIT, Line, Outline, first_text
from covey.data.numeric_header import are_years

_MOST_CAPTIONS = 12


def subheaders(outline: Outline, header: Line) -> list[Line]:
    """The lines of units, questions, years or dashes that follow the header."""
    below = [each for each in outline.lines if each.index > header.index]
    rules = (_is_ruled, _describes_values, _dates_values, _numbers_columns)
    count = 0
    while count < min(len(below) - 1, _MOST_CAPTIONS):
        line, later = below[count], below[count + 1 :]
        if not (
            any(rule(outline, line) for rule in rules)
            or _is_import_line(line)
            or _is_import_line(later[0])
            or (not count and _is_unlike(outline, line, later))
        ):
            break
        count += 1
    return below[:count]


def _describes_values(outline: Outline, line: Line) -> bool:
    words = [line.texts[column] for column in outline.values if line.kinds[column] == "word"]
    if outline.fitting(line) or not words:
        return False
    varied = len(set(words)) > 1 or len(words) > 3
    described = (
        varied
        and len(words) * 3 >= len(outline.values) * 2
        and not _are_answers(outline, line, words)
    )
    return described or all(UNIT.fullmatch(word) for word in words)


def _are_answers(outline: Outline, line: Line, words: list[str]) -> bool:
    """Words at the ends of a scale, and refusals, come again further down."""
    later = {
        text
        for each in outline.lines
        if each.index > line.index and outline.fitting(each)
        for text in each.texts
    }
    return all(word in later or is_no_answer(word) for word in words)


def _dates_values(outline: Outline, line: Line) -> bool:
    """A year under each name, in columns that hold no other years."""
    others = [each for each in outline.body if each.index > line.index][:30]
    cells = [outline.grid.columns[outline.places[column]].numbers for column in outline.values]
    dated = [each for each in cells if not np.isnan(each[line.index])]
    unlike = all(
        sum(1800 <= each[row.index] <= 2100 for row in others) * 5 < len(others) for each in dated
    )
    unnamed = not line.texts[0] or line.texts[0].casefold() in ("year", "jahr", "année", "年份")
    return are_years(outline.numbers_in(line)) and unlike and unnamed


def _numbers_columns(outline: Outline, line: Line) -> bool:
    """(1), (2), (3)… under every name, those of columns of words included."""
    texts = [text.strip("()[]") for text in line.texts[:20]]
    counted = len(texts) > 3 and texts == [str(place + 1) for place in range(len(texts))]
    return counted and (len(outline.values) < len(outline.places) or line.texts[1] != "2")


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


def _is_ruled(outline: Outline, line: Line) -> bool:
    return all(re.fullmatch(r":?[-–—=_+ ]*:?", text) for text in line.texts)


def _is_import_line(line: Line) -> bool:
    """Qualtrics's third line, which follows its questions."""
    return first_text(line).startswith('{"ImportId"')
