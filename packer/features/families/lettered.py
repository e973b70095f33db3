"""What the commands that take a size with letters begin with."""

from collections.abc import Mapping

from packer import limits
from packer.errors import InputError, muted
from packer.features.common import (
    ChangeKeywords,
    Source,
    begin_loaded,
    check_symmetry,
    split_keywords,
)
from packer.formats.loading import load
from packer.puzzles.colours import is_chequered
from packer.puzzles.lettered import HasLetters, LetteredSize
from packer.puzzles.puzzle import Puzzle
from packer.runs.run import Run
from packer.strips.members import Members


def begin_lettered(
    source: Source, command: str, task: Mapping[str, object], keywords: Mapping[str, object]
) -> tuple[Members, Run]:
    """Load the family, and make a run that is tied to it."""
    check_symmetry(task.get("symmetry", "all"))
    changes, options = split_keywords(keywords)
    members = _members(source, changes, command)
    _, run = begin_loaded(members.first, source, {**task, "size": str(members.size)}, options)
    return members, run


def begin_terms(
    source: Source, command: str, task: Mapping[str, object], keywords: Mapping[str, object]
) -> tuple[Members, Run]:
    """The same for a task that goes through the first "terms" members of a size with one letter."""
    terms = task["terms"]
    if type(terms) is not int or not 1 <= terms <= limits.SIDE:
        raise InputError(f"terms must be from 1 to {limits.SIDE:,}, not {terms!r}")
    members, run = begin_lettered(source, command, task, keywords)
    if len(members.size.letters) > 1:
        raise InputError(f"`{command}` takes a size with one letter, not {members.size}")
    return members, run


def _members(source: Source, changes: ChangeKeywords, command: str) -> Members:
    try:
        with muted():
            load(source, **changes)
    except HasLetters as found:
        size, keys = found.size, found.keys
    else:
        raise InputError(
            f'`{command}` needs a size with letters, such as 4xn, 2nx2n or "hexagon n", '
            "in place of the puzzle or as the `frame` of a file"
        )
    _check_keys(size, keys, changes)
    frame = size.text(size.first_sides)
    first = load(source, frame=frame, **changes) if keys else load(frame, **changes)
    assert isinstance(first, Puzzle)
    return Members(size, first)


def _check_keys(size: LetteredSize, keys: Mapping[str, object], changes: ChangeKeywords) -> None:
    """`keys` are those of a file, and are empty for a bare size."""
    if not keys and "pieces" not in changes:
        raise InputError(f"a size needs pieces: add, say, --pieces dominoes --copies any to {size}")
    if "frames" in keys:
        raise InputError(
            f"{size} is a size with letters, which goes in `frame` and not in `frames`"
        )
    if "start" in keys:
        raise InputError(f"`start` is drawn over one frame, and does not go with {size}")
    if "colours" in keys and not is_chequered(keys["colours"]):
        raise InputError(f'with {size}, `colours` can only be "chequered", and not a drawing')
