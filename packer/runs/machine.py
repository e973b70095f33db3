"""The cores and the memory that this process may use.

On Linux, containers and batch systems set their limits on control groups. Groups are nested, and
the limit of every group above the process binds it too: SLURM limits the job, not its tasks.
"""

import contextlib
import functools
import math
import os
import sys
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

# The share of the usable memory that tables take by default. The rest is for everything else.
DEFAULT_MEMORY_SHARE = 0.5

# Bytes that count as usable even where a limit on the address space has nearly been reached.
_LEAST_USABLE_BYTES = 1 << 24


OWN_GROUPS = Path("/proc/self/cgroup")
GROUPS_ROOT = Path("/sys/fs/cgroup")

# The first is cgroup v1's. Above `memory.high` a process is not killed, but it nearly stands still.
_MEMORY_FILES = ("memory.limit_in_bytes", "memory.max", "memory.high")


def usable_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        cores = len(os.sched_getaffinity(0))
    else:
        cores = os.cpu_count() or 1
    return min([cores, *group_core_limits()])


def usable_memory() -> int:
    """In bytes: what is installed, or less under a control group or `ulimit -v`."""
    usable = min([_installed_memory(), *group_memory_limits()])
    if sys.platform == "linux":
        import resource

        address_space, _ = resource.getrlimit(resource.RLIMIT_AS)
        if address_space != resource.RLIM_INFINITY:
            import psutil

            unused = address_space - psutil.Process().memory_info().vms
            usable = min(usable, max(unused, _LEAST_USABLE_BYTES))
    return usable


@functools.cache
def _installed_memory() -> int:
    if sys.platform == "linux":  # To import psutil would add a twentieth to a short command.
        return os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    import psutil

    return psutil.virtual_memory().total


@functools.cache
def group_memory_limits() -> list[int]:
    """The bytes that each limited group allows, from this process's own group up to the root."""
    folders = _group_folders("memory")
    files = [folder / name for folder in folders for name in _MEMORY_FILES]
    return [limit for file in files for limit in _limit_in(file)]


@functools.cache
def group_core_limits() -> list[int]:
    """Likewise the cores, rounded up. A group may work for a quota of time in each period."""
    limits = []
    for folder in _group_folders("cpu"):
        version_2 = _limit_in(folder / "cpu.max")
        version_1 = _limit_in(folder / "cpu.cfs_quota_us")
        if version_1:
            version_1 += _limit_in(folder / "cpu.cfs_period_us")
        for numbers in (version_1, version_2):
            if len(numbers) == 2:
                quota, period = numbers
                limits.append(math.ceil(quota / period))
    return limits


def _group_folders(controller: str) -> Iterator[Path]:
    """The folders of this process's group and of all above it. In a container some are missing.

    A line of /proc/self/cgroup is NUMBER:CONTROLLERS:GROUP. In cgroup v2 it names no controller.
    """
    for line in _text_of(OWN_GROUPS).splitlines():
        _, controllers, group = line.split(":", 2)
        if controllers and controller not in controllers.split(","):
            continue
        # Controllers that are mounted together, as "cpu,cpuacct", are mostly linked by each name.
        mounts = {controllers, controller} if controllers else {""}
        own = PurePosixPath(group.lstrip("/"))
        for level in (own, *own.parents):
            yield from (GROUPS_ROOT / mount / level for mount in mounts)


def _limit_in(file: Path) -> list[int]:
    """The numbers in a group's file. There are none if it says "max" or -1, which mean no limit."""
    words = _text_of(file).split()
    if all(word.isdecimal() and int(word) > 0 for word in words):
        return [int(word) for word in words]
    return []


def _text_of(file: Path) -> str:
    with contextlib.suppress(OSError):
        return os.fsdecode(file.read_bytes())
    return ""
