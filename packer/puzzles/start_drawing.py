"""From the pieces that lie in a frame to the key `start`, which start.py reads back."""

import itertools
import string
from collections.abc import Iterator, Sequence

import numpy as np

from packer.model.arrangement import start_of
from packer.model.model import Model

_LABELS = string.ascii_letters.replace("v", "")  # in a start, `v` is a triangle
_FIRST_LETTER_PAST_ASCII = 0xC0


def start_key(model: Model) -> str | list[str]:
    """Every row is drawn in full, with a dot wherever no piece lies."""
    if model.separate:
        drawings = [_blank([frame.spots]) for frame in model.frames]
    else:
        drawings = [_blank([frame.spots for frame in model.frames])]
    start = start_of(model)
    names = [model.pieces[piece].name for piece, _, _ in start]
    for (_, frame, cells), label in zip(start, _labels(names)):
        rows, columns, layers = model.frames[frame].spots[list(cells)].T
        drawings[frame if model.separate else 0][layers, rows, columns] = label
    texts = [
        "\n".join("".join(f"{''.join(row)}\n" for row in layer) for layer in marks.tolist())
        for marks in drawings
    ]
    return texts if model.separate else texts[0]


def _blank(spots: list[np.ndarray]) -> np.ndarray:
    """A dot for each [layer, row, column]."""
    rows, columns, layers = (np.concatenate(spots).max(axis=0) + 1).tolist()
    return np.full((layers, rows, columns), ".")


def _labels(names: Sequence[str]) -> Iterator[str]:
    """A different letter for each piece: its name if that is one, and still free."""
    unclaimed = set(names) & set(_LABELS)
    more_letters = filter(str.isalpha, map(chr, itertools.count(_FIRST_LETTER_PAST_ASCII)))
    spare = itertools.chain(sorted(set(_LABELS) - unclaimed), more_letters)
    for name in names:
        yield name if name in unclaimed else next(spare)
        unclaimed.discard(name)
