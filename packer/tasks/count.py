"""`count`."""

import contextlib
import dataclasses
import decimal
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Unpack

from packer.cover.problem import ExactCover
from packer.errors import InputError, TimeLimit, muted, notes
from packer.formats.burrtools_puzzle import BurrToolsPuzzle, note_assemblies_only
from packer.formats.loading import Problem
from packer.formats.sudoku import Sudoku
from packer.methods.covers import count_covers
from packer.model.model import Model
from packer.model.surprises import disagreement
from packer.puzzles.values import read_number
from packer.queries.counting import Figures, count_packings
from packer.runs.plan import Slot
from packer.runs.run import Run
from packer.tasks.common import Keywords, Source, begin
from packer.tasks.solutions import Where

_REACHED = Slot[bool]("as many as at most", bool)


@dataclass(frozen=True)
class Count:
    """A figure that does not apply is None, and so are all if the count is not `complete`."""

    raw: int | None = None
    distinct: int | None = None
    partitions: int | None = None
    reason: str | None = None  # why there is no packing, if anything can be said
    complete: bool = True
    at_least: bool = False  # the count stopped at `at_most`, so the figures are only lower bounds
    read: dict[str, object] = field(default_factory=dict)  # the problem's summary
    seconds: float = 0.0
    stopped: TimeLimit | None = field(default=None, repr=False, compare=False)
    taken_apart: bool = False  # the packings were tested, and the next three figures apply
    apart: int | None = None  # the distinct packings that come apart; None if any is `unknown`
    apart_at_least: int | None = None  # those that are known to
    unknown: int | None = None  # those whose search ran out of memory

    @property
    def figures(self) -> dict[str, int | None]:
        figures = {"raw": self.raw, "distinct": self.distinct, "partitions": self.partitions}
        return {**figures, "apart": self.apart} if self.taken_apart else figures

    def as_json(self) -> dict[str, object]:
        exact = {name: None if n is None else digits(n) for name, n in self.figures.items()}
        bounds = {"apart_at_least": self.apart_at_least, "unknown": self.unknown}
        return {
            **self.figures,
            **(bounds if self.taken_apart else {}),
            "complete": self.complete,
            "at_least": self.at_least,
            "exact": exact,
            "reason": self.reason,
            "read": self.read,
            "seconds": round(self.seconds, 3),
        }


def digits(number: int) -> str:
    """A number's text, without Python's limit on its length."""
    return f"{decimal.Decimal(number):f}"


def count(
    puzzle: Source,
    *,
    symmetry: str = "all",
    at_most: int | None = None,
    where: Where | None = None,
    apart: bool = False,
    **options: Unpack[Keywords],
) -> Count:
    """Count a puzzle's packings, or an exact-cover problem's solutions.

    With `at_most`, the count stops once so many distinct ones have been found. With `where`, only
    those count for which that function is true; each raw one is then listed and tested. With
    `apart`, the result also says how many of the distinct ones can be taken apart.
    """
    if apart:
        if at_most is not None or where is not None:
            raise InputError("apart goes with neither at_most nor where=")
        from packer.tasks.apart_count import count_with_apart

        return count_with_apart(puzzle, symmetry, options)
    task: dict[str, object] = {"task": "count", "symmetry": symmetry}
    if at_most is not None:
        task["at_most"] = at_most = read_number(at_most, "at_most")
    problem, run = begin(puzzle, task, options)
    note_assemblies_only(problem)
    if where is not None:
        return _count_where(where, problem, symmetry, run, at_most)

    def work() -> Count:
        if at_most is not None and _has_as_many_as(at_most, problem, symmetry, run):
            distinct = None if isinstance(problem, ExactCover) else at_most
            return Count(raw=at_most, distinct=distinct, at_least=True)
        figures = figures_of(problem, symmetry, run)
        if not isinstance(problem, ExactCover) and figures.distinct is not None:
            compare_with_burrtools(problem, figures.distinct, symmetry, run)
        return Count(figures.raw, figures.distinct, figures.partitions, figures.reason)

    return run_count(run, problem.summary(), work)


def compare_with_burrtools(puzzle: Model, distinct: int, symmetry: str, run: Run) -> None:
    """Say where a finished count differs from BurrTools', or from the one that the file stores."""
    pairs = 0
    if isinstance(puzzle, BurrToolsPuzzle) and symmetry == "all" and distinct > 1:
        from packer.queries.mirrored import mirror_pairs

        with contextlib.suppress(TimeLimit), muted():
            pairs = mirror_pairs(puzzle, run)
    if pairs:
        notes.info(
            f"there are {distinct - pairs:,} assemblies if those that are each other's mirror "
            "images count once, as they do in BurrTools"
        )
    note = disagreement(puzzle, distinct - pairs, symmetry)
    if note:
        notes.info(note)


def _count_where(
    where: Where, problem: Problem, symmetry: str, run: Run, at_most: int | None
) -> Count:
    from packer.tasks.where import check_where, figures_where

    check_where(where, run)

    def work() -> Count:
        figures = figures_where(where, problem, symmetry, run, at_most)
        found = figures.raw if figures.distinct is None else figures.distinct
        return Count(figures.raw, figures.distinct, figures.partitions, at_least=found == at_most)

    return run_count(run, problem.summary(), work)


def _has_as_many_as(wanted: int, problem: Problem, symmetry: str, run: Run) -> bool:
    """Whether there are so many distinct solutions. They are listed, and then forgotten."""
    from packer.tasks.cover_solutions import CoverSolutions
    from packer.tasks.packing_solutions import PackingSolutions, Wanted

    solutions: CoverSolutions | PackingSolutions
    if isinstance(problem, ExactCover):
        solutions = CoverSolutions(problem, run, wanted, random=False)
    else:
        one_of_each_class = Wanted(symmetry, raw=False, random=False, partitions=None)
        solutions = PackingSolutions(problem, run, wanted, one_of_each_class)

    def search() -> bool:
        for _ in solutions.rows(earlier_kept=True):
            pass
        return solutions.given == wanted

    return run.plan.once(_REACHED, search)


def figures_of(problem: Problem, symmetry: str, run: Run) -> Figures:
    if not isinstance(problem, ExactCover):
        return count_packings(problem, symmetry, run)
    reason = problem.clash if isinstance(problem, Sudoku) else None
    return Figures(count_covers(problem.matrix, run), reason=reason)


def run_count(run: Run, read: dict[str, object], work: Callable[[], Count]) -> Count:
    """Do `work` inside the run. At the time limit, the result is a count that is not complete."""
    try:
        with run:
            result = dataclasses.replace(work(), read=read, seconds=run.seconds)
            bound = "at least " if result.at_least else ""
            known = {name: n for name, n in result.figures.items() if n is not None}
            run.finish({name: bound + digits(n) for name, n in known.items()})
    except TimeLimit as stop:
        return Count(complete=False, read=read, seconds=run.seconds, stopped=stop)
    return result
