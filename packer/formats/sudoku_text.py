"""Finding sudoku grids in lines of text.

A grid is one field of a line, or has a line for each row. A line that has cells but is neither a
row nor a grid is an error, and so is a grid that ends early: no damaged grid is passed over.
"""

import itertools
from collections.abc import Iterable, Iterator

from packer.errors import InputError
from packer.formats.sudoku import Sudoku
from packer.formats.sudoku_grids import (
    BLANK,
    BLANKS,
    SIDES,
    USUAL_SIDES,
    Givens,
    boxes,
    is_region_map,
    usual_box_height,
)
from packer.formats.sudoku_lines import Line, read_lines, wrong_size
from packer.formats.sudoku_rules import with_rules

_SMALL_MARKS = BLANKS | set("01234")


def read_grids(texts: Iterable[str], diagonal: bool = False) -> Iterator[Givens]:
    """The grids of a text, as they come. With `diagonal`, all of them have that rule."""
    return with_rules(_whole_grids(read_lines(texts)), diagonal)


def parse_sudokus(text: str) -> Iterator[Sudoku]:
    """For a text that need not be a sudoku. A square of 0 and 1 is rather a matrix."""
    for givens in read_grids(text.split("\n")):
        if len(givens.symbols) not in USUAL_SIDES and set(givens.cells) == {BLANK, "1"}:
            raise InputError("this grid has no digit but 1")
        yield Sudoku(givens)


def _whole_grids(lines: Iterable[Line]) -> Iterator[Line]:
    """Each grid as one line, and the lines of words. Only one grid's rows are held at a time."""
    rows: list[Line] = []
    doubtful: Line | None = None  # an empty row of the grid that has just ended
    for line in lines:
        if line.is_comment:
            yield line
            continue
        if len(line.cells) in SIDES:
            if doubtful and not _are_empty([line]):
                cause = "this line may be an empty row or a rule: write an empty row as dots"
                raise InputError(cause, doubtful.number)
            rows = _with_row(rows, line)
            whole = _without_rules(rows)
            side = len(rows[0].cells)
            if len(whole) > side:
                raise InputError("this line is one row too many for its grid", line.number)
            if len(whole) == side:
                if side in USUAL_SIDES or not _are_empty(whole):
                    yield from _grids_of(whole)
                    doubtful = _doubtful_row(whole)
                rows = []
            continue

        doubtful = None
        is_empty_line = not line.cells and not line.words
        if rows and not (is_empty_line and _is_part_of_a_grid(rows)):
            yield from _left_over(rows)
            rows = []
        if not is_empty_line:
            yield line
    yield from _left_over(rows)


def _with_row(rows: list[Line], row: Line) -> list[Line]:
    """Add a row to those of the grid in hand, whose length it must have."""
    if not rows or len(row.cells) == len(rows[0].cells):
        return [*rows, row]
    length = max(len(row.cells), len(rows[0].cells))
    closed = [_closed(each, length) for each in (*rows, row)]
    if all(len(each.cells) == length for each in closed):
        return closed
    if _are_empty([row]):
        return rows
    if not _are_empty(rows):
        raise wrong_size(len(row.cells), row.number)
    return [row]


def _closed(row: Line, length: int) -> Line:
    """Where other rows are one longer, a separator at the end stood before a blank."""
    if row.is_open and len(row.cells) == length - 1:
        return row._replace(cells=[*row.cells, ""], is_open=False)
    return row


def _without_rules(rows: list[Line]) -> list[Line]:
    """Lines of dashes or the like are rows only if the other rows write their blanks so too."""
    marks = [row.rule_mark for row in rows]
    if all(marks) or not any(marks):
        return rows
    in_others = "".join("".join(row.cells) for row, mark in zip(rows, marks) if not mark)
    return [row for row, mark in zip(rows, marks) if not mark or mark in in_others]


def _doubtful_row(rows: list[Line]) -> Line | None:
    """A row of this grid that may have been no row. It was one if no further row follows."""
    if _are_empty(rows[:1]):
        return rows[0]
    return next((row for row in rows if row.rule_mark), None)


def _are_empty(rows: list[Line]) -> bool:
    """Whether these are only lines that can be rules, or the empty rows of a spreadsheet."""
    return all(row.rule_mark or not any(row.cells) for row in rows)


def _are_small_grids(rows: list[Line]) -> bool:
    """Lines of sixteen cells are 4x4 grids, unless they use a digit past 4 and are no regions."""
    return all(
        len(row.cells) == 16 and (_SMALL_MARKS.issuperset(row.cells) or is_region_map(row.cells))
        for row in rows
    )


def _is_part_of_a_grid(rows: list[Line]) -> bool:
    """Whether more rows are needed, so that an empty line only parts two bands of boxes."""
    return not _are_small_grids(rows) and not _are_empty(rows)


def _left_over(rows: list[Line]) -> list[Line]:
    """What is left where the rows end must be whole 4x4 grids, or nothing."""
    if _are_empty(rows):
        return []
    rows = _without_rules(rows)
    if not _are_small_grids(rows):
        side = len(rows[0].cells)
        cause = f"this line has {side} cells, but its grid ends after {len(rows)} of {side} rows"
        raise InputError(cause, rows[0].number)
    return _grids_of(rows)


def _grids_of(rows: list[Line]) -> list[Line]:
    if _are_small_grids(rows):
        return [row for row in rows if not _are_empty([row])]
    cells = [cell for row in rows for cell in row.cells]
    return [Line(rows[0].number, cells, regions=_drawn_boxes(rows))]


def _drawn_boxes(rows: list[Line]) -> str:
    """The boxes that bars or gaps between the rows show, if they are not the usual ones."""
    side = len(rows)
    usual_height = usual_box_height(side)
    tall_height = side // usual_height
    # A table has a bar after every cell, which says nothing.
    bars = {row.bars for row in rows if 0 < len(row.bars) < side - 1}
    places = set(itertools.chain.from_iterable(bars))
    if len(bars) > 1 and any(place % tall_height for place in places):
        cause = "the bars of this grid draw a jigsaw: give its regions as a second grid instead"
        raise InputError(cause, rows[0].number)
    if usual_height in (1, tall_height):
        return ""

    gaps = {n for n in range(1, side) if rows[n].number > rows[n - 1].number + 1}
    for height in range(2, side):
        if side % height or height == usual_height:
            continue
        width = side // height
        has_bands = gaps == set(range(height, side, height))
        if places == set(range(width, side, width)) or (has_bands and not places):
            return boxes(side, height)
    return ""
