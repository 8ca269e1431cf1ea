"""Stands in for your own game: writes half a second of a battle to game.csv, and its walls to walls.csv."""

import csv
import math
import random
from pathlib import Path

FRAMES, DT, SIDE = 15, 1 / 30, 4000
# For each layer: how many units, their radius and speed, and for how many frames one lives.
LAYERS = {"enemy": (1500, 12, 60, FRAMES), "bullet": (4000, 2, 900, 6), "coin": (500, 6, 0, FRAMES)}


def main() -> None:
    draw = random.Random(1).uniform
    with Path("walls.csv").open("w", newline="") as file:
        walls = csv.writer(file)
        walls.writerow(["id", "left", "top", "right", "bottom"])
        for wall in range(300):
            left, top = round(draw(0, SIDE)), round(draw(0, SIDE))
            width, height = (200, 16) if wall % 2 else (16, 200)
            walls.writerow([f"wall{wall}", left, top, left + width, top + height])

    with Path("game.csv").open("w", newline="") as file:
        units = csv.writer(file)
        units.writerow(["frame", "id", "layer", "x", "y", "vx", "vy", "radius"])
        for layer, (count, radius, speed, life) in LAYERS.items():
            for unit in range(count):
                x, y, angle = draw(0, SIDE), draw(0, SIDE), draw(0, math.tau)
                vx, vy, born = speed * math.cos(angle), speed * math.sin(angle), unit % (FRAMES - life + 1)
                for age in range(life):
                    motion = (round(value, 2) for value in (x + vx * age * DT, y + vy * age * DT, vx, vy))
                    units.writerow([born + age, f"{layer}{unit}", layer, *motion, radius])


if __name__ == "__main__":
    main()
