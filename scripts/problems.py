"""Frames for the benchmark, and exact-cover problems as DLX text with shuffled options."""

import itertools
import random
import tempfile
from pathlib import Path

import packer


def text(primary: list[str], secondary: list[str], options: list[list[str]], seed: int) -> str:
    random.Random(seed).shuffle(options)
    return (
        "\n".join(map(" ".join, [primary + ["|"] * bool(secondary) + secondary, *options])) + "\n"
    )


def holed(rows: int, columns: int, *holes: tuple[int, int]) -> str:
    return "/".join("".join(".#"[(r, c) not in holes] for c in range(columns)) for r in range(rows))


def queens(size: int, seed: int) -> str:
    lines, diagonals = range(size), range(2 * size - 1)
    options = [
        [f"r{r}", f"c{c}", f"a{r + c}", f"b{r - c + size - 1}"] for r in lines for c in lines
    ]
    return text(
        [f"{k}{n}" for k in "rc" for n in lines],
        [f"{k}{n}" for k in "ab" for n in diagonals],
        options,
        seed,
    )


def langford(size: int, seed: int) -> str:
    options = [
        [f"d{d}", f"s{s}", f"s{s + d + 1}"]
        for d in range(1, size + 1)
        for s in range(2 * size - d - 1)
    ]
    return text(
        [f"d{d + 1}" for d in range(size)] + [f"s{s}" for s in range(2 * size)], [], options, seed
    )


def exported(puzzle: packer.Puzzle | str, seed: int) -> str:
    with tempfile.TemporaryDirectory() as folder:
        packer.export(puzzle, out=Path(folder) / "puzzle.dlx")
        header, *options = (Path(folder) / "puzzle.dlx").read_text("utf-8").splitlines()
    return text(header.split(), [], [option.split() for option in options], seed)


def sudoku(box: int, givens: int, seed: int) -> str:
    """Some cells of a shuffled full grid."""
    dice, side = random.Random(seed), box * box
    rows, columns = (
        [
            band * box + n
            for band in dice.sample(range(box), box)
            for n in dice.sample(range(box), box)
        ]
        for _ in "rc"
    )
    cells = list(itertools.product(range(side), repeat=2))
    given = {
        (r, c): (rows[r] * box + rows[r] // box + columns[c]) % side
        for r, c in dice.sample(cells, givens)
    }
    options = [
        [f"p{r}-{c}", f"r{r}-{d}", f"c{c}-{d}", f"b{r // box * box + c // box}-{d}"]
        for r, c in cells
        for d in ([given[r, c]] if (r, c) in given else range(side))
    ]
    return text([f"{kind}{a}-{b}" for kind in "prcb" for a, b in cells], [], options, seed)


def word_squares(words: int, seed: int) -> str:
    """Random words of five letters across and down a 5x5 square, whose cells are coloured items."""
    dice = random.Random(seed)
    lexicon = sorted({"".join(dice.choices("abcdef", k=5)) for _ in range(words)})
    slots = {
        f"{way}{n}": [f"x{n}{k}" if way == "r" else f"x{k}{n}" for k in range(5)]
        for way in "rc"
        for n in range(5)
    }
    options = [
        [slot, *map("{}:{}".format, cells, word)]
        for slot, cells in slots.items()
        for word in lexicon
    ]
    return text(list(slots), [f"x{r}{c}" for r in range(5) for c in range(5)], options, seed)


def tetromino_copies(seed: int) -> str:
    return exported(packer.Puzzle(frame="5x8", pieces={"set": "tetrominoes", "count": 2}), seed)


def planted(items: int, decoys: int, seed: int) -> str:
    """Random triples, with one cover planted among them."""
    dice = random.Random(seed)
    options = [[n, n + 1, n + 2] for n in range(0, items, 3)]
    options += [dice.sample(range(items), 3) for _ in range(decoys)]
    return text(
        [f"i{n}" for n in range(items)], [], [[f"i{n}" for n in option] for option in options], seed
    )
