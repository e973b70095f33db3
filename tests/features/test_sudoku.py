"""Sudokus: their layouts, their answers, and long files of them."""

import json
import random
import shutil
import threading
import tracemalloc
from pathlib import Path

import pytest

import packer
from packer.features import sudoku as task
from packer.formats.sudoku_text import read_grids


def chunks(text, size):
    return [text[start : start + size] for start in range(0, len(text), size)]


def full_grid(box):
    side = box * box
    cells = [divmod(cell, side) for cell in range(side * side)]
    return [(row * box + row // box + column) % side + 1 for row, column in cells]


SOLVED = "".join(map(str, full_grid(3)))
GIVEN = "".join("." if n % 4 == 0 else digit for n, digit in enumerate(SOLVED))
ROWS = chunks(GIVEN, 9)
RULED = [" | ".join(map(" ".join, chunks(row, 3))) for row in ROWS]
EMPTY_ROW = GIVEN[:27] + "." * 9 + GIVEN[36:]
STORED = Path(__file__).parents[1] / "stored"


def banded(rows, rule):
    return "\n".join([rule, *rows[:3], rule, *rows[3:6], rule, *rows[6:], rule])


def cells_in(text):
    return [grid.cells for grid in read_grids(text.split("\n"))]


@pytest.mark.parametrize(
    "text",
    [
        GIVEN,
        GIVEN.replace(".", "0") + "\r",
        GIVEN.replace(".", "-"),
        f"# a comment\n{GIVEN}:1:{SOLVED}\n",
        f"quizzes,solutions\n{GIVEN},{SOLVED}",
        f'"solution";"grid"\n"{SOLVED}";"{GIVEN}"\n;',
        f"id,grid,level,date\n7,{GIVEN},hard,2020-02-02\n,,,",
        f"0000183b305c {GIVEN.replace('.', '0')}  1.2",
        f"Monday: {' '.join(ROWS)}",
        f"{GIVEN}  easy",
        ",".join(GIVEN).replace(".", ""),
        "Grid 01\n" + "\n".join(ROWS),
        "[Puzzle]\n" + "\n".join(ROWS) + "\nLevel: diabolical",
        "1)\n" + "\n".join(f"[{', '.join(row.replace('.', '0'))}]," for row in ROWS),
        "\n".join([*RULED[:3], "------+-------+------", *RULED[3:6], "", *RULED[6:]]),
        banded(RULED, "*-------*-------*"),
        banded(RULED, ".-------.-------."),
        banded(ROWS, "---------"),
        banded([row.replace(".", "-") for row in RULED], "+---+---+---+"),
        banded([f"║{row}║" for row in ROWS], "╠═════════╣"),
        "\n".join(",".join(row).replace(".", "") for row in ROWS),
        "\n".join(";".join(f"{cell}.0" for cell in row).replace("..0", "") + ";" for row in ROWS),
        "\n".join("\t".join(row).replace(".", "") for row in ROWS),
    ],
)
def test_layouts(text):
    assert cells_in(text) == [GIVEN]
    assert cells_in(f"{text}\n{text}") == [GIVEN, GIVEN]


def test_a_line_of_dashes_among_dashes_is_an_empty_row():
    text = "\n".join(chunks(EMPTY_ROW.replace(".", "-"), 9))
    assert cells_in(f"{text}\n\n{text}") == [EMPTY_ROW, EMPTY_ROW]


@pytest.mark.parametrize("solver", ["dlx", "sat"])
def test_none_unique_several(cli, write, solver):
    grids = ["\ufeff" + "." * 16, GIVEN, ".....4..3.....21", "1..1" + "." * 77]
    write("s.txt", "\r\n".join(grids))
    lines = cli("sudoku", "s.txt", "--solver", solver).out.splitlines()
    assert [line.split()[0] for line in lines] == ["several", "unique", "none", "none"]
    assert lines[1] == f"unique   {SOLVED}"
    assert "r1c1 and r1c4 both hold 1" in lines[3]
    counted = cli("sudoku", "s.txt", "--count", "--json", "--solver", solver).out.splitlines()
    assert [json.loads(line)["solutions"] for line in counted] == [288, 1, 0, 0]
    assert json.loads(counted[1]) == {"solutions": 1, "grid": SOLVED}


def test_sixteen_by_sixteen():
    digits = full_grid(4)
    solved = "".join("123456789ABCDEFG"[digit - 1] for digit in digits)
    given = "".join("." if n % 17 == 0 else digit for n, digit in enumerate(solved))
    numbers = ["0" if n % 17 == 0 else str(digit) for n, digit in enumerate(digits)]
    for text in (
        given,
        "\n".join(chunks(given, 16)),
        "\n".join(map(" ".join, chunks(numbers, 16))),
    ):
        assert [(answer.solutions, answer.grid) for answer in packer.sudoku(text)] == [(1, solved)]
    letters = given.translate(str.maketrans("123456789ABCDEFG", "ABCDEFGHIJKLMNOP"))
    assert cells_in("Large\n" + "\n".join(chunks(letters, 16))) == [letters]


@pytest.mark.parametrize("grids", [15, 16, 17])
def test_sixteen_small_grids_are_not_one_large(grids):
    assert len(cells_in("1...............\n" * grids)) == grids


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (f"{GIVEN}\n{GIVEN[1:]}", "line 2: this line has 80 cells"),
        (f"{GIVEN}\n{GIVEN[1:]},5", "line 2: this line has 80 cells"),
        (f"{GIVEN}\nfirst,{GIVEN[1:]},{SOLVED}", "line 2: this line has 80 cells"),
        (f"{GIVEN}\n{EMPTY_ROW[:33]},{SOLVED}", "line 2: this line has 33 cells"),
        (f"{GIVEN}\n{GIVEN[:7]}", "line 2: this line has 7 cells"),
        (f"{GIVEN}\n{GIVEN[:30]}oops{GIVEN[34:]}", "line 2: 'O' is no digit"),
        ("\n".join(ROWS[:8]), "ends after 8 of 9"),
        ("\n".join([*ROWS[:4], "unreadable", *ROWS[5:], *ROWS]), "ends after 4 of 9"),
        ("\n".join(row[1:] for row in ROWS), "line 1: this line has 8 cells"),
        (banded(ROWS, "." * 9).replace(".", "-"), "an empty row or a rule"),
        ("\n".join(map(",".join, ["." * 9, *ROWS] * 9)).replace(".", ""), "an empty row or"),
        ("x" + GIVEN[1:], "no digit"),
        ("Nothing here\n", "no grid"),
        (GIVEN.encode("utf-16"), "UTF-8"),
    ],
)
def test_refusals(cli, write, text, message):
    done = cli("sudoku", write("s.txt", text))
    assert (done.status, done.out) == (2, "")
    assert message in done.err


def random_grids(count):
    """Grids with few, many and wrong givens."""
    dice = random.Random(1)
    for _ in range(count):
        cells = [digit if dice.random() < 0.45 else "." for digit in SOLVED]
        if dice.random() < 0.3:
            cells[dice.randrange(81)] = dice.choice(SOLVED)
        yield "".join(cells)


def test_grids_solved_together_agree_with_grids_solved_alone(monkeypatch):
    grids = list(random_grids(100))
    with monkeypatch.context() as patch:
        patch.delattr(task, "_searched_answer")
        together = list(packer.sudoku("\n".join(grids), count=True))
    monkeypatch.setattr(task, "_QUICK_WORK", 1)
    alone = list(packer.sudoku("\n".join(grids), count=True))
    assert {0, 1, 2, 4} <= {answer.solutions for answer in together}
    for grid, one, other in zip(grids, together, alone, strict=True):
        assert (one.solutions, one.reason) == (other.solutions, other.reason)
        if one.solutions:
            assert all(given in (".", digit) for given, digit in zip(grid, one.grid))
            assert "." not in one.grid
            assert next(packer.sudoku(one.grid)).solutions == 1


def test_memory_does_not_grow_with_the_file(write, monkeypatch):
    monkeypatch.setattr(task, "_WAITING_BYTES", 1)
    list(packer.sudoku(GIVEN))
    write("s.txt", f"{GIVEN}\n" * 12_000)
    tracemalloc.start()
    try:
        assert sum(answer.solutions for answer in packer.sudoku("s.txt")) == 12_000
        assert tracemalloc.get_traced_memory()[1] < Path("s.txt").stat().st_size
    finally:
        tracemalloc.stop()


def stopped_run(text, folder):
    """The answers up to the first chance to stop."""
    stop = threading.Event()
    answers = []
    with pytest.raises(packer.Interrupted) as stopped:
        for answer in packer.sudoku(text, run=folder, stop=stop):
            answers.append(answer)
            stop.set()
    return answers, Path(stopped.value.run)


@pytest.mark.parametrize("folder", [True, "run"])
def test_a_stopped_run_goes_on_and_gives_all_answers(monkeypatch, folder):
    monkeypatch.setattr(task, "_BLOCK_GRIDS", 10)
    text = "\n".join(random_grids(30))
    expected = list(packer.sudoku(text))
    assert stopped_run(text, folder)[0] == expected[:10]
    answers, kept = stopped_run(text, folder)
    assert answers == expected[:20]

    with open(kept / "journal.txt", "a", encoding="utf-8") as journal:
        journal.write("[[what a kill left")
    solved = []
    quick_answers = task._quick_answers

    def watched(block, count):
        solved.extend(block)
        return quick_answers(block, count)

    monkeypatch.setattr(task, "_quick_answers", watched)
    assert list(packer.sudoku(text, run=folder)) == expected
    assert len(solved) == 10


def test_damaged_answers_are_worked_out_again(monkeypatch):
    monkeypatch.setattr(task, "_BLOCK_GRIDS", 10)
    text = "\n".join(random_grids(20))
    journal = stopped_run(text, "run")[1] / "journal.txt"
    journal.write_text(journal.read_text("utf-8").replace("1", "2"), "utf-8")
    assert list(packer.sudoku(text, run="run")) == list(packer.sudoku(text))


@pytest.mark.parametrize("folder", [True, "run"])
def test_a_run_of_format_1_goes_on(cli, write, folder):
    """It was stopped while it counted the third grid."""
    shutil.copytree(STORED / "sudoku", "run" if folder == "run" else "state/runs/492889ad8a82")
    write("s.txt", "\n".join([GIVEN, "1..1" + "." * 12, "." * 45 + SOLVED[45:], "." * 16]))
    named = ["--run", folder] if folder == "run" else []
    done = cli("sudoku", "s.txt", "--count", "--json", *named)
    assert "resuming" in done.err
    assert [json.loads(line)["solutions"] for line in done.out.splitlines()] == [1, 0, 632016, 288]
