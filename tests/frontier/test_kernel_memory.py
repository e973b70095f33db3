"""What the searches say in advance about their memory, and what they then take and give back."""

import gc
import tracemalloc
import weakref

import numpy as np

import packer
from frontier.test_graph import BAR, CORNER, DOMINO, box, counters_of, tiling_of
from packer.frontier.beam import Population
from packer.frontier.sweep import sweep_of
from packer.frontier.table_memory import TableMemory
from packer.runs.units import Control

PIECES = [DOMINO, BAR, CORNER]


def assert_takes_about(promised, work, least_share=0.2):
    work()  # Compiling is not part of it.
    tracemalloc.start()
    try:
        work()
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert least_share * promised < peak < 1.2 * promised


def test_population():
    tiling = tiling_of(box(6, 12), PIECES * 5, [(1, 3)] * 15)
    sweep, counters, size = sweep_of(tiling, rim=True), counters_of(tiling), 3000
    population = Population(tiling, sweep, counters)
    promised = population.bytes_needed(size)
    dice = np.random.default_rng(0)
    # The figure allows for members with many more offspring than these have.
    assert_takes_about(promised, lambda: population.run(size, 1.0, dice, False, Control()), 0.1)


def test_the_tables_of_a_finished_stage_are_freed_at_once(monkeypatch):
    """Only the stage before the one that is being made may still hold its tables."""
    alive, most_alive = weakref.WeakSet(), []
    make = TableMemory.__init__

    def watched(memory, *arguments):
        make(memory, *arguments)
        most_alive.append(len(alive))
        alive.add(memory)

    monkeypatch.setattr(TableMemory, "__init__", watched)
    puzzle = packer.load("4x20", pieces=["tetrominoes", "pentominoes"])
    gc.disable()
    try:
        packer.count(puzzle, memory="30M", solver="frontier", jobs=1)
    finally:
        gc.enable()
    assert len(most_alive) > 3, "the tables fitted, so this test needs less memory"
    assert max(most_alive) == 1
