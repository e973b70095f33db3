"""The search that follows each change. It tells the page what it learns, one message at a time.

{read, notes}      what the puzzle is
{progress}         a few times a second
{packing}          the first that is found
{figures, reason}  the count, and why there is no packing
{example}          after the count, each of a few distinct packings
{refusal}          why the design is no puzzle
"""

import contextlib
import dataclasses
import logging
import threading
from collections.abc import Callable, Iterator
from typing import Any, cast

import packer
from packer import InputError, Interrupted, Packing, Puzzle, TimeLimit
from packer.editor.design import Json, puzzle_of
from packer.pictures.web_data import packing_data

Tell = Callable[[Json], None]

_MOST_PACKINGS = 24  # to leaf through; `packer solve` is for all of them
_SECONDS_FOR_MORE = 2  # that the search for those may take, after the count


def warm_up(options: Json) -> None:
    """Import the searches, and have bad options refused. Nothing is searched, or compiled."""
    packer.solve(Puzzle(frame="#", pieces="monominoes"), **options)


def search(design: Json, options: Json, stop: threading.Event, tell: Tell) -> None:
    try:
        with _notes() as notes:
            puzzle = puzzle_of(design)
            tell({"read": puzzle.summary(), "notes": list(notes)})
            _answer(puzzle, {**options, "stop": stop}, tell)
    except InputError as error:
        tell({"refusal": error.cause})
    except OSError as error:  # such as an installation that has changed
        tell({"refusal": str(error)})
    except MemoryError:
        tell({"refusal": "the search ran out of memory"})
    except (Interrupted, TimeLimit):
        pass


def _answer(puzzle: Puzzle, options: Json, tell: Tell) -> None:
    """A packing comes first, since a count may take years where a packing takes a moment."""

    def progress(state: Any) -> None:
        tell({"progress": dataclasses.asdict(state) | {"found": str(state.found)}})

    first = list(_packings(puzzle, 1, {**options, "progress": progress}))
    for packing in first:
        tell({"packing": _in_json(packing)})
    count = packer.count(puzzle, progress=progress, **options)
    # The figures go as text, since the page's numbers are exact only up to 2 ** 53.
    tell({"figures": count.as_json()["exact"], "reason": count.reason})
    if (count.distinct or 0) > 1:
        briefly = {**options, "time_limit": _SECONDS_FOR_MORE}
        for packing in _packings(puzzle, _MOST_PACKINGS, briefly):
            tell({"example": _in_json(packing)})


def _packings(puzzle: Puzzle, limit: int, options: Json) -> Iterator[Packing]:
    return cast(Iterator[Packing], packer.solve(puzzle, limit=limit, **options))


def _in_json(packing: Packing) -> Json:
    """What the shared scripts draw, and where each piece is, so that it can join the start."""
    return {"data": packing_data(packing), "pieces": packing.as_json()["pieces"]}


@contextlib.contextmanager
def _notes() -> Iterator[list[str]]:
    """Collect this thread's notes, which would otherwise fill the terminal."""
    notes: list[str] = []
    thread = threading.get_ident()

    def is_for_others(record: logging.LogRecord) -> bool:
        if record.thread == thread:
            notes.append(record.getMessage())
        return record.thread != thread

    logger = logging.getLogger("packer")
    logger.addFilter(is_for_others)
    try:
        yield notes
    finally:
        logger.removeFilter(is_for_others)
