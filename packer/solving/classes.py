"""Telling the classes of packings apart by their cells alone, where no search has done so."""

import functools
from collections.abc import Iterable

from packer.checking.classes import Classes
from packer.model.arrangement import start_of
from packer.model.model import Model, Placement

# Placements whose hashes are kept at hand.
_CACHED_PLACEMENTS = 1 << 18


class PackingClasses:
    def __init__(self, model: Model, symmetry: str) -> None:
        self._model = model
        self._classes = Classes(model, symmetry)
        self._hashes = functools.lru_cache(_CACHED_PLACEMENTS)(self._classes.hashes)
        self._start = set(start_of(model))

    def of(self, placements: Iterable[Placement]) -> bytes:
        """A hash that just the packings of one class share. They may leave the start out."""
        sums = [0] * len(self._model.frames)
        for placement in self._start.union(placements):
            _, frame, _ = placement
            sums[frame] += self._hashes(placement, placement in self._start)
        _, class_hash = self._classes.of(sums)
        return class_hash
