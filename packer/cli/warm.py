"""The command `warm`."""

import click

from packer.cli import options, printing


@click.command()
@options.as_json
def warm(as_json: bool) -> None:
    """Compile now what ordinary puzzles need, so that no later command waits for it."""
    from packer.features.warm import warm  # late, so that other commands start quickly

    warmed = warm(stop=options.invocation().stop)
    if as_json:
        printing.data({"folder": str(warmed.folder), "seconds": round(warmed.seconds, 3)})
    else:
        printing.text(f"The kernels are ready, in {warmed.folder}")
