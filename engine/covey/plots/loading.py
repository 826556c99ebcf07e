"""Loading the drawing kernels ahead of need, so that a window never waits for the compiler."""

from functools import cache

import numpy as np

from covey.plots.frame import Frame
from covey.plots.picking import lassoed, nearest_point
from covey.plots.scatter import color_table, links_image, points_image

_FRAME = Frame(0, 1, 1, 0, 0, 0, 4, 4)


@cache
def load_map_kernels() -> None:
    places = np.array([0.25, 0.75])
    points_image(places, places, np.zeros(2, np.int32), color_table(1), _FRAME)
    nearest_point(places, places, _FRAME, 1, 1)
    lassoed(places, places, _FRAME, np.eye(3, 2))


@cache
def load_link_kernels() -> None:
    places = np.array([0.25, 0.75])
    links_image(places, places, np.array([[0, 1]], np.int32), "#000000", _FRAME)
