"""BurrTools files, and `tell_apart`, which gives their way of counting."""

import gzip
import json
import tracemalloc
from xml.etree import ElementTree

import numpy as np
import pytest

import packer
from packer import Puzzle
from packer.model.surprises import disagreement

SCREW, MIRRORED_SCREW = "##/#.|../#.", "##/.#|../.#"


def voxel(drawing):
    """Layers end at `|`, rows at `/`, and a digit is the colour of the cell before it."""
    layers = drawing.split("|")
    rows = layers[0].split("/")
    width = sum(not mark.isdigit() for mark in rows[0])
    cells = drawing.replace("|", "").replace("/", "").replace(".", "_")
    return f'<voxel x="{width}" y="{len(rows)}" z="{len(layers)}" type="0">{cells}</voxel>'


def burrtools(frame, *pieces, counts='count="1"', problem="", pairs=(), grid=0):
    entries = "".join(f'<shape id="{n + 1}" {counts}/>' for n in range(len(pieces)))
    bitmap = "".join(f'<pair piece="{own}" result="{other}"/>' for own, other in pairs)
    return f"""<?xml version="1.0"?><puzzle version="2"><gridType type="{grid}"/>
    <colors><color/><color/></colors><shapes>{"".join(map(voxel, [frame, *pieces]))}</shapes>
    <problems><problem {problem}><shapes>{entries}</shapes><result id="0"/>
    <bitmap>{bitmap}</bitmap></problem></problems></puzzle>"""


RANGE = 'min="0" max="3"'
# Each count is the one that BurrTools' own assembler gives for the file.
ASSEMBLIES = [
    (burrtools("######", "##", "##", "##"), 3),
    (burrtools("######", "##", counts='count="3"'), 1),
    (burrtools("####/####", "##/##", "##", "##"), 4),
    (burrtools("####", "#1#", "#1#", counts=""), 4),
    (burrtools("##/##", "#1#", counts='count="2"'), 2),
    (burrtools("##/##|##/##", "#1#2/#.", "##/##", "#"), 1),
    (burrtools("####/####|####/####", SCREW, MIRRORED_SCREW, SCREW, MIRRORED_SCREW), 21),
    (burrtools("#1+2+", "#1", counts=RANGE), 0),
    (burrtools("#1+2+", "#1", counts=RANGE, pairs=[(0, 0)]), 2),
    (burrtools("#1+2+", "#1", counts=RANGE, pairs=[(0, 0), (0, 1)]), 4),
    (burrtools("#1+2+", "#1", counts=RANGE, pairs=[(0, 0), (0, 1)], problem='maxHoles="1"'), 3),
    (burrtools("###", "##", counts=RANGE, problem='maxHoles="1"'), 0),
]


@pytest.mark.parametrize(("text", "assemblies"), ASSEMBLIES, ids=range(len(ASSEMBLIES)))
def test_count_solve_verify_and_draw_agree_with_burrtools(write, text, assemblies):
    puzzle = packer.load(write("p.xmpuzzle", text))
    counted = packer.count(puzzle)
    assert counted.distinct == assemblies
    if assemblies == 0:
        return
    assert packer.solve(puzzle, out="raw.jsonl", raw=True) == counted.raw
    report = packer.verify(puzzle, "raw.jsonl")
    assert (report.ok, report.distinct) == (True, assemblies)

    packings = list(packer.solve(puzzle))
    assert len(packings) == assemblies
    write("all.txt", "\n\n".join(map(repr, packings)))
    report = packer.verify(puzzle, "all.txt")
    assert (report.ok, report.distinct) == (True, assemblies)
    drawn = [sorted(map(json.dumps, p.as_json()["pieces"])) for p in packer.draw(puzzle, "all.txt")]
    assert drawn == [sorted(map(json.dumps, p.as_json()["pieces"])) for p in packings]


def test_json_says_where_the_colours_lie(write):
    puzzle = Puzzle(frame="1x2", pieces={"shape": "##", "colours": "R."}, tell_apart=True)
    pieces = [packing.as_json()["pieces"][0] for packing in packer.solve(puzzle, raw=True)]
    assert {tuple(piece["colours"]) for piece in pieces} == {("R", None), (None, "R")}
    wrong = {**pieces[0], "colours": ["R", "R"]}
    unstated = {"name": "p1", "cells": [[0, 0], [0, 1]]}
    write("s.jsonl", "\n".join(json.dumps({"pieces": [piece]}) for piece in (wrong, unstated)))
    assert packer.verify(puzzle, "s.jsonl").faults == [
        (1, "the colours of p1 are not a way in which it may lie")
    ]


@pytest.mark.parametrize(("tell_apart", "expected"), [(False, (1, 1, 1)), (True, (4, 1, 1))])
def test_telling_apart_among_sub_frames(tell_apart, expected):
    pieces = [
        {"name": "a", "shape": "##", "colours": "R.", "in": "A"},
        {"name": "b", "shape": "#/#", "colours": "R/.", "in": "B"},
    ]
    puzzle = Puzzle(frames=["1x2", "2x1"], pieces=pieces, tell_apart=tell_apart)
    counted = packer.count(puzzle)
    assert (counted.raw, counted.distinct, counted.partitions) == expected
    assert len({repr(each) for each in packer.solve(puzzle, raw=True)}) == counted.raw


def test_telling_apart_changes_the_identity_only_where_it_has_an_effect():
    def same(**keys):
        return Puzzle(**keys).identity() == Puzzle(**keys, tell_apart=True).identity()

    marked = {"shape": "##", "colours": "BW", "count": 2}
    assert same(frame="6x10", pieces="pentominoes")
    assert same(frame="2x2", colours="chequered", pieces=marked)
    assert not same(frame="2x2", pieces=marked)
    assert not same(frame="2x2", pieces=[{"shape": "##"}, {"shape": "##"}])


def test_a_gzipped_file_and_its_second_problem(cli, write):
    second = '<problem><shapes><shape id="1"/></shapes><result id="1"/></problem></problems>'
    text = burrtools("###", "##", "#").replace("</problems>", second)
    done = cli("solve", write("z.xmpuzzle", gzip.compress(text.encode())), "--problem", 2, "--json")
    assert done.json() == {"pieces": [{"name": "S2", "cells": [[0, 0, 0], [0, 1, 0]]}]}


@pytest.mark.parametrize(
    ("solutions", "note"),
    [
        (1, "stores 1 solution that comes apart\n"),
        (3, "stores 3 solutions that come apart; `apart` differs"),
        (0, "if nothing was disassembled"),
    ],
)
def test_the_stored_solutions_stand_beside_those_that_come_apart(cli, write, solutions, note):
    solved = f'state="2" assemblies="1" solutions="{solutions}"'
    write("p.xmpuzzle", burrtools("###", "##", "#", problem=solved))
    assert "come apart is not checked" in cli("count", "p.xmpuzzle").err
    done = cli("count", "p.xmpuzzle", "--apart", "--json")
    assert done.json()["apart"] == 1
    assert note in done.err
    assert "not checked" not in done.err + cli("solve", "p.xmpuzzle", "--apart").err


@pytest.mark.parametrize(("state", "stored"), [(0, None), (1, None), (2, 2)])
def test_only_a_solved_problem_stores_a_count(cli, write, state, stored):
    write("p.xmpuzzle", burrtools("###", "##", "#", problem=f'state="{state}" assemblies="2"'))
    assert packer.load("p.xmpuzzle").stored_count == stored
    assert ("stores 2 assemblies" in cli("solve", "p.xmpuzzle").err) == (stored is not None)


def test_mirrors_are_mentioned_only_where_the_counts_differ(write):
    text = burrtools("###", "##", "#", problem='state="2" assemblies="2"')
    puzzle = packer.load(write("p.xmpuzzle", text))
    assert disagreement(puzzle, 2, "all") is None
    assert "--symmetry rotations" in disagreement(puzzle, 1, "all")
    assert "--symmetry" not in disagreement(puzzle, 1, "rotations")


def test_a_note_says_where_burrtools_may_differ(cli, write):
    paired = burrtools("++/++|++/++", SCREW, MIRRORED_SCREW, "##", counts='min="0" max="1"')
    unpaired = burrtools("++/++|++/++", SCREW, "##", counts='min="0" max="1"')
    assert "may count fewer" not in cli("count", write("p.xmpuzzle", paired)).err
    assert "may count fewer" in cli("count", write("p.xmpuzzle", unpaired)).err
    crossed = burrtools("++/++|++/++", SCREW, SCREW, MIRRORED_SCREW, MIRRORED_SCREW, counts="@")
    for most in (1, 2, 2, 1):
        crossed = crossed.replace("@", f'min="0" max="{most}"', 1)
    assert "may count more" in cli("count", write("p.xmpuzzle", crossed)).err


SMALL = burrtools("###", "##", "#")
REFUSALS = {
    "triangular prisms": burrtools("###", "###", grid=1),
    "has 2 cells": SMALL.replace("###", "##"),
    "S2 has variable cells": burrtools("###", "#+", "#"),
    "missing or malformed": SMALL.replace('<result id="0"/>', ""),
    "not a BurrTools file": SMALL[:200],
    "damaged": gzip.compress(SMALL.encode())[:60],
    "entities": '<!DOCTYPE p [<!ENTITY a "b">]><puzzle/>',
}


@pytest.mark.parametrize("message", REFUSALS)
def test_refusals(write, message):
    with pytest.raises(packer.InputError, match=message):
        packer.load(write("p.xmpuzzle", REFUSALS[message]))


@pytest.mark.parametrize(
    ("opening", "repeated", "megabytes", "message"),
    [
        (b"<puzzle>", b"<a/>", 20, "XML elements"),
        (b"<puzzle><solutions>", b"<a>", 20, "levels of XML"),
        (b"<puzzle ", b"a='' ", 20, "in one tag"),
        (b"<puzzle><comment>", b"    ", 65, "when unpacked"),
    ],
)
def test_a_small_file_cannot_fill_the_memory(write, opening, repeated, megabytes, message):
    megabyte = gzip.compress(repeated * ((1 << 20) // len(repeated)), 1)
    write("p.xmpuzzle", gzip.compress(opening) + megabyte * megabytes)
    tracemalloc.start()
    try:
        with pytest.raises(packer.InputError, match=message):
            packer.load("p.xmpuzzle")
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < 50 << 20


def test_a_note_gives_burrtools_figure_where_only_some_assemblies_have_mirror_images(cli, write):
    unpaired = burrtools("##/##|##/##", SCREW, "##/#.", "##", counts='min="0" max="4"')
    result = cli("count", write("p.xmpuzzle", unpaired), "--json")
    assert result.json()["distinct"] == sum(
        each.distinct for each in packer.sets("p.xmpuzzle", symmetry="rotations")
    )
    by_set = sum(each.distinct for each in packer.sets("p.xmpuzzle"))
    assert by_set < result.json()["distinct"]
    assert f"there are {by_set} assemblies if" in result.err


def test_layers_look_as_in_burrtools_whose_rows_run_upwards(write):
    write("p.xmpuzzle", burrtools("##/.#|../.#", "##/.#|../.#"))
    (packing,) = packer.solve("p.xmpuzzle")
    assert packing.pieces[0].cells == [(0, 1, 0), (0, 1, 1), (1, 0, 0), (1, 1, 0)]
    packer.export("p.xmpuzzle", out="again.xmpuzzle")
    with gzip.open("again.xmpuzzle", "rt", encoding="utf-8") as file:
        assert file.read().count(">##_#___#<") == 2


def test_spheres_keep_their_hand(write):
    """Three balls lie along x, y and z from a fourth, each farther than the last."""
    marks = np.full((7, 5, 3), ".")
    marks[0, 0, 0] = marks[0, 0, 2] = marks[0, 4, 0] = marks[6, 0, 0] = "#"
    shape = "|".join("/".join(map("".join, layer)) for layer in marks)

    def hand(points):
        distances = np.linalg.norm(points - points.mean(axis=0), axis=1)
        corner, *others = points[np.argsort(distances)]
        return np.linalg.det(others - corner)

    write("p.xmpuzzle", burrtools(shape, "#", grid=2))
    packer.export("p.xmpuzzle", out="again.xmpuzzle")
    for file in ("p.xmpuzzle", "again.xmpuzzle"):
        puzzle = packer.load(file)
        in_space = puzzle.grid.positions(puzzle.frames[0].spots) * (1, -1, 1)
        assert hand(in_space) > 0


def test_a_revised_problem_drops_its_stashed_assemblies(write):
    stash = "<stashedAssemblies><assembly>0 0 0 0 2 0 0 0</assembly></stashedAssemblies>"
    write("p.xmpuzzle", SMALL.replace("</problem>", f"{stash}</problem>"))
    packer.save(Puzzle(**{**packer.load("p.xmpuzzle").keys, "frame": "##/#."}), "p.xmpuzzle")
    with gzip.open("p.xmpuzzle") as file:
        revised, kept = ElementTree.parse(file).iter("problem")
    assert revised.find("stashedAssemblies") is None
    assert kept.find("stashedAssemblies") is not None
