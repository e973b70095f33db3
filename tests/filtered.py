"""A puzzle of which some packings come apart and others not, and filters by brute force."""

import naive_apart

import packer

# Nothing gets out of the ring.
PIECES = [
    {"name": "O", "shape": "###/#.#/###", "count": [0, 1]},
    {"name": "U", "shape": "#.#/###", "count": [0, 2]},
    {"name": "I", "shape": "###", "count": [0, 2]},
    {"name": "D", "shape": "##", "count": [0, 1]},
    {"name": "M", "shape": "#", "count": [0, 1]},
    {"name": "X", "shape": ".#./###/.#.", "count": [0, 1]},
]
CAGED = packer.Puzzle(frame="3x5", pieces=PIECES)


def is_lopsided(packing):
    """No symmetry of a rectangle keeps this."""
    return all(piece.name != "I" or (0, 0) not in piece.cells for piece in packing.pieces)


def comes_apart(packing):
    return not naive_apart.inseparable(tuple(frozenset(piece.cells) for piece in packing.pieces))


def passing_packings(puzzle, where=None, apart=False, raw=True):
    return [
        packing
        for packing in packer.solve(puzzle, raw=raw)
        if (where is None or where(packing)) and (not apart or comes_apart(packing))
    ]
