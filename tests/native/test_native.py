"""Wides, packs and the loops on them, against Python's integers, at every width."""

import functools
import operator
import random
import sys
from typing import NamedTuple

import numpy as np
import pytest

from packer.native import vectors, wide
from packer.native.compile import kernel
from packer.native.packs import (
    ONE_WORD,
    PICK_ALL,
    SPARE,
    STEP,
    append,
    bit_by_ones,
    first_words,
    pack,
    planes,
)
from packer.native.pointers import bare, exchange
from packer.native.wide import number_of, wides, word_rows, words

every_width = pytest.mark.parametrize("width", [1, 2, 4, 8])


def lowest_bit(value):
    return (value & -value).bit_length() - 1


def as_planes(values, width):
    """A list whose spare room is full of ones, which no loop may count."""
    rows = word_rows(values + [(1 << 64 * width) - 1] * SPARE, width)
    return np.ascontiguousarray(rows.T)


def from_planes(array, count):
    return [number_of(np.ascontiguousarray(column)) for column in array.T[:count]]


def random_masks(dice, width, count, density):
    bits = range(64 * width)
    return [sum(1 << bit for bit in bits if dice.random() < density) for _ in range(count)]


@pytest.mark.parametrize(
    ("bits", "width"), [(0, 1), (64, 1), (65, 2), (129, 4), (257, 8), (512, 8), (513, 16)]
)
def test_widths(bits, width):
    assert wide.width_for(bits) == width


@kernel
def arithmetic(first, second, shift, results, numbers):
    one = wide.wide(first)
    other = wide.wide(second)
    out = wides(results, one)
    out[0] = one & other
    out[1] = one | other
    out[2] = one ^ other
    out[3] = one + other
    out[4] = one - other
    out[5] = ~one
    out[6] = one << shift
    out[7] = one >> shift
    out[8] = wide.single_bit(shift, one)
    out[9] = wide.low_bits(shift, one)
    out[10] = wide.without_lowest(one)
    out[11] = wide.only_lowest(one)
    out[12] = wide.up_to_highest(one)
    out[13] = wide.widen(shift, one)
    numbers[0] = wide.lowest(one)
    numbers[1] = wide.ones(one)
    numbers[2] = wide.narrow(one)
    numbers[3] = one == other
    numbers[4] = one != other
    numbers[5] = bool(one)
    numbers[6] = not one
    return wide.scramble(one, shift, 20)


@every_width
def test_wides_are_integers_that_wrap_around(width):
    dice = random.Random(width)
    bits = 64 * width
    full = (1 << bits) - 1
    edges = [0, 1, 1 << 63, (1 << 64) - 1, 1 << (bits - 1), full]
    values = edges + [dice.getrandbits(bits) for _ in range(6)]
    results = np.zeros((14, width), np.uint64)
    numbers = np.zeros(7, np.int64)
    for one in values:
        for other in values:
            shift = dice.choice([0, 63, bits - 1, dice.randrange(bits)])
            arithmetic(words(one, width), words(other, width), shift, results, numbers)
            expected = [one & other, one | other, one ^ other, one + other, one - other, ~one]
            expected += [one << shift, one >> shift, 1 << shift, (1 << shift) - 1]
            expected += [one & (one - 1), one & -one, (1 << (one | 1).bit_length()) - 1, shift]
            assert list(map(number_of, results)) == [value & full for value in expected]
            signed_word = (one + 2**63) % 2**64 - 2**63
            assert numbers.tolist() == [
                lowest_bit(one) if one else bits,
                one.bit_count(),
                signed_word,
                one == other,
                one != other,
                one != 0,
                one == 0,
            ]


@every_width
def test_every_bit_and_the_salt_reach_the_hash(width):
    room = np.zeros((14, width), np.uint64), np.zeros(7, np.int64)
    keys = [words(1 << bit, width) for bit in range(64 * width)]
    hashes = [arithmetic(key, key, salt, *room) for key in keys for salt in (0, 1)]
    assert all(0 <= value < 1 << 20 for value in hashes)
    assert len(set(hashes)) > 0.95 * len(hashes)


@kernel
def pack_arithmetic(source, parts, word, pick, results, of_first_words):
    mask = wide.wide(parts)
    masks = pack(planes(source, mask))
    out = planes(results, mask)
    append(out, (masks & mask) ^ word, PICK_ALL)
    append(out + STEP, ~masks | (masks << 3), PICK_ALL)
    append(out + 2 * STEP, -masks ^ (masks >> 5), PICK_ALL)
    append(planes(of_first_words, ONE_WORD), bit_by_ones(first_words(masks), word), PICK_ALL)
    return append(out + 3 * STEP, masks, pick)


@every_width
def test_packs_work_on_each_wide_and_each_word(width):
    dice = random.Random(width)
    for pick in range(PICK_ALL + 1):
        mask, *values = [dice.getrandbits(64 * width) for _ in range(STEP + 1)]
        word = dice.getrandbits(63)
        source = as_planes(values, width)
        results = np.zeros((width, 4 * STEP), np.uint64)
        table_bits = np.zeros(STEP, np.int64)
        count = pack_arithmetic(source, words(mask, width), word, pick, results, table_bits)

        first, second, third, picked = np.split(results, 4, axis=1)
        everywhere = number_of(np.full(width, word, np.uint64))
        assert from_planes(first, STEP) == [(value & mask) ^ everywhere for value in values]
        own = source[:, :STEP]
        assert (second == (~own | (own << 3))).all()
        assert (third == (-own ^ (own >> 5))).all()
        expected = [value for index, value in enumerate(values) if (pick >> index) & 1]
        assert from_planes(picked, count) == expected
        counts = [(value % 2**64).bit_count() for value in values]
        assert table_bits.tolist() == [(word >> (ones % 64)) & 1 for ones in counts]


@kernel
def filters(source, count, parts, bit, sifted, indices):
    blocked = wide.wide(parts)
    masks = planes(source, blocked)
    kept = vectors.sift(masks, count, blocked, planes(sifted, blocked))
    single = wide.single_bit(bit, blocked)
    return kept, vectors.indices_with(masks, count, single, planes(indices, ONE_WORD))


@every_width
def test_filters_at_every_length(width):
    dice = random.Random(width)
    for count in range(3 * SPARE):
        values = random_masks(dice, width, count, 0.3)
        bit = dice.randrange(64 * width)
        blocked = dice.choice([0, 1 << bit, (1 << bit) | (1 << (64 * width - 1))])
        source = as_planes(values, width)
        sifted = np.zeros_like(source)
        indices = np.zeros(count + SPARE, np.int64)
        kept, found = filters(source, count, words(blocked, width), bit, sifted, indices)
        assert from_planes(sifted, kept) == [value for value in values if not value & blocked]
        assert indices[:found].tolist() == [n for n in range(count) if (values[n] >> bit) & 1]


@kernel
def rarities(source, count, parts, less, totals):
    among = wide.wide(parts)
    masks = planes(source, among)
    counts = vectors.count_bits(masks, count)
    vectors.add_counts(counts, bare(totals))
    return vectors.fewest(counts, bare(less), among), vectors.rarest(masks, count, among)


@every_width
@pytest.mark.parametrize("count", [0, 1, 7, 8, 9, 30, vectors.BYTE_MAX])
def test_counting_bits(width, count):
    dice = random.Random(count)
    bits = range(64 * width)
    for density in (0.05, 0.3, 1):
        values = random_masks(dice, width, count, density)
        chosen = dice.sample(bits, 5)
        among = functools.reduce(operator.or_, [1 << bit for bit in chosen])
        less = [dice.randrange(3) for _ in bits]
        totals = np.full(len(bits), 1000, np.int32)
        source = as_planes(values, width)
        fewest, rarest = rarities(source, count, words(among, width), np.uint8(less), totals)

        counts = [sum((value >> bit) & 1 for value in values) for bit in bits]
        assert (totals - 1000).tolist() == counts
        unit = 1 << vectors.COUNT_SHIFT
        assert divmod(fewest, unit) == min((max(counts[n] - less[n], 0), n) for n in chosen)
        least, bit = min((counts[n], n) for n in chosen)
        assert rarest == (least * unit + bit if least <= 7 else vectors.NONE_RARE)


@kernel
def exchanged(array, index, expected, value):
    return exchange(array, index, expected, value)


def test_a_word_is_exchanged_only_if_it_is_as_expected():
    array = np.array([5, 6])
    assert exchanged(array, 1, 5, 7) is False
    assert exchanged(array, 0, 5, 8) is True
    assert array.tolist() == [8, 6]


class Mixed(NamedTuple):
    table: np.ndarray
    pair: tuple
    flag: bool


@kernel
def picked(mixed, row, share):
    return mixed.table[row, 1], mixed.pair[0], mixed.pair[1] * share, not mixed.flag


def test_each_type_of_argument_and_of_result_arrives_whole():
    table = np.arange(12, dtype=np.int16).reshape(3, 4)
    pair = (np.uint64(2**64 - 1), np.int32(-3))
    for each in (table, table.T, table[::2, ::-1], table.astype(np.float64)):
        result = picked(Mixed(each, pair, np.True_), 1, 0.5)
        assert result == (each[1, 1], 2**64 - 1, -1.5, False)


def test_arguments_that_a_kernel_cannot_hold_are_refused():
    array = np.zeros(1, np.int64)
    with pytest.raises(OverflowError):
        exchanged(array, 0, 0, 2**63)
    with pytest.raises(TypeError, match="not list"):
        exchanged([0], 0, 0, 1)
    assert not array.any()


def test_a_call_leaves_no_references_behind():
    array = np.zeros(1, np.int64)
    exchanged(array, 0, 0, 0)
    before = sys.getrefcount(array)
    result = picked(Mixed(array[None].repeat(2, 1), (1, 2), True), 0, 1.0)
    exchanged(array, 0, 0, 0)
    held_by_one_name = object()
    assert sys.getrefcount(array) == before
    assert sys.getrefcount(result) == sys.getrefcount(held_by_one_name)
