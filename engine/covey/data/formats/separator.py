"""Telling what lies between the cells of a text file."""

import re
from collections import Counter
from statistics import fmean

from covey.core.errors import CoveyError
from covey.core.messages import tr

NAMED = {"tab": "\t", "space": " ", "none": "", "comma": ",", "semicolon": ";", "\\t": "\t"}

_CANDIDATES = ("\t", ";", "|", ",", "，", "；", "::", "~", "^")
_QUOTED = re.compile(r'(?<![^\s,;|，；:~^])"(?:[^"]|"")*+"')
_NUMBER = re.compile(r"[-+]?(\d[\d.,]*|\.\d+)([eE][-+]?\d+)?%?")
_ONE_NUMBER = re.compile(r"[^\w,]{0,3}(\d+|\d{1,3}(\.\d{3})+)(,\d+|(,\d{3})+\.\d+)?[^\w,]{0,3}")
_MOST_LINES = 200
_MOST_CELLS = 40


def chosen_separator(choice: str) -> str:
    """The characters that the user's word or sign stands for; "" for none."""
    separator = NAMED.get(choice.casefold(), choice)
    if len(separator) > 3 or any(each.isalnum() or each in '"\n\r' for each in separator):
        raise CoveyError(
            tr(
                "“{choice}” cannot be a separator. Give a sign such as ; or |, or tab, space "
                "or none.",
                choice=choice,
            )
        )
    return separator


def separator_name(separator: str) -> str:
    return {"\t": "tab", " ": "space", "": "none"}.get(separator, separator)


def guess_separator(sample: str) -> str:
    """The sign that cuts the most lines into the same number of clean cells; "" for none."""
    every = _QUOTED.sub("q", sample).split("\n")[:_MOST_LINES]
    lines = [line for line in every if line.strip(" ")]
    lines = [line for line in lines if not line.startswith(("# ", "```"))] or lines
    if not lines or _is_one_column_of_numbers(lines):
        return ""
    scores = {sign: _score([line.split(sign) for line in lines], sign) for sign in _CANDIDATES}
    best = max(scores, key=lambda sign: scores[sign])
    spaced = _space_score([line.split() for line in lines])
    if spaced > scores[best] and (scores[best] < 0.5 or _are_decimal_commas(lines, best)):
        return " "
    return best if scores[best] else ""


def _agreement(rows: list[list[str]]) -> float:
    """The share of lines with the usual number of cells; titles above them count less."""
    counts = Counter(len(row) for row in rows if len(row) > 1)
    if not counts:
        return 0.0
    usual = max(counts, key=lambda width: (counts[width], width))
    first = next(index for index, row in enumerate(rows) if len(row) == usual)
    if first == 1 and len(rows[0]) == usual - 1 > 1:  # a header with no name over the row names
        return (counts[usual] + 0.9) / len(rows)
    titles = sum(not re.search("[\t;|]", "".join(row)) for row in rows[:first])
    return counts[usual] / (len(rows) - titles * (0.7 if counts[usual] > 2 else 0))


def _score(rows: list[list[str]], sign: str) -> float:
    agreement = _agreement(rows)
    if not agreement:
        return 0.0
    cells = [cell for row in rows for cell in row[:_MOST_CELLS]]
    present = fmean(len(row) > 1 for row in rows)
    if sign in ",，；;" and _is_prose(rows, sign, agreement):
        return 0.0
    if agreement < (0.5 if sign in "\t;,|" else 0.9):  # ragged: a triangle, or baskets of goods
        return 0.2 * present if present >= 0.5 and sign in "\t;,|" else 0.0
    clean = fmean(
        bool(_NUMBER.fullmatch(cell.strip())) or not any(other in cell for other in "\t;|,")
        for cell in cells
    )
    return agreement * (0.9 + 0.1 * clean) + 0.03 * (sign == "\t") * present


def _is_prose(rows: list[list[str]], sign: str, agreement: float) -> bool:
    """Whether the sign is only punctuation in sentences."""
    if (
        agreement > 0.95
        and len(rows[0]) > 1
        and sum(len(c.split()) for c in rows[0]) <= 2 * len(rows[0])
    ):
        return False
    later = [cell for row in rows for cell in row[1:_MOST_CELLS]]
    if fmean(bool(_NUMBER.fullmatch(cell.strip())) for cell in later) >= 0.3:
        return False
    if not sign.isascii():
        return True
    if fmean(cell.startswith(" ") for cell in later) < 0.7:
        return False
    words = fmean(len(cell.split()) for row in rows for cell in row[:_MOST_CELLS])
    return words > 2.5 or (len(rows[0]) == 1 and (agreement > 0.9 or words > 1.6))


def _space_score(rows: list[list[str]]) -> float:
    rows = [row for row in rows if row]
    if sum(len(row) > 1 for row in rows) * 2 < max(len(rows), 1):
        return 0.0
    agreement = _agreement(rows)
    numeric = fmean(bool(_NUMBER.fullmatch(cell)) for row in rows for cell in row[:_MOST_CELLS])
    if numeric > 0.6 or (agreement > 0.95 and len(rows[0]) > 1 and numeric >= 0.15):
        return max(agreement, 0.3) * 1.01
    names = [cell for row in rows for cell in row]
    linked = {row[0] for row in rows} & {row[-1] for row in rows}
    is_edge_list = agreement == 1 and len(rows[0]) == 2 and len(linked) * 5 >= len(set(names))
    return float(is_edge_list)


def _are_decimal_commas(lines: list[str], sign: str) -> bool:
    return sign == "," and all(re.fullmatch(r"[^,]*|-?\d+,\d+", cell) for cell in lines[-1].split())


def _is_one_column_of_numbers(lines: list[str]) -> bool:
    """`weight`, `1,5`, `2,25`: the comma is a decimal mark, since the first line has none."""
    if any(sign in lines[0] for sign in "\t;|") or all("," in line for line in lines):
        return False
    cut = [line.strip() for line in lines if "," in line]
    rising = [line.count(",") for line in lines[:3]] == [0, 1, 2]
    return bool(cut) and not rising and all(_ONE_NUMBER.fullmatch(line) for line in cut)
