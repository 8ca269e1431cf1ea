"""Reading, setting, adding and removing balls."""

from fractions import Fraction

import carom
import numpy as np
import pytest

PLACES = np.array([[2, 3], [8, 9], [14, 5]])
FORMS = {
    "list": PLACES.tolist(),
    "fractions": [[Fraction(int(number)) for number in row] for row in PLACES],
    "transposed": PLACES.T.copy().T.astype(float, order="F"),
    "strided": np.repeat(PLACES.astype(float), 3, axis=1)[:, ::3],
    "reversed": PLACES[::-1].astype(float)[::-1],
    "unaligned": np.frombuffer(b"\0" + PLACES.astype(float).tobytes(), offset=1).reshape(3, 2),
    **{kind: PLACES.astype(kind) for kind in ["u1", "i4", "f2", "f4", ">f8", "longdouble"]},
}


@pytest.mark.parametrize("form", FORMS)
def test_any_real_array_is_taken(form):
    world = carom.World((20, 20))
    assert world.add_balls(FORMS[form], FORMS[form]).tolist() == [0, 1, 2]
    assert np.array_equal(world.positions, PLACES) and np.array_equal(world.velocities, PLACES)
    assert carom.overlapping_pairs(FORMS[form], 4).tolist() == [[1, 2]]


def test_one_value_stands_for_all():
    world = carom.World((20, 20))
    world.add_balls(PLACES, (1, 2), radius=0.5)
    world.add_balls((17, 17), radius=[2], mass=7)
    assert world.velocities.tolist() == [[1, 2]] * 3 + [[0, 0]]
    assert (world.radii.tolist(), world.masses.tolist()) == ([0.5] * 3 + [2], [0.25] * 3 + [7])
    world.velocities, world.masses, world.radii = 3, 2, 1
    assert (world.energy, world.radii.tolist()) == (72, [1] * 4)


@pytest.mark.parametrize("name", ["positions", "velocities", "unwrapped", "ids", "radii", "masses", "asleep"])
def test_what_was_read_never_changes_and_cannot_be_written(name, gas):
    array = getattr(gas, name)
    kept = array.copy()
    with pytest.raises(ValueError, match="read-only"):
        array[0] = 1
    with pytest.raises(ValueError, match="WRITEABLE"):
        array.flags.writeable = True
    gas.step(3)
    gas.remove_balls([0])
    gas.velocities = 0
    assert np.array_equal(array, kept) and len(getattr(gas, name)) == 499


def test_a_write_in_place_or_to_a_wrong_name_raises(gas):
    with pytest.raises(ValueError, match="read-only"):
        gas.velocities *= 2
    with pytest.raises(AttributeError):
        gas.velocity = 0


def test_setting_velocities_scales_the_energy_and_wakes_a_pile(gas):
    energy = gas.energy
    gas.velocities = 2 * gas.velocities
    gas.step(10)
    assert gas.energy == pytest.approx(4 * energy, rel=1e-12)
    pile = carom.load("pile", balls=100)
    pile.advance(30)
    pile.velocities = pile.velocities
    assert pile.asleep.all()
    height = pile.positions[:, 1].mean()
    pile.velocities = (0, -20)
    pile.step(3)
    assert pile.positions[:, 1].mean() < height - 0.3


@pytest.mark.parametrize("count", [3, 1000])
def test_ids_outlive_removal_and_are_not_used_again(count):
    world = carom.World((100, 100), periodic=True)
    world.add_balls(PLACES / 10 + 90, radius=0.1, name="old")
    world.remove_balls([2, 0])
    places = np.stack(np.divmod(np.arange(count), 40), axis=1) * 2.0 - 1
    ids = world.add_balls(places, radius=0.5, name="new")
    assert ids.tolist() == list(range(3, 3 + count)) and np.array_equal(world.ids[world.named("new")], ids)
    assert np.array_equal(world.unwrapped[world.rows(ids)], places) and (world.positions >= 0).all()
    world.remove_balls(world.named("new"))
    assert world.ids.tolist() == [1] and world.add_swarm(2).tolist() == [3 + count, 4 + count]


def test_swarms_are_placed_around_what_is_there_and_differ(gas):
    gas.step(5)
    before = gas.positions
    first, second = gas.add_swarm(50, radius=0.5), gas.add_swarm(50, radius=0.5)
    assert np.array_equal(gas.positions[:500], before) and gas.max_overlap < 1e-9
    assert not np.isin(gas.velocities[first], gas.velocities[second]).any()


def test_unwrapped_paths_go_on_through_a_seam():
    world = carom.World((10, 10), periodic=True)
    world.add_balls((5, 5), (30, -12))
    world.advance(1)
    assert world.unwrapped[0] == pytest.approx([35, -7]) and world.positions[0] == pytest.approx([5, 3])
    world.positions = (6, 3)
    assert world.unwrapped.tolist() == [[36, -7]]


def test_an_empty_world_has_empty_arrays():
    world = carom.World()
    assert world.add_balls([]).shape == (0,) and world.positions.shape == (0, 2)
    world.velocities = world.velocities
    assert world.step(2).total == 0 and world.record(1, 0.5).positions.shape == (3, 0, 2)
    assert repr(world) == "<carom.World: 0 balls in 800 by 400, at 1.03333 s>"
