"""A process whose files change under it, as in an upgrade, keeps to one release or stops."""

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
    file.write_bytes(file.read_bytes().replace(old.encode(), new.encode()))

def replace_unnoticed(name, old, new):
    file = Path(packer.__file__).parent / name
    before = file.stat()
    replace(name, old, new)
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))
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
            "PYTHONPATH": str(package.parent),
            "PYTHONDONTWRITEBYTECODE": "",
            "PYTHONPYCACHEPREFIX": "",
            "PACKER_CACHE": str(tmp_path / "cache"),
        }
        process = spawn("\n".join([PRELUDE, *program]), program=["-c"], env=env)
        return "".join(process.communicate()).strip()

    return lines


def test_a_kernel_is_never_kept_under_the_name_of_other_code(run, package):
    """Python takes a file of the same size and time for unchanged, and uses its old bytecode."""
    upgrade = "replace_unnoticed('planted.py', '100', '200')"
    assert run("import packer.planted", upgrade, ANSWER) == "103"
    assert run(ANSWER) == "103"
    shutil.rmtree(package / "__pycache__")
    assert run(ANSWER) == "203"

    run("replace_unnoticed('native/compiler/wide.py', 'ctpop(value)', 'neg(value)  ')")
    assert run(ANSWER) == str(200 - 0b1110)
    upgrade = "replace('planted.py', '200', '5000')"
    assert run("import packer.planted", upgrade, ANSWER) == str(200 - 0b1110)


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


def test_a_package_on_a_roundabout_path_is_not_taken_for_changed(spawn):
    program = f"""
import sys
sys.path.insert(0, {str(Path(packer.__file__).parent / "..")!r})
from packer.pictures import gallery
print(bool(gallery._sources()))
"""
    out, err = spawn(program, program=["-c"]).communicate()
    assert out == "True\n", err


def test_a_gallery_takes_no_script_of_another_release(run):
    upgrade = "replace('pictures/web/gallery/main.js', 'import ', 'import  ')"
    assert REFUSAL in run(upgrade, "from packer.pictures import gallery; gallery._sources()")
