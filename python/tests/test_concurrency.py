"""Threads, processes and Ctrl-C."""

import multiprocessing
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import carom
import pytest

# Only a hang takes this many seconds.
PATIENCE = 120


def checksum_after(world, steps=10):
    world.step(steps)
    assert len(carom.overlapping_pairs(world.positions, 1.5)) > 0
    return world.checksum


def test_threads_step_their_own_worlds_or_share_one():
    start = carom.load("gas", balls=20_000)
    expected, shared = checksum_after(start.copy(), 12), start.copy()
    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(lambda _: checksum_after(start.copy(), 12), range(4))) == {expected}
        list(pool.map(lambda _: checksum_after(shared, 1), range(12)))
    assert shared.checksum == expected


def test_python_goes_on_during_a_step():
    world = carom.load("gas", balls=20_000, dt=2)
    # With no switch by the clock, this thread runs again only once the other lets go of Python's lock.
    interval = sys.getswitchinterval()
    sys.setswitchinterval(PATIENCE)
    try:
        stepper = threading.Thread(target=world.step)
        stepper.start()
        was_stepping = stepper.is_alive()
    finally:
        sys.setswitchinterval(interval)
    stepper.join()
    assert was_stepping and world.steps == 1


@pytest.mark.filterwarnings("ignore:.*multi-threaded:DeprecationWarning")
@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_processes_step_worlds_after_their_parent_has(method):
    world = carom.load("gas", balls=40_000)
    expected = checksum_after(world.copy())
    with multiprocessing.get_context(method).Pool(2) as pool:
        assert pool.map_async(checksum_after, [world] * 2).get(PATIENCE) == [expected] * 2


@pytest.mark.filterwarnings("ignore:.*multi-threaded:DeprecationWarning")
def test_a_forked_child_goes_on_with_the_world_that_it_inherits():
    world = carom.load("gas", balls=40_000)
    expected = checksum_after(world.copy())
    child = multiprocessing.get_context("fork").Process(target=lambda: sys.exit(checksum_after(world) != expected))
    child.daemon = True
    child.start()
    child.join(PATIENCE)
    assert child.exitcode == 0


INTERRUPTED = """
import os, signal, sys, threading, carom
world = carom.load("gas", balls=20_000, dt=float(sys.argv[1]))
twin = world.copy()
signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job starts with it ignored.
threading.Timer(0.5, os.kill, [os.getpid(), signal.SIGINT]).start()
try:
    world.step(10**9)
except KeyboardInterrupt:
    twin.step(world.steps)
    print(world.checksum == twin.checksum, world.steps)
"""


@pytest.mark.parametrize("dt", [0.01, 1e5])
def test_ctrl_c_leaves_a_whole_step_however_long_one_is(dt):
    words = [sys.executable, "-c", INTERRUPTED, str(dt)]
    is_whole, steps = subprocess.check_output(words, text=True, timeout=PATIENCE).split()
    assert is_whole == "True" and (dt < 1 or steps == "0")


INTERRUPTED_PLACING = """
import os, signal, threading, carom
world = carom.World((2540, 2540))
signal.signal(signal.SIGINT, signal.default_int_handler)
threading.Timer(0.2, os.kill, [os.getpid(), signal.SIGINT]).start()
try:
    world.add_swarm(400_000, radius=(1, 2.9))
except KeyboardInterrupt:
    print(len(world))
"""


def test_ctrl_c_while_a_dense_swarm_is_placed_adds_no_ball():
    assert subprocess.check_output([sys.executable, "-c", INTERRUPTED_PLACING], text=True, timeout=PATIENCE) == "0\n"
