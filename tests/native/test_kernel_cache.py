"""Compiled kernels on disk: what names them, and what happens when they are damaged."""

import re
import sys
from pathlib import Path
from types import ModuleType
from typing import NamedTuple
from unittest import mock

import numba
import numpy as np
import pytest

import packer
from packer.native import cache, recipes, settings
from packer.native.compile import implements, inline, kernel
from packer.native.compiler import machine_code

pytestmark = pytest.mark.skipif(settings.COMPILER != "fast", reason="they watch the fast compiler")

PACKAGE = Path(packer.__file__).parent
DAMAGES = {
    "empty": lambda data: b"",
    "cut": lambda data: data[: len(data) // 2],
    "zeros": lambda data: bytes(len(data)),
    "one bit": lambda data: data[:999] + bytes([data[999] ^ 1]) + data[1000:],
    "longer": lambda data: data + b"\0",
}


def tripled(number):
    return 3 * number


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("PACKER_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


def compiles(argument=5):
    """Whether a new kernel of the same function, as another process would make it, is compiled."""
    fresh = kernel(tripled)
    with mock.patch.object(machine_code, "machine_code", wraps=machine_code.machine_code) as spy:
        assert fresh(argument) == 3 * argument
    return spy.called


@pytest.mark.parametrize("damage", DAMAGES)
def test_a_damaged_kernel_is_compiled_again_and_kept(folder, damage):
    assert compiles()
    assert not compiles()
    (file,) = folder.glob("*/*.kernel")
    file.write_bytes(DAMAGES[damage](file.read_bytes()))
    assert compiles()
    assert not compiles()


def test_a_kernel_under_the_name_of_another_is_not_used(folder):
    assert compiles(5) and compiles(0.5)
    one, other = folder.glob("*/*.kernel")
    one.write_bytes(other.read_bytes())
    assert [compiles(5), compiles(0.5)].count(True) == 1


def test_kernels_run_where_no_cache_can_be_made(folder):
    folder.write_text("a file is in the way", "utf-8")
    assert compiles()


def test_kernels_run_where_neither_code_nor_lock_can_be_written(folder):
    assert compiles()
    for file in list(folder.glob("*/*")):
        file.unlink()
        file.mkdir()
    assert compiles()


SCALED = """
import enum
import numpy as np
from packer.native.compile import inline

class Size(enum.IntEnum):
    LARGE = 1000

FACTOR = 3
TABLE = np.array([0, 10])
PAIR = (0, (100, 7))

@inline
def inner(number):
    return number * FACTOR + TABLE[1] + PAIR[1][0]

@inline
def outer(number):
    return inner(number) + Size.LARGE
"""
CALLER = """
def scaled(number):
    return helpers.outer(number) + 10_000
"""


def scaled(helpers_text=SCALED, caller_text=CALLER):
    """A function that reaches its constants through another module. No file holds either."""
    helpers, caller = ModuleType("helpers"), ModuleType("caller")
    exec(helpers_text, vars(helpers))
    caller.helpers = helpers
    exec(caller_text, vars(caller))
    return caller.scaled


@pytest.mark.parametrize(
    ("old", "new", "result"),
    [
        ("FACTOR = 3", "FACTOR = 4", 11_130),
        ("[0, 10]", "[0, 20]", 11_135),
        ("(100, 7)", "(200, 7)", 11_225),
        ("number * FACTOR", "number + FACTOR", 11_118),
        ("LARGE = 1000", "LARGE = 2000", 12_125),
        ("+ 10_000", "+ 20_000", 21_125),
    ],
)
def test_a_kernel_is_named_by_all_that_it_reaches(folder, old, new, result):
    assert kernel(scaled())(5) == 11_125
    assert kernel(scaled(SCALED.replace(old, new), CALLER.replace(old, new)))(5) == result
    assert kernel(scaled())(5) == 11_125
    assert len(list(folder.glob("*/*.kernel"))) == 2


def test_a_constant_that_a_program_changes_spoils_nothing(folder):
    """The compiler remembers `inner` with the first factor, so that code must not be kept."""
    changed = scaled()
    assert kernel(changed)(5) == 11_125
    changed.__globals__["helpers"].FACTOR = 4
    kernel(changed)(5)
    assert kernel(scaled(SCALED.replace("FACTOR = 3", "FACTOR = 4")))(5) == 11_130


def test_the_bodies_of_steps_name_a_kernel(folder):
    def stepping(amount):
        class State(NamedTuple):
            number: int

        def step(state):
            raise NotImplementedError

        @inline
        def added(number):
            return number + amount

        @implements(step, State)
        def body(state):
            return added(state.number)

        return recipes.recipe_of(lambda state: step(state), (State(5),))

    one, same, other = (cache.file_for("stepping", stepping(amount)) for amount in (1, 1, 2))
    assert one == same != other


def name_of_tripled():
    return cache.file_for("tripled", recipes.recipe_of(tripled, (5,)))


def test_numbas_settings_name_a_kernel_wherever_they_stand(monkeypatch, write):
    pytest.importorskip("yaml")
    usual = name_of_tripled()
    monkeypatch.setenv("NUMBA_NUM_THREADS", str(numba.config.NUMBA_NUM_THREADS))
    assert name_of_tripled() == usual
    write(".numba_config.yaml", "loop_vectorize: 0")
    by_file = name_of_tripled()
    monkeypatch.setenv("NUMBA_LOOP_VECTORIZE", "1")
    assert len({usual, by_file, name_of_tripled()}) == 3

    write(".numba_config.yaml", "opt = 2")
    with pytest.raises(packer.InputError, match="numba_config"):
        name_of_tripled()


def test_the_versions_of_the_libraries_name_a_kernel(monkeypatch):
    monkeypatch.setattr(recipes, "_fixed_tools", recipes._fixed_tools.__wrapped__)
    names = {name_of_tripled()}
    for version in ("packer.native.settings.NUMBA_VERSION", "llvmlite.__version__"):
        monkeypatch.setattr(version, "9.9.9")
        names.add(name_of_tripled())
    assert len(names) == 3


@pytest.mark.parametrize("way", ["environment", "file", "program"])
def test_numbas_bounds_checks_stay_out_of_kernels(folder, monkeypatch, write, way):
    if way == "environment":
        monkeypatch.setenv("NUMBA_BOUNDSCHECK", "1")
    elif way == "file":
        pytest.importorskip("yaml")
        write(".numba_config.yaml", "boundscheck: 1")
    else:
        numba.config.reload_config()
        monkeypatch.setattr(numba.config, "BOUNDSCHECK", 1)
    first_two = np.array([5, 6, 7])[:2]
    assert kernel(lambda array: array[2])(first_two) == 7
    assert numba.config.BOUNDSCHECK == 1, "the user's own functions keep the setting"


def test_kernels_compile_although_numba_is_told_not_to(folder, spawn):
    program = """
from packer.native.compile import inline, kernel
larger = inline(lambda one, other: max(one, other))
print(kernel(lambda number: larger(number, 7))(5))
"""
    out, err = spawn(program, program=["-c"], env={"NUMBA_DISABLE_JIT": "1"}).communicate()
    assert out == "7\n", err


@pytest.mark.skipif(sys.platform != "linux", reason="PR_SET_MDWE is Linux's")
def test_a_system_that_forbids_executable_memory_is_named(spawn):
    assert packer.count("2x3", pieces="dominoes", copies=3).raw == 3  # This fills the cache.
    program = """
import ctypes
from packer.cli import main
PR_SET_MDWE, REFUSE_EXEC_GAIN = 65, 1
if ctypes.CDLL(None).prctl(PR_SET_MDWE, *map(ctypes.c_ulong, (REFUSE_EXEC_GAIN, 0, 0, 0))):
    raise SystemExit("no MDWE")
main()
"""
    process = spawn("count", "2x3", "--pieces=dominoes", "--copies=3", program=["-c", program])
    _, err = process.communicate()
    if err.strip() == "no MDWE":
        pytest.skip("it needs Linux 6.3")
    assert process.returncode == 4
    assert "forbids a process to run machine code" in err


def test_no_other_folder_imports_numba():
    native = set((PACKAGE / "native").rglob("*.py"))
    importing = re.compile(r"^ *(from|import) numba", re.MULTILINE)
    files = PACKAGE.rglob("*.py")
    assert {file for file in files if importing.search(file.read_text("utf-8"))} <= native
