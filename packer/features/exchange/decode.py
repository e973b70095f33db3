"""`decode`: the answer of another solver, as a solution of the problem that was exported."""

import contextlib
from typing import Unpack

import numpy as np

from packer.cover.cnf import encode_for_export
from packer.cover.matrix import Matrix
from packer.cover.problem import Choice
from packer.errors import InputError
from packer.features.common import Keywords, Source, begin
from packer.features.exchange.parts import part_of
from packer.files.reading import PathLike, read_text, reading
from packer.formats import sat
from packer.formats.loading import Loaded
from packer.migrations.mirrored_burrtools import earlier_reading, turned_back
from packer.model.model import Model
from packer.puzzles.packing import Packing
from packer.runs.run import Run


class WrongModel(InputError):
    """A solver's answer is well formed, but solves another problem."""


def decode(
    puzzle: Source, model: PathLike, *, part: str | None = None, **options: Unpack[Keywords]
) -> Packing | Choice | None:
    """The solution in a solver's answer to the exported formula, after checking it.

    Returns None if the solver says that there is no solution.
    """
    problem, run = begin(puzzle, {}, {**options, "run": None})
    text = read_text(model)
    with run:
        with reading(model):
            true_variables = sat.parse_model(text)
        if true_variables is None:
            return None
        try:
            return _solution(problem, part, true_variables, run)
        except WrongModel as error:
            error.file = model
            earlier = earlier_reading(problem)
            if earlier is not None:
                with contextlib.suppress(WrongModel):
                    packing = _solution(earlier, part, true_variables, run)
                    assert isinstance(packing, Packing) and isinstance(problem, Model)
                    return next(turned_back([packing], earlier, problem))
            raise


def _solution(
    problem: Loaded, part: str | None, true_variables: list[int], run: Run
) -> Packing | Choice:
    chosen = part_of(problem, part, run)
    matrix = chosen.matrix
    rows = _options_chosen(matrix, true_variables, run)
    times = _times_covered(matrix, np.array(rows, np.int64))
    wrong = np.flatnonzero((times < matrix.low) | (times > matrix.high))
    if len(wrong):
        item = wrong[0]
        cause = f"this is no solution: it covers {chosen.names[item]} {times[item]} times"
        raise WrongModel(f"{cause}. Is it for the same puzzle and --part?")
    return chosen.solution(rows)


def _options_chosen(matrix: Matrix, true_variables: list[int], run: Run) -> list[int]:
    if matrix.repeat:  # each further use of an option has a variable, which the formula knows
        return encode_for_export(matrix, run.control.check).chosen(true_variables)
    return [variable - 1 for variable in true_variables if 0 < variable <= len(matrix)]


def _times_covered(matrix: Matrix, options: np.ndarray) -> np.ndarray:
    """How often these options cover each item. Each different colour of an item counts once."""
    used = matrix.select(options)
    entries = np.column_stack([used.items, used.marks])
    coloured_items = np.unique(entries[used.marks < 0], axis=0)[:, 0]
    return matrix.usage(options) + np.bincount(coloured_items, minlength=len(matrix.low))
