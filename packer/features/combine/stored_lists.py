"""Lists that are read from files, made ready to be combined."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from packer.cover.matrix import Matrix, digest
from packer.errors import InputError
from packer.formats.list_files import ListFile, read_sets
from packer.formats.manifest import MANIFEST, Manifest, read_manifest
from packer.formats.partition_files import piece_numbers
from packer.frontier.counters import Counters, sortable
from packer.model.pieces import Range
from packer.subframes.rows import Rows, key_layout


@dataclass
class _List:
    keys: np.ndarray  # of its different sets, sorted
    set_sizes: Range | None  # the fewest and most pieces in a set; None if it has no set


class StoredLists:
    """The counters of `rows` are the pieces, in the order of `words`, and then `use`."""

    def __init__(
        self, sources: Sequence[Path], pieces: Mapping[str, Range] | None, subset: bool
    ) -> None:
        """`sources` are a folder with a manifest, or files. `pieces` replace theirs."""
        folder = sources[0].parent if sources[0].name == MANIFEST else sources[0]
        manifest = read_manifest(folder) if len(sources) == 1 and folder.is_dir() else None
        if manifest is None:
            paths, different_paths = list(sources), list(dict.fromkeys(sources))
            self.inputs = different_paths
        else:
            paths = [folder / file for file in manifest.files_by_sub_frame()]
            different_paths = list(dict.fromkeys(folder / entry.file for entry in manifest.lists))
            self.inputs = [*different_paths, folder / MANIFEST]
        files = {
            path: read_sets(path, loose=manifest is None, known=pieces or ())
            for path in different_paths
        }

        copies = _copies(files, manifest, pieces)
        self.words = list(copies)
        use = manifest.use if manifest else None
        low, high = np.array([*copies.values(), use or (0, 0)], np.int64).T
        if subset:
            low[: len(copies)] = 0
        counters = key_layout(high, len(files))
        lists = {
            path: self._list(file, path, counters, use is not None) for path, file in files.items()
        }
        if manifest:
            _check_lengths(manifest, folder, lists)

        # The manifest knows which sub-frames are congruent. Loose lists with equal contents are
        # taken to be.
        identities = {path: path if manifest else digest(each.keys) for path, each in lists.items()}
        different = {identities[path]: each for path, each in lists.items()}
        self._lists = list(different.values())
        # For each list in the order given, its number among the different ones.
        self.order = [list(different).index(identities[path]) for path in paths]
        uses = [self.order.count(number) for number in range(len(different))]
        self.rows = Rows(counters, [each.keys for each in self._lists], uses, low, high)

    def _list(self, file: ListFile, path: Path, counters: Counters, counts_use: bool) -> _List:
        numbers = {word: number for number, word in enumerate(self.words)}
        use_counter = len(numbers)
        rows = file.rows
        items = np.array([numbers[word] for word in file.words], np.int64)[file.pieces]
        if counts_use:
            rows = np.append(rows, rows)
            items = np.append(items, np.full(len(items), use_counter))
        most = counters.most
        sets = Matrix.from_entries(rows, items, len(file.lines), np.zeros_like(most), most)

        too_many = np.flatnonzero(sets.marks > most[sets.items])
        if len(too_many):
            what = [*self.words, "a piece"][sets.items[too_many[0]]]
            line = int(file.lines[sets.owners[too_many[0]]])
            raise InputError(f"this set holds {what} more often than allowed", line, path)

        keys = counters.pack(sets)
        _, firsts = np.unique(sortable(keys), return_index=True)
        sizes = np.bincount(file.rows, minlength=len(file.lines))
        return _List(keys[firsts], (int(sizes.min()), int(sizes.max())) if len(sizes) else None)

    def words_of(self, row: int) -> list[str]:
        counts = self.rows.counts_of(row)[: len(self.words)]
        return [self.words[piece] for piece in np.repeat(np.arange(len(counts)), counts).tolist()]

    def obstacle(self) -> str | None:
        """A short proof that no lines go together, if there is one."""
        least = most = 0
        for number in self.order:
            sizes = self._lists[number].set_sizes
            if sizes is None:
                return "one of the lists is empty"
            least += sizes[0]
            most += sizes[1]
        matrix, pieces = self.rows.matrix, slice(0, len(self.words))
        needed, allowed = int(matrix.low[pieces].sum()), int(matrix.high[pieces].sum())
        held = f"{least}" if least == most else f"{least} to {most}"
        mismatch = f"one line of each list holds {held} pieces in all, but there are"
        if most < needed:
            return f"{mismatch} {needed}; name a list twice to use it twice, or give --subset"
        if least > allowed:
            return f"{mismatch} {allowed}; --pieces names more"
        times_listed = np.bincount(matrix.items, minlength=len(matrix.low))
        missing = np.flatnonzero((times_listed[pieces] == 0) & (matrix.low[pieces] > 0))
        if len(missing):
            return f"no list holds piece {self.words[missing[0]]}"
        return None


def _copies(
    files: Mapping[Path, ListFile], manifest: Manifest | None, pieces: Mapping[str, Range] | None
) -> dict[str, Range]:
    """The least and most copies of the piece that each word stands for."""
    words = {word for file in files.values() for word in file.words}
    if pieces is not None:
        names = piece_numbers(words, len(pieces)) or list(pieces)
        copies = dict(zip(names, pieces.values()))
    elif manifest is not None:
        copies = manifest.pieces
    else:
        copies = dict.fromkeys(sorted(words, key=lambda word: (len(word), word)), (1, 1))
    for path, file in files.items():
        unknown = [number for number, word in enumerate(file.words) if word not in copies]
        if unknown:
            first_row = file.rows[(file.pieces == unknown[0]).argmax()]
            cause = f"{file.words[unknown[0]]!r} is none of the {len(copies)} pieces"
            raise InputError(cause, int(file.lines[first_row]), path)
    return copies


def _check_lengths(manifest: Manifest, folder: Path, lists: Mapping[Path, _List]) -> None:
    for entry in manifest.lists:
        path = folder / entry.file
        sets = len(lists[path].keys)
        if sets != entry.sets:
            cause = f"it holds {sets:,} sets, but {MANIFEST} says {entry.sets:,}: mend either"
            raise InputError(cause, file=path)
