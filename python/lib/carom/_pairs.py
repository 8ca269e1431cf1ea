"""The broad phase, for discs that are in no world."""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike

from . import _arguments as arguments
from . import _carom


def overlapping_pairs(positions: ArrayLike, radii: ArrayLike, *, threads: int | None = None) -> arguments.Ids:
    """All pairs of discs that overlap or touch.

    `positions` has the shape (n, 2), and `radii` is n numbers or one for all. The result has the shape (m, 2): the rows of
    two discs, the lower first, in rising order.
    """
    centers = arguments.points(positions, "positions")
    sizes = arguments.scalars(radii, "radii", len(centers))
    if (sizes < 0).any():
        raise ValueError(f"radii, row {np.argmax(sizes < 0)}: a radius must not be negative")
    return _carom.overlapping_pairs(centers, sizes, arguments.thread_count(threads))
