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
    order = np.lexsort(points[:8][::-1])
    tied = (np.diff(points[:8, order]) == 0).all(axis=0).any()
    return np.lexsort(points[:200][::-1]) if tied else order


def rounded(points: Floats) -> Floats:
    """Without the last digits, which depend on the order in which a mean was summed."""
    return round_off(np.array(points, np.float64, order="C"))


def round_off(values: Floats) -> Floats:
    """The same in place, for C-contiguous float64 values."""
    _keep_22_bits(values.reshape(-1).view(np.uint64))
    return values


@kernel
def _keep_22_bits(bits: Array) -> None:
    """Halves go to the even neighbour."""
    dropped, one = np.uint64(31), np.uint64(1)
    for at in range(len(bits)):
        odd = (bits[at] >> dropped) & one
        bits[at] = (bits[at] + np.uint64(0x3FFFFFFF) + odd) >> dropped << dropped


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
