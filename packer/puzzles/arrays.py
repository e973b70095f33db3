"""Frames and shapes that are given as coordinates, arrays or rows. Each becomes a drawing."""

from collections.abc import Mapping

import numpy as np

from packer import limits
from packer.errors import InputError, near
from packer.geometry.grids import CUBE, GRIDS
from packer.geometry.shapes import connected
from packer.puzzles.drawings import CELL
from packer.puzzles.row_lists import is_row_list, layers_of
from packer.puzzles.values import Table, as_list

_COLLECTIONS = (list, tuple, set, frozenset, np.ndarray)
_FORMS = "a list of (row, column) or (row, column, layer), or an array of true and false"


def is_array(value: object) -> bool:
    """Whether a value is meant as coordinates or as an array, and not as a list of texts."""
    if isinstance(value, list | tuple):
        return not any(isinstance(member, str | Mapping) for member in value)
    return isinstance(value, _COLLECTIONS)


def with_drawings(keys: Table) -> dict[str, object]:
    """Return the keys with a text in place of each drawing that is an array or a list of rows."""
    grid = GRIDS.get(str(keys.get("grid")).lower())
    drawer = _Drawer(pointed=grid is not None and grid.pointed)
    drawn = dict(keys)
    wrap = "" if grid is not None and grid.slanted else str(keys.get("wrap")).lower()
    if "frame" in keys:
        with near("frame"):
            drawn["frame"] = drawer.drawing(keys["frame"], wrap)
    if "frames" in keys and not isinstance(keys["frames"], str):
        with near("frames"):
            drawn["frames"] = [drawer.drawing(frame, wrap) for frame in as_list(keys["frames"])]
    if drawer.saw_layers:
        drawn.setdefault("grid", CUBE.name)
    for key in keys.keys() & {"start", "colours"}:
        with near(key):
            if "frames" not in keys:
                drawn[key] = drawer.text(keys[key])
            elif isinstance(keys[key], list | tuple):
                drawn[key] = [drawer.text(overlay) for overlay in as_list(keys[key])]
    if "pieces" in keys:
        with near("pieces"):
            entries = [drawer.entry(entry) for entry in as_list(keys["pieces"])]
        drawn["pieces"] = entries if isinstance(keys["pieces"], list | tuple) else entries[0]
    return {key: _without_numpy(value) for key, value in drawn.items()}


def _without_numpy(value: object) -> object:
    """NumPy's numbers and truth values become Python's, in lists and tables too."""
    if isinstance(value, np.generic):
        return value.item()
    if isinstance(value, Mapping):
        return {key: _without_numpy(member) for key, member in value.items()}
    if type(value) in (list, tuple):
        members = [_without_numpy(member) for member in as_list(value)]
        return tuple(members) if isinstance(value, tuple) else members
    return value


class _Drawer:
    def __init__(self, pointed: bool) -> None:
        self._pointed = pointed
        self.saw_layers = False

    def entry(self, entry: object) -> object:
        """An entry of `pieces` may be nothing but a shape."""
        if is_array(entry) or is_row_list(entry):
            return {"shape": self.drawing(entry)}
        if not isinstance(entry, Mapping):
            return entry
        drawn = dict(entry)
        if "shape" in entry:
            drawn["shape"] = self.drawing(entry["shape"])
        for key in entry.keys() & {"dissection", "colours"}:
            drawn[key] = self.text(entry[key])
        return drawn

    def text(self, value: object) -> object:
        """Join a list of rows."""
        if not is_row_list(value):
            return value
        layers = layers_of(value)
        self.saw_layers |= len(layers) > 1
        return "\n\n".join(layers)

    def drawing(self, value: object, wrap: str = "") -> object:
        if is_row_list(value) or not is_array(value):
            return self.text(value)
        spots, extent = _spots_in(value, wrap)
        if len(extent) == 3:
            self.saw_layers = True
        else:
            spots, extent = np.pad(spots, ((0, 0), (0, 1))), [*extent, 1]
        marks = np.full(len(spots), CELL)
        if self._pointed:
            marks = np.where(spots.sum(axis=1) % 2 == 0, "^", "v")
        corner = np.minimum(spots.min(axis=0), 0)
        rows, columns, layers = (extent - corner).tolist()
        limits.require(rows * columns * layers, limits.PUZZLE_BYTES, "places around the cells")
        table = np.full((rows, columns, layers), ".")
        table[tuple((spots - corner).T)] = marks
        return "|".join(
            "/".join(map("".join, layer)) for layer in np.moveaxis(table, 2, 0).tolist()
        )


def _spots_in(value: object, wrap: str) -> tuple[np.ndarray, list[int]]:
    """Return the spots of the cells, and the number of places from 0 on along each axis."""
    array = _whole_numbers(value)
    has_tuples = not isinstance(value, np.ndarray) and all(
        isinstance(member, tuple) for member in as_list(value)
    )
    if _is_picture(array, has_tuples):
        limits.require(int(array.sum()), limits.CELLS, "cells")
        return np.argwhere(array), list(array.shape)
    if _has_repeats(array):
        raise InputError("the coordinates name a cell twice")
    limits.require(int(np.abs(array).max()), limits.SIDE, "cells along one side")
    for axis, lines in enumerate(("rows", "columns")):
        if wrap in (lines, "both") and array[:, axis].min() > 0:
            raise InputError(
                f"the {lines} before {array[:, axis].min()} are empty, and would keep the ends of "
                "a frame that wraps apart: count from 0, or give an array of true and false"
            )
    return array.astype(np.int64), [int(last) + 1 for last in array.max(axis=0)]


def _is_picture(array: np.ndarray, has_tuples: bool) -> bool:
    """Whether an array is true on the cells. If not, it holds their coordinates."""
    may_be_picture = array.ndim in (2, 3) and bool(np.isin(array, (0, 1)).all())
    may_be_spots = array.dtype != bool and array.ndim == 2 and array.shape[1] in (2, 3)
    if may_be_spots and (has_tuples or not may_be_picture):
        return False
    if may_be_spots and not _has_repeats(array):
        # Nobody draws an empty row, but most coordinates begin at the origin.
        if not array.any(axis=1).all():
            return False
        if _all_touch(array) or not _all_touch(np.argwhere(array)):
            raise InputError(
                f"{array.tolist()} may be coordinates or a picture in 0 and 1: "
                "write a list of tuples, or an array of true and false"
            )
    if not may_be_picture or not array.any():
        raise InputError(f"a frame or a shape needs cells: a drawing, a size, {_FORMS}")
    return True


def _has_repeats(spots: np.ndarray) -> bool:
    return len(np.unique(spots, axis=0)) < len(spots)


def _all_touch(spots: np.ndarray) -> bool:
    return connected(CUBE, np.pad(spots.astype(np.int64), ((0, 0), (0, 3 - spots.shape[1]))))


def _whole_numbers(value: object) -> np.ndarray:
    """Return an array of booleans or of whole numbers, which `np.ones` gives as floats."""
    try:
        array = np.array(list(value) if isinstance(value, set | frozenset) else value)
    except ValueError:
        raise InputError(f"the rows differ in length; write {_FORMS}") from None
    is_whole = array.dtype.kind == "f" and np.isfinite(array).all() and (array % 1 == 0).all()
    if array.dtype.kind not in "biu" and not is_whole:
        raise InputError(f"only whole numbers can stand for cells; write {_FORMS}")
    return array
