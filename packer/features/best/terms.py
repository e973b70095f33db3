"""`best` on a size with one letter: the best packing of each member in turn."""

import functools
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from operator import attrgetter
from pathlib import Path

from packer import limits
from packer.engine import methods
from packer.engine.methods import Ability
from packer.errors import InputError, Stopped, muted
from packer.features.best.result import Best
from packer.features.best.search import Record, improve, record_of
from packer.features.common import Keywords, Source
from packer.features.families.earlier_rows import rows_in
from packer.features.families.lettered import begin_terms
from packer.features.families.outputs import Outputs, Outs, paths_of
from packer.features.families.run import OK, FamilyRun, StoredRow
from packer.model.model import Model
from packer.optimum.relaxing import relaxed
from packer.pictures.stamps import Stamp, merit_of
from packer.puzzles.packing import Packing
from packer.runs.plan import Slot
from packer.strips.members import Members

_COLUMNS = ("n", "frame", "cells", "pieces", "covered", "bound", "status", "message")
_ROWS = Slot[list[StoredRow]]("rows", list[StoredRow])


@dataclass(frozen=True, kw_only=True)
class BestTerm(Best):
    """The result for one member."""

    n: int
    frame: str  # its size, such as "5x5"
    cells: int
    status: str  # "ok", "timeout" or "error"
    message: str  # why its search did not end

    @property
    def pieces(self) -> int | None:
        return None if self.packing is None else len(self.packing.placements)

    def as_json(self) -> dict[str, object]:
        member = {"n": self.n, "frame": self.frame, "cells": self.cells}
        return {**member, **super().as_json(), "status": self.status, "message": self.message}


def best_terms(
    puzzle: Source,
    terms: int,
    out: Outs,
    on_term: Callable[[BestTerm], None] | None,
    captions: bool,
    options: Keywords,
) -> list[BestTerm]:
    task = {"task": "best", "terms": terms}
    members, ordinary_run = begin_terms(puzzle, "best --terms", task, options)
    run = FamilyRun.instead_of(ordinary_run)
    methods.required(run.options.solver, Ability.FIND)
    (letter,) = members.size.letters
    members.puzzle(members.size.with_values({letter: terms}))  # If it is too large, say so at once.
    inputs = [members.first.file]
    outputs: Outputs[BestTerm] = Outputs(paths_of(out), inputs, "best", _COLUMNS, captions)

    found: list[BestTerm] = []
    with run, outputs:
        try:
            for n in range(1, terms + 1):
                found.append(_term(members, n, 1 / terms, run))
                outputs.show(found[-1:])
                if on_term:
                    on_term(found[-1])
        except Stopped as stop:
            stop.outcome = f"{len(found):,} of {terms:,} terms are searched."
            raise
        run.save_rows([term.status for term in found])
        is_finished = all(term.status == OK for term in found)
        stamp = _stamp(members, found)
        if not is_finished:
            _keep_better_files(outputs.paths, found, stamp)
        outputs.write(found)
        drawn = [term for term in found if term.packing is not None]
        outputs.draw(drawn, {"Best packings": attrgetter("packing")}, _caption, stamp)
        run.finish({"terms": terms}, keep_plan=not is_finished)
    return found


def _term(members: Members, n: int, share: float, run: FamilyRun) -> BestTerm:
    """A member's record lies outside its search, and so stays when that is dropped."""
    sides = members.size.with_values(dict.fromkeys(members.size.letters, n))
    frame, model = members.size.text(sides), relaxed(members.puzzle(sides))
    with run.plan.inside(f"member {n}"):
        record = record_of(model, run)
    rows = run.plan.once(_ROWS, list)
    if n <= len(rows) and run.stands(rows[n - 1]):
        run.kept(1, share)
    else:
        search = functools.partial(_search, model, record, run)
        rows[n - 1 : n] = [run.count_row(str(n), frame, share, search)]
    packing = None if record.placements is None else Packing(model, tuple(record.placements))
    return BestTerm(
        packing,
        record.covered,
        record.bound,
        n=n,
        frame=frame,
        cells=members.cells(sides),
        status=rows[n - 1].status,
        message=rows[n - 1].message,
    )


def _search(model: Model, record: Record, run: FamilyRun) -> None:
    with muted():
        for _ in improve(model, record, run):
            pass


def _stamp(members: Members, found: list[BestTerm]) -> Stamp:
    family = f"{members.first.identity()}_{found[-1].frame.replace(' ', '_')}"
    return Stamp(family, sum(term.covered for term in found))


def _keep_better_files(paths: list[Path], found: list[BestTerm], stamp: Stamp) -> None:
    """Refuse to replace a file that has a better result for some unfinished member."""
    unfinished = {term.frame: term for term in found if term.status != OK}

    def is_better(row: Mapping[str, object]) -> bool:
        term, covered = unfinished.get(str(row.get("frame"))), str(row.get("covered"))
        if term is None or not covered.isdecimal():
            return False
        return row.get("status") == OK or int(covered) > term.covered

    for path in paths:
        if path.suffix.lower() in limits.PICTURES:
            has_better = (merit_of(path, stamp.subject) or 0) > stamp.merit
        else:
            has_better = any(map(is_better, rows_in(path)))
        if has_better:
            raise InputError(
                "some members were not finished, so the better results here are kept: "
                "give a larger --time-limit, or name another file",
                file=path,
            )


def _caption(term: BestTerm) -> str:
    bound = "" if term.optimal else f", of at most {term.bound:,}"
    return f"{term.frame}\n{term.covered:,} cells covered{bound}"
