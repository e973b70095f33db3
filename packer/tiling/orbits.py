"""What symmetries do to a tiling, and the smaller tilings of its symmetric packings."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from packer.cover.matrix import Matrix
from packer.tiling.conditions import without_repeated_conditions
from packer.tiling.tiling import Tiling, by_first_cell


def burnside_mean(fixed: int, symmetries: int) -> int:
    """The number of classes, from the sum of what each symmetry leaves as it is."""
    classes, remainder = divmod(fixed, symmetries)
    assert remainder == 0, "the counts of symmetric packings contradict each other"
    return classes


class _Maps(NamedTuple):
    """Where one symmetry takes each item and each option."""

    items: np.ndarray
    options: np.ndarray


class Orbits:
    """Row n of `items` and of `options` says where symmetry n takes each.

    The symmetries are a group, or the moves of one exchange.
    """

    def __init__(self, tiling: Tiling, items: np.ndarray) -> None:
        matrix = tiling.matrix
        keeps_bounds = (matrix.low[items] == matrix.low) & (matrix.high[items] == matrix.high)
        assert keeps_bounds.all(), "a move is no symmetry of the bounds: see constraints.py"
        self.tiling = tiling
        self.items = items
        self.options = _option_maps(tiling, items)

    def conjugates(self) -> list[int]:
        """For each symmetry, the first of those conjugate to it. They fix equally many packings."""
        inverses = self.items.argsort(axis=1)
        firsts: dict[bytes, int] = {}
        for number, item_map in enumerate(self.items):
            if item_map.tobytes() not in firsts:
                for conjugate in np.take_along_axis(self.items, item_map[inverses], axis=1):
                    firsts[conjugate.tobytes()] = number
        return [firsts[item_map.tobytes()] for item_map in self.items]

    @cached_property
    def covered_once(self) -> np.ndarray:
        """Which items are cells or pieces that every packing covers exactly once."""
        matrix, ranges = self.tiling.matrix, self.tiling.ranges
        once = (matrix.low == 1) & (matrix.high == 1)
        once[ranges.pieces.stop :] = False
        return once

    def fixed_by(self, symmetry: int) -> Tiling:
        """The tiling of the packings that a symmetry leaves as they are.

        Such a packing holds all of an orbit of options or none. So each option here is a whole
        orbit, and each cell stands for its orbit.
        """
        tiling, whole = self.tiling, self.tiling.matrix
        if self._fixes_no_packing(symmetry):
            return tiling.select(np.zeros(0, np.int64))

        item_leaders = orbit_leaders(self.items[symmetry])
        kept = item_leaders == np.arange(len(item_leaders))
        ranges = tiling.ranges.with_cells(int(kept[tiling.ranges.cells].sum()))
        kept[tiling.cells :] = True  # the counters, the conditions and the gap
        new_items = np.cumsum(kept) - 1

        option_leaders = orbit_leaders(self.options[symmetry])
        leading_options = np.flatnonzero(option_leaders == np.arange(len(option_leaders)))
        new_options = np.searchsorted(leading_options, option_leaders)

        entries = kept[whole.items]
        matrix = Matrix.from_entries(
            new_options[whole.owners[entries]],
            new_items[whole.items[entries]],
            len(leading_options),
            whole.low[kept],
            whole.high[kept],
        )
        fixed = Tiling(
            matrix,
            ranges,
            origin=tiling.origin[leading_options],
            gaps_implied=tiling.gaps_implied,
            known_free=tiling.free_counters,
        )
        # An orbit that overlaps itself covers some cell twice, and so does not fit.
        return without_repeated_conditions(fixed.select(by_first_cell(matrix)))

    def _fixes_no_packing(self, symmetry: int) -> bool:
        """The usual case: an item that is covered once stays put, but none of its options does."""
        item_map, option_map = self.items[symmetry], self.options[symmetry]
        matrix = self.tiling.matrix
        stranded = self.covered_once & (item_map == np.arange(len(item_map)))
        option_stays = option_map == np.arange(len(option_map))
        stranded[matrix.items[option_stays.repeat(matrix.sizes)]] = False
        return bool(stranded.any())


def _option_maps(tiling: Tiling, item_maps: np.ndarray) -> np.ndarray:
    """Finding a map of the options takes a sort. So most are made as products of a few."""
    identity = _Maps(np.arange(tiling.ranges.total), np.arange(len(tiling.matrix)))
    group = [identity]
    known = {identity.items.tobytes(): identity.options}
    generators = []
    for item_map in item_maps:
        if item_map.tobytes() in known:
            continue
        generators.append(_Maps(item_map, tiling.options_after(item_map)))
        for member in group:  # which grows meanwhile, until it is closed under the generators
            for generator in generators:
                items = generator.items[member.items]
                if items.tobytes() not in known:
                    group.append(_Maps(items, generator.options[member.options]))
                    known[items.tobytes()] = group[-1].options
    return np.array([known[item_map.tobytes()] for item_map in item_maps])


def orbit_leaders(image: np.ndarray) -> np.ndarray:
    """For each member, the least of its orbit under a permutation of small order."""
    identity = np.arange(len(image))
    leaders, power = identity, image
    while not np.array_equal(power, identity):
        leaders = np.minimum(leaders, power)
        power = image[power]
    return leaders
