"""The equation of state and the diffusion constant of hard discs, from the files that docs/guides/numpy.md makes."""

import json
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

# In a row of the trace, x and y follow the species, and the images follow the masses.
PLACE_AND_IMAGE_COLUMNS = (1, 2, 14, 15)


def unwrapped_paths(trace: Path, size: NDArray[np.float64]) -> tuple[NDArray[np.float64], float]:
    """Returns the places by frame, disc and axis, and the seconds between two frames."""
    lines = trace.read_text().splitlines()
    times = [float(line.split("Time=")[1]) for line in lines if "Time=" in line]
    rows = np.loadtxt([line for line in lines if line.startswith("X ")], usecols=PLACE_AND_IMAGE_COLUMNS)
    frames = rows.reshape(len(times), -1, 4)
    return frames[:, :, :2] + frames[:, :, 2:] * size, times[1] - times[0]


def main() -> None:
    run = json.loads(Path("run.json").read_text())
    size = np.array([run["width"], run["height"]])
    fraction = run["balls"] * np.pi / size.prod()  # The discs have radius 1.

    series = np.genfromtxt("series.csv", delimiter=",", names=True)
    z = series["pressure"].mean() * size.prod() / series["energy"].mean()
    henderson = (1 + fraction**2 / 8) / (1 - fraction) ** 2
    print(f"Z = {z:.3f} at area fraction {fraction:.2f}, where Henderson gives {henderson:.3f}")

    paths, interval = unwrapped_paths(Path("paths.xyz"), size)
    lags = np.arange(round(1 / interval), round(5 / interval))
    squared = [((paths[lag:] - paths[:-lag]) ** 2).sum(axis=2).mean() for lag in lags]
    slope = np.polyfit(lags * interval, squared, 1)[0]
    print(f"D = {slope / 4:.1f} square units a second")


if __name__ == "__main__":
    main()
