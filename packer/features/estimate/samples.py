"""Independent, unbiased estimates of one count, and what they say together."""

import math
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

PRECISION = 0.05  # the relative half-width of the interval that `estimate` aims at
_FEWEST_SAMPLES = 40  # before an interval is believed

# The effective number of samples is low if a few large ones make up most of the sum. Below this,
# much larger ones are likely still to come, and no interval is given.
_FEWEST_EFFECTIVE = 3

# The interval is (_QUANTILE + _QUANTILE_SLOPE / effective samples) standard errors wide on each
# side. That is Student's quantile, widened since such samples have a heavy tail.
_QUANTILE = 2.15
_QUANTILE_SLOPE = 5

_ROUNDING = 1e-8  # the relative error of a sum of floats that left nothing out


class Mean(NamedTuple):
    log: float  # its natural logarithm
    half_width: float  # of its 95% interval, relative to it; infinite if there is none


@dataclass
class Samples:
    counting_work: float  # nanoseconds that an exact count would take
    work_per_solution: float = 0.0  # if that count would visit each of them
    logs: list[float] = field(default_factory=list)  # the samples' natural logarithms
    whole: bool = False  # the one sample left nothing out
    exact: int | None = None

    def mean(self) -> Mean:
        largest = max(self.logs, default=-math.inf)
        if largest == -math.inf:
            return Mean(largest, math.inf)
        if self.whole:
            return Mean(largest, _ROUNDING)
        values = np.exp(np.array(self.logs) - largest)
        log_mean = largest + math.log(values.mean())
        effective = values.sum() ** 2 / np.square(values).sum()
        if effective < _FEWEST_EFFECTIVE:
            return Mean(log_mean, math.inf)
        standard_error = values.std(ddof=1) / values.mean() / math.sqrt(len(values))
        return Mean(log_mean, float(standard_error * (_QUANTILE + _QUANTILE_SLOPE / effective)))

    def are_enough(self) -> bool:
        if self.whole:
            return True
        return len(self.logs) >= _FEWEST_SAMPLES and self.mean().half_width <= PRECISION
