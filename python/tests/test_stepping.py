"""Time, collisions, recordings, obstacles and emitters."""

import pickle

import carom
import numpy as np
import pytest


def test_advance_makes_up_for_its_rounding_and_time_survives_a_new_dt(box, tmp_path):
    for _ in range(100):
        box.advance(0.01)
    box.dt = 0.5
    box.step(2)
    assert (box.steps, box.time) == (62, pytest.approx(2))
    box.save(tmp_path / "box.snap")
    assert pickle.loads(pickle.dumps(box)).time == carom.load(tmp_path / "box.snap", dt=3).time == box.time


def test_collisions_are_listed_on_the_worlds_clock(box):
    box.advance(0.5)
    hits = box.advance(4, collisions=True).collisions
    assert (hits.kind.tolist(), hits.ball.tolist(), hits.other.tolist()) == (["ball", "wall"], [0, 0], [1, 0])
    assert hits.time == pytest.approx([1, 3.8]) and hits.impulse == pytest.approx([10, 10])
    assert hits.point == pytest.approx(np.array([[16, 10], [0, 10]])) and hits.normal.tolist() == [[-1, 0], [1, 0]]


def test_the_impulses_add_up_to_each_balls_change_of_momentum(gas):
    gas.remove_balls(range(0, 500, 3))
    before, counts = gas.velocities, gas.step(200, collisions=True)
    hits, change = counts.collisions, np.zeros((len(gas), 2))
    kicks, are_pairs = hits.impulse[:, None] * hits.normal, hits.kind == "ball"
    np.add.at(change, gas.rows(hits.ball), kicks)
    np.add.at(change, gas.rows(hits.other[are_pairs]), -kicks[are_pairs])
    assert len(hits) == counts.total > 1000 and (np.diff(hits.time) >= 0).all()
    assert np.allclose(before + change, gas.velocities)


def test_a_recording_has_the_frames_of_plain_steps(gas):
    chosen, twin = gas.add_swarm(10, name="tracer"), gas.copy()
    trace = gas.record(2, every=0.5, only="tracer")
    assert trace.times == pytest.approx([0, 0.5, 1, 1.5, 2]) and np.array_equal(trace.ids, chosen)
    for positions, velocities in zip(trace.positions, trace.velocities, strict=True):
        assert np.array_equal(positions, twin.positions[chosen]) and np.array_equal(velocities, twin.velocities[chosen])
        twin.advance(0.5)
    assert gas.steps == 120 and not trace.positions.flags.writeable


def test_a_recording_follows_balls_that_come_and_go():
    world = carom.World((30, 10))
    emitter = world.add_emitter((2, 5), rate=2, velocity=(10, 0), deviation=0, name="drop")
    world.add_segment((23, 0), (23, 10), absorb=True)
    trace = world.record(6, every=0.25, only="drop")
    assert trace.ids.tolist() == list(range(emitter.made)) and (emitter.made, emitter.waiting) == (12, 0)
    assert trace.positions[2:10, 0, 0] == pytest.approx(np.arange(2, 22, 2.5))
    assert np.isnan(trace.positions[:2, 0]).all() and np.isnan(trace.positions[11:, 0]).all()
    emitter.remove()
    assert world.advance(3).emitted == 0 and len(world) == 0


def test_progress_is_shown_or_reported(gas, capsys):
    reports = []
    gas.record(1, 0.5, progress=lambda *report: reports.append(report))
    gas.step(7, progress=True)
    assert reports[-1] == (60, 60) and reports == sorted(reports) and "7/7" in capsys.readouterr().err


def test_an_obstacle_is_steered_and_stays_itself_when_others_go():
    world = carom.World((100, 10))
    world.add_balls((50, 5))
    other, bat = world.add_peg(90, 1, 0.5), world.add_segment((10, 0), (10, 10), name="bat")
    other.remove()
    bat.velocity = (40, 0)
    hits = world.advance(1, collisions=True).collisions
    assert world.velocities.tolist() == [[80, 0]] and hits.on(bat).tolist() == [True]
    assert bat == world.obstacle("bat") and bat.position == pytest.approx((50, 5))
    twin, twins_bat = pickle.loads(pickle.dumps((world, bat)))
    twins_bat.velocity, twins_bat.absorb = (0, 0), True
    assert twin.advance(2).absorbed == 1 and (bat.velocity, bat.absorb) == ((40, 0), False)
    with pytest.raises(ValueError, match="removed"):
        other.velocity = (1, 0)


def test_the_hits_on_an_obstacle_stay_its_own_when_obstacles_go_and_come():
    world = carom.World((200, 100))
    walls = [world.add_segment(x, 0, x, 100) for x in (30, 100)] + [world.add_rect(150, 0, 151, 100)]
    world.add_swarm(100)
    hits = world.copy().advance(10, collisions=True).collisions
    expected = [np.abs(hits.point[:, 0] - x) < 0.6 for x in (30, 100, 150.5)]
    walls[0].remove()
    for wall, near in zip(walls, expected, strict=True):
        assert hits.on(wall).any() and np.array_equal(hits.on(wall), near & np.isin(hits.kind, ["rect", "segment"]))
    assert not hits.on(world.add_peg(-9, -9, 1)).any()
    with pytest.raises(ValueError, match="another world"):
        hits.on(carom.World().add_peg(9, 9, 1))
    with pytest.raises(TypeError, match="must be an Obstacle"):
        hits.on("piston")


def test_setting_one_part_of_a_movement_keeps_the_others():
    world = carom.World((200, 100))
    peg = world.add_peg(100, 50, 1, velocity=(-2, 0), oscillate={"amplitude": (0, 3), "frequency": 0.25}, until=2)
    world.advance(1)
    peg.velocity = (-4, 0)
    assert (peg.until, peg.oscillate["phase"]) == pytest.approx((1, 0.25))
    world.advance(20)
    assert peg.position == pytest.approx((94, 50)) and (peg.velocity, peg.oscillate, peg.until) == ((0, 0), None, None)
    peg.oscillate = {"amplitude": (5, 0), "frequency": 0.25}
    world.advance(1)
    peg.oscillate, peg.velocity, peg.until = None, (0, 1), 3
    world.advance(20)
    assert peg.position == pytest.approx((99, 53))


def test_an_obstacle_changes_its_own_parts_and_no_others():
    world = carom.World((200, 100))
    plain = world.add_peg(10, 10, 1, repeat=(3, 1), spacing=(10, 0))
    soft = world.add_peg(10, 20, 1, repeat=(3, 1), spacing=(10, 0), restitution=0.5)
    first, *_, last = world.obstacles
    first.absorb = True
    assert [own.absorb for own in world.obstacles] == [True, False, False, False] and last == soft
    first.remove()
    plain.velocity = (1, 0)
    assert [len(own.ends) for own in world.obstacles] == [2, 3]
    plain.remove()
    assert world.obstacles == [soft]
    with pytest.raises(ValueError, match="has been removed"):
        plain.remove()


def test_a_full_world_warns_once_and_loses_nothing():
    world = carom.World(max_balls=5)
    world.add_emitter((5, 5), (5, 395), rate=100)
    with pytest.warns(UserWarning, match="max_balls of 5"):
        world.advance(1)
    world.advance(1)
    assert len(world) == 5


def test_a_wedge_raises_and_leaves_a_whole_step():
    world = carom.World((2, 10))
    world.add_balls((1, 5), (3, 0))
    with pytest.raises(carom.WedgeError, match="ball 0"):
        world.step()
    assert (world.steps, world.velocities.tolist()) == (0, [[3, 0]])
