"""`sequence`: the figures of a frame that grows, and their recurrence."""

import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Unpack

from packer import limits
from packer.errors import InputError, Stopped, muted, notes
from packer.features.common import Keywords, Source
from packer.features.count import digits
from packer.features.families.lettered import begin_terms
from packer.features.families.outputs import SUFFIXES, Outputs, Outs, exact, paths_of
from packer.features.sequence.terms import TermCounter
from packer.files.writing import replacing, writable
from packer.model.arrangement import Arrangement
from packer.runs.options import Progress
from packer.solving.sources import one_packing

# The members that `sequence` draws. Each needs a search of its own, and the later ones are long.
_MEMBERS_DRAWN = 24

_COLUMNS = ("n", "frame", "raw", "distinct")
_B_FILE = ".txt"
_WHOLE = ".json"  # It gets what --json prints, whereas a .jsonl file has a line for each term.
_BYTES_PER_BIT = 4 / 30  # of a long integer in Python
_BYTES_PER_BIT_IN_A_TABLE = 1.2  # A table is written from about four copies of its text.


@dataclass(frozen=True)
class Term:
    n: int
    frame: str
    raw: int
    distinct: int

    def as_json(self) -> dict[str, object]:
        return {"n": self.n, "frame": self.frame, **exact(raw=self.raw, distinct=self.distinct)}


@dataclass(frozen=True)
class Terms:
    """The figures for n = 1, 2, 3, ..."""

    raw: list[int]
    distinct: list[int]
    # The c1, ..., cd with raw(n) = c1 raw(n-1) + ... + cd raw(n-d) for n > d. None if none is seen.
    recurrence: list[int] | None = None
    proved: bool = False  # that it holds for every n
    checked: int = 0  # the terms that it was looked for in, which may be more than were asked for
    states: int | None = None  # A proof takes so many terms, and d more. None if it is not known.

    @classmethod
    def of(cls, found: list[Term]) -> "Terms":
        return cls([term.raw for term in found], [term.distinct for term in found])

    def as_json(self) -> dict[str, object]:
        figures = {"raw": list(map(digits, self.raw)), "distinct": list(map(digits, self.distinct))}
        return {**figures, **self._claims()}

    def json_line(self) -> Iterator[str]:
        """The text of `as_json` in short parts, since the whole may not fit in the memory."""
        for opening, figures in (('{"raw": [', self.raw), ('], "distinct": [', self.distinct)):
            yield opening
            for index, figure in enumerate(figures):
                yield f'{", " if index else ""}"{digits(figure)}"'
        yield f"], {json.dumps(self._claims()).removeprefix('{')}\n"

    def _claims(self) -> dict[str, object]:
        return {
            "recurrence": self.recurrence,
            "proved": self.proved,
            "checked": self.checked,
            "states": self.states,
        }


def sequence(
    puzzle: Source,
    *,
    terms: int,
    out: Outs = None,
    distinct: bool = False,
    captions: bool = True,
    symmetry: str = "all",
    on_term: Callable[[Term], None] | None = None,
    **options: Unpack[Keywords],
) -> Terms:
    """Count a size with one letter, such as "4xn", for n from 1 to `terms`.

    A .txt file in `out` is an OEIS b-file of the raw packings, or of the `distinct` ones.
    `on_term` is called with each term in turn, also with those that a resumed run has kept.
    """
    task = {"task": "sequence", "terms": terms, "symmetry": symmetry}
    members, run = begin_terms(puzzle, "sequence", task, options)
    inputs = [members.first.file]
    paths = [writable(path, (_B_FILE, *SUFFIXES), inputs) for path in paths_of(out)]
    own_paths = [path for path in paths if path.suffix.lower() in (_B_FILE, _WHOLE)]
    if distinct and not any(path.suffix.lower() == _B_FILE for path in paths):
        raise InputError("--distinct chooses the figure of a b-file: add --out FILE.txt")
    other_paths = [path for path in paths if path not in own_paths]
    outputs: Outputs[Term] = Outputs(other_paths, inputs, "sequence", _COLUMNS, captions)

    has_table = any(path.suffix.lower() == ".csv" for path in paths)
    bytes_per_bit = _BYTES_PER_BIT + (_BYTES_PER_BIT_IN_A_TABLE if has_table else 0)

    found: list[Term] = []
    bits = 0  # of their figures
    with run, outputs:
        counter = TermCounter(members, terms, symmetry, run)
        try:
            run.overall = Progress("terms", 0, 0.0, None)
            for n, figures in enumerate(counter.figures(), 1):
                assert figures.distinct is not None
                frame = members.size.text(counter.sides(n))
                found.append(Term(n, frame, figures.raw, figures.distinct))
                bits += figures.raw.bit_length() + figures.distinct.bit_length()
                counter.require_room(n, int(bits * bytes_per_bit))
                run.overall = Progress("terms", n, n / terms, None)
                outputs.show(found[-1:])
                if on_term:
                    on_term(found[-1])
            result = _with_recurrence(Terms.of(found), counter)
            outputs.write(found)
            for path in own_paths:
                _write(result, path, distinct)
            if any(path.suffix.lower() in limits.PICTURES for path in paths):
                _draw(found, counter, outputs)
        except Stopped as stop:
            stop.outcome = f"{len(found):,} of {terms:,} terms are counted."
            raise
        run.finish({"terms": terms})
    return result


def _with_recurrence(terms: Terms, counter: TermCounter) -> Terms:
    found = counter.recurrence(terms.raw)
    return Terms(
        terms.raw, terms.distinct, found.coefficients, found.proved, found.checked, found.states
    )


def _write(result: Terms, path: Path, distinct: bool) -> None:
    figures = result.distinct if distinct else result.raw
    b_file = (f"{n} {digits(figure)}\n" for n, figure in enumerate(figures, 1))
    with replacing(path) as draft, open(draft, "w", encoding="utf-8", newline="\n") as file:
        file.writelines(b_file if path.suffix.lower() == _B_FILE else result.json_line())


def _draw(found: list[Term], counter: TermCounter, outputs: Outputs[Term]) -> None:
    """One packing of each member that has any."""

    def packing(term: Term) -> Arrangement:
        with muted():
            return one_packing(counter.members.puzzle(counter.sides(term.n)), counter.run)

    filled = [term for term in found if term.raw]
    if len(filled) > _MEMBERS_DRAWN:
        notes.info(f"the first {_MEMBERS_DRAWN} frames that can be filled are drawn")
    outputs.draw(
        filled[:_MEMBERS_DRAWN],
        {"Frames": packing},
        lambda term: f"{term.frame}\n{term.distinct:,} distinct",
    )
