"""`count` and `estimate`."""

import dataclasses
import decimal
import math
from dataclasses import dataclass, field
from typing import Any

from packer.cover.problem import ExactCover
from packer.cover.solvers import count_covers
from packer.errors import InputError, TimeLimit
from packer.formats.loading import Problem
from packer.packing.counting import Figures, count_packings, prepare
from packer.packing.obstacles import Impossible
from packer.runs.run import Run
from packer.tasks.common import Source, begin

FIGURES = ("raw", "distinct", "partitions")
ESTIMATE_SECONDS = 300


@dataclass(frozen=True)
class Count:
    """A figure that does not apply is None, and so are all if the count is not `complete`."""

    raw: int | None = None
    distinct: int | None = None
    partitions: int | None = None
    reason: str | None = None  # a short proof that there is no packing
    complete: bool = True
    read: dict[str, Any] = field(default_factory=dict)
    seconds: float = 0.0
    stopped: TimeLimit | None = field(default=None, repr=False, compare=False)

    def as_json(self) -> dict[str, Any]:
        figures = {name: getattr(self, name) for name in FIGURES}
        exact = {name: None if value is None else digits(value) for name, value in figures.items()}
        more = {"reason": self.reason, "read": self.read, "seconds": round(self.seconds, 3)}
        return {**figures, "complete": self.complete, "exact": exact, **more}


def digits(number: int) -> str:
    """Without Python's limit on the length of a number's text."""
    return f"{decimal.Decimal(number):f}"


def figures_of(problem: Problem, symmetry: str, run: Run) -> Figures:
    if isinstance(problem, ExactCover):
        return Figures(count_covers(problem.matrix, run), reason=getattr(problem, "clash", None))
    return count_packings(problem, symmetry, run)


def finish_count(run: Run, read: dict[str, Any], work: Any) -> Count:
    """Enter the run, and make a result of the figures that `work` gives."""
    try:
        with run:
            result = Count(**work(), read=read, seconds=run.seconds)
            run.finish({name: value for name, value in result.as_json()["exact"].items() if value is not None})
    except TimeLimit as stop:
        return Count(complete=False, read=read, seconds=run.seconds, stopped=stop)
    return result


def count(puzzle: Source, *, symmetry: str = "all", **options: Any) -> Count:
    """Count a puzzle's packings, or an exact-cover problem's solutions."""
    problem, run = begin(puzzle, {"task": "count", "symmetry": symmetry}, options)
    return finish_count(run, problem.summary(), lambda: dataclasses.asdict(figures_of(problem, symmetry, run)))


@dataclass(frozen=True)
class Estimate:
    """`raw` with its 95% interval. `high` is None if the samples are too few. Past 1e300 they are integers."""

    raw: float
    low: float
    high: float | None
    samples: int
    counting_seconds: float | None  # a rough figure, for one thread
    reason: str | None = None
    read: dict[str, Any] = field(default_factory=dict)

    def as_json(self) -> dict[str, Any]:
        return dataclasses.asdict(self)


def _from_log(log: float) -> float:
    return math.exp(log) if log < 690 else int(decimal.Decimal(log).exp(decimal.Context(12, Emax=10**7)))


def estimate(puzzle: Source, **options: Any) -> Estimate:
    """Estimate `raw` to within 5%, or as well as the time limit allows."""
    from packer.packing import estimating

    limit = options.get("time_limit")
    options.update(time_limit=ESTIMATE_SECONDS if limit is None else limit, run=None, scheduler=None)
    problem, run = begin(puzzle, {}, options)
    if run.options.solver != "auto":
        raise InputError("estimate samples in its own way: leave out --solver")
    read = problem.summary()
    try:
        with run:
            if isinstance(problem, ExactCover):
                samples = estimating.estimate_covers(problem.matrix, run)
            else:
                samples = estimating.estimate_packings(prepare(problem, "all", run), run)
    except Impossible as proof:
        return Estimate(0, 0, 0, 0, 0.0, str(proof), read)
    except TimeLimit:
        return Estimate(0, 0, None, 0, None, None, read)
    seconds = min(samples.work / 1e9, 1e300)
    if samples.exact is not None:
        return Estimate(samples.exact, samples.exact, samples.exact, len(samples.logs), seconds, None, read)
    log, width = samples.mean()
    if samples.one_by_one:
        seconds = max(seconds, math.exp(min(log, 690)) * 1e-7)
    # The interval is symmetric on a logarithmic scale, as a mean of such samples is more often low than high.
    # Without an interval, Markov's inequality still bounds the count from below: by a twentieth, or e ** -3.
    low, high = (_from_log(log - width), _from_log(log + width)) if width < 3 else (_from_log(log - 3), None)
    return Estimate(_from_log(log), low, high, len(samples.logs), seconds, None, read)
