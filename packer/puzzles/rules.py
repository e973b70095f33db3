"""The key `rules`. A rule is refused where it has no meaning, or more than one."""

import numpy as np

from packer.errors import near
from packer.geometry.contacts import around_corners, on_rim
from packer.model.model import Model
from packer.model.rules import FAULT_FREE, NO_CROSSROADS, RULES, TOUCH_RIM
from packer.puzzles.values import Table, as_list, known, refuse


def read_rules(keys: Table) -> tuple[str, ...]:
    """Return the rules in the order of RULES, each once."""
    names = [str(name).lower().replace("_", "-") for name in as_list(keys.get("rules", []))]
    with near("rules"):
        known(names, RULES, "rule")
    return tuple(rule for rule in RULES if rule in names)


def check_rules(model: Model) -> None:
    for rule in model.rules:
        cause = _fault_of(rule, model)
        if cause:
            refuse("rules", f"the rule {rule} {cause}")


def _fault_of(rule: str, model: Model) -> str | None:
    grid = model.grid
    if rule in (NO_CROSSROADS, FAULT_FREE) and (grid.slanted or grid.solid):
        return f"is for the square grid, and not for the {grid.name} grid"
    if (
        len(model.frames) > 1
        and not model.separate
        and (rule == FAULT_FREE or _frames_touch(model))
    ):
        return (
            "could hold in each sub-frame or across the whole drawing: "
            "write the sub-frames as `frames`, and each obeys it by itself"
        )
    broken = [piece.name for piece in model.pieces if not piece.connected]
    if rule == FAULT_FREE and broken:
        return f"does not say which lines cut piece {broken[0]}, whose cells do not all touch"
    rims = (on_rim(grid, frame.cells, frame.periods) for frame in model.frames)
    if rule == TOUCH_RIM and not all(rim.any() for rim in rims):
        return "needs a rim, and a torus without holes has none"
    return None


def _frames_touch(model: Model) -> bool:
    """Whether two sub-frames of one drawing share a point."""
    cells = np.concatenate([frame.cells for frame in model.frames])
    frame_of = np.repeat(range(len(model.frames)), [len(frame.cells) for frame in model.frames])
    groups = around_corners(model.grid, cells, ())
    one_member = groups.max(axis=1, keepdims=True)
    return bool(((groups >= 0) & (frame_of[groups] != frame_of[one_member])).any())
