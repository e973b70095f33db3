"""Splitting a long text into numbered words, without a Python object for each."""

from typing import NamedTuple

import numpy as np

from packer.native.arrays import Bytes, Int32s, Int64s
from packer.native.compile import inline, kernel
from packer.native.pointers import bare

# Bits. The hash table of a text's words starts with at most 2 ** this many slots, which is 1 MB:
# enough for nearly every file, and small enough to stay in the processor's cache.
_FIRST_WORD_TABLE_BITS = 18

# A factor. When that table fills up, the text is split again with one so much larger. It is large
# so that no text is split more than a few times.
_WORD_TABLE_GROWTH = 8

_SPACE = ord(" ")  # this byte and all below it part words
_LINE_END = ord("\n")
_HASH_FACTOR = 0x61C8864680B583EB  # 2 ** 64 over the golden ratio squared, made odd


class SplitText(NamedTuple):
    """Word n of the text is `vocabulary[codes[n]]`, and stands on line `lines[n]`, from 1."""

    vocabulary: list[str]  # the different words, in the order in which they first occur
    codes: Int32s
    lines: Int32s

    def rows(self) -> tuple[Int64s, Int64s]:
        """For each line that has words: the number of its first word, and how many it has."""
        line_before = np.append(0, self.lines[:-1])
        firsts = np.flatnonzero(self.lines != line_before)
        ends = np.append(firsts[1:], len(self.lines))[: len(firsts)]
        return firsts, ends - firsts


@inline
def _is_spelt(text: Bytes, first: int, size: int, spellings: Bytes, start: int) -> bool:
    """Whether the word at `first` in the text is the one at `start` in the spellings."""
    same = 0
    while same < size and bare(spellings)[start + same] == bare(text)[first + same]:
        same += 1
    return same == size and bare(spellings)[start + size] == _SPACE


@kernel
def _split(
    text: Bytes, table: Int32s, spellings: Bytes, starts: Int64s, codes: Int32s, lines: Int32s
) -> tuple[bool, int, int]:
    """Fill `codes` and `lines` for each word of a text that ends in a line end.

    `spellings` gets each different word and a space, and the word with code n begins there at
    `starts[n]`. `table` is a hash table with linear probing, whose length is a power of two. A slot
    holds a code plus 1, or 0 if it is free, and at least half of the slots stay free.

    Returns whether the table was large enough, the number of words, and that of different ones.
    """
    data = bare(text)
    slots = bare(table)
    last_slot = len(table) - 1
    place = words = different = 0
    line = 1
    while place < len(text):
        if data[place] <= _SPACE:
            line += data[place] == _LINE_END
            place += 1
            continue

        first = place
        hashed = 0
        while data[place] > _SPACE:
            hashed = (hashed ^ data[place]) * _HASH_FACTOR
            place += 1
        size = place - first

        slot = (hashed >> 32) & last_slot
        while slots[slot]:
            if _is_spelt(text, first, size, spellings, bare(starts)[slots[slot] - 1]):
                break
            slot = (slot + 1) & last_slot

        if not slots[slot]:
            if 2 * different > last_slot:
                return False, words, different
            start = bare(starts)[different]
            for n in range(size):
                bare(spellings)[start + n] = data[first + n]
            bare(spellings)[start + size] = _SPACE
            different += 1
            bare(starts)[different] = start + size + 1
            slots[slot] = different

        bare(codes)[words] = slots[slot] - 1
        bare(lines)[words] = line
        words += 1
    return True, words, different


def split_words(text: str) -> SplitText:
    """Split at spaces, no-break spaces and control characters."""
    data = np.frombuffer(text.replace("\xa0", " ").encode() + b"\n", np.uint8)
    most_words = len(data) // 2 + 1
    codes, lines = np.empty((2, most_words), np.int32)
    spellings = np.empty(len(data), np.uint8)
    slots = 1 << min((len(data) // 4).bit_length(), _FIRST_WORD_TABLE_BITS)
    while True:
        starts = np.zeros(slots // 2 + 2, np.int64)
        table = np.zeros(slots, np.int32)
        complete, words, different = _split(data, table, spellings, starts, codes, lines)
        if complete:
            break
        slots *= _WORD_TABLE_GROWTH
    vocabulary = spellings[: starts[different]].tobytes().decode().split(" ")[:-1]
    return SplitText(vocabulary, codes[:words], lines[:words])
