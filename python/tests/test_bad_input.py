"""A refusal names its cause, and changes nothing."""

import pickle

import carom
import numpy as np
import pytest

FREE = [(3, 3), (30, 3)]
MANY = np.stack(np.divmod(np.arange(400), 20), axis=1) * 0.2 + 1


def assign(name, value):
    return lambda world: setattr(world, name, value)


EDITS = [
    (lambda world: world.add_balls([(3, 3), (5, np.nan)]), ValueError, "positions, row 1: nan"),
    (lambda world: world.add_balls(np.ones((2, 5))), ValueError, "positions.*transpose"),
    (lambda world: world.add_balls([(3, 3), (5,)]), ValueError, "positions must have rows of one length"),
    (lambda world: world.add_balls("ab"), TypeError, "positions must be real"),
    (lambda world: world.add_balls(np.ones((1, 2), complex)), TypeError, "positions must be real"),
    (lambda world: world.add_balls(np.ma.masked_equal(FREE, 30)), ValueError, "positions has masked"),
    (lambda world: world.add_balls(np.broadcast_to(1.0, (10**13, 2))), carom.TooLargeError, "memory: positions"),
    (lambda world: world.add_balls([(3, 3), (10.5, 10)]), ValueError, "positions: row 1 overlaps the ball with id 0"),
    (lambda world: world.add_balls([(3, 3), (3, 4)]), ValueError, "row 1 overlaps row 0"),
    (lambda world: world.add_balls([*MANY, (22, 10)], radius=0.05), ValueError, "row 400.*id 1|id 1.*row 400"),
    (lambda world: world.add_balls([(3, 3), (-9, 3)]), ValueError, "row 1 lies beyond the left wall"),
    (lambda world: world.add_balls(FREE, radius=[1, -1]), ValueError, "row 1: its radius"),
    (lambda world: world.add_balls(FREE, radius=[1, 1, 1]), ValueError, r"radius must have the shape \(2,\)"),
    (lambda world: world.add_balls(FREE, mass=[1, 0]), ValueError, "row 1: its mass"),
    (lambda world: world.add_balls(FREE, [(0, 0), (1e20, 0)]), ValueError, "row 1: at its speed"),
    (lambda world: world.add_balls(FREE, name="=A1"), ValueError, "`name`"),
    (lambda world: world.add_balls(FREE, name=3), TypeError, "name must be a string"),
    (lambda world: world.add_balls(FREE, color="reddish"), ValueError, "colou?r"),
    (lambda world: world.add_swarm(5000), ValueError, "cannot fit"),
    (lambda world: world.add_swarm(10**12), ValueError, "too many"),
    (lambda world: world.add_swarm(5, radios=1), ValueError, "did you mean `radius`"),
    (lambda world: world.add_swarm(5, deviation=-1), ValueError, "`deviation`"),
    (lambda world: world.add_swarm(5, radius=object()), TypeError, "radius must be"),
    (lambda world: world.add_swarm(file="nowhere.csv"), FileNotFoundError, "nowhere.csv"),
    (lambda world: world.add_segment((10, 0), (10, 20)), ValueError, "ball 0 overlaps"),
    (lambda world: world.add_peg(4, 10, 1, repeat=(2, 1), spacing=(6, 0)), ValueError, "ball 0 overlaps"),
    (lambda world: world.add_segment((1, 0), (1, 2), temperature=-1), ValueError, "`temperature`"),
    (lambda world: world.add_peg(3, 3, 1, oscillate=(1, 2)), TypeError, "oscillate must be like"),
    (lambda world: world.add_rect(1, 2, 3), ValueError, "edges must be 4 numbers"),
    (lambda world: world.add_emitter((99, 3), rate=1, name="new"), ValueError, "outside the world"),
    (lambda world: world.add_emitter((3, 3)), ValueError, "`rate` is missing"),
    (lambda world: world.remove_balls([0, 7]), ValueError, "ids, row 1: no ball has the id 7"),
    (lambda world: world.remove_balls([0.5]), TypeError, "ids must be"),
    (lambda world: world.step(-1), ValueError, "steps must be from 0"),
    (lambda world: world.step(1.5), TypeError, "steps must be a whole"),
    (lambda world: world.advance(np.inf), ValueError, "seconds"),
    (lambda world: world.advance(1e300), ValueError, "seconds.*too many steps"),
    (lambda world: world.record(1e12), carom.TooLargeError, "a recording of"),
    (lambda world: world.record(1, every=0), ValueError, "every"),
    (lambda world: world.record(1, only="gas"), ValueError, "no balls are named 'gas'"),
    (lambda world: world.image(10**6), ValueError, "size must be from 1"),
    (lambda world: world.save("a.png"), ValueError, "must end in"),
    (lambda world: world.save("no/such/folder/a.snap"), FileNotFoundError, "a.snap"),
    (assign("velocities", [(1, 1), (np.inf, 0)]), ValueError, "velocities, row 1"),
    (assign("velocities", [(1, 1), (1e40, 0)]), ValueError, "velocities, row 1"),
    (assign("velocities", np.ones((3, 2))), ValueError, r"velocities must have the shape \(2, 2\)"),
    (assign("positions", (5, 5)), ValueError, "positions: row . overlaps row ."),
    (assign("radii", 7), ValueError, "radii: row . overlaps row ."),
    (assign("masses", [1, -1]), ValueError, "masses, row 1"),
    (assign("restitution", 2), ValueError, "restitution"),
    (assign("dt", 0), ValueError, "dt"),
    (assign("gravity", 9.8), ValueError, "gravity must be two numbers"),
]


@pytest.mark.parametrize(("edit", "kind", "message"), EDITS, ids=[message for *_, message in EDITS])
def test_a_bad_edit(edit, kind, message, box):
    before = pickle.dumps(box)
    with pytest.raises(kind, match=message):
        edit(box)
    assert pickle.dumps(box) == before


CALLS = [
    (lambda: carom.load("gass"), ValueError, "did you mean `gas`"),
    (lambda: carom.load("nowhere.toml"), FileNotFoundError, "nowhere.toml"),
    (lambda: carom.load("nowhere.snap"), FileNotFoundError, "nowhere.snap"),
    (lambda: carom.load(3), TypeError, "scene must be"),
    (lambda: carom.load("gas", balls=-1), ValueError, "balls"),
    (lambda: carom.load("gas", threads=0), ValueError, "threads"),
    (lambda: carom.World(size=(0, 1)), ValueError, "size"),
    (lambda: carom.World(restitution=1.5), ValueError, "restitution"),
    (lambda: carom.World(periodic="yes"), (TypeError, ValueError), "periodic"),
    (lambda: carom.overlapping_pairs(FREE, [1, -1]), ValueError, "radii, row 1"),
    (lambda: carom.overlapping_pairs([(0, 0), (1e300, 0)], 1), ValueError, "row 1"),
    (lambda: carom.overlapping_pairs(np.zeros((10**6, 2)), 1), carom.TooLargeError, "near pairs"),
]


@pytest.mark.parametrize(("call", "kind", "message"), CALLS, ids=[message for *_, message in CALLS])
def test_a_bad_call(call, kind, message):
    with pytest.raises(kind, match=message):
        call()


def test_a_files_faults_and_notes_are_told_in_pythons_terms(tmp_path):
    path = tmp_path / "balls.csv"
    path.write_text("x,y\n5,5\n6,5\n20,20\n")
    with pytest.raises(ValueError, match="`radius=`"):
        carom.load(path)
    with pytest.raises(ValueError, match=r"line \d.*`separate=True`"):
        carom.load(path, radius=1)
    with pytest.warns(UserWarning, match="its world is"):
        assert carom.load(path, radius=1, separate=True).max_overlap < 1e-3


def test_a_damaged_pickle_is_refused(box):
    sound = pickle.dumps(box)
    place = sound.index(b"CAROMSNP") + 100
    with pytest.raises(ValueError, match="damaged"):
        pickle.loads(sound[:place] + b"?" + sound[place + 1 :])
