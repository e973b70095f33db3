"""What earlier releases stored for a BurrTools file, which they read as its mirror image."""

import json
import shutil
from pathlib import Path

import pytest
from formats.test_burrtools import SCREW, burrtools

import packer
from packer import Puzzle
from packer.migrations.mirrored_burrtools import earlier_reading

STORED = Path(__file__).parents[1] / "stored" / "mirrored"
SMALL = burrtools("###/###|##./#..", SCREW, "##/#.", "##")
LARGE = burrtools("####/####/###.|###./##../#...", SCREW, "##/#.", "##", "#", counts="@")
LARGE = LARGE.replace("@", 'min="0" max="4"')


def cells_of(packings):
    return {frozenset((each.name, *each.cells) for each in packing.pieces) for packing in packings}


@pytest.mark.parametrize("name", ["solutions.jsonl", "solutions.txt"])
def test_stored_solutions_and_their_moves_are_turned_back(cli, write, name):
    """These are all that `solve --apart` gave."""
    write("p.xmpuzzle", SMALL)
    expected = list(packer.solve("p.xmpuzzle", apart=True))
    done = cli("verify", "p.xmpuzzle", STORED / name)
    assert done.status == 0 and "mirror image" in done.err
    drawn = list(packer.draw("p.xmpuzzle", STORED / name))
    assert cells_of(drawn) == cells_of(expected)
    assert any(slide.by[0] for packing in drawn for slide in packing.moves)

    write("new.jsonl", "\n".join(json.dumps(packing.as_json()) for packing in drawn))
    done = cli("verify", "p.xmpuzzle", "new.jsonl")
    assert done.status == 0 and "mirror image" not in done.err


def test_a_file_has_one_reading(write):
    write("p.xmpuzzle", SMALL)
    new = json.dumps(next(packer.solve("p.xmpuzzle")).as_json())
    old = (STORED / "solutions.jsonl").read_text("utf-8").splitlines()[0]
    write("both.jsonl", f"{new}\n{old}")
    assert [line for line, _ in packer.verify("p.xmpuzzle", "both.jsonl").faults] == [2]


def test_pieces_from_options_become_their_mirror_partners(write):
    write("p.xmpuzzle", burrtools("###/###|##./...", "#"))
    keys = {"pieces": "tetracubes", "subset": True}
    packer.solve(Puzzle(frame="###/###|##./...", **keys), out="old.jsonl", raw=True)
    expected = cells_of(packer.solve("p.xmpuzzle", raw=True, **keys))
    assert expected and cells_of(packer.draw("p.xmpuzzle", "old.jsonl", **keys)) == expected


def test_a_model_of_a_stored_formula_is_decoded(write):
    write("p.xmpuzzle", SMALL)
    decoded = packer.decode("p.xmpuzzle", STORED / "model.txt")
    assert cells_of([decoded]) <= cells_of(packer.solve("p.xmpuzzle"))


def test_a_stored_run_goes_on_and_then_makes_way(cli, write):
    """It was stopped half done."""
    write("p.xmpuzzle", LARGE)
    shutil.copytree(STORED / "run", "run")
    resumed, again = (cli("count", "p.xmpuzzle", "--apart", "--run", "run", "--json") for _ in "12")
    assert "resuming" in resumed.err and "mirror image of the file" not in again.err
    for figure in ("raw", "distinct", "apart"):
        assert resumed.json()[figure] == again.json()[figure] > 0


def test_a_stored_listing_goes_on_in_one_reading(cli, write):
    """The drawings are those that earlier releases made of the file."""
    write("p.xmpuzzle", LARGE)
    shapes = [SCREW, "##/#.", "##", "#"]
    pieces = [
        {"name": f"S{number}", "shape": shape, "count": [0, 4]}
        for number, shape in enumerate(shapes, 2)
    ]
    earlier = Puzzle(frame="####/####/###.|###./##../#...", pieces=pieces, tell_apart=True)
    with pytest.raises(packer.TimeLimit):
        packer.solve(earlier, out="s.jsonl", limit=50, run="run", time_limit=0)
    done = cli("solve", "p.xmpuzzle", "--out", "s.jsonl", "--limit", 50, "--run", "run")
    assert "resuming" in done.err
    assert packer.verify(earlier, "s.jsonl").ok
    assert packer.verify("p.xmpuzzle", "s.jsonl").distinct == 50


def test_a_stored_batch_goes_on(cli, write):
    write("p.xmpuzzle", LARGE)
    earlier = earlier_reading(packer.load("p.xmpuzzle"))
    packer.batch(earlier, run="run", time_limit=0)
    done = cli("batch", "p.xmpuzzle", "--run", "run", "--out", "t.csv")
    assert "resuming" in done.err
    assert str(packer.count("p.xmpuzzle").raw) in Path("t.csv").read_text("utf-8")


def test_a_stored_best_packing_is_not_replaced_by_a_worse_one(write):
    write("p.xmpuzzle", SMALL)
    stored = (STORED / "solutions.jsonl").read_bytes().splitlines()[0]
    packer.best("p.xmpuzzle", out=write("b.jsonl", stored), time_limit=0)
    assert Path("b.jsonl").read_bytes() == stored
