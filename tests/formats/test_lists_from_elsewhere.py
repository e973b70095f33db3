"""Lists of piece sets as spreadsheets and other programs write them."""

from pathlib import Path

import pytest

import packer
from packer.formats.list_files import read_sets

NUMBERS = "5,6\n7,8\n5,7\n6,8\n"
LETTERS = "L,T\nU,W\nL,U\nT,W\n"
PENTOMINOES = list("FILNPTUVWXYZ")


def sets_in(text, **how):
    Path("list.csv").write_text(text, "utf-8")
    found = read_sets(Path("list.csv"), **how)
    return [
        [found.words[piece] for piece in found.pieces[found.rows == row]]
        for row in range(len(found.lines))
    ]


@pytest.mark.parametrize(
    ("text", "clean", "known"),
    [
        ("left,right\n" + NUMBERS, NUMBERS, ()),
        ("left,right\n5,6\n", "5,6", ()),
        ('My lists\n\n"piece1","piece2"\n' + NUMBERS, NUMBERS, ()),
        ("sep=;\n" + NUMBERS.replace(",", ";"), NUMBERS, ()),
        ("sep=|\nleft|right\n" + NUMBERS.replace(",", "|"), NUMBERS, ()),
        ("p1,p2\n" + LETTERS, LETTERS, PENTOMINOES),
        (LETTERS.replace(",", ""), LETTERS, PENTOMINOES),
        (LETTERS.replace(",", "+"), LETTERS, PENTOMINOES),
    ],
)
def test_what_is_plain_is_put_right(text, clean, known):
    assert sets_in(text, known=known) == [line.split(",") for line in clean.split()]


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("left,right\n" + LETTERS, 1, "heading"),
        ("0,1\n" + LETTERS, 1, "heading"),
        ("a,b\n" + NUMBERS, 1, "heading"),
        ("left,right\ncat,dog\nant,bee\ncat,ant\n", 1, "heading"),
        (NUMBERS + "4 sets found\n", 5, "heading"),
        ("id,left,right\n1,5,6\n2,7,8\n", 1, "numbers the rows"),
        ("\n" + LETTERS.replace(",", ""), 2, "one piece or several"),
        (LETTERS.replace(",", "").lower(), 1, "one piece or several"),
        (NUMBERS.replace(",", ""), 1, "one piece or several"),
        (NUMBERS.replace(",", "-"), 1, "one piece or several"),
        ("H01H02\nH01H03\n", 1, "one piece or several"),
    ],
)
def test_what_is_doubtful_is_named(text, line, cause):
    with pytest.raises(packer.InputError, match=f"list.csv, line {line}: .*{cause}"):
        sets_in(text)
    assert len(sets_in(text, loose=False)) == len(text.strip().split("\n"))


@pytest.mark.parametrize(
    "text",
    [
        "1,2\n" + NUMBERS,
        "cat,dog\nant,bee\nelk,fox\n",
        "H01\nH02\nH03\n",
        "12\n13\n14\n",
        "hook\nblock\n",
        "F-1\nF-2\n",
        "LT,\nUW\nLU\n",
        "L4,T\n" + LETTERS,
    ],
)
def test_unusual_names_stay_names(text):
    assert sets_in(text) == [line.strip(",").split(",") for line in text.split()]


def test_our_own_lists_are_never_doubted():
    pieces = [{"name": "AB", "shape": "###"}, {"name": "BC", "shape": "##/#."}]
    puzzle = packer.Puzzle(frames=["?#?/?#?"], pieces=pieces, use=1, subset=True)
    (written,) = packer.lists(puzzle, out="lists")
    assert read_sets(Path(written.file)).words == ["BC"]
    Path(written.file).write_text("AB\nBC\n", "utf-8")
    assert read_sets(Path(written.file)).words == ["AB", "BC"]
