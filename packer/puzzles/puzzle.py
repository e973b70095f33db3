"""The puzzle that users hold."""

import copy
import dataclasses
from pathlib import Path
from typing import Self

from packer.model.model import Model
from packer.puzzles.arrays import with_drawings
from packer.puzzles.keys import read_model, without_short_forms


class Puzzle(Model):
    """A frame and its pieces. The keywords are the keys of a puzzle file (docs/puzzles.md)."""

    keys: dict[str, object]  # as they were given, but with lists and short forms written out
    file: Path | None = None  # where it was read from

    def __init__(self, /, **keys: object) -> None:
        given = {key: value for key, value in keys.items() if value is not None}
        self.keys = without_short_forms(with_drawings(given))
        model = read_model(self.keys)
        super().__init__(
            **{field.name: getattr(model, field.name) for field in dataclasses.fields(Model)}
        )

    def annotated(self, **fields: object) -> Self:
        """Return a copy in which some fields that change no packing, such as `title`, differ."""
        assert fields.keys() <= {"title", "source", "stored_count", "max_gaps"}
        assert "max_gaps" not in fields or not any(frame.optional.any() for frame in self.frames)
        other = copy.copy(self)
        vars(other).update(fields)
        return other

    def __repr__(self) -> str:
        keywords = ", ".join(f"{key}={value!r}" for key, value in self.keys.items())
        return f"Puzzle({keywords})"
