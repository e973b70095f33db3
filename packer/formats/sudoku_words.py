"""What the words of a sudoku file say about its rules: which are obeyed or refused."""

import enum
import functools
import re

from packer.errors import InputError


class Kind(enum.Flag):
    UNSAID = 0
    CLASSIC = enum.auto()  # this only ends the kinds that were named before
    DIAGONAL = enum.auto()
    JIGSAW = enum.auto()
    TALL_BOXES = enum.auto()  # oblong boxes have more rows than columns


# Each pattern is sought at the start of a word, in lower case, with spaces for `-` and `_`.
_OBEYED = {
    Kind.CLASSIC: r"classic|(standard|normal|regular|ordinary|plain|vanilla) sudoku",
    Kind.DIAGONAL: r"diagonal|sudoku ?(x\b|\(x\))|x ?(su)?doku|(variant|type|rules?)\W+x\b",
    Kind.JIGSAW: r"jigsaw|irregular|squiggl|nonomino|geometric sudoku|chaos sudoku",
    Kind.TALL_BOXES: r"(tall|upright|vertical) (box|block)",
}
_REFUSED = {
    "killer": r"killer|cages?\b|sums?\b|sum ?doku|samunamupure",
    "windoku (hyper)": r"windoku|window ?(su)?doku|hyper ?sudoku|hyper\b|nrc\b|four ?box",
    "extra regions": r"(extra|additional|shaded) ?(region|group|house|box)|asterisk sudoku"
    r"|girandola|cent(er|re) ?dot|percent sudoku|argyle",
    "disjoint groups": r"disjoint|(offset|colou?r) sudoku|sudoku ?(dg|p)\b",
    "anti-knight": r"anti ?knight|knight'?s? ?(move|sudoku|constraint|rule)",
    "anti-king": r"anti ?king|king'?s? ?(move|sudoku|constraint|rule)|touchy|untouch|diagonally",
    "anti-queen": r"anti ?queen|queen'?s? ?(move|sudoku|constraint|rule)",
    "anti-diagonal": r"anti ?diagonal",
    "one diagonal": r"diagonal[+ ]\"|(one|single|the|main|leading|positive|negative) diagonal\b"
    r"(?! (sudoku|rule|constraint|variant))",
    "miracle": r"miracle",
    "consecutive": r"(non ?)?consecutive",
    "kropki": r"kropki|(black|white) dots?",
    "XV": r"xv\b",
    "even-odd": r"even\W*odd|odd\W*even|(even|odd)\W+(sudoku|cells?)|(even|odd)\"|parity",
    "greater-than": r"greater ?than|inequalit|comparison|futoshiki",
    "thermometer": r"thermo",
    "arrow": r"arrows?\b",
    "sandwich": r"sandwich",
    "skyscraper": r"skyscrapers? sudoku|skyscrapers\b",
    "line": r"whisper|renban|palindrom|between ?line|modular ?line|entropic",
    "quadruple": r"quadruples? sudoku|quadruples?\"",
    "clone": r"clones?\b",
    "fortress": r"fortress",
    "frame": r"(frame|outside) sudoku",
    "toroidal": r"toroidal",
    "overlapping": r"samurai|twodoku|gattai|sohei|(butterfly|flower|windmill) sudoku|overlapping",
    "Latin square": r"latin square|kenken|calcudoku|kakuro|str8ts|no boxes",
}
# Words that only look like a rule.
_HARMLESS = (
    r"(https?://|www\.)\S+",
    r"(anti ?)?diagonal(ly)? (mirror|symmetr|reflect|pattern|layout)\w*",
    r"non ?(diagonal|jigsaw|killer)",
    r"symmetr\w*\W+(\w+ ){0,3}(anti ?)?diagonal\w*",
    r"x (wing|chain|cycle)",
    r"killer (level|difficulty)|(level|difficulty|rating)\W+killer",
    r"(no|not|without) (an? |the )?(diagonals?|jigsaw|killer|cages|sudoku x)"
    r"( (rule|constraint|sudoku|puzzle)s?)?\s*($|[,.;)])",
    r"(anti |non )?\w+[+ ]?\"?\s*[:=]\s*(false|no|none|null|off|0|\[\])(?![\w.]| \w)",
)
_EACH_DIAGONAL = re.compile(r"\b(each|every|either) (\w+ )?diagonal\b")
_NAMED_VARIANT = re.compile(r"\b(variants?|constraints?)\"?\s*[:=]\W*(?P<name>\w[\w ]{0,30})")
_PLAIN_NAMES = ("standard", "normal", "regular", "sudoku", "vanilla")
_DIAGONAL_COLUMN = re.compile(r'[,;\t]"?(is |has )?diagonals?"?([,;\t]|$)|^diagonals?[,;\t]\S')
_BOX_SIZE = re.compile(r"(?P<rows>\d{1,2}) ?rows?\W+(by|x|and)?\W*(?P<columns>\d{1,2}) ?col")
_LONGEST_REMEMBERED = 200  # characters; the lines of a large file repeat the same few words


def kinds_named(words: str, line: int, is_heading: bool) -> Kind:
    """The kinds that some words name. A variant that cannot be solved is refused."""
    read = _read_remembered if len(words) <= _LONGEST_REMEMBERED else _read
    try:
        return read(words, is_heading)
    except InputError as error:
        raise InputError(error.cause, line) from None


def _read(words: str, is_heading: bool) -> Kind:
    text = re.sub(r"[-_\u2010-\u2015]", " ", words.lower().strip()).replace("\u2019", "'")
    text = re.sub(rf"\b({'|'.join(_HARMLESS)})", " ", text)
    text = _EACH_DIAGONAL.sub("diagonals", text)
    for name, pattern in _REFUSED.items():
        if found := re.search(rf"\b({pattern})", text):
            raise _refusal(name, found[0])
    if is_heading and _DIAGONAL_COLUMN.search(text):
        raise InputError("a column cannot say which grids are diagonal: give those a file each")

    kinds = Kind.UNSAID
    for kind, pattern in _OBEYED.items():
        if re.search(rf"\b({pattern})", text):
            kinds |= kind
    size = _BOX_SIZE.search(text)
    if size and int(size["rows"]) > int(size["columns"]):
        kinds |= Kind.TALL_BOXES
    variant = _NAMED_VARIANT.search(text)
    if variant and not kinds and not variant["name"].startswith(_PLAIN_NAMES):
        raise _refusal(variant["name"].strip(), variant[1])
    return kinds


_read_remembered = functools.lru_cache(_read)


def _refusal(name: str, word: str) -> InputError:
    return InputError(
        f"{word!r} names the variant {name}, whose rules packer does not know; "
        "it solves classic, diagonal and jigsaw sudokus"
    )
