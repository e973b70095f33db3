"""An exact-cover problem as Boolean constraints.

Variables are numbered from 1. A *literal* is a variable, or its negative for "not", and a *clause*
is a list of literals of which at least one holds.
"""

import itertools
import math
from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias

import numpy as np

from packer.cover.matrix import Matrix

Entries: TypeAlias = list[tuple[int, int]]  # An option's items, each with its mark.

_GROUP = 4  # So many literals exclude each other in pairs. Larger groups take more clauses.
# Literals times the root of their limit, to which a totalizer's clauses are about proportional. Up
# to this it is made at once. Beyond it an adder is far smaller, though solvers find it harder.
_LARGEST_TOTALIZER = 100_000
_OPTIONS_AT_ONCE = 2_000  # So many are turned into lists between two chances to stop.
_ROUNDING = 1e-6  # More than the error in a sum of shares.


class PlainProblem(NamedTuple):
    """A `Matrix` in plain lists, for solvers that are fed from Python."""

    options: list[Entries]
    low: list[int]
    high: list[int]
    repeat: bool


def plain_problem(matrix: Matrix) -> PlainProblem:
    options = _entry_lists(matrix)
    return PlainProblem(options, matrix.low.tolist(), matrix.high.tolist(), matrix.repeat)


def _entry_lists(matrix: Matrix) -> list[Entries]:
    entries = list(zip(matrix.items.tolist(), matrix.marks.tolist()))
    return [entries[first:stop] for first, stop in itertools.pairwise(matrix.starts.tolist())]


def without_implied_bounds(problem: PlainProblem) -> PlainProblem:
    """Free each item that only counts the options, if the other items fix their number already.

    That is the piece of a puzzle with one shape. Its bounds would only make a solver count.
    """
    if problem.repeat or not problem.options:
        return problem
    in_all = set(problem.options[0]).intersection(*problem.options)
    counting = {item for item, mark in in_all if mark == 1 and problem.high[item] > 1}
    if not counting:
        return problem
    is_cell = [low == high == 1 for low, high in zip(problem.low, problem.high)]
    areas = {sum(mark for item, mark in entries if is_cell[item]) for entries in problem.options}
    if len(areas) > 1 or areas == {0}:
        return problem

    number = sum(is_cell) / areas.pop()
    low, high = problem.low.copy(), problem.high.copy()
    for item in counting:
        if low[item] <= number <= high[item]:
            low[item], high[item] = 0, len(problem.options)
    return problem._replace(low=low, high=high)


@dataclass
class Formula:
    """Variable n + 1 says that option n is chosen. Later variables may choose it again."""

    variables: int  # How many there are so far.
    choices: dict[int, int]  # The variables that choose an option once each, with that option.
    clauses: list[list[int]] = field(default_factory=list)
    # Lists of literals, each with the most of them that may hold.
    limits: list[tuple[list[int], int]] = field(default_factory=list)

    def fresh(self) -> int:
        """A new variable."""
        self.variables += 1
        return self.variables

    def twin(self, variable: int) -> int:
        """A new variable with the same value, for counting one twice."""
        other = self.fresh()
        self.clauses += [[-variable, other], [variable, -other]]
        return other

    def chosen(self, model: Iterable[int]) -> list[int]:
        """The options that these literals choose, rising."""
        return sorted(self.choices[literal] for literal in model if literal in self.choices)

    def bound(self, literals: list[int], low: int, high: int) -> None:
        """Require that from `low` to `high` of these literals hold."""
        if low > len(literals):
            impossible = self.fresh()
            self.clauses += [[impossible], [-impossible]]
        elif low == 1:
            self.clauses.append(literals)
        elif low > 1:
            self.limits.append(([-literal for literal in literals], len(literals) - low))
        if high < len(literals):
            self.limits.append((literals, high))

    def plain_clauses(self) -> Iterator[list[int]]:
        """The clauses, and then the limits as clauses too. This adds variables."""
        from pysat.card import CardEnc, EncType

        yield from self.clauses
        for literals, most in self.limits:
            if most == 0:
                yield from ([-literal] for literal in literals)
            elif most == 1:
                yield from self._at_most_one(literals)
            elif len(literals) * math.isqrt(most) > _LARGEST_TOTALIZER:
                yield from self._at_most_by_adding(literals, most)
            else:
                encoded = CardEnc.atmost(
                    literals, most, self.variables, encoding=EncType.kmtotalizer
                )
                self.variables = max(self.variables, encoded.nv)
                yield from encoded.clauses

    def _at_most_one(self, literals: list[int]) -> Iterator[list[int]]:
        """A chain of small groups, each of which hands on a variable for "one has held so far".

        That takes linear time, where the library's encoding takes quadratic time.
        """
        handed_on: list[int] = []
        for start in range(0, len(literals), _GROUP):
            group = handed_on + literals[start : start + _GROUP]
            for index, literal in enumerate(group):
                yield from ([-literal, -earlier] for earlier in group[:index])
            if start + _GROUP < len(literals):
                one_so_far = self.fresh()
                yield from ([-literal, one_so_far] for literal in group)
                handed_on = [one_so_far]

    def _at_most_by_adding(self, literals: list[int], most: int) -> Iterator[list[int]]:
        """Add the literals up in binary, with seven clauses for each, and limit the sum.

        An adder may give more than its inputs, but never less. That is enough for an upper limit.
        """
        digits = []  # of the sum, from the lowest
        column = deque(literals)  # what is still to be added, all of one weight
        while column:
            carries: deque[int] = deque()
            while len(column) > 1:
                inputs = [-column.popleft() for _ in range(min(len(column), 3))]
                odd, carry = self.fresh(), self.fresh()
                yield from ([one, odd, carry] for one in inputs)
                yield from ([*two, carry] for two in itertools.combinations(inputs, 2))
                if len(inputs) == 3:
                    yield [*inputs, odd]
                column.append(odd)
                carries.append(carry)
            digits.append(column[0])
            column = carries
        assert most.bit_length() <= len(digits)

        higher_ones: list[int] = []  # the digits above this one where the limit has a 1
        for place, digit in reversed(list(enumerate(digits))):
            if most >> place & 1:
                higher_ones.append(digit)
            else:
                yield [-each for each in (digit, *higher_ones)]


class _Encoder:
    """Collects, for each item, one literal for every covering that it can get."""

    def __init__(self, options: int, low: list[int], high: list[int], repeat: bool) -> None:
        self.low, self.high, self.repeat = low, high, repeat
        self.formula = Formula(options, {option + 1: option for option in range(options)})
        owed_items = [item for item, least in enumerate(low) if least > 0]
        self.coverings: defaultdict[int, list[int]] = defaultdict(list)
        self.coverings.update({item: [] for item in owed_items})
        self.colours: dict[tuple[int, int], int] = {}

    def add_option(self, option: int, entries: Entries) -> None:
        """A repeatable option gets a variable for each copy, which needs the one before."""
        variable = option + 1
        self._add_entries(variable, entries)
        if not self.repeat:
            return
        high = self.high
        for item, mark in entries:
            if high[item] < 2 * mark:
                return  # As a rule the first item shows that there is no room for a second copy.
        copies = min([high[item] // mark for item, mark in entries if mark > 0])
        for _ in range(copies - 1):
            earlier = variable
            variable = self.formula.fresh()
            self.formula.choices[variable] = option
            self.formula.clauses.append([-variable, earlier])
            self._add_entries(variable, entries)

    def _add_entries(self, variable: int, entries: Entries) -> None:
        coverings = self.coverings
        for item, mark in entries:
            if mark == 1:
                coverings[item].append(variable)
            elif mark > 1:
                twins = [self.formula.twin(variable) for _ in range(mark - 1)]
                coverings[item].extend([variable, *twins])
            else:
                self.formula.clauses.append([-variable, self._has_colour(item, mark)])

    def _has_colour(self, item: int, mark: int) -> int:
        """The variable that gives an item a colour. It is one covering, however many share it."""
        if (item, mark) not in self.colours:
            self.colours[item, mark] = self.formula.fresh()
            self.coverings[item].append(self.colours[item, mark])
        return self.colours[item, mark]


def encode(problem: PlainProblem) -> Formula:
    encoder = _Encoder(len(problem.options), problem.low, problem.high, problem.repeat)
    for option, entries in enumerate(problem.options):
        encoder.add_option(option, entries)
    for item, literals in encoder.coverings.items():
        encoder.formula.bound(literals, problem.low[item], problem.high[item])
    return encoder.formula


def encode_for_export(matrix: Matrix, check: Callable[[], None]) -> Formula:
    """The same choices as `encode` gives, in little memory, and without limits that cannot bind.

    Users keep models of exported formulas, so the numbers of the choices must never change.
    `check` raises if the work must stop.
    """
    encoder = _Encoder(len(matrix), matrix.low.tolist(), matrix.high.tolist(), matrix.repeat)
    for first in range(0, len(matrix), _OPTIONS_AT_ONCE):
        check()
        block = matrix.select(np.arange(first, min(first + _OPTIONS_AT_ONCE, len(matrix))))
        for option, entries in enumerate(_entry_lists(block), first):
            encoder.add_option(option, entries)
    for item, literals in encoder.coverings.items():
        check()
        low, high = encoder.low[item], encoder.high[item]
        if 1 < high < len(literals) and _has_no_room_for_more(matrix, item, literals):
            high = len(literals)
        encoder.formula.bound(literals, low, high)
    return encoder.formula


def _has_no_room_for_more(matrix: Matrix, item: int, literals: list[int]) -> bool:
    """Whether the items that may be covered only once already keep this one within its bound.

    So it is with a piece that has as many copies as have room. Each option spreads its covering
    evenly over those items, and none of them can get more than the largest share on offer.
    """
    if max(literals) > len(matrix):  # some option covers it twice, or by a colour
        return False
    users = matrix.select(np.array(literals) - 1)
    is_single = (matrix.high[users.items] == 1) & (users.marks > 0)
    owners = users.owners[is_single]
    singles_of_option = np.bincount(owners, minlength=len(users))
    if not singles_of_option.all():
        return False
    singles, places = np.unique(users.items[is_single], return_inverse=True)
    largest_shares = np.zeros(len(singles))
    np.maximum.at(largest_shares, places, 1 / singles_of_option[owners])
    return math.floor(largest_shares.sum() + _ROUNDING) <= int(matrix.high[item])
