"""What `best` says to a size with letters that comes without `--terms`."""

import contextlib
from collections.abc import Iterator

from packer.errors import InputError
from packer.puzzles.lettered import HasLetters


@contextlib.contextmanager
def asking_for_terms() -> Iterator[None]:
    """Load the puzzle inside this."""
    try:
        yield
    except HasLetters as found:
        cure = "say how many frames are wanted, as in --terms 10"
        raise InputError(f"{found.size} is a size with letters: {cure}") from None
