"""`draw`: pictures of the solutions in a file."""

from pathlib import Path

import pytest

import packer
from packer import limits

PUZZLE = """
frames = ["2x3", "###/#.#/##."]
pieces = [{set = "dominoes", count = "any"}, "monominoes"]
"""


@pytest.fixture
def solved(write):
    write("p.toml", PUZZLE)
    count = packer.solve("p.toml", out="s.jsonl")
    assert count == packer.solve("p.toml", out="s.txt") > 2
    return count


@pytest.mark.parametrize("suffix", limits.PICTURES)
def test_the_picture_is_the_one_that_solve_draws(solved, suffix):
    packer.solve("p.toml", out=f"solved{suffix}")
    assert packer.draw("p.toml", "s.jsonl", out=f"drawn{suffix}") == solved
    assert Path(f"drawn{suffix}").read_bytes() == Path(f"solved{suffix}").read_bytes()


def test_letters_and_json_give_the_same_packings(solved):
    from_text, from_json = (
        [sorted(packing.pieces) for packing in packer.draw("p.toml", file)]
        for file in ("s.txt", "s.jsonl")
    )
    assert from_text == from_json
    assert len(from_text) == solved


def test_the_command(cli, solved):
    assert cli("draw", "p.toml", "s.jsonl").out == Path("s.txt").read_text("utf-8")
    assert cli("draw", "p.toml", "s.jsonl", "--json").out == Path("s.jsonl").read_text("utf-8")
    assert cli("draw", "p.toml", "s.txt", "--out", "s.svg").out == f"{solved} solutions in s.svg\n"


def test_an_invalid_solution_is_refused_with_its_line_and_spoils_no_picture(cli, solved, write):
    first, second, *_ = Path("s.jsonl").read_text("utf-8").splitlines()
    write("bad.jsonl", "\n".join([first, "", second.replace('"O"', '"Q"')]))
    done = cli("draw", "p.toml", "bad.jsonl", "--out", write("s.svg", "earlier"))
    assert (done.status, done.err) == (2, "Error: bad.jsonl, line 3: there is no piece 'Q'\n")
    assert Path("s.svg").read_text("utf-8") == "earlier"


def test_more_packings_than_a_picture_holds(solved, monkeypatch):
    monkeypatch.setitem(limits.PICTURES, ".svg", 2)
    with pytest.raises(packer.InputError, match="at most 2 packings"):
        packer.draw("p.toml", "s.jsonl", out="s.svg")
    assert packer.draw("p.toml", "s.jsonl", out="s.svg", limit=2) == 2


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["p.toml", "s.jsonl", "--out", "s.txt"], "must end in one of .svg .png .html"),
        (["p.toml", "empty.txt"], "there is no solution in this file"),
        (["p.toml", "missing.jsonl"], "missing.jsonl"),
        (["p.toml", "s.jsonl", "--limit", "0"], "at least 1"),
        (["p.dlx", "s.jsonl"], "has no picture"),
    ],
)
def test_refusals(cli, solved, write, arguments, message):
    write("empty.txt", "\n")
    write("p.dlx", "a b\na\nb\n")
    done = cli("draw", *arguments)
    assert done.status == 2
    assert message in done.err
