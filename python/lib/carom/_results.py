"""What stepping and recording return."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from ._arguments import Floats, Ids, frozen

if TYPE_CHECKING:
    from ._fixtures import Obstacle

KINDS = np.array(["ball", "rect", "segment", "wall"])


@dataclass(frozen=True, eq=False, repr=False)
class Collisions:
    """Collisions in the order of time. Each array has a row for each."""

    time: Floats
    """Seconds, on the clock of `World.time`."""
    ball: Ids
    """The ball's id; of two balls, the lower."""
    kind: NDArray[np.str_]
    """What it met: "ball", "rect", "segment" or "wall". A peg is a segment."""
    other: Ids
    """The other ball's id, the obstacle's index in its kind, or 0 to 3 for the left, right, top and bottom wall."""
    point: Floats
    """Where they touched."""
    normal: Floats
    """The unit normal, towards `ball`."""
    impulse: Floats
    """The momentum that `ball` gained along the normal."""

    @classmethod
    def _joining(cls, parts: list[dict[str, NDArray[Any]]]) -> Collisions:
        columns = {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
        columns["kind"] = KINDS[columns["kind"]]
        return cls(**{name: frozen(column) for name, column in columns.items()})

    def on(self, obstacle: Obstacle) -> NDArray[np.bool_]:
        """A mask of those with `obstacle`. Ask before any obstacle is removed, since that changes the indices."""
        parts = obstacle._parts()
        mask = np.zeros(len(self), dtype=np.bool_)
        for kind in {part["kind"] for part in parts}:
            mask |= (self.kind == kind) & np.isin(self.other, [part["index"] for part in parts if part["kind"] == kind])
        return mask

    def __len__(self) -> int:
        return len(self.time)

    def __repr__(self) -> str:
        return f"<carom.Collisions: {len(self):,} rows of time, ball, kind, other, point, normal and impulse>"


@dataclass(frozen=True)
class Counts:
    """What happened in some steps. A pair of balls counts once."""

    steps: int = 0
    ball: int = 0
    """Collisions between two balls."""
    rect: int = 0
    segment: int = 0
    """Collisions with segments and pegs."""
    wall: int = 0
    guarded: int = 0
    """Collisions that were made elastic, so that a cluster cannot collapse."""
    squeezed: int = 0
    """Times that a jammed ball shrank by 0.05% for a substep."""
    pinned: int = 0
    """Times that a jammed ball was held still for a substep."""
    emitted: int = 0
    absorbed: int = 0
    blocked: int = 0
    """Balls that an emitter put off, because their place was taken."""
    stalls: int = 0
    """Substeps in which an obstacle stood still, so as not to crush a ball."""
    _log: Collisions | None = field(default=None, repr=False, compare=False)

    @property
    def total(self) -> int:
        """Collisions of all four kinds."""
        return self.ball + self.rect + self.segment + self.wall

    @property
    def collisions(self) -> Collisions:
        """Each collision, if the steps were taken with `collisions=True`."""
        if self._log is None:
            raise AttributeError("the collisions were not kept: step with `collisions=True`")
        return self._log


@dataclass(frozen=True, eq=False, repr=False)
class Trace:
    """Frames of a run. The arrays are indexed by frame, ball and axis, and are NaN where a ball is not in the world."""

    times: Floats
    """Of each frame, in seconds on the clock of `World.time`."""
    ids: Ids
    """Of each ball, in rising order."""
    positions: Floats
    velocities: Floats
    unwrapped: Floats
    """The positions as they would be if no ball came back through a seam."""

    def __len__(self) -> int:
        return len(self.times)

    def __repr__(self) -> str:
        return f"<carom.Trace: {len(self):,} frames of {len(self.ids):,} balls, from {self.times[0]:g} to {self.times[-1]:g} s>"
