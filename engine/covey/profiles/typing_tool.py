"""A typing tool: the fewest questions that place a row in its cluster, and how often rightly."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from covey.core.arrays import Floats, Ints
from covey.core.blas import serial_blas
from covey.core.errors import CoveyError
from covey.core.messages import tr, trn
from covey.core.monitor import Monitor
from covey.core.sampling import sample_rows
from covey.prepare.prepared import PlannedColumn
from covey.profiles.measures import scale_of, spelled
from covey.profiles.privacy import identifies
from covey.profiles.stepwise import features_of, forward_selection, logistic_points
from covey.runs.recipe import Run
from covey.runs.scorecard import Question, Scorecard, key_of

MOST_QUESTIONS = 60
MOST_CLUSTERS = 50

_COUNTS = (*range(1, 11), 12, 14, 16, 18, 20, 25, 30)
_FOLDS = 5
_MOST_ROWS = 10_000
_MOST_ANSWERS = 100
_WORTH_A_QUESTION = 0.0075
"""What one more question must add to the accuracy."""


class _Candidate(NamedTuple):
    question: Question
    """Without its points."""
    features: Floats
    """Rows × features, with mean 0 and, where there is no answer, 0."""
    lines: Floats
    """The features of each answer; for a number, of one more unit."""
    origin: float = 0.0
    """For a number: the scaled value at which its feature is 0."""


class TypingStudy:
    """Tries each number of questions by cross-validation, choosing them afresh in every fold."""

    def __init__(self, run: Run, monitor: Monitor) -> None:
        if not 2 <= run.clustering.clusters <= MOST_CLUSTERS:
            raise CoveyError(
                tr("A typing tool needs from 2 to {most} clusters.", most=MOST_CLUSTERS)
            )
        if run.sizes.sum() < 2 * _FOLDS:
            raise CoveyError(tr("There are too few rows to test a typing tool on."))
        monitor.stage(tr("Choosing the questions"))
        inside = np.flatnonzero(run.clustering.labels >= 0)
        inside = inside[sample_rows(len(inside), _MOST_ROWS)]
        self._clusters, self._labels = run.clustering.clusters, run.clustering.labels[inside]
        weights = run.prepared.space.weights
        self._weights = np.ones(len(inside)) if weights is None else weights[inside].astype(float)
        self._weights /= self._weights.mean()
        found = (_candidate(each, run.prepared.rows[inside]) for each in _questions(run))
        self._candidates = [each for each in found if each]
        self.most = min(len(self._candidates), MOST_QUESTIONS)
        self._check(1)
        self._features = np.hstack([each.features for each in self._candidates])
        widths = [each.features.shape[1] for each in self._candidates]
        self._owners = np.repeat(np.arange(len(widths)), widths)
        shuffled = np.random.default_rng(0).permutation(len(inside))
        self._folds = np.argsort(np.lexsort((shuffled, self._labels))) % _FOLDS
        self._orders: dict[int | None, list[int]] = {}
        self._hits: dict[int, Floats] = {}
        counts = sorted({min(count, self.most) for count in _COUNTS})
        for done, count in enumerate(counts):
            monitor.progress(done, len(counts))
            if self.accuracy(count) > 0.995 and done >= 2:
                break
        self.suggested = max(
            self._hits, key=lambda count: self.accuracy(count) - _WORTH_A_QUESTION * count
        )

    @property
    def counts(self) -> list[int]:
        """The numbers of questions that have been tried."""
        return sorted(self._hits)

    def accuracy(self, count: int) -> float:
        if count not in self._hits:
            self._hits[count] = hits = np.zeros(len(self._labels))
            for fold in range(_FOLDS):
                features, slopes, base = self._fitted(count, fold)
                held = self._folds == fold
                scores = self._features[:, features][held] @ slopes + base
                hits[held] = scores.argmax(axis=1) == self._labels[held]
        return float(np.average(self._hits[count], weights=self._weights))

    def scorecard(self, count: int | None = None) -> Scorecard:
        count = self.suggested if count is None else count
        self._check(count)
        accuracy = self.accuracy(count)
        features, slopes, base = self._fitted(count, None)
        questions = []
        for index in self._orders[None][:count]:
            question, _, lines, origin = self._candidates[index]
            points = _rounded(lines @ slopes[self._owners[features] == index])
            question = replace(question, points=tuple(map(tuple, points.tolist())))
            if question.limits:
                base = base - origin * points[0]
            else:
                question = replace(question, blank=(0.0,) * self._clusters)
            questions.append(question)
        hits, sizes = (
            np.bincount(self._labels, each, self._clusters)
            for each in (self._hits[count] * self._weights, self._weights)
        )
        return Scorecard(
            tuple(questions),
            tuple(_rounded(base).tolist()),
            accuracy,
            tuple((hits / np.maximum(sizes, 1e-12)).tolist()),
            tuple((each, self.accuracy(each)) for each in self.counts),
        )

    def _check(self, count: int) -> None:
        if not self.most:
            raise CoveyError(tr("No column that formed the clusters can serve as a question."))
        if not 1 <= count <= self.most:
            raise CoveyError(
                trn(
                    "A typing tool for these clusters can ask only {count} question.",
                    "A typing tool for these clusters can ask from 1 to {count} questions.",
                    self.most,
                )
            )

    def _fitted(self, count: int, fold: int | None) -> tuple[Ints, Floats, Floats]:
        """On the rows outside a fold: the features used, their points, and the intercepts."""
        kept = np.flatnonzero(self._folds != fold)
        known = self._labels[kept], self._weights[kept], self._clusters
        with serial_blas():
            if len(self._orders.get(fold, ())) < count:
                most, features = max(count, _COUNTS[-1]), self._features[kept]
                self._orders[fold] = forward_selection(features, self._owners, *known, most)
            chosen = features_of(self._owners, self._orders[fold][:count])
            return chosen, *logistic_points(self._features[:, chosen][kept], *known)


def _questions(run: Run) -> list[PlannedColumn]:
    """The columns that formed the clusters and can be asked."""
    used = set(run.prepared.columns) if run.kind.described_by == "columns" else ()
    return [
        each
        for each in run.prepared.plan
        if each.name in used
        and each.column.type in ("number", "category")
        and len(each.column.levels) <= _MOST_ANSWERS
        and not identifies(each)
    ]


def _candidate(planned: PlannedColumn, rows: Ints) -> _Candidate | None:
    """None for a column that does not vary here, or whose answers differ only in case."""
    column = planned.column
    words = column.coding.words() if column.coding else {}
    empty = np.flatnonzero(column.missing)
    skipped = {*column.non_answers, *column.texts(empty[:_MOST_ROWS])}
    skipped |= {spelled(code) for code, word in words.items() if word in skipped}
    skipped |= {words[code] for code in words if spelled(code) in skipped}
    non_answers = tuple(sorted(skipped - {""}))[:_MOST_ANSWERS]
    question = Question(planned.name, planned.title, (), non_answers=non_answers)
    if (scale := scale_of(column)) is None or not (column.levels or scale.is_rating):
        assert column.numbers is not None
        named = {code: word for code, word in words.items() if word not in skipped}
        question = replace(question, answers=tuple(named.values()), codes=tuple(map(float, named)))
        return _number(question, column.numbers[rows], planned.log)
    places = scale.places(column, rows)
    answers = tuple(words.get(code, word) for code, word in scale.listed(column))
    if column.ticked:
        answers = ("", *answers[1:])
    codes = tuple(code for code, _ in scale.listed(column) if not np.isnan(code))
    question = replace(question, answers=answers, codes=codes if len(codes) == len(answers) else ())
    known = places[places >= 0]
    if not len(known) or known.min() == known.max() or len({*map(key_of, answers)}) < len(answers):
        return None
    lines = np.array(scale.values)[:, None] if column.type == "number" else np.eye(len(answers))
    deviations = lines[known].std(axis=0)
    lines = (lines - lines[known].mean(axis=0))[:, deviations > 0] / deviations[deviations > 0]
    return _Candidate(question, np.vstack((lines, 0 * lines[0]))[places], lines)


def _number(question: Question, numbers: Floats, log: bool) -> _Candidate | None:
    known = numbers[~np.isnan(numbers)]
    if not len(known) or (low := float(known.min())) == (high := float(known.max())):
        return None
    # Zeros and negative amounts have no logarithm, so a small step is added.
    step = float(np.quantile(known[known > low] - low, 0.05))
    shift = (0.0 if low > 0 else step - low) if log else None
    question = replace(question, limits=(low, high), shift=shift)
    values = question.scaled(numbers)
    mean, deviation = float(np.nanmean(values)), np.nanstd(values)
    features = np.nan_to_num((values - mean) / deviation)[:, None]
    question = replace(question, usual=mean if shift is None else float(np.exp(mean) - shift))
    return _Candidate(question, features, np.array([[1 / deviation]]), mean)


def _rounded(points: Floats) -> Floats:
    """To ten digits, which a spreadsheet keeps exactly."""
    return np.reshape([float(f"{each:.10g}") for each in points.ravel()], points.shape)
