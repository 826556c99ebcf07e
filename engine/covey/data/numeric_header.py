"""Whether a line of numbers names the columns: years, 1 to n, doses, wavelengths."""

from typing import NamedTuple

import numpy as np


class NumberLine(NamedTuple):
    numbers: list[float]
    below: list[list[float]]
    """The numbers of the next lines."""
    words: int
    """How many columns of values have a word in this line."""
    has_word: bool
    empty_corner: bool
    worded_corner: bool
    """Whether it starts with a word that no later line starts with."""

    def names_columns(self) -> bool:
        if self._years_over_other_values():
            return True
        rules = (self._has_names_beside, self._has_even_steps, self._alone_in_order)
        return _is_ordered(self.numbers) and any(rule() for rule in rules)

    def _years_over_other_values(self) -> bool:
        years_below = sum(map(are_years, self.below)) * 2 >= len(self.below)
        several = self.has_word or len(self.numbers) > 1
        return are_years(self.numbers) and several and not years_below

    def _has_names_beside(self) -> bool:
        many = self.words * 2 >= len(self.numbers)
        return self.empty_corner or (self.words > 0 and (self.worded_corner or many))

    def _has_even_steps(self) -> bool:
        if not _is_even(self.numbers) or any(map(_is_even, self.below)):
            return False
        counting = self.numbers[:2] in ([0, 1], [1, 2])
        return self.worded_corner or len(self.numbers) > 4 or (counting and self._over_fractions())

    def _alone_in_order(self) -> bool:
        if sum(map(_is_ordered, self.below)) * 2 > len(self.below):
            return False
        whole = len(self.numbers) > 1 and not np.mod(self.numbers, 1).any()
        return len(self.numbers) >= 8 or (whole and self.worded_corner and self._over_fractions())

    def _over_fractions(self) -> bool:
        return bool(np.mean([each % 1 > 0 for row in self.below for each in row]) > 0.6)


def are_years(numbers: list[float]) -> bool:
    return bool(numbers) and all(1800 <= each <= 2100 and each % 1 == 0 for each in numbers)


def _is_ordered(numbers: list[float]) -> bool:
    steps = np.diff(numbers)
    return bool((steps > 0).all() or (steps < 0).all())


def _is_even(numbers: list[float]) -> bool:
    steps = np.diff(numbers)
    return len(steps) > 1 and bool(steps[0]) and bool(np.allclose(steps, steps[0], atol=0))
