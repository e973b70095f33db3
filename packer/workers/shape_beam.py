"""The passes of the shape beam (see canvas/), which needs no placements."""

from collections.abc import Callable

import numpy as np

from packer.canvas.canvas import Canvas, NoCanvas, suits_a_canvas
from packer.canvas.shape_beam import ShapeBeam
from packer.model.model import Model, Placement
from packer.runs.run import Run
from packer.workers.passes import BeamState, Pass

# Candidates at the start of the first pass. Nine such passes in ten pack the octominoes.
_FIRST_WIDTH = 12

Numbering = Callable[[Placement], int]


class ShapePasses:
    """Each round that fails doubles the width."""

    goes_by_shapes = True

    def __init__(self, beam: ShapeBeam, number_of: Numbering) -> None:
        self._beam = beam
        self._number_of = number_of

    def round(self, state: BeamState, dice: list[np.random.Generator], run: Run) -> list[Pass]:
        widest = self._beam.widest(run.memory // (2 * run.jobs))
        width = min(_FIRST_WIDTH << state.failures, widest)

        def one_pass(random: np.random.Generator) -> Pass:
            result = self._beam.one_pass(width, random, run.control)
            return Pass(
                options=lambda: list(map(self._number_of, result.placements)),
                cells=sum(len(cells) for _, _, cells in result.placements),
                is_packing=result.is_packing,
                held_all=result.held_all,
                proves_none=False,  # It lays pieces with holes in only some of the ways.
                work=result.work,
            )

        return run.map(one_pass, dice)


def shape_passes(model: Model, number_of: Numbering) -> ShapePasses | None:
    """None if the shape beam cannot do this puzzle."""
    if not suits_a_canvas(model):
        return None
    try:
        beam = ShapeBeam(Canvas(model))
    except NoCanvas:
        return None
    return ShapePasses(beam, number_of) if beam.has_enough_homes else None
