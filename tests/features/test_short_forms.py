"""Pieces by name, ranges, drawings in words or as lists, and files that are known by content."""

import gzip
import logging
import random
from pathlib import Path

import pytest

import packer
from packer import InputError, Puzzle
from packer.geometry.piece_sets import piece_set

DOMINOES = {"set": "dominoes", "count": "any"}


def shapes(puzzle):
    return sorted((piece.orientations, piece.count) for piece in puzzle.pieces)


def cells(frame):
    return Puzzle(frame=frame, pieces=DOMINOES).frames[0].spots.tolist()


@pytest.mark.parametrize(
    ("frame", "short", "drawn"),
    [
        ("5x5", "Y", ["####/.#.."]),
        ("5x5", "f, p,Y", [".##/##./.#.", "##/##/#.", "####/.#.."]),
        ("5x5", "U X", ["#.#/###", ".#./###/.#."]),
        ("5x5", "L,L4,L3", ["####/#...", "###/#..", "##/#."]),
        ("5x5", "O,S", ["2x2", ".##/##."]),
        ("5x5", "T,T", ["###/.#./.#."] * 2),
        ("5x5", "T-tetromino,tromino I,H01", ["###/.#.", "###", "1x6"]),
        ("5x5", "dominoes,###/#..,2x3", ["##", "###/#..", "2x3"]),
        ("5x5", ["##/#.", "I"], ["##/#.", "1x5"]),
        ("3x3x3", "V,Q", ["###/#../#..", "##/##|#./.."]),
        ("3x3x3", "I5,tetromino L4", ["1x5", "###/#.."]),
    ],
)
def test_pieces_by_name(frame, short, drawn):
    expected = Puzzle(frame=frame, pieces=[{"shape": shape} for shape in drawn])
    assert shapes(Puzzle(frame=frame, pieces=short)) == shapes(expected)


@pytest.mark.parametrize(
    ("frame", "family"),
    [
        ("6x6", "hexominoes"),
        ("6x6", "one-sided pentominoes"),
        ("6x6", "fixed trominoes"),
        ("4x4x4", "tetracubes"),
        ("hexagon 3", "tetrahexes"),
        ("hexagon 3", "hexiamonds"),
    ],
)
def test_every_name_that_a_set_shows(frame, family):
    grid = piece_set(family).grid.name
    for name in packer.pieces(family):
        expected = shapes(packer.load(frame, pieces={"set": family, "only": name}))
        assert shapes(packer.load(frame, pieces=f"{family} {name}")) == expected
        if " " not in family:
            assert shapes(packer.load(frame, pieces=name, grid=grid)) == expected


def test_a_question_about_one_piece_needs_no_file(cli):
    """The Y pentomino fills 5x10 in 10 ways, and no smaller rectangle."""
    for piece in ("Y", "####/.#.."):
        assert (
            cli("count", "5x10", "--pieces", piece, "--copies", "1..", "--json").json()["raw"] == 10
        )
    assert cli("export", "5x10", "--pieces", "Y", "--copies", 10, "--out", "y.toml").status == 0
    assert packer.count("y.toml").raw == 10


def test_one_hand_of_a_piece():
    both = [Puzzle(frame="5x5", pieces=name).pieces[0] for name in ("one-sided F", "F'")]
    free = Puzzle(frame="5x5", pieces="F").pieces[0]
    assert sorted(both[0].orientations + both[1].orientations) == list(free.orientations)


@pytest.mark.parametrize(
    ("frame", "pieces", "message"),
    [
        ("5x5", "K", "no piece 'K' on the square grid"),
        ("5x5", "H36", "no piece 'H36'"),
        ("5x5", "FPY", "unknown piece set 'FPY'.*by its name"),
        ("5x5", "I,O,T,S,L", "write I4 or I5"),
        ("3x3x3", "L4", "'tetrominoes L4' or 'pentacubes L4'"),
        ("5x5", "tetrominoes I,L", "may be meant for L too"),
        ("5x5", "#,#/#,.", "commas"),
        ("5x5", ["###", "#.."], "one row of a piece"),
        ("5x5", "", "is empty"),
    ],
)
def test_names_that_are_unknown_or_open(frame, pieces, message):
    with pytest.raises(InputError, match=message):
        packer.load(frame, pieces=pieces)


@pytest.mark.parametrize(
    ("text", "pair"),
    [
        ("1..", [1, "any"]),
        ("2+", [2, "any"]),
        ("1..any", [1, "any"]),
        ('[1, "any"]', [1, "any"]),
        ("..3", [0, 3]),
        ("1-3", [1, 3]),
        (" 1 .. 3 ", [1, 3]),
        ("[0,2]", [0, 2]),
        ("3", [3, 3]),
    ],
)
def test_ranges(text, pair):
    expected = Puzzle(frame="2x3", pieces={"set": "dominoes", "count": pair}, use=pair).identity()
    assert packer.load("2x3", pieces="dominoes", copies=text, use=text).identity() == expected
    assert Puzzle(frame="2x3", pieces={"set": "I2", "count": text}, use=text).identity() == expected


@pytest.mark.parametrize("text", ["3..1", "-1", "1-", "1.5", "many", "1..2..3", ""])
def test_what_is_no_range(cli, text):
    done = cli("count", "2x3", "--pieces", "dominoes", "--copies", text)
    assert done.status == 2
    assert f"such as 0..2 or 1.., or any, not {text!r}" in done.err


@pytest.mark.parametrize(
    ("listed", "joined"),
    [
        ({"frame": ["###", "##."]}, {"frame": "###/##."}),
        ({"frame": [["#", "#"], ["#", ""]]}, {"frame": "##/#."}),
        ({"frame": [["##", "#."], ["##", "##"]]}, {"frame": "##/#.|##/##"}),
        ({"frames": [["##", "#."], "2x2"]}, {"frames": ["##/#.", "2x2"]}),
        ({"frames": ["##", "##"]}, {"frames": ["1x2", "1x2"]}),
        ({"frame": "2x3", "start": ["...", ".aa"]}, {"frame": "2x3", "start": ".../.aa"}),
        ({"frame": "2x2", "colours": ["RB", "B."]}, {"frame": "2x2", "colours": "RB/B."}),
        (
            {"frames": ["2x2", "2x2"], "start": ["", ["a.", "a."]]},
            {"frames": ["2x2", "2x2"], "start": ["", "a./a."]},
        ),
        (
            {"frame": "2x3", "pieces": [["##", "#."], {"dissection": ["AB", "AB"]}]},
            {"frame": "2x3", "pieces": [{"shape": "##/#."}, {"dissection": "AB/AB"}]},
        ),
        (
            {"frame": "2x3", "pieces": {"shape": ["#", "#"], "colours": ["R", "B"]}},
            {"frame": "2x3", "pieces": {"shape": "#/#", "colours": "R/B"}},
        ),
    ],
)
def test_rows_as_lists(listed, joined):
    first, second = (Puzzle(**{"pieces": DOMINOES, **keys}) for keys in (listed, joined))
    assert first.identity() == second.identity()


def test_rows_in_place_of_a_size():
    assert packer.count(["###", "###"], pieces=DOMINOES).raw == 3


@pytest.mark.parametrize(
    ("frame", "message"), [(["2x3", "2x2"], "go in `frames`"), (["##", "", "##"], "as dots")]
)
def test_lists_that_are_no_rows(frame, message):
    with pytest.raises(InputError, match=message):
        cells(frame)


@pytest.mark.parametrize(
    ("words", "marks"),
    [
        ("Jan Feb .\n1 2 3\n10 11", "##./###/##"),
        ("  Jan Feb Mar\n        1   2\n    3   4\n", "###/.##/##"),
        ("Sa Su Mo\n 9    11", "###/#.#"),
        ("1 2 3 / 4 . 5", "###/#.#"),
        ("Jan.,Feb.,\r\n,1,2\r\n", "##./.##"),
        ("Ma\u0308rz\tMai\n1\t2", "##/##"),
        ("a1 a2|b1 b2", "##|##"),
        ("a1 a2|", "##|"),
        (["I II III", "4 5 ."], "###/##."),
    ],
)
def test_frames_in_words(words, marks):
    assert cells(words) == cells(marks)


@pytest.mark.parametrize("seed", range(20))
def test_words_keep_their_columns_however_they_are_aligned(seed):
    dice = random.Random(seed)
    marks = ["#####", *("#" + "".join(dice.choices("#.", k=4)) for _ in range(3))]
    marks = [dice.choice([row, row[::-1]]) for row in marks]
    align, nothing = dice.choice([str.ljust, str.rjust]), dice.choice([".", ""])
    numbers = iter(dice.sample(range(2, 200), 20))
    rows = [[str(next(numbers)) if mark == "#" else nothing for mark in row] for row in marks]
    text = "\n".join(" ".join(align(word, 3) for word in row) for row in rows)
    assert cells(text) == cells("/".join(marks))


def test_a_start_lies_over_words():
    assert packer.count(Puzzle(frame="Mo Tu We\n1 2 3", start="a../a..", pieces=DOMINOES)).raw == 2


def test_letters_stay_sub_frames_and_digits_stay_cells():
    assert len(Puzzle(frame="AA BB/AA CC", pieces=DOMINOES).frames) == 3
    assert cells("11 10/01 11") == cells("##.#./.#.##")


@pytest.mark.parametrize(
    ("frame", "message"),
    [
        ("1 1 2/1 2 2", "'1' is mixed with '2'"),
        ("A A #/B B #", "'#' is mixed with 'A'"),
        ("Mo Tu\n   1  2", "line 1: the words do not stand in 2 columns"),
        ("Monday Tuesday Friday\n 1 2", "line 2: the columns of this row's words are open"),
        ("Mo Tu\n22 23/30", "line 2: `/` may end a row"),
        ("1 2 3/4 5 0", "`0` may be"),
    ],
)
def test_words_that_are_open(frame, message):
    with pytest.raises(InputError, match=message):
        cells(frame)


@pytest.mark.parametrize("name", ["box.xml", "box", "box.txt", "box.gz", "box.xmpuzzle.xml"])
@pytest.mark.parametrize("zipped", [False, True])
def test_burrtools_files_are_known_by_their_content(write, name, zipped):
    packer.save(Puzzle(frame="2x2x2", pieces={"shape": "##", "count": 4}), "box.xmpuzzle")
    content = Path("box.xmpuzzle").read_bytes()
    assert packer.count(write(name, content if zipped else gzip.decompress(content))).raw == 9


@pytest.mark.parametrize(
    ("name", "content", "options"),
    [
        ("pieces.txt", "#   ##\n##   #\n", []),
        ("notes", "Twelve pieces, in a box of 6 by 10\nSee the photo\n", []),
        ("part.scad", "cube([1, 2, 3]);\nsphere(r = 4);\n", []),
        ("part.scad", "cube([1, 2, 3]);\nsphere(r = 4);\n", ["--pieces", "Y"]),
        ("plan.svg", '<?xml version="1.0"?>\n<svg width="10"/>\n', []),
        ("photo.png", b"\x89PNG\r\n\x1a\n\0\0", []),
    ],
)
def test_other_files_get_the_list_of_those_that_are_read(cli, write, name, content, options):
    done = cli("count", write(name, content), *options)
    assert done.status == 2
    assert "packer reads puzzle files (.toml), BurrTools" in done.err
    assert "neither a matrix" not in done.err


@pytest.mark.parametrize(
    ("size", "wrap", "noted"),
    [
        ("2x5", "both", True),
        ("1x4", "both", True),
        ("4x2", "columns", True),
        ("2x4", "columns", False),
        ("3x4", "both", False),
    ],
)
def test_a_way_round_of_one_or_two_cells_is_noted(caplog, size, wrap, noted):
    with caplog.at_level(logging.INFO, "packer"):
        packer.load(size, pieces=DOMINOES, wrap=wrap)
    assert ("A162484" in caplog.text) == noted
