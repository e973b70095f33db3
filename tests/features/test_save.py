"""`packer.save` keeps all of a file that is not the puzzle's keys."""

import gzip
from pathlib import Path
from xml.etree import ElementTree

import pytest

import packer

TOML = '''\
# From my notebook
title = 'A # is no comment here'   # but this is
frame = """
####
# is no comment either
"""
gaps = true  # for now

pieces = [
    # the small ones
    "dominoes",  # just one
    {name = "bar", shape = "###", count = 2},  # two of these
    {name = "dot", shape = "#"},
]
'''.replace("# is no comment either", "#.##")
TABLES = """\
frame = "2x4"

# the first
[[pieces]]
shape = "##"  # a domino
count = 2

[[pieces]]  # the second
shape = "2x2"
"""
XML = """<?xml version="1.0"?>
<puzzle version="2"><gridType type="0"/>
<colors><color red="1" green="2" blue="3"/><color red="4" green="5" blue="6"/></colors>
<shapes>
<voxel x="3" y="1" z="1" type="0" name="bar" weight="7">##_</voxel>
<voxel x="1" y="1" z="1" type="0">#2</voxel>
<voxel x="3" y="1" z="1" type="0" name="tray">#2##</voxel>
<voxel x="2" y="2" z="1" type="0" name="spare">###_</voxel>
</shapes>
<problems>
<problem name="one" state="0"><shapes><shape id="0" count="1"/><shape id="1" count="1"/>
<shape id="3" count="0"/></shapes><result id="2"/>
<bitmap><pair piece="1" result="1"/><pair piece="0" result="1"/></bitmap></problem>
<problem name="two" state="2" assemblies="1" solutions="0" time="9">
<shapes><shape id="1" count="3"/></shapes><result id="2"/>
<bitmap><pair piece="1" result="1"/></bitmap>
<solutions><solution><assembly>0 0 0 0 1 0 0 0 2 0 0 0</assembly></solution></solutions></problem>
</problems><comment>Caf\xe9 &amp; more</comment></puzzle>"""


def comments(text):
    return {line.rpartition("# ")[2] for line in text.splitlines() if "# " in line}


def test_only_the_changed_key_is_written_anew(write):
    file = write("p.toml", TOML)
    packer.save(packer.load(file), file)
    assert Path(file).read_text("utf-8") == TOML
    packer.save(packer.load(file, frame="###\n#.#\n"), file)
    assert Path(file).read_text("utf-8") == TOML.replace("####\n#.##", "###\n#.#")


@pytest.mark.parametrize("text", [TOML, TABLES, TOML.replace("\n", "\r\n")])
@pytest.mark.parametrize(
    "change",
    [
        lambda keys: {"gaps": None, "rules": ["touch-rim"]},
        lambda keys: {"pieces": keys["pieces"][1:]},
        lambda keys: {"pieces": [{"shape": "##\n#.\n"}, *keys["pieces"], "tetrominoes"]},
        lambda keys: {"pieces": [keys["pieces"][0], {**keys["pieces"][1], "count": [0, "any"]}]},
        lambda keys: {"pieces": "pentominoes"},
        lambda keys: {"frame": None, "frames": ["2x2", "##\n#.\n"]},
    ],
)
def test_no_change_loses_a_comment(write, text, change):
    file = write("p.toml", text)
    keys = packer.load(file).keys
    puzzle = packer.Puzzle(**{**keys, **change(keys)})
    packer.save(puzzle, file)
    saved = Path(file).read_bytes().decode()
    assert packer.load(file).identity() == puzzle.identity()
    assert comments(saved) == comments(text)
    assert saved.count("\r\n") == (saved.count("\n") if "\r" in text else 0)


@pytest.mark.parametrize(
    "title", ["\nb\n", "\x1b[0m\x7f", '\n"""a\\\n"', "a\r\nb\rc", 'x\n""', "é # \t'"]
)
def test_any_text_reads_back(write, title):
    for file in "new.toml", write("p.toml", TOML):
        packer.save(packer.load("soma", title=title), file)
        assert packer.load(file).title == title


def test_a_file_that_is_no_toml_is_left_alone(write):
    with pytest.raises(packer.InputError, match="left as it is"):
        packer.save(packer.load("soma"), write("p.toml", "my notes"))
    assert Path("p.toml").read_text("utf-8") == "my notes"


def tree(file):
    return ElementTree.fromstring(gzip.decompress(Path(file).read_bytes()))


def test_a_burrtools_file_keeps_its_other_problems_and_shapes(write):
    file = write("p.xmpuzzle", XML.encode("latin-1"))
    first, second = packer.load(file), packer.load(file, 2)
    packer.save(first, file)
    assert Path(file).read_bytes() == XML.encode("latin-1")

    bar, dot, _ = first.keys["pieces"]
    longer = [{**bar, "shape": "###"}, dot, {"name": "new", "shape": "#"}]
    changed = packer.load(first, frame="#####", pieces=longer)
    packer.save(changed, file)
    assert packer.count(file).raw == packer.count(changed).raw == 6
    assert packer.load(file, 2).keys == second.keys
    root = tree(file)
    voxels = root.findall("shapes/voxel")
    assert [voxel.text for voxel in voxels] == ["###", "#2", "#2##", "###_", "#", "#2####"]
    assert (voxels[0].get("name"), voxels[0].get("weight")) == ("bar", "7")
    assert root.findtext("comment") == "Caf\xe9 & more"
    assert [colour.get("red") for colour in root.iter("color")] == ["1", "4"]
    assert len(root.findall("problems/problem[1]/bitmap/pair")) == 2
    assert len(root.findall("problems/problem[2]/solutions/solution")) == 1


def test_a_problem_with_solutions_is_kept_beside_the_changed_one(write):
    file = write("p.xmpuzzle", XML.encode())
    before = packer.load(file, 2)
    packer.save(packer.load(before, frame="####", gaps=True), file, problem=2)
    assert packer.count(file, problem=2).raw == 4
    assert packer.load(file, 3).keys == before.keys
    solutions = [len(each.findall(".//solution")) for each in tree(file).iter("problem")]
    assert solutions == [0, 0, 1]


def test_a_new_title_only_renames_the_problem(write):
    file = write("p.xmpuzzle", XML.encode())
    packer.save(packer.load(file, 2, title="better"), file, problem=2)
    problems = [(each.get("name"), each.get("state")) for each in tree(file).iter("problem")]
    assert problems == [("one", "0"), ("better", "2")]


def test_what_burrtools_cannot_say_is_refused(write):
    file = write("p.xmpuzzle", XML.encode())
    with pytest.raises(packer.InputError, match="wrap"):
        packer.save(packer.Puzzle(frame="2x4", pieces="dominoes", wrap="columns"), file)
    assert [path.read_bytes() for path in Path().iterdir()] == [XML.encode()]
