"""`best` beside OR-tools' CP-SAT, on one thread and on the same model.

CP-SAT gets one Boolean for each placement, at most one placement on each cell, the pieces' upper
limits, and the covered cells to maximise. Its time leaves out the making of that model, while ours
includes it. Each solver does each case once.

    python scripts/bench_best.py [CASE...]
"""

import statistics
import sys
import time
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from measuring import row, table

from packer import Puzzle, best
from packer.optimum.relaxing import relaxed
from packer.runs.units import Control
from packer.tiling.layout import Layout

SECONDS = 10  # for each solver and case. A proof that takes longer counts as taking this long.


def copies(frame: str, shape: str, grid: str | None = None) -> Puzzle:
    return Puzzle(frame=frame, grid=grid, pieces=[{"shape": shape, "count": "any"}])


SKEW = ".##/##."
TO_PROVE = {
    "skew tetrominoes in 14x14": copies("14x14", SKEW),
    "T tetrominoes in 11x11": copies("11x11", "###/.#."),
    "X pentominoes in 16x16": copies("16x16", ".#./###/.#."),
    "F pentominoes in 11x11": copies("11x11", ".##/##./.#."),
    "U pentominoes in 10x10": copies("10x10", "#.#/###"),
    "the 12 pentominoes in 7x9": Puzzle(frame="7x9", pieces="pentominoes"),
    "1x2x4 bricks in 6x6x6": copies("6x6x6", "####/####"),
    "triangular trihexes in a hexagon of 7": copies("hexagon 7", "#.#/.#", "hex"),
}
# The skew tetrominoes among these served for tuning, so they are not in the mean.
TO_PACK = {
    "skew tetrominoes in 20x20": copies("20x20", SKEW),
    "skew tetrominoes in 24x24": copies("24x24", SKEW),
    "W pentominoes in 18x18": copies("18x18", "#../##./.##"),
    "Z pentominoes in 30x30": copies("30x30", "##./.#./.##"),
    "L trominoes in 50x50": copies("50x50", "##/#."),
    "the 35 hexominoes in 14x14": Puzzle(frame="14x14", pieces="hexominoes"),
    "X pentominoes in 7x7x7": copies("7x7x7", ".#./###/.#."),
}


class Outcome(NamedTuple):
    seconds: float
    covered: int
    bound: int

    def __str__(self) -> str:
        if self.covered == self.bound:
            return f"{self.covered}, proved in {self.seconds:.2g} s"
        return f"{self.covered}, at most {self.bound}"


Solver = Callable[[Puzzle, float], Outcome]


def by_packer(puzzle: Puzzle, seconds: float) -> Outcome:
    began = time.perf_counter()
    result = best(puzzle, jobs=1, time_limit=seconds)
    return Outcome(time.perf_counter() - began, result.covered, result.bound)


def by_cp_sat(puzzle: Puzzle, seconds: float) -> Outcome:
    from ortools.sat.python import cp_model

    tiling = Layout(relaxed(puzzle), "none", Control()).whole
    matrix = tiling.matrix.select(np.flatnonzero(tiling.gaps == 0))
    model = cp_model.CpModel()
    chosen = [model.new_bool_var("") for _ in range(len(matrix))]
    for item in np.unique(matrix.items):
        users = [chosen[option] for option in matrix.owners[matrix.items == item]]
        if matrix.high[item] == 1:
            model.add_at_most_one(users)
        else:
            model.add(sum(users) <= int(matrix.high[item]))
    areas = np.bincount(matrix.owners[matrix.items < tiling.cells])
    model.maximize(cp_model.LinearExpr.weighted_sum(chosen, areas.tolist()))

    solver = cp_model.CpSolver()
    solver.parameters.num_workers = 1
    solver.parameters.max_time_in_seconds = seconds
    if solver.solve(model) not in (cp_model.OPTIMAL, cp_model.FEASIBLE):
        return Outcome(solver.wall_time, 0, tiling.cells)
    bound = round(solver.best_objective_bound)
    return Outcome(solver.wall_time, round(solver.objective_value), bound)


def compare(cases: dict[str, Puzzle], seconds: float) -> list[tuple[Outcome, Outcome]]:
    """Print a table of the cases that the command line names, or of all."""
    table(f"cells covered within {seconds} s", "packer", "CP-SAT")
    outcomes = []
    for name, puzzle in cases.items():
        if name in (sys.argv[1:] or cases):
            ours, theirs = by_packer(puzzle, seconds), by_cp_sat(puzzle, seconds)
            if max(ours.covered, theirs.covered) > min(ours.bound, theirs.bound):
                raise SystemExit(f"wrong answers for {name}: {ours}, and {theirs}")
            row(name, ours, theirs)
            outcomes.append((ours, theirs))
    return outcomes


def main() -> None:
    best(copies("12x12", ".#./###/.#."), jobs=1)  # It needs every kernel.
    ratios = [theirs.seconds / ours.seconds for ours, theirs in compare(TO_PROVE, SECONDS)]
    if ratios:
        print(f"\nThe proof comes {statistics.geometric_mean(ratios):.0f} times sooner.")
    compare(TO_PACK, SECONDS)


if __name__ == "__main__":
    main()
