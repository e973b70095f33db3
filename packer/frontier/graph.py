"""The graph of frontiers.

Its paths from the root to node 0 are the ways to cover the cells, whatever the pieces' counts. The
kernels here take the arrays of a `Graph`. Since every edge leads to a lower node, one pass over the
nodes finds a value of all paths: upwards for those to the end, downwards for those from the root.
"""

import itertools
import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from packer.cover.matrix import digest
from packer.cover.sums import transposed
from packer.frontier.residues import moduli, rebuild
from packer.native.arrays import Floats, Int32s, Int64s
from packer.native.compile import kernel
from packer.native.pointers import bare
from packer.runs.units import Control
from packer.tiling.tiling import Tiling

# Bytes of a graph for each edge, with its reverse, and for each node, with what the tables add.
_GRAPH_EDGE_BYTES = 16
_GRAPH_NODE_BYTES = 60

# Threads that sum a graph's paths side by side, each modulo other numbers. Each needs a word for
# each node, for which there is room since no tables are made.
_PATH_SUMS_AT_ONCE = 4

_EXACT_FLOATS = 1 << 52  # Floats hold all whole numbers up to twice this.

# Like `map` over groups of divisors, but perhaps on several threads.
DivisorMap = Callable[[Callable[[list[int]], list[int]], list[list[int]]], Iterable[list[int]]]


@kernel
def _sum_to_end(
    starts: Int64s, targets: Int32s, options: Int32s, factors: Floats, modulus: float, sums: Floats
) -> None:
    """Give each node but 0 the sum of its successors' sums, each times its option's factor."""
    for node in range(1, len(sums)):
        total = 0.0
        for edge in range(bare(starts)[node], bare(starts)[node + 1]):
            total += bare(sums)[bare(targets)[edge]] * bare(factors)[bare(options)[edge]]
        if modulus:
            total -= modulus * np.floor(total / modulus)
        bare(sums)[node] = total


@kernel
def _log_paths_to_end(starts: Int64s, targets: Int32s, logs: Floats) -> None:
    """Give each node but 0 the binary logarithm of its number of paths to the end."""
    for node in range(1, len(logs)):
        largest = 0.0
        for edge in range(starts[node], starts[node + 1]):
            largest = max(largest, logs[targets[edge]])
        total = 0.0  # In units of the largest, so that it cannot overflow.
        for edge in range(starts[node], starts[node + 1]):
            total += np.exp2(logs[targets[edge]] - largest)
        logs[node] = largest + np.log2(total)


@kernel
def _sum_from_root(starts: Int64s, targets: Int32s, sums: Floats) -> None:
    """Add each node's sum, which is complete when its turn comes, to those of its successors."""
    for node in range(len(sums) - 1, 0, -1):
        for edge in range(bare(starts)[node], bare(starts)[node + 1]):
            bare(sums)[bare(targets)[edge]] += bare(sums)[node]


@kernel
def _longest_paths(
    starts: Int64s, targets: Int32s, places: Int32s, cut: int, before: Int32s, behind: Int32s
) -> None:
    """Fill the two arrays that `Graph.steps` returns, which start as zeros."""
    for node in range(len(places)):
        if places[node] < cut:
            for edge in range(starts[node], starts[node + 1]):
                before[node] = max(before[node], before[targets[edge]] + 1)
    for node in range(len(places) - 1, 0, -1):
        if places[node] >= cut:
            for edge in range(starts[node], starts[node + 1]):
                behind[targets[edge]] = max(behind[targets[edge]], behind[node] + 1)


class Edges(NamedTuple):
    """The edges at node n are those from starts[n] up to starts[n + 1]."""

    starts: Int64s
    ends: Int32s  # The node at each edge's other end.
    options: Int32s


@dataclass(frozen=True)
class Graph:
    """Node n has the edges from starts[n] up to starts[n + 1], each to a lower node.

    Node 0 is the full frame. Unless the graph is `empty`, the last node is the empty frame.
    """

    tiling: Tiling
    starts: Int64s
    places: Int32s  # Each node's first empty cell.
    targets: Int32s  # Of each edge.
    options: Int32s  # The option that each edge lays.

    def __post_init__(self) -> None:
        assert len(self.starts) == len(self.places) + 1
        assert self.starts[-1] == len(self.targets) == len(self.options)
        assert self.places[0] == self.tiling.cells

    @property
    def root(self) -> int:
        return len(self.places) - 1

    @property
    def empty(self) -> bool:
        """Whether there is no way to cover the cells."""
        return bool(self.places[self.root] != 0)

    @property
    def nbytes(self) -> int:
        """Its memory, with the reversed edges and with what the tables keep for each node."""
        return _GRAPH_EDGE_BYTES * len(self.targets) + _GRAPH_NODE_BYTES * len(self.places)

    @cached_property
    def multipliers(self) -> Int64s:
        """The tiling's, or ones."""
        if self.tiling.multipliers is None:
            return np.ones(len(self.tiling.matrix), np.int64)
        return self.tiling.multipliers

    @property
    def forwards(self) -> Edges:
        """The edges out of each node."""
        return Edges(self.starts, self.targets, self.options)

    @cached_property
    def backwards(self) -> Edges:
        """The edges into each node."""
        return Edges(*transposed(self.starts, self.targets, self.options, len(self.places)))

    def completions(self, factors: np.ndarray, modulus: int = 0) -> Floats:
        """For each node, the sum over its paths to the end of their options' factors' product."""
        assert len(factors) == len(self.tiling.matrix)
        sums = np.ones(len(self.places))
        as_floats = np.ascontiguousarray(factors, np.float64)
        _sum_to_end(self.starts, self.targets, self.options, as_floats, float(modulus), sums)
        return sums

    def arrivals(self) -> Floats:
        """The number of paths from the root to each node."""
        sums = np.zeros(len(self.places))
        sums[self.root] = 1
        _sum_from_root(self.starts, self.targets, sums)
        return sums

    def steps(self, cut: int) -> tuple[Int32s, Int32s]:
        """The most edges between each node and the first node of a path that is past the cut.

        The first array is for the nodes whose place is before the cut, the second for the others.
        """
        before, behind = np.zeros((2, len(self.places)), np.int32)
        _longest_paths(self.starts, self.targets, self.places, cut, before, behind)
        return before, behind

    @cached_property
    def _rough_paths(self) -> float:
        """`paths` as a float, which is exact if it is small enough, and may be infinite."""
        return float(self.completions(self.multipliers)[self.root])

    @cached_property
    def bits(self) -> int:
        """`paths` is below 2 ** bits, given that a path has at most one multiplier above 1."""
        if math.isfinite(self._rough_paths):
            log_most = math.log2(max(self._rough_paths, 1))
        else:
            logs = np.zeros(len(self.places))
            _log_paths_to_end(self.starts, self.targets, logs)
            log_most = logs[self.root] + math.log2(self.multipliers.max(initial=1))
        return int(log_most) + 2  # One bit rounds up, and one allows for the floats' errors.

    def paths(self, control: Control, map_divisors: DivisorMap = map) -> int:
        """The exact number of paths from the root to the end, with their multipliers."""
        if self._rough_paths < _EXACT_FLOATS:
            return int(self._rough_paths)
        # A node's sum is at most so many residues, and must stay exact as a float.
        most_terms = int(np.diff(self.starts).max()) * int(self.multipliers.max(initial=1)) + 1
        divisors = moduli(self.bits, _EXACT_FLOATS // most_terms)
        factors = self.multipliers.astype(np.float64)

        def residues_of(own: list[int]) -> list[int]:
            found = []
            for divisor in own:
                control.check()
                found.append(int(self.completions(factors, divisor)[self.root]))
            return found

        size = math.ceil(len(divisors) / _PATH_SUMS_AT_ONCE)
        groups = [divisors[first : first + size] for first in range(0, len(divisors), size)]
        residues = itertools.chain.from_iterable(map_divisors(residues_of, groups))
        return rebuild(list(residues), divisors)

    def fingerprint(self) -> str:
        sizes = np.array([len(self.places), len(self.targets)])
        return digest(sizes, self.places) + self.tiling.matrix.fingerprint()
