"""What clusters rest on: a few columns, one column alone, or just the rows' overall level."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from covey.auto.table_sample import MOST_EXAMINED, TableSample
from covey.core.arrays import Floats, Ints
from covey.core.lens import Lens
from covey.core.messages import tr
from covey.core.notice import Notice
from covey.linalg.standardizing import in_spreads
from covey.scores.agreement import adjusted_rand
from covey.scores.spread import spread_of_points

_SAME = 0.99
_FEW_COLUMNS = 4
_HOLDING, _IDLE = 0.25, 0.05  # of the leading column's share of variance between clusters
_LEVEL = 0.85


@dataclass(frozen=True, eq=False)
class Basis:
    table: TableSample
    lens: Lens
    labels: Ints

    @cached_property
    def key_columns(self) -> tuple[str, ...]:
        """Strongest first. Empty unless a good part of the columns have no part in the groups."""
        shares, variables = self._shares, self.table.variables
        idle = np.count_nonzero(shares[: len(self.table.source.used)] < _IDLE * shares.max())
        held = np.flatnonzero(shares > _HOLDING * shares.max())
        if self.labels.max() < 1 or 3 * idle < len(self.table.source.used) or not idle:
            return ()
        held = held[np.argsort(-shares[held], kind="stable")]
        return tuple(dict.fromkeys(variables[each].name for each in held))

    @cached_property
    def differ_in_level(self) -> bool:
        """Whether one cluster is just higher than another in every column."""
        measured = ~self.table.where(category=True)[self.lens.features]
        if self.labels.max() < 1 or self.lens.flattened is not None:
            return False
        if measured.sum() < _FEW_COLUMNS or measured.mean() < _LEVEL:
            return False
        offsets = self._offsets[:, measured]
        level = (offsets.mean(axis=1) ** 2).sum() * measured.sum()
        return bool(level > _LEVEL * (offsets**2).sum())

    def notices(self) -> list[Notice]:
        if repeated := self._repeated_category():
            return [repeated]
        if self.differ_in_level:
            text = tr(
                "The clusters differ only in overall level: some rows are high in every column, "
                "and others low."
            )
            return [Notice(text, code="level-only")]
        if len(self.key_columns) == 1:
            name = self.key_columns[0]
            text = tr(
                "The clusters only repeat one column: they differ in “{column}” alone.", column=name
            )
            return [Notice(text, column=name, code="one-column")]
        return []

    @cached_property
    def _offsets(self) -> Floats:
        """Clusters × features: the means' standard scores, times the root of their share."""
        points = self.lens.apply(self.table.features)
        spread = spread_of_points(points, self.labels)
        offsets = in_spreads(spread.means - points.mean(axis=0), points)
        return np.asarray(offsets * np.sqrt(spread.sizes / len(points))[:, None])

    @cached_property
    def _shares(self) -> Floats:
        """For each variable: of its variance, the share between clusters that is not chance."""
        between = (self._offsets**2).sum(axis=0) - self.labels.max() / len(self.labels)
        shares = np.zeros(len(self.table.variables))
        np.maximum.at(shares, self.table.owners[self.lens.features], between)
        return shares

    def _repeated_category(self) -> Notice | None:
        k = self.labels.max() + 1
        repeated = []
        for variable in self.table.source.columns()[-MOST_EXAMINED:] if k > 1 else ():
            if variable.cells.dtype.kind == "i":
                codes = np.nan_to_num(self.table.values(variable), nan=-1).astype(np.int32)
                if np.mean(codes >= 0) > _SAME and adjusted_rand(codes, self.labels) > _SAME:
                    repeated.append((variable.name, np.bincount(codes[codes >= 0]).argmax()))
        if not 0 < len(repeated) <= 2:  # where many categories agree, they are the groups
            return None
        name, commonest = repeated[0]
        text = tr(
            "The clusters only repeat the column “{column}”. To look for groups within one of its "
            "values, keep just those rows.",
            column=name,
        )
        return Notice(text, "filter", name, float(commonest), code="repeats-column")
