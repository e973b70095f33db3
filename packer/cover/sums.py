"""Single passes over the entries of a matrix that NumPy would make slowly."""

from typing import Any

import numpy as np

from packer.cover.matrix import Matrix, offsets
from packer.native.compile import kernel
from packer.native.wide import bare


@kernel
def _add_up(starts: Any, items: Any, marks: Any, values: Any, out: Any) -> None:
    for option in range(len(out)):
        total = 0
        for entry in range(bare(starts)[option], bare(starts)[option + 1]):
            total += bare(marks)[entry] * bare(values)[bare(items)[entry]]
        bare(out)[option] = total


def option_sums(matrix: Matrix, values: np.ndarray) -> np.ndarray:
    """For each option, the sum over its entries of mark times the item's value, in int64 that wraps around."""
    out = np.empty(len(matrix), np.int64)
    _add_up(matrix.starts, matrix.items, matrix.marks, np.ascontiguousarray(values, np.int64), out)
    return out


@kernel
def _transpose(starts: Any, columns: Any, values: Any, ends: Any, rows: Any, moved: Any) -> None:
    for row in range(len(starts) - 1):
        for entry in range(bare(starts)[row], bare(starts)[row + 1]):
            column = bare(columns)[entry]
            place = bare(ends)[column]
            bare(ends)[column] = place + 1
            bare(rows)[place], bare(moved)[place] = row, bare(values)[entry]


def transposed(
    starts: np.ndarray, columns: np.ndarray, values: np.ndarray, count: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The starts, rows and values of each of `count` columns, rows rising."""
    ends = offsets(np.bincount(columns, minlength=count))
    rows, moved = np.empty(len(columns), np.int32), np.empty(len(columns), np.int32)
    _transpose(starts, columns, values, ends.copy(), rows, moved)
    return ends, rows, moved


@kernel
def _join(starts: Any, items: Any, parents: Any) -> None:
    for option in range(len(starts) - 1):
        first = -1
        for entry in range(starts[option], starts[option + 1]):
            root = items[entry]
            while parents[root] != root:
                parents[root] = parents[parents[root]]
                root = parents[root]
            first = root if first < 0 else first
            parents[root] = first


def item_groups(matrix: Matrix) -> np.ndarray:
    """One label for each item, the same for items that a chain of options links."""
    parents = np.arange(len(matrix.low), dtype=np.int32)
    _join(matrix.starts, matrix.items, parents)
    while (parents != parents[parents]).any():
        parents = parents[parents]
    return parents
