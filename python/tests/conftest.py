import json
import re
import subprocess
from pathlib import Path

import carom
import pytest

ROOT = Path(__file__).parents[2]


@pytest.fixture
def root():
    return ROOT


@pytest.fixture
def command():
    """Gives the JSON of `carom run`."""

    def run(*words):
        return json.loads(subprocess.check_output([ROOT / "target/debug/carom", "run", *map(str, words), "--json"]))

    return run


@pytest.fixture
def blocks():
    """Gives the code blocks that a page has in one language."""
    return lambda page, language: re.findall(f"```{language}\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)


@pytest.fixture
def gas():
    return carom.load("gas", balls=500)


@pytest.fixture
def box():
    """Two balls that meet head-on after a second."""
    world = carom.World(size=(40, 20))
    world.add_balls([(10, 10), (22, 10)], [(5, 0), (-5, 0)])
    return world
