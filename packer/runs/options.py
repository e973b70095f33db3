"""The options that all searching tasks share, and the progress that they report."""

import re
import threading
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypedDict

from packer.errors import InputError
from packer.files.reading import PathLike
from packer.runs.machine import DEFAULT_MEMORY_SHARE, usable_cores, usable_memory

_MOST_JOBS = 4096
_LEAST_MEMORY = 1 << 20
_SIZE = re.compile(r"(?P<number>\d+\.?\d*|\.\d+)\s*(?P<prefix>[kmgt]?)i?b?")
_BYTES_OF_PREFIX = {"": 1, "k": 1 << 10, "m": 1 << 20, "g": 1 << 30, "t": 1 << 40}
_SECONDS_OF_UNIT = {"years": 31_557_600, "days": 86_400, "h": 3600, "min": 60}


@dataclass(frozen=True)
class Progress:
    """How far the stage in hand is. What is not known yet is None."""

    stage: str
    found: int
    fraction: float | None
    seconds_left: float | None


class StoredCommand(TypedDict):
    """What `packer resume` needs to give a command again."""

    name: str
    parameters: dict[str, object]
    folder: str  # the working directory


def duration(seconds: float) -> str:
    """A time in round figures, in the largest unit of which it has at least two."""
    for unit, length in _SECONDS_OF_UNIT.items():
        amount = seconds / length
        if amount >= 1_000_000:
            return f"{amount:.0e} {unit}"
        if amount >= 2:
            return f"{amount:,.0f} {unit}"
    return f"{seconds:.0f} s" if seconds >= 10 else f"{seconds:.2g} s"


@dataclass(frozen=True)
class RunOptions:
    """The options of docs/commands.md, as the public functions take them."""

    jobs: int | None = None
    time_limit: float | None = None
    memory: int | str | None = None
    seed: int = 0
    solver: str = "auto"  # see engine/methods.py
    # The run's folder. True stands for one in the user's state folder, made only for a long run.
    run: PathLike | bool | None = None
    fresh: bool = False
    scheduler: str | None = None
    progress: Callable[[Progress], None] | None = None
    stop: threading.Event | None = None
    command: StoredCommand | None = None

    def __post_init__(self) -> None:
        if self.jobs is not None and not 1 <= self.jobs <= _MOST_JOBS:
            raise InputError(f"jobs must be from 1 to {_MOST_JOBS}, not {self.jobs}")
        if self.time_limit is not None and not self.time_limit >= 0:  # this refuses NaN too
            raise InputError(f"the time limit must not be negative, not {self.time_limit}")
        if self.seed < 0:
            raise InputError(f"the seed must not be negative, not {self.seed}")
        if self.memory is not None:
            _parse_size(self.memory)

    def threads(self) -> int:
        return self.jobs or usable_cores()

    def bytes(self) -> int:
        """The memory that tables may take."""
        if self.memory is None:
            return int(usable_memory() * DEFAULT_MEMORY_SHARE)
        return _parse_size(self.memory)


def _parse_size(size: int | str) -> int:
    match = _SIZE.fullmatch(str(size).strip().lower())
    if match:
        amount = int(float(match["number"]) * _BYTES_OF_PREFIX[match["prefix"]])
        if amount >= _LEAST_MEMORY:
            return amount
    raise InputError(f"memory must be a size of at least 1M, such as 500M or 8G, not {size!r}")
