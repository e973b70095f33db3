"""A table gives a count of more than 15 digits in a form that a spreadsheet keeps."""

import csv
from pathlib import Path

import pytest

DOMINOES = ["--pieces", "dominoes", "--copies", "any"]
FILLINGS_OF_2X80 = 37889062373143906  # the 81st Fibonacci number


def rows_of(name):
    with open(name, encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


@pytest.mark.parametrize(
    "command",
    [["batch", "2x2", "2x80"], ["sets", "2x80"], ["sequence", "2xn", "--terms", 80]],
    ids=lambda command: command[0],
)
def test_long_counts_are_repeated_as_text(cli, command):
    for _ in range(2):  # The second time, the command must know the table for its own.
        assert cli(*command, *DOMINOES, "--out", "t.csv").status == 0
    rows = rows_of("t.csv")
    assert int(rows[-1]["raw"]) == FILLINGS_OF_2X80
    for row in rows:
        assert (row["raw_exact"], row["distinct_exact"]) == (
            f"'{row['raw']}",
            f"'{row['distinct']}",
        )
        assert not row.get("partitions_exact")


@pytest.mark.parametrize(("terms", "has_text"), [(72, False), (73, True)])
def test_only_a_sixteenth_digit_adds_columns(cli, terms, has_text):
    cli("sequence", "2xn", *DOMINOES, "--terms", terms, "--out", "t.csv")
    last = rows_of("t.csv")[-1]
    assert (len(last["raw"]), "raw_exact" in last) == (15 + has_text, has_text)


def test_a_batch_knows_tables_of_both_forms(cli, write):
    Path("many").mkdir()
    write("many/p.toml", 'frame = "2x80"\npieces = {set = "dominoes", count = "any"}')
    cli("batch", "2x2", *DOMINOES, "--out", "many/short.csv")
    cli("batch", "many", "--out", "many/long.csv")
    assert cli("batch", "many", "--out", "many/short.csv").status == 0
    assert [row["raw_exact"] for row in rows_of("many/short.csv")] == [f"'{FILLINGS_OF_2X80}"]
