"""A puzzle's keys in the short forms that its file has, such as "F,P,Y" or a list of rows.

A `Puzzle` holds them written out. Here `written` is a value in the file, `full` is that value
written out, and `new` is what it has to become.
"""

from typing import Any

from packer.errors import InputError, muted
from packer.formats.list_origins import as_table, origins
from packer.puzzles.arrays import with_drawings
from packer.puzzles.keys import without_short_forms
from packer.puzzles.puzzle import Puzzle
from packer.puzzles.values import as_list

Keys = dict[str, Any]

_KEYS_OF_A_SOURCE = {"set", "only", "without", "shape", "name", "colours"}  # which "Y" stands for


def in_forms_of(written: Keys, new: Keys) -> Keys:
    """Return keys that say what `new` says, in the forms of `written` where those still serve."""
    try:
        full = _in_full(written)
        if full == written:
            return new
        keys = _values_like(written, full, new)
        if "frame" in written and "frames" in new:
            keys["frames"] = _like("frames", [written["frame"]], [full["frame"]], new["frames"])
        keys["pieces"] = _pieces_like(written, new["pieces"])
        if "grid" not in written and "grid" in full:  # a list of layers had implied it
            bare = {key: value for key, value in keys.items() if key != "grid"}
            keys = bare if _in_full(bare).get("grid") == keys.get("grid") else keys
        with muted():
            # A piece's name may mean another piece on another grid.
            return keys if Puzzle(**keys).identity() == Puzzle(**new).identity() else new
    except InputError:  # the file had no puzzle, or its forms do not fit the new one
        return new


def _in_full(keys: Keys) -> Keys:
    return without_short_forms(with_drawings(keys))


def _like(key: str, written: Any, full: Any, new: Any) -> Any:
    if full == new:
        return written
    if isinstance(full, dict) and isinstance(new, dict) and not isinstance(written, list):
        return _table_like(as_table(written), full, new)
    if not isinstance(written, list):
        return new
    if isinstance(full, str) and isinstance(new, str):
        return _as_rows(new)
    if key != "pieces" and isinstance(full, list) and isinstance(new, list):
        return [
            new[place] if origin is None else _like(key, written[origin], full[origin], new[place])
            for origin, place in origins(key, full, new)
            if place is not None
        ]
    return new


def _as_rows(drawing: str) -> object:
    if "\n" not in drawing:
        return drawing.split("/") if "/" in drawing and "|" not in drawing else drawing
    layers = [layer.splitlines() for layer in drawing.split("\n\n")]
    return layers if len(layers) > 1 else layers[0]


def _values_like(written: Keys, full: Keys, new: Keys) -> Keys:
    return {
        key: _like(key, written[key], full[key], value) if key in written else value
        for key, value in new.items()
    }


def _table_like(written: Keys, full: Keys, new: Keys) -> Keys:
    if written.keys() == full.keys():
        return _values_like(written, full, new)
    changed = {key for key in full.keys() | new.keys() if full.get(key) != new.get(key)}
    if changed & _KEYS_OF_A_SOURCE:
        return new
    kept = {key: value for key, value in written.items() if key not in changed}
    return kept | {key: value for key, value in new.items() if key in changed}


def _pieces_like(keys: Keys, new_value: object) -> object:
    """One written entry may stand for several. It stays if all those stay, side by side."""
    written, new = as_list(keys["pieces"]), as_list(new_value)
    groups = [as_list(_in_full({**keys, "pieces": [entry]})["pieces"]) for entry in written]
    full = [entry for group in groups for entry in group]
    numbers = [number for number, group in enumerate(groups) for _ in group]
    origin_of = {place: origin for origin, place in origins("pieces", full, new)}
    entries = []
    place = 0
    while place < len(new):
        origin = origin_of[place]
        group = [] if origin is None else groups[numbers[origin]]
        if origin is not None and new[place : place + len(group)] == group:
            entries.append(written[numbers[origin]])
            place += len(group)
            continue
        entry = new[place]
        if origin is not None and len(group) == 1:
            entry = _like("pieces", written[numbers[origin]], group[0], entry)
        entries.append(entry)
        place += 1
    is_alone = len(entries) == 1 and not isinstance(keys["pieces"], list)
    return entries[0] if is_alone else entries
