"""`verify`: checking a file of solutions."""

from dataclasses import dataclass, field
from typing import Unpack

from packer.checking import REJECTIONS, cause_of
from packer.checking.covers import CoverChecker
from packer.checking.packings import PackingChecker
from packer.cover.problem import ExactCover
from packer.features.common import Keywords, Source, check_symmetry, split_keywords
from packer.files.reading import PathLike
from packer.formats.loading import load
from packer.formats.solution_files import read_records
from packer.migrations.mirrored_burrtools import reading_of

_MOST_FAULTS = 100


@dataclass
class Report:
    """What `verify` found."""

    solutions: int = 0
    invalid: int = 0
    duplicates: int = 0
    distinct: int = 0  # the classes among the valid solutions
    faults: list[tuple[int, str]] = field(default_factory=list)  # the first ones: (line, cause)

    @property
    def ok(self) -> bool:
        return self.invalid == 0 and self.duplicates == 0

    def note(self, line: int, cause: str) -> None:
        if len(self.faults) < _MOST_FAULTS:
            self.faults.append((line, cause))


def verify(
    puzzle: Source, file: PathLike, *, symmetry: str = "all", **options: Unpack[Keywords]
) -> Report:
    """Check each solution of a .jsonl or .txt file, and find those that occur twice."""
    check_symmetry(symmetry)
    changes, _ = split_keywords(options)
    problem = load(puzzle, **changes)
    checker: CoverChecker | PackingChecker
    if isinstance(problem, ExactCover):
        checker = CoverChecker(problem)
    else:
        checker = PackingChecker(reading_of(problem, file), symmetry)
    report = Report()
    first_lines: dict[bytes, int] = {}  # of each solution, by its hash
    classes: set[bytes] = set()
    for line, record in read_records(file):
        report.solutions += 1
        try:
            own_hash, class_hash = checker.check(record)
        except REJECTIONS as rejection:
            report.invalid += 1
            report.note(line, cause_of(rejection))
            continue
        classes.add(class_hash)
        first_line = first_lines.setdefault(own_hash, line)
        if first_line != line:
            report.duplicates += 1
            report.note(line, f"a duplicate of the solution on line {first_line}")
    report.distinct = len(classes)
    return report
