"""The file that `best` writes. A packing in it is never replaced by a worse one."""

import contextlib
import json
from pathlib import Path
from typing import NamedTuple

from packer.checking import REJECTIONS
from packer.checking.packings import PackingChecker
from packer.features.best.result import Best
from packer.files.writing import is_stream, replacing
from packer.formats.solution_files import read_records
from packer.limits import PICTURES
from packer.migrations.mirrored_burrtools import earlier_reading
from packer.model.model import Model
from packer.optimum.relaxing import relaxed
from packer.pictures import save_pictures
from packer.pictures.stamps import Stamp, add_stamp, merit_of


class _Earlier(NamedTuple):
    """The packing of this puzzle that the file held before."""

    covered: int
    bound: int | None = None  # Only a line of JSON states one.

    def is_better_than(self, result: Best) -> bool:
        if self.covered != result.covered:
            return self.covered > result.covered
        return self.bound is not None and self.bound < result.bound and not result.optimal


class BestFile:
    def __init__(self, path: Path, puzzle: Model, captions: bool) -> None:
        self.path = path
        self.model = relaxed(puzzle)
        self.captions = captions
        self._suffix = path.suffix.lower()
        self._earlier: _Earlier | None = None
        if path.is_file() and not is_stream(path):
            self._earlier = self._held(self.model)
            if self._earlier is None and (mirrored := earlier_reading(puzzle)):
                self._earlier = self._held(relaxed(mirrored))

    def _held(self, model: Model) -> _Earlier | None:
        with contextlib.suppress(OSError, *REJECTIONS):
            return self._in_picture(model) if self._suffix in PICTURES else self._in_text(model)
        return None

    def _in_picture(self, model: Model) -> _Earlier | None:
        covered = merit_of(self.path, model.identity())
        return None if covered is None else _Earlier(covered)

    def _in_text(self, model: Model) -> _Earlier:
        """Raises one of the REJECTIONS if it is no packing of this puzzle."""
        _, record = next(read_records(self.path))
        placements = PackingChecker(model, "none").placements(record)
        covered = sum(len(cells) for _, _, cells in placements)
        bound = record.get("bound") if isinstance(record, dict) else None
        return _Earlier(covered, bound if isinstance(bound, int) else None)

    def keeps_instead_of(self, result: Best) -> int | None:
        """The cells that the earlier packing covers, if it is the better one."""
        if self._earlier and self._earlier.is_better_than(result):
            return self._earlier.covered
        return None

    def offer(self, result: Best) -> None:
        if result.packing is None or self.keeps_instead_of(result) is not None:
            return
        with replacing(self.path) as draft:
            if self._suffix in PICTURES:
                save_pictures([result.packing], draft, () if self.captions else None)
                add_stamp(draft, Stamp(self.model.identity(), result.covered))
            elif self._suffix == ".jsonl":
                draft.write_text(f"{json.dumps(result.as_json())}\n", "utf-8", newline="\n")
            else:
                draft.write_text(f"{result.packing!r}\n\n", "utf-8", newline="\n")
