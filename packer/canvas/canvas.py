"""A puzzle as the shape beam sees it: the frame as bits, and the orientations as forms.

The sub-frames lie one below the other, with their long sides upright. Filled cells separate them,
end each row, and make a margin above and below, so that any patch lies on the canvas.

Each sub-frame is swept by rows until what is left is square, and then by a row and a column in
turn. So the sweep ends in a corner, where the last pieces have a compact region to fill:

     0  1  2  3
     4  5  6  7
     8 11 12 13
     9 14 16 17
    10 15 18 19
"""

import numpy as np

from packer.canvas import patches
from packer.canvas.patches import ALONG_ROW, DOWN_COLUMN, LONG_SIDE, SHORT_SIDE, Geometry
from packer.canvas.steps import Route, Shapes
from packer.cover.matrix import offsets
from packer.geometry.shapes import decode
from packer.model.model import Model, Placement
from packer.native.arrays import Bools, Int64s, WideRows
from packer.native.wide import WORD_BITS, words

# Bits of the largest canvas. Only frames that are mostly holes have more.
_MOST_CANVAS_BITS = 1 << 21

MARGIN = LONG_SIDE  # Rows above and below the frame.

# For each view: the rows and columns of a patch, and where in it the first empty cell lies.
_PATCH_SIZES = np.array([[SHORT_SIDE, LONG_SIDE], [LONG_SIDE, SHORT_SIDE]])
_FIRST_EMPTY = np.array([[patches.BEHIND, patches.MIDDLE], [patches.MIDDLE, patches.BEHIND]])


class NoCanvas(Exception):
    """A piece does not fit in a patch, the orientations are too many, or the frame is too wide."""


def suits_a_canvas(model: Model) -> bool:
    """Whether all copies of all pieces just fill a flat frame, and nothing more is asked."""
    fewest, most = model.counts
    fills_the_frame = (fewest <= most).all() and 0 < most @ model.sizes == model.open_cells
    has_colours = len(model.fits) > 1
    return (
        not (model.grid.solid or model.grid.pointed)
        and bool(fills_the_frame)
        and all(piece.connected and not piece.confined for piece in model.pieces)
        and not (has_colours or model.use or model.rules or model.wraps)
    )


def as_words(flags: Bools) -> Int64s:
    """The last axis as bits, filled up to whole words."""
    padding = [(0, 0)] * (flags.ndim - 1) + [(0, -flags.shape[-1] % WORD_BITS)]
    return np.packbits(np.pad(flags, padding), axis=-1, bitorder="little").view(np.int64)


def rim_of(view: int) -> Bools:
    """Which bits of a patch are its outermost cells."""
    return np.pad(np.zeros(_PATCH_SIZES[view] - 2, bool), 1, constant_values=True).ravel()


class Canvas:
    """For a puzzle that `suits_a_canvas`. Making one can raise NoCanvas."""

    def __init__(self, model: Model) -> None:
        self.model = model
        largest_frame = max(model.frames, key=lambda frame: len(frame.open))
        rows, columns, _ = np.ptp(largest_frame.cells, axis=0)
        self._axes = [0, 1] if rows >= columns else [1, 0]
        self.slanted = model.grid.slanted
        self._lay_out_frames()
        self._make_shapes()

    def _lay_out_frames(self) -> None:
        frames = self.model.frames
        in_use = [number for number, frame in enumerate(frames) if len(frame.open)]
        points = [frames[number].cells[frames[number].open][:, self._axes] for number in in_use]
        points = [each - each.min(axis=0) for each in points]
        self.pitch = max(int(each[:, 1].max()) for each in points) + 2
        tops = MARGIN + offsets([int(each[:, 0].max()) + 2 for each in points])
        bits = int(tops[-1] + MARGIN) * self.pitch + 4 * WORD_BITS
        if bits > _MOST_CANVAS_BITS:
            raise NoCanvas

        self.filled = np.ones(bits, bool)
        self._frame_at, self._cell_at = np.zeros((2, bits), np.int32)
        cells, views = [], []
        for number, own_points, top in zip(in_use, points, tops):
            own_bits = (top + own_points[:, 0]) * self.pitch + own_points[:, 1]
            self.filled[own_bits] = False
            self._frame_at[own_bits] = number
            self._cell_at[own_bits] = frames[number].open
            order, own_views = _to_a_corner(own_points)
            cells.append(own_bits[order])
            views.append(own_views[order])
        self.route = Route(np.concatenate(cells), np.concatenate(views))

    def _make_shapes(self) -> None:
        pieces = self.model.pieces
        self.copies = self.model.counts[1]
        wanted = np.flatnonzero(self.copies).tolist()
        self.pieces = np.repeat(wanted, [len(pieces[piece].orientations) for piece in wanted])
        sizes = self.model.sizes[self.pieces]
        if len(self.pieces) > patches.MOST_FORMS or sizes.max() > patches.PATCH_BITS:
            raise NoCanvas

        # [orientation, n, axis]: its nth cell. The first is repeated to make all equally long.
        codes = [
            shape + shape[:1] * (sizes.max() - len(shape))
            for piece in wanted
            for shape in pieces[piece].orientations
        ]
        points = decode(codes)[..., self._axes]
        ahead = np.stack([_from_first(points, view) for view in (ALONG_ROW, DOWN_COLUMN)], axis=1)
        in_patch = ahead + _FIRST_EMPTY[:, None]
        if (in_patch < 1).any() or (in_patch > _PATCH_SIZES[:, None] - 2).any():
            raise NoCanvas

        # [orientation, view, bit]: whether it covers that bit of a patch.
        self.covers = np.zeros((len(points), 2, patches.PATCH_BITS), bool)
        patch_bits = in_patch[..., 0] * _PATCH_SIZES[:, 1:] + in_patch[..., 1]
        np.put_along_axis(self.covers, patch_bits, True, axis=2)
        first_copies = offsets(self.copies)
        self.shapes = Shapes(
            first_copies[self.pieces],
            first_copies[self.pieces + 1] - 1,
            sizes,
            steps=ahead @ np.array([self.pitch, 1]),
        )

    def forms(self) -> WideRows:
        """[word, view, orientation]: the forms, each with its number."""
        forms = as_words(self.covers).view(np.uint64)
        numbers = np.arange(len(forms), dtype=np.uint64)
        forms[:, :, -1] |= numbers[:, None] << np.uint64(patches.PATCH_BITS % WORD_BITS)
        return np.ascontiguousarray(forms.transpose(2, 1, 0))

    def distances(self, pitch: int) -> list[int]:
        """How far on a cell's later neighbours are, among bits in rows of this length."""
        return [1, pitch, pitch - 1] if self.slanted else [1, pitch]

    def perimeters(self) -> Int64s:
        """The sides on the outline of each orientation."""
        covers = self.covers[:, ALONG_ROW]
        distances = self.distances(LONG_SIDE)
        joints = sum((covers[:, far:] & covers[:, :-far]).sum(axis=1) for far in distances)
        return 2 * (len(distances) * self.shapes.sizes - joints)

    def geometry(self) -> Geometry:
        fillable = np.zeros(patches.PATCH_BITS + 1, np.int64)
        fillable[0] = 1
        for size in set(self.shapes.sizes.tolist()):
            for cells in range(size, len(fillable)):
                fillable[cells] |= fillable[cells - size]
        return Geometry(
            self.pitch,
            self.slanted,
            rims=as_words(np.array([rim_of(ALONG_ROW), rim_of(DOWN_COLUMN)])).view(np.uint64),
            fillable=fillable,
            like=words(0, patches.PATCH_WORDS),
            pair=words(0, 2),
        )

    def cells_of(self, orientation: int, first: int, view: int = ALONG_ROW) -> Int64s:
        """The bits that an orientation covers, if its first cell in some view is bit `first`."""
        return first + self.shapes.steps[orientation, view, : self.shapes.sizes[orientation]]

    def placement(self, orientation: int, bits: Int64s) -> Placement:
        cells = tuple(sorted(self._cell_at[bits].tolist()))
        return int(self.pieces[orientation]), int(self._frame_at[bits[0]]), cells


def _to_a_corner(points: np.ndarray) -> tuple[Int64s, Int64s]:
    """The order in which to sweep some cells [row, column], and the view at each of them."""
    last_row, last_column = points.max(axis=0)
    rows = points[:, 0] - (last_row - last_column)  # Counted from the top of the last square.
    columns = points[:, 1]
    views = np.where(rows <= columns, ALONG_ROW, DOWN_COLUMN)
    return np.lexsort([np.maximum(rows, columns), views, np.minimum(rows, columns)]), views


def _from_first(points: np.ndarray, view: int) -> np.ndarray:
    """Cells [orientation, n, axis], as seen from the one that a sweep in this view meets first."""
    lines, along = (0, 1) if view == ALONG_ROW else (1, 0)
    ranks = points[..., lines] * (points.max() + 1) + points[..., along]
    return points - points[np.arange(len(points)), ranks.argmin(axis=1)][:, None]
