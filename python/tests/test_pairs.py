"""`overlapping_pairs` against a test of every pair."""

import carom
import numpy as np
import pytest


def every_pair(positions, radii):
    offsets, reach = positions[:, None] - positions, radii[:, None] + radii
    return np.argwhere(np.triu((offsets**2).sum(axis=2) <= reach**2, 1))


@pytest.mark.parametrize(("scale", "origin"), [(1, 0), (1e-10, 0), (1, -1e12), (1e12, 5)])
@pytest.mark.parametrize("seed", range(3))
def test_awkward_discs(scale, origin, seed):
    random = np.random.default_rng(seed)
    # On a lattice many just touch, and some coincide.
    positions = random.integers(0, 60, (1500, 2)) * scale + origin + 0.0
    radii = random.choice([0, 0.5, 1, 2.5, 40], 1500, p=[0.2, 0.4, 0.3, 0.098, 0.002]) * scale
    positions[7] = 1e16
    pairs = carom.overlapping_pairs(positions, radii, threads=1 + seed)
    assert len(pairs) > 1000 and pairs.dtype == np.int64 and np.array_equal(pairs, every_pair(positions, radii))


def test_a_large_lattice_with_a_giant():
    side = 700
    positions = np.stack(np.divmod(np.arange(side**2), side), axis=1)
    assert len(carom.overlapping_pairs(positions, 0.5)) == 2 * side * (side - 1)
    assert len(carom.overlapping_pairs(positions, np.r_[1e4, np.full(side**2 - 1, 0.4)])) == side**2 - 1


def test_no_discs_have_no_pairs():
    assert carom.overlapping_pairs([], 1).shape == carom.overlapping_pairs([(1, 1)], 1).shape == (0, 2)
