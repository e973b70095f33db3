"""DLX text as Knuth's programs read it, in both directions."""

import re
from pathlib import Path

import pytest
from cover.test_exact_cover import random_problem
from solving.test_random_puzzles import random_puzzle

import packer
from packer import ExactCover


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("p q[0]\np\n", 0),
        ("p q[1] q\np q\n", 0),
        ("p[2]\np\np\np\n", 3),
        ("p q[0:2]\np\n", 1),
        ("p q |r s\np r\nq r\nq s\n", 1),
        ("p q| r\np r\nq r\nq\n", 1),
        ("p 2|q|r\np r\nq r\nq\nq\n", 1),
        ("p \\\n | r\np r\n", 1),
        ("p\n| a comment is not continued \\\np\n", 1),
    ],
)
def test_reading(write, text, count):
    assert packer.count(write("p.dlx", text)).raw == count


def strict_items(path):
    """The words of the item line, after checking the whole file by the rules of DLX3."""
    lines = [line.split() for line in Path(path).read_bytes().splitlines()]
    items, *options = [words for words in lines if not words[0].startswith(b"|")]
    bar = items.index(b"|") if b"|" in items else len(items)
    primary = []
    for word in items[:bar]:
        low, high, name = re.fullmatch(
            rb"(?:(?:(\d{1,7}):)?(\d{1,7})\|)?([^:|]{1,8})", word
        ).groups()
        assert int(high or 1) >= max(int(low or 1), 1)
        primary.append(name)
    secondary = items[bar + 1 :]
    assert all(re.fullmatch(rb"[^:|]{1,8}", name) for name in secondary)
    assert len({*primary, *secondary}) == len(primary) + len(secondary)
    for option in options:
        assert set(option) & set(primary)
        for word in option:
            assert word in primary or re.sub(rb":.$", b"", word) in secondary
    return b" ".join(items).decode().split()


def exported_count(problem):
    packer.export(problem, out="p.dlx")
    strict_items("p.dlx")
    return packer.count("p.dlx").raw


@pytest.mark.parametrize("seed", range(60))
def test_random_problems_read_back(seed):
    problem, solutions = random_problem(seed)
    assert exported_count(problem) == len(solutions)


@pytest.mark.parametrize("seed", range(60))
def test_random_puzzles_read_back(seed):
    keys, _, (raw, _, _) = random_puzzle(seed)
    assert exported_count(packer.Puzzle(**keys)) == raw


@pytest.mark.parametrize(
    ("problem", "count"),
    [
        (lambda: packer.Puzzle(frame="1x4", pieces={"set": "dominoes", "count": 5}), 0),
        (lambda: packer.load("1x2", pieces="trominoes", gaps=True), 0),
        (lambda: packer.load("1x2", pieces="trominoes", gaps=True, subset=True), 1),
        (lambda: ExactCover([]), 1),
        (lambda: ExactCover([], secondary="x"), 1),
        (lambda: ExactCover([["a"], ["a", "b"]], multiplicities={"b": 0}), 1),
        (lambda: ExactCover([["a"], ["a"]], multiplicities={"a": (0, 10**8)}), 4),
        (lambda: ExactCover([["a"], ["a"]], multiplicities={"a": 10**8}), 0),
        (lambda: ExactCover([[1, "1", "", "//", "a\\", "a b", "i1", "ééééé", "long name\\"]]), 1),
        (lambda: ExactCover([[n, (-n, n)] for n in range(1, 200)], range(-199, 0)), 1),
    ],
)
def test_odd_problems_read_back(problem, count):
    assert exported_count(problem()) == count


def test_legal_names_are_kept_and_the_others_explained():
    options = [["v[1],é", ("row", 10), "x:red"], ["eight678", "x:b"]]
    packer.export(ExactCover(options, secondary="x"), out="p.dlx")
    assert Path("p.dlx").read_text("utf-8").splitlines() == [
        "| i1 = ('row', 10)",
        "| colour 0 = red",
        "v[1],é i1 eight678 | x",
        "v[1],é i1 x:0",
        "eight678 x:b",
    ]


@pytest.mark.parametrize(
    ("keys", "count"),
    [
        ({"frame": "2x3", "pieces": {"set": "dominoes", "count": "any"}}, 3),
        ({"frame": "2x2", "pieces": "dominoes", "gaps": True, "subset": True}, 5),
        ({"frame": "2x2", "pieces": {"set": "dominoes", "count": "any"}, "gaps": True}, 7),
    ],
)
def test_optional_pieces_need_no_multiplicities(keys, count):
    assert exported_count(packer.Puzzle(**keys)) == count
    assert not [word for word in strict_items("p.dlx") if re.search(r"\d\|", word)]


def test_too_many_colours_on_one_item_are_refused():
    problem = ExactCover([["a", ("x", n)] for n in range(100)], secondary="x")
    with pytest.raises(packer.InputError, match="x has 100"):
        packer.export(problem, out="p.dlx")
