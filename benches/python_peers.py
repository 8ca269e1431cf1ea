"""The Python package against the command, pymunk, billiards and SciPy.

    pip install ./python pymunk billiards scipy
    python3 benches/python_peers.py target/release/carom

The sides of a ratio take turns, and each is given the median of its turns, so a busy machine favours none.
"""

import argparse
import importlib
import statistics
import subprocess
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import carom
import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

TURNS = 7


def seconds_for(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def by_turns(*sides: Callable[[], float], turns: int = TURNS) -> list[float]:
    """Each side returns its seconds. The medians are in milliseconds."""
    times = [[side() for side in sides] for _ in range(turns)]
    return [1000 * statistics.median(own) for own in zip(*times, strict=True)]


def each_of(steps: int, step: Callable[[], object]) -> float:
    return seconds_for(lambda: [step() for _ in range(steps)]) / steps


def against_command(command: str, balls: int) -> None:
    steps = 10_000_000 // balls

    def run(count: int) -> float:
        words = [command, "run", "gas", "--balls", str(balls), "--steps", str(count), "--json"]
        return seconds_for(partial(subprocess.check_output, words))

    def of_command() -> float:
        return (run(steps) - run(0)) / steps

    def in_one_call() -> float:
        return seconds_for(partial(carom.load("gas", balls).step, steps)) / steps

    theirs, whole, single = by_turns(of_command, in_one_call, lambda: each_of(steps, carom.load("gas", balls).step))
    print(f"{balls:,} balls: the command takes {theirs:.3f} ms a step; step({steps}) {whole / theirs:.2f} times that,")
    print(f"    and a call for each step {single / theirs:.2f} times")


def reading(balls: int) -> None:
    world = carom.load("gas", balls)
    world.step(30)
    plain, read = by_turns(
        lambda: each_of(30, world.step), lambda: each_of(30, lambda: (world.step(), world.positions)[0]), turns=15
    )
    print(f"{balls:,} balls: a step takes {plain:.2f} ms, and reading the positions adds {read / plain - 1:.0%}")


def space_like(world: carom.World, cell_size: float | None, iterations: int = 1) -> Any:
    """With no friction and no spin. One solver iteration is pymunk at its fastest, and ten are its default."""
    pymunk = importlib.import_module("pymunk")
    space, (width, height) = pymunk.Space(), world.size
    space.iterations = iterations
    if cell_size is not None:
        space.use_spatial_hash(cell_size, 10 * len(world))
    corners = [(-1, -1), (width + 1, -1), (width + 1, height + 1), (-1, height + 1)]
    shapes = [pymunk.Segment(space.static_body, corners[side - 1], corners[side], 1) for side in range(4)]
    for position, velocity in zip(world.positions.tolist(), world.velocities.tolist(), strict=True):
        body = pymunk.Body(1, float("inf"))
        body.position, body.velocity = position, velocity
        space.add(body)
        shapes.append(pymunk.Circle(body, 1))
    for shape in shapes:
        shape.elasticity = 1
    space.add(*shapes)
    return space


def fidelity(positions: Floats, velocities: Floats, start_energy: float) -> str:
    first, second = carom.overlapping_pairs(positions, 1).T
    overlap = (1 - np.linalg.norm(positions[first] - positions[second], axis=1) / 2).max(initial=0)
    return f"energy changes by {(velocities**2).sum() / 2 / start_energy - 1:.1e}, worst overlap {overlap:.1e}"


def against_pymunk(balls: int) -> None:
    steps = 500_000 // balls
    world, alone = carom.load("gas", balls), carom.load("gas", balls, threads=1)
    start_energy, tried = world.energy, {}
    for cell_size in [None, 2, 3, 4, 6, 8]:
        step = partial(space_like(world, cell_size).step, world.dt)
        each_of(3, step)
        tried[cell_size] = min(each_of(steps, step) for _ in range(3))
    best = min(tried, key=tried.__getitem__)
    spaces = [space_like(world, best, iterations) for iterations in [1, 10]]
    sides: list[Callable[[], object]] = [world.step, alone.step, *(partial(space.step, world.dt) for space in spaces)]
    own, single, *theirs = by_turns(*(partial(each_of, steps, side) for side in sides), turns=15)
    print(f"{balls:,} balls, {world.steps} steps, cell size {best}: carom is {min(theirs) / own:.1f} times as fast,")
    print(f"    or {min(theirs) / single:.1f} on one thread")
    print(f"    carom: {own:.2f} ms a step, {fidelity(world.positions, world.velocities, start_energy)}")
    for space, step_ms in zip(spaces, theirs, strict=True):
        positions, velocities = np.array([(body.position, body.velocity) for body in space.bodies]).transpose(1, 0, 2)
        print(f"    pymunk, {space.iterations}: {step_ms:.1f} ms, {fidelity(positions, velocities, start_energy)}")


def against_billiards(balls: int) -> None:
    billiards, world = importlib.import_module("billiards"), carom.load("gas", balls)
    width, height = world.size
    corners = [(0, 0), (width, 0), (width, height), (0, height)]
    table = billiards.Billiard([billiards.InfiniteWall(corners[side - 1], corners[side]) for side in range(4)])
    balls_of = zip(world.positions, world.velocities, strict=True)
    setup = seconds_for(lambda: [table.add_ball(position, velocity, radius=1) for position, velocity in balls_of])
    own = 1000 * each_of(1000, world.copy().step)
    world.step()
    # One step is all that there is time for, and it holds hundreds of collisions.
    theirs = 1000 * seconds_for(partial(table.evolve, world.time))
    apart = np.abs(table.balls_position - world.positions).max()
    print(f"{balls:,} balls: billiards takes {setup:.0f} s to add them and {theirs:,.0f} ms for a step,")
    print(f"    and carom {own:.3f}: {theirs / own:,.0f} times as fast. Their places then differ by {apart:.1e}")


def against_scipy(discs: int) -> None:
    tree = importlib.import_module("scipy.spatial").cKDTree
    # They cover 0.3 of their square.
    positions = np.random.default_rng(1).uniform(0, np.sqrt(discs * np.pi / 0.3), (discs, 2))

    def of_scipy(**options: bool) -> Any:
        return tree(positions, **options).query_pairs(2, output_type="ndarray")

    pairs = carom.overlapping_pairs(positions, 1)
    if not np.array_equal(pairs, np.unique(of_scipy(), axis=0)):
        raise SystemExit("The pairs differ.")
    sides: list[Callable[[], object]] = [
        partial(carom.overlapping_pairs, positions, 1),
        of_scipy,
        partial(of_scipy, balanced_tree=False, compact_nodes=False),
    ]
    own, usual, tuned = by_turns(*(partial(seconds_for, side) for side in sides))
    print(f"{discs:,} discs, {len(pairs):,} pairs: carom takes {own:.0f} ms, and cKDTree {usual / own:.1f} times that,")
    print(f"    or {tuned / own:.1f} times with no balancing and no compact nodes")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("command", help="the carom program, built for release")
    parser.add_argument("--only", choices=["command", "reading", "pymunk", "billiards", "scipy"])
    parser.add_argument("--billiards-balls", type=int, default=3_000, help="its cost grows with the square of this")
    arguments = parser.parse_args()
    parts: dict[str, tuple[Callable[[int], None], list[int]]] = {
        "command": (partial(against_command, arguments.command), [10_000, 100_000]),
        "reading": (reading, [100_000]),
        "pymunk": (against_pymunk, [10_000, 100_000]),
        "billiards": (against_billiards, [arguments.billiards_balls]),
        "scipy": (against_scipy, [1_000_000]),
    }
    for name, (measure, sizes) in parts.items():
        for size in sizes if arguments.only in [None, name] else []:
            measure(size)


if __name__ == "__main__":
    main()
