"""The command that counts many puzzles."""

import click

import packer
from packer.cli import options, printing


@click.command()
@click.argument("puzzles", nargs=-1, required=True)
@click.option("--out", required=True, metavar="FILE", help="The .csv file to write.")
@click.option(
    "--remove", type=int, default=0, metavar="N", help="One row for every way to take N cells out."
)
@options.symmetry
@options.puzzle_options
@options.search_options
def batch(puzzles: tuple[str, ...], out: str, as_json: bool, **given: object) -> None:
    """Count many puzzles, or folders of them. --time-limit is for each row."""
    from packer.features.families.run import OK

    rows = packer.batch(*puzzles, out=out, **options.searching(given, repeat_time_limit=True))
    counted = sum(row.status == OK for row in rows)
    raw = sum(row.raw or 0 for row in rows)
    if as_json:
        printing.data({"rows": len(rows), "counted": counted, "raw": raw, "file": out})
    else:
        written = f"{printing.number_of(len(rows), 'row')} in {out}"
        printing.text(f"{written}: {counted:,} counted, {raw:,} raw in all")
