"""The text in pictures, and the marks on the pieces of a start."""

from pathlib import Path

import pytest
from PIL import Image

import packer

DOMINOES = {"title": "Three dominoes", "frame": "2x3", "pieces": {"set": "dominoes", "count": 3}}


def test_captions_can_be_left_out():
    puzzle = packer.Puzzle(**DOMINOES)
    for suffix in ("svg", "png", "html"):
        packer.solve(puzzle, out=f"with.{suffix}")
        packer.solve(puzzle, out=f"without.{suffix}", captions=False)
    assert Path("with.svg").read_text("utf-8").count("<text") == 3
    assert "<text" not in Path("without.svg").read_text("utf-8")
    assert Image.open("without.png").height < Image.open("with.png").height
    assert "<h1>" in Path("with.html").read_text("utf-8")
    assert "<h1 hidden>" in Path("without.html").read_text("utf-8")


@pytest.mark.parametrize("command", [["solve", "soma"], ["draw", "soma", "one.jsonl"]])
def test_no_captions_needs_a_picture(cli, command):
    packer.solve("soma", limit=1, out="one.jsonl")
    assert cli(*command, "--no-captions", "--out", "x.svg").status == 0
    assert "<text" not in Path("x.svg").read_text("utf-8")
    refused = cli(*command, "--no-captions")
    assert refused.status == 2 and "--no-captions" in refused.err


def test_each_cell_of_the_start_has_a_dot():
    def dots(**keys):
        picture = next(packer.solve(packer.Puzzle(**DOMINOES, **keys)))._repr_svg_()
        return picture.count("<circle")

    assert (dots(), dots(start="A/A"), dots(start="AB/AB")) == (0, 2, 4)
