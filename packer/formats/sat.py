"""Formulas for outside SAT and SMT solvers, and their answers."""

import contextlib
import itertools
import re
import tempfile
from collections.abc import Callable, Iterable, Iterator
from typing import IO

from packer.cover.cnf import Formula
from packer.errors import InputError

_SATISFIABLE = re.compile(r"\s*(s\s+)?sat(isfiable)?\s*", re.IGNORECASE)
_UNSATISFIABLE = re.compile(r"^[ \t]*(s\s+)?unsat(isfiable)?\s*$", re.IGNORECASE | re.MULTILINE)
_MODEL_START = re.compile(r"define-fun|^[ \t]*(v\s|sat\s*\(|-?\d+( -?\d+)* 0\s*$)", re.MULTILINE)
_SMT_VALUE = re.compile(r"define-fun\s+x(\d{1,12})\s+\(\)\s+Bool\s+(true|false)")
_LITERAL = re.compile(r"-?\d{1,12}")
_LINES_AT_ONCE = 10_000  # between two chances to stop


def dimacs_lines(formula: Formula, options: int, check: Callable[[], None]) -> Iterator[str]:
    clauses = (" ".join(map(str, [*clause, 0])) for clause in formula.plain_clauses())
    with _set_aside(clauses, check) as (count, lines):
        yield f"c variable n, for n up to {options}, chooses option n - 1"
        yield f"p cnf {formula.variables} {count}"
        yield from lines


def smt_lines(formula: Formula, options: int, check: Callable[[], None]) -> Iterator[str]:
    clauses = (" ".join(map(_smt_literal, clause)) for clause in formula.plain_clauses())
    with _set_aside(clauses, check) as (_, lines):
        yield f"; xn, for n up to {options}, chooses option n - 1"
        yield "(set-option :produce-models true)"
        yield "(set-logic QF_UF)"
        for variable in range(1, formula.variables + 1):
            yield f"(declare-const x{variable} Bool)"
        for clause in lines:
            yield f"(assert (or {clause} false))"
    yield "(check-sat)"
    yield "(get-model)"


@contextlib.contextmanager
def _set_aside(
    clauses: Iterable[str], check: Callable[[], None]
) -> Iterator[tuple[int, Iterator[str]]]:
    """Keep the clauses in a temporary file, and give their number and their lines.

    Making them adds variables, so they must all be made before a file's head can be written.
    """
    with tempfile.TemporaryFile("w+", encoding="utf-8", newline="\n") as file:
        count = write_lines(file, clauses, check)
        file.seek(0)
        yield count, map(str.rstrip, file)


def write_lines(file: IO[str], lines: Iterable[str], check: Callable[[], None]) -> int:
    """Return the number of lines. `check` raises if the work must stop."""
    count = 0
    remaining = iter(lines)
    while block := list(itertools.islice(remaining, _LINES_AT_ONCE)):
        check()
        file.write("\n".join(block) + "\n")
        count += len(block)
    return count


def _smt_literal(literal: int) -> str:
    return f"x{literal}" if literal > 0 else f"(not x{-literal})"


def parse_model(text: str) -> list[int] | None:
    """The true variables of a solver's first model, or None if it says that there is none.

    The text is MiniSat's result file, the competition's `v` lines, or an SMT-LIB model. A solver
    that lists all models ends with "unsatisfiable", which then only means that there are no more.
    """
    refutation = _UNSATISFIABLE.search(text)
    if refutation:
        text = text[: refutation.start()]
        if not _MODEL_START.search(text):
            return None
    if "define-fun" in text or re.search(r"(?m)^\s*sat\s*\(", text):
        return _first_smt_model(text)
    literals = _first_literals(text)
    if not literals:
        raise InputError("there is no model in this file")
    true = {literal for literal in literals if literal > 0}
    contradicted = [-literal for literal in literals if -literal in true]
    if contradicted:
        raise InputError(f"the model makes variable {contradicted[0]} both true and false")
    return sorted(true)


def _first_smt_model(text: str) -> list[int]:
    """A model ends at the next verdict, or where a variable is given again."""
    start = max(text.find("define-fun"), 0)
    model = re.split(r"(?m)^\s*sat\b", text[start:], maxsplit=1)[0]
    values: dict[int, str] = {}
    for variable, value in _SMT_VALUE.findall(model):
        if int(variable) in values:
            break
        values[int(variable)] = value
    return sorted(variable for variable, value in values.items() if value == "true")


def _first_literals(text: str) -> list[int]:
    """The numbers of the first model, up to its closing 0 or the next verdict."""
    literals: list[int] = []
    for number, line in enumerate(text.split("\n"), 1):
        words = line.split()
        if not words or words[0] == "c":
            continue
        if _SATISFIABLE.fullmatch(line):
            if literals:
                break
            continue
        if words[0] == "v":
            del words[0]
        if not all(map(_LITERAL.fullmatch, words)):
            raise InputError(f"a solver's answer is needed, not {line.strip()[:40]!r}", number)
        numbers = list(map(int, words))
        if 0 in numbers:
            return literals + numbers[: numbers.index(0) + 1]
        literals += numbers
    return literals
