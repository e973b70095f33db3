"""How the options of a matrix are laid out as bit masks.

A *mask* is a wide with one bit for each thing that can block the option, and the option's number at
the top. Here one option may cover item c twice, and item x has the colours red and blue:

    bit       0   1   2   3   4     5       6         shift...
            | a | b | c   c | x | x:red | x:blue | .. | number |
    a c       1   0   1   0   0     0       0
    c c x:red 0   0   1   1   0     1       0

An item's *span* is the most times that one option covers it. It has that many bits, and an option
that covers it k times sets the first k. So when only k more coverings are allowed, bit k of the
span blocks just the options that would be too many.

A bit is *simple* if choosing an option with it blocks just the other options with it. The bits of
colours and of items that can be covered more than once are *special*.
"""

import numpy as np

from packer.cover.matrix import Matrix, offsets
from packer.native.arrays import Int32s, Int64s, WideRows, Words
from packer.native.compile import kernel
from packer.native.pointers import bare
from packer.native.vectors import BYTE_MAX
from packer.native.wide import WORD_BITS, low_bits, widen, wides, width_for, words

# Words in the widest mask. A wider one does not fit in the vector registers.
_MOST_MASK_WORDS = 8

# Words up to which masks beat the sparse kernel on every matrix.
_ALWAYS_QUICKER_MASK_WORDS = 4

# Words in the lists of all levels, past which a deep search takes the sparse kernel: 256 MB.
_MOST_POOL_WORDS = 1 << 25

# Levels up to which a search is not deep: its lists take a small multiple of the matrix at most.
_SHALLOW_LEVELS = 16

_COLOUR_BITS = 32  # An item and a colour are sorted as one number, with the colour in these bits.
_LEFT_OUT = -1


@kernel
def _fill(
    starts: Int64s,
    firsts: Int32s,
    lengths: Int32s,
    numbers: Int32s,
    shift: int,
    like: Words,
    out: WideRows,
) -> None:
    """Write each option's mask in the row of its number. Entry n sets lengths[n] bits in a row."""
    for option in range(len(numbers)):
        number = bare(numbers)[option]
        if number == _LEFT_OUT:
            continue
        mask = widen(number, like) << shift
        for entry in range(bare(starts)[option], bare(starts)[option + 1]):
            mask |= low_bits(bare(lengths)[entry], like) << bare(firsts)[entry]
        wides(out, like)[number] = mask


class MaskLayout:
    """Which bits a matrix needs."""

    def __init__(self, matrix: Matrix) -> None:
        self.matrix = matrix
        self.spans = np.ones(len(matrix.low), np.int64)
        nothing = np.zeros(0, np.int64)
        self._coloured_entries = nothing
        self._colour_of_entry = nothing  # For each of those, its rank among the colours' bits.
        self._item_of_colour = nothing
        if not matrix.plain:
            self._find_spans_and_colours()
        ends = offsets(self.spans)
        self.first_bits = ends[:-1]  # Of each item.
        self.first_colour_bit = int(ends[-1])
        self.bits = self.first_colour_bit + len(self._item_of_colour)
        number_bits = len(matrix).bit_length() + 1
        self.width = width_for(self.bits + number_bits)
        self.shift = WORD_BITS * self.width - number_bits

    def _find_spans_and_colours(self) -> None:
        items, marks = self.matrix.items, self.matrix.marks
        multiple = np.flatnonzero(marks > 1)
        np.maximum.at(self.spans, items[multiple], marks[multiple])
        coloured = np.flatnonzero(marks < 0)
        pairs = (items[coloured].astype(np.int64) << _COLOUR_BITS) | -marks[coloured]
        different, self._colour_of_entry = np.unique(pairs, return_inverse=True)
        self._coloured_entries = coloured
        self._item_of_colour = different >> _COLOUR_BITS

    def masks(self, order: Int64s) -> WideRows:
        """The masks of these options, which are numbered in this order."""
        matrix = self.matrix
        if matrix.plain:
            firsts, lengths = matrix.items, matrix.marks
        else:
            firsts = self.first_bits.astype(np.int32)[matrix.items]
            firsts[self._coloured_entries] = self.first_colour_bit + self._colour_of_entry
            lengths = np.maximum(matrix.marks, 1)
        numbers = np.full(len(matrix), _LEFT_OUT, np.int32)
        numbers[order] = np.arange(len(order))
        masks = np.empty((len(order), self.width), np.uint64)
        _fill(matrix.starts, firsts, lengths, numbers, self.shift, words(0, self.width), masks)
        return masks

    def colour_conflicts(self) -> list[int]:
        """For each bit, those that it blocks by colour. An item without one conflicts with all."""
        bits_of_item: dict[int, list[int]] = {}
        for bit, item in enumerate(self._item_of_colour.tolist(), self.first_colour_bit):
            bits_of_item.setdefault(item, [int(self.first_bits[item])]).append(bit)
        conflicts = [0] * self.bits
        for bits in bits_of_item.values():
            all_of_them = mask_of(bits)
            for bit in bits:
                conflicts[bit] = all_of_them & ~(1 << bit)
        return conflicts

    def special(self, conflicts: list[int]) -> int:
        """The special bits, given the `colour_conflicts`."""
        special = mask_of([bit for bit, blocked in enumerate(conflicts) if blocked])
        for item in np.flatnonzero((self.matrix.high > 1) | (self.spans > 1)).tolist():
            span = (1 << int(self.spans[item])) - 1
            special |= span << int(self.first_bits[item])
        return special


def mask_of(bits: list[int]) -> int:
    return sum(1 << bit for bit in bits)


def suits_masks(matrix: Matrix) -> bool:
    """Whether masks are narrow enough to be quick, and their lists short enough to be held."""
    width = MaskLayout(matrix).width
    if width > _MOST_MASK_WORDS:
        return False
    if matrix.depth > _SHALLOW_LEVELS and matrix.depth * len(matrix) * width > _MOST_POOL_WORDS:
        return False
    if matrix.low.max(initial=0) > BYTE_MAX and not matrix.repeat:
        return False  # An item's reserve (see masks.py) must fit in a byte.
    if width <= _ALWAYS_QUICKER_MASK_WORDS:
        return True
    # A choice costs the masks a pass over all options. It costs the sparse kernel the entries of
    # the options that it hides: about (pairs / options) options of (entries / options) each.
    pairs_sharing_an_item = float(np.square(np.bincount(matrix.items)).sum())
    return pairs_sharing_an_item * len(matrix.items) > len(matrix) ** 3
