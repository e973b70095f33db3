"""What a proof by weights says of cells and pieces is true."""

import json
import random
import re

import pytest

import packer
from packer import Puzzle
from packer.cover import weights

DOMINOES = [{"name": "bar", "shape": "##", "count": "any"}]
TROMINOES = [{"name": "hook", "shape": "##/#.", "count": "any"}]
MIXED = [{"name": "tee", "shape": "###/.#.", "count": 2}, {**TROMINOES[0], "count": 4}]


def reason_of(**keys):
    return packer.count(Puzzle(**keys)).reason or ""


def only_what_is_named(reason, frames, pieces):
    """The puzzle in which all other cells may stay empty, and all other pieces be left out."""
    places = re.findall(r"(\[\d+, \d+\])(?: of (\w))?", reason)
    named = {(name or "A", *json.loads(cell)) for cell, name in places}
    drawings = [
        [
            [
                "?" if mark == "#" and (name, r, c) not in named else mark
                for c, mark in enumerate(row)
            ]
            for r, row in enumerate(frame)
        ]
        for name, frame in zip("AB", frames)
    ]
    assert sum(row.count("#") for drawing in drawings for row in drawing) == len(named)
    entries = [
        piece if piece["name"] in reason else {**piece, "count": [0, piece["count"]]}
        for piece in pieces
    ]
    return Puzzle(frames=drawings, pieces=entries)


@pytest.mark.parametrize(
    ("pieces", "height", "cells", "twice"),
    [
        (DOMINOES, 5, 18, False),
        (DOMINOES, 3, 10, True),
        (TROMINOES, 5, 18, False),
        (TROMINOES, 3, 12, True),
        (MIXED, 5, 20, False),
        (MIXED, 3, 10, True),
    ],
)
def test_what_is_named_cannot_be_served(pieces, height, cells, twice):
    dice = random.Random(5)
    checked = 0
    for _ in range(400):
        marks = dice.sample("#" * cells + "." * (5 * height - cells), 5 * height)
        frame = ["".join(marks[5 * row : 5 * row + 5]) for row in range(height)]
        frames = [frame, frame[::-1]] if twice else [frame]
        reason = reason_of(frames=frames, pieces=pieces).partition(". Note")[0]
        if "weights" in reason and " more" not in reason:
            assert packer.count(only_what_is_named(reason, frames, pieces)).raw == 0, reason
            checked += 1
        if checked == 4:
            break
    assert checked


def test_two_cells_that_need_the_same_neighbour():
    reason = reason_of(frame="#..#/####/#..#/##..", pieces={"set": "dominoes", "count": "any"})
    assert "covers all of the cells [0, 3] and [2, 3] (" in reason


def test_a_batch_fits_no_further_weights_for_its_message(monkeypatch):
    fits = []
    fit = weights.fit
    monkeypatch.setattr(weights, "fit", lambda *given: fits.append(given) or fit(*given))
    frame = ["#..#", "####", "#..#", "##.."]
    (row,) = packer.batch(Puzzle(frame=frame, pieces=DOMINOES))
    assert len(fits) == 1
    assert packer.count(only_what_is_named(row.message, [frame], DOMINOES)).raw == 0


def test_pieces_without_room():
    assert "has room for 4 of X," in reason_of(
        frame="5x5", pieces={"set": "X", "count": 4}, gaps=True
    )
