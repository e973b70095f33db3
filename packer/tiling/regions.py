"""Connected regions of cells that are bits, and Algorithm X that drops options by them.

Neighbours lie at a few fixed distances, so a shift moves all cells to their neighbours at once.
Cell n and cell n + distances[k] are neighbours if links[k] has bit n:

    cells  0 1 2      distances[0] = 1, and links[0] has the bits 0 1 3 4
           3 4 5      distances[1] = 3, and links[1] has the bits 0 1 2
"""

from typing import Any, NamedTuple, Protocol, TypeAlias, TypeVar

from packer.cover import tree
from packer.cover.masks import MaskSearch
from packer.cover.pruning import prune
from packer.native.arrays import Int64s
from packer.native.compile import implements, inline, kernel
from packer.native.packs import (
    STEP,
    Pack,
    Planes,
    append,
    bit_by_ones,
    first_words,
    pack,
    surplus,
    zeros,
)
from packer.native.wide import Wide, narrow

# How many times as much work it is to measure a region as to find cells that are shut in.
_REGION_SIZE_WORK_FACTOR = 6

MOST_DISTANCES = 6

Distances: TypeAlias = tuple[int, ...] | Int64s

# One set of cells, or one for each wide of a pack.
CellBits = TypeVar("CellBits", Wide, Pack)


class Links(Protocol):
    """The links at each distance: wides if the cells are a wide, and words if they are a pack."""

    def __getitem__(self, index: int, /) -> Any: ...


class Regions(NamedTuple):
    """A pruner for masks whose first word holds all cells, if every piece has three or more.

    The pieces must be connected. Runs store these fields, in this order.
    """

    # Both are filled up to MOST_DISTANCES with 0, so that one compiled kernel serves all frames.
    distances: tuple[int, ...]
    links: tuple[int, ...]
    ways: int  # How many of the distances are not 0.
    there: int  # The bits that are cells.
    solid: int  # The cells that a piece must cover.
    misfits: int  # Bit n says that no pieces cover just n cells.
    early: int  # The levels whose subtrees are so large that it pays to measure a region.


# It drops nothing. With it, all problems on masks share one compiled kernel for each width.
NO_REGIONS = Regions((0,) * MOST_DISTANCES, (0,) * MOST_DISTANCES, 0, 0, 0, 0, 0)


@inline
def _around(distances: Distances, ways: int, links: Links, region: CellBits) -> CellBits:
    """A region with its neighbours at the first `ways` distances."""
    grown = region
    for way in range(ways):
        ahead = (region & links[way]) << distances[way]
        behind = (region >> distances[way]) & links[way]
        grown |= ahead | behind
    return grown


@inline
def spread(distances: Int64s, links: Links, region: Wide, empty: Wide) -> Wide:
    """All of `empty` that is connected to a region."""
    return _spread(distances, len(distances), links, region, empty)


@inline
def _spread(
    distances: Distances, ways: int, links: Links, region: CellBits, empty: CellBits
) -> CellBits:
    while True:
        grown = _around(distances, ways, links, region) & empty
        if (grown == region) | (grown == empty):
            return grown
        region = grown


@inline
def _shut_in(distances: Distances, ways: int, links: Links, empty: Pack) -> Pack:
    """The empty cells that lie in regions of one or two.

    In a larger region, every cell has two empty neighbours or lies beside a cell that has. `once`
    and `twice` are the cells of which so many empty neighbours have been seen.
    """
    once = twice = empty ^ empty
    for way in range(ways):
        ahead = (empty & links[way]) << distances[way]
        behind = (empty >> distances[way]) & links[way]
        twice |= (once & (ahead | behind)) | (ahead & behind)
        once |= ahead | behind
    return empty & ~_around(distances, ways, links, twice & empty)


@inline
def _sift_by_regions(
    regions: Regions, ways: int, masks: Planes, count: int, empty: int, early: bool
) -> int:
    """Keep the options that shut in no cell, and return their number. It works as `sift` does.

    On an `early` level, the region of the first cell that stays empty must also be of a size that
    some pieces add up to.
    """
    distances = regions.distances
    kept = done = pick = 0
    while done < count:
        options = pack(masks + done)
        left = ~first_words(options) & empty
        pick = zeros(_shut_in(distances, ways, regions.links, left) & regions.solid)
        if early:
            first_cell = left & -left
            first_region = _spread(distances, ways, regions.links, first_cell, left)
            pick &= zeros(bit_by_ones(first_region, regions.misfits))
        kept += append(masks + kept, options, pick)
        done += STEP
    return kept - surplus(pick, count)


@implements(prune, Regions)
def _prune(regions: Regions, masks: Planes, count: int, free: Wide, level: int) -> tuple[int, int]:
    """With `ways` as a constant, each case gets unrolled loops, which are a third quicker."""
    if regions.ways == 0:
        return count, 0
    empty = narrow(free) & regions.there
    early = level < regions.early
    if regions.ways <= 2:
        kept = _sift_by_regions(regions, 2, masks, count, empty, early)
    elif regions.ways == 3:
        kept = _sift_by_regions(regions, 3, masks, count, empty, early)
    elif regions.ways == 4:
        kept = _sift_by_regions(regions, 4, masks, count, empty, early)
    else:
        kept = _sift_by_regions(regions, MOST_DISTANCES, masks, count, empty, early)
    factor = _REGION_SIZE_WORK_FACTOR if early else 1
    return kept, (count * regions.ways * factor) // 2


class RegionSearch(MaskSearch):
    """Algorithm X on masks, pruned by `Regions`. Its kernels are cached with this file."""

    traverse = staticmethod(kernel(tree.traverse))
    probe = staticmethod(kernel(tree.probe))
