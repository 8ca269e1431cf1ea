"""Times the loading and first picture of files of a million and of ten million balls: `large_files.py PATH/TO/carom`."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

SIZES = (1_000_000, 10_000_000)
ROUNDS = 3


def measure(command: list[str]) -> tuple[float, int]:
    """Returns the seconds that a command takes, and its peak memory in bytes, as Linux reports it."""
    start = time.perf_counter()
    child = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    if status != 0:
        sys.exit(f"this failed: {' '.join(command)}")
    return time.perf_counter() - start, 1024 * usage.ru_maxrss


def main() -> None:
    carom = sys.argv[1]
    print("file  balls       µs a ball  bytes a ball")
    for extension in ("snap", "csv", "xyz"):
        with tempfile.TemporaryDirectory() as folder:
            files = {balls: str(Path(folder, f"{balls}.{extension}")) for balls in SIZES}
            for balls, file in files.items():
                measure([carom, "run", "gas", "--balls", str(balls), "--steps", "1", "--save", file])
            picture = str(Path(folder, "picture.png"))
            # The sizes take turns, so that a machine whose speed drifts favours neither.
            rounds = [
                [measure([carom, "render", file, "-o", picture]) for file in files.values()] for _ in range(ROUNDS)
            ]
            for balls, runs in zip(SIZES, zip(*rounds, strict=True), strict=True):
                seconds, peak = min(runs)
                print(f"{extension:5} {balls:<11,} {1e6 * seconds / balls:<10.2f} {peak / balls:.0f}", flush=True)


if __name__ == "__main__":
    main()
