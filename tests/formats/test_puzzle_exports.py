"""`export` to .toml and .xmpuzzle: the files read back with the same figures, or are refused."""

import collections
import gzip
import os
import random
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
import reference

import packer
from packer import InputError, Puzzle

SEEDS = range(int(os.environ.get("PACKER_SEEDS", 40)))
SHAPES = {
    "square": ["#", "##", "###", "##/#.", "##/##", "###/#..", "##./.##", "#.#"],
    "cube": ["#", "##", "##/#.", "##/##", "##/#.|../#.", "##/.#|../.#", "##/#.|#./.."],
}
FRAMES = {
    "square": ["###/###", "###/#.#/###", "####/###."],
    "cube": ["##/##|##/##", "###/##.|##./##."],
}


def figures(puzzle):
    counted = packer.count(puzzle, jobs=1)
    return counted.raw, counted.distinct, counted.partitions


def repainted(dice, drawing, marks):
    return "".join(dice.choice(marks) if mark == "#" else mark for mark in drawing)


def sayable_puzzle(seed):
    """A random puzzle that has packings, with the keys that BurrTools has too."""
    dice = random.Random(seed)
    grid = dice.choice(list(SHAPES))
    while True:
        frame = dice.choice(FRAMES[grid])
        shapes = dice.choices(SHAPES[grid], k=dice.randint(1, 4))
        pieces = [
            {"shape": shape, "count": dice.choice([1, 1, 2, [0, 1], [1, 3], "any"])}
            for shape in shapes
        ]
        keys = {"grid": grid, "frame": repainted(dice, frame, dice.choice(["#", "##?", "?"]))}
        keys["tell_apart"] = dice.random() < 0.5
        if keys["tell_apart"] and dice.random() < 0.7:
            keys["colours"] = repainted(dice, frame, "RG..")
            pieces[0]["colours"] = repainted(dice, shapes[0], "RG.")
            keys["matches"] = dice.choice([None, {"R": "RG"}, {"R": "G"}])
        if "?" in keys["frame"] and dice.random() < 0.4:
            keys["max_gaps"] = dice.randint(0, 2)
        try:
            puzzle = Puzzle(**keys, pieces=pieces)
        except InputError:
            continue
        if 0 < packer.count(puzzle, jobs=1).raw < 3000:
            return puzzle


def tree_of(file):
    return ElementTree.fromstring(gzip.decompress(Path(file).read_bytes()))


@pytest.mark.parametrize("seed", SEEDS)
def test_any_puzzle_reads_back_from_toml_and_from_burrtools_unless_refused(seed):
    grid = ["square", "cube", "hex", "triangle"][seed % 4]
    keys, symmetry, expected = reference.random_puzzle(seed, grid)
    packer.export(Puzzle(**keys), out="p.toml")
    found = packer.count("p.toml", symmetry=symmetry, jobs=1)
    assert (found.raw, found.distinct, found.partitions) == expected
    try:
        packer.export("p.toml", out="p.xmpuzzle")
    except InputError as error:
        assert "BurrTools file" in str(error)
        assert not Path("p.xmpuzzle").exists()
    else:
        assert figures("p.xmpuzzle") == figures("p.toml")


@pytest.mark.parametrize("seed", SEEDS)
def test_burrtools_files_read_back_with_the_same_figures(seed):
    puzzle = sayable_puzzle(seed)
    packer.export(puzzle, out="p.xmpuzzle")
    packer.export("p.xmpuzzle", out="p.toml")
    assert figures("p.xmpuzzle") == figures("p.toml") == figures(puzzle), puzzle


def burrtools_turn(number, point):
    """BurrTools' turns: quarter turns about x, and then about y or about z."""
    x, y, z = point
    for _ in range(number % 4):
        y, z = -z, y
    for _ in range(number // 4 if number < 16 else 0):
        x, z = -z, x
    for _ in range({4: 1, 5: 3}.get(number // 4, 0)):
        x, y = -y, x
    return np.array([x, y, z])


def letter_of(colour):
    return chr(ord("A") + int(colour) - 1) if colour else ""


def stored_packings(file):
    """For each solution, the (row, column, layer) and the colour of each cell of each piece."""
    root = tree_of(file)
    last_row = int(root.find("shapes")[-1].get("y")) - 1
    slots = []
    for entry in root.findall("problems/problem/shapes/shape"):
        voxel = root.find("shapes")[int(entry.get("id"))]
        points = np.ndindex(*(int(voxel.get(axis)) for axis in "zyx"))
        marks = voxel.text.replace("#", " #").replace("_", " _").split()
        cells = [(point[::-1], mark[1:]) for point, mark in zip(points, marks) if mark != "_"]
        slots += [cells] * int(entry.get("count") or entry.get("max"))
    for assembly in root.iter("assembly"):
        words = collections.deque(assembly.text.split())
        pieces = []
        for cells in slots:
            if words[0] == "x":
                words.popleft()
                continue
            *position, turn = (int(words.popleft()) for _ in range(4))
            laid = [(burrtools_turn(turn, point) + position, colour) for point, colour in cells]
            pieces.append(sorted(((last_row - y, x, z), colour) for (x, y, z), colour in laid))
        assert not words
        yield pieces


@pytest.mark.parametrize("seed", SEEDS[::2])
def test_stored_solutions_lie_where_the_packings_do(seed):
    puzzle = sayable_puzzle(seed)
    packings = list(packer.solve(puzzle, raw=True, limit=30, jobs=1))
    assert packer.export(puzzle, out="p.xmpuzzle", solutions=packings)["solutions"] == len(packings)
    (frame,) = puzzle.frames
    ground = dict(zip(map(tuple, frame.cells.tolist()), frame.colours))
    for packing, stored in zip(packings, stored_packings("p.xmpuzzle"), strict=True):
        wanted = [[(*cell, 0)[:3] for cell in piece.cells] for piece in packing.pieces]
        assert sorted([cell for cell, _ in piece] for piece in stored) == sorted(wanted)
        by_cell = {cell: letter_of(colour) for piece in stored for cell, colour in piece}
        for cell, letter in by_cell.items():
            assert puzzle.fits[puzzle.colour_names.index(letter), ground[cell]]
        for piece, cells in zip(packing.pieces, wanted):
            names = [by_cell[cell] or None for cell in cells]
            assert names == getattr(piece, "colours", names)
    assert packer.load("p.xmpuzzle").stored_count is None, "some solutions are no total"


def test_the_moves_are_stored_as_burrtools_states(cli):
    """The cube must slide to the opening before it can leave the cage."""
    pieces = [{"shape": "#####/#...#/###.#"}, {"shape": "#"}]
    packer.export(Puzzle(frame="#####/#???#/###?#", pieces=pieces), out="p.toml")
    assert cli("solve", "p.toml", "--apart", "--all", "--out", "s.jsonl").status == 0
    done = cli("export", "p.toml", "--out", "p.xmpuzzle", "--solutions", "s.jsonl")
    assert done.out == f"2 pieces and {packer.count('p.toml').distinct} solutions in p.xmpuzzle\n"
    solutions = tree_of("p.xmpuzzle").iter("solution")
    for packing, solution in zip(packer.draw("p.toml", "s.jsonl"), solutions, strict=True):
        slots = list(map(int, solution.find("separation/pieces").text.split()))
        states = [[axis.text.split() for axis in state] for state in solution.iter("state")]
        positions = np.array(states, int).transpose(0, 2, 1)
        assembly = np.array(solution.find("assembly").text.split(), int).reshape(-1, 4)
        assert (positions[0] == assembly[slots, :3]).all()
        for slide, change in zip(packing.moves, np.diff(positions, axis=0), strict=True):
            expected = np.zeros((2, 3), int)
            expected[list(slide.pieces), :2] = slide.by[1], -slide.by[0]
            assert (change == expected * (30_000 if slide.out else 1)).all()


def test_names_groups_and_text_survive():
    pieces = [{"name": "<é&>", "shape": "##", "count": 2}, {"name": "b", "shape": "#", "count": 2}]
    groups = [{"<é&>": 1, "b": 2}]
    puzzle = Puzzle(frame="2x3", pieces=pieces, groups=groups, title='"a"\0', source="x < y")
    packer.export(puzzle, out="once.xmpuzzle")
    packer.export("once.xmpuzzle", out="twice.xmpuzzle")
    read_back = packer.load("twice.xmpuzzle")
    assert [piece.name for piece in read_back.pieces] == ["S1 <é&>", "S2 b"]
    assert read_back.groups == puzzle.groups
    assert tree_of("once.xmpuzzle").find("comment").text == "x < y"


def test_options_become_keys(cli):
    options = "--pieces", "dominoes", "--copies", "any", "--wrap", "columns"
    assert cli("export", "2x4", *options, "--out", "p.toml").out == "1 piece in p.toml\n"
    assert packer.count("p.toml").raw == 9


DOMINOES = {"set": "dominoes", "count": "any"}
SCREW = {"shape": "##/#.|../#.", "count": 2}


@pytest.mark.parametrize(
    ("keys", "named"),
    [
        ({"frame": "AABB"}, "sub-frames"),
        ({"pieces": {"shape": "#", "count": 0}}, "count 0"),
        ({"wrap": "rows"}, "`wrap`"),
        ({"rules": ["fault-free"]}, "fault-free"),
        ({"start": "AA"}, "`start`"),
        ({"gaps": True, "use": 3}, "`use`"),
        ({"max_gaps": 1, "pieces": "dominoes"}, "`max_gaps`"),
        ({"pieces": "one-sided tetrominoes"}, "no `flips`"),
        ({"pieces": "fixed dominoes"}, "no `rotations`"),
        ({"frame": "2x2x2", "pieces": SCREW, "flips": True}, "mirror image"),
        ({"pieces": {"shape": "##", "colours": "R."}}, "`tell_apart`"),
        ({"grid": "hex", "pieces": "dihexes"}, "hex grid"),
    ],
)
def test_what_burrtools_cannot_say_is_refused_by_name(keys, named):
    with pytest.raises(InputError, match=named):
        packer.export(Puzzle(**{"frame": "4x4", "pieces": DOMINOES, **keys}), out="p.xmpuzzle")
    assert not Path("p.xmpuzzle").exists()


def test_keys_without_effect_are_no_obstacle():
    puzzle = Puzzle(frame="4x4", pieces=DOMINOES, use=8, flips=False)
    packer.export(puzzle, out="p.xmpuzzle")
    assert figures("p.xmpuzzle")[:2] == (36, 9)


def test_what_does_not_belong_together_is_refused():
    puzzle, other = (Puzzle(frame=frame, pieces=DOMINOES) for frame in ("2x2", "2x3"))
    with pytest.raises(InputError, match="another puzzle"):
        packer.export(puzzle, out="p.xmpuzzle", solutions=packer.solve(other))
    with pytest.raises(InputError, match="solutions= does not go with"):
        packer.export(puzzle, out="p.toml", solutions=[])
    with pytest.raises(InputError, match="part= does not go with"):
        packer.export(puzzle, out="p.toml", part="A")
    with pytest.raises(InputError, match="exact-cover problem has no shapes"):
        packer.export(packer.ExactCover([["a"]]), out="p.toml")


def test_a_note_says_where_burrtools_may_count_otherwise(cli):
    pieces = [{**SCREW, "count": [0, 1]}, DOMINOES]
    packer.export(Puzzle(frame="2x2x2", pieces=pieces), out="p.toml")
    assert "BurrTools may count fewer" in cli("export", "p.toml", "--out", "p.xmpuzzle").err


@pytest.mark.parametrize("frame", ["###/###/###|##/##|#", ".##/###|##/#?"])
def test_spheres_read_back(frame):
    pieces = [{"set": "trominoes", "count": "any"}, {"shape": "##|#", "count": [0, 2]}]
    puzzle = Puzzle(grid="sphere", frame=frame, pieces=[*pieces, {"shape": "##", "count": 1}])
    packer.export(puzzle, out="p.xmpuzzle")
    packer.export("p.xmpuzzle", out="p.toml")
    assert figures("p.xmpuzzle") == figures("p.toml") == figures(puzzle)
    assert figures(puzzle)[0] > 0
    with pytest.raises(InputError, match="sphere grid"):
        packer.export(puzzle, out="p.xmpuzzle", solutions=packer.solve(puzzle))
