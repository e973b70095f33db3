"""The run of a *family*: many puzzles, its members, which are counted in turn and give a row each.

The time limit is for each member. The plan holds the finished rows, and under "searches/" what each
unfinished row keeps: the row in hand, and the rows that timed out. So the same command goes on
where it stopped, and with a larger time limit it goes on with the rows that timed out.
"""

import pickle
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple, Self

from packer.errors import InputError, TimeLimit, notes
from packer.features.common import Source, begin_loaded, check_symmetry, split_keywords
from packer.formats.loading import load
from packer.puzzles.puzzle import Puzzle
from packer.runs.options import Progress, RunOptions
from packer.runs.pace import Pace
from packer.runs.pauses import working_seconds
from packer.runs.run import Run
from packer.solving.counting import Figures

# The timed-out rows of a batch whose searches are kept, and the bytes that those may take together.
# They stay in memory and every save goes through them, so further rows start from their beginning.
_MOST_KEPT_SEARCHES = 100
_KEPT_SEARCHES_BYTES = 1 << 26

OK = "ok"
ERROR = "error"
TIMEOUT = "timeout"

_SEARCHES = "searches"


class StoredRow(NamedTuple):
    """What came of one member. In JSON it is a list."""

    label: str  # what tells it from the other members, such as the cells that were removed
    status: str  # OK, ERROR or TIMEOUT
    raw: int | None = None
    distinct: int | None = None
    partitions: int | None = None
    seconds: float = 0.0
    message: str = ""
    limit: float | None = None  # the time limit at which it timed out


def search_scope(member: str) -> str:
    """The name in the plan under which a member's search lies."""
    assert "/" not in member
    return f"{_SEARCHES}/{member}"


class FamilyRun(Run):
    """Call `count_row` for each member whose stored row does not stand, and then `save_rows`."""

    def __init__(
        self, options: RunOptions, task: Callable[[], Mapping[str, object]], title: str
    ) -> None:
        super().__init__(replace(options, time_limit=None), task, title)
        self.row_limit = options.time_limit  # in seconds
        self.control.clock = working_seconds  # compiling must not use up the first row's time
        self.stage_name = "rows"  # as progress shows it
        self.rows_done = 0
        self._share_done = 0.0
        self._pace = Pace(lambda: 1 - self._share_done)

    @classmethod
    def instead_of(cls, run: Run) -> Self:
        """One with the options and the task of an ordinary run, which has not been entered."""
        return cls(run.options, lambda: run.task, run.title)

    def stands(self, row: StoredRow) -> bool:
        """Whether a stored row need not be tried again. An error may have been mended since."""
        if row.status == TIMEOUT:
            limit = self.row_limit
            return limit is not None and row.limit is not None and limit <= row.limit
        return row.status == OK

    def kept(self, rows: int, share: float) -> None:
        """Report stored rows that stand, and their share of all the work."""
        self.rows_done += rows
        self._share_done += share

    def say_what_was_kept(self) -> None:
        if self.rows_done:
            notes.info(f"finished rows kept from the stored run: {self.rows_done:,}")

    def count_row(
        self, member: str, label: str, share: float, count_it: Callable[[], Figures | None]
    ) -> StoredRow:
        """Count one member within the time limit. The caller puts the row in the plan.

        `member` names it in the plan, and `share` is its part of all the work. A caller that
        keeps another kind of result gives no figures.
        """
        fraction, seconds_left = min(self._share_done, 1.0), self._pace.seconds_left()
        self.overall = Progress(self.stage_name, self.rows_done, fraction, seconds_left)
        self.control.check()
        scope = search_scope(member)
        began = time.monotonic()
        try:
            with self.plan.inside(scope), self.control.allowing(self.row_limit):
                found = count_it()
        except TimeLimit:
            self._keep_search_if_cheap(scope)
            message = f"not finished in {self.row_limit:g} s"
            row = StoredRow(label, TIMEOUT, message=message, limit=self.row_limit)
        except (InputError, MemoryError) as error:
            self.plan.drop_inside(scope)
            row = StoredRow(label, ERROR, message=str(error) or "out of memory")
        else:
            self.plan.drop_inside(scope)
            row = StoredRow(label, OK)
            if found is not None:
                figures = (found.raw, found.distinct, found.partitions)
                row = StoredRow(label, OK, *figures, message=found.reason or "")
        self.kept(1, share)
        self._pace.step_done()
        return row._replace(seconds=round(time.monotonic() - began, 3))

    def _keep_search_if_cheap(self, scope: str) -> None:
        """Drop the search of a row that has timed out, if too much is kept with it."""
        entries = self.plan.entries
        keys = [key for key in entries if key.startswith(f"{_SEARCHES}/")]
        if not any(key.startswith(f"{scope}/") for key in keys):
            return
        searches = {key.split("/")[1] for key in keys}
        size = _size_of([entries[key] for key in keys])
        if len(searches) > _MOST_KEPT_SEARCHES or size > _KEPT_SEARCHES_BYTES:
            self.plan.drop_inside(scope)

    def save_rows(self, statuses: Sequence[str]) -> None:
        """Call this once all rows are there. Those that timed out are left for the next attempt."""
        timed_out = statuses.count(TIMEOUT)
        if timed_out or self.stored:
            self.save()
        if timed_out and self.stored:
            notes.info(
                f"{timed_out:,} of {len(statuses):,} rows timed out; "
                "the same command with a larger --time-limit goes on with those alone"
            )


def begin_family(
    source: Source, task: Mapping[str, object], keywords: Mapping[str, object], apart: bool = False
) -> tuple[Puzzle, Run]:
    """Load the puzzle that a family is made from, and make a run that is tied to it."""
    check_symmetry(task["symmetry"])
    changes, options = split_keywords(keywords)
    problem = load(source, **changes)
    if not isinstance(problem, Puzzle):
        raise InputError(f"`{task['task']}` needs a frame and pieces, not an exact-cover problem")
    if apart:
        from packer.solving.apart import task_of

        task = {**task, **task_of(problem)}
    return begin_loaded(problem, source, task, options)


def _size_of(value: object) -> int:
    """About the bytes that a value holds. Its arrays are measured without being copied."""
    arrays: list[pickle.PickleBuffer] = []
    rest = pickle.dumps(value, protocol=5, buffer_callback=arrays.append)
    return len(rest) + sum(memoryview(array).nbytes for array in arrays)
