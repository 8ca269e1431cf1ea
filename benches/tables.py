"""Measures the tables of docs/performance.md and prints them as Markdown. It takes about 20 minutes, on Linux."""

import argparse
import ctypes
import json
import os
import re
import subprocess
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
CAROM = "target/release/carom"
CORES = len(os.sched_getaffinity(0))
# A ball's position, velocity, id and hits, which every step must read and write.
STORED_BYTES = 40

Rows = Iterator[list[str]]


def output(line: str) -> str:
    return subprocess.run(line.split(), cwd=ROOT, check=True, capture_output=True, text=True).stdout


def carom(line: str) -> Any:
    return json.loads(output(f"{CAROM} {line} --json"))


def figure(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:#.2g}".rstrip(".") if value < 1 else f"{value:.1f}"


def step_ms(result: Any) -> float:
    return float(result["step_ms"]["median"])


def peer_blocks(bench: str, words: str = "") -> Iterator[tuple[str, list[list[str]]]]:
    """Each block that a benchmark of benches/peers prints: its title, and the cells of its rows."""
    text = output(f"cargo bench --quiet --manifest-path benches/peers/Cargo.toml --bench {bench} -- {words}")
    for block in text.split("\n\n"):
        title, *lines = block.strip().splitlines()
        if lines:
            yield title, [re.split(r"\s{2,}", line.strip()) for line in lines[1:]]


def engines() -> Rows:
    yield ["Scene", "Balls", "carom", "Box2D", "Rapier", "Lead (on one thread)", "Energy that Box2D keeps"]
    cases = "gas:10000 gas:100000 dilute:10000 dense:10000 fast:10000 mixed:10000 maze:10000"
    for title, rows in peer_blocks("peers", cases):
        scene, balls = title.replace(",", "").split()[:2]
        alone, together = rows[:5], rows[-5:]
        ours, box2d, rapier = (", ".join(figure(float(row[2])) for row in part) for part in parts_of(together))
        leads = [figure(min(float(row[3]) for row in own[1:])) for own in (together, alone)]
        kept = ", ".join(f"{float(row[4]):.0%}" for row in parts_of(together)[1])
        yield [f"`{scene}`", f"{int(balls):,}", ours, box2d, rapier, f"{leads[0]} ({leads[1]})", kept]


def parts_of(rows: list[list[str]]) -> list[list[list[str]]]:
    return [[row for row in rows if row[0].startswith(engine)] for engine in ("carom", "Box2D", "Rapier")]


def suite() -> Rows:
    yield ["Scene", "Balls", "ms a step", "Million collisions a second", "Checksum"]
    for result in carom("bench")["results"]:
        rate = figure(result["collisions_per_second"] / 1e6)
        name, balls = f"`{result['scene']}`", f"{result['balls']:,}"
        yield [name, balls, figure(result["step_ms"]["mean"]), rate, f"`{result['checksum']}`"]


def copy_ms(size: int) -> float:
    """The least time in which all cores copy so many bytes."""
    share = size // CORES
    pairs = [[ctypes.create_string_buffer(b"x" * share) for _ in range(2)] for _ in range(CORES)]
    times = []
    with ThreadPoolExecutor(CORES) as pool:
        for _ in range(20):
            start = time.perf_counter()
            list(pool.map(lambda pair: ctypes.memmove(pair[0], pair[1], share), pairs))
            times.append(time.perf_counter() - start)
    return 1000 * min(times)


def peak_bytes(line: str) -> int:
    child = subprocess.Popen([CAROM, *line.split()], cwd=ROOT, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    if status != 0:
        raise SystemExit(f"carom {line} failed")
    return 1024 * usage.ru_maxrss


def scaling() -> Rows:
    yield ["Balls of `gas`", "ms a step", "Speed-up over one thread", "Copying the balls, ms", "Step over copy"]
    for balls, steps in ((10_000, 300), (100_000, 40), (1_000_000, 10), (10_000_000, 3)):
        effort = f"--cell-size auto --warmup {min(steps, 60)} --steps {steps} --repeats 7"
        results = carom(f"sweep gas --balls {balls} --threads 1,{CORES} {effort}")["results"]
        alone, together = step_ms(results[0]), step_ms(results[-1])
        # A child's peak memory starts from its parent's, so this process must stay small.
        with ProcessPoolExecutor(1) as apart:
            copy = apart.submit(copy_ms, STORED_BYTES * balls).result() if balls >= 1_000_000 else None
        against_copy = [figure(copy), figure(together / copy)] if copy else ["", ""]
        yield [f"{balls:,}", figure(together), f"{alone / together:.2f}", *against_copy]


def phases() -> Rows:
    names = ["grid", "scan", "predict", "events", "write_back"]
    yield ["Scene", *names]
    for scene in ("gas --balls 1e6 --warmup 10 --steps 10", "dense"):
        times = carom(f"bench {scene}")["results"][0]["phases_ms"]
        yield [f"`{scene.split(' --warmup')[0]}`", *(f"{times[name] / sum(times.values()):.0%}" for name in names)]


def memory() -> Rows:
    yield ["A million balls", "Peak bytes a ball"]
    for words in ("gas --steps 20", "fast --steps 3", "pile --dt 0.1 --steps 2"):
        yield [f"`carom run {words}`", f"{peak_bytes(f'run {words} --balls 1e6') / 1e6:.0f}"]


def frames() -> Rows:
    yield ["Balls of `gas`", "Step", "Packing and upload", "Drawing"]
    for balls in (10_000, 100_000, 1_000_000, 10_000_000):
        result = carom(f"bench gas --balls {balls} --render --warmup 5 --steps 5 --repeats 3")["results"][0]
        times = [result["step_ms"]["mean"], result["render"]["upload_ms"], result["render"]["draw_ms"]]
        yield [f"{balls:,}", *map(figure, times)]


def awkward() -> Rows:
    yield ["Scene", "What is awkward", "Balls", "Control", "Time over that"]
    for scene, control, balls, trouble in (
        ("periodic.toml", "gas", 100_000, "Seams"),
        ("giant.toml", "gas", 100_000, "One ball of radius 100"),
        ("bullet.toml", "gas", 100_000, "One ball at speed 3,000"),
        ("corner.toml", "gas", 100_000, "A world 1,000 times as wide as the gas"),
        ("maze", "gas", 100_000, "10,000 rects"),
        ("periodic.toml", "gas", 10_000, "Seams"),
        ("clumps.toml", "gas", 10_000, "Two clumps, a million units apart"),
        ("haze.toml", "gas", 10_000, "Half in a clump, half in a thin haze"),
        ("segments.toml", "rects.toml", 10_000, "10,000 short segments"),
        ("stripes.toml", "stripes-control.toml", 10_000, "4,000 long slopes"),
        ("far-peg.toml", "pegs.toml", 10_000, "100,000 pegs, and one far from them"),
    ):
        paths = [f"benches/cliffs/{name}" if name.endswith(".toml") else name for name in (scene, control)]
        line = f"bench {' '.join(paths)} --balls {balls} --warmup 20 --steps 40 --repeats 3"
        ratios = sorted(step_ms(own) / step_ms(other) for own, other in (carom(line)["results"] for _ in range(5)))
        yield [f"`{scene}`", trouble, f"{balls:,}", f"`{control}`", f"{ratios[2]:.2f}"]


def piles() -> Rows:
    yield ["10,000 balls of `pile`", "ms a step"]
    ((_, rounds),) = peer_blocks("peers", "settle")
    ours, theirs, _ = sorted(([float(cell) for cell in row] for row in rounds), key=lambda row: row[2])[2]
    yield ["Its first 600 steps", figure(ours)]
    yield ["The same in Box2D, with four substeps and its sleep on", figure(theirs)]
    awake = carom("bench pile --no-settle --warmup 200 --steps 20")["results"][0]
    yield ["With `--no-settle`, from step 200", figure(step_ms(awake))]


def rain() -> Rows:
    yield ["The 100 balls", "Collisions a step", "Time over a step of `gas` at 100,000"]
    for line in output("cargo bench --quiet --no-default-features --bench rain").splitlines()[2:]:
        case, collisions, _, ratio = re.split(r"\s{2,}", line.strip())
        yield [case.capitalize(), collisions, figure(float(ratio))]


def broad_phases() -> Rows:
    yield ["Method", "20,000 balls", "200,000 balls"]
    columns: list[dict[tuple[str, int], str]] = []
    for balls in (20_000, 200_000):
        race = carom(f"broadphase crowd --balls {balls}")
        sizes = {grid["method"]: grid["best_cell_size"] for grid in race["grids"]}
        advised = [result for result in race["results"] if result["cell_size"] == sizes.get(result["method"])]
        columns.append({})
        for result in sorted(advised, key=lambda result: result["frame_ms"]["mean"]):
            size = f" ({result['cell_size']:g})" if result["cell_size"] else ""
            columns[-1][result["method"], result["threads"]] = figure(result["frame_ms"]["mean"]) + size
    for method, threads in columns[0]:
        name = f"`{method}`" + (f", {threads} threads" if threads > 1 else "")
        yield [name, *(column.get((method, threads), "") for column in columns)]


def crates() -> Rows:
    yield ["Frames", "`tuned`, ms", "parry", "packed_spatial_index", "broccoli"]
    for title, rows in peer_blocks("broad_phases"):
        best = [
            min(float(row[2]) for row in rows if row[0].startswith(name)) for name in ("parry", "packed", "broccoli")
        ]
        scene, balls, kind = title.split(", ")[:3]
        yield [f"`{scene}`, {int(balls.split()[0]):,}, {kind}", figure(float(rows[0][1])), *map(figure, best)]


TABLES: list[Callable[[], Rows]] = [
    engines,
    suite,
    scaling,
    phases,
    memory,
    frames,
    awkward,
    piles,
    rain,
    broad_phases,
    crates,
]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    names = [table.__name__ for table in TABLES]
    parser.add_argument("--only", nargs="+", choices=names, default=names, help="measure only these tables")
    wanted = parser.parse_args().only
    output("cargo build --release")
    for table in (table for table in TABLES if table.__name__ in wanted):
        header, *rows = table()
        lines = [f"| {' | '.join(row)} |" for row in (header, *rows)]
        print(f"## {table.__name__}\n", lines[0], "|---" * len(header) + "|", *lines[1:], "", sep="\n", flush=True)


if __name__ == "__main__":
    main()
