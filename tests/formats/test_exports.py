"""Export to other solvers, and their answers back."""

import itertools
import shutil
import subprocess
import tracemalloc
from pathlib import Path

import pytest
from cover.test_exact_cover import random_problem
from pysat.formula import CNF
from pysat.solvers import Cadical153
from runs.test_runs import stop_after

import packer
from packer.cover import cnf
from packer.formats import sat

GRID = "1...\n..1.\n.2..\n...3\n"
BOXES = """
frames = ["2x4", "4x2", "1x3"]
pieces = [{set = "trominoes", count = [0, 3]}, {set = "dominoes", count = 2}]
"""
CASES = [
    ["3x5", "--pieces", "pentominoes", "--subset"],
    ["3x3", "--pieces", "trominoes", "--gaps"],
    ["boxes.toml"],
    ["boxes.toml", "--part", "combination"],
    ["grid.txt"],
]


@pytest.fixture(autouse=True)
def files(write):
    write("boxes.toml", BOXES)
    write("grid.txt", GRID)


def models(path, options):
    """All solutions of an exported formula, told apart by the options' variables."""
    with Cadical153(
        bootstrap_with=CNF(from_file=path).clauses + [[n, -n] for n in range(1, options + 1)]
    ) as solver:
        while solver.solve():
            yield (model := solver.get_model())
            solver.add_clause([-literal for literal in model[:options]])


def check(cli, case, answer):
    done = cli("decode", case[0], answer, *case[1:], "--json")
    Path("decoded.jsonl").write_text(done.out, "utf-8")
    whole = case[:1] if "--part" in case else case
    assert cli("verify", whole[0], "decoded.jsonl", *whole[1:]).status == 0


@pytest.mark.parametrize("seed", range(40))
def test_formats_keep_the_count(seed):
    problem, expected = random_problem(seed)
    options = packer.export(problem, out="p.cnf")["options"]
    assert (
        sorted([n - 1 for n in model[:options] if n > 0] for model in models("p.cnf", options))
        == expected
    )
    packer.export(problem, out="p.dlx")
    assert sorted(packer.solve("p.dlx")) == expected


@pytest.mark.parametrize("inputs", range(3, 10))
def test_an_adder_allows_just_so_many(monkeypatch, inputs):
    monkeypatch.setattr(cnf, "_LARGEST_TOTALIZER", 0)
    for most in range(2, inputs):
        formula = cnf.Formula(inputs, {})
        formula.bound(list(range(1, inputs + 1)), 0, most)
        with Cadical153(bootstrap_with=list(formula.plain_clauses())) as solver:
            for signs in itertools.product((1, -1), repeat=inputs):
                literals = [sign * variable for variable, sign in enumerate(signs, 1)]
                assert solver.solve(literals) == (signs.count(1) <= most)


@pytest.mark.parametrize("most", [2, 3, 4, 5, 6])
@pytest.mark.parametrize("rules", [None, "no-contact"])
def test_only_a_limit_that_cannot_bind_is_left_out(most, rules):
    keys = {"pieces": "dominoes", "copies": [0, most], "gaps": True, "rules": rules}
    options = packer.export("2x6", out="p.cnf", **keys)["options"]
    assert sum(1 for _ in models("p.cnf", options)) == packer.count("2x6", **keys).raw


SCATTERED = {"pieces": "dominoes", "gaps": True, "rules": "no-contact"}


@pytest.mark.parametrize("copies", ["any", [0, 300]])
def test_a_formula_grows_only_as_its_matrix_does(copies):
    clauses_for_each_option = []
    for frame in ("60x60", "60x120"):
        options = packer.export(frame, out="p.cnf", copies=copies, **SCATTERED)["options"]
        with open("p.cnf", encoding="utf-8") as file:
            _, _, _, clauses = next(line for line in file if line[0] == "p").split()
            assert sum(1 for _ in file) == int(clauses)
        clauses_for_each_option.append(int(clauses) / options)
    assert clauses_for_each_option[1] < 1.02 * clauses_for_each_option[0] < 40


def test_clauses_are_not_held_in_memory(monkeypatch):
    """A large limit gives many clauses from a small matrix."""
    problem = packer.ExactCover([["a"]] * 4_000, multiplicities={"a": 2_000})
    monkeypatch.setattr(sat, "_LINES_AT_ONCE", 100)
    monkeypatch.setattr(cnf, "_OPTIONS_AT_ONCE", 100)
    packer.export(problem, out="p.cnf")  # which imports all that it needs
    tracemalloc.start()
    try:
        packer.export(problem, out="p.cnf")
        assert tracemalloc.get_traced_memory()[1] < Path("p.cnf").stat().st_size
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("name", ["p.cnf", "p.smt2", "p.dlx"])
def test_an_export_can_be_stopped_while_it_is_written(name):
    problem = packer.ExactCover([["a"]] * 40_000)
    with pytest.raises(packer.Interrupted):
        packer.export(problem, out=name, stop=stop_after(2))
    assert not Path(name).exists()


def test_further_uses_of_an_option_keep_their_variables(write):
    """The answer is to the formula that earlier releases exported."""
    puzzle = packer.Puzzle(frames=["1x2"] * 3, pieces={"set": "dominoes", "count": 3})
    packing = packer.decode(puzzle, write("answer", "SAT\n1 2 3 0"), part="combination")
    assert len(packing.pieces) == 3


@pytest.mark.parametrize("suffix", [".dlx", ".npy"])
@pytest.mark.parametrize("case", CASES[:2] + CASES[4:])
def test_exported_puzzles_have_the_raw_count(cli, case, suffix):
    assert cli("export", *case, "--out", "p" + suffix).status == 0
    assert packer.count("p" + suffix).raw == cli("count", *case, "--json").json()["raw"] > 0


def test_parts_of_tenyo():
    assert packer.export("tenyo-six", part="A", out="a.dlx")["options"] == 2018
    assert packer.count("a.dlx").raw == 17740
    assert packer.export("tenyo-six", part="combination", out="c.dlx") == {
        "items": 39,
        "options": 249835,
    }


@pytest.mark.parametrize("case", CASES)
def test_competition_lines(cli, write, case):
    cli("export", *case, "--out", "p.cnf")
    model = next(models("p.cnf", 0))
    lines = [
        "c comment",
        "s SATISFIABLE",
        *(f"v {' '.join(map(str, model[n : n + 9]))}" for n in range(0, len(model), 9)),
    ]
    check(cli, case, write("answer", "\r\n".join([*lines, "v 0"])))


@pytest.mark.skipif(not shutil.which("minisat"), reason="needs minisat")
@pytest.mark.parametrize("case", CASES)
def test_minisat(cli, case):
    cli("export", *case, "--out", "p.cnf")
    assert subprocess.run(["minisat", "p.cnf", "answer"], capture_output=True).returncode == 10
    check(cli, case, "answer")


@pytest.mark.parametrize("case", CASES)
def test_z3(cli, write, case):
    z3 = pytest.importorskip("z3")
    cli("export", *case, "--out", "p.smt2")
    context = z3.Context()
    check(
        cli,
        case,
        write(
            "answer", z3.Z3_eval_smtlib2_string(context.ref(), Path("p.smt2").read_text("utf-8"))
        ),
    )


@pytest.mark.parametrize(
    ("answer", "status", "words"),
    [
        ("UNSAT\n", 1, "no solution"),
        ("s UNSATISFIABLE\n", 1, "no solution"),
        ("SAT\n1 2 0\n", 1, "this is no solution"),
        ("SAT\n1 -1 0\n", 2, "both true and false"),
        ("INDET\n", 2, "line 1"),
        ("", 2, "no model"),
    ],
)
def test_answers_that_are_no_solution(cli, write, answer, status, words):
    done = cli("decode", "grid.txt", write("answer", answer))
    assert (done.status, done.out) == (status, "")
    assert words in done.err


def test_what_a_format_cannot_say_is_refused(cli):
    assert cli("export", "boxes.toml", "--out", "p.npy").status == 2
    assert cli("export", "boxes.toml", "--part", "combination", "--out", "p.dlx").status == 2
    assert not list(Path().glob("*p.*"))


@pytest.mark.parametrize(
    "answer",
    [
        "s SATISFIABLE\nv -1 2\nv 3 0\ns SATISFIABLE\nv 1 -2 -3 0\ns UNSATISFIABLE\n",
        "c first\nv -1 2 3 0\nc second\nv 1 -2 -3 0\ns SOLUTIONS 2\n",
        "SAT\n-1 2 3\nSAT\n1 -2 -3\n",
        "-1 2 3 0\n1 -2 -3 0\nUNSAT\n",
        "sat\n((define-fun x2 () Bool true) (define-fun x3 () Bool true))\n"
        "sat\n((define-fun x1 () Bool true))\nunsat\n",
    ],
)
def test_the_first_of_several_models_is_read(write, answer):
    assert packer.decode(write("p.dlx", "p q\np q\np\nq\n"), write("answer", answer)) == [1, 2]


def test_inputs_are_never_overwritten(cli, write):
    text = "| my own\np q\np q\n"
    done = cli("export", write("p.dlx", text), "--out", "./p.dlx")
    assert (done.status, Path("p.dlx").read_text("utf-8")) == (2, text)
    model = write("model.svg", "v 1 0\n")
    done = cli("decode", "1x2", model, "--pieces", "dominoes", "--out", model)
    assert (done.status, Path(model).read_text("utf-8")) == (2, "v 1 0\n")


def test_an_impossible_count_stays_impossible_in_a_matrix():
    packer.export(packer.Puzzle(frame="1x2", pieces={"set": "dominoes", "count": 2}), out="p.npy")
    assert packer.count("p.npy").raw == 0


@pytest.mark.parametrize(
    ("name", "text", "valid"),
    [
        ("s.txt", "1: x:red p\n2: q\n", True),
        ("s.txt", "1\n2\n", True),
        ("s.txt", "1: p x:blue\n2: q\n", False),
        ("s.txt", "0: any words\n", False),
        ("s.jsonl", '{"options": [1, 2]}', True),
        ("s.jsonl", '{"options": [true, 2]}', False),
    ],
)
def test_a_solution_must_quote_its_options_rightly(write, name, text, valid):
    problem = write("p.dlx", "p q | x\np q\np x:red\nq\n")
    assert packer.verify(problem, write(name, text)).ok == valid
