"""Which bits of a window each condition has while it is live (see fields.py).

    the item is covered     its field
    at most once            one bit, which an option sets, and which then blocks the others
    at least once           one bit, which an option sets, and which blocks none
    within other bounds     a count with a guard bit, as in keys.py
    with colours            a *code* for each colour, which blocks the options of all other colours

All codes of a field have equally many bits set, so none is part of another. With 3 bits they are
001, 010 and 100, and 4 bits give six. An option is blocked by the bits outside its own code. One
that has the item without a colour sets all bits, and is blocked by all.
"""

import heapq
import itertools
import math
from collections import defaultdict

import numpy as np

from packer.cover.item_order import live_ranges
from packer.frontier.fields import (
    ADDS,
    BIAS,
    FILLED,
    FLOOR,
    GUARD,
    KEPT,
    MUST,
    OPTION_WIDES,
    PLACE_WIDES,
    SETS,
    Fields,
    no_fields,
)
from packer.native.arrays import Bools, Int64s, WideRows
from packer.native.wide import WORD_BITS, words
from packer.tiling.tiling import Tiling

# Words in the widest frontier that has fields. A field of several bits often has few values.
WORDS_WITH_FIELDS = 8

_COLOUR_BITS = 32  # An item and a colour are sorted as one number, with the colour in these bits.


def _codes(colours: int) -> tuple[int, list[int]]:
    """The bits that so many colours need, and the code of each."""
    bits = 2
    while math.comb(bits, bits // 2) < colours:
        bits += 1
    choices = itertools.islice(itertools.combinations(range(bits), bits // 2), colours)
    return bits, [sum(1 << bit for bit in choice) for choice in choices]


def _allot(sizes: Int64s, firsts: Int64s, lasts: Int64s) -> tuple[Int64s, int]:
    """The lowest bit of each item's field, and the bits of all. It stops at too many."""
    lowest_bits = np.zeros(len(sizes), np.int64)
    # For each size, a heap of its fields: the place up to which each is taken, and its lowest bit.
    taken: dict[int, list[tuple[int, int]]] = defaultdict(list)
    end = 0
    items = np.flatnonzero(sizes)
    items = items[np.argsort(firsts[items], kind="stable")]
    rows = np.column_stack([items, sizes[items], firsts[items], lasts[items]])
    for item, size, first, last in rows.tolist():
        heap = taken[size]
        if heap and heap[0][0] < first:
            _, lowest_bit = heapq.heappop(heap)
        else:
            lowest_bit = end
            end += size
        if end > WORD_BITS * WORDS_WITH_FIELDS:
            break
        heapq.heappush(heap, (last, lowest_bit))
        lowest_bits[item] = lowest_bit
    return lowest_bits, end


def _in_rows(rows: int, width: int, owners: np.ndarray, values: Int64s, bits: Int64s) -> WideRows:
    """A wide for each row, with each value in its owner's row from its bit on. None overlap."""
    result = np.zeros(rows * width + 1, np.uint64)
    some = np.flatnonzero(values)
    word, bit = np.divmod(bits[some], WORD_BITS)
    word += owners[some] * width
    unsigned, shifts = values[some].astype(np.uint64), bit.astype(np.uint64)
    np.add.at(result, word, unsigned << shifts)
    if width > 1:  # A value may reach into the next word, and the spare one at the end allows that.
        np.add.at(result, word + 1, unsigned >> (np.uint64(WORD_BITS) - shifts))
    return result[:-1].reshape(rows, width)


class FieldLayout:
    """The fields of a tiling's conditions, and with `has_cells` of its cells too."""

    # For each item.
    _high: Int64s  # its upper bound, as far as its options can reach that
    _blocks: Bools  # whether an option that has it keeps others out by its bits
    _counts: Bools  # whether its field is a count
    _sizes: Int64s  # the bits of its field, or 0 if it needs none
    # For each entry of an item that has a field.
    _codes: Int64s  # of its colour, or 0

    def __init__(self, tiling: Tiling, has_cells: bool) -> None:
        self.tiling = tiling
        self.has_cells = has_cells
        self.bits = 0  # Of all fields together.
        if not has_cells and not tiling.ranges.condition_count:
            return
        matrix = tiling.matrix
        has_field = np.zeros(tiling.ranges.total, bool)
        has_field[tiling.ranges.conditions] = True
        has_field[tiling.ranges.cells] = has_cells
        entries = np.flatnonzero(has_field[matrix.items])
        self._owners = matrix.owners[entries].astype(np.int64)
        self._items = matrix.items[entries]
        self._marks = matrix.marks[entries].astype(np.int64)
        assert (self._marks <= matrix.high[self._items]).all(), "every option fits by itself"

        self._choose_sorts(has_field)
        places = matrix.items[matrix.starts[:-1]]
        firsts, lasts = live_ranges(places[self._owners], self._items, len(has_field))
        self._lasts = np.maximum(lasts, 0)
        unused = lasts < 0  # Such an item is live at the first place, and fails there if needed.
        firsts[unused] = 0
        self._lasts[tiling.ranges.cells] = np.arange(tiling.cells)
        self._lowest_bits, self.bits = _allot(self._sizes, firsts, self._lasts)

    def _choose_sorts(self, has_field: np.ndarray) -> None:
        """Find each item's sort of field and its size, and the code of each entry with a colour."""
        low, high = self.tiling.matrix.low, self.tiling.matrix.high
        all_marks = np.bincount(self._items, np.abs(self._marks), len(low)).astype(np.int64)
        self._high = np.maximum(np.minimum(high, all_marks), low)
        can_run_out = high < all_marks
        can_be_wrong = has_field & (can_run_out | (low > 0))
        self._blocks = high == 1
        self._counts = can_be_wrong & ~self._blocks & (can_run_out | (low > 1))
        _, count_bits = np.frexp(self._high)
        self._sizes = np.where(self._counts, count_bits + 1, can_be_wrong).astype(np.int64)

        coloured = np.flatnonzero(self._marks < 0)
        self._codes = np.zeros(len(self._marks), np.int64)
        if not len(coloured):
            return
        pairs = (self._items[coloured].astype(np.int64) << _COLOUR_BITS) | -self._marks[coloured]
        different, colour_of_entry = np.unique(pairs, return_inverse=True)
        items, colours = np.unique(different >> _COLOUR_BITS, return_counts=True)
        assert (low[items] == 0).all() and (high[items] == 1).all(), "they are secondary"
        by_number = {number: _codes(number) for number in set(colours.tolist())}
        sizes, codes = zip(*(by_number[number] for number in colours.tolist()))
        self._sizes[items] = sizes
        self._codes[coloured] = np.array(list(itertools.chain(*codes)))[colour_of_entry]

    def _of_options(self, values: Int64s, first_bit: int, width: int) -> WideRows:
        """For each option, the values of its entries in their items' fields."""
        bits = first_bit + self._lowest_bits[self._items]
        return _in_rows(len(self.tiling.matrix), width, self._owners, values, bits)

    def blocking(self, first_bit: int, width: int) -> WideRows:
        """For each option, the bits that block it, if the fields start at this bit of a window."""
        whole_fields = (1 << self._sizes[self._items]) - 1
        values = (whole_fields ^ self._codes) * self._blocks[self._items]
        return self._of_options(values, first_bit, width)

    def fields(self, first_bit: int, cell_bits: int, width: int) -> Fields:
        if not self.bits:
            return no_fields(cell_bits)
        cells = self.tiling.cells
        low = self.tiling.matrix.low
        whole_fields = (1 << self._sizes) - 1
        top_bits = (whole_fields + 1) >> 1

        items = self._items
        counts = self._counts[items]
        of_entries = {
            SETS: np.where(self._codes, self._codes, whole_fields[items] * ~counts),
            ADDS: self._marks * counts,
            BIAS: (self._marks + (top_bits - 1 - self._high)[items]) * counts,
            GUARD: top_bits[items] * counts,
        }
        of_options = np.empty((len(self.tiling.matrix), OPTION_WIDES, width), np.uint64)
        for index, values in of_entries.items():
            of_options[:, index] = self._of_options(values, first_bit, width)

        def where_they_end(values: Int64s) -> WideRows:
            return _in_rows(cells + 1, width, self._lasts, values, first_bit + self._lowest_bits)

        of_places = np.zeros((cells + 1, PLACE_WIDES, width), np.uint64)
        of_places[:, FLOOR] = where_they_end((top_bits - low) * self._counts)
        of_places[:, MUST] = where_they_end(top_bits * (low > 0))
        moving = np.array(words((1 << cell_bits) - 1, width))
        of_places[:, KEPT] = ~(where_they_end(whole_fields) | moving)
        if self.has_cells:
            is_cell = np.arange(len(low)) < cells
            of_places[:, FILLED] = where_they_end(top_bits * is_cell)
        else:
            of_places[:cells, FILLED, 0] = 1
        return Fields(of_options, of_places, cell_bits)
