"""What `best` gives."""

from dataclasses import dataclass, field

from packer.errors import Stopped
from packer.puzzles.packing import Packing


@dataclass(frozen=True)
class Best:
    """A packing, the cells that it covers, and the most that any packing can cover."""

    packing: Packing | None  # None if the puzzle's rules allow none, or none was found in time
    covered: int
    bound: int
    stopped: Stopped | None = field(default=None, repr=False, compare=False)
    # The cells that the packing in the file `out` covers, if that is an earlier and better one.
    kept: int | None = field(default=None, repr=False, compare=False)

    @property
    def optimal(self) -> bool:
        return self.packing is not None and self.covered == self.bound

    def as_json(self) -> dict[str, object]:
        pieces = {"pieces": None} if self.packing is None else self.packing.as_json()
        return {**pieces, "covered": self.covered, "bound": self.bound, "optimal": self.optimal}
