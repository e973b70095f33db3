"""Counting the solutions of a DLX file with the peers, each through its Python interface."""

from pathlib import Path

import miniexact
import xcover


def _read(path: Path) -> tuple[list[str], list[str], list[list[str]]]:
    header, *options = map(str.split, path.read_text("utf-8").splitlines())
    bar = header.index("|") if "|" in header else len(header)
    return header[:bar], header[bar + 1 :], options


def by_miniexact(path: Path) -> int:
    primary, secondary, options = _read(path)
    coloured, counted = ":" in "".join(options[0]), "|" in "".join(primary)
    solver = (
        miniexact.miniexacts_m
        if counted
        else miniexact.miniexacts_c
        if coloured
        else miniexact.miniexacts_x
    )()
    numbers = {}
    for word in primary:
        times, _, name = word.rpartition("|")
        numbers[name] = (
            solver.primary(name, int(times), int(times)) if times else solver.primary(name)
        )
    numbers.update((name, solver.secondary(name)) for name in secondary)
    for option in options:
        if coloured:
            for word in option:
                solver.add(*word.split(":"))
            solver.add(0)
        else:
            solver.add([numbers[name] for name in option])
    found = 0
    while solver.solve() == 10:
        found += 1
    return found


def by_xcover(path: Path) -> int | None:
    """None for a problem with multiplicities, which it does not take."""
    primary, secondary, options = _read(path)
    if "|" in "".join(primary):
        return None
    return sum(
        1 for _ in xcover.covers(options, primary, secondary, colored=":" in "".join(options[0]))
    )
