"""`count` with `apart`."""

import dataclasses

from packer.formats.burrtools_puzzle import note_stored_solutions
from packer.formats.loading import load
from packer.queries.apart import can_be_taken_apart, count_apart, task_of
from packer.tasks.common import Keywords, Source, check_symmetry, split_keywords
from packer.tasks.count import Count, compare_with_burrtools, run_count
from packer.tasks.mirrored_burrtools import as_begun


def count_with_apart(puzzle: Source, symmetry: str, keywords: Keywords) -> Count:
    check_symmetry(symmetry)
    changes, options = split_keywords(keywords)
    model = can_be_taken_apart(load(puzzle, **changes), options.solver)
    task = {"task": "count", "symmetry": symmetry, **task_of(model)}
    model, run = as_begun(model, puzzle, task, options)

    def work() -> Count:
        figures, tally = count_apart(model, symmetry, run)
        compare_with_burrtools(model, tally.distinct, symmetry, run)
        apart = None if tally.unknown else tally.apart
        note_stored_solutions(model, apart)
        return Count(
            figures.raw,
            figures.distinct,
            reason=figures.reason,
            taken_apart=True,
            apart=apart,
            apart_at_least=tally.apart,
            unknown=tally.unknown,
        )

    result = run_count(run, model.summary(), work)
    return dataclasses.replace(result, taken_apart=True)  # even if it is not complete
