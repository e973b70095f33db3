"""The keys `colours` and `matches`."""

from collections.abc import Mapping

import numpy as np

from packer import limits
from packer.errors import InputError, near
from packer.geometry.grids import Grid
from packer.model.frames import NO_COLOUR
from packer.model.model import Model
from packer.puzzles.drawings import Drawing, zero_among_digits
from packer.puzzles.overlays import read_overlay
from packer.puzzles.values import as_list, known, refuse
from packer.spelling import example


def is_chequered(colours: object) -> bool:
    """Whether a value of `colours` is that word, and not a drawing."""
    return str(colours).strip().lower() in ("chequered", "checkered")


class Palette:
    """The colours of one puzzle. They are numbered in the order in which they are met."""

    def __init__(self) -> None:
        self._numbers = {"": NO_COLOUR}
        self._has_zeros = False  # in any of the drawings so far

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(self._numbers)

    def paint(self, text: object, drawing: Drawing, grid: Grid) -> np.ndarray:
        """Return the colour that a value of `colours`, or None, gives each cell of a drawing."""
        if text is None:
            return np.full(len(drawing.spots), NO_COLOUR, np.int64)
        with near("colours", text):
            if is_chequered(text):
                letters = _chequered(drawing, grid)
            else:
                overlay = read_overlay(text, drawing, grid)
                letters = overlay.labels
                self._has_zeros |= overlay.has_zeros
            colours = [self._numbers.setdefault(letter, len(self._numbers)) for letter in letters]
            limits.require(len(self._numbers) - 1, limits.COLOURS, "colours")
            if self._has_zeros and any(name.isdigit() for name in self._numbers):
                raise zero_among_digits()
        return np.array(colours, np.int64)

    def fits(self, matches: object) -> np.ndarray:
        """Return `Model.fits` for a value of `matches`, once all drawings are painted."""
        if not isinstance(matches, Mapping):
            refuse("matches", f"matches is a table such as {example('matches', {'R': 'RB'})}")
        letters = [name for name in self._numbers if name]
        if matches and not letters:
            refuse("matches", "matches has no effect without `colours`: add those, or leave it out")
        fits = np.eye(len(self._numbers), dtype=bool)
        for colour, value in matches.items():
            others = list("".join(map(str, as_list(value))))
            with near("matches"):
                known([colour, *others], letters, "colour")
            fits[self._numbers[colour]] = [name in others for name in self._numbers]
        fits[NO_COLOUR, :] = True
        fits[:, NO_COLOUR] = True
        return fits


def _chequered(drawing: Drawing, grid: Grid) -> list[str]:
    if not grid.chequered:
        raise InputError(
            f"the {grid.name} grid cannot be chequered in two colours: draw the colours"
        )
    distances = drawing.spots.sum(axis=1) - drawing.spots[0].sum()
    return ["W" if distance % 2 else "B" for distance in distances.tolist()]


def check_matches(matches: object, model: Model) -> None:
    """Refuse a `matches` that can have no effect, such as one written the wrong way round."""
    # A table in BurrTools' sense lists every colour, whether a piece has it or not.
    if not isinstance(matches, Mapping) or not matches or model.tell_apart:
        return
    on_pieces = {model.colour_names[colour] for piece in model.pieces for colour in piece.colours}
    if on_pieces.isdisjoint(matches):
        refuse(
            "matches",
            f"matches has no effect, since no piece has the colour {' or '.join(matches)}: "
            f"in {example('matches', {'R': 'G'})}, R is on a piece and G on the frame",
        )
    if all((frame.colours == NO_COLOUR).all() for frame in model.frames):
        refuse("matches", "matches has no effect, since the frame has no `colours`")
