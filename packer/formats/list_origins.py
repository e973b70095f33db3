"""Which element of a puzzle's list has become which of the changed list."""

import collections
import difflib
import json
import re
from collections.abc import Callable, Hashable, Sequence
from typing import Any

from packer.errors import InputError
from packer.geometry.piece_sets import piece_set

Sign = Callable[[Any], Hashable]  # by which an element is known again; None if it has none

# The elements of these are changed where they stand. A name, as in `only`, just comes or goes.
_CHANGED_IN_PLACE = ("frame", "frames", "shape", "start", "colours", "groups", "matches")
_DEFAULT_NAME = re.compile(r"p\d+")  # of a piece that has just been drawn


def origins(
    key: str, old: Sequence[object], new: Sequence[object]
) -> list[tuple[int | None, int | None]]:
    """Return each element's old and new place, in the new order. One of the two may be None."""
    matcher = difflib.SequenceMatcher(None, list(map(_content, old)), list(map(_content, new)))
    origin_of = {
        block.b + step: block.a + step
        for block in matcher.get_matching_blocks()
        for step in range(block.size)
    }
    for sign in (_content, _name, _source, _family) if key == "pieces" else (_content,):
        _pair_by(sign, old, new, origin_of)
    for _, old_start, old_end, new_start, new_end in matcher.get_opcodes():
        olds = sorted(set(range(old_start, old_end)).difference(origin_of.values()))
        news = [place for place in range(new_start, new_end) if place not in origin_of]
        if len(olds) <= len(news):  # or else it is open which of them have gone
            for origin, place in zip(olds, news):
                if _may_be_changed(key, old[origin], new[place]):
                    origin_of[place] = origin

    gone = collections.deque(sorted(set(range(len(old))).difference(origin_of.values())))
    pairs: list[tuple[int | None, int | None]] = []
    for place in range(len(new)):
        while gone and gone[0] < origin_of.get(place, 0):
            pairs.append((gone.popleft(), None))
        pairs.append((origin_of.get(place), place))
    return pairs + [(origin, None) for origin in gone]


def as_table(entry: Any) -> Any:
    """An entry of `pieces` in its long form."""
    return {"set": entry} if isinstance(entry, str) else entry


def _pair_by(
    sign: Sign, old: Sequence[object], new: Sequence[object], origin_of: dict[int, int]
) -> None:
    """Pair off, in their order, the elements that are still alone and have the same sign."""
    waiting: dict[Hashable, collections.deque[int]] = collections.defaultdict(collections.deque)
    for origin in sorted(set(range(len(old))).difference(origin_of.values())):
        waiting[sign(old[origin])].append(origin)
    waiting.pop(None, None)
    for place, element in enumerate(new):
        if place not in origin_of and waiting[sign(element)]:
            origin_of[place] = waiting[sign(element)].popleft()


def _content(element: object) -> str:
    return json.dumps(element, sort_keys=True, default=str)


def _text_of(entry: object, *keys: str) -> str | None:
    """The value of the first of these keys that an entry has."""
    table = as_table(entry)
    return next((str(table[key]) for key in keys if isinstance(table, dict) and key in table), None)


def _name(entry: object) -> str | None:
    return _text_of(entry, "name")


def _source(entry: object) -> str | None:
    return _text_of(entry, "shape", "dissection", "set")


def _family(entry: object) -> str | None:
    """A set's name without its sort."""
    name = _text_of(entry, "set")
    return name and name.rpartition(" ")[2]


def _may_be_changed(key: str, old: object, new: object) -> bool:
    """Whether an element that stands in another's place is that one, though nothing shows it."""
    if key != "pieces":
        return key in _CHANGED_IN_PLACE
    if _is_short_form(old):
        return True
    are_drawn = all(_text_of(entry, "shape", "dissection") for entry in (old, new))
    return are_drawn and not _DEFAULT_NAME.fullmatch(_name(new) or "")


def _is_short_form(entry: object) -> bool:
    """Such as "F,P,Y", which is written out once it changes."""
    name = _text_of(entry, "set")
    if name is None:
        return isinstance(entry, list)
    try:
        piece_set(name)
    except InputError:
        return True
    return False
