"""Bringing the state of a run that an earlier release stored up to the present format.

A migration works on the JSON alone, so that it stays right as the rest of the code changes.
"""

import re
from collections.abc import Callable
from typing import Any

FORMAT = 3

Json = Any  # whatever an earlier release wrote; its types are gone


def upgrade(state: Json, stored_format: int) -> Json:
    for number in range(stored_format, FORMAT):
        state = _STEPS[number](state)
    return state


def _from_format_1(state: Json) -> Json:
    """In format 1, the kind of a plan or a result showed only in which keys it had."""
    plan = {path: _typed(path.rpartition("/")[2], value) for path, value in state["plan"].items()}
    if state["task"].get("task") == "batch" and "rows" in plan:
        plan = _tie_rows_to_puzzles(plan, state["task"]["puzzles"])
    return {**state, "plan": plan}


def _tie_rows_to_puzzles(old: Json, puzzles: Json) -> Json:
    """A batch of format 1 tied its rows to the places of its puzzles, and not to their identities.

    "rows" has one list for each puzzle, and a row is a list of the table's columns. The search in
    hand lies under "puzzle PLACE/row/".
    """
    records: dict[str, Json] = {}
    plan: dict[str, Json] = {"puzzles": records}
    for place, ((name, identity), old_rows) in enumerate(zip(puzzles, old["rows"])):
        if not identity or identity in records:
            continue
        rows = [_with_limit(columns) for _name, _title, *columns in old_rows]
        records[identity] = {"name": name, "rows": rows}
        old_scope = f"puzzle {place}/row/"
        for path, value in old.items():
            if path.startswith(old_scope):
                plan[f"searches/{identity} {len(rows)}/{path.removeprefix(old_scope)}"] = value
    return plan


def _with_limit(row: list[Json]) -> list[Json]:
    """The time limit at which a row timed out stood only in its message, which is the last."""
    match = re.fullmatch(r"not finished in (\S+) s", row[-1])
    return [*row, float(match[1]) if match else None]


def _typed(name: str, value: Json) -> Json:
    first_word = name.partition(" ")[0]
    if name in ("methods", "shelves"):
        return [_tiling_plan(each) for each in value]
    if name in ("method", "hunting method") or (name == "plan" and "loose" in value):
        return _tiling_plan(value)
    if name == "lists":
        return [_total(each) for each in value]
    if first_word in ("alone", "modulo", "before", "behind"):
        return _total(value)
    if first_word in ("together", "whole") or name == "in one word":
        totals, units_left = value
        if not totals:
            return {"overflowed": True}
        return {"totals": [_total(each) for each in totals], "units_left": units_left}
    if name == "given":
        return value[0]
    return value


def _tiling_plan(plan: Json) -> Json:
    if not plan:
        return {"method": "none"}
    if "cut" in plan:
        return {"method": "graph", **plan}
    regions = None
    if plan.get("cells"):
        distances, links, *numbers = plan["cells"]
        regions = {"distances": distances, "links": links, "numbers": numbers}
    return {
        "method": "algorithm-x",
        "cover": {"kernel": plan["kernel"], "order": plan["order"]},
        "loose": plan.get("loose", False),
        "regions": regions,
        "count": plan.get("count"),
    }


def _total(result: Json) -> Json:
    return {"packings": result} if isinstance(result, int) else {"sets": result}


def _from_format_2(state: Json) -> Json:
    """In format 3, each worker has its own part of the plan. The searches are the same."""
    plan = dict(state["plan"])
    # The deepest come first, so that what lies inside them is then moved with the rest.
    scopes = {path[: path.rfind("/") + 1] for path in plan}
    for scope in sorted(scopes, key=len, reverse=True):
        here = _Scope(plan, scope)
        if "methods" in here:
            _counts_of_tilings(here)
        elif "counting" in here and "plan" in here and "kernel" in here["plan"]:
            _count_of_matrix(here)
        elif "hunting" in here or "method" in here or "shape beam" in here:
            _listing_of_packings(here)
        elif "listing" in here and "plan" in here:
            _listing_of_covers(here, state["task"].get("limit"))
        elif "sweep" in here:
            _graph_of_matrix(here)
        if "shelves" in here:
            here["graphs"] = [each["method"] == "graph" for each in here.pop("shelves")]
    if state["task"].get("task") == "sets" and plan:
        plan["every set"] = True
    if "at_most" in state["task"]:
        _race_of_at_most(plan)
    return {**state, "plan": plan}


class _Scope:
    """The slots of a plan whose paths begin with one text."""

    def __init__(self, plan: dict[str, Json], path: str) -> None:
        self.plan = plan
        self.path = path

    def __contains__(self, name: str) -> bool:
        return self.path + name in self.plan

    def __getitem__(self, name: str) -> Json:
        return self.plan[self.path + name]

    def __setitem__(self, name: str, value: Json) -> None:
        self.plan[self.path + name] = value

    def pop(self, name: str) -> Json:
        return self.plan.pop(self.path + name, None)

    def names(self, beginning: str) -> list[str]:
        paths = [path for path in self.plan if path.startswith(self.path + beginning)]
        return [path.removeprefix(self.path) for path in paths]

    def move(self, old: str, new: str) -> None:
        """A slot, and all that lies inside it."""
        for name in self.names(old):
            if name == old or name.startswith(f"{old}/"):
                self[new + name.removeprefix(old)] = self.pop(name)

    def put_method(self, place: str, plan: Json) -> None:
        """The plan of a method that was chosen, as that of its worker."""
        fields = {name: value for name, value in plan.items() if name != "method"}
        if plan["method"] != "none":
            self[f"{place}{_WORKERS[plan['method']]}/plan"] = fields


_WORKERS = {"algorithm-x": "tree", "graph": "graph"}
_STAGES_OF_COUNTS = ("counting", "listing piece sets")
_SMALL_TABLES = 1e9  # Format 2 counted tilings with less reckoned work side by side.


def _counts_of_tilings(here: _Scope) -> None:
    """The tilings were counted side by side in "together", or each in an "alone" of its own."""
    methods, memory = here.pop("methods"), here.pop("memory")
    for number, method in enumerate(methods):
        here.put_method(f"total {number}/", method)
        if method["method"] == "algorithm-x" and memory:
            here[f"total {number}/graph/bet"] = {"memory": memory, "too_large": True}
    for name in here.names("together "):
        _side_by_side(here, name, methods)
    for alone in {name.partition("/")[0] for name in here.names("alone ")}:
        _, digits, kinds = alone.split()
        total = f"total {digits}"
        if alone in here:
            here[total] = here.pop(alone)
        elif kinds[int(digits)] == "g":
            here.move(alone, f"{total}/graph")
            _tree_after_tables(here, total, memory)
        else:
            for stage in _STAGES_OF_COUNTS:
                here.move(f"{alone}/in one word/whole/{stage}", f"{total}/tree/{stage}")
    for number, total in enumerate(here.pop("with more memory") or []):
        here[f"total {number}"] = total
    for name in here.names("with more memory/"):
        here.pop(name)  # a fresh start, beside which the old search had been kept


def _side_by_side(here: _Scope, name: str, methods: Json) -> None:
    """Take one stage of several searches, or its result, apart."""
    value = here.pop(name)
    _, _, stage = name.partition("/")
    totals = value.get("totals") or []
    by_set = stage == "listing piece sets" or any(total.get("sets") for total in totals)

    def was_searched(method: Json) -> bool:
        if method["method"] == "graph":
            return bool(0 < method["work"] < _SMALL_TABLES)
        return method["method"] == "algorithm-x" and (by_set or method.get("count") is None)

    numbers = [number for number, method in enumerate(methods) if was_searched(method)]
    if len(numbers) != len(value["counts"] if stage else totals):
        return  # A frame without open cells was among them. All are counted again.
    for search, number in enumerate(numbers):
        if not stage:
            if not value.get("units_left"):
                here[f"total {number}"] = totals[search]
            continue
        is_tree = methods[number]["method"] == "algorithm-x"
        here[f"total {number}/{'tree' if is_tree else 'graph/in one word/whole'}/{stage}"] = {
            "counts": [value["counts"][search]],
            "arrays": [value["arrays"][search]],
            "units": [[0, unit] for own, unit in value["units"] if own == search],
            "prints": value["prints"] and [value["prints"][search]],
        }


def _tree_after_tables(here: _Scope, total: str, memory: int | None) -> None:
    """Where the tables had not fitted, Algorithm X lay among them."""
    inside = f"{total}/graph/in one word"
    if f"{inside}/plan" not in here:
        return
    here.put_method(f"{total}/", here.pop(f"{inside}/plan"))
    for stage in _STAGES_OF_COUNTS:
        here.move(f"{inside}/{stage}", f"{total}/tree/{stage}")
    for name in here.names(f"{total}/graph/"):
        here.pop(name)
    here[f"{total}/graph/bet"] = {"memory": memory or 0, "too_large": True}


def _count_of_matrix(here: _Scope) -> None:
    here["total 0/tree/plan"] = {"cover": here.pop("plan")}
    here.move("counting", "total 0/tree/counting")
    if "graph given up" in here:
        here["total 0/graph/bet"] = {"memory": here.pop("graph given up"), "too_large": True}
    _graph_of_matrix(here)
    here.move("reduction", "total 0/reduction/plan")
    parts = {name.partition("/")[0] for name in here.names("part ")}
    moves = {part: f"total 0/parts/{part}" for part in parts}
    for old, new in (moves | {"reduced": "total 0/reduction/part 0"}).items():
        if old in here:
            here[new] = {"packings": here.pop(old)}
        here.move(f"{old}/total 0", new)


def _graph_of_matrix(here: _Scope) -> None:
    sweep = here.pop("sweep")
    if sweep is not None:
        order = {"cells": sweep["cells"], "pieces": sweep["pieces"]}
        here.put_method("total 0/", {**sweep["graph"], "order": order})
        here.move("on the graph", "total 0/graph")
        _tree_after_tables(here, "total 0", None)


def _listing_of_packings(here: _Scope) -> None:
    method = here.pop("method")
    if method is not None and method["method"] != "none":
        here.put_method("", method)
        here["lister"] = _WORKERS[method["method"]]
    if "found" in here:
        found = here.pop("found")
        here["hunt/found"] = {"solutions": found, "handed_out": len(found)}
        here["hunt/anchor"] = None
    if "hunting method" in here:
        here.put_method("hunt/", here.pop("hunting method"))
    here.move("searching", "hunt/tree/searching")
    here.move("walking", "hunt/graph/walking")
    if "hunt/graph/walking" in here:
        here["hunt/graph/plan"] = {"cut": 1, "work": 0.0}
    _beams(here)


def _beams(here: _Scope) -> None:
    for name in ("beam", "shape beam"):
        state = here.pop(name)
        if state is not None:
            state.pop("work", None)
            here["hunt/beam/state"] = state
            here["unplaced/beam/state"] = dict(state)


def _listing_of_covers(here: _Scope, limit: int | None) -> None:
    """One solution was hunted, and none had been found yet. More were listed."""
    here["hunting"] = limit == 1
    place = "hunt/" if limit == 1 else ""
    here[f"{place}tree/plan"] = {"cover": here.pop("plan")}
    if limit == 1:
        here.move("listing", "hunt/tree/searching")
        _beams(here)
    else:
        here["lister"] = "tree"


def _race_of_at_most(plan: dict[str, Json]) -> None:
    """The listing came first, and the count only if that had too few."""
    old = dict(plan)
    plan.clear()
    for path, value in old.items():
        if path.startswith("as many as at most/"):
            plan[path.replace("as many as at most", "listing/listed", 1)] = value
        elif path != "as many as at most":
            plan[f"counting/{path}"] = value


_STEPS: dict[int, Callable[[Json], Json]] = {1: _from_format_1, 2: _from_format_2}
