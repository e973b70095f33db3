"""What would pass on Linux and fail on Windows is found in the source, on every system."""

import ast
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
SOURCES = [path for name in ("packer", "scripts", "tests") for path in (ROOT / name).rglob("*.py")]
# For each function that can read or write text, the place of `encoding` among its arguments.
PLACE_OF_ENCODING = {"read_text": 0, "write_text": 1}


def lacks_encoding(call):
    """Without one, Windows takes a code page such as cp1252."""
    keywords = {keyword.arg: keyword.value for keyword in call.keywords}
    if "encoding" in keywords:
        return False
    if isinstance(call.func, ast.Attribute) and call.func.attr in PLACE_OF_ENCODING:
        return len(call.args) <= PLACE_OF_ENCODING[call.func.attr]
    name = ast.unparse(call.func)
    if name == "open" or (name.endswith(".open") and name.startswith(("Path(", "path."))):
        place = 1 if name == "open" else 0
        mode = call.args[place] if len(call.args) > place else keywords.get("mode")
        return mode is None or (isinstance(mode, ast.Constant) and "b" not in mode.value)
    return name.startswith("subprocess.") and "text" in keywords


def sends_sigint(call):
    """Windows cannot send it to one process. The fixture `interrupt` knows that."""
    return ast.unparse(call).endswith(".send_signal(signal.SIGINT)")


def faults_in(text):
    calls = (node for node in ast.walk(ast.parse(text)) if isinstance(node, ast.Call))
    return [call.lineno for call in calls if lacks_encoding(call) or sends_sigint(call)]


def test_text_has_an_encoding_and_no_process_gets_sigint():
    faults = {str(path.relative_to(ROOT)): faults_in(path.read_text("utf-8")) for path in SOURCES}
    assert {name: lines for name, lines in faults.items() if lines} == {}


@pytest.mark.parametrize(
    ("bad", "good"),
    [
        ("page.read_text()", "page.read_text('utf-8')"),
        ("page.write_text(text)", "page.write_text(text, encoding='utf-8')"),
        ("open(name, newline='')", "open(name, 'rb')"),
        ("Path(name).open('w')", "Path(name).open('wb')"),
        ("subprocess.run(command, text=True)", "subprocess.run(command, encoding='utf-8')"),
        ("process.send_signal(signal.SIGINT)", "interrupt(process)"),
    ],
)
def test_each_kind_of_fault_is_found(bad, good):
    assert (faults_in(bad), faults_in(good)) == ([1], [])
