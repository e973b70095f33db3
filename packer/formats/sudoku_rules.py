"""Giving each grid of a sudoku file the rules that the file states for it.

Words beside a grid are for that grid. A heading or a comment that names a kind holds until another
does. A map of regions follows its grid, or all maps come before theirs. Where it is unclear whether
a rule is meant for a grid, the file is refused.
"""

import re
from collections.abc import Iterable, Iterator, Sequence

from packer.errors import InputError, notes
from packer.formats.sudoku_grids import (
    Givens,
    boxes,
    is_region_map,
    read_digits,
    regions_of,
    usual_box_height,
)
from packer.formats.sudoku_lines import Line
from packer.formats.sudoku_words import Kind, kinds_named

_TITLE = re.compile(r"SUDOKU|PUZZLE|GRID")  # such a heading begins something new


def with_rules(lines: Iterable[Line], diagonal: bool) -> Iterator[Givens]:
    """`lines` have whole grids, or words. A grid is held back, since its map may follow."""
    reader = _Reader(diagonal)
    for line in lines:
        if not line.cells:
            reader.add_heading(line)
        elif is_region_map(line.cells):
            reader.add_map(line)
        else:
            if reader.grid:
                yield reader.givens()
            reader.add_grid(line)
    reader.end()
    if reader.grid:
        yield reader.givens()


class _Reader:
    def __init__(self, diagonal: bool) -> None:
        self.grid: Line | None = None  # the latest
        self._digits = ("", "")  # its symbols and its cells
        self._all_diagonal = diagonal
        self._has_noted_diagonals = False
        self._grids = 0
        self._section = Kind.UNSAID  # what the latest headings that named a kind have said
        self._grids_in_section = 0
        self._has_title = False  # it was named in the last title before a grid, so perhaps for one
        self._named = Kind.UNSAID  # what headings have said since the latest grid
        self._last_naming: Line | None = None  # the last of those headings
        self._silent_title: Line | None = None  # a title after them, which names no kind
        self._maps_come_first = False
        self._waiting_map: Line | None = None

    def add_heading(self, line: Line) -> None:
        kinds = kinds_named(line.words, line.number, is_heading=True)
        if kinds:
            self._named |= kinds
            self._last_naming, self._silent_title = line, None
        elif _TITLE.search(line.words):
            self._silent_title = line

    def add_grid(self, line: Line) -> None:
        if self._last_naming:
            self._section, self._grids_in_section = self._named, 0
            self._has_title = self._silent_title is None
            self._named, self._last_naming = Kind.UNSAID, None
        elif self._silent_title and self._has_title and self._adds_diagonals(self._section):
            raise InputError(
                "an earlier grid is diagonal, and this heading does not say whether the next is: "
                'add the word "diagonal" or "classic"',
                self._silent_title.number,
            )
        self._silent_title = None
        self._grids += 1
        self._grids_in_section += 1
        self.grid = line
        self._digits = read_digits(line.cells, line.number)
        if self._waiting_map:
            self._attach(self._waiting_map)
            self._waiting_map = None

    def add_map(self, line: Line) -> None:
        self._maps_come_first |= self.grid is None
        if self._waiting_map:
            raise _without_grid(self._waiting_map)
        if self._maps_come_first:
            self._waiting_map = line
            return
        self._attach(line)
        if self._named:  # between a grid and its map
            self._section |= self._named
            self._named, self._last_naming = Kind.UNSAID, None

    def _attach(self, line: Line) -> None:
        assert self.grid
        if len(line.cells) != len(self.grid.cells) or self.grid.regions:
            raise _without_grid(line)
        if self._grids_in_section > 1 and Kind.JIGSAW not in self._section:
            cause = "these regions follow several grids: give each jigsaw its own"
            raise InputError(f'{cause}, under a heading "jigsaw"', line.number)
        regions_of(line.cells, line.number)  # so that a fault is shown on its own line
        words = f"{self.grid.words} {line.words}".strip()
        self.grid = self.grid._replace(regions=line.cells, words=words)
        self._section |= Kind.JIGSAW

    def end(self) -> None:
        """Words after the last grid are for that grid, if it is the only one."""
        if self._waiting_map:
            raise _without_grid(self._waiting_map)
        if self._last_naming is None:
            return
        new = self._named & ~Kind.CLASSIC
        if self._grids_in_section == self._grids:
            new &= ~self._section
        if self._grids > 1 and (new & ~Kind.DIAGONAL or self._adds_diagonals(new)):
            cause = "this rule follows several grids: put it before those that it is for"
            raise InputError(cause, self._last_naming.number)
        self._section |= self._named

    def _adds_diagonals(self, kinds: Kind) -> bool:
        return Kind.DIAGONAL in kinds and not self._all_diagonal

    def givens(self) -> Givens:
        """The latest grid, with its rules."""
        grid = self.grid
        assert grid
        symbols, cells = self._digits
        if len(symbols) == 9 and self._section is Kind.UNSAID and not (grid.words or grid.regions):
            return Givens(symbols, cells, "", self._all_diagonal)  # by far the most common
        kinds = kinds_named(grid.words, grid.number, is_heading=False)
        if Kind.CLASSIC not in kinds:
            kinds |= self._section
        if self._adds_diagonals(kinds) and not self._has_noted_diagonals:
            notes.info(
                f"the file's words make the grid in line {grid.number} diagonal: "
                "both diagonals hold each digit once"
            )
            self._has_noted_diagonals = True
        regions = _regions(grid.regions, len(symbols), kinds, grid.number)
        return Givens(symbols, cells, regions, self._all_diagonal or Kind.DIAGONAL in kinds)


def _regions(drawn: Sequence[str], side: int, kinds: Kind, line: int) -> str:
    height = usual_box_height(side)
    if drawn:
        regions = regions_of(drawn, line)
        return "" if height > 1 and regions == boxes(side, height) else regions
    if Kind.JIGSAW in kinds or height == 1:
        what = "is a jigsaw" if Kind.JIGSAW in kinds else f"of {side}x{side} can have no boxes"
        cause = f"this grid {what}, and has no regions: add a second grid with a mark for each"
        raise InputError(cause, line)
    if Kind.TALL_BOXES in kinds and height * height != side:
        return boxes(side, side // height)
    return ""


def _without_grid(line: Line) -> InputError:
    return InputError(
        "these are a jigsaw's regions, but no grid of givens goes with them", line.number
    )
