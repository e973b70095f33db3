"""A valid TOML text as its parts, each with the comments that describe it, and back.

A comment describes the part on whose line it stands, or the one right below it. If a blank line
follows, it describes the part right above it. One between blank lines stands by itself.
"""

import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass

# Strings are matched whole, since the `#` of a drawing starts no comment.
_LONG_STRING = r'"""(?:\\.|[^\\])*?"{3,5}' + r"|'{3}.*?'{3,5}"
_STRING = _LONG_STRING + r'|"(?:\\.|[^\\"])*"' + r"|'[^']*'"
_TOKEN = re.compile(rf"{_STRING}|#[^\n]*|[\w-]+|[^ \t]", re.DOTALL)
_KEY = re.compile(rf"(?:{_STRING}|[^\"'=])++=[ \t]*", re.DOTALL)
_COMMENT_LINES = r"(?:[ \t]*#.*\n)*"
# What lies between two parts. The first of these groups belongs to the earlier part.
_GAP = re.compile(
    rf"(?P<after>.*\n(?:{_COMMENT_LINES}(?=[ \t]*\n))?)?"
    rf"(?P<loose>(?:.*\n)*[ \t]*\n)?(?P<above>{_COMMENT_LINES})(?P<indent>[ \t]*)\Z"
)
_COMMA = re.compile(r"\A((?:[^#,]|#.*\n)*),")
_DEPTHS = {"[": 1, "{": 1, "]": -1, "}": -1}
_INDENT = "    "


@dataclass(eq=False)
class TomlPart:
    """A key with its value, an element of an array, or a table's header."""

    value: str
    key: str = ""  # as it is written, with the `=` and its spaces
    loose: str = ""  # the lines before it that describe no part
    above: str = ""  # the comment lines right above it
    indent: str | None = None  # None unless it begins a line
    after: str = ""  # the rest of its line, and the comment lines that hang on to that
    is_gone: bool = False

    def path(self) -> list[str]:
        """The names in its key or its header. There are several where dots divide them."""
        nested = tomllib.loads(f"{self.key}0" if self.key else self.value)
        names = []
        while isinstance(nested, dict) and nested:
            ((name, nested),) = nested.items()
            names.append(name)
        return names


@dataclass
class TomlLayout:
    """A whole file, an array or an inline table."""

    opening: str  # a bracket and the rest of its line, or the comments that head a file
    parts: list[TomlPart]
    closing: str
    comma: str  # between two parts
    last_comma: str

    def text(self) -> str:
        kept = [part for part in self.parts if not part.is_gone]
        chunks = [self.opening]
        for part in self.parts:
            if not part.is_gone:
                is_first, is_last = part is kept[0], part is kept[-1]
                comma = self.last_comma if is_last else self.comma
                lead = _lead(part, chunks[-1], is_first)
                chunks.append(lead + part.key + part.value + comma + part.after)
            elif "#" in part.loose:
                chunks.append(_line_end(chunks[-1]) + part.loose)
        return "".join([*chunks, self.closing])

    def new_part(self, value: str, key: str = "") -> TomlPart:
        """A part that is laid out like the others: on a line of its own, if they are."""
        indents = [part.indent for part in self.parts if part.indent is not None]
        if not indents and "\n" not in self.opening and self.comma:
            return TomlPart(value, key)
        usual = _INDENT if self.comma else ""
        return TomlPart(value, key, indent=indents[0] if indents else usual, after="\n")


def _lead(part: TomlPart, before: str, is_first: bool) -> str:
    if part.indent is not None:
        return _line_end(before) + part.loose + part.above + part.indent
    if before.endswith("\n"):
        return _INDENT
    return "" if is_first else " "


def _line_end(before: str) -> str:
    return "\n" if before and not before.endswith("\n") else ""


def file_layout(text: str) -> TomlLayout:
    """The comments at the very top head the file, and so stay there."""
    layout = _layout("\n" + text + _line_end(text), "\n")
    layout.opening = layout.opening.removeprefix("\n")
    if layout.parts and not layout.opening.strip():
        first = layout.parts[0]
        layout.opening += first.loose or first.above
        first.above = first.above if first.loose else ""
        first.loose = ""
    return layout


def bracket_layout(text: str) -> TomlLayout:
    """The parts of an array or an inline table."""
    layout = _layout(text[1:-1], ",")
    layout.opening = text[0] + layout.opening
    layout.closing += text[-1]
    return layout


def comments(text: str) -> list[str]:
    return [token.rstrip() for token in _TOKEN.findall(text) if token.startswith("#")]


def _layout(text: str, separator: str) -> TomlLayout:
    layout = TomlLayout("", [], "", comma=separator.strip(), last_comma="")
    done = 0
    for start, end in _spans(text, separator):
        gap = _gap(text[done:start], layout)
        key = None if text[start] in _DEPTHS else _KEY.match(text, start, end)
        part = TomlPart(text[key.end() if key else start : end], key[0] if key else "")
        if gap["after"]:
            part.loose, part.above, part.indent = gap["loose"], gap["above"], gap["indent"]
        elif not layout.parts:
            layout.opening = gap["indent"]
        layout.parts.append(part)
        done = end
    layout.last_comma = "," if _COMMA.match(text[done:]) else ""
    gap = _gap(text[done:], layout)
    if layout.parts and not gap["loose"]:  # no part follows that these lines could describe
        layout.parts[-1].after += gap["above"]
        layout.closing = gap["indent"]
    else:
        layout.closing = gap["loose"] + gap["above"] + gap["indent"]
    return layout


def _gap(text: str, layout: TomlLayout) -> dict[str, str]:
    """Divide what follows the layout so far, and give the beginning to that."""
    found = _GAP.match(_COMMA.sub(r"\1", text))
    assert found, "between two parts there are only spaces, comments and a comma"
    gap = found.groupdict("")
    if layout.parts:
        layout.parts[-1].after = gap["after"]
    else:
        layout.opening = gap["after"]
    return gap


def _spans(text: str, separator: str) -> Iterator[tuple[int, int]]:
    """Where each part begins and ends."""
    depth = 0
    span = None
    for token in _TOKEN.finditer(text):
        if token[0] == separator and depth == 0:
            if span:
                yield span
            span = None
        elif token[0][0] not in "#\n":
            depth += _DEPTHS.get(token[0], 0)
            span = (span[0] if span else token.start()), token.end()
    if span:
        yield span
