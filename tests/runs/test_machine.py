"""The limits of control groups, read from a mock of their files."""

from pathlib import Path

import pytest

from packer.runs import machine
from packer.runs.options import RunOptions

MEGABYTE = 1 << 20
NO_LIMIT_IN_V1 = 9223372036854771712

VERSION_2 = {
    "own": "0::/slurm/job/step/task",
    "slurm/memory.max": 300 * MEGABYTE,
    "slurm/cpu.max": "250000 100000",
    "slurm/job/memory.max": 200 * MEGABYTE,
    "slurm/job/memory.high": "max",
    "slurm/job/step/memory.max": 400 * MEGABYTE,
    "slurm/job/step/cpu.max": "800000 100000",
    "slurm/job/step/task/memory.max": "max",
    "slurm/job/step/task/cpu.max": "max 100000",
    "slurm/other/memory.max": MEGABYTE,
}
VERSION_1 = {
    "own": "5:cpuset:/other\n4:memory:/slurm/job/task\n3:cpu,cpuacct:/slurm/job\n0::/",
    "memory/memory.limit_in_bytes": NO_LIMIT_IN_V1,
    "memory/slurm/job/memory.limit_in_bytes": 200 * MEGABYTE,
    "memory/slurm/job/task/memory.limit_in_bytes": NO_LIMIT_IN_V1,
    "cpu,cpuacct/slurm/cpu.cfs_quota_us": 150000,
    "cpu,cpuacct/slurm/cpu.cfs_period_us": 50000,
    "cpu,cpuacct/slurm/job/cpu.cfs_quota_us": -1,
    "cpu,cpuacct/slurm/job/cpu.cfs_period_us": 100000,
}
CONTAINER = {  # it sees its own group as the root
    "own": "4:memory:/docker/1f\n3:cpuacct,cpu:/docker/1f",
    "memory/memory.limit_in_bytes": 200 * MEGABYTE,
    "cpu/cpu.cfs_quota_us": 300000,
    "cpu/cpu.cfs_period_us": 100000,
}


@pytest.fixture
def groups(monkeypatch):
    """Make the files of a machine with 64 cores."""

    def forget():
        machine.group_core_limits.cache_clear()
        machine.group_memory_limits.cache_clear()

    def make(files):
        for name, content in files.items():
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_text(f"{content}\n", "utf-8")
        forget()

    monkeypatch.setattr(machine, "OWN_GROUPS", Path("own"))
    monkeypatch.setattr(machine, "GROUPS_ROOT", Path())
    monkeypatch.setattr(machine.os, "sched_getaffinity", lambda _: range(64), raising=False)
    yield make
    forget()


@pytest.mark.parametrize("files", [VERSION_2, VERSION_1, CONTAINER], ids=["v2", "v1", "container"])
def test_the_least_limit_of_all_ancestors_counts(groups, files):
    groups(files)
    assert (RunOptions().threads(), RunOptions().bytes()) == (3, 100 * MEGABYTE)


def test_a_system_without_groups(groups):
    groups({})
    assert RunOptions().threads() == 64
    assert RunOptions().bytes() > 200 * MEGABYTE
