"""When a puzzle is saved into its TOML file, each comment stays with what it describes."""

import random
import tomllib
from pathlib import Path

import pytest

import packer
from packer.formats.list_origins import as_table
from packer.formats.puzzle_writer import toml_item
from packer.formats.toml_revising import revised

TABLES = """\
# Heading

# the tray
frame = "2x4"  # small

# ---- pieces ----

# the first
[[pieces]]
name = "a"
shape = "##"  # a domino
# as many as fit

# the second
[[pieces]]  # square
  name = "b"
  # drawn by its size
  shape = "2x2"

# The end
"""
FIRST, SECOND = {"name": "a", "shape": "##"}, {"name": "b", "shape": "2x2"}


def saved(text, **changes):
    file = Path("p.toml")
    file.write_text(text, encoding="utf-8")
    packer.save(packer.Puzzle(**tomllib.loads(text) | changes), file)
    return file.read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("changes", "before", "after"),
    [
        (
            {"pieces": [FIRST, SECOND, "trominoes"]},
            "\n# The end",
            '\n[[pieces]]\nset = "trominoes"\n\n# The end',
        ),
        ({"pieces": [FIRST, SECOND | {"count": 2}]}, '"2x2"\n', '"2x2"\n  count = 2\n'),
        ({"pieces": [FIRST | {"count": 2}, SECOND]}, "fit\n", "fit\ncount = 2\n"),
        ({"pieces": [FIRST | {"name": "c"}, SECOND]}, '"a"', '"c"'),
        ({"pieces": [{"name": "c", "shape": "#"}, SECOND]}, 'a"\nshape = "##', 'c"\nshape = "#'),
        ({"gaps": True}, "small\n", "small\ngaps = true\n"),
        ({"frame": None, "frames": ["2x4", "1x2"]}, 'frame = "2x4"', 'frames = ["2x4", "1x2"]'),
    ],
)
def test_a_change_among_tables_touches_nothing_else(changes, before, after):
    assert saved(TABLES, **changes) == TABLES.replace(before, after)


def test_the_comments_of_a_removed_piece_pass_to_no_other():
    text = saved(TABLES, pieces=[SECOND | {"count": 2}, {"name": "p1", "shape": "#"}])
    assert text == (
        TABLES.partition("# the first")[0]
        + TABLES.partition("fit\n")[2].partition("\n# The end")[0]
        + '  count = 2\n\n[[pieces]]\nname = "p1"\nshape = "#"\n\n# The end\n'
        + "\n# the first\n# a domino\n# as many as fit\n"
    )


@pytest.mark.parametrize(
    ("before", "pieces", "after"),
    [
        (
            '[pieces]  # all\nset = "dominoes"  # one',
            ["dominoes", "trominoes"],
            '[[pieces]]  # all\nset = "dominoes"  # one\n\n[[pieces]]\nset = "trominoes"\n',
        ),
        (
            'pieces.set = "dominoes"  # one\npieces.count = 2  # two\n',
            {"set": "dominoes", "count": 3, "in": "A"},
            'pieces.set = "dominoes"  # one\npieces.count = 3  # two\npieces.in = "A"\n',
        ),
        (
            'pieces.set = "dominoes"  # one\npieces.count = 2  # two\n',
            "trominoes",
            '# two\npieces = "trominoes"  # one\n',
        ),
        (
            'pieces = [\n  "dominoes",  # two\n  "trominoes"  # three\n]\n',
            ["trominoes", "one-sided dominoes", "monominoes"],
            'pieces = [\n  "trominoes",  # three\n  "one-sided dominoes",  # two\n'
            '  "monominoes"\n]\n',
        ),
        (
            "pieces = [ 'dominoes', 'trominoes' ]  # few\n",
            ["trominoes", "monominoes"],
            "pieces = [ 'trominoes', \"monominoes\" ]  # few\n",
        ),
    ],
)
def test_other_layouts(before, pieces, after):
    frame = 'frame = "2x4"\n'
    assert saved(frame + before, pieces=pieces) == frame + after


SHORT = """\
frame = [["###", "###"], ["###", "..."]]  # two layers
use = "1.."
pieces = [
    "F,P",  # named
    {set = "Y", count = "0..2"},  # why
    ["##", "#."],  # rows
]
"""


@pytest.mark.parametrize(
    ("change", "before", "after"),
    [
        (lambda entries: entries, "", ""),
        (lambda entries: [*entries, "dominoes"], "rows\n", 'rows\n    "dominoes",\n'),
        (lambda entries: [*entries[:2], entries[2] | {"count": 3}, entries[3]], '"0..2"', "3"),
        (lambda entries: entries[1:], '"F,P"', '{set = "pentominoes", only = ["P"]}'),
    ],
)
def test_short_forms_stay_unless_they_change(write, change, before, after):
    puzzle = packer.load(write("p.toml", SHORT))
    packer.save(packer.load(puzzle, pieces=change(puzzle.keys["pieces"])), "p.toml")
    assert Path("p.toml").read_text("utf-8") == SHORT.replace(before, after)


def test_a_file_with_tables_within_tables_still_takes_the_puzzle():
    old = "[tool.a]  # note\nx = 1\n[tool.b]\nx = 2\n[matches.x]\ny = 1\n"
    new = 'frame = "2x2"\nmatches = {R = "G"}\n'
    assert revised(old, new) == f"{new}\n# note\n"


def written(value):
    return toml_item(value).as_string()


def random_file(chance, entries):
    """A text, in which each comment names the piece that it describes."""
    lines = ["# heading", "", "# frame above", 'frame = """\n#.#\n###\n"""  # frame beside']
    indent = chance.choice(["", "  ", "\t"])
    if chance.random() < 0.5:
        lines.append("pieces = [")
        for entry in entries:
            lines += [""] * chance.randrange(2) + [f"{indent}# {entry['name']} above"]
            lines.append(f"{indent}{written(entry)},  # {entry['name']} beside, [sic]")
        return "\n".join([*lines, "]", ""])
    for entry in entries:
        lines += [""] * chance.randrange(3) + [f"# {entry['name']} above"]
        lines.append(chance.choice(["[[pieces]]", '[[ "pieces" ]]']))
        lines += [f"{indent}{key} = {written(value)}" for key, value in entry.items()]
        lines[-1] += f"  # {entry['name']} beside, [sic]"
    return "\n".join(lines) + chance.choice(["", "\n"])


def random_change(chance, entries):
    """Each piece keeps its name or its shape."""
    kept = chance.sample(entries, chance.randint(1, len(entries)))
    changes = [{}, {"count": [0, "any"]}, {"name": "it's # new"}, {"shape": "#.\n##\n"}]
    changed = [entry | chance.choice(changes) for entry in kept]
    for added in chance.sample(["dominoes", {"name": "p1", "shape": "#"}], chance.randrange(3)):
        changed.insert(chance.randint(0, len(changed)), added)
    return kept, changed


def test_comments_follow_their_pieces_through_random_changes():
    chance = random.Random(1)
    entries = [{"name": f"n{size}", "shape": "#" * size} for size in range(2, 7)]
    for _ in range(200):
        kept, changed = random_change(chance, entries)
        new_text = f'frames = ["2x2", "3x3"]\ngaps = true\npieces = {written(changed)}\n'
        text = revised(random_file(chance, entries), new_text)
        assert list(map(as_table, tomllib.loads(text)["pieces"])) == list(map(as_table, changed))
        assert text.startswith('# heading\n\n# frame above\nframes = ["2x2", "3x3"]  # frame bes')
        for entry in kept:
            name, shape = entry["name"], entry["shape"]
            between = text.partition(f"# {name} above\n")[2].partition(f"# {name} beside")[0]
            assert between.count("shape") == 1, text
            assert f'"{name}"' in between or f'"{shape}"' in between, text
        assert text.count(" above") == text.count(" beside") == len(entries) + 1
