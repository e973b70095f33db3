"""`count`."""

import contextlib
import dataclasses
import decimal
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Unpack

from packer.cover.problem import ExactCover
from packer.engine.goals import Goal
from packer.engine.portfolio import Portfolio
from packer.engine.worker import Errand, Unfit
from packer.errors import TimeLimit, muted, notes
from packer.features.common import Keywords, Source, begin_loaded, check_symmetry, split_keywords
from packer.formats.burrtools_puzzle import (
    BurrToolsPuzzle,
    note_assemblies_only,
    note_stored_solutions,
)
from packer.formats.loading import load
from packer.formats.sudoku import Sudoku
from packer.model.model import Model
from packer.model.surprises import disagreement
from packer.puzzles.values import read_number
from packer.runs.plan import Slot
from packer.runs.run import Run
from packer.solving.counting import Figures, count_covers, count_packings
from packer.solving.preparing import most_entries

if TYPE_CHECKING:
    from packer.solving.sources import Where

# A count with `at_most` takes turns with a listing of so many. Each turn makes the placements anew,
# so the first is long: in any case, and for each entry.
_FIRST_TURN = 60_000_000
_FIRST_TURN_PER_ENTRY = 1000

# The one with the shorter first turn begins. That is the listing, up to so many solutions.
_LISTED_FIRST = 5000
_LISTING_WORK_PER_SOLUTION = 2000

_LISTED = Slot[int]("listed", int)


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
    where: "Where | None" = None,
    apart: bool = False,
    **options: Unpack[Keywords],
) -> Count:
    """Count a puzzle's packings, or an exact-cover problem's solutions.

    With `at_most`, the count stops once so many distinct ones have been found. With `where`, only
    those count for which that function is true; each raw one is then listed and tested. With
    `apart`, the result also says how many of the distinct ones can be taken apart, and it is those
    that `at_most` goes by.
    """
    task: dict[str, object] = {"task": "count", "symmetry": symmetry}
    if at_most is not None:
        task["at_most"] = at_most = read_number(at_most, "at_most")
    check_symmetry(symmetry)
    changes, run_options = split_keywords(options)
    problem = load(puzzle, **changes)
    if apart:
        from packer.solving.apart import can_be_taken_apart, task_of

        problem = can_be_taken_apart(problem, run_options.solver)
        task |= task_of(problem)
    else:
        note_assemblies_only(problem)
    problem, run = begin_loaded(problem, puzzle, task, run_options)
    if where is not None:
        from packer.solving.sources import check_where

        check_where(where, run)

    counting = CountingTask(problem, symmetry, where, apart, run)
    result = run_count(run, problem.summary(), lambda: counting.up_to(at_most))
    return dataclasses.replace(result, taken_apart=apart)  # even if it is not complete


@dataclass(frozen=True)
class CountingTask:
    """What is to be counted, inside a run."""

    problem: Model | ExactCover
    symmetry: str
    where: "Where | None"
    apart: bool
    run: Run

    def up_to(self, at_most: int | None) -> Count:
        if at_most is None:
            return self.whole()
        if self.where is not None and not self.apart:
            return self._passing(at_most)
        if self.apart:
            return self._at_least(at_most) if self._listed(at_most) == at_most else self.whole()
        return self._race(at_most)

    def whole(self) -> Count:
        problem = self.problem
        if self.where is not None:
            return self._passing(None)
        if self.apart:
            return self._taken_apart()
        figures = figures_of(problem, self.symmetry, self.run)
        if not isinstance(problem, ExactCover) and figures.distinct is not None:
            compare_with_burrtools(problem, figures.distinct, self.symmetry, self.run)
        return Count(figures.raw, figures.distinct, figures.partitions, figures.reason)

    def _at_least(self, found: int) -> Count:
        distinct = None if isinstance(self.problem, ExactCover) else found
        apart = found if self.apart else None
        return Count(
            found,
            distinct,
            at_least=True,
            taken_apart=self.apart,
            apart=apart,
            apart_at_least=apart,
        )

    def _listed(self, limit: int | None) -> int:
        """The distinct solutions that pass all filters, up to a limit. They are then forgotten."""
        from packer.solving.sources import Wanted, source_of
        from packer.solving.stream import Solutions

        wanted = Wanted(self.symmetry, where=self.where, apart=self.apart)
        solutions = Solutions(source_of(self.problem, wanted, self.run), self.run, limit)
        with muted():
            listed = self.run.plan.once(_LISTED, solutions.count)
        solutions.source.check_whole()
        return listed

    def _race(self, at_most: int) -> Count:
        """Few solutions are as a rule listed sooner than all are counted, and many are not."""
        goal, at_least = Goal(), self._at_least(at_most)
        result = at_least

        def list_enough() -> None:
            if self._listed(at_most) < at_most:
                raise Unfit("there are fewer")
            goal.settle()

        def count_all() -> None:
            nonlocal result
            whole = self.whole()
            found = whole.raw if whole.distinct is None else whole.distinct
            result = whole if (found or 0) < at_most else at_least
            goal.settle()

        portfolio = Portfolio(goal, self.run)
        problem = self.problem
        entries = most_entries(problem) if isinstance(problem, Model) else len(problem.matrix.items)
        counting_turn = _FIRST_TURN + _FIRST_TURN_PER_ENTRY * entries
        listing_turn = counting_turn + _LISTING_WORK_PER_SOLUTION * (at_most - _LISTED_FIRST)
        portfolio.add(Errand("listing", list_enough, listing_turn))
        portfolio.add(Errand("counting", count_all, counting_turn))
        portfolio.finish()
        return result

    def _passing(self, at_most: int | None) -> Count:
        from packer.solving.passing import figures_where

        assert self.where is not None
        figures = figures_where(self.where, self.problem, self.symmetry, self.run, at_most)
        found = figures.raw if figures.distinct is None else figures.distinct
        result = Count(figures.raw, figures.distinct, figures.partitions, at_least=found == at_most)
        if not self.apart:
            return result
        apart = self._listed(None)
        return dataclasses.replace(result, apart=apart, apart_at_least=apart, unknown=0)

    def _taken_apart(self) -> Count:
        from packer.solving.apart import count_apart

        model = self.problem
        assert isinstance(model, Model)
        figures, tally = count_apart(model, self.symmetry, self.run)
        compare_with_burrtools(model, tally.distinct, self.symmetry, self.run)
        apart = None if tally.unknown else tally.apart
        note_stored_solutions(model, apart)
        return Count(
            figures.raw,
            figures.distinct,
            reason=figures.reason,
            taken_apart=True,
            apart=apart,
            apart_at_least=tally.apart,
            unknown=tally.unknown,
        )


def compare_with_burrtools(puzzle: Model, distinct: int, symmetry: str, run: Run) -> None:
    """Say where a finished count differs from BurrTools', or from the one that the file stores."""
    pairs = 0
    if isinstance(puzzle, BurrToolsPuzzle) and symmetry == "all" and distinct > 1:
        from packer.features.mirror_pairs import mirror_pairs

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


def figures_of(problem: Model | ExactCover, symmetry: str, run: Run) -> Figures:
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
