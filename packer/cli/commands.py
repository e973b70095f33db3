"""The commands. Each imports what it needs when it is called."""

import dataclasses
import logging
import os
import shlex
import sys
import threading
from pathlib import Path
from typing import Any

import click

import packer
from packer.cli import options, printing
from packer.cli.options import Session, loaded, searching
from packer.cli.reporting import Reporter
from packer.errors import InputError, Stopped, TimeLimit, notes
from packer.runs.options import duration

NO, BAD_INPUT, TIME_LIMIT, SYSTEM, INTERRUPTED = 1, 2, 3, 4, 130


@click.group(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(package_name="omino-packer", message="packer %(version)s")
def commands() -> None:
    """Count, list and draw polyomino packings, and solve exact-cover problems.

    PUZZLE is a built-in name (see `packer frames`), a .toml or .xmpuzzle file, a size or a bare drawing with --pieces,
    or an exact-cover problem (.dlx .xc .xcc .mcc .npy .csv .tsv).

    \b
      packer count tenyo-six
      packer solve 6x10 --pieces pentominoes
    """


def run(arguments: list[str], stop: threading.Event) -> int:
    """Do one command, and return its exit status."""
    reporter = Reporter()
    notes.addHandler(reporter)
    notes.setLevel(logging.INFO)
    try:
        return commands.main(arguments, "packer", standalone_mode=False, obj=Session(stop, reporter)) or 0
    except click.ClickException as error:
        error.show()
        return error.exit_code
    except InputError as error:
        reporter.say(f"Error: {error}")
        return BAD_INPUT
    except Stopped as error:
        how = f" Resume with the same command, or: packer resume {shlex.quote(error.run)}" if error.run else ""
        why = "Stopped at the time limit" if isinstance(error, TimeLimit) else "Interrupted"
        reporter.say(f"{why}, with {error.fraction:.1%} of the present stage done. There is no total yet.{how}")
        return TIME_LIMIT if isinstance(error, TimeLimit) else INTERRUPTED
    except SystemExit:  # how click answers a closed pipe, as after `| head`
        return 0
    except (OSError, MemoryError) as error:
        cause = "out of memory; give a smaller --memory" if isinstance(error, MemoryError) else error
        reporter.say(f"Error: {cause}. Once that is mended, the same command resumes from what was last saved.")
        return SYSTEM
    finally:
        reporter.clear()
        notes.removeHandler(reporter)


def _show_count(result: Any, as_json: bool) -> None:
    if as_json:
        printing.data(result.as_json())
        if result.reason:
            notes.info(result.reason)
    elif result.complete:
        printing.text(*printing.description(result.read))
        names = {"partitions": "partitions", "distinct": "distinct", "raw": "raw"}
        printing.table([(name, figure) for name in names if (figure := getattr(result, name)) is not None])
        if result.reason:
            printing.text(f"There is none: {result.reason}.")
    if result.stopped:
        raise result.stopped


@commands.command()
@click.argument("puzzle")
@options.symmetry
@options.puzzle_options
@options.search_options
def count(puzzle: str, as_json: bool, **given: Any) -> None:
    """Count the raw and distinct packings, and the partitions."""
    problem = loaded(puzzle, given)
    _show_count(packer.count(problem, **searching(given)), as_json)


@commands.command()
@click.argument("puzzle")
@click.option("--limit", type=int, metavar="N", help="List up to N distinct solutions. [default: 1]")
@click.option("--all", "every", is_flag=True, help="List all distinct solutions.")
@click.option("--raw", is_flag=True, help="List every turned or mirrored image too.")
@click.option("--random", is_flag=True, help="Draw uniformly from all raw solutions.")
@click.option("--out", metavar="FILE", help="Write .txt, .jsonl, .svg, .png or .html.")
@options.symmetry
@options.puzzle_options
@options.search_options
def solve(puzzle: str, limit: int | None, every: bool, out: str | None, as_json: bool, **given: Any) -> int:
    """Draw one solution, or list them."""
    problem = loaded(puzzle, given)
    from packer.tasks.solving import listing_of

    given.update(limit=1 if limit is None and not every else limit, all=every)
    reporter = click.get_current_context().obj.reporter
    reporter.say("\n".join(printing.description(problem.summary())))
    if out:
        found = packer.solve(problem, out=out, **searching(given))
        if as_json:
            printing.data({"solutions": found, "file": out, "complete": True})
        elif found:
            printing.text(f"{printing.number_of(found, 'solution')} in {out}")
    else:
        listing = listing_of(problem, **searching(given))
        for rows in listing.whole_run():
            if not as_json and sys.stdout.isatty() and hasattr(listing, "letters"):
                printing.packings(listing.solutions(rows), listing.letters)
            else:
                printing.raw(listing.as_json(rows) if as_json else listing.as_text(rows))
        found = listing.given
    if not found:
        reporter.say("There is no solution.")
    return 0 if found else NO


@commands.command()
@click.argument("puzzle")
@click.option("--out", metavar="DIR", help="The folder for the lists and their manifest.")
@options.symmetry
@options.puzzle_options
@options.search_options
def lists(puzzle: str, as_json: bool, **given: Any) -> None:
    """List the piece sets that fill each different sub-frame."""
    problem = loaded(puzzle, given)
    found = packer.lists(problem, **searching(given))
    if as_json:
        entries = [{**vars(each), "exact": {"raw": str(each.raw)}} for each in found]
        printing.data({"lists": entries, "complete": True, "read": problem.summary()})
    else:
        printing.text(*printing.description(problem.summary()))
        rows = [(" ".join(each.frames), each.cells, each.sets, each.raw, each.file or "") for each in found]
        printing.table([("sub-frames", "cells", "sets", "raw", "file" if given["out"] else ""), *rows])


@commands.command()
@click.argument("lists", nargs=-1, required=True)
@options.piece_options
@options.search_options
def combine(lists: tuple[str, ...], as_json: bool, **given: Any) -> None:
    """Count the ways to pick one line of each list.

    LISTS is the folder that `packer lists` wrote, or files with one piece set a line. Name one twice to use it twice.
    """
    _show_count(packer.combine(*lists, **searching(given)), as_json)


def _roughly(number: float | None) -> str:
    import decimal

    return "unknown" if number is None else f"{number:,.0f}" if number < 1e7 else f"{decimal.Decimal(number):.2e}"


@commands.command()
@click.argument("puzzle")
@options.puzzle_options
@options.search_options
def estimate(puzzle: str, as_json: bool, **given: Any) -> None:
    """Estimate the raw count, to ±5% or for 300 s."""
    problem = loaded(puzzle, given)
    result = packer.estimate(problem, **searching(given))
    if as_json:
        printing.data(result.as_json())
        return
    printing.text(*printing.description(result.read))
    if result.low == result.high:
        printing.text(f"raw  {result.raw:,} exactly" + (f": {result.reason}" if result.reason else ""))
    elif not result.raw:
        printing.text("No sample reached a packing within the time limit. That proves nothing.")
    else:
        interval = f"95% interval {_roughly(result.low)} to {_roughly(result.high)}, from {result.samples:,} samples"
        printing.text(f"raw  about {_roughly(result.raw)} ({interval})")
    if result.counting_seconds and result.low != result.high:
        printing.text(f"Counting would take very roughly {duration(result.counting_seconds)} on one thread.")


@commands.command()
@click.argument("puzzle")
@click.argument("file")
@options.symmetry
@options.puzzle_options
@options.as_json
def verify(puzzle: str, file: str, as_json: bool, **given: Any) -> int:
    """Check the solutions in a .jsonl or .txt file."""
    report = packer.verify(loaded(puzzle, given), file, **given)
    if as_json:
        printing.data({**vars(report), "ok": report.ok})
    else:
        faults = [f"{file}, line {line}: {cause}" for line, cause in report.faults]
        totals = f"{report.invalid:,} invalid, {printing.number_of(report.duplicates, 'duplicate')}"
        printing.text(
            *faults, f"{printing.number_of(report.solutions, 'solution')}: {totals}, {report.distinct:,} distinct"
        )
    return 0 if report.ok else NO


@commands.command()
@click.argument("puzzle")
@click.option("--out", required=True, metavar="FILE", help="Write .dlx, .cnf, .smt2 or .npy.")
@options.part
@options.puzzle_options
@options.as_json
def export(puzzle: str, as_json: bool, **given: Any) -> None:
    """Write the problem for another solver."""
    problem = loaded(puzzle, given)
    size = packer.export(problem, **searching(given))
    if as_json:
        printing.data({**size, "file": given["out"]})
    else:
        printing.text(f"{size['options']:,} options on {size['items']:,} items in {given['out']}")


@commands.command()
@click.argument("puzzle")
@click.argument("model")
@click.option("--out", metavar="FILE", help="Draw it in an .svg or .png file.")
@options.part
@options.puzzle_options
@options.as_json
def decode(puzzle: str, model: str, out: str | None, as_json: bool, **given: Any) -> int:
    """Check and draw a SAT or SMT solver's answer."""
    problem = loaded(puzzle, given)
    from packer.formats.files import writable
    from packer.pictures import save_pictures
    from packer.pictures.letters import Letters
    from packer.tasks.exporting import WrongModel

    reporter = click.get_current_context().obj.reporter
    try:
        found = packer.decode(problem, model, **searching(given))
    except WrongModel as error:
        reporter.say(f"Error: {error}")
        return NO
    if found is None:
        reporter.say("The solver says that there is no solution.")
        return NO
    if not isinstance(found, packer.Packing):
        if out:
            raise InputError("an exact-cover problem has no picture", file=out)
        printing.data({"options": found}) if as_json else printing.text(problem.show(found))
    elif out:
        save_pictures([found], writable(out, (".svg", ".png")))
    else:
        printing.data(found.as_json()) if as_json else printing.packings([found], Letters(problem))
    return 0


@commands.command()
@click.argument("puzzles", nargs=-1, required=True)
@click.option("--out", required=True, metavar="FILE", help="The .csv file to write.")
@click.option("--remove", type=int, default=0, metavar="N", help="One row for every way to take N cells out.")
@options.symmetry
@options.puzzle_options
@options.search_options
def batch(puzzles: tuple[str, ...], as_json: bool, **given: Any) -> None:
    """Count many puzzles, or folders of them. --time-limit is for each row."""
    rows = packer.batch(*puzzles, **searching(given))
    counted = [row for row in rows if row.status == "ok"]
    total = sum(row.raw or 0 for row in counted)
    if as_json:
        printing.data({"rows": len(rows), "counted": len(counted), "raw": total, "file": given["out"]})
    else:
        printing.text(
            f"{printing.number_of(len(rows), 'row')} in {given['out']}: {len(counted):,} counted, {total:,} raw in all"
        )


@commands.command()
@click.argument("file")
@click.option("--count", is_flag=True, help="Count all solutions.")
@options.search_options
def sudoku(file: str, as_json: bool, **given: Any) -> None:
    """Solve each grid of a file: none, unique or several."""
    for answer in packer.sudoku(file, **searching(given)):
        if as_json:
            printing.data({key: value for key, value in dataclasses.asdict(answer).items() if value or key != "reason"})
        else:
            verdict = ["none", "unique", "several"][min(answer.solutions, 2)]
            total = f"{answer.solutions:,}" if given["count"] else None
            printing.text("  ".join(filter(None, [verdict.ljust(7), answer.grid, total, answer.reason])).rstrip())


@commands.command()
@click.argument("name", nargs=-1, required=True)
@click.option("--out", metavar="FILE", help="Draw them in an .svg or .png file.")
@options.as_json
def pieces(name: tuple[str, ...], out: str | None, as_json: bool) -> None:
    """Show a set of pieces, such as `one-sided pentominoes`."""
    from packer.formats.files import writable
    from packer.pictures import save_pictures
    from packer.pictures.letters import Letters

    found = packer.pieces(" ".join(name))
    if out:
        save_pictures(list(found.values()), writable(out, (".svg", ".png")), list(found))
    if as_json:
        printing.data({"count": len(found), "pieces": [each.as_json()["pieces"][0] for each in found.values()]})
        return
    if not out:
        printing.side_by_side({own: Letters(each.model).shape() for own, each in found.items()})
    printing.text(printing.number_of(len(found), "piece"))


@commands.command()
@options.as_json
def frames(as_json: bool) -> None:
    """List the built-in puzzles."""
    found = packer.frames()
    if as_json:
        printing.data({"frames": [{"name": name, **read} for name, read in found.items()]})
    else:
        rows = [(name, read["grid"], read["cells"], read["title"]) for name, read in found.items()]
        printing.table([("name", "grid", "cells", "title"), *rows])


@commands.command()
@click.argument("run", required=False)
@options.as_json
def status(run: str | None, as_json: bool) -> None:
    """Show one stored run, or all in your state folder."""
    reports = packer.status(run)
    if as_json:
        printing.data(reports[0] if run else {"runs": reports})
        return
    rows = []
    for report in reports:
        outcome = ", ".join(f"{key} {value}" for key, value in (report.get("result") or {}).items())
        if progress := not outcome and report.get("progress"):
            outcome = f"{progress['stage']}: {progress['found']:,} so far, {progress['fraction'] or 0:.1%} done"
        spent = duration(report.get("seconds", 0))
        rows.append((report["run"], report["state"], report.get("task", ""), report["title"], spent, outcome))
    printing.table([("run", "state", "task", "title", "time", ""), *rows]) if rows else printing.text(
        "There are no runs."
    )


@commands.command()
@click.argument("run")
@options.machine_options
@click.pass_context
def resume(context: click.Context, run: str, **given: Any) -> Any:
    """Go on with a stored run, by its folder or its name."""
    from packer.tasks.browsing import find_run

    store = find_run(run)
    state, folder = store.load(arrays=False), str(store.folder.resolve())
    if "result" in state:
        notes.info("this run is finished; its own command would search again")
        return context.invoke(status, run=folder, as_json=given["as_json"])
    if not state["command"]:
        raise InputError("this run was started from Python: call the same function again", file=folder)
    if Path(state["command"]["folder"]).is_dir():
        os.chdir(state["command"]["folder"])
    changed = {key: value for key, value in given.items() if value is not None and value is not False}
    return context.invoke(
        commands.commands[state["command"]["name"]], **{**state["command"]["parameters"], **changed, "run": folder}
    )
