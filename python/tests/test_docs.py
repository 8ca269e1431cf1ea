"""The code in the docs and the notebook, run as it is printed."""

import json
import os
import subprocess
import sys
import venv

import nbformat
import pytest
from matplotlib.image import imread
from nbclient import NotebookClient


def output_of(code, folder, python=sys.executable):
    return subprocess.check_output([python, "-W", "error", "-c", "".join(code)], cwd=folder, text=True)


def test_the_readme_installs_runs_and_draws_in_a_fresh_environment(blocks, root, tmp_path):
    venv.create(tmp_path / "fresh", with_pip=True)
    programs = tmp_path / "fresh/bin"
    (install,) = [block for block in blocks("README.md", "sh") if block.startswith("pip install")]
    environment = os.environ | {"PATH": f"{programs}{os.pathsep}{os.environ['PATH']}"}
    subprocess.run(install, shell=True, cwd=root, env=environment, check=True)
    assert float(output_of(blocks("README.md", "python"), tmp_path, programs / "python")) > 20
    assert imread(tmp_path / "gas.png").std() > 0.1


def test_the_manual_runs(blocks, tmp_path):
    output_of(blocks("docs/python.md", "python"), tmp_path)
    assert (tmp_path / "end.snap").exists()


def test_the_guide_prints_what_it_shows_and_agrees_with_theory(blocks, tmp_path):
    printed = output_of(blocks("docs/guides/numpy.md", "python"), tmp_path)
    assert [printed] == blocks("docs/guides/numpy.md", "text")
    # Kolafa and Rottner's fit gives 2.829.
    assert float(printed[4:9]) == pytest.approx(2.829, rel=0.005)


def test_the_notebook_plots_and_agrees_with_theory(root, tmp_path):
    notebook = nbformat.read(root / "examples/hard_discs.ipynb", as_version=4)
    NotebookClient(notebook, resources={"metadata": {"path": tmp_path}}).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert sum("image/png" in output.get("data", {}) for output in outputs) == 3
    z, d = (json.loads(output.text.split(":")[1]) for output in outputs if output.get("name") == "stdout")
    assert z == pytest.approx([1] * 7, abs=0.015)
    assert d[0] == pytest.approx(1, abs=0.15) and all(1 < ratio < 1.7 for ratio in d[1:])
