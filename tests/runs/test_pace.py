"""The time left, on a clock that the tests move."""

from types import SimpleNamespace

import pytest

from packer.runs import pauses
from packer.runs.pace import Pace
from packer.runs.pauses import paused, working_seconds


@pytest.fixture
def clock(monkeypatch):
    clock = SimpleNamespace(now=1000.0)
    monkeypatch.setattr(pauses, "time", SimpleNamespace(monotonic=lambda: clock.now))
    monkeypatch.setattr(pauses, "_CLOCK", pauses._Clock())
    return clock


def test_overlapping_pauses_count_once(clock):
    began = working_seconds()
    with paused():
        clock.now += 5
        with paused():
            clock.now += 7
        clock.now += 1
        assert working_seconds() == began
    clock.now += 2
    assert working_seconds() == began + 2


def test_the_time_left_leaves_out_compiling_and_waits_for_enough_work(clock):
    steps_left = 100
    pace = Pace(lambda: steps_left / 100)
    clock.now += 30  # such as the wait for a cluster's first worker
    estimates = []
    while steps_left > 60:
        if steps_left % 7 == 0:
            with paused():
                clock.now += 20
        clock.now += 0.25
        steps_left -= 1
        pace.step_done()
        estimates.append(pace.seconds_left())
    assert estimates[:7] == [None] * 7
    assert estimates[7:] == pytest.approx([0.25 * left for left in range(92, 59, -1)])
