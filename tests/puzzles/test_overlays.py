"""`start` and `colours` lie over their frame cell for cell, or are refused."""

import pytest

from packer import InputError, Puzzle

DOMINOES = {"set": "dominoes", "count": "any"}


def start_of(frame, start, **keys):
    """The cells of each piece of the start."""
    (sub_frame,) = Puzzle(frame=frame, start=start, **{"pieces": DOMINOES, **keys}).frames
    return [sub_frame.spots[list(cells)].tolist() for _, cells in sub_frame.placed]


@pytest.mark.parametrize(
    ("frame", "start"),
    [
        ("3x5", "...../..kk./....."),
        ("3x5", "...../..kk"),
        ("3x5", "/..kk"),
        ("3x5", "     \n  kk \n     \n"),
        ("3x5", "\n     \n  kk \n     \n"),
        ("3x5", "     /  kk /     "),
        ("3x5", "\n\n    .....\r\n    ..kk.  \r\n    "),
        ("3x5", "\t.....\n\t..kk."),
        ("3x5", "..... / ..kk. / ....."),
        ("3x5", ". . . . .\n. . k k ."),
        ("3x5", ",,,,\n,,k,k,\n,,,,"),
        ("3x5", "\t\t\t\t\n\t\tk\tk\t\n\t\t\t\t"),
        ("3x5", "#####/##kk#/#####"),
        ("3x5", "00000/00kk0"),
        ("3x5", "...../..77."),
        ("3x5", "·····/··kk·"),
        ("  #####\n  #####\n  #####", "       \n    kk \n       "),
        ("# # # # #\n# # # # #", ". . . . .\n    k k"),
        ("  ###\n ####\n#####", "  ...\n .kk.\n....."),
        (".....\n.####\n.####", ".....\n..kk.\n....."),
    ],
)
def test_a_start_lies_where_it_is_drawn(frame, start):
    assert start_of(frame, start) == [[[1, 2, 0], [1, 3, 0]]]


@pytest.mark.parametrize(
    ("frame", "start", "message"),
    [
        ("3x5", "\n  kk\n\n", "may stand for cells or not"),
        ("3x5", "  kk", "may stand for cells or not"),
        ("3x5", "k k\nk k", "may stand for cells or not"),
        (" ####/#####", " .kk.", "may stand for cells or not"),
        ("2x2x2", "kk\n  \nmm", "may stand for cells or not"),
        ("3x5", "kk...\n\nmm...", "a blank line inside"),
        ("2x2", "..../.kk./....", "lies on no cell"),
        ("3x3", "...../.kk../...../...../.....", "is larger than"),
        ("..../.###/.###", ".../.kk", "lacks the empty rows or columns"),
        ("2x2x2", "|kk/..", "nothing before the first"),
        ("3x5", "0011./.....", "'0' stands for nothing"),
        ("2x2", "00/11", "may be one of the digits"),
        ("3x5", "00", "'0' stands for nothing"),
        ("3x5", "##.../.....", "'#' stands for nothing"),
        ("3x5", "--kk./.....", "'-' stands for nothing"),
        ("2x2", "🟥🟥/⬜⬜", "may be a piece or nothing"),
    ],
)
def test_an_unclear_start_is_refused(frame, start, message):
    with pytest.raises(InputError, match=message):
        start_of(frame, start)


def test_starts_on_other_grids():
    assert start_of("2x2x2", "../..|kk/..") == [[[0, 0, 1], [0, 1, 1]]]
    assert start_of("2x2x2", "  ..\n  ..\n\n  kk\n") == [[[0, 0, 1], [0, 1, 1]]]
    ring = start_of(" # #\n# . #\n # #", " k k\n. . .", grid="hex", pieces="dihexes")
    assert ring == [[[0, 1, 0], [0, 3, 0]]]
    wheel = start_of("^v^/v^v", "^kk/v^v", grid="triangle", pieces="diamonds")
    assert wheel == [[[0, 1, 0], [0, 2, 0]]]


@pytest.mark.parametrize("colours", ["  R\n   \n G ", "..R/.../.G.", "00R/000/0G0", "..1/.../.2."])
def test_colours_lie_where_they_are_drawn(colours):
    (frame,) = Puzzle(frame="3x3", colours=colours, pieces=DOMINOES).frames
    assert frame.colours.tolist() == [0, 0, 1, 0, 0, 0, 0, 2, 0]


@pytest.mark.parametrize(("on_frame", "on_piece"), [("1010", "B."), ("1.1.", "00"), ("0000", "1.")])
def test_zero_is_refused_where_digits_are_colours(on_frame, on_piece):
    with pytest.raises(InputError, match="may be one of the digits"):
        Puzzle(frame="1x4", colours=on_frame, pieces={"shape": "##", "colours": on_piece})
