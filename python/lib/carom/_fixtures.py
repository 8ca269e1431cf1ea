"""Obstacles and emitters, as parts of a world that can be read and changed."""

from __future__ import annotations

from collections.abc import Mapping
from itertools import chain
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, cast

import numpy as np
from numpy.typing import ArrayLike

from . import _arguments as arguments
from ._carom import Engine, Handle

if TYPE_CHECKING:
    from ._world import World

OSCILLATION_KEYS = ("amplitude", "frequency", "phase")
STILL = ((0.0, 0.0), 0.0, 0.0)


def oscillation_of(keys: object) -> tuple[tuple[float, float], float, float]:
    if not isinstance(keys, Mapping) or {*keys, "phase"} != {*OSCILLATION_KEYS}:
        raise TypeError(f'oscillate must be like {{"amplitude": (0, 2), "frequency": 1, "phase": 0}}, not {keys!r}')
    frequency, phase = (arguments.number(keys.get(key, 0), key) for key in ["frequency", "phase"])
    return arguments.pair(keys["amplitude"], "amplitude"), frequency, phase


class Obstacle:
    """One or more rects, segments or pegs of a world. `World.add_rect` and its like make one.

    An obstacle has at most one of a restitution, a temperature and `absorb`, so setting one replaces the others.
    Parts that were given any of their keys together, such as the links of a chain, change together from then on.
    """

    __slots__ = ("_handles", "_world")

    def __init__(self, world: World, handles: list[Handle]) -> None:
        self._world, self._handles = world, handles

    def _remaining(self, engine: Engine) -> list[Handle]:
        return engine.remaining(self._handles) if self._handles else []

    def _first(self) -> dict[str, Any]:
        with self._world._reading() as engine:
            return engine.describe(self._remaining(engine)[0]) if self._handles else {}

    def _change(self, **change: object) -> None:
        with self._world._changing() as engine:
            engine.change_obstacles(self._remaining(engine), change)

    @property
    def name(self) -> str | None:
        """The name that it was given, if any."""
        return self._first().get("name")

    @property
    def ends(self) -> arguments.Floats:
        """Where each part is now, by part, end and axis. A rect's ends are its top-left and bottom-right corners."""
        with self._world._reading() as engine:
            ends = [engine.describe(handle)["ends"] for handle in self._remaining(engine)]
        return arguments.frozen(np.array(ends, dtype=np.float64).reshape(-1, 2, 2))

    @property
    def position(self) -> tuple[float, float]:
        """The middle of its `ends`."""
        ends = self.ends.reshape(-1, 2)
        x, y = (ends.min(axis=0) + ends.max(axis=0)) / 2
        return float(x), float(y)

    @property
    def velocity(self) -> tuple[float, float]:
        """At which it slides, in length a second, even while it is stalled. Set it between steps to steer it."""
        return cast("tuple[float, float]", self._first().get("velocity", (0.0, 0.0)))

    @velocity.setter
    def velocity(self, velocity: ArrayLike) -> None:
        self._change(velocity=arguments.pair(velocity, "velocity"))

    @property
    def oscillate(self) -> Mapping[str, Any] | None:
        """Its `amplitude` (x, y), its `frequency` in periods a second, and its `phase` from 0 to 1. `None` stops it."""
        oscillation = self._first().get("oscillate", STILL)
        is_shaking = any(oscillation[0]) and oscillation[1] > 0
        return MappingProxyType(dict(zip(OSCILLATION_KEYS, oscillation, strict=True))) if is_shaking else None

    @oscillate.setter
    def oscillate(self, oscillate: Mapping[str, Any] | None) -> None:
        self._change(oscillate=STILL if oscillate is None else oscillation_of(oscillate))

    @property
    def until(self) -> float | None:
        """For how many more seconds of movement it slides and oscillates. `None` if it has no end, or has reached it."""
        return self._first().get("until")

    @until.setter
    def until(self, until: float | None) -> None:
        self._change(until=None if until is None else arguments.duration(until, "until"))

    @property
    def restitution(self) -> float | None:
        """Its own, from 0 to 1, or `None` for the world's."""
        return self._first().get("restitution")

    @restitution.setter
    def restitution(self, restitution: float | None) -> None:
        self._change(restitution=None if restitution is None else arguments.number(restitution, "restitution"))

    @property
    def temperature(self) -> float | None:
        """The kT of a thermal wall, in mass times speed squared, or `None` if it is not one."""
        return self._first().get("temperature")

    @temperature.setter
    def temperature(self, temperature: float | None) -> None:
        self._change(temperature=None if temperature is None else arguments.number(temperature, "temperature"))

    @property
    def absorb(self) -> bool:
        """Whether a ball that hits it is gone."""
        return "absorb" in self._first()

    @absorb.setter
    def absorb(self, absorb: bool) -> None:
        self._change(absorb=arguments.switch(absorb, "absorb"))

    def remove(self) -> None:
        """Takes it out of its world."""
        with self._world._changing() as engine:
            engine.remove_obstacles(self._remaining(engine))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Obstacle) and self._world is other._world and self._handles == other._handles

    def __hash__(self) -> int:
        return hash(tuple(self._handles))

    def __reduce__(self) -> tuple[Any, ...]:
        with self._world._reading() as engine:
            places = {handle: place for place, handle in enumerate(chain(*engine.pieces()))}
            return _obstacle_at, (self._world, [places[handle] for handle in self._remaining(engine)])

    def __repr__(self) -> str:
        try:
            facts = self._first()
        except ValueError:
            return "<carom.Obstacle: removed>"
        keys = ["name", "velocity", "until", "restitution", "temperature", "absorb"]
        shown = "".join(f", {key}={facts[key]!r}" for key in keys if facts.get(key) not in [None, (0, 0)])
        count = len(self.ends)
        parts = f"{self._handles[0].kind} at {self.position}" if count == 1 else f"{count} parts"
        return f"<carom.Obstacle: {parts}{shown}>"


def _obstacle_at(world: World, places: list[int]) -> Obstacle:
    """Handles are not saved, so a pickle names the parts by their places among all obstacles."""
    with world._reading() as engine:
        handles = list(chain(*engine.pieces()))
    return Obstacle(world, [handles[place] for place in places])


class Emitter:
    """A source of new balls in a world. `World.add_emitter` makes one."""

    __slots__ = ("_key", "_world")

    def __init__(self, world: World, key: int) -> None:
        self._world, self._key = world, key

    def _index(self) -> int:
        if self._key not in self._world._emitter_keys:
            raise ValueError("the emitter has been removed")
        return self._world._emitter_keys.index(self._key)

    @property
    def rate(self) -> float:
        """Balls a second."""
        with self._world._reading() as engine:
            return engine.emitters()[self._index()][0]

    @property
    def made(self) -> int:
        """How many balls it has made."""
        with self._world._reading() as engine:
            return engine.emitters()[self._index()][2]

    @property
    def waiting(self) -> int:
        """How many balls are due, but have not yet found their place free."""
        with self._world._reading() as engine:
            return engine.emitters()[self._index()][3]

    def remove(self) -> None:
        """Takes it out of its world. Its balls stay."""
        with self._world._changing() as engine:
            engine.remove_emitter(self._index())
            self._world._emitter_keys.remove(self._key)

    def __repr__(self) -> str:
        if self._key not in self._world._emitter_keys:
            return "<carom.Emitter: removed>"
        return f"<carom.Emitter: {self.rate:g} balls a second, {self.made:,} made, {self.waiting:,} waiting>"
