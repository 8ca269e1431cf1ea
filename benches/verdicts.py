"""Runs `stress gas` or `broadphase crowd` many times, quietly or under load, to show how well its verdicts hold."""

import argparse
import json
import multiprocessing
import random
import subprocess
import time
from typing import Any

LONGEST_SPELL = 1.5


def spin_and_sleep(seed: int) -> None:
    draw = random.Random(seed).uniform
    while True:
        end = time.monotonic() + draw(0, LONGEST_SPELL)
        while time.monotonic() < end:
            pass
        time.sleep(draw(0, LONGEST_SPELL))


def setting(result: dict[str, Any]) -> str:
    return f"{result['method']}/{result['cell_size'] or result['threads']}"


def verdict(results: dict[str, Any]) -> str:
    if "best" in results:
        return f"{setting(results['best'])}, tied: {' '.join(setting(tied) for tied in results.get('tied', []))}"
    return f"{results['max_balls']} balls, range {results.get('range')}, too busy: {results.get('is_too_busy')}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=10)
    parser.add_argument("--load", type=int, default=0, help="how many other processes spin and sleep by turns")
    parser.add_argument("command", nargs="+", help="as in target/release/carom stress gas")
    arguments = parser.parse_args()
    for seed in range(arguments.load):
        multiprocessing.Process(target=spin_and_sleep, args=(seed,), daemon=True).start()
    for _ in range(arguments.runs):
        start = time.monotonic()
        out = subprocess.run([*arguments.command, "--json"], check=True, capture_output=True).stdout
        print(f"{time.monotonic() - start:5.1f} s  {verdict(json.loads(out))}", flush=True)


if __name__ == "__main__":
    main()
