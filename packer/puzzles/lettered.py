"""Sizes with letters, such as "4xn", "2nx2n" and "hexagon n". Each stands for many frames."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from packer.errors import InputError
from packer.puzzles.sizes import FLAT_FIGURES, PILES
from packer.puzzles.values import Table

# Only a few letters are taken, since "axb" is also a drawing of three sub-frames.
_SIDE = r"\s*([0-9]{1,12}|[0-9]{0,12}[k-n])\s*"
_BOX = re.compile(rf"{_SIDE}[x×*]{_SIDE}(?:[x×*]{_SIDE})?", re.IGNORECASE)
_FIGURE = re.compile(rf"\s*({FLAT_FIGURES}|{PILES})\s{_SIDE}", re.IGNORECASE)

Sides = tuple[int, ...]  # rows, columns and perhaps layers; or the one side of a figure


class LetteredSide(NamedTuple):
    """A number, or a number times a letter."""

    factor: int
    letter: str = ""

    @classmethod
    def read(cls, text: str) -> "LetteredSide":
        return cls(int(text)) if text.isdigit() else cls(int(text[:-1] or 1), text[-1].lower())

    def __str__(self) -> str:
        return self.letter if self.letter and self.factor == 1 else f"{self.factor}{self.letter}"


@dataclass(frozen=True)
class LetteredSize:
    sides: tuple[LetteredSide, ...]
    figure: str = ""  # such as "hexagon"; a box has none

    def __str__(self) -> str:
        return self.text(self.sides)

    def text(self, sides: Sequence[int | LetteredSide]) -> str:
        """The size of this form that has those sides."""
        return f"{self.figure} {'x'.join(map(str, sides))}".lstrip()

    @property
    def letters(self) -> list[str]:
        """The different ones, in the order of the sides."""
        return list(dict.fromkeys(side.letter for side in self.sides if side.letter))

    def axes_of(self, letter: str) -> list[int]:
        return [axis for axis, side in enumerate(self.sides) if side.letter == letter]

    def stands_alone(self, axis: int) -> bool:
        """Whether a side of a box has a letter that no other side has."""
        letter = self.sides[axis].letter
        return not self.figure and bool(letter) and self.axes_of(letter) == [axis]

    def with_values(self, values: Mapping[str, int]) -> Sides:
        return tuple(factor * values[letter] if letter else factor for factor, letter in self.sides)

    @property
    def first_sides(self) -> Sides:
        """Those that it has if every letter is 1."""
        return tuple(side.factor for side in self.sides)


class HasLetters(InputError):
    """A frame is a size with letters. The commands that take one catch this."""

    size: LetteredSize
    keys: Table  # the puzzle's, where it has more than a size


def _read_size(text: str) -> LetteredSize | None:
    if figure := _FIGURE.fullmatch(text):
        return LetteredSize((LetteredSide.read(figure[2]),), figure[1].lower())
    if box := _BOX.fullmatch(text):
        return LetteredSize(tuple(LetteredSide.read(side) for side in box.groups() if side))
    return None


def refuse_letters(frame: object, keys: Table) -> None:
    size = _read_size(frame) if isinstance(frame, str) else None
    if size is not None and size.letters:
        error = HasLetters(
            f"{size} is a size with letters: only `sequence`, `smallest` and `best --terms` "
            "take one, "
            "in place of the puzzle or as the `frame` of a file"
        )
        error.size, error.keys = size, keys
        raise error
