"""`warm` leaves ordinary puzzles nothing to compile."""

import threading

import pytest

import packer
from packer.features.warm import warm

# It notes each form that is asked for, so it does not matter what the cache holds already.
PROGRAM = """
import packer
from packer.native import cache
from packer.features.warm import warm

asked_for = set()
read = cache.read
cache.read = lambda file: asked_for.add(file) or read(file)
print(warm().folder == cache.cache_folder())
warmed = set(asked_for)

dominoes = {"set": "dominoes", "count": "any"}
for name in ("soma", "kanoodle", "hexiamonds-rhombus", "pentominoes-6x10", "polyhexes-hexagon"):
    packer.count(name)
    list(packer.solve(name, limit=20))
packer.count("12x12", pieces=dominoes)
packer.count("5x6", pieces="hexominoes", subset=True)
packer.estimate("2x100", pieces=dominoes)
list(packer.solve("tenyo", limit=1))
list(packer.solve("soma", random=True, limit=2))
packer.export("pentominoes-3x20", out="strip.dlx")
packer.count("strip.dlx")
list(packer.sudoku("1" + "." * 80))
print(len(warmed) > 20, sorted(file.name for file in asked_for - warmed))
"""


def test_ordinary_puzzles_need_no_other_kernels(spawn):
    out, err = spawn(PROGRAM, program=["-c"]).communicate()
    assert out.splitlines() == ["True", "True []"], err


def test_a_cache_that_cannot_be_written_is_refused(monkeypatch, write):
    monkeypatch.setenv("PACKER_CACHE", write("cache", "a file is in the way"))
    with pytest.raises(packer.InputError, match="cannot be written"):
        warm()


def test_it_can_be_stopped():
    stop = threading.Event()
    stop.set()
    with pytest.raises(packer.Interrupted):
        warm(stop=stop)
