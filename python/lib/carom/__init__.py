"""Exact collisions of hard discs.

>>> import carom
>>> world = carom.load("gas", balls=1000)
>>> world.advance(2.0).steps
120
>>> world.positions.shape
(1000, 2)

Lengths and masses are in any units, and time is in seconds. The origin is the top-left corner, and y grows down.
"""

from importlib.metadata import version

from ._errors import TooLargeError, WedgeError
from ._fixtures import Emitter, Obstacle
from ._pairs import overlapping_pairs
from ._results import Collisions, Counts, Trace
from ._world import World, load, scenes

__version__ = version("carom")
__all__ = [
    "Collisions",
    "Counts",
    "Emitter",
    "Obstacle",
    "TooLargeError",
    "Trace",
    "WedgeError",
    "World",
    "load",
    "overlapping_pairs",
    "scenes",
]
