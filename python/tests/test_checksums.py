"""The package is the command's engine."""

import copy
import pickle

import carom
import numpy as np
import pytest


@pytest.mark.parametrize("name", carom.scenes())
def test_a_built_in_scene_has_the_commands_checksum_even_if_pickled_half_way(name, command):
    world, expected = carom.load(name), command(name, "--steps", 40)
    first = world.step(20)
    others = [pickle.loads(pickle.dumps(world)), world.copy(), copy.deepcopy(world)]
    for own in [world, *others]:
        second = own.step(20)
        assert (own.checksum, len(own), own.energy) == (expected["checksum"], expected["balls"], expected["energy_end"])
        assert first.ball + second.ball == expected["collisions"]["ball"]
        assert np.array_equal(own.ids, world.ids)


@pytest.mark.parametrize("threads", [1, 3])
def test_the_options_of_load_are_the_commands(threads, command):
    world = carom.load("convection", balls=1e3, seed=7, dt=0.02, threads=threads)
    world.advance(0.5)
    assert (
        world.checksum == command("convection", "--balls", 1000, "--seed", 7, "--dt", 0.02, "--time", 0.5)["checksum"]
    )


@pytest.mark.filterwarnings("ignore:.*its world is")
@pytest.mark.parametrize("extension", ["snap", "toml", "csv", "xyz"])
def test_what_is_saved_opens_alike_in_both(extension, gas, tmp_path, command):
    path = tmp_path / f"é {extension}.{extension}"
    gas.step(5)
    gas.save(path)
    opened = carom.load(path)
    assert np.array_equal(opened.velocities, gas.velocities)
    opened.step(5)
    assert opened.checksum == command(path, "--steps", 5)["checksum"]


def test_every_released_snapshot_opens(root, command):
    paths = sorted((root / "tests/released").rglob("*.snap"))
    assert len(paths) >= 5
    for path in paths:
        world = carom.load(path)
        world.step(3)
        assert world.checksum == command(path, "--steps", 3)["checksum"], path


def test_a_world_that_is_built_by_calls_is_that_of_the_same_scene_file(tmp_path, command):
    (tmp_path / "a.toml").write_text("""
        world = { width = 90, height = 60, gravity = [0, 9], restitution = 0.9, periodic = [true, false], seed = 5 }
        rect = [{ left = 10, top = 40, right = 20, bottom = 42, oscillate = { amplitude = [0, 1], frequency = 2 } }]
        segment = [{ from = [0, 60], to = [45, 60], temperature = 90 }, { from = [45, 60], to = [90, 60], absorb = true }]
        peg = [{ x = 50, y = 30, radius = 2, repeat = [3, 2], spacing = [9, 9], velocity = [1, 0] }]
        emitter = [{ from = [5, 2], to = [30, 2], rate = 20, radius = [0.5, 1] }]
        swarm = [{ count = 300, deviation = 20 }]
    """)
    world = carom.World((90, 60), (0, 9), 0.9, periodic=(True, False), seed=5)
    world.add_rect(10, 40, 20, 42, oscillate={"amplitude": (0, 1), "frequency": 2})
    world.add_segment((0, 60), (45, 60), temperature=90)
    world.add_segment(np.array([(45, 60), (90, 60)]), absorb=True)
    world.add_peg((50, 30), radius=2, repeat=(3, 2), spacing=(9, 9), velocity=np.array([1, 0]))
    world.add_emitter((5, 2), (30, 2), rate=20, radius=(0.5, 1))
    world.add_swarm(count=300, deviation=20)
    counts = world.step(100)
    assert counts.absorbed > 0 and counts.emitted > 0
    assert world.checksum == command(tmp_path / "a.toml", "--steps", 100)["checksum"]
