"""What a batch stores. Each puzzle's rows are tied to that puzzle's content alone.

So a batch can go on from a stored one in which some puzzles were different, missing or extra.
"""

import contextlib
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import cast

from packer.errors import InputError, notes
from packer.features.batch.puzzles import BatchPuzzle, names_a_puzzle
from packer.features.families.run import FamilyRun, StoredRow
from packer.formats.burrtools_puzzle import BurrToolsPuzzle
from packer.migrations.mirrored_burrtools import as_batched
from packer.runs.options import RunOptions, StoredCommand
from packer.runs.plan import Plan, Slot
from packer.runs.store import RunState, Store, can_go_on, stored_tasks, stores_at_home

# The keys of the task that every row is tied to.
_SETTINGS = ("task", "remove", "symmetry", "solver")
_PUZZLES_IN_TITLE = 3


@dataclass
class PuzzleRecord:
    """The rows of one puzzle so far, in the order of the table."""

    name: str
    rows: list[StoredRow] = field(default_factory=list)


RECORDS: Slot[dict[str, PuzzleRecord]] = Slot("puzzles", dict[str, PuzzleRecord])  # by identity


def member_name(identity: str, place: int) -> str:
    """What the plan calls one row of a puzzle."""
    return f"{identity} {place}"


class BatchRun(FamilyRun):
    """A run that takes up any stored batch with the same settings and a puzzle in common."""

    def __init__(
        self, options: RunOptions, puzzles: Sequence[BatchPuzzle], remove: int, symmetry: str
    ) -> None:
        self.puzzles = puzzles = _as_stored(puzzles, options)
        task = {
            "task": "batch",
            "remove": remove,
            "symmetry": symmetry,
            "solver": options.solver,
            "puzzles": [[puzzle.name, puzzle.identity] for puzzle in puzzles],
        }
        names = [puzzle.name for puzzle in puzzles[:_PUZZLES_IN_TITLE]]
        if len(puzzles) > _PUZZLES_IN_TITLE:
            names.append("...")
        super().__init__(options, lambda: task, " ".join(names))

    def automatic_store(self) -> Store:
        """If this very batch is not stored, the latest one that is for the same output file."""
        own = super().automatic_store()
        with contextlib.suppress(InputError):
            if own.exists() and can_go_on(own.load(arrays=False)):
                return own
        return next(filter(self._is_forerunner, reversed(stores_at_home())), own)

    def _is_forerunner(self, store: Store) -> bool:
        try:
            stored = store.load(arrays=False)
        except InputError:
            return False
        return (
            can_go_on(stored)
            and self.is_same_task(stored)
            and _output_of(stored["command"]) == _output_of(self.options.command)
            and not store.busy()
        )

    def is_same_task(self, stored: RunState) -> bool:
        task = stored["task"]
        if any(task.get(key) != self.task[key] for key in _SETTINGS):
            return False
        in_common = {identity for _, identity in _puzzles_of(task)}
        in_common &= {puzzle.identity for puzzle in self.puzzles if puzzle.identity}
        return bool(in_common) or task == self.task

    def plan_from(self, stored: RunState) -> Plan:
        if stored["task"] != self.task:
            notes.info("the batch has changed; the rows of its unchanged puzzles are kept")
        return Plan(stored["plan"])

    def records(self) -> dict[str, PuzzleRecord]:
        return self.plan.once(RECORDS, dict)

    def holds_work_on_other_puzzles(self) -> bool:
        """Whether puzzles that this batch leaves out, but that still exist, were begun earlier."""
        names = {puzzle.name for puzzle in self.puzzles}
        identities = {puzzle.identity for puzzle in self.puzzles}
        return any(
            identity not in identities and record.name not in names and names_a_puzzle(record.name)
            for identity, record in self.records().items()
        )


def _puzzles_of(task: Mapping[str, object]) -> list[tuple[str, str]]:
    """The name and the identity of each."""
    return cast(list[tuple[str, str]], task["puzzles"])


def _output_of(command: StoredCommand | None) -> str | None:
    if command is None:
        return None
    return os.path.realpath(os.path.join(command["folder"], str(command["parameters"].get("out"))))


def _as_stored(puzzles: Sequence[BatchPuzzle], options: RunOptions) -> Sequence[BatchPuzzle]:
    """BurrTools' files go on in the reading that a stored batch has of them."""
    if not any(isinstance(puzzle.problem, BurrToolsPuzzle) for puzzle in puzzles):
        return puzzles
    batches = [task for task in stored_tasks(options.run) if "puzzles" in task]
    stored = {identity for task in batches for _, identity in _puzzles_of(task)}
    return [
        BatchPuzzle(puzzle.name, as_batched(puzzle.problem, stored))
        if stored and isinstance(puzzle.problem, BurrToolsPuzzle)
        else puzzle
        for puzzle in puzzles
    ]
