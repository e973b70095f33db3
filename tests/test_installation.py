"""A process whose files change under it, as in an upgrade, keeps to one release or stops."""

import os
import shutil
from pathlib import Path

import pytest

import packer

PLANTED = """
from packer.native.compile import kernel
from packer.native.wide import ones, wide, words

@kernel
def _answer(parts):
    return ones(wide(parts)) + 100

def answer():
    return _answer(words(0b1110, 1))
"""
PRELUDE = """
import os, shutil
from pathlib import Path
import packer

def replace(name, old, new):
    file = Path(packer.__file__).parent / name
    file.write_text(file.read_text("utf-8").replace(old, new), "utf-8")
"""
ANSWER = "from packer.planted import answer; print(answer())"
REFUSAL = "has changed since this process started"


def copy_of_package(folder):
    without_bytecode = shutil.ignore_patterns("__pycache__")
    return shutil.copytree(Path(packer.__file__).parent, folder / "packer", ignore=without_bytecode)


@pytest.fixture
def package(tmp_path):
    copy = copy_of_package(tmp_path / "site")
    (copy / "planted.py").write_text(PLANTED, "utf-8")
    return copy


@pytest.fixture
def run(spawn, package, tmp_path):
    """Run lines of Python with the copy and an empty cache. Returns the output, errors included."""

    def lines(*program):
        env = {
            "PYTHONPATH": str(package.parent / ".." / "site"),  # A path need not be the shortest.
            "PYTHONDONTWRITEBYTECODE": "",
            "PACKER_CACHE": str(tmp_path / "cache"),
        }
        process = spawn("\n".join([PRELUDE, *program]), program=["-c"], env=env)
        return "".join(process.communicate()).strip()

    return lines


def test_a_kernel_that_was_imported_before_an_upgrade_is_not_kept_as_the_new_one(run):
    assert run("import packer.planted", "replace('planted.py', '100', '2000')", ANSWER) == "103"
    assert run(ANSWER) == "2003"


def test_stale_bytecode_is_not_kept_as_the_new_kernel(run, package):
    """Python takes a file of the same size and time for unchanged."""

    def replace_unnoticed(file, old, new):
        before = file.stat()
        file.write_bytes(file.read_bytes().replace(old, new))
        os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))

    assert run(ANSWER) == "103"
    replace_unnoticed(package / "planted.py", b"100", b"200")
    old, new = b"site.builder.ctpop(value)", b"site.builder.neg(value)  "
    replace_unnoticed(package / "native" / "compiler" / "wide.py", old, new)
    assert run(ANSWER) == str(100 - 0b1110)
    shutil.rmtree(package / "__pycache__")
    assert run(ANSWER) == str(200 - 0b1110)


@pytest.mark.parametrize(
    "upgrade",
    [
        "replace('planted.py', '100', '2000')",
        "replace('planted.py', 'def answer():', 'def half_writ')",
        "replace('native/compiler/wide.py', 'ctpop', 'neg')",
        "os.remove(Path(packer.__file__).with_name('planted.py'))",
        "shutil.rmtree(Path(packer.__file__).with_name('native'))",
        "import packer.planted, numba; numba.__version__ = '9.9.9'",
    ],
)
def test_what_has_changed_is_not_imported(run, tmp_path, upgrade):
    assert REFUSAL in run(upgrade, ANSWER).splitlines()[-1]
    assert not list(tmp_path.glob("cache/*/*.kernel"))


def test_a_module_that_was_added_is_not_imported(run):
    assert REFUSAL in run("Path(packer.__file__).with_name('new.py').touch()", "import packer.new")


def test_a_module_that_never_was_there_is_simply_missing(run):
    assert run("import packer.nonsense").endswith("No module named 'packer.nonsense'")


@pytest.mark.parametrize("name", ["cli/commands.py", "puzzles/puzzle.py"])
def test_a_command_says_so_without_a_traceback(run, name):
    output = run(
        f"replace('{name}', 'import ', 'import  ')",
        "import sys; sys.argv[1:] = 'count 2x3 --pieces dominoes'.split()",
        "from packer.cli import main; main()",
    )
    assert output.startswith("Error: packer's file")
    assert REFUSAL in output


def test_a_gallery_takes_no_script_of_another_release(run):
    upgrade = "replace('pictures/web/gallery/main.js', 'import ', 'import  ')"
    assert REFUSAL in run(upgrade, "from packer.pictures import gallery; gallery._sources()")
