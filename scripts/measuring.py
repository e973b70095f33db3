"""What all parts of the benchmark share: timing, checking the answers, and printing tables."""

import atexit
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

os.environ["OPENBLAS_NUM_THREADS"] = "1"
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # An installed package has its bytecode.

FOLDER = Path(tempfile.mkdtemp())  # for inputs, outputs and stored runs
os.environ["PACKER_STATE"] = str(FOLDER)
atexit.register(shutil.rmtree, FOLDER, ignore_errors=True)

_MOST_CALLS = 16
_WARM_UP_SECONDS = 15  # enough for a long command to compile all that it needs

# Run by a small process of its own, since a child's peak memory starts from its parent's.
_WATCHER = """
import resource, subprocess, sys
status = subprocess.run(sys.argv[1:]).returncode
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
sys.exit(status not in (0, 3))  # 3 is the time limit
"""


class Timing(NamedTuple):
    seconds: float
    answer: object


class CommandTiming(NamedTuple):
    seconds: float
    megabytes: int
    output: str


def row(*cells: object) -> None:
    texts = [f"{cell:.3g}" if isinstance(cell, float) else str(cell) for cell in cells]
    print("|", " | ".join(texts), "|", flush=True)


def table(*names: str) -> None:
    print()
    row(*names)
    row(*["---"] * len(names))


def saved(name: str, text: str) -> Path:
    (FOLDER / name).write_text(text, "utf-8")
    return FOLDER / name


def timed(
    task: Callable[[], object], expected: object = None, budget: float = 3, warm: bool = True
) -> Timing:
    """The median of as many calls as fit in `budget` seconds, after one that warms up.

    Every answer must be the `expected` one, or without that the same as the first.
    """
    warm_ups = 1 if warm else 0
    times, answers = [], []
    while len(times) <= warm_ups or (len(times) < _MOST_CALLS and sum(times) < budget):
        began = time.perf_counter()
        answers.append(task())
        times.append(time.perf_counter() - began)
    right = answers[0] if expected is None else expected
    if any(answer != right for answer in answers):
        raise SystemExit(f"wrong answers: {answers}, not {right}")
    return Timing(statistics.median(times[warm_ups:]), answers[0])


def command(*arguments: object, **environment: str) -> CommandTiming:
    """One whole `packer` command, with these variables in its environment."""
    packer = [sys.executable, "-m", "packer", *map(str, arguments)]
    began = time.perf_counter()
    done = subprocess.run(
        [sys.executable, "-S", "-c", _WATCHER, *packer],
        env={**os.environ, **environment},
        capture_output=True,
        text=True,
        check=True,
        encoding="utf-8",
    )
    *output, kilobytes = done.stdout.splitlines()
    return CommandTiming(time.perf_counter() - began, int(kilobytes) // 1024, "\n".join(output))


def warm(*arguments: object, times: int = 3) -> CommandTiming:
    """The median of some runs, after one that warms up. A command run once is taken to be long."""
    if times == 1:
        command(*arguments, "--time-limit", _WARM_UP_SECONDS, "--fresh")
        return command(*arguments, "--fresh")
    command(*arguments)
    return sorted(command(*arguments) for _ in range(times))[times // 2]
