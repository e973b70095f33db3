"""`pieces`, `frames` and `status`: the functions that show what there is."""

from collections.abc import Mapping
from pathlib import Path
from typing import NotRequired, TypedDict

import numpy as np

from packer.errors import InputError
from packer.files.reading import PathLike
from packer.formats.loading import built_in, load
from packer.geometry.grids import Grid
from packer.geometry.piece_sets import piece_set
from packer.geometry.shapes import Shape, decode, images
from packer.model.frames import SubFrame
from packer.model.model import Model
from packer.model.pieces import Entry, Piece
from packer.puzzles.packing import Packing
from packer.runs.store import RunState, Store, StoredProgress, stores_at_home


def pieces(name: str) -> dict[str, Packing]:
    """Each piece of a set by its name, lying alone in a frame of its own shape."""
    family = piece_set(name)
    members = family.members()
    all_images = images(family.grid, list(members.values()))
    return {
        piece_name: _lying_alone(family.grid, piece_name, tuple(piece_images))
        for piece_name, piece_images in zip(members, all_images)
    }


def _lying_alone(grid: Grid, name: str, piece_images: tuple[Shape, ...]) -> Packing:
    shape = piece_images[0]
    cells = decode(shape)
    spots = grid.spots_of(cells)
    frame = SubFrame(
        name="A",
        spots=spots - spots.min(axis=0),
        cells=cells,
        optional=np.zeros(len(cells), bool),
        colours=np.zeros(len(cells), int),
    )
    piece = Piece(piece_images, orientations=(shape,), entries=(Entry(name, count=(1, 1)),))
    model = Model(grid, (frame,), (piece,), use=None, fits=np.array([[True]]), separate=False)
    all_cells = tuple(range(len(cells)))
    return Packing(model, ((0, 0, all_cells),))


def frames() -> dict[str, dict[str, object]]:
    """What each built-in puzzle is, by its name."""
    puzzles = {name: load(path) for name, path in built_in().items()}
    return {
        name: {**puzzle.summary(), "source": getattr(puzzle, "source", "")}
        for name, puzzle in puzzles.items()
    }


class RunReport(TypedDict):
    """One stored run. Of a damaged one, the title gives the damage, and the rest is missing."""

    run: str
    folder: str
    state: str  # running, stopped, finished or damaged
    task: NotRequired[str]
    title: str
    seconds: NotRequired[float]
    progress: NotRequired[StoredProgress]
    result: NotRequired[Mapping[str, object] | None]


def find_run(run: PathLike) -> Store:
    """A run by its folder, or by the start of its name in the state folder."""
    store = Store(Path(run))
    if store.exists():
        return store
    found = [each for each in stores_at_home() if each.folder.name.startswith(str(run))]
    if len(found) != 1:
        cause = "several runs begin so" if found else "no such run"
        raise InputError(f"{cause}; `packer status` lists them", file=run)
    return found[0]


def status(run: PathLike | None = None) -> list[RunReport]:
    """Report on one run, or on all in the state folder, the latest last.

    One run is checked in full, and refused if it is damaged.
    """
    if run is None:
        return [_quick_report(store) for store in stores_at_home()]
    store = find_run(run)
    return [_report(store, store.load())]


def _quick_report(store: Store) -> RunReport:
    try:
        return _report(store, store.load(arrays=False))
    except InputError as error:
        folder = store.folder
        return RunReport(run=folder.name, folder=str(folder), state="damaged", title=error.cause)


def _report(store: Store, stored: RunState) -> RunReport:
    if "result" in stored:
        state = "finished"
    elif store.busy():
        state = "running"
    else:
        state = "stopped"
    return RunReport(
        run=store.folder.name,
        folder=str(store.folder),
        state=state,
        task=str(stored["task"]["task"]),
        title=stored["title"],
        seconds=round(stored["seconds"], 1),
        progress=stored["progress"],
        result=stored.get("result"),
    )
