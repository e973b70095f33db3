"""Giving numbers to the items and colours of the options that a user states.

An *entry* is what an option holds: an item, or a secondary item with a colour. The order of the
numbers is part of a problem's identity, to which stored runs are tied.
"""

import collections
import itertools
from collections.abc import Collection, Hashable, Iterable, Sequence
from typing import Any, NamedTuple, Protocol

import numpy as np

from packer import limits
from packer.cover.matrix import offsets
from packer.errors import InputError


class OptionError(InputError):
    """One option is at fault. The reader of a file knows its line."""

    def __init__(self, cause: str, option: int = 0) -> None:
        super().__init__(cause)
        self.option = option


class NumberedOptions(NamedTuple):
    """Options as the reader of a file has them: all in a row, with each entry as a code."""

    entries: list[str]  # by their codes
    codes: np.ndarray
    sizes: np.ndarray  # how many of the codes each option has


class ZeroOneTable(Protocol):
    """A NumPy array, or a sparse matrix of SciPy."""

    @property
    def shape(self) -> tuple[int, ...]: ...

    @property
    def dtype(self) -> np.dtype[Any]: ...


class Numbering(NamedTuple):
    """Options with `items` and `marks` as in a Matrix, and the names behind those numbers."""

    item_names: Sequence[Hashable]
    colour_names: list[Hashable]
    sizes: np.ndarray
    items: np.ndarray
    marks: np.ndarray


def number_table(table: ZeroOneTable, secondary: Iterable[Hashable]) -> Numbering:
    """The rows of a 0/1 matrix are the options, and its column numbers are the items."""
    if len(table.shape) != 2 or table.dtype.kind not in "biuf":
        what = f"the shape {table.shape} of {table.dtype}"
        raise InputError(f"a matrix has rows and columns of numbers, not {what}")
    limits.require(max(table.shape), limits.ENTRIES, "rows or columns")
    sizes, columns, values = _nonzero_entries(table)
    wrong = np.flatnonzero(values != 1)
    if len(wrong):
        row = _option_of(int(wrong[0]), sizes)
        raise OptionError(f"row {row} holds {values[wrong[0]]}; a matrix holds only 0 and 1", row)
    names = range(table.shape[1])
    for item in secondary:
        if item not in names:
            raise InputError(f"the matrix has no column {item!r}")
    return Numbering(names, [], sizes, columns.astype(np.int32), np.ones(len(columns), np.int32))


def _nonzero_entries(table: ZeroOneTable) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """How many each row has, and then their columns and their values, row by row."""
    if hasattr(table, "tocsr"):
        sparse = table.tocsr(copy=True)
        sparse.sum_duplicates()
        sparse.eliminate_zeros()
        return np.diff(sparse.indptr), sparse.indices, sparse.data
    array = np.asarray(table)
    rows, columns = np.nonzero(array)
    return np.bincount(rows, minlength=len(array)), columns, array[rows, columns]


def _option_of(place: int, sizes: np.ndarray) -> int:
    """The option that has the entry at this place, when all options stand in a row."""
    return int(np.searchsorted(offsets(sizes), place, "right")) - 1


def number_lists(
    options: Iterable[Iterable[Hashable]] | NumberedOptions,
    secondary: Collection[Hashable],
    primary: Iterable[Hashable] | None,
    counted: Iterable[Hashable],
) -> Numbering:
    """Number the primary items that are named, then the secondary ones, then the rest as they come.

    `counted` are the items with a multiplicity. If `primary` is given, there may be no other items.
    """
    named_primary = dict.fromkeys([*(() if primary is None else primary), *counted])
    if both := named_primary.keys() & secondary:
        cause = "is secondary, and so neither primary nor given a multiplicity"
        raise InputError(f"the item {both.pop()!r} {cause}")
    declared = [*named_primary, *secondary]

    # One pass gives a code to every entry. Only those that were not declared are then looked at.
    next_code = itertools.count(len(declared)).__next__
    code_of = collections.defaultdict(next_code, zip(declared, itertools.count()))
    sizes, codes, has_sets = _encode(options, code_of)
    entries = list(code_of)
    undeclared = entries[len(declared) :]
    coloured = _coloured_entries(undeclared, secondary)
    new_items = [entry for entry in undeclared if entry not in coloured] if coloured else undeclared
    if new_items and primary is not None:
        first_place = int((codes == code_of[new_items[0]]).argmax())
        raise OptionError(_why_unknown(new_items[0], named_primary), _option_of(first_place, sizes))

    item_names = declared + new_items
    if not coloured and not has_sets:
        return Numbering(item_names, [], sizes, codes, np.ones(len(codes), np.int32))

    # The order of a set changes from process to process, so where there are sets all is sorted.
    colour_names = list(dict.fromkeys(colour for _, colour in coloured.values()))
    if has_sets:
        item_names.sort(key=repr)
        colour_names.sort(key=repr)
    meanings = _meanings(entries, coloured, item_names, colour_names)
    items, marks = meanings.T.take(codes, axis=1)
    if has_sets:
        order = np.lexsort([items, np.repeat(np.arange(len(sizes)), sizes)])
        items, marks = items[order], marks[order]
    return Numbering(item_names, colour_names, sizes, items, marks)


def _encode(
    options: Iterable[Iterable[Hashable]] | NumberedOptions, code_of: dict[Hashable, int]
) -> tuple[np.ndarray, np.ndarray, bool]:
    """The options' sizes, their entries' codes, and whether any option is a set."""
    if isinstance(options, NumberedOptions):
        new_codes = np.fromiter(map(code_of.__getitem__, options.entries), np.int32)
        return options.sizes, new_codes[options.codes], False
    try:
        listed: list[Any] = list(options)
        types = set(map(type, listed))
        if not types <= {list, tuple}:
            listed = list(map(list, listed))
        sizes = np.fromiter(map(len, listed), np.int64, len(listed))
        entries = itertools.chain.from_iterable(listed)
        codes = np.fromiter(map(code_of.__getitem__, entries), np.int32, sizes.sum())
    except TypeError as error:
        raise InputError(f"options are lists of hashable items ({error})") from None
    if str in types and " " in code_of:
        raise InputError("an option is a list of items, not a text: split it")
    return sizes, codes, set in types or frozenset in types


def _item_and_colour(entry: Hashable) -> tuple[Hashable, Hashable] | None:
    """The two parts of "x:red" or ("x", "red"), or None if the entry has neither form."""
    parts = entry.split(":", 1) if isinstance(entry, str) else entry
    if isinstance(parts, list | tuple) and len(parts) == 2:
        return parts[0], parts[1]
    return None


def _coloured_entries(
    entries: list[Hashable], secondary: Collection[Hashable]
) -> dict[Hashable, tuple[Hashable, Hashable]]:
    """The entries that are a secondary item with a colour, each with these two parts."""
    if not secondary:
        return {}
    split = zip(entries, map(_item_and_colour, entries))
    return {entry: parts for entry, parts in split if parts and parts[0] in secondary}


def _why_unknown(entry: Hashable, primary: Collection[Hashable]) -> str:
    parts = _item_and_colour(entry)
    if parts and parts[0] in primary:
        return f"only a secondary item can have a colour: {entry!r}"
    return f"unknown item: {entry!r}"


def _meanings(
    entries: list[Hashable],
    coloured: dict[Hashable, tuple[Hashable, Hashable]],
    item_names: list[Hashable],
    colour_names: list[Hashable],
) -> np.ndarray:
    """A row for each entry: the number of its item, and its mark."""
    item_numbers = dict(zip(item_names, itertools.count()))
    colour_marks = dict(zip(colour_names, itertools.count(-1, -1)))
    rows = []
    for entry in entries:
        if entry in coloured:
            item, colour = coloured[entry]
            rows.append((item_numbers[item], colour_marks[colour]))
        else:
            rows.append((item_numbers[entry], 1))
    return np.array(rows, np.int32).reshape(-1, 2)
