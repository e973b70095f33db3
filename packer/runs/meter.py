"""Counting the work that a run has done, so that searches can take turns without a clock.

*Work* is in about nanoseconds, as the kernels reckon it from what they do. Work that several
threads share is divided by their number. So the meter goes like a clock, but reads the same on
every machine and in every run.
"""

import contextlib
import math
from collections.abc import Iterator


class TurnOver(Exception):
    """The turn has been used up. The same call goes on from there, as a resumed run would."""


class NotQuick(Exception):
    """The answer takes more work than the caller has patience for."""


class Meter:
    """Only the thread that made the run may use it."""

    def __init__(self) -> None:
        self.spent = 0.0
        self._end_of_turn = math.inf
        self._end_of_patience = math.inf

    def spend(self, work: float) -> None:
        self.spent += work

    @property
    def left(self) -> float:
        """The work after which `check` will raise."""
        return min(self._end_of_turn, self._end_of_patience) - self.spent

    @property
    def is_patient(self) -> bool:
        """Whether the caller waits for the answer however long it takes."""
        return self._end_of_patience == math.inf

    def check(self) -> None:
        """Call this only where the plan is consistent, and no work is under way."""
        if self.spent >= self._end_of_patience:
            raise NotQuick
        if self.spent >= self._end_of_turn:
            raise TurnOver

    def expect(self, work: float) -> None:
        """Raise NotQuick at once, if so much more work would lead to it."""
        if self.spent + work > self._end_of_patience:
            raise NotQuick

    @contextlib.contextmanager
    def turn(self, work: float) -> Iterator[None]:
        """The block is left quietly after so much work, or when a turn around it is over."""
        outer = self._end_of_turn
        self._end_of_turn = min(outer, self.spent + work)
        try:
            with contextlib.suppress(TurnOver):
                yield
        finally:
            self._end_of_turn = outer

    def end_turn(self) -> None:
        """Let the turn in hand be over at the next check."""
        assert self._end_of_turn < math.inf, "no turn is being taken"
        self._end_of_turn = self.spent

    @contextlib.contextmanager
    def patience(self, work: float) -> Iterator[None]:
        """The block raises NotQuick as soon as it shows that it needs more work than this."""
        outer = self._end_of_patience
        self._end_of_patience = min(outer, self.spent + work)
        try:
            yield
        finally:
            self._end_of_patience = outer
