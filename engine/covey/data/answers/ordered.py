"""Recognising ordered and yes/no answers, in one column and with the help of its battery."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np

from covey.data.answers.bands import band_scores, point_values
from covey.data.answers.scales import is_undecided, lean_of, ranks_of, scores_of
from covey.data.answers.words import TRUTHS, declines, is_no_answer, key_of
from covey.data.coding import Coding
from covey.data.table import Answers, Column

MOST_POINTS = 11
MOST_BANDS = 25

_ENOUGH_TO_SEE_ALL = 60
_MOST_SCALES = 300

Scale = Mapping[str, float]
"""The number of each answer."""


def on_scale(column: Column, scale: Scale, answers: Answers = "ordered") -> Column:
    """A category as answers. Its levels that are not on the scale count as missing."""
    by_key = {key_of(level): value for level, value in scale.items()}
    words = {value: level for level, value in reversed(list(scale.items()))}
    words |= {by_key[key_of(each)]: each for each in column.levels if key_of(each) in by_key}
    values = sorted(words)
    found = [by_key.get(key_of(level)) for level in column.levels]
    places = [-1 if value is None else values.index(value) for value in found]
    codes = np.array([*places, -1], np.int32)[np.asarray(column.codes)]
    dropped = [level for level, place in zip(column.levels, places, strict=True) if place < 0]
    column = replace(column, non_answers=(*column.non_answers, *dropped))
    return column.as_answers(answers, codes, [words[value] for value in values], values)


def without_refusals(column: Column) -> Column:
    """A category in which "Don't know" and its kin count as missing."""
    kept = np.array([not declines(level) for level in column.levels[:200]])
    if kept.all() or kept.sum() < 2 or len(kept) < len(column.levels):
        return column
    codes = np.append(np.where(kept, kept.cumsum() - 1, -1), -1).astype(np.int32)[
        np.asarray(column.codes)
    ]
    levels = np.array(column.levels, object)
    values = tuple(np.array(column.level_values)[kept].tolist()) if column.level_values else ()
    return replace(
        column,
        codes=codes,
        missing=codes < 0,
        levels=tuple(levels[kept]),
        level_values=values,
        non_answers=tuple(levels[~kept]),
    )


def yes_no_scale(levels: Sequence[str]) -> Scale | None:
    said = {level: _truth(level) for level in levels if not is_no_answer(level)}
    if None in said.values() or not said or {"t", "f", "n"} <= set(map(key_of, said)):
        return None
    if len(set(said.values())) < 2 and max(map(len, said)) < 2:  # a lone F need not be false
        return None
    return {level: float(truth == "yes") for level, truth in said.items()}


def numbered_scale(levels: Sequence[str]) -> Scale | None:
    """For answers that hold their own numbers: bands, frequencies and digits with words."""
    answers = [level for level in levels if not is_no_answer(level)]
    if len(answers) < 2 or max(map(len, answers)) > 80:
        return None
    if len(answers) > 2 and (values := point_values(answers)):
        return dict(zip(answers, values, strict=True))
    scores = band_scores(answers) if len(answers) <= MOST_BANDS else None
    if not scores or (len(answers) == 2 and not all(re.search(r"\d", each) for each in answers)):
        return None
    return {
        each: sorted(scores).index(score) + 1.0 for each, score in zip(answers, scores, strict=True)
    }


@lru_cache(1024)
def scale_of(levels: tuple[str, ...]) -> Scale | None:
    """The scale that three or more answers make, in words or in numbers."""
    answers = [level for level in levels if not is_no_answer(level)]
    if not 3 <= len(answers) <= MOST_BANDS:
        return None
    if any(re.search(r"\d", each) for each in answers) and (numbered := numbered_scale(answers)):
        return numbered
    if sum(lean_of(each) == 0 for each in answers) > 1:
        answers = [each for each in answers if not is_undecided(each)]
    rates = numbered_scale(answers)
    scores = None if rates or len(answers) > MOST_POINTS else scores_of(answers)
    return dict(zip(answers, ranks_of(scores), strict=True)) if scores else rates


def with_scales(columns: Sequence[Column]) -> list[Column]:
    """Categories of graded words become ordered. A battery shows the answers that one lacks."""
    spelled = {
        index: {key_of(level): level for level in column.levels if not is_no_answer(level)}
        for index, column in enumerate(columns)
        if column.type == "category"
        and not column.answers
        and not column.level_values
        and len(column.levels) <= MOST_BANDS
    }
    kinds = {frozenset(each): each for each in spelled.values() if each}
    pools: list[dict[str, str]] = []
    owners: dict[frozenset[str], dict[str, str]] = {}
    for keys in sorted(kinds, key=len, reverse=True)[:_MOST_SCALES]:
        fitting = (each for each in pools if _belongs(kinds[keys], each, len(columns[0])))
        pool = owners[keys] = next(fitting, {})
        if not pool:
            pools.append(pool)
        pool |= kinds[keys] | pool
    result = list(columns)
    for index, levels in spelled.items():
        if scale := scale_of(tuple(sorted(owners.get(frozenset(levels), {}).values()))):
            result[index] = on_scale(columns[index], scale)
    return result


def labelled_scale(coding: Coding, words: Scale) -> tuple[Scale, Answers] | None:
    """The scale of a variable whose `words` stand for codes, if its labels or the file say so."""
    labels = dict(coding.labels)
    answers = {
        word: code
        for word, code in words.items()
        if not is_no_answer(labels.get(code, ""))
        and not any(float(low) <= code <= float(high) for low, high in coding.missing)
    }
    texts = [labels.get(code, "").strip() for code in sorted(answers.values())]
    if len(answers) == 2 and (truths := yes_no_scale(list(answers))):
        return truths, "yes-no"
    if len(answers) < 3:
        return None
    if scale := scale_of(tuple(answers)):
        steps = np.diff([answers[word] for word in sorted(scale, key=lambda word: scale[word])])
        in_step = (steps > 0).all() or (steps < 0).all()
        return ({word: answers[word] for word in scale} if in_step else scale), "ordered"
    anchored = sum(bool(re.search(r"[^\W\d]", text)) for text in texts[1:-1]) <= (len(texts) > 4)
    leans = [lean_of(text) for text in (texts[0], texts[-1])]
    graded = None not in leans and leans[0] != leans[1] and len(answers) <= MOST_POINTS
    return (answers, "ordered") if coding.measure == "ordinal" or anchored or graded else None


def _truth(level: str) -> str | None:
    key = re.sub(r"^[012] ?[-=.:] ?(?=\D)", "", key_of(level))
    return TRUTHS.get(key) or {"1": "yes", "0": "no"}.get(key)


def _belongs(levels: dict[str, str], pool: dict[str, str], rows: int) -> bool:
    """Whether they are some of the pool's answers, and not a shorter scale in the same words."""
    if len(levels.keys() & pool.keys()) < min(len(levels), 2):
        return False
    whole = {
        key_of(level): value
        for level, value in (scale_of(tuple(sorted((levels | pool).values()))) or {}).items()
    }
    values = sorted(whole[key] for key in levels if key in whole)
    if not values:
        return False
    steps = np.diff(values)
    balanced = (
        len(values) > 2
        and values[0] + values[-1] == 1 + max(whole.values())
        and (steps == steps[::-1]).all()
    )
    return not (balanced and steps.max() > 1 and rows >= _ENOUGH_TO_SEE_ALL)
