"""Count, list and draw polyomino packings, and solve exact-cover problems. See docs/python.md."""

import importlib
from typing import TYPE_CHECKING

from packer.installation import guard_imports

guard_imports()

if TYPE_CHECKING:
    from packer.cover.problem import Choice, ExactCover
    from packer.editor.launch import edit
    from packer.errors import InputError, Interrupted, TimeLimit, Undecided
    from packer.formats.loading import load
    from packer.puzzles.packing import Packing
    from packer.puzzles.puzzle import Puzzle
    from packer.tasks.batch import batch
    from packer.tasks.best import best
    from packer.tasks.browsing import frames, pieces, status
    from packer.tasks.clues import clues
    from packer.tasks.combine import combine
    from packer.tasks.count import count
    from packer.tasks.cuts import cuts
    from packer.tasks.decode import decode
    from packer.tasks.draw import draw
    from packer.tasks.estimate import estimate
    from packer.tasks.export import export
    from packer.tasks.grids import grids
    from packer.tasks.make_lists import lists
    from packer.tasks.save import save
    from packer.tasks.sequence import sequence
    from packer.tasks.sets import sets
    from packer.tasks.sketches import Sketch
    from packer.tasks.smallest import smallest
    from packer.tasks.solve import solve
    from packer.tasks.sudoku import sudoku
    from packer.tasks.verify import verify
    from packer.tasks.warm import warm

__all__ = [
    "Choice",
    "ExactCover",
    "InputError",
    "Interrupted",
    "Packing",
    "Puzzle",
    "Sketch",
    "TimeLimit",
    "Undecided",
    "batch",
    "best",
    "clues",
    "combine",
    "count",
    "cuts",
    "decode",
    "draw",
    "edit",
    "estimate",
    "export",
    "frames",
    "grids",
    "lists",
    "load",
    "pieces",
    "save",
    "sequence",
    "sets",
    "smallest",
    "solve",
    "status",
    "sudoku",
    "verify",
    "warm",
]

# The module of each name. It is imported when the name is first used, since NumPy and Numba take
# longer to load than `packer --help` may.
_MODULES = {
    "Choice": "packer.cover.problem",
    "ExactCover": "packer.cover.problem",
    "InputError": "packer.errors",
    "Interrupted": "packer.errors",
    "Packing": "packer.puzzles.packing",
    "Puzzle": "packer.puzzles.puzzle",
    "Sketch": "packer.tasks.sketches",
    "TimeLimit": "packer.errors",
    "Undecided": "packer.errors",
    "batch": "packer.tasks.batch",
    "best": "packer.tasks.best",
    "clues": "packer.tasks.clues",
    "combine": "packer.tasks.combine",
    "count": "packer.tasks.count",
    "cuts": "packer.tasks.cuts",
    "decode": "packer.tasks.decode",
    "draw": "packer.tasks.draw",
    "edit": "packer.editor.launch",
    "estimate": "packer.tasks.estimate",
    "export": "packer.tasks.export",
    "frames": "packer.tasks.browsing",
    "grids": "packer.tasks.grids",
    "lists": "packer.tasks.make_lists",
    "load": "packer.formats.loading",
    "pieces": "packer.tasks.browsing",
    "save": "packer.tasks.save",
    "sequence": "packer.tasks.sequence",
    "sets": "packer.tasks.sets",
    "smallest": "packer.tasks.smallest",
    "solve": "packer.tasks.solve",
    "status": "packer.tasks.browsing",
    "sudoku": "packer.tasks.sudoku",
    "verify": "packer.tasks.verify",
    "warm": "packer.tasks.warm",
}


def __dir__() -> list[str]:
    return __all__


if not TYPE_CHECKING:  # so that type checkers still report a misspelt name

    def __getattr__(name: str) -> object:
        if name not in _MODULES:
            raise AttributeError(f"module 'packer' has no attribute {name!r}")
        value = getattr(importlib.import_module(_MODULES[name]), name)
        globals()[name] = value
        return value
