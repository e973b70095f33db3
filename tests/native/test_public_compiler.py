"""The compiler for untested versions of Numba gives the same results as the fast one."""

from pathlib import Path

import pytest

import packer
from packer.native import settings

PUBLIC = {"PACKER_COMPILER": "public"}
TESTS = Path(__file__).parents[1]


def test_the_census_and_every_solution_of_a_search(spawn):
    """Compiling takes nearly all the time, so Soma is listed: it needs no other large kernel."""
    program = """
import packer
census = packer.count("tenyo-six")
print(census.partitions, census.distinct, census.raw)
packer.solve("soma", solver="dlx", jobs=1, out="public.txt")
"""
    env = {**PUBLIC, "NUMBA_OPT": "1"}  # The next test has the whole optimiser.
    out, err = spawn(program, program=["-c"], env=env).communicate()
    assert out.split() == ["3729", "8572", "280887296"], err
    assert packer.solve("soma", solver="dlx", jobs=1, out="fast.txt") == 240
    assert Path("public.txt").read_bytes() == Path("fast.txt").read_bytes()


def test_the_primitives_and_the_bounds_checks(spawn):
    """At one width, since the primitives themselves are the same in both compilers."""
    tests = [TESTS / "native" / "test_native.py", TESTS / "planted_overruns.py"]
    one_width = "not [1] and not [4] and not [8] and not -1] and not -4] and not -8]"
    options = ["-k", one_width, "-p", "no:cacheprovider"]
    env = {**PUBLIC, "PACKER_CHECKS": "1"}
    process = spawn(*tests, *options, program=["-m", "pytest"], env=env)
    out, err = process.communicate()
    assert process.returncode == 0, out + err


def test_an_untested_numba_gets_it_and_its_builds_are_kept(spawn, tmp_path):
    """Numba is also told not to compile, which must not reach kernels."""
    program = """
import numba
numba.__version__ = "0.680.0"
from packer.native import settings
from packer.native.compile import inline, kernel

@inline
def product(one, other):
    return one * other

@kernel
def tripled(number):
    return product(3, number)

print(settings.COMPILER, tripled(5))
"""
    env = {"PACKER_CACHE": str(tmp_path), "PACKER_COMPILER": "", "NUMBA_DEBUG_CACHE": "1"}
    env["NUMBA_DISABLE_JIT"] = "1"

    def is_loaded():
        out, err = spawn(program, program=["-c"], env=env).communicate()
        assert out.endswith("public 15\n"), err
        return "data loaded" in out

    assert [is_loaded(), is_loaded()] == [False, True]


def test_an_unknown_compiler_is_refused(monkeypatch):
    monkeypatch.setenv("PACKER_COMPILER", "quick")
    with pytest.raises(packer.InputError, match="fast or public"):
        settings._compiler()
