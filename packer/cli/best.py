"""The command `best`."""

from typing import TYPE_CHECKING, Any, cast

import click

from packer.cli import options, printing
from packer.cli.options import invocation, loaded, searching
from packer.cli.picture_options import captions_option
from packer.cli.statuses import NO, SUCCESS

if TYPE_CHECKING:
    from packer.features.best.result import Best
    from packer.features.common import Keywords


@click.command()
@click.argument("puzzle")
@click.option("--out", metavar="FILE", help="Write .txt, .jsonl, .svg, .png or .html.")
@captions_option
@options.puzzle_options
@options.search_options
def best(puzzle: str, out: str | None, captions: bool, as_json: bool, **given: Any) -> int:
    """Cover as many cells as can be, and prove it.

    Any cell may stay empty, and every count is an upper limit.
    """
    problem = loaded(puzzle, given)
    from packer.features.best.best import search

    say = invocation().reporter.say
    lines: list[Best] = []  # those printed as JSON

    def report(better: "Best") -> None:
        if as_json:
            printing.data(better.as_json())
            lines[:] = [better]
        elif not better.optimal:
            say(_in_words(better))

    say("\n".join(printing.description(problem.summary())))
    result = search(problem, out, report, captions, cast("Keywords", searching(given)))
    if not as_json:
        _show(result, out)
    elif result not in lines:
        printing.data(result.as_json())
    if result.kept is not None:
        say(f"{out} keeps its earlier result, which covers {result.kept:,} cells.")
    if result.stopped:
        result.stopped.outcome = "A better packing may exist."
        raise result.stopped
    return NO if result.packing is None else SUCCESS


def _show(result: "Best", out: str | None) -> None:
    from packer.pictures.letters import Letters

    if result.packing is None:
        printing.text("No packing was found." if result.stopped else "There is no packing.")
    elif out is None or result.kept is not None:
        printing.packings([result.packing], Letters(result.packing.model))
        printing.text(_in_words(result))
    else:
        printing.text(f"1 solution in {out}", _in_words(result))


def _in_words(result: "Best") -> str:
    assert result.packing is not None
    cells = sum(len(frame.cells) for frame in result.packing.model.frames)
    pieces = printing.number_of(len(result.packing.placements), "piece")
    covered = f"{result.covered:,} of {cells:,} cells covered by {pieces}"
    if result.optimal:
        return f"{covered}. No packing covers more."
    return f"{covered} so far. No packing covers more than {result.bound:,}."
