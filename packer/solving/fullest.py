"""Showing how far a beam has come, if it is stopped before it has found a packing."""

import contextlib
from collections.abc import Callable, Iterator

from packer.errors import Stopped, notes
from packer.model.arrangement import start_of
from packer.model.model import Model, Placement
from packer.puzzles.packing import Packing


@contextlib.contextmanager
def showing_fullest(model: Model, fullest: Callable[[], list[Placement]]) -> Iterator[None]:
    """It comes as a note, so that nobody can take it for a result."""
    try:
        yield
    except Stopped:
        placements = fullest()
        if placements:
            empty = model.open_cells - sum(len(cells) for _, _, cells in placements)
            partial = Packing(model, (*placements, *start_of(model)))
            figures = f"lays {len(placements):,} pieces and leaves {empty:,} cells empty"
            notes.info(f"no packing yet; the best try {figures}:\n{partial!r}")
        raise
