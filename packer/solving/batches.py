"""Solutions on their way from a search to the user: rows of numbers, and what those stand for."""

import functools
import json
from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Generic, Protocol, TypeVar

import numpy as np

from packer.cover.problem import Choice, ExactCover
from packer.formats.json_lines import JsonLines
from packer.model.arrangement import placed, record, start_of
from packer.model.model import Model, Placement
from packer.model.slides import Slide
from packer.pictures.letters import Letters
from packer.puzzles.packing import Packing
from packer.tiling.board import NO_PIECE

Solution = TypeVar("Solution")

# Placements whose cells are kept at hand.
_CACHED_PLACEMENTS = 1 << 18


@dataclass(frozen=True)
class Batch(Generic[Solution]):
    """Each row is one solution. -1 stands for nothing, wherever it is in the row."""

    rows: np.ndarray
    reader: "Reader[Solution]"
    slides: list[list[Slide]] | None = None  # by which each comes apart, if that was asked

    def __len__(self) -> int:
        return len(self.rows)

    def select(self, which: slice | list[bool]) -> "Batch[Solution]":
        if self.slides is None:
            return Batch(self.rows[which], self.reader)
        slides = [self.slides[number] for number in np.arange(len(self))[which]]
        return Batch(self.rows[which], self.reader, slides)

    def objects(self) -> list[Solution]:
        return self.reader.objects(self)

    def as_text(self) -> bytes:
        return self.reader.as_text(self)

    def as_json(self) -> bytes:
        return self.reader.as_json(self)


class Reader(ABC, Generic[Solution]):
    """It knows what the numbers in the rows mean."""

    @abstractmethod
    def objects(self, batch: Batch[Solution]) -> list[Solution]: ...

    @abstractmethod
    def as_text(self, batch: Batch[Solution]) -> bytes: ...

    @abstractmethod
    def as_json(self, batch: Batch[Solution]) -> bytes: ...


class ChoiceReader(Reader[Choice]):
    """A row has options of the problem's matrix. Users know them by the numbers that they gave."""

    def __init__(self, problem: ExactCover) -> None:
        self._problem = problem
        self._given_numbers = np.append(problem.origin, -1)
        self._json = JsonLines("options", str)

    def objects(self, batch: Batch[Choice]) -> list[Choice]:
        return list(map(Choice, _without_padding(self._given_numbers[batch.rows])))

    def as_text(self, batch: Batch[Choice]) -> bytes:
        return "".join(f"{self._problem.show(choice)}\n\n" for choice in batch.objects()).encode()

    def as_json(self, batch: Batch[Choice]) -> bytes:
        return self._json.encode(self._given_numbers[batch.rows])


class PlacementNumbers(Protocol):
    """What numbers a puzzle's placements, as a layout does."""

    @property
    def placement_count(self) -> int: ...
    @property
    def pieces(self) -> np.ndarray: ...
    def placement(self, number: int) -> Placement: ...


class PackingReader(Reader[Packing]):
    """A row has placements and gaps, but not the pieces of `start`."""

    def __init__(self, model: Model, numbering: PlacementNumbers) -> None:
        self.model = model
        self._numbering = numbering
        self._first_of_start = numbering.placement_count  # Those are numbered on from here.
        self._is_piece = numbering.pieces != NO_PIECE
        self._start = start_of(model)
        self._placement = functools.lru_cache(_CACHED_PLACEMENTS)(self._placement_of)
        self._json = JsonLines("pieces", self._json_of)

    def _all_pieces(self, rows: np.ndarray) -> np.ndarray:
        """The rows without their gaps, and with the start."""
        rows = np.where(self._is_piece[rows], rows, -1)
        if not self._start:
            return rows
        start = self._first_of_start + np.arange(len(self._start), dtype=np.int32)
        return np.column_stack([rows, np.tile(start, (len(rows), 1))])

    def _placement_of(self, number: int) -> Placement:
        if number < self._first_of_start:
            return self._numbering.placement(number)
        return self._start[number - self._first_of_start]

    def _json_of(self, number: int) -> str:
        return json.dumps(record(self.model, placed(self.model, self._placement(number))))

    @functools.cached_property
    def letters(self) -> Letters:
        return Letters(self.model)

    @functools.cached_property
    def _names_vary(self) -> bool:
        """Where copies have several names, a placement's name hangs on the other placements."""
        return bool(self.model.summary()["interchangeable"])

    def objects(self, batch: Batch[Packing]) -> list[Packing]:
        rows = _without_padding(self._all_pieces(batch.rows))
        placements = [tuple(map(self._placement, row)) for row in rows]
        if batch.slides is None:
            return [Packing(self.model, own) for own in placements]
        pairs = zip(placements, batch.slides, strict=True)
        return [Packing(self.model, own, tuple(slides)) for own, slides in pairs]

    def as_text(self, batch: Batch[Packing]) -> bytes:
        return "".join(f"{each.as_text(self.letters)}\n\n" for each in batch.objects()).encode()

    def as_json(self, batch: Batch[Packing]) -> bytes:
        if batch.slides is None and not self._names_vary:
            return self._json.encode(self._all_pieces(batch.rows))
        return "".join(f"{json.dumps(each.as_json())}\n" for each in batch.objects()).encode()


def _without_padding(rows: np.ndarray) -> list[list[int]]:
    """Each row's numbers, rising."""
    rising: list[list[int]] = np.sort(rows).tolist()
    paddings = np.count_nonzero(rows < 0, axis=1).tolist()
    return [row[padding:] if padding else row for row, padding in zip(rising, paddings)]
