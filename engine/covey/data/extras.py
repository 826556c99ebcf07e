"""Lines in or under a table that are not its rows: totals, footnotes, repeats of the header."""

import re
from collections.abc import Iterator

import numpy as np

from covey.core.arrays import Floats, Ints
from covey.data.cells import OTHER, trimmed
from covey.data.header import Line, Outline

_TOTAL_WORDS = (
    "total|totals|totale|totaal|sum|summe|gesamt|insgesamt|suma|итого|всего|"
    "合计|总计|小计|合計|總計|総計|합계"
)
_TOTAL = re.compile(rf"(?i)\b((grand|sub|overall)[- ]?)?({_TOTAL_WORDS})\b")
_WHOLE = re.compile("(?i)world|global|welt|monde|mundo|世界|全球")
_SUMMARY = re.compile(
    r"(?i)\W*(average|avg|mean|median|std|stdev|sd|min|max|count|mittelwert|平均值?)\W*"
)
_NOTE = re.compile(
    r"(?i)(sources?|notes?|footnotes?|data (source|from)|quellen?|fuente|generated|exported|"
    r"printed|last updated|copyright|end of|confidential)\b|[*†©]|# |```|"
    r"!\w+_end$|"
    r"注|备注|数据来源|資料|资料|"
    r"[(\[]?\d[\d,]* (rows?|records?|row\(s\))|[(\[]\w[)\]] |[-=_]{4,}"
)
_LAST_LINES = 60
_MOST_SUBTOTALS = 2000


def footer_start(outline: Outline, header: Line | None, rows: Ints) -> int:
    """How many of `rows` are left once totals, notes and a smaller table are taken off."""
    lines = outline.look_at(rows[1:][-_LAST_LINES:])
    for place, line in enumerate(lines):
        position = len(rows) - len(lines) + place
        heads = header and line.texts != header.texts and line.filled > 1 and outline.is_wordy(line)
        if heads and _follows_gap(rows, position) and position * 2 > len(rows):
            lines, rows = lines[:place], rows[:position]
            break
    count = len(rows)
    for place in range(len(lines) - 1, -1, -1):
        line, position = lines[place], len(rows) - len(lines) + place
        after_gap = _follows_gap(rows, position)
        if _is_note(outline, line, after_gap) or _is_total(outline, line, rows[:position]):
            count = position
        elif outline.fitting(line) or line.filled * 2 > outline.usual + 1 or outline.usual < 2:
            break
    return _before_aggregates(outline, rows[:count])


def _before_aggregates(outline: Outline, rows: Ints) -> int:
    """How many rows precede a block of regions and the world, set off by the table's first gap."""
    gaps = np.flatnonzero(np.diff(rows) > 1) + 1
    if not len(gaps) or len(rows) - gaps[0] > min(len(rows) / 5, _LAST_LINES):
        return len(rows)
    block = outline.look_at(rows[gaps[0] :])
    has_whole = any(_WHOLE.fullmatch(text) for line in block for text in line.texts)
    return int(gaps[0]) if has_whole and len(gaps) > 1 else len(rows)


def subtotals(outline: Outline, rows: Ints) -> Ints:
    """Rows called a total that are the sum of those just above them, or of all the others."""
    called = np.zeros(len(outline.grid), bool)
    for column in [each for each in range(len(outline.places)) if each not in outline.values][:2]:
        places, texts = outline.grid.columns[outline.places[column]].with_form(OTHER)
        likely = texts.str.contains(f"(?i){_TOTAL_WORDS}").to_numpy()
        called[places[likely]] |= texts.filter(likely).str.contains(_TOTAL.pattern).to_numpy()
    found = np.flatnonzero(called[rows[:-1]])  # the last row is the footer's business
    if not 0 < len(found) <= _MOST_SUBTOTALS:
        return rows[:0]
    plain, sums = rows[~called[rows]], []
    for start, stop in zip([-1, *found], found, strict=False):
        parts = (
            (rows[start + 1 : stop], plain) if stop in found[[0, -1]] else (rows[start + 1 : stop],)
        )
        if any(any(_sums(outline, rows[stop], part)) for part in parts if len(part)):
            sums.append(rows[stop])
    return np.array(sums, np.int64)


def repeated_headers(outline: Outline, header: Line, rows: Ints) -> Ints:
    """Rows that are the header again, as in files that were joined end to end."""
    columns = [c for c in outline.values if header.kinds[c] == "word"]
    if not columns:
        return rows[:0]
    places, texts = outline.grid.columns[outline.places[columns[0]]].with_form(OTHER)
    alike = places[(trimmed(texts) == header.texts[columns[0]]).to_numpy()]
    lines = outline.look_at(alike[(alike >= rows[0]) & (alike <= rows[-1])])
    return np.array([line.index for line in lines if line.texts[1:] == header.texts[1:]], np.int64)


def comments(outline: Outline, rows: Ints) -> Ints:
    """Lines such as `# second batch` among rows of values."""
    if not outline.values or outline.usual < 2:
        return rows[:0]
    places, texts = outline.grid.columns[0].with_form(OTHER)
    alike = places[texts.str.starts_with("# ").to_numpy()]
    lines = outline.look_at(alike[(alike >= rows[0]) & (alike <= rows[-1])])
    return np.array([line.index for line in lines if not outline.fitting(line)], np.int64)


def section_titles(outline: Outline, rows: Ints) -> Ints:
    """Lines with one phrase and no values that head parts of a table, such as LOW INCOME.

    A row whose values are all missing looks the same, so the first line must be such a title too,
    and they must be in capitals, end in a colon or follow a gap where other rows do not.
    """
    lone = rows[outline.grid.filled[rows] == 1]
    if (
        len(outline.values) < 3
        or not 1 < len(lone) <= min(len(rows) / 4, 200)
        or lone[0] != rows[0]
    ):
        return rows[:0]
    in_capitals = sum(any(map(str.isupper, line.texts)) for line in outline.body) * 2 > len(
        outline.body
    )
    found = []
    for line in outline.look_at(lone):
        text = "".join(line.texts)
        marked = text.endswith(":") or (text.isupper() and not in_capitals)
        if "word" in line.kinds and (marked or not outline.grid.filled[line.index - 1]):
            found.append(line.index)
    return np.union1d(found, lone[:1]).astype(np.int64) if found else rows[:0]


def _follows_gap(rows: Ints, position: int) -> bool:
    """Whether an empty line sets this row off, in a file that has none between most rows."""
    last = rows[position - 1]
    return bool(rows[position] > last + 1 and last - rows[0] < 1.4 * position)


def _is_note(outline: Outline, line: Line, after_gap: bool) -> bool:
    column = next((index for index, text in enumerate(line.texts) if text), 0)
    text = line.texts[column]
    if outline.usual < 2:
        return text == "```" or bool(
            outline.values and line.kinds[column] == "word" and _NOTE.match(text)
        )
    if line.filled >= outline.usual and (outline.fitting(line) or not outline.values):
        return False
    short = line.filled * 2 <= outline.usual or (":" in text and line.filled < outline.usual)
    if _NOTE.match(text) and (short or not outline.fitting(line)):
        return True
    if outline.fitting(line) or line.kinds[column] != "word" or not outline.values:
        return after_gap and line.filled == 1 and not outline.values
    longest = max(
        (len(each.texts[column]) for each in outline.body if each.index != line.index), default=0
    )
    sentence = len(text) > 1.5 * longest and len(text.split()) > 3
    return after_gap or (line.filled == 1 and (column in outline.values or sentence))


def _is_total(outline: Outline, line: Line, above: Ints) -> bool:
    if not outline.fitting(line):
        return False
    words = [text for text, kind in zip(line.texts, line.kinds, strict=True) if kind == "word"]
    sums = _sums(outline, line.index, above)
    if not words:
        lacks_text = len(outline.places) > len(outline.values)
        return len(above) >= 4 and _are_all_sums(sums, 1 if lacks_text else 2)
    if sum(words[0] in each.texts for each in outline.body) > 2:
        return False  # a value like any other
    if _TOTAL.fullmatch(words[0].strip(" *:.")) or _SUMMARY.fullmatch(words[0]):
        # Total may be a company, with a country beside it, and Max somebody's name.
        text_columns = len(outline.places) - len(outline.values)
        if any(sums) or len(words) < text_columns:
            return True
        if words[0].casefold() in ("max", "min"):
            return _are_extremes(outline, line.index, above)
        return len(set(words)) == 1 and words[0].casefold() not in ("sd", "suma")
    if _TOTAL.search(words[0]):
        return any(sums)
    return len(above) >= 4 and _are_all_sums(sums, 2)


def _numbers(outline: Outline) -> list[Floats]:
    return [outline.grid.columns[outline.places[column]].numbers for column in outline.values]


def _sums(outline: Outline, row: int, above: Ints) -> Iterator[bool]:
    """For each number in the row other than 0, whether it is the sum of those in rows `above`."""
    for numbers in _numbers(outline):
        if abs(numbers[row]) > 0:
            parts = numbers[above]
            equal = bool(np.isclose(np.nansum(parts), numbers[row], rtol=1e-3, atol=0))
            # Among zeros, a repeat of the one other value proves nothing.
            if not equal or len(parts) == 1 or np.count_nonzero(np.abs(parts) > 0) > 1:
                yield equal


def _are_all_sums(sums: Iterator[bool], fewest: int) -> bool:
    return next(sums, False) and all(rest := list(sums)) and len(rest) + 1 >= fewest


def _are_extremes(outline: Outline, row: int, above: Ints) -> bool:
    columns = [numbers for numbers in _numbers(outline) if not np.isnan(numbers[row])]
    return len(columns) > 1 and any(
        all(extreme.reduce(numbers[above]) == numbers[row] for numbers in columns)
        for extreme in (np.fmin, np.fmax)
    )
