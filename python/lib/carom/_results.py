"""What stepping and recording return."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any
from uuid import UUID

import numpy as np
from numpy.typing import NDArray

from ._arguments import Floats, Ids, frozen
from ._fixtures import Obstacle

KINDS = np.array(["ball", "rect", "segment", "wall"])


@dataclass(frozen=True, eq=False, repr=False)
class Collisions:
    """Collisions in the order of time. Each array has a row for each.

    - `time`: in seconds, on the clock of `World.time`
    - `ball`: the ball's id; of two balls, the lower
    - `kind`: what it met: "ball", "rect", "segment" or "wall". A peg is a segment
    - `other`: the other ball's id, the index that the obstacle then had in its kind, or 0 to 3 for the left, right, top and
      bottom wall
    - `point`: where they touched
    - `normal`: the unit normal, towards `ball`
    - `impulse`: the momentum that `ball` gained along the normal
    """

    time: Floats
    ball: Ids
    kind: NDArray[np.str_]
    other: Ids
    point: Floats
    normal: Floats
    impulse: Floats
    _serial: Ids
    _lineage: UUID

    @classmethod
    def _joining(cls, parts: list[dict[str, NDArray[Any]]], lineage: UUID) -> Collisions:
        columns = {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
        columns["kind"] = KINDS[columns["kind"]]
        return cls(**{name: frozen(column) for name, column in columns.items()}, _lineage=lineage)

    def on(self, obstacle: Obstacle) -> NDArray[np.bool_]:
        """A mask of those with `obstacle`, which may have been removed since."""
        if not isinstance(obstacle, Obstacle):
            raise TypeError(f"obstacle must be an Obstacle, such as `world.obstacle(name)`, not {obstacle!r}")
        if obstacle._world._lineage != self._lineage:
            raise ValueError("the obstacle is of another world than these collisions; a pickled world is another too")
        mask = np.zeros(len(self), dtype=np.bool_)
        for kind in {part.kind for part in obstacle._handles}:
            serials = [part.serial for part in obstacle._handles if part.kind == kind]
            mask |= (self.kind == kind) & np.isin(self._serial, serials)
        return mask

    def __len__(self) -> int:
        return len(self.time)

    def __repr__(self) -> str:
        return f"<carom.Collisions: {len(self):,} rows of time, ball, kind, other, point, normal and impulse>"


@dataclass(frozen=True)
class Counts:
    """What happened in some `steps`.

    - `ball`, `rect`, `segment`, `wall`: collisions with each. A pair of balls counts once, and a peg is a segment
    - `guarded`: collisions that were made elastic, so that a cluster cannot collapse
    - `squeezed`, `pinned`: times that a jammed ball shrank by 0.05% for a substep, or was held still for one
    - `emitted`, `absorbed`: balls that came and went
    - `blocked`: balls that an emitter put off, because their place was taken
    - `stalls`: substeps in which an obstacle stood still, so as not to crush a ball
    """

    steps: int = 0
    ball: int = 0
    rect: int = 0
    segment: int = 0
    wall: int = 0
    guarded: int = 0
    squeezed: int = 0
    pinned: int = 0
    emitted: int = 0
    absorbed: int = 0
    blocked: int = 0
    stalls: int = 0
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
    """Frames of a run.

    - `times`: of each frame, in seconds on the clock of `World.time`
    - `ids`: of each ball, in rising order
    - `positions`, `velocities`: by frame, ball and axis. They are NaN where a ball is not in the world
    - `unwrapped`: the positions as they would be if no ball came back through a seam
    """

    times: Floats
    ids: Ids
    positions: Floats
    velocities: Floats
    unwrapped: Floats

    def __len__(self) -> int:
        return len(self.times)

    def __repr__(self) -> str:
        return f"<carom.Trace: {len(self):,} frames of {len(self.ids):,} balls, from {self.times[0]:g} to {self.times[-1]:g} s>"
