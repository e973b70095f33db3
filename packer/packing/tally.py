"""Counting the packings of some tilings, in all or for each piece set, exactly and within the memory allowed."""

import functools
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from packer.cover import solvers
from packer.cover.tiling import Tiling
from packer.errors import InputError, notes
from packer.frontier.counters import Counters, merge
from packer.frontier.residues import moduli, rebuild
from packer.frontier.tables import TableSearch, TooLarge
from packer.packing.methods import Chooser, Method, by_algorithm_x
from packer.runs.options import Progress
from packer.runs.run import Run
from packer.runs.units import Control, Search, Step, Unit

_MOST_SIDES = 12
_SMALL = 1e9  # nanoseconds


class _PieceSets:
    """Turns the packings that Algorithm X lists into tables."""

    def __init__(self, method: Method) -> None:
        tiling = method.for_algorithm_x()
        self.inner, keys = method.algorithm_x(solvers.BATCH), method.counters.pack(tiling.matrix, tiling.cells)
        self.keys = np.append(keys, np.zeros((1, keys.shape[1]), np.uint64), axis=0)

    def fingerprint(self) -> str:
        return self.inner.fingerprint()

    def advance(self, unit: Unit, budget: int, control: Control) -> Step:
        step = self.inner.advance(unit, budget, control)
        if step.output is not None:
            keys = self.keys[step.output.T].sum(axis=0, dtype=np.uint64)
            step.output = merge([np.column_stack([keys, np.ones(len(keys), np.uint64)])])
        return step


class Tally:
    """With `counters`, each result is a table: sorted keys, each followed by its count's residues. Else it is a count."""

    def __init__(self, run: Run, solver: str, counters: Counters | None = None, quick: bool = False) -> None:
        self.run, self.solver, self.counters = run, solver, counters
        self.chooser = Chooser(solver, "lists" if counters else "count", run.memory, run.control, quick)
        self.methods: list[Method] = []

    def of(self, tilings: Sequence[Tiling]) -> list[Any]:
        stored = self.run.recall("methods") or [None] * len(tilings)
        self.run.status = lambda: Progress("building the graph of frontiers", 0, None, None)
        self.methods = self.run.map(lambda n: self.chooser.choose(tilings[n], self.counters, stored[n]), range(len(tilings)))
        self.run.keep("methods", [old or method.plan for old, method in zip(stored, self.methods)])
        results = [self._at_once(method) for method in self.methods]
        rest = [n for n, result in enumerate(results) if result is None]
        # Small tables are made side by side. A large one needs all the memory, and keeps all threads busy by itself.
        small = [n for n in rest if self.methods[n].plan.get("work", 0) < _SMALL]
        name = "".join("g" if self.methods[n].graph else "x" for n in rest)
        found = self._try(f"together {name}", lambda: self._search([self.methods[n] for n in small], 0, {}), small[1:])
        for n in rest:
            alone = functools.partial(self._exact, self.methods[n])
            results[n] = found[small.index(n)] if found and n in small else self.run.remember(f"alone {n} {name}", alone)
        return results

    def _at_once(self, method: Method) -> Any:
        graph = method.graph
        if method.hopeless or not method.tiling.cells:
            count = int(not method.hopeless)
            return self._table(np.array([[0] * self.counters.width + [1]], np.uint64)[:count]) if self.counters else count
        if graph and not self.counters and not method.counters.fields:
            # The sums stay below 2 ** 53, where floats are exact.
            divisors = moduli(graph.bits, (1 << 52) // (int(np.diff(graph.starts).max()) * int(graph.gains.max()) + 1))
            residues = []
            for divisor in divisors:
                self.run.control.check()
                residues.append(int(graph.completions(graph.gains, divisor)[graph.root]))
            return rebuild(residues, divisors)
        return None

    def _table(self, table: np.ndarray, divisors: Sequence[int] = ()) -> dict[str, Any]:
        return {"table": table, "moduli": list(divisors)}

    def _try(
        self, name: str, attempt: Callable[[], Any], worth: object = True, failures: Any = (OverflowError, TooLarge)
    ) -> Any:
        """The attempt's result, or None if it fails. The run remembers either."""

        def guarded() -> Any:
            try:
                return attempt()
            except failures:
                return None

        return self.run.remember(name, guarded) if worth else None

    def _exact(self, method: Method) -> Any:
        result = self._try("in one word", lambda: self._within_memory(method, 0), failures=OverflowError)
        if result is not None:
            return result
        assert method.graph
        divisors = moduli(method.graph.bits, 1 << 31)
        parts = [
            self.run.remember(f"modulo {divisor}", functools.partial(self._within_memory, method, divisor))
            for divisor in divisors
        ]
        if not self.counters:
            return rebuild(parts, divisors)
        tables = [part["table"] for part in parts]
        return self._table(np.column_stack([tables[0][:, :-1], *(table[:, -1] for table in tables)]), divisors)

    def _within_memory(self, method: Method, modulus: int) -> Any:
        """Where the tables do not fit, one piece after another is put on either side of the cut, in turn."""
        try:
            return self._split(method, modulus, {}, [0])
        except TooLarge:
            if self.solver == "frontier":
                raise InputError("--solver frontier cannot do this puzzle within the memory allowed") from None
        notes.info("the tables do not fit in the memory allowed; using Algorithm X")
        plan = self.run.remember("plan", lambda: by_algorithm_x(method.tiling, method.counters, self.run.control).plan)
        return self._search([Method(method.tiling, method.counters, plan)], modulus, {})[0]

    def _split(self, method: Method, modulus: int, sides: dict[int, bool], too_few: list[int]) -> Any:
        """`too_few` holds the number of pieces with sides below which the tables were found not to fit."""
        attempt = functools.partial(self._search, [method], modulus, sides)
        begun = any(self.run.under_way(side) for side in ("before", "behind"))
        worth = not begun and (len(sides) >= too_few[0] or self.run.under_way("whole"))
        if found := self._try("whole", attempt, worth, TooLarge):
            return found[0]
        too_few[0] = max(too_few[0], len(sides) + 1)
        counts = method.tiling.options_of[method.tiling.cells :]
        singles = [n for n, (_, bits) in method.counters.fields.items() if bits == 1 and n < len(counts) and counts[n]]
        free = sorted(set(singles) - set(sides), key=lambda piece: (-counts[piece], piece))
        if not free or len(sides) >= _MOST_SIDES:
            raise TooLarge
        parts = [
            self.run.remember(name, functools.partial(self._split, method, modulus, {**sides, free[0]: before}, too_few))
            for name, before in (("before", True), ("behind", False))
        ]
        return self._table(merge([part["table"] for part in parts], modulus)) if self.counters else sum(parts)

    def _search(self, methods: list[Method], modulus: int, sides: dict[int, bool]) -> list[Any]:
        graphs = [method.graph for method in methods if method.graph]
        # While tables are being dropped, other threads still hold the old ones.
        memory = max(self.run.memory - sum(graph.nbytes for graph in graphs), 1 << 19) * 3 // 5 // max(len(graphs), 1)

        def search(method: Method) -> Search:
            if method.graph:
                lists = bool(self.counters)
                return TableSearch(method.graph, method.counters, method.plan["cut"], lists, modulus, sides, memory)
            if self.counters:
                return _PieceSets(method)
            if self.solver in ("sat", "exact-cover"):
                return solvers.search_for(method.for_algorithm_x().matrix, method.plan, self.solver)
            return method.algorithm_x()

        searches = self.run.map(search, methods)
        if not self.counters:
            return [counts[0] for counts in self.run.stage("counting", searches).total()]
        join = functools.partial(merge, modulus=modulus)
        nothing = np.zeros((0, self.counters.width + 1), np.uint64)
        heaps = self.run.gather("listing piece sets", searches, join)
        return self.run.map(lambda heap: self._table(join([nothing, *heap])), heaps)


def read_table(result: dict[str, Any]) -> tuple[np.ndarray, np.ndarray]:
    """The keys of a result, and their counts: int64, or Python integers where they need more."""
    table, divisors = result["table"], result["moduli"]
    if not divisors:
        return table[:, :-1], table[:, -1].astype(np.int64)
    return table[:, : -len(divisors)], rebuild(table[:, -len(divisors) :].astype(object).T, divisors)
