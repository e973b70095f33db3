"""The figures of a divided frame, for each piece set that all its sub-frames hold together.

The partitions are listed once, and added up in a table with a row for each set:

    | the words of its key | partitions | raw, in digits | classes, in digits |

A digit has 32 bits and a word to itself, so rows can be added without carrying.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from packer.frontier.counters import sortable
from packer.runs.run import Run
from packer.runs.units import Control, Search, Step, Unit
from packer.runs.work import BATCH
from packer.subframes.combination import nth_uses, partition_search
from packer.subframes.lists import BaseLists

_DIGIT_BITS = 32
_DIGIT_MASK = (1 << _DIGIT_BITS) - 1
_COPIES_IN_A_MERGE = 3  # the tables, their rows in one array, and the result


class SetTotals(NamedTuple):
    """Each array has a row for each piece set. The classes are those under symmetry (a)."""

    keys: np.ndarray
    partitions: np.ndarray
    raw: np.ndarray
    classes: np.ndarray


def count_by_set(lists: BaseLists, run: Run) -> SetTotals:
    search = _PartitionsBySet(partition_search(lists.rows, run, BATCH, lists.neutral), lists)
    stage = run.stage("combining", [search])

    def merge_in_memory(tables: list[np.ndarray]) -> np.ndarray:
        held = sum(table.nbytes for table in tables)
        lists.layout.room.require(_COPIES_IN_A_MERGE * held, "the piece sets")
        return search.merge(tables)

    stage.gather(merge_in_memory, run.memory)
    (tables,) = stage.arrays
    width = lists.counters.width
    no_rows = np.zeros((0, width + 1 + 2 * search.digits), np.uint64)
    table = search.merge([no_rows, *tables])
    keys, partitions, raw, classes = np.hsplit(table, [width, width + 1, width + 1 + search.digits])
    assert (partitions <= _DIGIT_MASK).all(), "no sum of digits has outgrown its word"
    places = np.array([1 << (_DIGIT_BITS * digit) for digit in range(search.digits)], object)
    return SetTotals(
        keys, partitions[:, 0], raw.astype(object) @ places, classes.astype(object) @ places
    )


class _PartitionsBySet:
    """A search that turns the partitions which `inner` lists into rows of the table.

    combination.py explains the two products.
    """

    def __init__(self, inner: Search, lists: BaseLists) -> None:
        self.inner = inner
        self.orders = lists.layout.frame_orders
        self.picks = lists.rows.picks
        self.keys = np.concatenate(lists.rows.keys)
        self.raw = lists.raw
        self.classes = lists.classes_fixed_by(lists.layout.symmetry.identity)
        most = self.orders * int(self.raw.max(initial=1)) ** self.picks
        self.digits = most.bit_length() // _DIGIT_BITS + 1
        # No product passes `most`, since the uses of a row multiply to at most `orders`.
        self.number_type = np.int64 if most <= np.iinfo(np.int64).max else object

    def fingerprint(self) -> str:
        return self.inner.fingerprint()

    def advance(self, unit: Unit, budget: int, control: Control) -> Step:
        step = self.inner.advance(unit, budget, control)
        if step.output is None:
            return step
        rows = step.output.T[: self.picks]  # one partition in each column
        exact = self.number_type
        nth_use = nth_uses(rows).astype(exact)
        repeats = nth_use.prod(axis=0)
        raw = self.raw[rows].astype(exact).prod(axis=0) * self.orders // repeats
        classes = (self.classes[rows].astype(exact) + nth_use - 1).prod(axis=0) // repeats
        columns = [self.keys[rows].sum(axis=0), np.ones(len(raw), np.uint64)]
        for figure in (raw, classes):
            shifts = range(0, self.digits * _DIGIT_BITS, _DIGIT_BITS)
            columns += [((figure >> shift) & _DIGIT_MASK).astype(np.uint64) for shift in shifts]
        return Step(step.counts, step.rest, self.merge([np.column_stack(columns)]))

    def merge(self, tables: Sequence[np.ndarray]) -> np.ndarray:
        """One table whose keys are sorted and different."""
        rows = np.concatenate(tables)
        width = self.keys.shape[1]
        _, firsts, groups = np.unique(
            sortable(rows[:, :width]), return_index=True, return_inverse=True
        )
        merged = rows[firsts]
        merged[:, width:] = 0
        np.add.at(merged[:, width:], groups, rows[:, width:])
        return merged
