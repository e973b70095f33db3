"""What was read into a puzzle that its author may not have meant. A count of 0 says it."""

from collections.abc import Iterator, Sequence

from packer.geometry.shapes import connected
from packer.model.model import Model

_MOST_NAMES = 6


def surprises(model: Model) -> list[str]:
    """Return one lower-case clause for each reading that could explain an unexpected count."""
    of_rules = [f"a packing must obey {in_words(model.rules)}"] if model.rules else []
    return [*model.guesses, *_of_frames(model), *_of_pieces(model), *_of_colours(model), *of_rules]


def disagreement(model: Model, distinct: int, symmetry: str) -> str | None:
    """Return a note if a finished count differs from the one that the puzzle's file stores."""
    if model.stored_count is None or model.stored_count == distinct:
        return None
    note = f"this count differs from the {model.stored_count:,} assemblies that the file stores"
    if symmetry == "all" and distinct < model.stored_count <= 2 * distinct:
        return f"{note}; if BurrTools kept mirror solutions, add --symmetry rotations"
    return note


def _of_frames(model: Model) -> Iterator[str]:
    divided = len(model.frames) > 1
    if divided and not model.separate:
        letters = in_words([frame.name for frame in model.frames])
        yield (
            f"the letters {letters} were read as {len(model.frames)} sub-frames, "
            "each of which is filled by itself (write a hole as `.`)"
        )
    broken = [
        frame.name
        for frame in model.frames
        if not connected(model.grid, frame.cells, frame.periods)
    ]
    if broken and divided:
        yield f"the cells of sub-frame {in_words(broken)} do not all touch"
    elif broken:
        yield "the frame falls apart into regions that do not touch"
    placed = int(model.placed.sum())
    if placed:
        yield f"`start` was read as {placed} {'piece' if placed == 1 else 'pieces'} in place"


def _of_pieces(model: Model) -> Iterator[str]:
    broken, unturned, unflipped = [], [], []
    owned = {form for piece in model.pieces for form in piece.orientations}
    for piece in model.pieces:
        if not piece.connected:
            broken.append(piece.name)
        if not owned.issuperset(piece.images[move] for move in model.grid.turns):
            unturned.append(piece.name)
        elif not owned.issuperset(piece.images):
            unflipped.append(piece.name)
    if broken:
        yield f"the cells of piece {in_words(broken)} do not all touch, and move as one"
    if unturned:
        yield f"{in_words(unturned)} may not be turned"
    if unflipped:
        yield f"{in_words(unflipped)} may not be mirrored"
    confined = [
        entry.name for piece in model.pieces for entry in piece.entries if entry.frames is not None
    ]
    if confined:
        yield f"`in` keeps {in_words(confined)} out of some sub-frames"


def _of_colours(model: Model) -> Iterator[str]:
    if not model.fits.all():
        yield "a piece's coloured cell may lie only on a cell of a matching colour or of none"


def in_words(names: Sequence[str], most: int = _MOST_NAMES) -> str:
    """Join names as in "A, B and C", and cut a long list short."""
    names = list(dict.fromkeys(names))
    if len(names) > most:
        shown = names[: most - 1]
        names = [*shown, f"{len(names) - len(shown)} more"]
    if len(names) == 1:
        return names[0]
    return f"{', '.join(names[:-1])} and {names[-1]}"
