"""Drawings that are given as lists of rows, such as ["##", "#."]. Each becomes one text."""

import re

from packer.errors import InputError
from packer.puzzles.sizes import is_size
from packer.puzzles.values import as_list

_MOST_DEPTH = 3  # layers, rows and marks


def is_row_list(value: object, depth: int = _MOST_DEPTH) -> bool:
    """Whether a value is a list of texts, or of such lists."""
    if not isinstance(value, list | tuple) or not value or depth == 0:
        return False
    are_texts = all(isinstance(member, str) for member in value)
    return are_texts or all(is_row_list(member, depth - 1) for member in value)


def layers_of(value: object) -> list[str]:
    """Return the text of each layer. A row may itself be a list of single marks."""
    members = as_list(value)
    if all(map(_is_row, members)):
        return [_layer(members)]
    if not all(not isinstance(layer, str) and all(map(_is_row, layer)) for layer in members):
        raise InputError("a drawing's lists hold its rows, or its layers with their rows")
    return [_layer(layer) for layer in members]


def _is_row(value: object) -> bool:
    return isinstance(value, str) or all(
        isinstance(mark, str) and len(mark) <= 1 for mark in as_list(value)
    )


def _layer(rows: list[str | list[str]]) -> str:
    texts = [row if isinstance(row, str) else "".join(mark or "." for mark in row) for row in rows]
    if len(texts) == 1:
        return texts[0]
    for text in texts:
        if not text.strip():
            raise InputError("a row in this list is empty: write it as dots")
        if is_size(text) or re.search(r"[/|\n]", text):
            raise InputError(
                f"this list holds the rows of one drawing, and {text[:20]!r} is more than a row: "
                "several frames go in `frames`, and each layer is a list of its own"
            )
    return "\n".join(texts)
