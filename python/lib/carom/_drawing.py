"""Chooses a picture's size and colour scale."""

import numpy as np
from numpy.typing import ArrayLike

from . import _arguments as arguments
from ._arguments import Floats
from ._carom import check_memory

MOST_PIXELS_A_SIDE = 8192
BYTES_PER_PIXEL = 24
# Of the speeds, this percentage lies on the ramp. A fast few would press all others into one colour.
SHOWN_SPEEDS = 99


def pixels_for(world_size: tuple[float, float], size: int) -> list[int]:
    scale = arguments.whole(size, "size", 1, MOST_PIXELS_A_SIDE) / max(world_size)
    width, height = (max(1, round(side * scale)) for side in world_size)
    check_memory(BYTES_PER_PIXEL * width * height, "the picture")
    return [width, height]


def shares_of(velocities: Floats, values: ArrayLike | None, color_range: ArrayLike | None) -> Floats:
    """Where each ball lies on the ramp, from 0 to 1."""
    if values is None:
        shown = np.hypot(velocities[:, 0], velocities[:, 1])
    else:
        is_mask = isinstance(values, np.ndarray) and values.dtype.kind == "b"
        shown = arguments.scalars(np.asarray(values, np.float64) if is_mask else values, "values", len(velocities))
    if color_range is not None:
        low, high = arguments.pair(color_range, "color_range")
        if low >= high:
            raise ValueError(f"color_range must rise, and is ({low:g}, {high:g})")
    elif not shown.size:
        low = high = 0.0
    elif values is None:
        low, high = 0.0, float(np.percentile(shown, SHOWN_SPEEDS))
    else:
        low, high = float(shown.min()), float(shown.max())
    return (shown - low) / (high - low) if high > low else (shown > low).astype(np.float64)
