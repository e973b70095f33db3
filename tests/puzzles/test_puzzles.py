"""What puzzle files mean, and how bad ones are refused."""

import pytest

import packer
from packer import Puzzle
from packer.frontier.tables import TooLarge
from packer.model.surprises import surprises

DOMINOES = {"set": "dominoes", "count": "any"}
BASE = 'frame = "2x2"\npieces = "dominoes"\n'


def figures(**keys):
    found = packer.count(Puzzle(**keys))
    if found.partitions is None:
        return found.raw, found.distinct
    return found.raw, found.distinct, found.partitions


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ({"frame": ".#/##/##", "pieces": {"shape": ".#/##/##"}}, (1, 1)),
        ({"frame": "##./.##", "pieces": {"shape": ".##/##."}}, (1, 1)),
        ({"frame": "##./.##", "pieces": {"shape": ".##/##."}, "flips": False}, (0, 0)),
        ({"frame": " ##/## ", "pieces": {"shape": ".##/##."}, "flips": False}, (1, 1)),
        ({"frame": "1x3", "pieces": "dominoes", "gaps": True}, (2, 1)),
        ({"frame": "4x4", "pieces": {"shape": "###/.#.", "count": 4}}, (2, 1)),
        ({"frame": "2x2", "pieces": {"set": "dominoes", "count": 2}}, (2, 1)),
        ({"frames": ["2x2", "2x2"], "pieces": {"set": "dominoes", "count": 4}}, (4, 1, 1)),
        (
            {
                "frame": "2x2",
                "pieces": [{"name": "a", "shape": "##"}, {"name": "b", "shape": "#/#"}],
            },
            (2, 1),
        ),
        ({"frame": "1x2", "pieces": "dominoes", "gaps": True, "subset": True}, (2, 2)),
        ({"frame": "##.##", "pieces": DOMINOES}, (1, 1)),
        ({"frame": "2x4", "pieces": DOMINOES, "start": "aa../...."}, (2, 2)),
        ({"frame": "2x2", "pieces": DOMINOES, "start": "aa/bb"}, (1, 1)),
        ({"frame": "1x4", "pieces": DOMINOES, "gaps": True, "max_gaps": 2}, (4, 3)),
        ({"frame": "1x4", "pieces": DOMINOES, "max_gaps": 2}, (4, 3)),
        ({"frame": "1x4", "pieces": DOMINOES, "max_gaps": 0}, (1, 1)),
        ({"frame": "??##", "pieces": DOMINOES, "max_gaps": 2}, (2, 2)),
        ({"frame": "100x100", "pieces": "dominoes", "gaps": True}, (19800, 2500)),
        (
            {"frame": "AABB", "pieces": [{"shape": "##", "in": "A"}, {"shape": "##", "in": "B"}]},
            (1, 1, 1),
        ),
        (
            {
                "frame": "AA/AA/BB",
                "pieces": [{"shape": "##", "in": "A"}, {"shape": "##", "count": 2}],
            },
            (2, 1, 1),
        ),
        (
            {
                "frame": "1x3",
                "colours": "chequered",
                "gaps": True,
                "pieces": {"shape": "#", "colours": "B"},
            },
            (2, 1),
        ),
        (
            {
                "frame": "1x3",
                "colours": "RG.",
                "gaps": True,
                "pieces": {"shape": "#", "colours": "R"},
                "matches": {"R": "G"},
            },
            (2, 2),
        ),
        ({"frame": "2x2x2", "pieces": DOMINOES}, (9, 2)),
        (
            {"frame": "##/##\n\n##/##", "grid": "cube", "pieces": {"set": "dicubes", "count": 4}},
            (9, 2),
        ),
        (
            {
                "frame": "hexagon 2",
                "grid": "triangle",
                "pieces": {"set": "diamonds", "count": "any"},
            },
            (20, 6),
        ),
        ({"frame": "^v^/v^v", "grid": "triangle", "pieces": {"shape": "v^", "count": 3}}, (2, 1)),
        (
            {"frame": " # #/# . #/ # #", "grid": "hex", "pieces": {"shape": "# #", "count": 3}},
            (2, 1),
        ),
        ({"frame": "triangle 2", "grid": "hex", "pieces": {"shape": " #/# #"}}, (1, 1)),
        (
            {
                "frame": "triangle 3",
                "grid": "triangle",
                "gaps": True,
                "pieces": {"shape": "^", "rotations": False},
            },
            (6, 2),
        ),
    ],
)
def test_small_cases(keys, expected):
    assert figures(**keys) == expected


def test_more_than_64_pieces_and_counts_past_64_bits_in_lists():
    bars = [{"shape": f"1x{size}"} for size in range(1, 71)]
    assert figures(
        frames=["1x71"] * 3,
        pieces=[{**bar, "count": [0, 1]} for bar in bars[35:]] + bars[:3],
        use=6,
    ) == (
        48,
        1,
        1,
    )
    raw = packer.count("2x100", pieces=DOMINOES).raw
    assert raw > 2**64
    assert figures(frames=["2x100", "100x2"], pieces=DOMINOES)[::2] == (raw**2, 1)


def test_counted_pieces_past_64_bits():
    """Tilings of 2x100 with no square, and with one that leaves two strips."""
    strips = [1, 1]
    while len(strips) <= 100:
        strips.append(strips[-1] + strips[-2])
    expected = strips[100] + sum(strips[left] * strips[98 - left] for left in range(99))
    assert (
        figures(frame="2x100", pieces=[DOMINOES, {"shape": "2x2", "count": [0, 1]}])[0] == expected
    )


def test_little_memory_changes_no_count(monkeypatch):
    shortages = []
    monkeypatch.setattr(TooLarge, "__init__", lambda error, *_: shortages.append(type(error)))
    puzzle = packer.load("4x20", pieces=["tetrominoes", "pentominoes"])
    counted = packer.count(puzzle, memory="30M", solver="frontier", jobs=1)
    assert shortages, "the tables fitted, so this test needs less memory"
    assert counted.distinct == 88501957


def test_cells_are_in_the_users_coordinates():
    (packing,) = packer.solve(Puzzle(frame="\n\n  ....\n  ....\n  ..##\n", pieces="dominoes"))
    assert packing.as_json() == {"pieces": [{"name": "I", "cells": [[2, 2], [2, 3]]}]}
    (packing,) = packer.solve(Puzzle(frames=[".#|.#"], pieces="dominoes"))
    assert packing.as_json() == {
        "pieces": [{"name": "I", "cells": [[0, 1, 0], [0, 1, 1]], "frame": 0}]
    }


def test_names():
    pieces = Puzzle(frame="1x1", pieces=["Tetrominoes", "ONE-SIDED pentominoes"]).pieces
    assert (
        " ".join(piece.name for piece in pieces)
        == "I4 L4 O S T4 F F' I L L' N N' P P' T U V W X Y Y' Z Z'"
    )
    hexominoes = packer.pieces("hexominoes")
    assert [repr(hexominoes[name]) for name in ("H01", "H02", "H35")] == [
        "AAAAAA",
        "AAAAA\nA....",
        ".A..\nAAAA\n..A.",
    ]


def test_entries_of_one_shape_keep_their_names_and_are_said_to_be_one(cli, write):
    write(
        "p.toml",
        'frame = "2x2"\npieces = [{name = "a", shape = "##"}, {name = "b", shape = "#/#"}]',
    )
    assert "a and b have one shape" in cli("count", "p.toml").out
    assert sorted(piece["name"] for piece in cli("solve", "p.toml", "--json").json()["pieces"]) == [
        "a",
        "b",
    ]


@pytest.mark.parametrize(
    "drawing",
    [
        "###\r\n#.#\r\n##.\r\n",
        "\n\n    ###  \n    # #\n    ##\n\n",
        "\t###\n\t#.#\n\t##.",
        "\ufeff111\n101\n110",
        "# # #\n# . #\n# # .",
        "# # #\n#   #\n# #",
        "1,1,1\n1,0,1\n1,1,0",
        '"#";"#";"#"\n"#";;"#"\n"#";"#";',
        "X\tX\tX\nX\t\tX\nX\tX\t",
        "1, 1, 1\n1, 0, 1\n1, 1, 0",
        "███\n█_█\n██-",
        "### / #.# / ##.",
        "ooo/o.o/oo.",
        "⬛️⬛️⬛️\n⬛️⬜️⬛️\n⬛️⬛️⬜️",
        "■ ■ ■\n■ □ ■\n■ ■ □",
        "###/#·#/##·",
        "●●●/●○●/●●○",
        "🟦🟦🟦/🟦⬜🟦/🟦🟦⬜",
        "□□□/□.□/□□.",
    ],
)
def test_drawings_as_people_save_them(write, drawing):
    clean = Puzzle(frame="###/#.#/##.", pieces="dominoes").identity()
    assert packer.load(write("frame.txt", drawing), pieces="dominoes").identity() == clean


@pytest.mark.parametrize("size", ["6 X 10", "6×10", " 6x10 "])
def test_sizes_as_people_type_them(size):
    assert (
        packer.load(size, pieces="Pentominoes").identity()
        == packer.load("pentominoes-6x10").identity()
    )


def test_a_file_from_windows(write):
    write("p.toml", '\ufeffpieces = "Dominoes"\r\nframe = """\r\n  #\r\n  #  \r\n"""\r\n')
    assert packer.count("p.toml").raw == 1


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('frame = "2x2"\npieces = "pentominos2"', "line 2: unknown piece set 'pentominos2'"),
        (
            'frame = "2x2"\npieces = "dominoes"\n\nflip = false',
            "line 4: unknown key 'flip'; did you mean 'flips'?",
        ),
        (
            'frame = "2x2"\npieces = [\n"dominoes",\n{set = "pentominoes", only = ["Q"]},\n]',
            "line 4: unknown piece 'Q'",
        ),
        ('pieces = "dominoes"\nframe = """\n##\n#A\n"""', "line 4: '#' is mixed with 'A'"),
        (
            'pieces = "dominoes"\nframe = """\n##\n\n##\n"""',
            "line 4: a blank line inside a flat drawing",
        ),
        ('pieces = "dominoes"\nframe = "../.."', "line 2: the drawing has no cells"),
        ('pieces = "dominoes"\nframe = "# #/# #"', "line 2: the spaces may part two columns"),
        ('pieces = "dominoes"\nframe = " ##/##"', "line 2: the spaces before the first row"),
        ('pieces = "dominoes"\nframe = "AB?"', "line 2: `?` belongs to no sub-frame"),
        ('pieces = "dominoes"\nframe = "0x3"', "line 2: '0x3' has no cells"),
        ('pieces = "dominoes"\nframe = 6x10', "line 2: not a puzzle file in TOML"),
        (
            'pieces = "dominoes"\nframe = "100000x100000"',
            "line 2: too large: 10,000,000,000 cells; the limit is 100,000",
        ),
        ('frame = "2x2"\npieces = {set = "dominoes", count = -1}', "line 2: count must be"),
        ('frame = "2x2"\npieces = "dominoes"\ngaps = "yes"', "line 3: gaps must be true or false"),
        ('frame = "2x2"\npieces = "pentominoes"\nflips = false', "write 'one-sided pentominoes'"),
        ('frame = "2x2"\npieces = "pentominoes"\nrotations = false', "write 'fixed pentominoes'"),
        (
            'frame = "2x2"\npieces = {shape = "##", flips = true, rotations = false}',
            "leave the axis open",
        ),
        ('frame = "2x2"\npieces = ["dominoes", "fixed dominoes"]', "move differently"),
        ('frame = "2x2"\npieces = {set = "dominoes", in = "Q"}', "unknown sub-frame 'Q'"),
        (
            'frame = "2x2"\npieces = "dominoes"\nstart = "aa/a."',
            "line 3: 'a' at row 1, column 1 of start is no piece",
        ),
        ('frame = "2x2"\npieces = "dominoes"\nstart = "aa/bb"', "more copies of I"),
        ('frame = "2x2"\npieces = "dihexes"', 'need grid = "hex"'),
        (
            'frame = "##"\npieces = "dihexes"\ngrid = "hex"',
            "line 1: hexagons stand two columns apart",
        ),
        ('frame = "^^"\npieces = "diamonds"\ngrid = "triangle"', "line 1: ^ and v must alternate"),
        ('frame = "2x2"', "needs `pieces`"),
        (BASE + "max_gaps = 2\ngaps = false", "line 3: max_gaps allows gaps"),
        (BASE + 'matches = {R = "G"}', "line 3: matches has no effect without `colours`"),
        (BASE + 'colours = "RG"\nmatches = {R = "G"}', "line 4: matches has no effect, since no"),
        (
            'frame = "2x2"\npieces = {shape = "##", flips = true}\nflips = false',
            "flips = false has no effect",
        ),
        ('frame = "2x2"\npieces = {set = "dominoes", only = ["I", "i"]}', "names a piece twice"),
        ('frame = "AB"\npieces = {shape = "#", in = true}', "unknown sub-frame 'True'"),
        ('pieces = "dominoes"\nframe = """\n| # | # |\n|---|---|\n"""', "line 3: `|` ends a layer"),
        ('pieces = "dominoes"\nframe = """\n#|#|#\n#|.|#\n"""', "line 3: `|` ends a layer"),
        ('pieces = "dominoes"\nframe = "#/#||#/#"', "line 2: there is nothing between two `|`"),
        (BASE + "title = „Kiste“", "line 3: not a puzzle file in TOML: „ is a curly"),
        (BASE + 'title = "Box”\n', "line 3: not a puzzle file in TOML: ” is a curly"),
        (BASE + 'title = """\nBox\n”””\n\n', "line 5: not a puzzle file in TOML: ” is a curly"),
        (
            BASE + "gaps\u00a0= true",
            "line 3: not a puzzle file in TOML: this line holds a no-break",
        ),
        (BASE + "gaps = \u200btrue", "zero width space"),
        (b'title = "Gr\xfc\xdfe"', "line 1: this is not UTF-8"),
    ],
)
def test_refusals(cli, write, text, message):
    done = cli("count", write("p.toml", text))
    assert (done.status, done.out) == (2, "")
    assert done.err.startswith("Error: p.toml")
    assert message in done.err


@pytest.mark.parametrize("name", ["missing.toml", "tenyo-sx", ".", "6x10"])
def test_puzzles_that_are_not_there(cli, name):
    assert cli("count", name).status == 2


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"frame": "6x6", "pieces": "pentominoes"}, ["60", "36", "subset=True"]),
        ({"frame": "8x8", "pieces": "pentominoes"}, ["60", "64", "gaps=True"]),
        ({"frame": "3x3", "pieces": DOMINOES}, ["no choice of pieces"]),
        ({"frame": "14x15", "pieces": "hexominoes"}, ["chessboard"]),
        ({"frame": "10x10", "pieces": {"shape": "###/.#.", "count": "any"}}, ["chessboard"]),
        ({"frame": "10x10", "pieces": {"shape": "###/#..", "count": 25}}, ["stripe"]),
        ({"frame": "10x10", "pieces": {"shape": "####", "count": 25}}, ["stripe"]),
        ({"frame": "2x30", "pieces": "pentominoes"}, ["piece F fits nowhere"]),
        ({"frame": "#.###", "pieces": DOMINOES}, ["cell [0, 0]"]),
        ({"frame": "#..#/####/#..#/##..", "pieces": DOMINOES}, ["weights"]),
    ],
)
def test_impossible_puzzles_say_why(keys, words):
    found = packer.count(Puzzle(**keys))
    assert (found.raw, found.distinct) == (0, 0)
    assert all(word in found.reason for word in words)


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"frame": "PPP/PQP"}, ["letters P and Q", "2 sub-frames", "write a hole as `.`"]),
        ({"frame": "#|#|#"}, ["`|`", "cube grid"]),
        ({"frame": "#.#"}, ["the frame falls apart"]),
        ({"pieces": {"name": "fork", "shape": "#.#"}}, ["piece fork do not all touch"]),
        ({"pieces": {"name": "s", "shape": ".##/##."}, "flips": False}, ["s may not be mirrored"]),
        ({"pieces": {"name": "bar", "shape": "##"}, "rotations": False}, ["bar may not be turned"]),
        ({"colours": "chequered"}, ["matching colour"]),
        ({"start": "aa."}, ["1 piece in place"]),
        ({"frames": ["1x2", "1x2"], "frame": None, "pieces": {**DOMINOES, "in": 0}}, ["`in`"]),
    ],
)
def test_surprises(keys, words):
    (surprise,) = surprises(Puzzle(**{"frame": "3x3", "pieces": DOMINOES, **keys}))
    assert all(word in surprise for word in words)


@pytest.mark.parametrize("pieces", ["pentominoes", "one-sided pentominoes", "pentacubes"])
def test_ordinary_puzzles_hold_no_surprise(pieces):
    assert surprises(packer.load("6x10", pieces=pieces)) == []


def test_no_option_is_passed_over(write):
    cover = write("p.dlx", "a b\na\nb\n")
    for source in ("2x2", Puzzle(frame="2x2", pieces=DOMINOES), "pentominoes-6x10", cover):
        with pytest.raises(packer.InputError, match="problem= chooses among"):
            packer.load(source, problem=1, pieces="dominoes")
    with pytest.raises(packer.InputError, match="pieces: an exact-cover problem has no"):
        packer.load(cover, pieces="dominoes")


@pytest.mark.parametrize("name", ["p.txt", "p", "p.in", "p.csv"])
@pytest.mark.parametrize(
    "text", ["| two ways\na b | c\na c\nb\na b\n", "1 2 3 4\n1 2\n3 4\n1 3\n2 4\n1 2 3\n1\n"]
)
def test_dlx_text_under_any_name(write, name, text):
    assert packer.count(write(name, text)).raw == 2


def test_other_texts_are_not_taken_for_dlx(write):
    assert packer.count(write("p.toml.txt", 'frame = "1x2"\npieces = "dominoes"')).raw == 1
    assert packer.count(write("solved.txt", "1 2 3 4\n3 4 1 2\n2 1 4 3\n4 3 2 1\n")).raw == 1
    for drawing in ("####\n####\n", "AAB\nAAB\n", "# .\n. #\n"):
        with pytest.raises(packer.InputError, match="a bare drawing needs pieces="):
            packer.load(write("frame.txt", drawing))
    with pytest.raises(packer.InputError, match=r"nor is it DLX text \(line 3: "):
        packer.load(write("p.txt", "a b\na\nb z\n"))


def test_identities_are_those_that_stored_runs_are_tied_to():
    puzzle = Puzzle(
        frames=["2x3", "##?/###"],
        colours=["chequered", ""],
        start=["", "a../a.."],
        pieces=["trominoes", {"shape": "##", "colours": "B.", "count": [1, 3], "in": "B"}],
        use=[2, 5],
    )
    assert puzzle.identity() == "f1ea6ba776675bf73076348ad31dbcac8db2c5b183597a9e66c923d173fe3cf2"
