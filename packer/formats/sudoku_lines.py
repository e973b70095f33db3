"""The cells on each line of a sudoku file: those of a row or of a whole grid, or none."""

import itertools
import re
import string
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from packer.errors import InputError
from packer.formats.sudoku_grids import (
    BLANKS,
    LAST_SIDE_WITHOUT_LETTERS,
    SIDES,
    SYMBOLS,
    USUAL_SIDES,
    is_region_map,
    usual_box_height,
)

# By the number of cells. A line of 25 is a row, and one of 16 may be.
_SIDE_OF_GRID = {side * side: side for side in SIDES if side != 5}
_USUAL_LENGTHS = {*USUAL_SIDES, *(side * side for side in USUAL_SIDES)}

_PLAIN_GRID = re.compile(r"[.\d]{81}\s*", re.ASCII)
_COMMENT = re.compile(r"\s*(#|//)")
_LABEL = re.compile(r"\s*([1-9]\d*[):]|\d\d? ?[xX] ?\d\d?:?)\s*")
_COUNT = re.compile(r'[\s"]*([1-9]\d{0,2}|[1-9]\d{4,6})[\s",;]*')  # four digits would be a row
_FIELD = re.compile(r"[\w.*-]+")
_DIGIT = re.compile(r"\d")
_BAR = re.compile(r"[|\u2502\u2503\u2551]")
_BETWEEN_CELLS = re.compile(r"[|\s,;\"\[\]\u2502\u2503\u2551]+")
_BETWEEN_FIELDS = re.compile(r"[,;:\t]")
_IN_FIELD = re.compile(r"[ |/]+")
_RULE_MARK = re.compile(r"[-+=~:`\u2500\u2501\u2504-\u2550\u2552-\u257f]")
_ZERO_FRACTION = re.compile(r"(?<=\d)(\.0+|\.?0*E\+00)$")  # as in 7.0 and 7E+00
_WORD = re.compile(r"([^\W\d_])(?!\1)[^\W\d_]")  # two different letters in a row
_PAST_HEXADECIMAL = re.compile(r"[G-Z]")  # a letter that no number or checksum has

_GRID_LIKE = 12  # a field with so many cells is taken for a grid, whole or damaged
_LARGE_GRID_LIKE = 41  # and with so many, for more than half of a 9x9 grid


class Line(NamedTuple):
    number: int
    cells: Sequence[str] = ""
    words: str = ""  # a heading, a comment, or what stands beside a grid
    is_comment: bool = False  # it may stand anywhere, while a heading ends a grid
    regions: Sequence[str] = ""  # a map of them that belongs to this whole grid
    bars: tuple[int, ...] = ()  # in a row, the cells before each bar or space that parts it
    is_open: bool = False  # a row ends in a separator, after which there may be one more blank

    @property
    def rule_mark(self) -> str | None:
        """The one mark of a line that can be a rule as well as an empty row."""
        marks = "".join(self.cells)
        if set(marks) == {"-"} or (set(marks) in ({"*"}, {"_"}) and len(marks) not in USUAL_SIDES):
            return marks[0]
        return None


def read_lines(texts: Iterable[str]) -> Iterator[Line]:
    """Rules, which may stand anywhere, are left out."""
    lettered: list[tuple[int, str]] = []  # lines that are words, unless they make a whole square
    for number, text in _without_count(texts):
        if not lettered and _PLAIN_GRID.fullmatch(text):
            yield Line(number, text.rstrip())
            continue
        letters = _letters_of_row(text)
        if lettered and len(letters) != len(_letters_of_row(lettered[0][1])):
            yield from filter(None, itertools.starmap(_read_line, lettered))
            lettered = []
        if letters:
            lettered.append((number, text))
        elif line := _read_line(number, text):
            yield line
        if lettered and len(lettered) == len(letters):
            yield from _square_of_letters(lettered)
            lettered = []
    yield from filter(None, itertools.starmap(_read_line, lettered))


def _without_count(texts: Iterable[str]) -> Iterator[tuple[int, str]]:
    """Number the lines. The first may count the grids, unless it is the first of equal rows."""
    lines = itertools.dropwhile(lambda line: not line[1].strip(), enumerate(texts, 1))
    head = list(itertools.islice(lines, 2))
    lengths = [len(text.strip()) for _, text in head]
    is_row = len(head) == 2 and lengths[0] == lengths[1] and lengths[0] in SIDES
    if head and _COUNT.fullmatch(head[0][1]) and not is_row:
        del head[0]
    return itertools.chain(head, lines)


def _letters_of_row(text: str) -> str:
    """The letters of a line that has as many as a row, and nothing else. Otherwise none."""
    if _DIGIT.search(text):
        return ""
    groups = _BETWEEN_CELLS.split(text)
    letters = "".join(groups)
    is_even = len(set(map(len, filter(None, groups)))) == 1
    return letters if len(letters) in SIDES and letters.isalpha() and is_even else ""


def _square_of_letters(lines: list[tuple[int, str]]) -> Iterator[Line]:
    """It is a map of regions, or a full grid whose digits are letters."""
    rows = [Line(number, _letters_of_row(text)) for number, text in lines]
    cells = "".join("".join(row.cells) for row in rows)
    if is_region_map(cells):
        yield from rows
    elif len(rows) > LAST_SIDE_WITHOUT_LETTERS and len(set(cells)) == len(rows):
        yield from (row._replace(cells="".join(row.cells).upper()) for row in rows)
    else:
        raise InputError(
            f"this square has {len(set(cells))} different letters, and is neither a jigsaw's "
            f"{len(rows)} regions nor a grid; a killer's cages and the like are not read",
            rows[0].number,
        )


def _read_line(number: int, original: str) -> Line | None:
    """None stands for a rule."""
    text = original.upper().rstrip("\r\n")
    if _COMMENT.match(text):
        return Line(number, words=text, is_comment=True)
    if _LABEL.fullmatch(text):
        return Line(number, words=text)
    if line := _spreadsheet_line(text, number):
        return line

    groups = _BETWEEN_CELLS.sub(" ", text).split()
    joined = "".join(groups)
    if not joined:
        return Line(number)
    if _are_wide_cells(groups):
        return Line(number, groups, bars=_bars(text, by_groups=True))
    if not any(map(str.isalnum, joined)) and _is_rule(joined):
        return None
    if len(set(map(len, groups))) == 1 and _is_row_or_grid(joined):
        return _row_or_grid(number, joined, text)

    if line := _line_with_fields(text, number):
        return line
    has_words = _WORD.search(text) and not _is_cells(joined)
    if has_words and _count_cells(joined) < _LARGE_GRID_LIKE:
        return Line(number, words=text)
    if len(joined) not in SIDES:
        raise wrong_size(len(joined), number)
    return _row_or_grid(number, joined, text)


def _row_or_grid(number: int, cells: str, text: str) -> Line:
    return Line(number, cells, bars=_bars(text, by_groups=False) if len(cells) in SIDES else ())


def _bars(text: str, by_groups: bool) -> tuple[int, ...]:
    """The cells before each inner bar of a row. Without bars, spaces part groups of equal size."""
    parts = [_BETWEEN_CELLS.sub(" ", part).split() for part in _BAR.split(text)]
    sizes = [len(groups) if by_groups else len("".join(groups)) for groups in parts if groups]
    if len(parts) == 1 and not by_groups and len(set(map(len, parts[0]))) == 1:
        sizes = list(map(len, parts[0]))
    return tuple(itertools.accumulate(sizes[:-1]))


def _spreadsheet_line(text: str, number: int) -> Line | None:
    """A line that has a field for each cell. An empty field is a blank."""
    fields = re.split(r"[,;\t]", text)
    is_open = not fields[-1].strip() and _is_likelier_without_last(len(fields))
    if is_open:
        fields.pop()
    if len(fields) not in SIDES and len(fields) not in _SIDE_OF_GRID:
        return None
    fields = [_ZERO_FRACTION.sub("", field.strip(' "[]')) for field in fields]
    return Line(number, fields, is_open=is_open) if max(map(len, fields)) <= 2 else None


def _is_likelier_without_last(fields: int) -> bool:
    """Whether a line with an empty last field rather ends in a separator than in a blank."""
    if fields - 1 in _USUAL_LENGTHS or fields - 1 in _SIDE_OF_GRID:
        return True
    return fields - 1 in SIDES and usual_box_height(fields) == 1


def _are_wide_cells(groups: list[str]) -> bool:
    """Whether each group is a cell, of which some take two characters, as in `07 __ 12`."""
    side = len(groups) if len(groups) in SIDES else _SIDE_OF_GRID.get(len(groups))
    if side is None or max(map(len, groups)) != 2:
        return False
    return side == 16 or all(
        group in BLANKS or len(group) == 1 or (group.isdecimal() and int(group) <= side)
        for group in groups
    )


def _is_row_or_grid(marks: str) -> bool:
    """Whether these are the marks of just a whole grid, or of a row that has letters for digits."""
    if len(marks) in (81, 256):
        return _is_cells(marks)
    side = len(marks) if len(marks) in SIDES else _SIDE_OF_GRID.get(len(marks))
    if side is None:
        return False
    others = set(marks) - BLANKS - {"0"}
    if len(marks) not in SIDES and is_region_map(marks):
        return True
    if others <= set(SYMBOLS[:side]) and not marks.isalpha():
        return True
    if side <= LAST_SIDE_WITHOUT_LETTERS or not others <= set(string.ascii_uppercase[:side]):
        return False
    return len(marks) not in SIDES or len(others) == sum(map(str.isalpha, marks))


def _is_rule(marks: str) -> bool:
    """Whether these marks, among which are no digits or letters, draw a line and not blanks."""
    if set(marks) == {"-"}:
        return len(marks) not in SIDES
    if set(marks) in ({"*"}, {"_"}):
        return len(marks) not in SIDES and len(marks) not in _USUAL_LENGTHS
    return bool(_RULE_MARK.search(marks))


def _count_cells(marks: str) -> int:
    return len(marks) - len(re.sub(r"[\d._*-]+", "", marks))


def _is_cells(marks: str) -> bool:
    """Whether these marks are cells, perhaps with a slip or two, and not a name or a number."""
    if 5 * _count_cells(marks) >= 4 * len(marks):
        return True
    last_letter = "Y" if len(marks) > 257 else "P"
    if not re.fullmatch(rf"[\dA-{last_letter}._*-]+", marks):  # the marks of a large grid
        return False
    is_whole = len(marks) in (16, 255, 257) or (len(marks) >= 81 and len(marks) in _SIDE_OF_GRID)
    return is_whole or bool(re.search(r"[._*].*[._*]", marks))


def _line_with_fields(text: str, number: int) -> Line | None:
    """A line of which one field is a grid. A solution, regions or words may stand beside it."""
    # Within a field of a table, the rows or the cells of a grid may be parted again.
    parted = (_IN_FIELD.split(field.strip(' "')) for field in _BETWEEN_FIELDS.split(text))
    joined = ["".join(parts) for parts in parted if len(parts) == 9 or len(parts) == 81]
    fields = [
        field
        for field in [*_FIELD.findall(text), *joined]
        if len(field) >= _GRID_LIKE and field.strip("-")
    ]
    maps = [field for field in fields if len(field) in _SIDE_OF_GRID and is_region_map(field)]
    grids = [
        field for field in fields if field not in maps and (len(field) == 81 or _is_cells(field))
    ]
    grid = _likeliest(grids) or next(iter(maps), None)
    if grid is None:
        return None
    if len(grid) not in _SIDE_OF_GRID:
        raise wrong_size(len(grid), number)
    regions = next((each for each in maps if each != grid and len(each) == len(grid)), "")
    for field in (*grids, *maps):
        text = text.replace(field, " ")
    return Line(number, grid, text if _PAST_HEXADECIMAL.search(text) else "", regions=regions)


def _likeliest(fields: list[str]) -> str | None:
    large = [field for field in fields if len(field) >= _LARGE_GRID_LIKE]
    # Beside a large grid, a short field of digits is its number or its date.
    candidates = large + [field for field in fields if not large or ".." in field]
    with_blanks = [field for field in candidates if re.search(r"[0._*-]", field)]
    return next(iter(with_blanks or candidates), None)


def wrong_size(cells: int, line: int) -> InputError:
    cause = (
        f"this line has {cells} cells: all rows of a grid have as many, from {SIDES[0]} to "
        f"{SIDES[-1]}, and a grid on one line has the square of that"
    )
    return InputError(cause, line)
