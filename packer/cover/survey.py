"""Estimating a search's work and solutions from random tours of its tree (see `tree.probe`)."""

import math
from collections.abc import Callable
from typing import Protocol

import numpy as np

from packer.cover import tree
from packer.native.arrays import Int64s
from packer.runs.work import SLICE

# Tours for each level of a tree, from which on the deep levels are unlikely to have been missed.
_SOUND_TOURS_PER_LEVEL = 3

# A sound survey ends when the search seems this many times as long as the survey has been.
_SEARCH_PER_SURVEY = 40

# The least work of the tours between two looks at a survey. It takes about as much to begin them.
_LEAST_SURVEY_STEP = 50_000

_LARGEST_LOG = 690  # Its exponential is still a float, with room for some arithmetic.


class Toured(Protocol):
    """What a survey needs of a `TreeSearch`."""

    probe: Callable[..., None]
    depth: int
    order: Int64s

    def state(self) -> tree.TreeState: ...


class Survey:
    """The tours made so far. `values` are what the caller's options multiply a solution by."""

    def __init__(
        self, search: Toured, seed: int | list[int] = 0, values: np.ndarray | None = None
    ) -> None:
        self.search = search
        self.spent = 0.0  # The work of the tours themselves.
        self._dice = np.random.default_rng(seed).integers(1 << 63, size=1)
        self._log_values = np.zeros(0)
        if values is not None:
            # They may be Python integers that no float can hold.
            self._log_values = np.array(list(map(math.log, values[search.order].tolist())))
        self._log_widths = np.full(search.depth + 2, -np.inf)
        self._sums = np.zeros(tree.SUM_FIELDS)
        self._sums[tree.LOG_WORK] = -np.inf
        self._log_solutions = -math.inf  # of the sum of all tours' estimates

    @property
    def tours(self) -> float:
        return float(self._sums[tree.TOURS])

    @property
    def mean_work(self) -> float:
        return math.exp(min(self._sums[tree.LOG_WORK], _LARGEST_LOG)) / self.tours

    @property
    def mean_solutions(self) -> float:
        return math.exp(min(self._log_solutions, _LARGEST_LOG)) / self.tours

    def more(self, effort: float, most: float = math.inf) -> tuple[float, float]:
        """Make at least one tour, and at most `most`, for about that much work.

        Returns their number, and the logarithm of the sum of their estimates of the solutions.
        """
        sums = self._sums
        tours_before = self.tours
        sums[tree.WORK_LEFT] = effort
        sums[tree.LAST_TOUR] = tours_before + most
        sums[tree.LOG_SOLUTIONS] = -np.inf
        levels = len(self._log_widths)
        path = np.empty((levels, tree.PATH_FIELDS), np.int64)
        chosen = np.empty(levels, np.int32)
        log_scales = np.empty(levels)
        state = self._state_at_top()
        self.search.probe(
            state, path, chosen, log_scales, self._log_widths, self._dice, self._log_values, sums
        )
        self.spent += effort - sums[tree.WORK_LEFT]
        self._log_solutions = float(np.logaddexp(self._log_solutions, sums[tree.LOG_SOLUTIONS]))
        return self.tours - tours_before, sums[tree.LOG_SOLUTIONS]

    def _state_at_top(self) -> tree.TreeState:
        return self.search.state()

    def work(self, effort: float = SLICE, enough: float = math.inf) -> float:
        """About how many nanoseconds the whole search takes, after tours for up to `effort` more.

        The tours end early if the work seems to pass `enough`, or if they are `sound` and have
        themselves taken a fair part of it.
        """
        limit = self.spent + effort
        self.more(1)
        while True:
            work = self.mean_work
            if work >= enough or self.spent >= limit:
                return work
            if self.sound and self.spent >= work / _SEARCH_PER_SURVEY:
                return work
            self.more(min(max(self.spent / 2, _LEAST_SURVEY_STEP), limit - self.spent))

    @property
    def sound(self) -> bool:
        """Whether the tours are so many that they are unlikely to have missed the deep levels."""
        return bool(self.tours >= _SOUND_TOURS_PER_LEVEL * self.search.depth or self.spent >= SLICE)
