"""Making a matrix smaller without changing its solutions.

An item is *exclusive* if at most one option of a solution can have it. Two steps use that.

1. An option is in no solution if, for some item that must be covered, it shares an exclusive item
   with every option that could cover it. Dropping it may doom others, so this is repeated.
2. An exclusive item is *needless* if all its options also have one other exclusive item, which
   then keeps them apart by itself. One that must be covered needs a twin that must be, too.

The cells of large pieces mostly occur together, so the items of a burr shrink to a fraction.
"""

from typing import NamedTuple

import numpy as np

from packer.cover.matrix import Matrix
from packer.native.arrays import Bools, Int32s, Int64s
from packer.native.compile import inline, kernel
from packer.native.pointers import Pointer, bare
from packer.native.wide import WORD_BITS
from packer.runs.work import SLICE

# The most work of a whole reduction, which nothing interrupts. What it has found by then is kept.
MOST_REDUCTION_WORK = 12 * SLICE

# Entries in the mean option of a puzzle, from which on its matrix is reduced. Smaller pieces leave
# next to nothing to drop or to merge.
ENTRIES_FOR_A_REDUCTION = 11

# Words in the table of each item's options: 32 MB.
_MOST_REDUCTION_WORDS = 1 << 22

# Work of testing one item against one option. Mostly the first word that is looked at settles it.
_REDUCTION_TEST_WORK = 4

# Words of the table that are joined in one unit of work.
_REDUCTION_WORDS_PER_WORK = 4


class Reduction(NamedTuple):
    options: Int64s  # Those that are kept, rising.
    needless: list[int]  # The items that can then be left out (see `Matrix.without_items`).


@inline
def _has_live_option(
    users: Pointer[int], alive: Int64s, blocked: Int64s, first: int
) -> tuple[bool, int]:
    """Whether a set has an option that is alive and not blocked, and the word that shows it.

    The search begins at the word `first`, and goes round.
    """
    word = first
    for _ in range(len(alive)):
        if users[word] & bare(alive)[word] & ~bare(blocked)[word]:
            return True, word
        word = word + 1 if word + 1 < len(alive) else 0
    return False, first


@kernel
def _drop_doomed(
    starts: Int64s,
    items: Int32s,
    exclusive: Bools,
    owed: Int64s,
    users: Int64s,
    alive: Int64s,
    blocked: Int64s,
    hints: Int64s,
    budget: int,
) -> int:
    """Go once through the options, and drop those that step 1 dooms. Returns the budget left.

    A set of options is a row of words with a bit for each. `alive` always holds every option that
    is in a solution.

    starts, items   the matrix's
    owed            the items that must be covered
    users           for each item, the set of its options
    blocked         room for the set that the option in hand rules out
    hints           for each of `owed`, the word in which it last had an option to spare
    """
    words = len(alive)
    for option in range(len(starts) - 1):
        own_word = option // WORD_BITS
        own_bit = 1 << (option % WORD_BITS)
        if budget <= 0 or not alive[own_word] & own_bit:
            continue
        for word in range(words):
            bare(blocked)[word] = 0
        for entry in range(starts[option], starts[option + 1]):
            if exclusive[items[entry]]:
                rivals = bare(users) + items[entry] * words
                for word in range(words):
                    bare(blocked)[word] |= rivals[word]
                budget -= words // _REDUCTION_WORDS_PER_WORK
        for number in range(len(owed)):
            candidates = bare(users) + owed[number] * words
            if candidates[own_word] & own_bit:
                continue
            is_coverable, word = _has_live_option(candidates, alive, blocked, hints[number])
            words_passed = word - hints[number] + words * (word < hints[number])  # going round
            budget -= _REDUCTION_TEST_WORK + words_passed
            hints[number] = word
            if not is_coverable:
                alive[own_word] &= ~own_bit
                break
    return budget


def _sets(rows: np.ndarray, members: np.ndarray, count: int, universe: int) -> Int64s:
    """`count` sets as rows of words, from pairs of a row and a member."""
    sets = np.zeros((count, universe // WORD_BITS + 1), np.int64)
    words, bits = np.divmod(members.astype(np.int64), WORD_BITS)
    np.add.at(sets, (rows, words), 1 << bits)  # No pair occurs twice, so nothing is carried.
    return sets


def _exclusive(matrix: Matrix) -> Bools:
    exclusive = matrix.high <= 1
    exclusive[matrix.items[matrix.marks < 0]] = False  # Options of one colour may share it.
    return exclusive


def _viable_options(matrix: Matrix) -> Int64s:
    """Step 1, on a matrix whose options each fit by themselves."""
    options = np.arange(len(matrix))
    users = _sets(matrix.items, matrix.owners, len(matrix.low), len(matrix))
    (alive,) = _sets(np.zeros_like(options), options, 1, len(matrix))
    owed = np.flatnonzero(matrix.low > 0)
    exclusive = _exclusive(matrix)
    blocked, hints = np.empty_like(alive), np.zeros_like(owed)
    budget = MOST_REDUCTION_WORK
    while budget > 0:
        before = alive.copy()
        budget = _drop_doomed(
            matrix.starts, matrix.items, exclusive, owed, users, alive, blocked, hints, budget
        )
        if np.array_equal(alive, before):
            break
    words, bits = np.divmod(options, WORD_BITS)
    return np.flatnonzero((alive[words] >> bits) & 1)


def _needless_items(matrix: Matrix) -> list[int]:
    """Step 2. An item is left out only for one that stays, or that is left out for a third."""
    users = _sets(matrix.items, matrix.owners, len(matrix.low), len(matrix))
    counts = np.bincount(matrix.items, minlength=len(matrix.low))
    some_user = np.zeros(len(matrix.low), np.int64)
    some_user[matrix.items] = matrix.owners
    is_owed = matrix.low > 0
    stays = _exclusive(matrix) & (matrix.low <= 1)

    needless = np.flatnonzero((counts == 0) & ~is_owed).tolist()
    for item in np.flatnonzero(stays & (counts > 0))[::-1].tolist():
        # Only the other items of any one of its options can have them all.
        option = some_user[item]
        others = matrix.items[matrix.starts[option] : matrix.starts[option + 1]]
        others = others[stays[others] & (others != item) & (counts[others] >= counts[item])]
        if is_owed[item]:
            others = others[is_owed[others] & (counts[others] == counts[item])]
        misses_some = (users[item] & ~users[others]).any(axis=1)  # of this item's options
        if not misses_some.all():
            stays[item] = False
            needless.append(item)
    return sorted(needless)


def can_be_reduced(matrix: Matrix) -> bool:
    """Whether the sets of options fit, and one round of step 1 can be afforded."""
    words = len(matrix) // WORD_BITS + 1
    joining = len(matrix.items) * words / _REDUCTION_WORDS_PER_WORK
    work = joining + _REDUCTION_TEST_WORK * len(matrix) * np.count_nonzero(matrix.low)
    fits = words * len(matrix.low) <= _MOST_REDUCTION_WORDS
    return fits and bool(work <= MOST_REDUCTION_WORK)


def reduced(matrix: Matrix) -> Reduction:
    fitting = matrix.fitting()
    options = fitting[_viable_options(matrix.select(fitting))]
    return Reduction(options, _needless_items(matrix.select(options)))
