"""An order of rows and of columns that depends on their values alone, never on the file's."""

import numpy as np

from covey.core.arrays import Array, Floats, Ints
from covey.core.monitor import active_monitor
from covey.kernels import kernel
from covey.spaces.variables import Variables


def row_order(variables: Variables) -> Ints:
    """The rows by a hash of their cells, so in an order as good as random."""
    keys = np.zeros(len(variables.rows), np.uint64)
    for variable in variables.used:
        active_monitor().check()
        values = variables.values(variable) + 0.0  # adding zero turns -0.0 into 0.0
        values[np.isnan(values)] = np.inf
        _add_hashes(values.view(np.uint64), keys)
    return np.argsort(keys)


def column_order(points: Floats) -> Ints:
    """For rows that are already in `row_order`."""
    return np.lexsort(points[:200][::-1])


def rounded(points: Floats) -> Floats:
    """Without the last digits, which depend on the order in which a mean was summed."""
    fractions, exponents = np.frexp(points)
    return np.asarray(np.ldexp(np.round(fractions * 2**22) / 2**22, exponents))


@kernel(inline=True)
def _mixed(bits: np.uint64) -> np.uint64:
    """The finaliser of SplitMix64."""
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))


@kernel
def _add_hashes(cells: Array, keys: Array) -> None:
    salt = np.uint64(1)  # tells the column from the others without its name or place
    for cell in cells:
        salt += _mixed(cell)
    for row in range(len(cells)):
        keys[row] += _mixed(cells[row] + salt)
