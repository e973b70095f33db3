"""`solve` and `lists` destroy nothing that is not their own earlier output."""

from pathlib import Path

import pytest

import packer

PUZZLE = 'frames = ["2x2", "2x3"]\npieces = {set = "dominoes", count = 5}'


def test_solve_keeps_its_inputs(cli, write):
    write("frame.txt", "##\n")
    assert cli("solve", "frame.txt", "--pieces", "dominoes", "--out", "frame.txt").status == 2
    write("p.toml", PUZZLE)
    write("sets.txt", "I I | I I I\n")
    assert cli("solve", "p.toml", "--partitions", "sets.txt", "--out", "./sets.txt").status == 2
    assert [Path(name).read_text("utf-8") for name in ("frame.txt", "sets.txt")] == [
        "##\n",
        "I I | I I I\n",
    ]


@pytest.mark.parametrize("name", ["old.txt", "old.jsonl", "old.svg"])
def test_a_solve_that_finds_nothing_keeps_the_old_file(cli, write, name):
    assert cli("solve", "3x3", "--pieces", "dominoes", "--out", write(name, "old")).status == 1
    assert Path(name).read_text("utf-8") == "old"


@pytest.mark.parametrize("name", ["manifest.json", "1-A.txt"])
def test_lists_leaves_a_strangers_files(cli, write, name):
    write(name, '{"name": "a web app"}')
    done = cli("lists", write("p.toml", PUZZLE), "--out", ".")
    assert (done.status, Path(name).read_text("utf-8")) == (2, '{"name": "a web app"}')
    assert not Path("2-B.txt").exists()


def test_lists_replaces_its_own(write):
    packer.lists("3x5", pieces="pentominoes", out="lists")
    packer.lists(write("p.toml", PUZZLE), out="lists")
    assert packer.combine("lists").partitions == 1
