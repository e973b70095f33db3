"""The short forms in `pieces`, such as "F,P,Y" and "###/#..". Each piece becomes an entry."""

import contextlib
import functools
import itertools
import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from packer import limits
from packer.errors import InputError, near
from packer.geometry.grids import Grid
from packer.geometry.piece_sets import FREE, ONE_SIDED, PieceSet, piece_set, sets_that_may_have
from packer.puzzles.entries import member_spellings
from packer.puzzles.sizes import is_size
from packer.puzzles.values import Table, as_list

_NAME = r"[A-Za-z]\d*'?(?:-\d+)?"  # as in Y, L4, H07, F' and F-2
# A name, with its set or its sort before or after it: "tetromino L", "L-tetromino", "one-sided F".
_PIECE = (
    re.compile(rf"(?:(?P<of>[\w\s-]{{3,}}?)[\s:-]+)?(?P<name>{_NAME})"),
    re.compile(rf"(?P<name>{_NAME})[\s-]+(?P<of>[\w\s-]{{3,}})"),
)
_SORT = re.compile(r"free|fixed|one[\s_-]*sided", re.IGNORECASE)
_SIGN_OF_A_DRAWING = re.compile(r"[#/|^\n]|^[\W_01]+$")
_LONGEST_NAME = 60  # characters, with those of the set
_TETROMINO, _PENTOMINO = 4, 5  # cells
_LETTERS_OF_BOTH = "ILTZ"  # people call a tetromino and a pentomino by each of these
_FORMS = "a piece is given by its name, such as Y, L4 or H07, or by a drawing, such as ###/#.."


class _Member(NamedTuple):
    family: PieceSet
    name: str

    @property
    def set_name(self) -> str:
        sort, family = self.family.sort, self.family.family
        return family if sort == FREE else f"{sort} {family}"


def in_full(pieces: object, grid: Grid) -> object:
    """Return a value of `pieces` with tables in place of all texts that are not names of sets."""
    entries: list[object] = []
    texts: list[str] = []
    for entry in as_list(pieces):
        text = _short_form(entry)
        if text is None:
            entries.append(entry)
            continue
        shared = _without_set(entry) if isinstance(entry, Mapping) else {}
        with near("pieces", text):
            for part in _parts(text):
                entries.append(_entry(part, shared, grid))
                texts.append(part)
    if not texts:
        return pieces
    _check_letters(texts)
    return entries if isinstance(pieces, list | tuple) or len(entries) > 1 else entries[0]


def first_set(pieces: object) -> PieceSet | None:
    """The set that the first entry names, by itself or beside one of its pieces."""
    first = next(iter(as_list(pieces)), None)
    text = first.get("set") if isinstance(first, Mapping) else first
    if not isinstance(text, str):
        return None
    text = text.partition(",")[0].strip()
    piece = _match_piece(text)
    return _set_named(text) or (_set_named(piece["of"] or "") if piece else None)


def _short_form(entry: object) -> str | None:
    """The text of an entry, or its `set`, if that is something other than one whole set."""
    text = entry
    if isinstance(entry, Mapping) and entry.keys().isdisjoint({"only", "without", "shape"}):
        text = entry.get("set")
    return text if isinstance(text, str) and not _set_named(text) else None


def _without_set(entry: Table) -> Table:
    return {key: value for key, value in entry.items() if key != "set"}


def _set_named(text: str) -> PieceSet | None:
    with contextlib.suppress(InputError):
        return piece_set(text[:_LONGEST_NAME])
    return None


def _is_drawing(text: str) -> bool:
    return is_size(text) or bool(_SIGN_OF_A_DRAWING.search(text))


def _parts(text: str) -> list[str]:
    """Commas stand between sets and pieces. Between bare names, spaces may."""
    if not _is_drawing(text) or "," in text:
        limits.require(len(text.replace(",", " ").split()), limits.PIECES, "pieces")
    if "," in text and _is_drawing(text) and not re.search(r"[^\s,/|]{2}", text):
        raise InputError(
            "the commas here may part pieces, or the columns of one drawing: "
            "leave them out of a drawing, and give each piece by itself"
        )
    parts = []
    for part in text.split(","):
        if all(re.fullmatch(_NAME, word) for word in part.split()):
            parts += part.split()
        else:
            parts.append(part.strip() if "," in text or not _is_drawing(part) else part)
    if not parts:
        raise InputError(f"an entry of pieces is empty; {_FORMS}")
    for part, following in itertools.pairwise(parts):
        piece = _match_piece(part)
        is_bare_letter = re.fullmatch(r"[A-Za-z]'?", following)
        if piece and piece["of"] and is_bare_letter:
            raise InputError(
                f"{piece['of']!r} may be meant for {following} too: "
                f"write it beside each name, or put {following} first"
            )
    return parts


def _entry(text: str, shared: Table, grid: Grid) -> object:
    if _set_named(text):
        return {"set": text, **shared} if shared else text
    if _is_drawing(text):
        if re.fullmatch(r"\.[^/|\n]*|[^/|\n]*\.", text):
            raise InputError(
                f"{text!r} seems to be one row of a piece: join the rows with /, as in ###/#.."
            )
        return {"shape": text, **shared}
    member = _member(text, grid)
    return {"set": member.set_name, "only": [member.name], **shared}


def _match_piece(text: str) -> re.Match[str] | None:
    if len(text) > _LONGEST_NAME:
        return None
    text = re.sub("[’′]", "'", text)
    return next(filter(None, (pattern.fullmatch(text) for pattern in _PIECE)), None)


@functools.lru_cache
def _member(text: str, grid: Grid) -> _Member:
    """Return the one piece that goes by a name on this grid."""
    piece = _match_piece(text)
    if piece is None:
        try:
            piece_set(text[:_LONGEST_NAME])
        except InputError as error:
            raise InputError(f"{error.cause}; {_FORMS}") from None
    assert piece, "the text names no set"
    found = list(_members(piece["name"].upper(), piece["of"], grid))
    if not found:
        raise InputError(
            f"there is no piece {text!r} on the {grid.name} grid; "
            "`packer pieces SET` shows the names in a set"
        )
    # A letter by itself is the pentomino's, or else the tetromino's.
    if not piece["name"][1:2].isdigit():
        return max(found, key=lambda member: member.family.size)
    if len(found) > 1:
        choices = " or ".join(f"'{member.set_name} {member.name}'" for member in found)
        raise InputError(f"{text!r} is the name of several pieces: write {choices}")
    return found[0]


def _members(name: str, of: str | None, grid: Grid) -> Iterator[_Member]:
    """Yield the pieces of that name. `of` is their set, their sort or None."""
    if of and not _SORT.fullmatch(of):
        families = [piece_set(of)]
    else:
        families = [piece_set(f"{of or ''} {each}") for each in sets_that_may_have(name, grid)]
    for family in families:
        if "'" in name and family.sort == FREE and not family.grid.solid:
            family = piece_set(f"{ONE_SIDED} {family.family}")
        _, meant = member_spellings(family).get(name, ("", ""))
        # A size after a letter is for polyominoes, so Q5 is a tetracube and not the pentacube Q.
        if meant == name or (meant and not family.grid.solid):
            yield _Member(family, name)


def _check_letters(texts: list[str]) -> None:
    """Refuse a list such as "I,O,T,S,L", in which a pentomino's letter may mean the tetromino."""
    letters = {text.upper() for text in texts}
    of_tetrominoes = sorted(letters & set("OS"))
    of_both = sorted(letters & set(_LETTERS_OF_BOTH))
    if of_tetrominoes and of_both:
        letter = of_both[0]
        with near("pieces"):
            raise InputError(
                f"beside the tetromino {of_tetrominoes[0]}, {letter} may be a tetromino or a "
                f"pentomino: write {letter}{_TETROMINO} or {letter}{_PENTOMINO}"
            )
