"""Runs that the release of format 2 left half done. A change that breaks them needs a migration."""

import shutil
from pathlib import Path

import pytest

import packer
from packer import ExactCover, Puzzle
from packer.runs.run import Run
from packer.runs.store import Store

ONE_SIDED = "one-sided pentominoes"


def queens(size, tag="", copies=None):
    """The options and the secondary items. With `copies`, each item is so many."""
    options = [
        [f"{tag}r{r}", f"{tag}c{c}", f"{tag}a{r + c}", f"{tag}b{r - c}"]
        for r in range(size)
        for c in range(size)
    ]
    secondary = [item for option in options for item in option[2:]]
    if copies is None:
        return options, secondary
    copied = [[(item, n) for item in option for n in range(copies)] for option in options]
    return copied, [(item, n) for item in secondary for n in range(copies)]


def two_boards():
    (options, secondary), (more_options, more_secondary) = queens(12, "x"), queens(13, "y")
    return ExactCover(options + more_options, secondary + more_secondary)


def exported():
    packer.export(Puzzle(frame="5x18", pieces=ONE_SIDED), out="strip.dlx")
    return "strip.dlx"


def tetrominoes(count):
    return {"set": "tetrominoes", "count": count}


COUNTS = {
    "side-by-side": (lambda: Puzzle(frame="6x8", pieces=tetrominoes("any")), {"solver": "dlx"}),
    "small-memory": (lambda: Puzzle(frame="6x8", pieces=tetrominoes([0, 4])), {"memory": "1M"}),
    "split": (lambda: Puzzle(frame="5x18", pieces=ONE_SIDED), {"memory": "12M"}),
    "modulo": (
        lambda: Puzzle(
            frame="4x60", pieces=[{"set": "dominoes", "count": "any"}, tetrominoes([0, 2])]
        ),
        {},
    ),
    "lists": (
        lambda: Puzzle(frames=["4x5", "5x4", "3x5"], pieces=ONE_SIDED, subset=True),
        {"solver": "dlx"},
    ),
    "parts": (two_boards, {}),
    "reduced": (lambda: ExactCover(*queens(13, copies=4)), {}),
    "matrix-on-graph": (exported, {"solver": "frontier"}),
}


@pytest.fixture
def resume(monkeypatch):
    """It copies a stored run to "run". The test fails unless one of its searches goes on."""
    stored_stages, resumed_stages = [], []
    real_stage = Run.stage

    def watched_stage(run, name, *arguments):
        resumed_stages.append(run.plan.scope + name)
        return real_stage(run, name, *arguments)

    def copy(name):
        shutil.copytree(Path(__file__).parents[1] / "stored" / "format-2" / name, "run")
        plan = Store(Path("run")).load()["plan"]
        stored_stages.extend(
            path for path, value in plan.items() if isinstance(value, dict) and value.get("units")
        )
        monkeypatch.setattr(Run, "stage", watched_stage)

    yield copy
    assert set(stored_stages) & set(resumed_stages)


@pytest.mark.parametrize("name", COUNTS)
def test_a_count_goes_on(resume, name):
    problem, options = COUNTS[name]
    expected = packer.count(problem()).figures
    resume(name)
    assert packer.count(problem(), run="run", **options).figures == expected


def test_sets_go_on_with_the_lists_that_they_began(resume):
    optional = {"set": "pentominoes", "count": [0, 1], "without": "X"}
    puzzle = Puzzle(frame="5x10", pieces=[optional, {"shape": ".#./###/.#."}])
    expected = packer.sets(puzzle)
    resume("sets")
    assert packer.sets(puzzle, solver="dlx", run="run") == expected
