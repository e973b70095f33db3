"""The text of a drawing, cut into layers, rows and columns. What its marks mean is not decided."""

import csv
import math
import re
from collections.abc import Iterable
from typing import NamedTuple

from packer import limits
from packer.errors import InputError
from packer.geometry.grids import Grid
from packer.spelling import setting

_PLAIN = str.maketrans(
    {
        "\N{NO-BREAK SPACE}": " ",
        "\N{VARIATION SELECTOR-15}": None,
        "\N{VARIATION SELECTOR-16}": None,
        "\N{ZERO WIDTH NO-BREAK SPACE}": None,
        "\N{HORIZONTAL ELLIPSIS}": "...",
        "\r": "\n",
    }
)
_SEPARATORS = ",;\t"
_MOST_CHARACTERS_A_FIELD = 3  # a mark, a separator and a space


class DrawnRow(NamedTuple):
    line: int  # in the drawing's text, from 1
    characters: str


Layers = list[list[DrawnRow]]


def plain(text: str) -> str:
    """Undo what editors and word processors do to a drawing."""
    return text.replace("\r\n", "\n").translate(_PLAIN)


def unpadded(text: str) -> str:
    """Take out the spaces around `/` and `|`, if every one of them has those."""
    for sign in "/|":
        if text.count(sign) == text.count(f" {sign} "):
            text = text.replace(f" {sign} ", sign)
    return text


def indentation(text: str) -> int:
    """Return the number of spaces and tabs with which all lines that are not blank begin."""
    lines = [line for line in text.split("\n") if line.strip()]
    return min((len(line) - len(line.lstrip()) for line in lines), default=0)


def split_layers(text: str, grid: Grid) -> Layers:
    """Cut a text at its blank lines and `|`, and each layer at its line ends and `/`."""
    _check_bars(text)
    layers: Layers = [[]]
    blank_line = None  # the first one since the last row
    for number, line in enumerate(text.split("\n"), 1):
        if not line.strip():
            if layers[-1] and blank_line is None:
                blank_line = number
            continue
        if not grid.solid and blank_line:
            raise _no_layers("a blank line inside a flat drawing", blank_line)
        if not grid.solid and "|" in line:
            raise _no_layers("`|` in a flat drawing", number)
        for place, part in enumerate(line.rstrip(" ").removesuffix("/").split("|")):
            if layers[-1] and (place > 0 or blank_line):
                layers.append([])
            if part.strip():
                layers[-1].extend(DrawnRow(number, row) for row in part.split("/"))
        blank_line = None
        limits.require(max(len(layers), len(layers[-1])), limits.SIDE, "cells along one side")
    return layers


def _no_layers(cause: str, line: int) -> InputError:
    cubes = setting("grid", "cube")
    cure = f"write an empty row as dots, several frames as `frames`, and layers with {cubes}"
    return InputError(f"{cause}: {cure}", line)


def _check_bars(text: str) -> None:
    """Refuse the bars that cannot be meant as ends of layers: those of tables and of boxes."""
    if "|" not in text:
        return
    lines = list(enumerate((line.strip() for line in text.split("\n")), 1))
    parted = [number for number, line in lines if "|" in line.strip("|")]
    boxed = [number for number, line in lines if re.fullmatch(r"\|.+\|", line)]
    if "/" not in text and (boxed or len(parted) > 1):
        raise InputError(
            "`|` ends a layer, but here it parts columns, as in a table: leave it out, write an "
            "empty cell as a dot, and put any layers below each other with a blank line between",
            min(boxed + parted),
        )
    doubled = [number for number, line in lines if re.search(r"\|\s*\|", line)]
    if doubled:
        raise InputError(
            "there is nothing between two `|`: write an empty layer as dots", doubled[0]
        )


def all_rows(layers: Layers) -> list[DrawnRow]:
    return [row for layer in layers for row in layer]


def separator_of(rows: Iterable[DrawnRow]) -> str | None:
    """Return the comma, semicolon or tab that parts the columns, if one does."""
    text = "\n".join(row.characters.rstrip() for row in rows)
    return next((sign for sign in _SEPARATORS if sign in text), None)


def fields_of(row: DrawnRow, separator: str) -> list[str]:
    most = _MOST_CHARACTERS_A_FIELD * limits.SIDE
    limits.require(len(row.characters), most, "characters in one row")
    reader = csv.reader([row.characters], delimiter=separator, skipinitialspace=True)
    return [field.strip() for field in next(reader, [])]


def without_separator(row: DrawnRow, separator: str, empty: str) -> DrawnRow:
    """Return a row with one character for each field, and `empty` for a field that has none."""
    fields = fields_of(row, separator)
    longest = max(fields, key=len, default="")
    if len(longest) > 1:
        raise InputError(
            f"{separator!r} parts some columns of the drawing but not those of {longest[:20]!r}",
            row.line,
        )
    return DrawnRow(row.line, "".join(field or empty for field in fields))


def widest_spacing(rows: list[DrawnRow], grid: Grid) -> int:
    """Return the largest number of which the columns of all marks are multiples, or else 1."""
    if grid.pitch > 1 or any(re.search(r"\S\S", row.characters) for row in rows):
        return 1
    columns = {found.start() for row in rows for found in re.finditer(r"\S", row.characters)}
    return max(math.gcd(*columns), 1)


def closed_up(layers: Layers, spacing: int) -> Layers:
    """Keep one column in every `spacing`, and drop the spaces at the ends of the rows."""
    return [
        [DrawnRow(row.line, row.characters.rstrip()[::spacing]) for row in layer]
        for layer in layers
    ]


def extent_of(layers: Layers) -> tuple[int, int, int]:
    """Return the rows, columns and layers up to the last character that is no space."""
    rows = columns = depth = 0
    for layer_number, layer in enumerate(layers, 1):
        for row_number, row in enumerate(layer, 1):
            if row.characters.strip():
                rows = max(rows, row_number)
                columns = max(columns, len(row.characters.rstrip()))
                depth = layer_number
    return rows, columns, depth
