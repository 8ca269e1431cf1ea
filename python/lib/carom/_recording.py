"""Keeps frames of a run in arrays."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from . import _arguments as arguments
from ._arguments import Ids, frozen
from ._carom import check_memory
from ._progress import Progress, reporting
from ._results import Trace

if TYPE_CHECKING:
    from ._world import World

# Seconds that are within this share of a whole number of frames or steps count as that number.
ROUNDING = 1e-9


def record(
    world: World, seconds: float, every: float | None, only: str | ArrayLike | None, progress: Progress
) -> Trace:
    seconds = arguments.duration(seconds, "seconds")
    every = world.dt if every is None else arguments.duration(every, "every")
    if every < world.dt * (1 - ROUNDING):
        raise ValueError(f"every is {every:g} s, which is less than a step: shorten the world's dt of {world.dt:g} s")
    chosen_rows = _chooser(world, only)
    frames = np.floor(seconds / every * (1 + ROUNDING)) + 1
    balls = len(chosen_rows()) + (_most_emitted(world, seconds) if only is None or isinstance(only, str) else 0)
    names = ["positions", "velocities"] + (["unwrapped"] if any(world.periodic) else [])
    check_memory(frames * (16 + 16 * len(names) * balls), f"a recording of {frames:.0f} frames of {balls} balls")

    steps = np.rint(np.arange(frames) * (every / world.dt))
    times, ids = np.empty(len(steps)), np.empty(0, dtype=np.int64)
    arrays = {name: np.full((len(steps), balls, 2), np.nan) for name in names}
    total, done = world._steps_in(seconds), 0
    with reporting(progress, total) as report:

        def step_to(goal: int) -> int:
            world.step(max(goal - done, 0), progress=lambda more, _: report(done + more))
            return goal

        for frame, step in enumerate(steps):
            done = step_to(int(step))
            with world._reading():
                rows = chosen_rows()
                present = world.ids[rows]
                # Ids rise with age, so the balls that are new come last.
                ids = np.concatenate([ids, present[present > ids[-1]] if ids.size else present])
                columns = slice(len(ids)) if len(ids) == len(present) else np.searchsorted(ids, present)
                times[frame] = world.time
                for name, array in arrays.items():
                    array[frame, columns] = getattr(world, name)[rows]
        step_to(total)
    kept = {name: frozen(frozen(array)[:, : len(ids)]) for name, array in arrays.items()}
    return Trace(frozen(times), frozen(ids), **({"unwrapped": kept["positions"]} | kept))


def _chooser(world: World, only: str | ArrayLike | None) -> Callable[[], Ids]:
    """Returns what gives the present rows of the chosen balls."""
    if only is None:
        return lambda: np.arange(len(world), dtype=np.int64)
    if isinstance(only, str):
        return lambda: np.flatnonzero(world.named(only))
    wanted = world.ids[arguments.rows_of(only, world.ids, "only")]
    return lambda: np.flatnonzero(np.isin(world.ids, wanted))


def _most_emitted(world: World, seconds: float) -> int:
    """A bound on the balls that emitters make in `seconds`, with those that wait already."""
    with world._reading() as engine:
        emitters = engine.emitters()
    total = 0.0
    for rate, count, made, waiting in emitters:
        total += min(waiting + rate * (seconds + world.dt) * (1 + 1e-6) + 1, np.inf if count is None else count - made)
    return int(min(total, arguments.MOST_WHOLE))
