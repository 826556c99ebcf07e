"""A sample of a space's rows, with what is known of the columns behind its features."""

from dataclasses import dataclass, replace

import numpy as np

from covey.auto.ordering import rounded, row_order
from covey.auto.untying import Texture, texture_of
from covey.core.arrays import Floats, Ints, Mask
from covey.core.lens import AddedCategory, Lens
from covey.core.sampling import sample_rows
from covey.linalg.standardizing import middles_of, reaches_of
from covey.spaces.space import Space, count_distinct
from covey.spaces.variables import Variable, Variables, array_variables

MOST_EXAMINED = 150
"""With more features than this, no one column's ties can matter."""

_NARROW_ROWS, _WIDE_ROWS, _FEWEST_SAMPLED = 6_000, 3_000, 500
_NARROW = 4
_MOST_CELLS = 2_000_000
_MOST_LEVELS, _MOST_ADDED = 12, 60
_FARTHEST = 1e3
_MOSTLY_COPIES = 0.75
_FEWEST_ORIGINALS = 9


@dataclass(frozen=True, eq=False)
class TableSample:
    rows: Ints
    """Of the space, in an order that does not depend on the file's."""
    features: Floats
    """Their coordinates, then the indicators of `added`."""
    variables: tuple[Variable, ...]
    owners: Ints
    """For each feature, its place in `variables`."""
    added: tuple[AddedCategory, ...]
    source: Variables
    textures: tuple[Texture, ...]
    """For each feature."""
    weights: Floats | None
    copies: int = 0
    """How many sampled rows were left out as copies of others."""

    def __len__(self) -> int:
        return len(self.rows)

    def take(self, some: Ints) -> "TableSample":
        if np.array_equal(some, np.arange(len(self))):
            return self
        weights = None if self.weights is None else self.weights[some]
        return replace(self, rows=self.rows[some], features=self.features[some], weights=weights)

    def with_rows(self, space: Space, more: Ints) -> "TableSample":
        """Followed by more rows of a space that is too large to have been taken whole."""
        spare = dict(zip(self.variables[len(self.source.used) :], self.added, strict=True))
        rows = np.append(self.rows, more)
        return replace(self, rows=rows, features=_features(space, self.source, spare, rows))

    def values(self, variable: Variable) -> Floats:
        return self.source.values(variable, self.rows)

    def where(self, *, category: bool | None = None, used: bool | None = None) -> Mask:
        """Which features are those of categories, or of columns in use."""
        fits = [
            category in (None, is_category(each)) and used in (None, each.used)
            for each in self.variables
        ]
        return np.array(fits)[self.owners]


def is_category(variable: Variable) -> bool:
    """Whether its features are indicators of its levels."""
    return variable.kind in ("category", "binary") and variable.undo is None


def table_sample_of(space: Space, seed: int, k: int = 1) -> TableSample:
    """With at least `k` different rows, if the space has them."""
    source = _source(space)
    drawn = _drawn(space, source, seed, k)
    spare = _spare_categories(source, drawn) if source.negotiable else {}
    variables = (*source.used, *spare)
    widths = [len(each.features) for each in source.used] + [len(a.shares) for a in spare.values()]
    owners = np.repeat(np.arange(len(variables)), widths)
    features = _features(space, source, spare, drawn)
    # A sample is drawn by weight, so only whole data keeps its weights.
    whole = space.weights is not None and len(drawn) == len(space)
    weights = np.asarray(space.weights)[drawn] if whole else None
    table = TableSample(drawn, features, variables, owners, (*spare.values(),), source, (), weights)
    table = replace(table, textures=_textures(table))
    return _without_copies(table, k)


def seen_through(space: Space, lens: Lens, rows: Ints | slice = slice(None)) -> Floats:
    """The coordinates that `lens` gives to rows of `space`."""
    named = {each.name: each for each in _source(space).columns()} if lens.added else {}
    codes = [_source(space).values(named[each.name], rows) for each in lens.added]
    return lens.apply(lens.widen(space.vectors()[rows], codes))


def _source(space: Space) -> Variables:
    """The space's own variables, where its coordinates are theirs."""
    variables, traits = space.variables, space.traits
    own = variables and (traits.own_values or traits.skips_missing or traits.categorical)
    width = sum(len(each.features) for each in variables.used) if variables and own else 0
    if variables and width == space.vectors().shape[1]:
        return variables
    return array_variables(space.vectors())


def _drawn(space: Space, source: Variables, seed: int, k: int) -> Ints:
    vectors, order = space.vectors(), row_order(space.variables or source)
    size = _NARROW_ROWS if vectors.shape[1] <= _NARROW else _WIDE_ROWS
    size = max(min(size, _MOST_CELLS // vectors.shape[1]), _FEWEST_SAMPLED)
    weights = None if space.weights is None else space.weights[order]
    rows = order[sample_rows(len(space), size, seed, weights)]
    if len(rows) < len(space) and count_distinct(vectors[rows], least := max(k, 2)) < least:
        firsts = order[np.unique(vectors[order], axis=0, return_index=True)[1][:least]]
        rows = np.append(rows, firsts[~np.isin(firsts, rows)])
    return rows[np.random.default_rng(seed).permutation(len(rows))]  # equal rows hash alike


def _features(
    space: Space, source: Variables, spare: dict[Variable, AddedCategory], rows: Ints
) -> Floats:
    marks = [added.indicators(source.values(each, rows)) for each, added in spare.items()]
    own = _reined_in(space.vectors()[rows].astype(np.float64, copy=False))
    return np.hstack((own, *marks)) if marks else own


def _spare_categories(source: Variables, rows: Ints) -> dict[Variable, AddedCategory]:
    spare = {}
    for variable in source.columns():
        if not variable.used and 2 <= (levels := int(variable.cells.max()) + 1) <= _MOST_LEVELS:
            counts = np.bincount(variable.cells[source.rows[rows]] + 1, minlength=levels + 1)[1:]
            if np.count_nonzero(counts) > 1:
                spare[variable] = AddedCategory(variable.name, counts / counts.sum())
    return spare if sum(len(each.shares) for each in spare.values()) <= _MOST_ADDED else {}


def _textures(table: TableSample) -> tuple[Texture, ...]:
    found: list[Texture] = []
    for variable, width in zip(table.variables, np.bincount(table.owners), strict=False):
        texture: Texture = "coarse" if variable.kind in ("category", "binary") else "smooth"
        if texture == "smooth" and len(table.owners) <= MOST_EXAMINED:
            texture = texture_of(table.values(variable))
        found += [texture] * width
    return tuple(found)


def _reined_in(sample: Floats) -> Floats:
    """A wildly far row would leave the others no digits to differ in."""
    middle = middles_of(sample)
    reaches = reaches_of(sample, middle)
    if limit := _FARTHEST * np.quantile(reaches, 0.75, method="lower"):
        far = reaches > limit
        shares = limit * (1 + np.log(reaches[far] / limit)) / reaches[far]
        sample[far] = middle + (sample[far] - middle) * shares[:, None]
    return sample


def _without_copies(table: TableSample, k: int) -> TableSample:
    """Rows that recur, though chance would not make them, are one observation written twice."""
    lines = table.features.take(np.flatnonzero(table.where(used=True))[:MOST_EXAMINED], axis=1)
    lines = np.ascontiguousarray(rounded(lines - lines[0]) + 0.0)
    _, firsts, counts = np.unique(
        lines.view(f"V{lines.strides[0]}"), return_index=True, return_counts=True
    )
    if not max(_FEWEST_ORIGINALS, k) <= len(firsts) < _MOSTLY_COPIES * len(table):
        return table
    originals = table.take(np.sort(firsts))
    chances = []  # that two different rows agree in a column
    for variable in table.source.used[:MOST_EXAMINED]:
        shares = np.unique(originals.values(variable), return_counts=True)[1] / len(firsts)
        chances.append((shares**2).sum())
    identified = min(chances) * len(firsts) < 2 and len(chances) > 1
    if identified or (np.prod(chances) * len(firsts) < 0.05 and np.mean(counts == 1) < 1 / 3):
        return replace(originals, textures=_textures(originals), copies=len(table) - len(firsts))
    return table
