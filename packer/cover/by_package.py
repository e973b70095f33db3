"""Solving a small part of a problem with the `exact-cover` package.

The package knows only columns that are covered exactly once. So an item that can be covered k times
becomes k columns, and an option becomes one row for each way to take its share of them. A column
that may stay uncovered gets a row of its own, which stands for no option.
"""

import itertools
import math
from typing import NamedTuple

import numpy as np

from packer.cover.cnf import PlainProblem
from packer.native.arrays import Bools
from packer.runs.units import Control

# Rows of a part for the exact-cover package, which takes a dense matrix.
_PACKAGE_MOST_ROWS = 2000

# Sets of rows that the package might try. It cannot be interrupted, and its count has 31 bits.
_PACKAGE_MOST_LEAVES = 10**7

# Solutions times rows, which is the size of the array in which the package returns them.
_PACKAGE_MOST_OUTPUT = 1 << 22

# The package loses a solution that uses every row. So two equal rows have this column to
# themselves: then no solution uses every row, and each is found twice.
_TWIN_COLUMN = 0


class _Row(NamedTuple):
    option: int | None
    columns: list[int]


def _rows(problem: PlainProblem) -> tuple[list[_Row], int] | None:
    """The package's rows and its number of columns, or None if it might take too long on them."""
    new_columns = itertools.count(_TWIN_COLUMN + 1)
    columns_of: dict[int, list[int]] = {}
    optional: list[int] = []
    for item in {item for entries in problem.options for item, _ in entries}:
        copies = min(problem.high[item], _PACKAGE_MOST_ROWS)
        columns_of[item] = list(itertools.islice(new_columns, copies))
        optional += columns_of[item][max(problem.low[item], 0) :]

    rows: list[_Row] = []
    for option, entries in enumerate(problem.options):
        # Unless one of its items does so, a column of its own keeps an option from being repeated.
        own: list[int] = []
        if not problem.repeat and all(len(columns_of[item]) != 1 for item, _ in entries):
            own.append(next(new_columns))
        optional += own
        ways = math.prod([math.comb(len(columns_of[item]), mark) for item, mark in entries])
        if len(rows) + ways > _PACKAGE_MOST_ROWS:
            return None
        shares = [itertools.combinations(columns_of[item], mark) for item, mark in entries]
        for choice in itertools.product(*shares):
            rows.append(_Row(option, [*own, *itertools.chain(*choice)]))

    columns = next(new_columns)
    depth = min((columns - 1) // min(len(row.columns) for row in rows), len(rows))
    if sum(math.comb(len(rows), size) for size in range(depth + 1)) > _PACKAGE_MOST_LEAVES:
        return None
    rows += [_Row(None, [column]) for column in [*optional, _TWIN_COLUMN, _TWIN_COLUMN]]
    return rows, columns


def _dense(rows: list[_Row], columns: int) -> Bools:
    row_of_entry = [number for number, row in enumerate(rows) for _ in row.columns]
    column_of_entry = [column for row in rows for column in row.columns]
    dense = np.zeros((len(rows), columns), bool)
    dense[row_of_entry, column_of_entry] = True
    return dense


def by_package(problem: PlainProblem, control: Control) -> list[list[int]] | None:
    """All solutions. Returns None if the part is too large."""
    import exact_cover

    translated = _rows(problem)
    if translated is None:
        return None
    rows, columns = translated
    dense = _dense(rows, columns)
    count = exact_cover.get_solution_count(dense)
    if count == 0:
        return []
    if count * len(rows) > _PACKAGE_MOST_OUTPUT:
        return None
    different = set()
    for numbers in exact_cover.get_all_solutions(dense, count):
        options = [rows[number].option for number in numbers]
        different.add(tuple(sorted(option for option in options if option is not None)))
    return sorted(map(list, different))
