"""A tiling as seen through a window that moves along the cells (see windows.py)."""

from typing import NamedTuple

import numpy as np

from packer.frontier.field_layout import WORDS_WITH_FIELDS, FieldLayout
from packer.frontier.fields import Fields
from packer.frontier.windows import Sweep
from packer.native.arrays import Bools, Int32s, Int64s, Uint64s, WidePlanes, WideRows
from packer.native.packs import SPARE
from packer.native.wide import WORD_BITS, width_for, words
from packer.tiling.tiling import Tiling

# Words in the widest window of a graph. A frame that needs more has too many frontiers anyway.
_GRAPH_WINDOW_WORDS = 4

# Different distances between neighbours, past which looking for closed regions does not pay.
_MOST_WINDOW_DISTANCES = 12

_BIT_IN_WORD = WORD_BITS - 1
_WORD_SHIFT = _BIT_IN_WORD.bit_length()


class _RegionTables(NamedTuple):
    """The fields of a `Sweep` by which it finds closed regions."""

    distances: Int64s
    surroundings: Uint64s
    waste: Int64s


_NO_REGIONS = _RegionTables(
    np.zeros(0, np.int64), np.zeros((0, 0, 0), np.uint64), np.zeros(0, np.int64)
)


def _seen_from_each_cell(values: np.ndarray, count: int) -> np.ndarray:
    """For each cell, a row with its value and those of the next cells. Zeros follow the last."""
    extended = np.concatenate([values, np.zeros(count, values.dtype)])
    step = extended.itemsize
    return np.ndarray((len(values), count), extended.dtype, extended, strides=(step, step))


def _as_wides(flags: Bools) -> WideRows:
    return np.packbits(flags, axis=1, bitorder="little").view(np.uint64)


def _region_tables(tiling: Tiling, window_bits: int, width: int) -> _RegionTables:
    if tiling.neighbours is None or tiling.links is None:
        return _NO_REGIONS
    links = {distance: cells for distance, cells in tiling.links.items() if distance < window_bits}
    if len(links) > _MOST_WINDOW_DISTANCES:
        return _NO_REGIONS
    bits = np.arange(WORD_BITS * width)

    def windows(flags: Bools) -> WideRows:
        return _as_wides(_seen_from_each_cell(flags, len(bits)) & (bits < window_bits))

    there = windows(np.ones(tiling.cells, bool))
    to_last_neighbour = tiling.neighbours.max(axis=1) - np.arange(tiling.cells)
    exits = _as_wides(_seen_from_each_cell(to_last_neighbour, len(bits)) >= window_bits - bits)
    return _RegionTables(
        distances=np.array(list(links), np.int64),
        surroundings=np.stack([there, exits, *map(windows, links.values())], axis=1),
        waste=np.array(tiling.waste(len(bits)), np.int64),
    )


def _forms(owners: Int32s, bits: Int32s, ranks: Int64s, shift: int, width: int) -> WidePlanes:
    """The options' forms. Each pair of `owners` and `bits` is an option with one of its bits."""
    forms = np.zeros((width, len(ranks) + SPARE), np.uint64)
    flat_indices = (bits >> _WORD_SHIFT) * forms.shape[1] + owners
    values = np.uint64(1) << (bits & _BIT_IN_WORD).astype(np.uint64)
    np.add.at(forms.ravel(), flat_indices, values)
    forms[-1, : len(ranks)] |= ranks.astype(np.uint64) << np.uint64(shift % WORD_BITS)
    return forms


class _Options:
    """Where the options of a tiling start, and which bits of a window their cells are."""

    def __init__(self, tiling: Tiling) -> None:
        matrix = tiling.matrix
        self.tiling = tiling
        self.places = places = matrix.items[matrix.starts[:-1]]
        assert (places[:-1] <= places[1:]).all(), "the options are sorted by their first cell"
        self.firsts = np.searchsorted(places, np.arange(tiling.cells + 1))
        assert self.firsts[-1] == len(matrix), "every option has a cell"
        is_cell = matrix.items < tiling.cells
        self.owners = matrix.owners[is_cell]
        self.bits = matrix.items[is_cell] - places[self.owners]
        self.window_bits = int(self.bits.max(initial=0)) + 1
        self.rank_bits = int(np.diff(self.firsts).max(initial=1)).bit_length()

    def sweep(self, width: int, cell_bits: int) -> Sweep:
        """With windows that show so many cells: enough for every option, or else none."""
        tiling = self.tiling
        shift = WORD_BITS * width - self.rank_bits
        ranks = np.arange(len(self.places)) - self.firsts[self.places]
        shown = slice(None if cell_bits else 0)

        # If all cells that may stay empty may do so at once, gaps need no counting, and no closed
        # region can be ruled out.
        gaps_are_free = tiling.gaps.any() and tiling.gaps.sum() <= tiling.most_gaps
        regions = _NO_REGIONS
        if cell_bits and not gaps_are_free:
            regions = _region_tables(tiling, cell_bits, width)
        return Sweep(
            forms=_forms(self.owners[shown], self.bits[shown], ranks, shift, width),
            firsts=self.firsts,
            gaps=np.zeros(len(ranks), np.int64) if gaps_are_free else tiling.gaps.astype(np.int64),
            most_gaps=tiling.most_gaps,
            shift=shift,
            distances=regions.distances,
            surroundings=regions.surroundings,
            waste=regions.waste,
            like=words(0, width),
        )


def sweep_of(tiling: Tiling, widest: int = _GRAPH_WINDOW_WORDS, rim: bool = False) -> Sweep | None:
    """The sweep whose windows show only cells, or None if the tiling has conditions too.

    It is also None if a window would need more than `widest` words. With `rim`, a window is long
    enough for the neighbours of every option too.
    """
    if tiling.ranges.condition_count:
        return None
    options = _Options(tiling)
    window_bits = options.window_bits
    if rim and tiling.neighbours is not None:
        distances = tiling.neighbours - np.arange(tiling.cells)[:, None]
        window_bits += int(distances.max(initial=0))
    width = width_for(window_bits + options.rank_bits)
    if width > widest:
        return None
    return options.sweep(width, WORD_BITS * width - options.rank_bits)


def sweep_with_fields(tiling: Tiling) -> tuple[Sweep, Fields] | None:
    """The sweep of any tiling, or None if its frontiers would be too wide.

    Cells that have no neighbours to look at are put in fields too, if that takes fewer words.
    """
    options = _Options(tiling)

    def width_of(layout: FieldLayout) -> int:
        return width_for(
            layout.bits + (0 if layout.has_cells else options.window_bits) + options.rank_bits
        )

    layout = FieldLayout(tiling, has_cells=False)
    if tiling.neighbours is None and width_of(layout) > 1:
        layout = min(layout, FieldLayout(tiling, has_cells=True), key=width_of)
    width = width_of(layout)
    if width > (WORDS_WITH_FIELDS if layout.bits else _GRAPH_WINDOW_WORDS):
        return None
    first_field_bit = WORD_BITS * width - options.rank_bits - layout.bits
    cell_bits = 0 if layout.has_cells else first_field_bit
    sweep = options.sweep(width, cell_bits)
    if layout.bits:
        sweep.forms[:, : len(tiling.matrix)] |= layout.blocking(first_field_bit, width).T
    return sweep, layout.fields(first_field_bit, cell_bits, width)
