"""Finding the line that names the columns, under any titles and above any units."""

import re
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from covey.core.arrays import Ints
from covey.data.cells import ABSENT_WORDS, OTHER, evenly_spread
from covey.data.dates import looks_like_date
from covey.data.grid import CellGrid
from covey.data.numerals import NO_NUMBER_WORDS, looks_like_number
from covey.data.numeric_header import NumberLine, are_years
from covey.data.units import MEASURES

_LINES = 150
_COLUMNS = 40
_LATEST_HEADER = 100
UNIT = re.compile(
    rf"[(\[].*[)\]]|[%‰$€£¥]|units?|{MEASURES}|[A-Z]{{3}}|\w+/\w+|count|:?[-=_]{{2,}}:?"
)


@dataclass(frozen=True)
class Line:
    index: int
    texts: list[str]
    filled: int

    @cached_property
    def kinds(self) -> list[str]:
        return [kind_of(text) for text in self.texts]


Top = tuple[Line | None, Line]
"""The header, if there is one, and the first line that is not a title."""


def kind_of(text: str) -> str:
    """`number`, `date` or `word`; "" for a cell that is empty or says so."""
    if not text or text in ABSENT_WORDS or text.casefold() in NO_NUMBER_WORDS:
        return ""
    return "date" if looks_like_date(text) else "number" if looks_like_number(text) else "word"


class Outline:
    """A look at the top of a grid: its lines that are not empty, in some of its columns."""

    def __init__(self, grid: CellGrid) -> None:
        self.grid = grid
        rows = np.flatnonzero(grid.filled)
        self.preamble, self.rows = np.split(rows, [_metadata_lines(grid, rows)])
        top = self.rows[:_LINES]
        used = np.flatnonzero(grid.forms[:, top].any(axis=1))
        rest = used[_COLUMNS // 2 :]
        self.places = [*used[: _COLUMNS // 2], *rest[evenly_spread(len(rest), _COLUMNS // 2)]]
        self.lines = self.look_at(top)
        body = self.lines[len(self.lines) // 2 :] if len(top) > 40 else self.lines[1:] or self.lines
        self.usual = float(np.percentile([line.filled for line in body], 75, method="higher"))
        self.body = [line for line in body if line.filled * 2 > self.usual]
        self.values: dict[int, str] = {}
        """The columns that hold numbers or dates, and which."""
        for column in range(len(self.places)):
            kinds = [line.kinds[column] for line in self.body if line.kinds[column]]
            kind = max(("number", "date"), key=kinds.count)
            if kinds and kinds.count(kind) * 2 >= len(kinds) + (kinds[-1] != kind):
                self.values[column] = kind

    def look_at(self, rows: Ints) -> list[Line]:
        columns = [self.grid.columns[place].texts(rows) for place in self.places]
        return [
            Line(int(row), [cell.strip() for cell in cells], int(self.grid.filled[row]))
            for row, *cells in zip(rows, *columns, strict=True)
        ]

    def fitting(self, line: Line) -> int:
        """How many of the line's cells are values of the kind that their column holds."""
        return sum(line.kinds[column] == kind for column, kind in self.values.items())

    def naming(self, line: Line) -> int:
        """How many columns of values have something else in this line."""
        return sum(line.kinds[column] not in ("", kind) for column, kind in self.values.items())

    def find_header(self) -> Top:
        lines = self._below_titles()
        if len(lines) > 2 and self.is_under_questions(lines[1]):
            return lines[1], lines[1]
        if not self.values:
            first = next((line for line in lines if line.filled * 2 > self.usual), lines[0])
            first = lines[0] if _are_baskets(lines) else first
            return (first if self._heads_words(first, lines) else None), first
        for place, line in enumerate(lines[:_LATEST_HEADER]):
            has_values = self.fitting(line) and not self.is_wordy(line)
            if has_values and self._is_full(line, lines[place:]):
                return self._header_at(line, lines[:place], lines[place + 1 :])
        return (named := self._best_names(lines[:_LATEST_HEADER])), named or lines[0]

    def _header_at(self, line: Line, above: list[Line], below: list[Line]) -> Top:
        """The top of a table whose first full line of values is `line`."""
        named = self._best_names(above)
        if named and self.naming(named) * 2 > len(self.values):
            return named, named
        if self._heads_numbers(line, below):
            return line, line
        if named and (named.filled * 2 > self.usual or named.filled > 2):
            return named, named
        return None, next(filter(self._is_row, above), line)

    def could_be_row(self, header: Line) -> bool:
        """Whether the header is numbers, with neither years nor an empty corner to vouch for it."""
        vouched = not header.texts[0] or self.naming(header) or are_years(self.numbers_in(header))
        return self.fitting(header) > 0 and not vouched

    def is_under_questions(self, line: Line) -> bool:
        """Whether the line names the options of questions that span columns in the line above."""
        if not line.index or self.grid.filled[line.index - 1] < 2 or self.fitting(line):
            return False
        if {"Response", "Open-Ended Response"} & set(line.texts):
            return not any(
                each.texts.count("Response") for each in self.lines if each.index > line.index
            )
        above = self.look_at(np.array([line.index - 1]))[0].texts
        gaps = [own for own, upper in zip(line.texts, above, strict=True) if not upper]
        return len(gaps) > 1 and all(gaps) and bool(above[0]) and not line.texts[0]

    def _below_titles(self) -> list[Line]:
        """Without comments, code fences, and details such as `Exported, 1 May` above a gap."""
        lines, start = self.lines, 0
        while start < len(lines) - 1 and self._is_comment(lines[start], lines[start + 1]):
            start += 1
        for place in range(start, min(len(lines) - 2, 30)):
            line, follower = lines[place], lines[place + 1]
            if line.filled > 2 or kind_of(first_text(line)) != "word":
                break
            narrow = min(each.filled for each in lines[start : place + 1]) < self.usual
            heads = self.is_wordy(follower) if self.values else narrow
            if heads and follower.index > line.index + 1 and follower.filled >= 2:
                start = place + 1
        return lines[start:]

    def _is_comment(self, line: Line, follower: Line) -> bool:
        """Not a header such as `# x,y` or `#,name`, which is full and has rows right under it."""
        text = first_text(line)
        if not text.startswith(("#", "//")):
            return text.startswith("```")
        followed = self.is_wordy(follower) or first_text(follower).startswith("# ")
        return line.filled < self.usual or followed

    def is_wordy(self, line: Line) -> bool:
        return self.naming(line) > self.fitting(line)

    def _is_row(self, line: Line) -> bool:
        return self.fitting(line) > 0 and not self.naming(line) and line.filled > 2

    def _is_full(self, line: Line, lines: list[Line]) -> bool:
        """Whether a line with values is the table's, and not a detail above a fuller header."""
        all_values = line.filled > 1 and set(line.kinds) <= {"", "number"}
        if all_values or (line.filled * 2 > self.usual and line.filled > 2):
            return True
        later = lines[1:30]
        return not any(each.filled > line.filled and self._may_head(each, later) for each in later)

    def _may_head(self, line: Line, lines: list[Line]) -> bool:
        if self.is_wordy(line):
            return self.naming(line) == len(self.values) or self.naming(line) > 1
        return are_years(self.numbers_in(line)) and self._heads_numbers(
            line, lines[lines.index(line) + 1 :]
        )

    def _best_names(self, lines: list[Line]) -> Line | None:
        def merit(line: Line) -> tuple[bool, int, int]:
            words = [line.texts[column] for column in self.values if line.texts[column]]
            are_units = bool(words) and all(UNIT.fullmatch(word) for word in words)
            repeats = sum(a == b != "" for a, b in zip(line.texts, line.texts[1:], strict=False))
            leads = not are_units or line is wordy[0] or wordy[0].filled * 2 <= line.filled
            return leads, len(words), line.filled - 2 * repeats > self.usual / 2

        wordy = [line for line in lines if self.is_wordy(line)]
        return max(wordy, key=merit, default=None)

    def numbers_in(self, line: Line) -> list[float]:
        cells = [self.grid.columns[self.places[column]] for column in self.values]
        return [value for each in cells if not np.isnan(value := float(each.numbers[line.index]))]

    def _heads_numbers(self, line: Line, below: list[Line]) -> bool:
        below = below[:30]
        numbers, rows = self.numbers_in(line), [row for row in map(self.numbers_in, below) if row]
        if not rows:
            return False
        if not numbers:  # 5 mg and 10 mg, over numbers with no unit
            signs = [line.texts[column] for column in self.values]
            return len(rows) == len(below) and all(re.search(r"[^\W\d]|%", each) for each in signs)
        corners = [each.texts[0] for each in below]
        return NumberLine(
            numbers,
            rows,
            words=self.naming(line),
            has_word="word" in line.kinds,
            empty_corner=not line.texts[0] and all(corners),
            worded_corner=line.kinds[0] == "word" and line.texts[0] not in corners,
        ).names_columns()

    def _heads_words(self, line: Line, lines: list[Line]) -> bool:
        """Words over words are names, unless they come again below or are a sentence."""
        texts = [text for text in line.texts if text]
        below = [each for each in lines if each.index > line.index and each.texts != line.texts]
        later = {text for each in below for text in each.texts}
        if sum(text in later for text in texts) * 2 >= len(texts):
            return False
        if self.usual > 1 or not below:
            is_sentence = max(map(_length, texts)) > 12 and "?" not in "".join(texts)
            return len(texts) > 2 or not is_sentence
        typical = float(np.median([_length(first_text(each)) for each in below]))
        is_short = _length(texts[0]) <= max(1 + (typical < 3), min(typical / 3, 5))
        return is_short or texts[0].endswith("?")


def _metadata_lines(grid: CellGrid, rows: Ints) -> int:
    """How many lines at the top start with a sign such as ! or ##, as in GEO and VCF files."""
    places, texts = grid.columns[0].gather(rows[:5000]).with_form(OTHER)
    marked = np.zeros(min(len(rows), 5000), np.bool_)
    marked[places] = texts.str.contains(r"^([!^][A-Za-z]|##\w|#[^=]+ = )").to_numpy()
    if texts.head(1).to_list() in (["#1.2"], ["#1.3"]):  # GCT: a version, then the table's size
        return 2 if len(rows) > 2 else 0
    count = int(marked.argmin())
    return count if count > 1 else 0


def first_text(line: Line) -> str:
    return next((text for text in line.texts if text), "")


def _length(text: str) -> float:
    """In words; a Chinese word is about two characters."""
    return max(len(text.split()), (len(text.encode()) - len(text)) / 4)


def _are_baskets(lines: list[Line]) -> bool:
    """Whether lines are lists of any length, so that a short first one is no title."""
    sizes = [line.filled for line in lines[1:]]
    if not sizes or max(map(sizes.count, sizes)) > 0.7 * len(sizes):
        return False
    unbroken = lines[1].index == lines[0].index + 1
    return unbroken and all(all(line.texts[: min(line.filled, 20)]) for line in lines)
