"""Which packings count for a card: those that come apart, and those that pass `where=`."""

import functools

import numpy as np

from packer.puzzles.packing import Packing
from packer.runs.run import Run
from packer.solving.batches import Batch, PackingReader
from packer.solving.sources import Wanted
from packer.tiling.layout import Layout

# Packings whose verdicts are remembered, since the checks of similar clues meet the same ones.
_CACHED_VERDICTS = 1 << 16


class Judge:
    """A packing is given as the numbers of its placements, rising and without gaps."""

    def __init__(self, layout: Layout, wanted: Wanted, run: Run) -> None:
        self._where = wanted.where
        self._reader = PackingReader(layout.model, layout)
        self._taker = None
        if wanted.apart:
            from packer.solving.apart import Taker

            self._taker = Taker(layout, run, wants_slides=True)
        self.passes_all = not wanted.apart and wanted.where is None
        self.passes = functools.lru_cache(_CACHED_VERDICTS)(self._passes)

    def packing(self, placements: tuple[int, ...]) -> Packing | None:
        """With its moves if it must come apart, and None if it then does not."""
        rows = np.array([placements], np.int64)
        if self._taker is None:
            batch = Batch(rows, self._reader)
        else:
            batch = self._taker.batch_of(self._taker.among(rows), self._reader)
        return batch.objects()[0] if len(batch) else None

    def _passes(self, placements: tuple[int, ...]) -> bool:
        packing = self.packing(placements)
        return packing is not None and (self._where is None or bool(self._where(packing)))
