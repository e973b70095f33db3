"""Drawing solutions at random, so that each has the same chance in every draw."""

import functools
import random
from collections.abc import Callable, Iterator, Mapping
from typing import TypeAlias, TypeVar

import numpy as np

from packer.cover.tree_search import TreeSearch
from packer.native.arrays import Int32s
from packer.runs.units import Control, Search, Step, Unit
from packer.runs.work import SLICE

# Slices of a listing that are kept between draws. Each takes up to a few megabytes.
_DRAWN_SLICES_KEPT = 64

Picked = TypeVar("Picked")

# Each call returns the options of one more solution.
Drawer: TypeAlias = Callable[[], list[int]]


def pick(weights: Mapping[Picked, int], dice: random.Random) -> Picked:
    """One of the keys, with a chance in exact proportion to its weight, however large that is."""
    roll = dice.randrange(sum(weights.values()))
    for choice, weight in weights.items():
        roll -= weight
        if roll < 0:
            return choice
    raise AssertionError("the roll is less than the sum of the weights")


def steps(search: Search, unit: Unit, budget: int, control: Control) -> Iterator[tuple[Unit, Step]]:
    """Each slice of a unit, with the unit that it started from.

    They run on this thread and in one order, so a seed gives the same draws with any `jobs`.
    """
    while True:
        control.check()
        step = search.advance(unit, budget, control)
        yield unit, step
        if not step.rest:
            return
        (unit,) = step.rest


def _row_weights(rows: Int32s, values: np.ndarray | None) -> dict[int, int]:
    """The weight of each solution, by its row."""
    if values is None:
        return dict.fromkeys(range(len(rows)), 1)
    return dict(enumerate(values.astype(object)[rows].prod(axis=1)))


def listing_drawer(
    search: TreeSearch, control: Control, dice: random.Random, values: np.ndarray | None = None
) -> Drawer | None:
    """List all solutions once, and for each draw list the slice that holds it again.

    With `values`, a solution's chance is in proportion to the product of its options' values. They
    must end in one more value, 1, for the rows' padding. Returns None if there is no solution.
    """
    assert search.batch > 0, "the search lists its solutions"
    assert values is None or values[-1] == 1
    units: list[Unit] = []  # Where each slice that has solutions starts.
    slice_weights: dict[int, int] = {}
    for unit, step in steps(search, [], SLICE, control):
        if step.output is not None:
            slice_weights[len(units)] = sum(_row_weights(step.output, values).values())
            units.append(unit)
    if not units:
        return None

    @functools.lru_cache(_DRAWN_SLICES_KEPT)
    def listed(number: int) -> tuple[Int32s, dict[int, int]]:
        rows = search.advance(units[number], SLICE, control).output
        assert rows is not None, "the slice lists the same as before"
        return rows, _row_weights(rows, values)

    def draw() -> list[int]:
        rows, weights = listed(pick(slice_weights, dice))
        row = rows[pick(weights, dice)]
        return [option for option in row.tolist() if option >= 0]

    return draw
