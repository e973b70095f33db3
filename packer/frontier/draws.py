"""Drawing packings from the graph, so that each has the same chance in every draw.

A draw is a list of the options of the graph's tiling, which must have no multipliers.
"""

import functools
import random
from collections.abc import Callable
from typing import NamedTuple, TypeAlias, cast

from packer.cover.draws import Drawer, pick, steps
from packer.frontier import joins
from packer.frontier.counters import Counters
from packer.frontier.graph import Graph
from packer.frontier.joins import BEFORE, BEHIND
from packer.frontier.keys import Bounds, clash, lack
from packer.frontier.tables import TableSearch
from packer.native.wide import number_of
from packer.runs.units import Control
from packer.runs.work import SLICE

# Tables, and lists of the pairs that meet at a node, which are kept as Python objects.
_DRAWN_TABLES_KEPT = 4096
_DRAWN_PAIRS_KEPT = 1024

# A slice is cut into so many ranges of nodes, since a draw counts its own range again.
_DRAW_RANGES_PER_SLICE = 100

# Nodes between two looks at Ctrl-C while paths are counted in Python: some tens of milliseconds.
_NODES_PER_CHECK = 20_000

# The kernels' own tests on keys. In Python, a wide is an integer.
_clash = cast(Callable[[Bounds, int, int], int], clash)
_lack = cast(Callable[[Bounds, int], int], lack)

# A way through a cut node: the node before it, the option between the two, the key up to that
# option, and the key behind the cut node.
_Crossing: TypeAlias = tuple[int, int, int, int]


class _Range(NamedTuple):
    """Of the indices of cut nodes."""

    first: int
    stop: int


def path_drawer(graph: Graph, control: Control, dice: random.Random) -> Drawer:
    """Draws for a graph in which every path is a packing, as no piece's count can be wrong."""
    assert not graph.empty and graph.tiling.multipliers is None
    starts = graph.starts.tolist()
    targets = graph.targets.tolist()
    paths = [1]  # From each node to the end.
    for node in range(1, len(graph.places)):
        paths.append(sum(paths[target] for target in targets[starts[node] : starts[node + 1]]))
        if node % _NODES_PER_CHECK == 0:
            control.check()

    def draw() -> list[int]:
        options = []
        node = graph.root
        while node != 0:
            edges = range(starts[node], starts[node + 1])
            edge = pick({edge: paths[targets[edge]] for edge in edges}, dice)
            options.append(int(graph.options[edge]))
            node = targets[edge]
        return options

    return draw


def table_drawer(
    graph: Graph, counters: Counters, cut: int, memory: int, control: Control, dice: random.Random
) -> Drawer | None:
    """Draws for any graph, or None if it has no packing.

    All its tables must fit in `memory` bytes at once, and all counts in a word. If they do not,
    this or a later draw raises TooLarge or CountOverflow.
    """
    assert graph.tiling.multipliers is None
    search = TableSearch(graph, counters, cut, lists=False, modulus=0, sides={}, memory=memory)
    drawer = _TableDrawer(search, control, dice)
    return drawer.draw if any(drawer.ranges.values()) else None


class _TableDrawer:
    """Picks a cut node, then two piece sets that meet there, and then a path with each to its end.

    Every pick is in proportion to the packings that it leaves possible.
    """

    def __init__(self, search: TableSearch, control: Control, dice: random.Random) -> None:
        self.search = search
        self.control = control
        self.dice = dice
        self.keys = [number_of(key) for key in search.problem.keys]
        self.bounds = search.problem.bounds.as_integers()
        self.whole = number_of(search.problem.whole)
        self.table = functools.lru_cache(_DRAWN_TABLES_KEPT)(search.table)
        self.packings_by_range = functools.lru_cache(_DRAWN_TABLES_KEPT)(self._packings_by_range)
        self.crossings = functools.lru_cache(_DRAWN_PAIRS_KEPT)(self._crossings)
        everything = _Range(0, len(search.problem.cut_nodes))
        self.ranges = self._packings_by_range(everything, SLICE // _DRAW_RANGES_PER_SLICE)

    def draw(self) -> list[int]:
        some_nodes = pick(self.ranges, self.dice)
        one_node = pick(self.packings_by_range(some_nodes, budget=1), self.dice)
        assert one_node.stop == one_node.first + 1, "a slice without a budget does one node"
        cut_node = int(self.search.problem.cut_nodes[one_node.first])
        source, option, key_before, key_behind = pick(self.crossings(cut_node), self.dice)
        before = self._path_with(BEFORE, source, key_before)
        behind = self._path_with(BEHIND, cut_node, key_behind)
        return [*before, option, *behind]

    def _packings_by_range(self, nodes: _Range, budget: int) -> dict[_Range, int]:
        """Count a range in slices. Returns the part that each slice did, with its packings."""
        search = self.search
        packings = {}
        for unit, step in steps(search, search.unit_of(*nodes), budget, self.control):
            first, stop = search.range_of(unit)
            if step.rest:
                stop, _ = search.range_of(step.rest[0])
            packings[_Range(first, stop)] = step.counts[0]
        return packings

    def _sources(self, which: int, node: int) -> list[tuple[int, int]]:
        """A node's sources on one side, each with the option of its edge."""
        side = self.search.sides[which]
        places = self.search.graph.places
        edges = slice(side.starts[node], side.starts[node + 1])
        neighbours = zip(side.sources[edges].tolist(), side.options[edges].tolist())
        return [(source, option) for source, option in neighbours if places[source] < side.limit]

    def _crossings(self, cut_node: int) -> dict[_Crossing, int]:
        """Each way through a cut node, with its packings."""
        behind = self.table(BEHIND, cut_node)
        crossings = {}
        for source, option in self._sources(BEFORE, cut_node):
            own = self.keys[option]
            for key, ways in self.table(BEFORE, source).items():
                for other in self._partners(key, own, behind):
                    crossings[source, option, key, other] = ways * behind[other]
        return crossings

    def _partners(self, key: int, own: int, behind: dict[int, int]) -> list[int]:
        """The keys of a table that make a packing with the sum of two others."""
        so_far = key + own
        if self.search.problem.mode == joins.EXACT:
            if self.whole - so_far not in behind:
                return []
            candidates = [self.whole - so_far]
        else:
            candidates = list(behind)
        bounds = self.bounds
        if _clash(bounds, key, own):
            return []
        return [
            other
            for other in candidates
            if not _clash(bounds, so_far, other) and not _lack(bounds, so_far + other)
        ]

    def _path_with(self, which: int, node: int, key: int) -> list[int]:
        """The options of a random path from a node to its side's end that has just this key."""
        single = cast(int, self.bounds.single)
        options = []
        while sources := self._sources(which, node):
            paths = {}
            for source, option in sources:
                own = self.keys[option]
                # Taking too much from a longer field sets its guard, and no table has such a key.
                # A field of one bit would borrow from the next instead, so it is tested.
                if not (own & single & ~key):
                    paths[source, option] = self.table(which, source).get(key - own, 0)
            node, option = pick(paths, self.dice)
            key -= self.keys[option]
            options.append(option)
        return options
