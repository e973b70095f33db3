"""The stream of solutions: up to a limit, each exactly once, as objects or into a file."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, Generic, Protocol

from packer.errors import InputError
from packer.limits import PICTURES
from packer.pictures import save_pictures
from packer.runs.output import Output
from packer.runs.plan import Slot
from packer.runs.run import Run
from packer.solving.batches import Batch, Solution

# The files that grow as solutions come, each with what turns a batch into its bytes.
STREAMS: dict[str, Callable[[Batch[Any]], bytes]] = {".jsonl": Batch.as_json, ".txt": Batch.as_text}

# Solutions that are turned into text in one step, and into objects for a caller who may stop soon.
_ROWS_AT_ONCE = 2048
OBJECTS_AT_ONCE = 64

_GIVEN = Slot[int]("given", int)
_SEARCH = "solutions"  # the part of the plan that belongs to the search


class SolutionSource(Protocol[Solution]):
    def batches(self, limit: int | None) -> Iterator[Batch[Solution]]:
        """From where the run stopped. It may give more than the limit."""

    def say_why_none(self) -> None:
        """The search has ended without a solution. Give a note, if there is anything to say."""

    def check_whole(self) -> None:
        """After the run: raise if the search has ended, and yet some solutions may be missing."""


class Solutions(Generic[Solution]):
    """Nothing is searched, and the run is not entered, until solutions are asked for."""

    def __init__(self, source: SolutionSource[Solution], run: Run, limit: int | None) -> None:
        if limit is not None and limit < 1:
            raise InputError(f"the limit must be at least 1, not {limit}")
        self.source = source
        self.run = run
        self.limit = limit
        self.given = 0  # the solutions handed out so far

    def batches(
        self, at_once: int = _ROWS_AT_ONCE, earlier_kept: bool = False
    ) -> Iterator[Batch[Solution]]:
        """Inside the run. Unless the caller has kept the earlier ones, they are given again."""
        plan = self.run.plan
        self.given = plan.get(_GIVEN) or 0
        if self.given and not earlier_kept:
            self.given = 0
            plan.drop_inside(_SEARCH)
        plan.put(_GIVEN, self.given)
        batches = self.source.batches(self.limit)
        while self.given != self.limit:
            with plan.inside(_SEARCH):
                batch = next(batches, None)
            if batch is None:
                if not self.given:
                    self.source.say_why_none()
                return
            if self.limit is not None:
                batch = batch.select(slice(self.limit - self.given))
            self.given += len(batch)
            plan.put(_GIVEN, self.given)
            yield from in_parts(batch, at_once)
            if self.given != self.limit:
                self.run.control.check()  # only here are the plan and the output in step

    def count(self) -> int:
        """Inside the run: how many there are, up to the limit."""
        for _ in self.batches(earlier_kept=True):
            pass
        return self.given

    def whole_run(self, at_once: int = _ROWS_AT_ONCE) -> Iterator[Batch[Solution]]:
        with self.run:
            yield from self.batches(at_once)
            self.run.finish({"solutions": self.given})
        self.source.check_whole()

    def one_by_one(self) -> Iterator[Solution]:
        for batch in self.whole_run(OBJECTS_AT_ONCE):
            yield from batch.objects()

    def write(self, path: Path, captions: bool = True) -> int:
        """Do the whole run into one of the STREAMS or PICTURES. Returns the number of solutions."""
        suffix = path.suffix.lower()
        with self.run:
            if suffix in STREAMS:
                self._write_stream(path, STREAMS[suffix])
            else:
                self._write_pictures(path, PICTURES[suffix], captions)
            self.run.finish({"solutions": self.given, "out": str(path)})
        self.source.check_whole()
        return self.given

    def _write_stream(self, path: Path, encode: Callable[[Batch[Solution]], bytes]) -> None:
        with Output(self.run, path) as output:
            for batch in self.batches(earlier_kept=True):
                output.write(encode(batch))

    def _write_pictures(self, path: Path, most: int, captions: bool) -> None:
        packings: list[Any] = [each for batch in self.batches() for each in batch.objects()]
        if len(packings) > most:
            cause = f"such a file holds at most {most:,} packings: give a --limit, or write .jsonl"
            raise InputError(cause, file=path)
        if packings:
            save_pictures(packings, path, () if captions else None)


def in_parts(batch: Batch[Solution], size: int) -> Iterator[Batch[Solution]]:
    return (batch.select(slice(first, first + size)) for first in range(0, len(batch), size))
