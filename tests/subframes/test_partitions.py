"""`combine` shows its lines, and `solve --partitions` packs them."""

import contextlib
import itertools
import json
from pathlib import Path

import pytest
import reference
from runs.test_runs import stop_after

import packer
from packer import Puzzle
from packer.subframes import given

BOXES = Puzzle(frames=["3x5", "4x5", "5x3"], pieces="one-sided pentominoes", subset=True)
TWO_BOXES = Puzzle(frames=["2x4", "3x4"], pieces=[{"set": "tetrominoes", "count": [0, 2]}])


@pytest.fixture
def pairs(write):
    return write("a.txt", "1 2\n3 4\n1 3\n2 4\n1 4\n"), write("b.txt", "4 3\n2 3\n")


def test_the_sets_follow_the_order_of_the_lists(cli, pairs):
    first, second = pairs
    lines = cli("combine", second, first, "--all", "--json").out.splitlines()
    expected = [[["2", "3"], ["1", "4"]], [["3", "4"], ["1", "2"]]]
    assert sorted(json.loads(line)["sets"] for line in lines) == expected
    assert sorted(cli("combine", first, second, "--all").out.splitlines()) == [
        "1 2 | 3 4",
        "1 4 | 2 3",
    ]
    assert sorted(each.sets for each in packer.combine(second, first, all=True)) == expected


def test_a_list_that_is_used_twice_keeps_its_places(write):
    twice, once = write("a.txt", "1 2\n3 4\n"), write("b.txt", "5\n")
    (found,) = packer.combine(twice, once, twice, all=True)
    assert found.sets == [["1", "2"], ["5"], ["3", "4"]]


def test_limits_and_statuses(cli, pairs):
    assert len(cli("combine", *pairs, "--limit", 1).out.splitlines()) == 1
    assert packer.combine(*pairs, out="p.txt") == 2
    assert cli("combine", "b.txt", "b.txt", "--out", "p.txt").status == 1
    assert len(Path("p.txt").read_text("utf-8").splitlines()) == 2
    for wrong in (["--limit", 0], ["--all", "--limit", 1], ["--out", "p.png"], ["--out", "a.txt"]):
        assert cli("combine", *pairs, *wrong).status == 2


@pytest.mark.parametrize("seed", range(40))
def test_the_steps_give_every_class_once(seed, monkeypatch):
    """With whole lists, and with each set counted by itself."""
    keys, symmetry, (raw, distinct, _) = reference.random_puzzle(seed)
    puzzle, name = Puzzle(**keys), ["p.txt", "p.jsonl"][seed % 2]
    packer.lists(puzzle, out="lists", symmetry=symmetry)
    if not packer.combine("lists", out=name):
        assert raw == 0
        return
    if seed % 3 == 0:
        monkeypatch.setattr(given, "_WORK_PER_GIVEN_SET", 0)
    options = {"partitions": name, "symmetry": symmetry}
    assert packer.solve(puzzle, out="s.jsonl", **options) == distinct, keys
    report = packer.verify(puzzle, "s.jsonl", symmetry=symmetry)
    assert (report.faults, report.distinct) == ([], distinct), keys
    assert packer.solve(puzzle, out="raw.jsonl", raw=True, **options) == raw, keys
    assert packer.verify(puzzle, "raw.jsonl").ok


def test_a_partition_is_packed_even_if_its_mirror_image_is_the_lesser(write):
    puzzle = Puzzle(frames=["2x4", "4x3"], pieces={"set": "one-sided tetrominoes", "count": [0, 2]})
    packer.lists(puzzle, out="lists")
    partitions = list(packer.combine("lists", all=True))
    assert any("L'" in itertools.chain(*each.sets) for each in partitions)
    for partition in partitions:
        write("p.jsonl", json.dumps(partition.as_json()))
        packing = next(packer.solve(puzzle, partitions="p.jsonl"))
        sets = [sorted(piece.name for piece in packing.pieces if piece.frame == n) for n in (0, 1)]
        assert sets == [sorted(each) for each in partition.sets]


@pytest.mark.parametrize(
    "order", list(itertools.permutations(["1-A.txt", "1-A.txt", "2-B.txt"]))[:4]
)
def test_lists_may_have_been_combined_in_any_order(order):
    packer.lists(BOXES, out=".")
    packer.combine(order, subset=True, out="p.txt")
    found = packer.solve(BOXES, partitions="p.txt", out="s.jsonl")
    assert found == packer.count(BOXES).distinct > 0


@pytest.mark.parametrize(
    "text",
    [
        "L L | I O O\n",
        "\ufeff# a note\r\n\r\nL, L|O O I\r\nL L | O I O\r\n",
        "2 2 | 1 3 3",
        '{"sets": [["L", "L"], ["O", "I", "O"]]}',
        '{"sets": [[2, 2], [1, 3, 3]]}',
    ],
)
def test_partitions_as_people_write_them(write, text):
    (packing,) = packer.solve(TWO_BOXES, partitions=write("p.txt", text))
    assert sorted(piece.name for piece in packing.pieces) == ["I", "L", "L", "O", "O"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "there is no partition"),
        ("L L | I O O\nL L\n", "line 2: one set for each of 2 sub-frames"),
        ("L L | I O O\nL L | I O Q\n", "line 2: 'Q' is none of the puzzle's pieces"),
        ("L L | L O O\n", "line 1: this partition uses L 3 times"),
        ("L L | I O O\nL | I O O\n", "line 2: set 1 has the wrong area"),
        ('{"pieces": []}', "line 1: a partition is needed"),
    ],
)
def test_refusals(write, text, message):
    with pytest.raises(packer.InputError, match=message):
        list(packer.solve(TWO_BOXES, partitions=write("p.txt", text)))


def test_a_partition_that_cannot_be_packed_is_named(write, caplog):
    caplog.set_level("INFO", "packer")
    write("p.txt", "L L | I O O\nS T | I O O\n")
    assert len(list(packer.solve(TWO_BOXES, partitions="p.txt"))) == 1
    assert "cannot be packed: 1; the first is on line 2" in caplog.text


def test_a_sub_frame_too_large_to_list_is_packed_all_the_same(write):
    puzzle = Puzzle(frames=["7x7", "1x7"], pieces="heptominoes", subset=True)
    bar, packing = "S001", next(packer.solve(puzzle, solver="beam", limit=1))
    write(
        "p.txt", " ".join(piece.name for piece in packing.pieces if piece.frame == 0) + f" | {bar}"
    )
    assert packer.solve(puzzle, partitions="p.txt", out="s.jsonl", memory="4M") >= 1
    assert packer.verify(puzzle, "s.jsonl").ok


def test_both_steps_can_be_stopped_anywhere():
    def until_done(function, *arguments, **options):
        for checks in itertools.count(1, 2):
            with contextlib.suppress(packer.Interrupted):
                return function(*arguments, **options, stop=stop_after(checks), jobs=1)
        raise AssertionError

    expected = packer.count(BOXES)
    packer.lists(BOXES, out="lists")
    assert until_done(packer.combine, "lists", out="p.txt", run="first") == expected.partitions
    until_done(packer.solve, BOXES, partitions="p.txt", out="s.jsonl", run="second")
    report = packer.verify(BOXES, "s.jsonl")
    assert (report.ok, report.distinct) == (True, expected.distinct)
