"""A world of balls, and loading one."""

from __future__ import annotations

import os
import warnings
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _arguments as arguments
from . import _drawing, _recording
from ._balls import Balls
from ._carom import Engine, check_memory, scene_names
from ._fixtures import Emitter, Obstacle, oscillation_of
from ._progress import Progress, reporting
from ._results import Collisions, Counts, Trace

# The engine comes back after this many seconds, so that progress can be shown and other threads can have the world.
TURN_SECONDS = 0.1
# What a kept collision needs while its arrays are joined.
BYTES_PER_COLLISION = 126
NOTEBOOK_PIXELS = 600


class World(Balls):
    """Hard discs in a box, whose every collision is resolved at its own instant.

    The origin is the top-left corner, and y grows down. Lengths and masses are in any units.

    - `size`: the width and the height
    - `gravity`: in length a second squared
    - `restitution`: the share of their closing speed that two things part with, from 0 to 1
    - `dt`: the seconds in a step
    - `periodic`: whether opposite edges are joined, for both axes or as a pair
    - `seed`: of swarms, thermal walls and emitters
    - `threads`: by default one for each core. It changes no result
    - `settle`: whether balls that have come to rest fall asleep
    - `max_balls`: where emitters rest; by default five million

    A call that raises `ValueError`, `TypeError` or `OSError` has changed nothing.
    """

    __slots__ = ()

    def __init__(
        self,
        size: ArrayLike = (800, 400),
        gravity: ArrayLike = (0, 0),
        restitution: float = 1,
        dt: float = 1 / 60,
        periodic: bool | tuple[bool, bool] = False,
        seed: int = 1,
        threads: int | None = None,
        *,
        settle: bool = True,
        max_balls: int | None = None,
    ) -> None:
        width, height = arguments.pair(size, "size")
        if min(width, height) <= 0:
            raise ValueError(f"size must be positive, not ({width:g}, {height:g})")
        keys = {
            "width": width,
            "height": height,
            "gravity": arguments.pair(gravity, "gravity"),
            "restitution": arguments.number(restitution, "restitution"),
            "dt": arguments.number(dt, "dt"),
            "periodic": periodic,
            "seed": arguments.whole(seed, "seed"),
            "settle": arguments.switch(settle, "settle"),
            "max_balls": max_balls,
        }
        self._start(Engine.from_tables({"world": arguments.plain(keys, "world")}, arguments.thread_count(threads)))

    def step(self, steps: int = 1, *, collisions: bool = False, progress: Progress = False) -> Counts:
        """Takes so many steps of `dt` seconds, and returns what happened in them.

        With `collisions`, the result's `collisions` lists each. `progress` shows a bar, or is a function that is given the
        steps done and the steps in all. Other Python threads go on meanwhile. After Ctrl-C or a `WedgeError`, the world is
        at the end of a whole step.
        """
        steps, logs = arguments.whole(steps, "steps"), arguments.switch(collisions, "collisions")
        sums: dict[str, int] = {}
        parts, logged = [], 0
        with reporting(progress, steps) as report:
            while not sums or sums["steps"] < steps:
                with self._changing() as engine:
                    turn = engine.step(steps - sums.get("steps", 0), TURN_SECONDS, logs)
                if turn.pop("has_filled"):
                    limit = f"the world has reached its max_balls of {self._fact('max_balls'):,}"
                    warnings.warn(f"{limit}, so its emitters rest until some go", stacklevel=2)
                if logs:
                    parts.append(turn.pop("log"))
                    logged += len(parts[-1]["time"])
                    check_memory(BYTES_PER_COLLISION * logged, f"a list of {logged} collisions")
                sums = {name: count + sums[name] for name, count in turn.items()} if sums else turn
                report(sums["steps"])
        return Counts(**sums, _log=Collisions._joining(parts, self._lineage) if logs else None)

    def advance(self, seconds: float, *, collisions: bool = False, progress: Progress = False) -> Counts:
        """As `step`, for the number of steps that is nearest to `seconds`. The next call makes up for the rounding."""
        wanted = arguments.duration(seconds, "seconds") + self._unspent
        steps = self._steps_in(wanted)
        counts = self.step(steps, collisions=collisions, progress=progress)
        self._unspent = wanted - steps * self.dt
        return counts

    def _steps_in(self, seconds: float) -> int:
        if seconds / self.dt > arguments.MOST_WHOLE:
            raise ValueError(f"seconds is {seconds:g}, which is too many steps of {self.dt:g} s")
        return max(0, int(np.floor(seconds / self.dt + 0.5)))

    def record(
        self,
        seconds: float,
        every: float | None = None,
        only: str | ArrayLike | None = None,
        *,
        progress: Progress = False,
    ) -> Trace:
        """Advances by `seconds`, and keeps a frame now and after each `every` seconds, by default after each step.

        A frame is taken at the nearest step. `only` limits the frames to a name, some ids or a mask. A recording that would
        not fit in memory raises `TooLargeError` before it starts.
        """
        return _recording.record(self, seconds, every, only, progress)

    def _add(self, table: str, place: dict[str, object], keys: dict[str, object]) -> Obstacle:
        if repeated := sorted(place.keys() & keys.keys()):
            raise TypeError(f"{repeated[0]} is given twice")
        if keys.get("oscillate") is not None:
            oscillation_of(keys["oscillate"])
        with self._changing() as engine:
            return Obstacle(self, engine.add_tables({table: [arguments.plain(place | keys, table)]}))

    def add_segment(self, *points: ArrayLike, **keys: object) -> Obstacle:
        """Adds a line between two points, or a chain through more.

        It takes the keys of a scene file's `[[segment]]`. `radius` is half its thickness. These go on rects and pegs too:

        - `velocity`: it slides, in length a second
        - `oscillate`: a dictionary with an `amplitude` (x, y) and a `frequency` in periods a second
        - `until`: the seconds after which both stop
        - `restitution`, `temperature` or `absorb=True`: its own bounce, a thermal wall with this kT, or a drain
        - `repeat` and `spacing`: a lattice of copies, as (columns, rows) and (x, y)
        - `name`
        """
        if len(points) % 2 == 0 and all(np.isscalar(part) for part in points):
            points = tuple(arguments.floats(np.array(points), "points").reshape(-1, 2))
        chain = [row for part in points for row in arguments.points(part, "points").tolist()]
        return self._add("segment", {"points": chain} if points else {}, keys)

    def add_rect(self, *edges: ArrayLike, **keys: object) -> Obstacle:
        """Adds an upright rectangle, from `left, top, right, bottom` or those two corners. See `add_segment` for the keys."""
        return self._add("rect", _place(edges, "edges", ["left", "top", "right", "bottom"]), keys)

    def add_peg(self, *circle: ArrayLike, **keys: object) -> Obstacle:
        """Adds a round obstacle, from its centre and its `radius`. See `add_segment` for the keys."""
        return self._add("peg", _place(circle, "circle", ["x", "y"], ["x", "y", "radius"]), keys)

    def add_emitter(self, *points: ArrayLike, **keys: object) -> Emitter:
        """Adds a source of balls at a point, or along the line between two.

        It needs a `rate` in balls a second, and may have a `count` in all. The balls take `radius`, `mass`, `velocity`,
        `deviation`, `name` and `color` as in `add_swarm`, so a jet that does not spread has a `velocity` and `deviation=0`.
        A ball waits until its place is free, so a point gives at most about `speed / (2 * radius)` balls a second.
        """
        place = _place(points, "points", ["x", "y"], ["x", "y", "to_x", "to_y"])
        if len(place) == 4:
            place = {"from": [place["x"], place["y"]], "to": [place["to_x"], place["to_y"]]}
        with self._lock:
            self._add("emitter", place, keys)
            self._emitter_keys.append(self._keys_given)
            self._keys_given += 1
            return self.emitters[-1]

    @property
    def obstacles(self) -> list[Obstacle]:
        """Each rect, and then each segment and peg. A chain or a lattice that has a name or a behaviour is one."""
        with self._reading() as engine:
            return [Obstacle(self, piece) for piece in engine.pieces()]

    def obstacle(self, name: str) -> Obstacle:
        """All the obstacles that have this name, as one."""
        with self._reading() as engine:
            pieces = [(engine.describe(piece[0])["name"], piece) for piece in engine.pieces()]
        names = sorted({own for own, _ in pieces} - {None})
        if name not in names:
            raise ValueError(f"no obstacle is named {name!r}; the names are {names}")
        return Obstacle(self, [handle for own, piece in pieces if own == name for handle in piece])

    @property
    def emitters(self) -> list[Emitter]:
        """In the order in which they were added."""
        return [Emitter(self, key) for key in self._emitter_keys]

    def image(
        self, size: int = 800, *, values: ArrayLike | None = None, color_range: ArrayLike | None = None
    ) -> NDArray[np.uint8]:
        """A picture whose longer side has `size` pixels, as an array by row, column, and red, green and blue.

        A ball shows its own colour, or else its speed, from violet to yellow. `values` gives each ball another number to
        show, and `color_range` pins the two ends of the scale. It needs no GPU.
        """
        with self._reading() as engine:
            shares = _drawing.shares_of(self.velocities, values, color_range)
            return engine.image(_drawing.pixels_for(self.size, size), shares, values is None)

    def _repr_png_(self) -> bytes:
        with self._reading() as engine:
            shares = _drawing.shares_of(self.velocities, None, None)
            return engine.png(_drawing.pixels_for(self.size, NOTEBOOK_PIXELS), shares)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes a snapshot (.snap), a scene file (.toml), a table (.csv) or extended XYZ (.xyz).

        `load` and the command open each. Only a snapshot goes on with the same bits. It keeps whole steps, and not the
        rounding that `advance` has yet to make up.
        """
        with self._reading() as engine:
            engine.save(arguments.path(path, "path"))

    def copy(self) -> World:
        """Another world, which goes on with the same bits. It is cheap."""
        with self._reading() as engine:
            return _around(engine.copy(), self._bookkeeping() | {"_lineage": self._lineage})

    def __copy__(self) -> World:
        return self.copy()

    def __deepcopy__(self, memo: object) -> World:
        return self.copy()

    def __reduce__(self) -> tuple[Any, ...]:
        with self._reading() as engine:
            return _unpickle, (engine.snapshot(), engine.threads, self._bookkeeping())

    def __repr__(self) -> str:
        axes = " and ".join(axis for axis, is_periodic in zip("xy", self.periodic, strict=True) if is_periodic)
        facts = [
            f"{len(self):,} ball{'' if len(self) == 1 else 's'} in {self.size[0]:g} by {self.size[1]:g}",
            axes and f"periodic in {axes}",
            any(self.gravity) and f"gravity ({self.gravity[0]:g}, {self.gravity[1]:g})",
            self.restitution < 1 and f"restitution {self.restitution:g}",
            f"at {self.time:g} s",
        ]
        return f"<carom.World: {', '.join(fact for fact in facts if fact)}>"


def _place(parts: tuple[ArrayLike, ...], name: str, *forms: list[str]) -> dict[str, object]:
    """Numbers that are given singly or in pairs, as the keys of the one of `forms` that has as many."""
    numbers = [number for part in parts for number in arguments.floats(part, name).ravel().tolist()]
    for form in [[], *forms]:
        if len(form) == len(numbers):
            return dict(zip(form, numbers, strict=True))
    raise ValueError(f"{name} must be {' or '.join(str(len(form)) for form in forms)} numbers, not {len(numbers)}")


def _around(engine: Engine, bookkeeping: dict[str, Any]) -> World:
    world = World.__new__(World)
    world._start(engine)
    for name, value in bookkeeping.items():
        setattr(world, name, value)
    return world


def _unpickle(snapshot: bytes, threads: int | None, bookkeeping: dict[str, Any]) -> World:
    return _around(Engine.from_snapshot(snapshot, threads), bookkeeping)


def scenes() -> list[str]:
    """The names of the built-in scenes."""
    return scene_names()


def load(
    scene: str | os.PathLike[str],
    balls: int | None = None,
    seed: int | None = None,
    *,
    dt: float | None = None,
    frame: float | None = None,
    radius: float | None = None,
    settle: bool | None = None,
    separate: bool = False,
    threads: int | None = None,
) -> World:
    """A world from one of the built-in `scenes()`, a scene file, a snapshot, or a table or XYZ file of balls.

    - `balls`: scales the generated swarms to this many in all
    - `seed`, `dt`, `settle`: replace the scene's own
    - `frame`: which frame of a table or an XYZ file; by default the last
    - `radius`: for such a file that has none
    - `separate`: pushes overlapping balls apart, instead of refusing them

    Whatever a file's reader has left out or adjusted is told in a warning.
    """
    engine, notes = Engine.load(
        arguments.path(scene, "scene"),
        None if balls is None else arguments.whole(balls, "balls"),
        None if seed is None else arguments.whole(seed, "seed"),
        None if dt is None else arguments.number(dt, "dt"),
        None if frame is None else arguments.number(frame, "frame"),
        None if radius is None else arguments.number(radius, "radius"),
        None if settle is None else arguments.switch(settle, "settle"),
        arguments.switch(separate, "separate"),
        arguments.thread_count(threads),
    )
    for note in notes:
        warnings.warn(note, stacklevel=2)
    return _around(engine, {})
