"""The key `groups`: which pieces may stay together when a packing is taken apart."""

from collections.abc import Mapping

from packer import limits
from packer.errors import InputError, near
from packer.model.pieces import Piece
from packer.puzzles.values import Table, known
from packer.spelling import example


def read_groups(keys: Table, pieces: tuple[Piece, ...]) -> tuple[dict[int, int], ...]:
    """Return for each group the numbers of its pieces, each with the most copies that it holds."""
    groups = keys.get("groups", [])
    with near("groups"):
        if not isinstance(groups, list | tuple):
            raise _wrong_form()
        limits.require(len(groups), limits.PIECES, "groups")
        named = _named(pieces) if groups else {}
        return tuple(_read_group(group, named) for group in groups)


def _wrong_form() -> InputError:
    limited = example("groups", {"A": 2, "B": 1})
    return InputError(
        f'groups is a list of groups such as ["A", "B"], or {limited} to limit the copies'
    )


def _named(pieces: tuple[Piece, ...]) -> dict[str, tuple[int, int]]:
    """For each name, the number of its piece and the most copies under that name."""
    named: dict[str, tuple[int, int]] = {}
    for number, piece in enumerate(pieces):
        for entry in piece.entries:
            _, copies = named.get(entry.name, (number, 0))
            named[entry.name] = number, copies + entry.count[1]
    return named


def _read_group(group: object, named: dict[str, tuple[int, int]]) -> dict[int, int]:
    if isinstance(group, list | tuple):
        group = dict.fromkeys(map(str, group), limits.UNLIMITED)
    if not isinstance(group, Mapping) or not group:
        raise _wrong_form()
    known(group, named, "piece")
    held: dict[int, int] = {}
    for name, most in group.items():
        if type(most) is not int or most < 1:
            raise InputError(f"a group holds 1 or more copies of {name}, not {most!r}")
        piece, copies = named[name]
        held[piece] = held.get(piece, 0) + min(most, copies)
    return held
