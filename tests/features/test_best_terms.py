"""`best` on a size with a letter."""

import csv
import json
import threading
from pathlib import Path

import pytest

import packer

V = {"pieces": {"shape": "###/#../#.."}, "copies": "any"}
A214294 = [0, 0, 1, 2, 4, 6]  # the most V pentominoes in n x n, from the OEIS
COMMAND = ["best", "nxn", "--pieces", "###/#../#..", "--copies", "any"]


def test_a_published_sequence(cli):
    shown = cli(*COMMAND, "--terms", 6, "--json", "--out", "v.csv")
    lines = list(map(json.loads, shown.out.splitlines()))
    assert [len(line["pieces"]) for line in lines] == A214294
    assert shown.status == 0 and all(line["optimal"] for line in lines)
    with open("v.csv", newline="", encoding="utf-8") as file:
        assert [int(row["pieces"]) for row in csv.DictReader(file)] == A214294
    assert cli(*COMMAND, "--terms", 3).out.split()[-6:] == ["3", "9", "1", "5", "5", "3x3"]


def test_what_to_give(cli):
    assert "--terms 10" in cli(*COMMAND).err
    with pytest.raises(packer.InputError, match="terms=10"):
        packer.best("nxn", **V)
    assert "one letter" in cli("best", "mxn", "--pieces", "dominoes", "--terms", 2).err
    assert "`best --terms` needs" in cli("best", "soma", "--terms", 2).err


def test_members_that_time_out_are_taken_up_again():
    rough = packer.best("nxn", terms=4, time_limit=0, run="kept", **V)
    assert rough[-1].status == "timeout" and not rough[-1].optimal
    found = packer.best("nxn", terms=4, run="kept", **V)
    assert [term.pieces for term in found] == A214294[:4]


def test_an_interrupted_run_keeps_its_packings():
    stop, first = threading.Event(), []

    def stop_after_four(term):
        first.append(term)
        if term.n == 4:
            stop.set()

    with pytest.raises(packer.Interrupted, match="4 of 5 terms"):
        packer.best("nxn", terms=5, run="kept", stop=stop, on_term=stop_after_four, **V)
    found = packer.best("nxn", terms=5, run="kept", time_limit=0, **V)
    assert [term.as_json() for term in found[:4]] == [term.as_json() for term in first]


@pytest.mark.parametrize("name", ["v.csv", "v.jsonl", "v.svg"])
def test_better_results_are_not_replaced(name):
    packer.best("nxn", terms=3, out=name, **V)
    before = Path(name).read_bytes()
    with pytest.raises(packer.InputError, match="are kept"):
        packer.best("nxn", terms=3, out=name, time_limit=0, **V)
    assert Path(name).read_bytes() == before
