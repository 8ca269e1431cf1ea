"""Stands in for your own program: reads the boxes of `carom broadphase --boxes`, and writes the pairs for `--check`."""

import csv
import sys
from collections import defaultdict
from typing import NamedTuple


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float
    id: str


def main() -> None:
    frames: dict[str, list[Box]] = defaultdict(list)
    for row in csv.DictReader(sys.stdin):
        left, top, right, bottom = (float(row[edge]) for edge in Box._fields[:4])
        frames[row["frame"]].append(Box(left, top, right, bottom, row["id"]))

    pairs = csv.writer(sys.stdout, lineterminator="\n")
    pairs.writerow(["frame", "a", "b"])
    for frame, boxes in frames.items():
        open_boxes: list[Box] = []
        for box in sorted(boxes):
            open_boxes = [other for other in open_boxes if other.right >= box.left]
            for other in open_boxes:
                if other.top <= box.bottom and box.top <= other.bottom:
                    pairs.writerow([frame, other.id, box.id])
            open_boxes.append(box)


if __name__ == "__main__":
    main()
