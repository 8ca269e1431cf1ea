"""What every part of `World` stands on: the engine, its lock, and the world's own figures."""

from __future__ import annotations

import os
import threading
import uuid
import weakref
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, cast

from numpy.typing import ArrayLike, NDArray

from . import _arguments as arguments
from ._arguments import Array
from ._carom import Engine


class Core:
    # With no dictionary, a mistyped `world.velocity = ...` raises and is not lost.
    __slots__ = ("__weakref__", "_arrays", "_emitter_keys", "_engine", "_keys_given", "_lineage", "_lock", "_unspent")

    def _start(self, engine: Engine) -> None:
        self._engine, self._lock = engine, threading.RLock()
        # The arrays that have been read since the last change.
        self._arrays: dict[Callable[[Engine], object], NDArray[Any]] = {}
        # The seconds that `advance` has rounded away.
        self._unspent = 0.0
        # An emitter's index changes when another is removed, and its key does not.
        self._keys_given = len(engine.emitters())
        self._emitter_keys = list(range(self._keys_given))
        # A world shares this with its copies, whose obstacles have the same serial numbers.
        self._lineage = uuid.uuid4()
        _WORLDS.add(self)

    def _bookkeeping(self) -> dict[str, Any]:
        """What a copy needs besides the engine."""
        return {"_unspent": self._unspent, "_keys_given": self._keys_given, "_emitter_keys": list(self._emitter_keys)}

    @contextmanager
    def _reading(self) -> Iterator[Engine]:
        with self._lock:
            yield self._engine

    @contextmanager
    def _changing(self) -> Iterator[Engine]:
        with self._lock:
            try:
                yield self._engine
            finally:
                self._arrays.clear()

    def _array(self, read: Callable[[Engine], Array]) -> Array:
        with self._lock:
            if read not in self._arrays:
                self._arrays[read] = arguments.frozen(read(self._engine))
            # A view, so that a caller who gives it another shape does not change the next caller's.
            return cast("Array", self._arrays[read].view())

    def _fact(self, name: str) -> Any:
        with self._lock:
            return self._engine.facts()[name]

    def __len__(self) -> int:
        """How many balls there are."""
        return int(self._fact("balls"))

    def __bool__(self) -> bool:
        return True

    @property
    def size(self) -> tuple[float, float]:
        """The width and the height."""
        return cast("tuple[float, float]", self._fact("size"))

    @property
    def periodic(self) -> tuple[bool, bool]:
        """For x and y, whether a ball that leaves comes back on the other side."""
        return cast("tuple[bool, bool]", self._fact("periodic"))

    @property
    def gravity(self) -> tuple[float, float]:
        """In length a second squared. Positive y is down."""
        return cast("tuple[float, float]", self._fact("gravity"))

    @gravity.setter
    def gravity(self, gravity: ArrayLike) -> None:
        with self._changing() as engine:
            engine.set_physics(arguments.pair(gravity, "gravity"), self.restitution, self.dt)

    @property
    def restitution(self) -> float:
        """The share of their closing speed that two things part with, from 0 to 1."""
        return float(self._fact("restitution"))

    @restitution.setter
    def restitution(self, restitution: float) -> None:
        with self._changing() as engine:
            engine.set_physics(self.gravity, arguments.number(restitution, "restitution"), self.dt)

    @property
    def dt(self) -> float:
        """The seconds in a step. It says how often you see the world, and not what happens there."""
        return float(self._fact("dt"))

    @dt.setter
    def dt(self, dt: float) -> None:
        with self._changing() as engine:
            engine.set_physics(self.gravity, self.restitution, arguments.number(dt, "dt"))
            self._unspent = 0.0

    @property
    def steps(self) -> int:
        """How many steps have been taken, those before a snapshot included."""
        return int(self._fact("steps"))

    @property
    def substeps(self) -> int:
        """Into how many parts gravity, movers or emitters cut the next step."""
        return int(self._fact("substeps"))

    @property
    def time(self) -> float:
        """The seconds since step 0, with each step at the `dt` that it had."""
        return float(self._fact("time"))

    @property
    def checksum(self) -> str:
        """A fingerprint of every position and velocity, as the command prints it."""
        with self._reading() as engine:
            return engine.checksum()

    @property
    def energy(self) -> float:
        """Kinetic plus potential, in mass times speed squared. The potential is zero at the lowest corner."""
        with self._reading() as engine:
            return engine.energy()

    @property
    def max_overlap(self) -> float:
        """The worst overlap, as depth over the sum of the radii."""
        with self._reading() as engine:
            return engine.max_overlap()


_WORLDS: weakref.WeakSet[Core] = weakref.WeakSet()


def _renew_locks() -> None:
    """A forked child lacks the threads that held them. A world that one was stepping then raises, and does not hang."""
    for world in _WORLDS:
        world._lock = threading.RLock()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_renew_locks)
