"""The part of `World` that reads, sets, adds and removes balls."""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _arguments as arguments
from ._arguments import Floats, Ids
from ._carom import Engine, check_memory
from ._core import Core

# What adding a ball needs at its peak, in a lossy world.
BYTES_PER_BALL = 450


class Balls(Core):
    __slots__ = ()

    @property
    def ids(self) -> Ids:
        """Each ball's id, in rising order. Every other array of balls is in this order.

        An id stays the same when other balls go, and no later ball gets it. So it is a ball's row only until one has gone.
        """
        return self._array(Engine.ids)

    @property
    def positions(self) -> Floats:
        """The centres, with the shape (n, 2). Like all that is read, it is read-only and never changes: assign a new one."""
        return self._array(Engine.positions)

    @positions.setter
    def positions(self, positions: ArrayLike) -> None:
        with self._changing() as engine:
            engine.set_bodies(
                "positions", arguments.vectors(positions, "positions", len(self)), self.radii, self.masses
            )

    @property
    def unwrapped(self) -> Floats:
        """The positions as they would be if no ball came back through a seam."""
        return self._array(Engine.unwrapped)

    @property
    def velocities(self) -> Floats:
        """In length a second, with the shape (n, 2). Assign an array, or one pair for all."""
        return self._array(Engine.velocities)

    @velocities.setter
    def velocities(self, velocities: ArrayLike) -> None:
        with self._changing() as engine:
            engine.set_velocities(arguments.vectors(velocities, "velocities", len(self)))

    @property
    def radii(self) -> Floats:
        """With the shape (n,). Assigning them leaves the masses as they are."""
        return self._array(Engine.radii)

    @radii.setter
    def radii(self, radii: ArrayLike) -> None:
        with self._changing() as engine:
            engine.set_bodies("radii", self.positions, arguments.scalars(radii, "radii", len(self)), self.masses)

    @property
    def masses(self) -> Floats:
        """With the shape (n,), in any unit."""
        return self._array(Engine.masses)

    @masses.setter
    def masses(self, masses: ArrayLike) -> None:
        with self._changing() as engine:
            engine.set_bodies("masses", self.positions, self.radii, arguments.scalars(masses, "masses", len(self)))

    @property
    def asleep(self) -> NDArray[np.bool_]:
        """Whether each ball has come to rest, which it can only with gravity and losses."""
        return self._array(Engine.asleep)

    def named(self, name: str) -> NDArray[np.bool_]:
        """A mask of the balls that have this name, as in `world.positions[world.named("gas")]`."""
        with self._reading() as engine:
            if arguments.text(name, "name") not in engine.names():
                raise ValueError(f"no balls are named {name!r}; the names are {engine.names()}")
            return arguments.frozen(engine.named(name))

    def rows(self, ids: ArrayLike) -> Ids:
        """The rows that the balls with these ids have now."""
        return arguments.rows_of(ids, self.ids, "ids")

    def add_balls(
        self,
        positions: ArrayLike,
        velocities: ArrayLike | None = None,
        radius: ArrayLike = 1,
        mass: ArrayLike | None = None,
        name: str | None = None,
        *,
        color: str | ArrayLike | None = None,
    ) -> Ids:
        """Adds a ball at each of `positions`, which has the shape (n, 2), and returns their ids.

        `velocities`, `radius` and `mass` each have a row for each ball, or one value for all. By default a ball is at rest,
        and its mass is its radius squared. `color` is a CSS colour, or red, green and blue from 0 to 255. If any ball
        would overlap something, none is added.
        """
        centers = arguments.points(positions, "positions")
        count = len(centers)
        check_memory(BYTES_PER_BALL * count, f"{count} balls")
        motions = arguments.vectors(0 if velocities is None else velocities, "velocities", count)
        radii = arguments.scalars(radius, "radius", count)
        masses = None if mass is None else arguments.scalars(mass, "mass", count)
        with self._lock:
            with self._changing() as engine:
                engine.add_balls(centers, motions, radii, masses, arguments.text(name, "name"), arguments.color(color))
            return self.ids[len(self) - count :]

    def add_swarm(self, count: int | None = None, **keys: object) -> Ids:
        """Adds `count` balls at random free places, and returns their ids.

        It takes the keys of a scene file's `[[swarm]]`. The main ones:

        - `radius`: 1 by default, or `(least, greatest)`
        - `mass`: by default the radius squared
        - `velocity`: the mean, in length a second
        - `deviation`: of each Gaussian component of the velocity, 15 by default, so that kT is `mass * deviation**2`
        - `speed`: instead, one speed for all, in random directions
        - `region`: a dictionary with any of `left`, `top`, `right` and `bottom`
        - `name`, `color`
        """
        with self._lock:
            earlier = len(self)
            with self._changing() as engine:
                engine.add_tables({"swarm": [arguments.plain({"count": count} | keys, "keys")]})
            return self.ids[earlier:]

    def remove_balls(self, ids: ArrayLike) -> None:
        """Removes the balls with these ids, or those that a mask over all balls picks."""
        with self._changing() as engine:
            engine.remove_balls(self.rows(ids).tolist())
