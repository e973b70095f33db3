"""`estimate`."""

import dataclasses
import decimal
import math
from dataclasses import dataclass, field
from typing import Unpack

from packer.cover.problem import ExactCover
from packer.engine import methods
from packer.errors import InputError, TimeLimit
from packer.features.common import Keywords, Source, begin
from packer.features.estimate.samples import Samples
from packer.features.estimate.sampling import estimate_covers, estimate_packings
from packer.solving.preparing import prepare, why_none
from packer.tiling.obstacles import Impossible

DEFAULT_SECONDS = 300
_LARGEST_LOG = 690  # e ** 690 is about 1e300, near the end of the floats

# By Markov's inequality, an unbiased estimate is 20 times the count in at most 5% of all runs. So
# that gives a lower end where there is no interval, and no interval is made wider.
_MARKOV_LOG = 3  # about log 20


@dataclass(frozen=True)
class Estimate:
    """`raw` with its 95% interval. Past 1e300 they are integers."""

    raw: float
    low: float
    high: float | None  # None if the samples are too few
    samples: int
    counting_seconds: float | None  # a rough figure, for one thread
    reason: str | None = None
    read: dict[str, object] = field(default_factory=dict)

    def as_json(self) -> dict[str, object]:
        return dataclasses.asdict(self)


def estimate(puzzle: Source, **options: Unpack[Keywords]) -> Estimate:
    """Estimate `raw` to within 5%, or as well as the time limit allows."""
    if options.get("time_limit") is None:
        options["time_limit"] = DEFAULT_SECONDS
    problem, run = begin(puzzle, {}, {**options, "run": None, "scheduler": None})
    if methods.named(run.options.solver) is not None:
        raise InputError("estimate samples in its own way: leave out --solver")
    try:
        with run:
            if isinstance(problem, ExactCover):
                result = _from_samples(estimate_covers(problem.matrix, run))
            else:
                result = _from_samples(estimate_packings(prepare(problem, "all", run), run))
    except Impossible as proof:
        assert not isinstance(problem, ExactCover)
        reason = why_none(problem, str(proof))
        result = Estimate(0, 0, 0, samples=0, counting_seconds=0.0, reason=reason)
    except TimeLimit:
        result = Estimate(0, 0, None, samples=0, counting_seconds=None)
    return dataclasses.replace(result, read=problem.summary())


def _from_samples(samples: Samples) -> Estimate:
    count = len(samples.logs)
    seconds = min(samples.counting_work / 1e9, math.exp(_LARGEST_LOG))
    if samples.exact is not None:
        return Estimate(samples.exact, samples.exact, samples.exact, count, seconds)
    log, half_width = samples.mean()
    seconds = max(seconds, math.exp(min(log, _LARGEST_LOG)) * (samples.work_per_solution / 1e9))
    if half_width >= _MARKOV_LOG:
        return Estimate(_exp(log), _exp(log - _MARKOV_LOG), None, count, seconds)
    # The interval is symmetric on a logarithmic scale, as such a mean is more often low than high.
    return Estimate(_exp(log), _exp(log - half_width), _exp(log + half_width), count, seconds)


def _exp(log: float) -> float:
    if log < _LARGEST_LOG:
        return math.exp(log)
    return int(decimal.Decimal(log).exp(decimal.Context(prec=12, Emax=10**7)))
