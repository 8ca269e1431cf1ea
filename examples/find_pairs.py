"""Stands in for your own program: reads the boxes of `carom broadphase --boxes`, and writes the pairs for `--check`."""

import argparse
import csv
import sys
import time
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float
    id: str
    layer: str


def sweep(boxes: list[Box], may_pair: Callable[[str, str], bool]) -> list[tuple[str, str]]:
    pairs: list[tuple[str, str]] = []
    open_boxes: list[Box] = []
    for box in sorted(boxes):
        open_boxes = [other for other in open_boxes if other.right >= box.left]
        touching = (other for other in open_boxes if other.top <= box.bottom and box.top <= other.bottom)
        pairs.extend((other.id, box.id) for other in touching if may_pair(other.layer, box.layer))
        open_boxes.append(box)
    return pairs


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pairs", help="the layers that pair, as in bullet:enemy,enemy:static")
    parser.add_argument("--times", type=Path, help="write frame,ms to this file")
    arguments = parser.parse_args()
    wanted = set(arguments.pairs.split(",")) if arguments.pairs else None

    def may_pair(a: str, b: str) -> bool:
        return not a == b == "static" if wanted is None else f"{a}:{b}" in wanted or f"{b}:{a}" in wanted

    frames: dict[str, list[Box]] = defaultdict(list)
    for row in csv.DictReader(sys.stdin):
        left, top, right, bottom = (float(row[edge]) for edge in Box._fields[:4])
        frames[row["frame"]].append(Box(left, top, right, bottom, row["id"], row.get("layer", "")))

    out, times = csv.writer(sys.stdout, lineterminator="\n"), ["frame,ms\n"]
    out.writerow(["frame", "a", "b"])
    for frame, boxes in frames.items():
        start = time.perf_counter()
        pairs = sweep(boxes, may_pair)
        times.append(f"{frame},{1000 * (time.perf_counter() - start)}\n")
        out.writerows((frame, a, b) for a, b in pairs)
    if arguments.times:
        arguments.times.write_text("".join(times))


if __name__ == "__main__":
    main()
