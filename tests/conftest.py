import json
import os
import signal
import subprocess
import sys
import threading
from types import SimpleNamespace

import pytest

from packer.cli.commands import run
from packer.engine.worker import Unfit


@pytest.fixture(autouse=True)
def own_folders(tmp_path, monkeypatch):
    """Each test works in an empty folder, with a state folder of its own."""
    monkeypatch.setenv("PACKER_STATE", str(tmp_path / "state"))
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def cli(capfd):
    """Run a command in this process."""

    def call(*arguments, stop=None):
        capfd.readouterr()
        status = run([str(argument) for argument in arguments], stop or threading.Event())
        out, err = capfd.readouterr()
        return SimpleNamespace(status=status, out=out, err=err, json=lambda: json.loads(out))

    return call


@pytest.fixture
def spawn():
    """Start a command, or a program, as a process. It is killed when the test ends."""
    started = []

    def start(*arguments, program=("-m", "packer"), env=None, **more):
        command = [sys.executable, *program, *map(str, arguments)]
        env = {**os.environ, "PYTHONIOENCODING": "utf-8", **(env or {})}
        more = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8", **more}
        started.append(subprocess.Popen(command, env=env, **more))
        return started[-1]

    yield start
    for process in started:
        process.kill()
        process.communicate()


@pytest.fixture
def interrupt():
    """Stop a process from `spawn` as Ctrl-C does. A test that asks for it is skipped on Windows."""
    if sys.platform == "win32":
        pytest.skip("Windows sends Ctrl-C only to a whole console, and there may be none")
    return lambda process: os.kill(process.pid, signal.SIGINT)


@pytest.fixture
def only_sampling(monkeypatch):
    """`estimate` does not turn to counting, which would as a rule be done first."""

    def leave(_worker):
        raise Unfit("it is not wanted")

    monkeypatch.setattr("packer.features.estimate.sampling._Counting.advance", leave)


@pytest.fixture
def write(tmp_path):
    def make(name, content):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return name

    return make
