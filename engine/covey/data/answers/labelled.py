"""Variables of SPSS and Stata that have value labels."""

import re
from dataclasses import replace

import numpy as np

from covey.data.answers.ordered import MOST_POINTS, labelled_scale, on_scale, without_refusals
from covey.data.answers.words import is_no_answer
from covey.data.categories import in_declared_order
from covey.data.coding import Coding
from covey.data.table import Column


def labelled_category(column: Column, coding: Coding) -> Column:
    """A category whose cells are labels: in their codes' order, and ordered if a scale."""
    codes = {word: code for code, word in coding.words().items() if not isinstance(code, str)}
    slips = {
        each: float(each)
        for each in column.levels
        if each not in codes and re.fullmatch(r"-?\d+(\.\d+)?", each)
    }
    if not codes or not (codes | slips).keys() >= set(column.levels):
        return without_refusals(column)
    if found := labelled_scale(coding, codes):
        scale, answers = found
        inside = {k: v for k, v in slips.items() if min(scale.values()) < v < max(scale.values())}
        return on_scale(column, {**scale, **(inside if answers == "ordered" else {})}, answers)
    codes |= slips
    column = in_declared_order(column, sorted(codes, key=lambda word: codes[word]))
    values = tuple(codes[level] for level in column.levels)
    return without_refusals(replace(column, level_values=values))


def labelled_number(column: Column, coding: Coding) -> Column:
    """Numbers of which only some have labels, such as the ends of a scale and "Don't know"."""
    labels = {code: text for code, text in coding.words().items() if not isinstance(code, str)}
    numbers = np.asarray(column.numbers)
    refusals = {
        code: text
        for code, text in labels.items()
        if is_no_answer(text) and (numbers == code).any()
    }
    missing = column.missing | np.isin(numbers, list(refusals))
    numbers = np.where(missing, np.nan, numbers)
    column = replace(column, missing=missing, numbers=numbers, non_answers=tuple(refusals.values()))
    anchors = [
        code
        for code, text in labels.items()
        if not is_no_answer(text)
        and not any(float(a) <= code <= float(b) for a, b in coding.missing)
    ]
    points = np.union1d(numbers[~missing], anchors)
    if len(anchors) < 2 or (coding.measure == "nominal" and max(anchors) < points[-1]):
        return column
    if (points % 1).any() or points[-1] - points[0] >= MOST_POINTS:
        return column
    points = np.arange(points[0], points[-1] + 1)
    codes = np.where(missing, -1, numbers - points[0]).astype(np.int32)
    levels = [labels.get(point, f"{point:.0f}") for point in points.tolist()]
    return column.as_answers("ordered", codes, levels, points)
