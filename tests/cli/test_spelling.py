"""Messages advise in the syntax of the place where the user has typed, and stops are sentences."""

import logging
import threading

import pytest

import packer
from packer.errors import notes
from packer.spelling import for_caller


@pytest.mark.parametrize(
    ("message", "in_python"),
    [
        ("give a larger --time-limit.", "give a larger time_limit=."),
        (
            "--all goes with neither --limit nor --raw",
            "all=True goes with neither limit= nor raw=True",
        ),
        ("--solver exact-cover cannot count", 'solver="exact-cover" cannot count'),
        ("no --solver and no --scheduler", "no solver= and no scheduler="),
        ("add --pieces dominoes --copies any", 'add pieces="dominoes" copies="any"'),
        ("such as --copies 4", "such as copies=4"),
        ("--no-captions is for pictures", "captions=False is for pictures"),
        ("what `solve --out` wrote", "what `solve --out` wrote"),
        ("the run's name ' --gaps' or a--b", "the run's name ' --gaps' or a--b"),
    ],
)
def test_options_become_keywords(message, in_python):
    assert for_caller(message) == in_python


def test_one_fault_in_three_places(cli, write):
    write("p.toml", 'frame = "##\\n\\n##"\npieces = "dominoes"')
    assert 'layers with grid = "cube"' in cli("count", "p.toml").err
    with pytest.raises(packer.InputError, match='layers with grid = "cube"'):
        packer.load("p.toml")
    write("frame.txt", "##\n\n##")
    assert "layers with --grid cube" in cli("count", "frame.txt", "--pieces", "dominoes").err
    with pytest.raises(packer.InputError, match='layers with grid="cube"'):
        packer.Puzzle(frame="##\n\n##", pieces="dominoes")


def test_an_option_that_changes_a_file_is_named_as_an_option(cli, write):
    write("p.toml", 'frame = "2x2"\npieces = {shape = "##", flips = true}')
    assert "--no-flips has no effect" in cli("count", "p.toml", "--no-flips").err
    with pytest.raises(packer.InputError, match="flips=False has no effect"):
        packer.load("p.toml", flips=False)


def test_values_are_spelled_as_in_the_file_or_the_program(cli, write):
    write("p.toml", 'frame = "2x2"\npieces = "dominoes"\nmatches = "R"')
    assert '{R = "RB"}' in cli("count", "p.toml").err
    with pytest.raises(packer.InputError, match=r'{"R": "RB"}'):
        packer.Puzzle(frame="2x2", pieces="dominoes", matches="R")
    with pytest.raises(packer.InputError, match="gaps must be True or False"):
        packer.Puzzle(frame="2x2", pieces="dominoes", gaps="yes")


def test_reasons(cli, write):
    assert "; --gaps lets" in cli("count", "2x2", "--pieces", "dominoes").out
    assert "; gaps=True lets" in packer.count("2x2", pieces="dominoes").reason
    write("p.toml", 'frame = "1x1"\npieces = "dominoes"')
    assert "subset = true in the file, or --subset, makes" in cli("count", "p.toml").out


def test_notes(caplog):
    with caplog.at_level(logging.INFO, "packer"):
        notes.info("100% sure: --fresh starts again")
    assert caplog.messages == ["100% sure: fresh=True starts again"]


def test_a_stop_is_a_sentence():
    with pytest.raises(packer.TimeLimit, match=r"^Stopped at the time limit, with .* yet\.$"):
        list(packer.solve("pentominoes-6x10", time_limit=0))
    stop = threading.Event()
    stop.set()
    with pytest.raises(packer.Interrupted, match=r"^Interrupted, with .* yet\.$"):
        packer.count("pentominoes-6x10", stop=stop)
