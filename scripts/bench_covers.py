"""Exact-cover problems with huge counts, beside `xcover`'s ZDD; and building on two threads."""

import itertools
import random
import statistics
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import problems
from measuring import row, saved, table, timed

import packer

PEER_SECONDS = 3
NODES_PER_LOOK = 1000  # at the clock

Edges = list[tuple[str, str]]


class Problem(NamedTuple):
    primary: list[str]
    secondary: list[str]
    options: list[list[str]]

    def file(self, shuffles_items: bool) -> Path:
        primary, secondary = list(self.primary), list(self.secondary)
        if shuffles_items:
            random.Random(1).shuffle(primary)
            random.Random(2).shuffle(secondary)
        return saved("problem.dlx", problems.text(primary, secondary, list(self.options), seed=0))


def tilings(rows: int, columns: int, pieces: str) -> Problem:
    """With any number of each of a set's pieces."""
    puzzle = packer.Puzzle(frame=f"{rows}x{columns}", pieces={"set": pieces, "count": "any"})
    header, *options = problems.exported(puzzle, seed=0).splitlines()
    return Problem(header.split(), [], [option.split() for option in options])


def lattice(sides: tuple[int, ...], steps: list[tuple[int, ...]], wraps: bool = False) -> Edges:
    points = list(itertools.product(*map(range, sides)))
    names = {point: f"v{number}" for number, point in enumerate(points)}
    edges = []
    for point, step in itertools.product(points, steps):
        other = tuple(at + move for at, move in zip(point, step))
        if wraps:
            other = tuple(at % side for at, side in zip(other, sides))
        if other in names:
            edges.append((names[point], names[other]))
    return edges


def _vertices(edges: Edges) -> list[str]:
    return sorted({vertex for edge in edges for vertex in edge}, key=lambda name: int(name[1:]))


def perfect_matchings(edges: Edges) -> Problem:
    return Problem(_vertices(edges), [], [list(edge) for edge in edges])


def set_partitions(size: int, largest: int) -> Problem:
    members = [f"m{number}" for number in range(size)]
    sizes = range(1, largest + 1)
    blocks = [list(block) for count in sizes for block in itertools.combinations(members, count)]
    return Problem(members, [], blocks)


def colourings(edges: Edges, paints: str) -> Problem:
    """Each vertex takes a paint, and no edge has one at both ends."""
    options = [
        [vertex, *(f"{paint}{number}" for number, edge in enumerate(edges) if vertex in edge)]
        for vertex in _vertices(edges)
        for paint in paints
    ]
    secondary = [f"{paint}{number}" for number in range(len(edges)) for paint in paints]
    return Problem(_vertices(edges), secondary, options)


def colourings_by_colours(edges: Edges, paints: str) -> Problem:
    """Each edge gives its ends two different colours."""
    options = [
        [f"e{number}", f"{one}:{first}", f"{other}:{second}"]
        for number, (one, other) in enumerate(edges)
        for first, second in itertools.permutations(paints, 2)
    ]
    return Problem([f"e{number}" for number in range(len(edges))], _vertices(edges), options)


SQUARE = [(0, 1), (1, 0)]
KINGS = [*SQUARE, (1, 1), (1, -1)]
CUBIC = [(0, 0, 1), (0, 1, 0), (1, 0, 0)]

MERGING: dict[str, Callable[[], Problem]] = {
    "dominoes in 10x10": lambda: tilings(10, 10, "dominoes"),
    "trominoes in 9x12": lambda: tilings(12, 9, "trominoes"),
    "tetrominoes in 6x10": lambda: tilings(10, 6, "tetrominoes"),
    "matchings of the 8x8 torus": lambda: perfect_matchings(lattice((8, 8), SQUARE, wraps=True)),
    "matchings of 4x4x6": lambda: perfect_matchings(lattice((6, 4, 4), CUBIC)),
    "matchings of kings on 10x10": lambda: perfect_matchings(lattice((10, 10), KINGS)),
    "set partitions of 13": lambda: set_partitions(13, 13),
    "those of 18 into at most threes": lambda: set_partitions(18, 3),
    "3-colourings of 9x9": lambda: colourings(lattice((9, 9), SQUARE), "rgb"),
    "4-colourings of 7x7, with colours": lambda: colourings_by_colours(
        lattice((7, 7), SQUARE), "rgby"
    ),
}

NOT_MERGING: dict[str, Callable[[], str]] = {
    "13 queens": lambda: problems.queens(13, seed=0),
    "14 queens": lambda: problems.queens(14, seed=0),
    "word squares": lambda: problems.word_squares(150, seed=1),
    "the Soma cube": lambda: problems.exported("soma", seed=0),
    "pentominoes in 8x8": lambda: problems.exported("pentominoes-8x8", seed=0),
}

LARGE_GRAPHS = {
    "Y pentominoes in 15x15": ("15x15", {"shape": "####/.#.."}),
    "dominoes in 18x18": ("18x18", {"set": "dominoes"}),
    "any pentominoes in 8x10": ("8x10", {"set": "pentominoes"}),
}


def by_xcover(path: Path) -> int | None:
    """The paths of its ZDD, with its memory on and the items in order. None if it takes long."""
    import xcover

    header, *options = map(str.split, path.read_text("utf-8").splitlines())
    bar = header.index("|") if "|" in header else len(header)
    coloured = ":" in "".join(options[0])
    nodes = xcover.covers_zdd(options, header[:bar], header[bar + 1 :], coloured, True, "leftmost")
    paths = [0, 1]
    deadline = time.perf_counter() + PEER_SECONDS
    for _, _, without, within in nodes:
        paths.append(paths[without] + paths[within])
        if len(paths) % NODES_PER_LOOK == 0 and time.perf_counter() > deadline:
            return None
    return paths[-1]


def _seconds(source: Path | packer.Puzzle, expected: object = None, **options: object) -> float:
    return timed(lambda: packer.count(source, **options).raw, expected, budget=1).seconds


def huge_counts() -> None:
    """`xcover` keeps only a hash of each sub-problem, so its count can be wrong."""
    table("problem, one thread", "solutions", "packer", "items shuffled", "xcover", "ahead by")
    by_xcover(tilings(2, 2, "dominoes").file(shuffles_items=False))  # It compiles.
    leads = []
    for name, make in MERGING.items():
        path = make().file(shuffles_items=False)
        in_order = timed(lambda path=path: packer.count(path, jobs=1).raw, budget=1)
        peer = timed(lambda path=path: by_xcover(path), budget=0, warm=False)
        shuffled = _seconds(make().file(shuffles_items=True), in_order.answer, jobs=1)
        remark = {in_order.answer: "", None: ", unfinished"}.get(peer.answer, ", another count")
        leads.append(peer.seconds / in_order.seconds)
        times = in_order.seconds, shuffled, f"{peer.seconds:.3g}{remark}"
        row(name, float(in_order.answer), *times, f"{leads[-1]:.1f}x")
    row("geometric mean", "", "", "", "", f"{statistics.geometric_mean(leads):.1f}x")


def nothing_merges() -> None:
    table("little merges, one thread", "`auto`", "`dlx`", "`auto` against `dlx`")
    for name, make in NOT_MERGING.items():
        path = saved("problem.dlx", make())
        count = packer.count(path, solver="dlx").raw
        auto, by_tree = (_seconds(path, count, jobs=1, solver=each) for each in ("auto", "dlx"))
        row(name, auto, by_tree, f"{auto / by_tree:.2f}x")


def on_threads() -> None:
    table("count, mostly building the graph", "one thread", "two", "ratio")
    for name, (frame, pieces) in LARGE_GRAPHS.items():
        puzzle = packer.Puzzle(frame=frame, pieces={**pieces, "count": "any"})
        one, two = (_seconds(puzzle, jobs=jobs, solver="frontier") for jobs in (1, 2))
        row(name, one, two, f"{one / two:.2f}x")


def main() -> None:
    huge_counts()
    nothing_merges()
    on_threads()


if __name__ == "__main__":
    main()
