"""Compares the heating of the scene `piston` with theory. docs/guides/adiabat.md has the command that makes its input."""

import numpy as np
from numpy.typing import NDArray

Column = NDArray[np.float64]
WIDTH, HEIGHT, SPEED, RADIUS = 300, 150, 10, 1


def compressibility(fraction: Column) -> Column:
    """Henderson's equation of state."""
    return (1 + fraction**2 / 8) / (1 - fraction) ** 2


def main() -> None:
    series = np.genfromtxt("piston.csv", delimiter=",", names=True)
    energy, dt = series["energy"], series["time"][0]
    area = (WIDTH - SPEED * series["time"]) * HEIGHT
    fraction = series["balls"] * np.pi * RADIUS**2 / area

    # Along an adiabat, d ln T = -Z d ln A.
    theory = np.exp(np.cumsum(-compressibility(fraction) * np.diff(np.log(area), prepend=np.log(area[0]))))
    measured_z = series["impulse_piston"] / (dt * HEIGHT) * area / energy

    print("area fraction   T / T0   theory       Z   theory")
    for part in np.array_split(np.arange(len(series)), 4):
        heating = (energy[part] / energy[0]).mean(), theory[part].mean()
        z = measured_z[part].mean(), compressibility(fraction[part]).mean()
        print(f"{fraction[part].mean():13.3f} {heating[0]:8.2f} {heating[1]:8.2f} {z[0]:7.2f} {z[1]:8.2f}")


if __name__ == "__main__":
    main()
