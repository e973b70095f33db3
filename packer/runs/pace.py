"""Estimating the time left from the pace so far."""

from collections.abc import Callable
from typing import NamedTuple

from packer.runs.pauses import working_seconds

# The seconds, and the finished slices or rows, that a pace must rest on before it gives the time
# left. Less than that mostly measures the filling of caches.
PACE_LEAST_SECONDS = 1.0
PACE_LEAST_STEPS = 8


class _Reading(NamedTuple):
    seconds: float  # since the first step ended
    share_left: float


class Pace:
    """Follows some work that is done in steps. `share_left` gives the share that is still to do.

    The start of a search is seldom typical. So the clock starts when the first step has ended,
    and the pace is measured from a reading that moves up, but stays in the first half of the time.
    """

    def __init__(self, share_left: Callable[[], float]) -> None:
        self._share_left = share_left
        self._steps = 0
        self._began = 0.0
        self._start = self._next_start = _Reading(0.0, 1.0)

    def step_done(self) -> None:
        if not self._steps:
            self._began = working_seconds()
            self._start = self._next_start = _Reading(0.0, self._share_left())
        self._steps += 1

    def seconds_left(self) -> float | None:
        """None until the pace rests on enough work."""
        if not self._steps:
            return None
        now = _Reading(working_seconds() - self._began, self._share_left())
        if now.seconds > 2 * self._next_start.seconds:
            self._start = self._next_start
            self._next_start = now
        share_done = self._start.share_left - now.share_left
        if now.seconds < PACE_LEAST_SECONDS or self._steps < PACE_LEAST_STEPS or share_done <= 0:
            return None
        return max(now.share_left, 0.0) * (now.seconds - self._start.seconds) / share_done
