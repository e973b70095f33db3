"""One packing of each class, told from the others without remembering any."""

import copy
from collections.abc import Hashable, Sequence
from functools import cached_property

import numpy as np

from packer.cover.matrix import padded
from packer.native.arrays import Bools, Bytes, Int32s
from packer.native.compile import kernel
from packer.native.pointers import bare
from packer.runs.units import Control, Search, Step, Unit
from packer.tiling.board import NO_PIECE
from packer.tiling.layout import Layout
from packer.tiling.symmetry import Exchange

# For each sub-frame its kind and its placements there, all sorted.
Likeness = tuple[tuple[int, tuple[int, ...]], ...]


@kernel
def _mark_least(
    packings: Int32s,
    maps: Int32s,
    inverses: Int32s,
    searched: Bytes,
    held: Bytes,
    keep: Bools,
) -> None:
    """Set keep[n] unless packing n has a lesser image that the search finds too.

    Of two packings, the lesser has the lowest placement among those that only one of them has.

    packings   rows of placements, padded with -1
    maps       [symmetry, placement]: the placement's image. Symmetry 0 is the identity
    inverses   the same for each symmetry's inverse
    searched   1 for each placement that the search may choose
    held       1 for each placement of the packing in hand; all 0 between packings
    """
    count, columns = packings.shape
    symmetries, size = maps.shape
    for number in range(count):
        first = number * columns
        end = first
        while end < first + columns and bare(packings)[end] >= 0:
            bare(held)[bare(packings)[end]] = 1
            end += 1
        keep[number] = True
        for symmetry in range(1, symmetries):
            # The lowest placement that only the image has, and that only the packing has. Adding
            # `size` to a shared placement rules it out without a branch.
            only_in_image = only_in_packing = size
            image_is_searched = True
            for place in range(first, end):
                own = bare(packings)[place]
                image = bare(maps)[symmetry * size + own]
                source = bare(inverses)[symmetry * size + own]
                image_is_searched &= bare(searched)[image] != 0
                only_in_image = min(only_in_image, image + size * bare(held)[image])
                only_in_packing = min(only_in_packing, own + size * bare(held)[source])
            if image_is_searched and only_in_image < only_in_packing:
                keep[number] = False
                break
        for place in range(first, end):
            bare(held)[bare(packings)[place]] = 0


class LeastImages:
    """A search that lists those packings of `inner` which are the least of their class.

    Its outputs are rows of placements. `origin` has the placement of each of `inner`'s options, and
    `maps` the image of each placement under each symmetry.
    """

    def __init__(self, inner: Search, origin: np.ndarray, maps: np.ndarray) -> None:
        placements = maps.shape[1]
        self.inner = inner
        self.origin = np.append(origin, -1).astype(np.int32)  # the padding stays -1
        self.maps = maps.astype(np.int32)
        self.inverses = np.empty(maps.shape, np.int32)
        np.put_along_axis(self.inverses, maps, np.arange(placements), axis=1)
        self.searched = np.zeros(placements, np.uint8)
        self.searched[origin] = 1

    def around(self, inner: Search) -> "LeastImages":
        """The same test, for another search with the same options."""
        other = copy.copy(self)
        other.inner = inner
        return other

    def fingerprint(self) -> str:
        return self.inner.fingerprint()

    def advance(self, unit: Unit, budget: int, control: Control) -> Step:
        step = self.inner.advance(unit, budget, control)
        if step.output is None:
            return step
        packings = self.origin[step.output]
        held = np.zeros(len(self.searched), np.uint8)
        keep = np.empty(len(packings), bool)
        _mark_least(packings, self.maps, self.inverses, self.searched, held, keep)
        kept = packings[keep] if keep.any() else None
        return Step([int(keep.sum())], step.rest, kept, step.work)


class Likenesses:
    """Likenesses of packings. Slower than `LeastImages`, but they serve sub-frames too."""

    def __init__(self, layout: Layout) -> None:
        self.layout = layout

    @cached_property
    def _maps(self) -> list[list[np.ndarray]]:
        """For each exchange and each kind of sub-frame, its `_option_maps`."""
        kinds = range(len(self.layout.boards))
        return [
            [self._option_maps(exchange, kind) for kind in kinds]
            for exchange in self.layout.symmetry.exchanges
        ]

    def _option_maps(self, exchange: Exchange, kind: int) -> np.ndarray:
        """[way to make the exchange, option]: what it becomes on the new kind's board."""
        source = self.layout.boards[kind]
        target = self.layout.boards[exchange.kinds[kind]]
        frame_maps = self.layout.symmetry.maps(exchange, source.number, target.number)
        item_maps = source.items_after(frame_maps, target)
        return np.array([target.tiling.options_after(each, source.tiling) for each in item_maps])

    def after_exchanges(self, placements: Sequence[int] | np.ndarray) -> list[Likeness]:
        """A packing's likeness after each exchange. Those equal by symmetry (a) share it."""
        layout = self.layout
        packing = np.array(placements, np.int64)
        packing = np.sort(packing[layout.pieces[packing] != NO_PIECE])
        parts = np.split(packing, np.searchsorted(packing, layout.firsts[1:-1]))
        likenesses = []
        for exchange, maps in zip(layout.symmetry.exchanges, self._maps):
            frames = []
            for frame, kind in enumerate(layout.kind_of):
                images = np.sort(maps[kind][:, parts[frame] - layout.firsts[frame]])
                frames.append((exchange.kinds[kind], tuple(min(images.tolist()))))
            likenesses.append(tuple(sorted(frames)))
        return likenesses

    def of_class(self, packing: Sequence[int] | np.ndarray) -> Likeness:
        return min(self.after_exchanges(packing))

    def of_classes(self, packings: list[list[int]]) -> Sequence[Hashable]:
        """For each packing, a value that just its class shares. One frame needs no likenesses."""
        layout = self.layout
        if layout.divided or not packings:
            return list(map(self.of_class, packings))
        rows = padded(packings)
        # [symmetry, packing, place]: the image of a piece, or else -1. Those come first.
        images = np.sort(np.where(layout.pieces[rows] == NO_PIECE, -1, self._all_maps[:, rows]))
        others = np.count_nonzero(images[0] < 0, axis=1).tolist()
        return [
            min([image.tobytes() for image in images[:, packing, first:]])
            for packing, first in enumerate(others)
        ]

    @cached_property
    def _all_maps(self) -> np.ndarray:
        """[symmetry, placement]: its image. The last column is for the padding."""
        return np.pad(self.layout.orbits.options, ((0, 0), (0, 1)))
