"""Sudokus of other sizes and kinds: what a file says about its rules is obeyed, or refused."""

import itertools
import random

import pytest

import packer
from features.test_sudoku import GIVEN, ROWS, SOLVED, chunks
from packer.features import sudoku as task
from packer.formats.sudoku_grids import SYMBOLS
from packer.formats.sudoku_text import read_grids

EMPTY = "....\n....\n....\n...."
REGIONS = "1112\n1222\n3334\n3444"
BOXES = "1122112233443344"


def brute_force(regions, diagonal, cells="." * 16):
    """The solutions of a 4x4 grid."""
    houses = [range(column, 16, 4) for column in range(4)]
    houses += [[cell for cell in range(16) if regions[cell] == mark] for mark in set(regions)]
    if diagonal:
        houses += [(0, 5, 10, 15), (3, 6, 9, 12)]
    rows = list(map("".join, itertools.permutations("1234")))
    grids = [""]
    for _ in range(4):
        longer = (grid + row for grid in grids for row in rows)
        grids = [
            grid
            for grid in longer
            if all(given in (".", digit) for given, digit in zip(cells, grid))
            and all(is_without_repeats(grid, house) for house in houses)
        ]
    return grids


def is_without_repeats(grid, house):
    digits = [grid[cell] for cell in house if cell < len(grid)]
    return len(set(digits)) == len(digits)


ONE_LINE = REGIONS.replace("\n", "")
CLASSIC, DIAGONAL = 288, len(brute_force(BOXES, True))
JIGSAW, BOTH = len(brute_force(ONE_LINE, False)), len(brute_force(ONE_LINE, True))


def counts(text, **options):
    return [answer.solutions for answer in packer.sudoku(f"{text}\n", count=True, **options)]


def test_one_note_says_that_words_were_taken_for_a_rule(caplog):
    with caplog.at_level("INFO", "packer"):
        counts(f"{EMPTY}\nSudoku X\n{EMPTY}\n\n{EMPTY}")
    assert caplog.text.count("diagonal:") == 1
    assert "line 6" in caplog.text


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (f"Sudoku X\n{EMPTY}\n\n{EMPTY}", [DIAGONAL, DIAGONAL]),
        (f"# X-Sudoku\nGrid 1\n{EMPTY}\nGrid 2\n{EMPTY}", [DIAGONAL, DIAGONAL]),
        (f"Normal sudoku rules, and both main diagonals\n{EMPTY}", [DIAGONAL]),
        (f"No diagonal may repeat a digit\n{EMPTY}", [DIAGONAL]),
        (f"Each main diagonal has 1 to 4. Level: 0\n{EMPTY}", [DIAGONAL]),
        (f"{EMPTY}\nRules: the diagonals too", [DIAGONAL]),
        (f"{EMPTY}\nVariant: X\n{EMPTY}\nClassic\n{EMPTY}", [CLASSIC, DIAGONAL, CLASSIC]),
        (f"{'.' * 16},diagonal\n{'.' * 16},easy", [DIAGONAL, CLASSIC]),
        (f'{{"grid": "{"." * 16}", "diagonal": true, "antiknight": false}}', [DIAGONAL]),
        (f"# diagonal symmetry; needs an X-Wing\n{EMPTY}", [CLASSIC]),
        (f"Symmetry: diagonal\n# from https://example.org/killer\n{EMPTY}", [CLASSIC]),
        (f"No diagonals\nVariant: standard\nLevel: killer\n{EMPTY}", [CLASSIC]),
        (f"# non-diagonal, with the givens in a diagonal pattern\n{EMPTY}", [CLASSIC]),
        (f"This is not a diagonal sudoku.\nNo diagonal constraint\n{EMPTY}", [CLASSIC]),
        (f"Sudoku (X)\n{EMPTY}", [DIAGONAL]),
        (f"{EMPTY}\n\n{REGIONS}", [JIGSAW]),
        (f"{REGIONS}\n\n{EMPTY}\n\n{REGIONS}\n\n{EMPTY}", [JIGSAW, JIGSAW]),
        (f"{EMPTY}\nRegions:\n{REGIONS.translate(str.maketrans('1234', 'rgby'))}", [JIGSAW]),
        (f"{EMPTY}\n{REGIONS.translate(str.maketrans('1234', '0123'))}", [JIGSAW]),
        (f"{'.' * 16} {ONE_LINE}\n{ONE_LINE},{'.' * 16}", [JIGSAW, JIGSAW]),
        (f"{'.' * 16}\n{ONE_LINE}", [JIGSAW]),
        (f"{'.' * 16}\n{ONE_LINE.translate(str.maketrans('1234', 'wxyz'))}", [JIGSAW]),
        (f"{EMPTY}\nJigsaw\n{EMPTY}\n\n{REGIONS}", [CLASSIC, JIGSAW]),
        (f"Jigsaw Sudoku X\n{EMPTY}\n\n{REGIONS}", [BOTH]),
    ],
)
def test_stated_rules_are_obeyed(text, expected):
    assert len({CLASSIC, DIAGONAL, JIGSAW}) == 3 and BOTH not in (DIAGONAL, JIGSAW)
    assert counts(text) == expected


@pytest.mark.parametrize("seed", range(12))
def test_variants_agree_with_brute_force(write, monkeypatch, seed):
    dice = random.Random(seed)
    regions, diagonal = dice.choice([ONE_LINE, BOXES]), dice.random() < 0.5
    cells = "".join(dice.choice("1234") if dice.random() < 0.12 else "." for _ in range(16))
    expected = brute_force(regions, diagonal, cells)
    text = "\n".join(["# diagonal" * diagonal, *chunks(cells + regions, 4)])
    assert packer.count(write("s.txt", text)).raw == len(expected)
    for work in (task._QUICK_WORK, 1):
        monkeypatch.setattr(task, "_QUICK_WORK", work)
        (answer,) = packer.sudoku("s.txt", count=True)
        assert answer.solutions == len(expected)
        assert answer.grid in (expected or [None])


def test_the_option_makes_every_grid_diagonal(cli, write):
    write("s.txt", f"{EMPTY}\n\n1...\n....\n....\n...1")
    first, second = cli("sudoku", "s.txt", "--diagonal", "--count").out.splitlines()
    assert first.endswith(f" {DIAGONAL}")
    assert "r1c1 and r4c4 both hold 1" in second


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (f"Killer Sudoku\n{EMPTY}", "line 1: .* killer"),
        (f"{EMPTY}\ncage 7: r1c1 r1c2", "line 5: .* killer"),
        (f"{GIVEN} # Windoku", "windoku"),
        (f"// Hyper-Sudoku\n{GIVEN}", "windoku"),
        (f"Anti-Knight Sudoku X\n{GIVEN}", "anti-knight"),
        (f"# no knight's move repeats a digit\n{GIVEN}", "anti-knight"),
        (f"Non-consecutive\n{GIVEN}", "consecutive"),
        (f"Digits differ on the main diagonal\n{GIVEN}", "one diagonal"),
        (f"Variant: Battenburg\n{GIVEN}", "battenburg"),
        (f"grid,diagonal\n{GIVEN},0", "a column"),
        (f"{EMPTY}\n\naabb\nccdd\neeff\ngghh", "killer's cages"),
        (f"Jigsaw\n{EMPTY}", "line 2: this grid is a jigsaw, and has no regions"),
        (f"{EMPTY}\n\n{REGIONS}\n\n{EMPTY}", "has no regions"),
        (f"{EMPTY}\n\n{EMPTY}\n\n{REGIONS}", "follow several grids"),
        (f"{EMPTY}\n\n{REGIONS.replace('1222', '1122')}", "line 6: .* region 1 has 5 cells"),
        (REGIONS, "no grid of givens"),
        ("...|.\n.|.|..\n..|.|.\n.|...", "draw a jigsaw"),
        ("1....\n" * 5, "5x5 can have no boxes"),
        (f"Sudoku X\n{EMPTY}\nSudoku\n{EMPTY}", "line 6: an earlier grid is diagonal"),
        (f"{GIVEN}\n{GIVEN}\n# diagonal", "line 3: this rule follows several grids"),
        ("1" + "." * 25 + "\n", "26 cells"),
    ],
)
def test_other_rules_and_doubts_are_refused_by_name(text, message):
    with pytest.raises(packer.InputError, match=message):
        packer.sudoku(f"{text}\n")


@pytest.mark.parametrize("marks", ["123456789", "abcdefghi", "012345678"])
def test_a_large_jigsaw_in_each_layout(marks):
    """Its regions are the boxes, moved one column on."""
    regions = "".join(
        marks[row // 3 * 3 + (column + 1) % 9 // 3] for row in range(9) for column in range(9)
    )
    rows = "\n".join([*ROWS, "", *map(" ".join, chunks(regions, 9))])
    for text in (f"{GIVEN}\n{regions}", f"7,{regions},{GIVEN},{SOLVED}", rows):
        (givens,) = read_grids(text.split("\n"))
        assert givens.cells == GIVEN
        assert givens.regions[:18] == "112223331" * 2


def full_grid(height, width):
    side = height * width
    return [
        (row % height * width + row // height + column) % side + 1
        for row in range(side)
        for column in range(side)
    ]


@pytest.mark.parametrize(
    ("height", "width"),
    [(2, 2), (2, 3), (2, 4), (3, 3), (2, 5), (3, 4), (3, 5), (4, 4), (4, 5), (5, 5)],
)
def test_sizes_and_their_layouts(height, width):
    side = height * width
    digits = full_grid(height, width)
    solved = "".join(SYMBOLS[digit - 1] for digit in digits)
    # Every third row has a blank, and so have the last cells of the first and the last row.
    blanks = {*range(1, side * side, 3 * side + 1), side - 1, side * side - 1}

    def written(cell, blank, between):
        cells = [blank if n in blanks else cell(digit) for n, digit in enumerate(digits)]
        return "\n".join(map(between.join, chunks(cells, side)))

    def symbol(digit):
        return SYMBOLS[digit - 1]

    for text in (
        written(symbol, ".", ""),
        written(symbol, "0", ""),
        written(symbol, ".", "").replace("\n", ""),
        written(symbol, "_", " "),
        written("{:02}".format, "__", " "),
        written("{:2}".format, "..", " "),
        written(str, "", ","),
    ):
        answers = packer.sudoku(f"{text}\n")
        assert [(each.solutions, each.grid) for each in answers] == [(1, solved)], text


def test_tall_boxes_are_taken_from_bars_bands_or_words():
    solved = "".join(map(str, full_grid(3, 2)))
    rows = chunks(f".{solved[1:]}", 6)
    for text in (
        "\n".join("|".join(chunks(row, 2)) for row in rows),
        "\n".join([*rows[:3], "------", *rows[3:]]),
        "\n".join(["Boxes of 3 rows by 2 columns", *rows]),
    ):
        assert [answer.grid for answer in packer.sudoku(text)] == [solved]
    assert counts("\n".join(rows)) == [0]


def test_a_square_of_0_and_1_stays_a_matrix(write):
    rows = [[int(row == column) for column in range(6)] for row in range(6)]
    text = "\n".join(["# a matrix", *(" ".join(map(str, row)) for row in rows)])
    assert packer.load(write("m.txt", text)).option_count == 6
