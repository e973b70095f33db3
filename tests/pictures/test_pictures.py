"""Packings as SVG, PNG and terminal colours."""

import os
import re
from xml.etree import ElementTree

import pytest
from PIL import Image

import packer
from packer.pictures.colours import PALETTE, Colouring

SVG = "{http://www.w3.org/2000/svg}"
NASTY = "</title></script><script>document.title='run'</script> & \x1b[31m [bold]{{DATA}}"


def nasty_puzzle():
    return packer.Puzzle(
        title=NASTY, frame="2x2", pieces={"name": "<b>&</script>", "shape": "##", "count": 2}
    )


def test_neighbours_differ_in_colour():
    for packing in packer.solve("tenyo-six", limit=50):
        colours = Colouring(packing.model).of(packing.placements)
        owners = {cell: n for n, piece in enumerate(packing.pieces) for cell in piece.cells}
        for (row, column), owner in owners.items():
            for neighbour in ((row, column + 1), (row + 1, column)):
                other = owners.get(neighbour, owner)
                assert other == owner or colours[other] != colours[owner]


@pytest.mark.parametrize(
    "name", ["pentominoes-6x10", "soma", "tetrahexes-4x7", "hexiamonds-rhombus"]
)
def test_svg_and_png_show_every_piece(name):
    packer.solve(name, limit=2, out="p.svg")
    packer.solve(name, limit=2, out="p.png")
    named_paths = [path for path in ElementTree.parse("p.svg").iter(f"{SVG}path") if len(path)]
    names = [piece.name for piece in packer.load(name).pieces]
    assert sorted(path[0].text for path in named_paths) == sorted(names * 2)
    with Image.open("p.png") as image:
        shown = {"#" + bytes(colour).hex() for _, colour in image.getcolors(1 << 20)}
    assert {path.get("fill") for path in named_paths} <= shown & set(PALETTE)


def test_users_text_stays_text(cli, write):
    (packing,) = packer.solve(nasty_puzzle())
    tree = ElementTree.fromstring(packing._repr_svg_())
    assert tree[0].text == NASTY.replace("\x1b", " ")
    write("p.toml", 'title = "a\\u001b[2Jb [bold]"\nframe = "1x2"\npieces = "dominoes"')
    assert cli("count", "p.toml").out.startswith("a [2Jb [bold]\n")


@pytest.mark.skipif(not hasattr(os, "openpty"), reason="needs a terminal")
def test_colour_on_a_terminal(spawn):
    ours, theirs = os.openpty()
    colours = {"TERM": "xterm-256color", "COLORTERM": "truecolor", "NO_COLOR": ""}
    command = ["solve", "2x4", "--pieces", "dominoes,trominoes", "--gaps", "--subset", "--limit", 9]
    assert spawn(*command, stdout=theirs, env=colours).wait() == 0
    assert len(set(re.findall(rb"48;2;[\d;]+", os.read(ours, 1 << 16)))) >= 3
