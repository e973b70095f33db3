"""Write results/tenyo-rectangles: the Tenyo frame in seven or more rectangles of up to 42 cells.

`packer cuts` gives the figures, and tenyo_check.py confirms each by a second method. All packings
are then listed by `solve`, and checked by `verify`. It takes a few minutes, and needs SciPy.
"""

import json
import tempfile
from pathlib import Path

import numpy as np
import tenyo_check
from tenyo_check import MOST_CELLS, PIECES, Checker

import packer
from packer.features.cuts.cuts import Cut
from packer.formats.puzzle_writer import write_puzzle
from packer.pictures import save_pictures
from packer.runs.options import RunOptions
from packer.runs.run import Run
from packer.subframes.combination import partition_search
from packer.subframes.rows import Rows

FOLDER = Path(__file__).parents[1] / "results" / "tenyo-rectangles"
WORDS = {7: "seven", 8: "eight"}


def figures_of(cut: Cut) -> dict[str, int | None]:
    return {"partitions": cut.partitions, "distinct": cut.distinct, "raw": cut.raw}


def as_puzzle(cut: Cut) -> packer.Puzzle:
    title = f"Tenyo No. 600 in {WORDS[len(cut.frames)]} rectangles"
    frame = cut.drawing.replace("/", "\n") + "\n"
    return packer.Puzzle(title=title, frame=frame, pieces="hexominoes")


def require(holds: bool, what: str) -> None:
    if not holds:
        raise SystemExit(f"the methods disagree on {what}")


def verify_all_packings(cut: Cut) -> None:
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "packings.jsonl"
        packer.solve(as_puzzle(cut), out=file)
        report = packer.verify(as_puzzle(cut), file)
    require(report.ok and report.distinct == cut.distinct, f"the packings of {cut.shapes}")


def confirmed_cuts(parts: int, checker: Checker) -> list[Cut]:
    cuts = packer.cuts("tenyo", parts=parts, cells=(1, MOST_CELLS))
    shapes = [tuple(sorted(cut.frames)) for cut in cuts]
    require(sorted(shapes) == sorted(tenyo_check.all_cuts(parts)), f"the cuts into {parts}")
    for cut, own_shapes in zip(cuts, shapes):
        require(checker.figures(own_shapes) == figures_of(cut), f"the figures of {cut.shapes}")
        if cut.raw:
            verify_all_packings(cut)
    return cuts


def confirm_no_more_than(most: int) -> None:
    """Without the linear program: no more parts can be filled, even if they need not fit together.

    The lists come from the graph this time. One part has the knob, and the others are any at all.
    """
    with Run(RunOptions(), dict) as run:
        checker = Checker(run)
        shared = checker.lists
        keys = {shape: shared.of(n).own.keys for n, shape in enumerate(checker.shapes)}
        plain = [own for shape, own in keys.items() if "x" in shape]
        with_knob = [own for shape, own in keys.items() if "x" not in shape or shape[:2] == "1x"]
        merged = [np.unique(np.concatenate(lists), axis=0) for lists in (with_knob, plain)]
        for parts in range(most + 1, PIECES + 1):
            rows = Rows(shared.counters, merged, [1, parts - 1], shared.low, shared.high)
            with run.plan.scratch():
                ((found,),) = run.stage("combining", [partition_search(rows, run)]).total()
            require(found == 0, f"{parts} parts")


def main() -> None:
    FOLDER.mkdir(exist_ok=True)
    with Run(RunOptions(solver="dlx"), dict) as run:
        checker = Checker(run)
        bound = checker.most_parts()
        figures: dict[str, object] = {}
        for parts in range(min(WORDS), bound["parts"] + 1):
            cuts = confirmed_cuts(parts, checker)
            filled = [cut for cut in cuts if cut.raw]
            figures[WORDS[parts]] = {
                "cuts": len(cuts),
                "filled": [
                    {"parts": ", ".join(cut.shapes), **figures_of(cut), "frame": cut.drawing}
                    for cut in filled
                ],
            }
            tenyo = packer.load("tenyo", title=as_puzzle(cuts[0]).title)
            picture = FOLDER / f"{WORDS[parts]}.png"
            packer.cuts(tenyo, parts=parts, cells=(1, MOST_CELLS), out=picture)
            unique = [as_puzzle(cut) for cut in filled if cut.distinct == 1]
            for number, puzzle in enumerate(unique, 1):
                name = FOLDER / f"{WORDS[parts]}-unique-{number}"
                write_puzzle(puzzle, name.with_suffix(".toml"))
                save_pictures(list(packer.solve(puzzle)), name.with_suffix(".png"))
            print(f"{len(filled)} of the {len(cuts)} cuts into {parts} can be filled", flush=True)
    confirm_no_more_than(bound["parts"])
    figures["bound"] = bound
    (FOLDER / "figures.json").write_text(json.dumps(figures, indent=1) + "\n", "utf-8")


if __name__ == "__main__":
    main()
