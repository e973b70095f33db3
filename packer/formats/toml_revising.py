"""Changing the keys of a puzzle's TOML file. Its comments and its layout stay."""

import collections
import itertools
import tomllib
from typing import Any

import tomlkit

from packer.formats.list_origins import as_table, origins
from packer.formats.puzzle_writer import toml_item
from packer.formats.short_forms import in_forms_of
from packer.formats.toml_layout import TomlLayout, TomlPart, bracket_layout, comments, file_layout
from packer.puzzles.values import as_list

Keys = dict[str, Any]
Table = list[TomlPart]  # a header, and the keys under it

_SUCCESSORS = {"frame": "frames", "frames": "frame"}  # one takes the place of the other


def revised(old_text: str, new_text: str) -> str:
    """Return a text with the keys of `new_text`, which is as like `old_text` as can be.

    A comment stays with what it describes. If that has gone, it moves to the end.
    """
    old = tomllib.loads(old_text)
    new = in_forms_of(old, tomllib.loads(new_text))
    if old == new:
        return old_text
    layout = file_layout(old_text)
    new = _revise_file(layout, old, new)
    text = layout.text()
    if not _says(text, new):  # as with tables within tables, which no puzzle has
        text = new_text
    orphans = collections.Counter(comments(old_text)) - collections.Counter(comments(text))
    if not orphans:
        return text
    return "\n".join([text.rstrip("\n"), "", *orphans.elements(), ""])


def _says(text: str, keys: Keys) -> bool:
    try:
        return tomllib.loads(text) == keys
    except tomllib.TOMLDecodeError:
        return False


def _revise_file(layout: TomlLayout, old: Keys, new: Keys) -> Keys:
    """Return the keys as the file now has them: under a header, a set's name becomes a table."""
    new = dict(new)
    top, tables = _divided(layout.parts)
    tables_of = collections.defaultdict(list)
    for table in tables:
        tables_of[table[0].path()[0]].append(table)
    plain_old = {key: value for key, value in old.items() if key not in tables_of}
    plain_new = dict(new)
    revised_tables: list[Table] = []
    for key, own in tables_of.items():
        if key in new and new[key] == old[key]:
            revised_tables += own
            del plain_new[key]
            continue
        entries = [as_table(each) if key == "pieces" else each for each in as_list(new.get(key))]
        if not all(isinstance(entry, dict) for entry in entries):
            entries = []
        is_list = isinstance(old[key], list) or isinstance(new.get(key), list)
        revised_tables += _revised_tables(layout, key, own, as_list(old[key]), entries, is_list)
        if entries:
            new[key] = entries if is_list else entries[0]
            del plain_new[key]
    _revise_keys(layout, top, plain_old, plain_new)
    layout.parts = [*top, *itertools.chain.from_iterable(revised_tables)]
    return new


def _divided(parts: list[TomlPart]) -> tuple[list[TomlPart], list[Table]]:
    """The keys at the top of a file, and its tables."""
    groups: list[list[TomlPart]] = [[]]
    for part in parts:
        if not part.key:
            groups.append([])
        groups[-1].append(part)
    return groups[0], groups[1:]


def _revised_tables(
    layout: TomlLayout,
    key: str,
    tables: list[Table],
    old: list[Keys],
    new: list[Keys],
    is_list: bool,
) -> list[Table]:
    name = tomlkit.key(key).as_string()
    header = f"[[{name}]]" if is_list else f"[{name}]"
    result = []
    for origin, place in origins(key, old, new):
        if origin is None:
            table = [TomlPart(header, loose="\n", indent="", after="\n")]
        else:
            table = tables[origin]
        if place is None:
            for part in table:
                part.is_gone = True
        else:
            if is_list and not table[0].value.startswith("[["):
                table[0].value = header
            _revise_keys(layout, table, {} if origin is None else old[origin], new[place])
        result.append(table)
    return result


def _revise_keys(
    layout: TomlLayout, parts: list[TomlPart], old: Keys, new: Keys, within: tuple[str, ...] = ()
) -> None:
    """Change some parts of a layout. `within` has the names before the dot of dotted keys."""
    if old == new:
        return
    depth = len(within)
    parts_of = collections.defaultdict(list)
    for part in parts:
        if part.key:
            parts_of[tuple(part.path()[: depth + 1])].append(part)
    unwritten = {key: value for key, value in new.items() if key not in old}
    for key, before in old.items():
        own = parts_of[(*within, key)]
        successor = _SUCCESSORS[key] if _SUCCESSORS.get(key) in unwritten else key
        after = unwritten.pop(successor, new.get(key))
        if after is None or not own:
            for part in own:
                part.is_gone = True
            continue
        is_dotted = len(own[0].path()) > depth + 1
        if is_dotted and isinstance(after, dict) and after:
            _revise_keys(layout, parts, before, after, (*within, key))
            continue
        if is_dotted:
            _join(own, before)
        if is_dotted or successor != key:
            own[0].key = _key_text(*within, successor)
        if (key, successor) == ("frame", "frames"):  # it becomes the first of them
            own[0].value = _revised_value(successor, f"[{own[0].value}]", [before], after)
        else:
            own[0].value = _revised_value(successor, own[0].value, before, after)
    for key, value in unwritten.items():
        part = layout.new_part(_value_text(value), _key_text(*within, key))
        if parts and parts[-1].key and part.indent is not None:
            part.indent = parts[-1].indent or ""
        parts.append(part)


def _join(dotted: list[TomlPart], value: Keys) -> None:
    """Make the first of some dotted keys an inline table, with the comments of all above it."""
    first, *others = dotted
    first.value = _value_text(value)
    for part in others:
        first.above += "".join(f"{comment}\n" for comment in comments(part.above + part.after))
        part.is_gone = True


def _revised_value(key: str, text: str, old: object, new: object) -> str:
    if old == new:
        return text
    if isinstance(old, dict) and isinstance(new, dict):
        layout = bracket_layout(text)
        _revise_keys(layout, layout.parts, old, new)
        return layout.text()
    if isinstance(old, list) and isinstance(new, list):
        return _revised_array(key, text, old, new)
    if isinstance(old, dict) and isinstance(new, list):
        return _revised_array(key, f"[\n    {text},\n]", [old], new)
    return _value_text(new)


def _revised_array(key: str, text: str, old: list[object], new: list[object]) -> str:
    layout = bracket_layout(text)
    parts = []
    for origin, place in origins(key, old, new):
        if origin is None:
            assert place is not None
            parts.append(layout.new_part(_value_text(new[place])))
            continue
        part = layout.parts[origin]
        if place is None:
            part.is_gone = True
        else:
            part.value = _revised_value(key, part.value, old[origin], new[place])
        parts.append(part)
    layout.parts = parts
    return layout.text()


def _key_text(*names: str) -> str:
    return f"{tomlkit.key(names).as_string()} = "


def _value_text(value: object) -> str:
    return str(toml_item(value).as_string())
