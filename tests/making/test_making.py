"""`export` to .stl and .svg. Libraries that had no part in writing the files measure them."""

import itertools
import math
import os
import random
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from formats.test_burrtools import burrtools

import packer
from packer import InputError, Puzzle

pytest.importorskip("manifold3d")
trimesh = pytest.importorskip("trimesh")
shapely = pytest.importorskip("shapely")

SEEDS = range(int(os.environ.get("PACKER_SEEDS", 12)))
SVG = "{http://www.w3.org/2000/svg}"
ROOT3 = math.sqrt(3)
RING = "###/#.#/###"
PINCHED_RING = "###/#.#/##."  # two of its cells meet at a corner alone


def bodies(file):
    """The closed surfaces of a file, from the largest. Corners are joined where they are equal."""
    mesh = trimesh.load_mesh(file)
    assert mesh.is_watertight and mesh.is_winding_consistent
    assert (mesh.area_faces > 0).all()
    found = trimesh.graph.connected_components(mesh.face_adjacency, engine="scipy")
    return sorted(mesh.submesh(found, repair=False), key=lambda body: -body.volume)


def plates(file):
    """The name of each group, the area inside its cut lines, and those inside its scored ones."""
    root = ElementTree.parse(file).getroot()
    _, _, width, height = root.get("viewBox").split()
    assert (root.get("width"), root.get("height")) == (f"{width}mm", f"{height}mm")
    found = []
    for group in root.iter(f"{SVG}g"):
        *scored, cut = group.findall(f"{SVG}path")
        assert cut.get("stroke") not in {path.get("stroke") for path in scored}
        assert shapely.box(0, 0, float(width), float(height)).contains(inside(cut))
        found.append((group.find(f"{SVG}title").text, inside(cut), list(map(inside, scored))))
    return found


def inside(path):
    area = shapely.Polygon()
    for loop in path.get("d").replace("L", "").replace("M", "").split("Z")[:-1]:
        area ^= shapely.Polygon([list(map(float, point.split(","))) for point in loop.split()])
    return area


def at_origin(area):
    return shapely.transform(area, lambda points: points - area.bounds[:2])


def cell_polygon(grid, row, column):
    """A cell of size 10 at a place in a drawing, with y downwards."""
    if grid == "square":
        return shapely.box(10 * column, 10 * row, 10 * column + 10, 10 * row + 10)
    if grid == "hex":
        angles = np.radians(np.arange(30, 390, 60))
        corners = np.column_stack([np.cos(angles), np.sin(angles)]) * 10 / ROOT3
        return shapely.Polygon(corners + np.array([5 * column, 5 * ROOT3 * row]))
    tip, base = (row, row + 1) if (row + column) % 2 == 0 else (row + 1, row)
    corners = [(column, tip), (column - 1, base), (column + 1, base)]
    return shapely.Polygon(np.array(corners) * (5, 5 * ROOT3))


def random_spots(dice, grid, size):
    """The places in a drawing of a connected shape. Such shapes often have holes and pinches."""
    spots = {(6, 6, 6 if grid == "cube" else 0)}
    while len(spots) < size:
        row, column, layer = dice.choice(sorted(spots))
        steps = {
            "square": [(0, 1, 0), (0, -1, 0), (1, 0, 0), (-1, 0, 0)],
            "cube": [(0, 1, 0), (0, -1, 0), (1, 0, 0), (-1, 0, 0), (0, 0, 1), (0, 0, -1)],
            "hex": [(0, 2, 0), (0, -2, 0), (1, 1, 0), (1, -1, 0), (-1, 1, 0), (-1, -1, 0)],
            "triangle": [(0, 1, 0), (0, -1, 0), (-1 if (row + column) % 2 else 1, 0, 0)],
        }[grid]
        spot = tuple(np.add((row, column, layer), dice.choice(steps)).tolist())
        if min(spot) >= 0 and sum(tuple(np.add(spot, step)) in spots for step in steps) < 3:
            spots.add(spot)
    return [spot[: 3 if grid == "cube" else 2] for spot in sorted(spots)]


def offset(area, length):
    return area.buffer(length, join_style="mitre", mitre_limit=5)


@pytest.mark.parametrize("grid", ["square", "hex", "triangle"])
@pytest.mark.parametrize("seed", SEEDS)
def test_flat_pieces_and_trays_have_the_drawn_shape_with_the_clearance(grid, seed):
    dice = random.Random(seed)
    spots = random_spots(dice, grid, dice.randint(2, 40))
    clearance = dice.choice([0.1, 0.2, 1, 2.5])
    puzzle = Puzzle(grid=grid, frame=spots, pieces={"name": "a", "shape": spots})
    cells = [offset(cell_polygon(grid, *spot), 1e-6) for spot in spots]
    drawn = shapely.union_all(cells).simplify(1e-4)
    smaller, larger = offset(drawn, -clearance / 2), offset(drawn, clearance / 2)

    packer.export(puzzle, out="p.svg", clearance=clearance)
    (_, rim, _), (_, base, (scored,)), (_, piece, _) = plates("p.svg")
    opening = at_origin(base) - at_origin(rim)
    assert piece.geom_type == "Polygon"
    for made, wanted in (piece, smaller), (opening, larger), (scored, larger):
        made = offset(offset(made, -0.001), 0.001)  # without the slivers that rounding leaves
        assert (at_origin(made) ^ at_origin(wanted)).area < 1e-3 * wanted.area

    packer.export(puzzle, out="p.stl", clearance=clearance, thickness=4)
    tray, printed = bodies("p.stl")
    assert printed.volume == pytest.approx(4 * smaller.area, rel=1e-3)
    assert tray.convex_hull.volume - tray.volume == pytest.approx(4 * larger.area, rel=1e-3)


def shrunk_volume(spots, play):
    """A cube of size 10 is 27 boxes. Each stays if all places that it touches have cubes."""
    cubes, volume = set(spots), 0
    for cube, box in itertools.product(spots, itertools.product((-1, 0, 1), repeat=3)):
        touched = itertools.product(*({at, at + step} for at, step in zip(cube, box)))
        if cubes.issuperset(touched):
            volume += math.prod(play if step else 10 - 2 * play for step in box)
    return volume


@pytest.mark.parametrize("seed", SEEDS)
def test_solid_pieces_shrink_on_every_face(seed):
    dice = random.Random(seed)
    spots = random_spots(dice, "cube", dice.randint(2, 40))
    clearance = dice.choice([0.1, 0.3, 2.5])
    puzzle = Puzzle(grid="cube", frame=spots, pieces={"shape": spots})
    packer.export(puzzle, out="p.stl", clearance=clearance)
    box, piece = bodies("p.stl")
    assert piece.volume == pytest.approx(shrunk_volume(spots, clearance / 2), rel=1e-4)
    assert piece.bounds[0, 2] == box.bounds[0, 2] == 0


def test_a_solid_piece_keeps_its_hand():
    """Columns run along x, rows against y, and layers upwards, as in the pictures."""
    screw = [(0, 0, 0), (0, 1, 0), (1, 1, 0), (1, 1, 1)]
    packer.export(Puzzle(frame="2x2x2", pieces={"shape": screw}), out="p.stl", part="pieces")
    drawn = np.diff([(column, -row, layer) for row, column, layer in screw], axis=0)
    assert hand_of_screw("p.stl") == pytest.approx(np.linalg.det(drawn))


def hand_of_screw(file):
    """The determinant of the three steps along the file's one piece."""
    (piece,) = bodies(file)
    centres = [np.add(corner, 0.5) * 10 for corner in np.ndindex(2, 2, 2)] + piece.bounds[0]
    cubes = [centre for centre in centres if is_inside(piece, centre)]
    (path,) = (
        np.diff(order, axis=0)
        for order in itertools.permutations(cubes)
        if np.allclose(np.abs(np.diff(order, axis=0)).sum(axis=1), 10)
        and tuple(order[0]) < tuple(order[-1])
    )
    return np.linalg.det(path / 10)


def test_a_piece_from_burrtools_keeps_its_hand(write):
    """In the file, it steps along x, then y, then z."""
    write("p.xmpuzzle", burrtools("++/++|++/++", "##/.#|../.#"))
    packer.export("p.xmpuzzle", out="p.stl", part="pieces")
    assert hand_of_screw("p.stl") == pytest.approx(1)


def is_inside(body, point):
    """Seen from inside, the faces fill all directions once."""
    a, b, c = (
        trimesh.unitize((body.triangles - point).reshape(-1, 3)).reshape(-1, 3, 3).swapaxes(0, 1)
    )
    below = 1 + (a * b + b * c + c * a).sum(axis=1)
    return np.arctan2((a * np.cross(b, c)).sum(axis=1), below).sum() > math.pi


def test_the_soma_cube_fits_its_box(cli):
    done = cli("export", "soma", "--out", "p.stl", "--cell-size", 20, "--clearance", 0.4)
    assert done.out == "7 pieces and 1 tray in p.stl\n"
    box, *pieces = bodies("p.stl")
    assert box.convex_hull.volume - box.volume == pytest.approx(60.4 * 60.4 * 60)
    assert len(pieces) == 7
    assert pieces[-1].extents == pytest.approx([39.6, 39.6, 19.6], abs=1e-4)
    plans = [shapely.box(*body.bounds[:, :2].flat) for body in (box, *pieces)]
    assert all(one.distance(other) > 2 for one, other in itertools.combinations(plans, 2))


def test_a_box_has_steps_and_no_overhang():
    puzzle = Puzzle(frame="#..|###|.#.", pieces={"set": "monocubes", "count": 5})
    packer.export(puzzle, out="p.stl", part="tray", clearance=1)
    (box,) = bodies("p.stl")
    assert box.convex_hull.volume - box.volume == pytest.approx(11 * (11 * 10 + 31 * 20))


@pytest.mark.parametrize(
    ("grid", "shape"),
    [
        ("square", PINCHED_RING),
        ("cube", PINCHED_RING),
        ("cube", "##/#.|#./..|##/##"),
        ("cube", "##/#.|.#/##"),
        ("cube", ".#/##|##/#."),
        ("triangle", "^v^/v.v"),
    ],
)
def test_without_clearance_cells_that_meet_at_an_edge_still_give_a_closed_mesh(grid, shape):
    puzzle = Puzzle(grid=grid, frame=shape, pieces={"shape": shape})
    packer.export(puzzle, out="p.stl", clearance=0)
    assert len(bodies("p.stl")) == 2


def test_holes_in_pieces_and_islands_in_trays():
    puzzle = Puzzle(frame=RING, pieces={"name": "ring", "shape": RING})
    packer.export(puzzle, out="p.stl")
    assert [body.euler_number for body in bodies("p.stl")] == [2, 0]
    packer.export(puzzle, out="p.svg", clearance=0)
    (_, rim, _), _, (_, ring, _) = plates("p.svg")
    assert ring.area == pytest.approx(800) and len(ring.interiors) == 1
    assert min(part.area for part in rim.geoms) == pytest.approx(100)

    hollow = f"###/###/###|{RING}|###/###/###"
    packer.export(Puzzle(frame=hollow, pieces={"shape": hollow}), out="p.stl", part="pieces")
    assert [body.volume for body in bodies("p.stl")] == pytest.approx([29.8**3, -(10.2**3)], 1e-5)


def test_there_are_enough_copies_for_any_packing():
    pieces = [
        {"name": "two", "shape": "###", "count": 2},
        {"name": "range", "shape": "##/#.", "count": [1, 3]},
        {"name": "<any>", "shape": "##", "count": "any"},
        {"name": "none", "shape": "#", "count": 0},
    ]
    amounts = packer.export(Puzzle(frame="3x5", pieces=pieces), out="p.svg", part="pieces")
    assert amounts == {"pieces": 12, "trays": 0}
    assert [name for name, _, _ in plates("p.svg")] == ["two"] * 2 + ["range"] * 3 + ["<any>"] * 7


def test_sub_frames_and_start_pieces_are_marked_on_the_floor():
    dominoes = {"set": "dominoes", "count": "any"}
    plain = Puzzle(frame="2x5", pieces=dominoes)
    divided = Puzzle(frame="AABBB/AABBB", pieces=dominoes, start="..ss")
    assert packer.export(divided, out="p.svg") == {"pieces": 5, "trays": 1}
    _, (_, _, (_, *marks)), *_ = plates("p.svg")
    assert [mark.area for mark in marks] == pytest.approx([400, 600, 200])
    packer.export(plain, out="plain.stl", part="tray")
    packer.export(divided, out="divided.stl", part="tray")
    (smooth,), (grooved,) = bodies("plain.stl"), bodies("divided.stl")
    groove_length = (smooth.volume - grooved.volume) / (0.6 * 0.75)
    assert 45 < groove_length < 50

    packer.export(divided, out="p.svg", part="B", clearance=0)
    assert [name for name, _, _ in plates("p.svg")] == ["tray B rim", "tray B base"]
    assert plates("p.svg")[1][2][0].area == pytest.approx(600)
    assert packer.export(Puzzle(frames=["2x2", "2x3"], pieces=dominoes), out="p.stl")["trays"] == 2
    assert len(bodies("p.stl")) == 2 + 5


def test_grooves_between_triangles_leave_the_mesh_closed():
    pieces = {"set": "moniamonds", "count": "any"}
    start = "a.b.c./..d.e./.f...g"
    puzzle = Puzzle(grid="triangle", frame="^v^v^v/v^v^v^/^v^v^v", pieces=pieces, start=start)
    packer.export(puzzle, out="p.stl", part="tray")
    assert len(bodies("p.stl")) == 1


def test_separate_files_have_safe_names(cli):
    names = ["a", "A", "../tray", "???"]
    pieces = [{"name": name, "shape": "#" * size} for size, name in enumerate(names, 1)]
    packer.export(Puzzle(frame="2x5", pieces=pieces), out="p.toml")
    done = cli("export", "p.toml", "--out", "p.stl", "--separate")
    assert done.out == "4 pieces and 1 tray in p-*.stl\n"
    files = {file.stem: len(bodies(file)) for file in Path().glob("*.stl")}
    assert files == dict.fromkeys(["p-tray", "p-a", "p-A-2", "p-tray-2", "p-piece"], 1)


@pytest.mark.parametrize(
    ("keys", "out", "options", "named"),
    [
        ({"pieces": {"name": "x", "shape": "#./.#"}}, "p.stl", {}, "x cannot be made"),
        ({"pieces": {"name": "x", "shape": "#.#"}}, "p.svg", {}, "x cannot be made"),
        ({"frame": "2x2x2", "pieces": "tetracubes", "flips": True}, "p.stl", {}, "`flips`"),
        ({"wrap": "rows"}, "p.stl", {}, "`wrap`"),
        ({"frame": "2x2x2"}, "p.svg", {}, "cube grid"),
        ({"frame": "2x2x2"}, "p.stl", {"thickness": 3}, "thickness="),
        ({}, "p.svg", {"thickness": 3}, "thickness="),
        ({}, "p.toml", {"cell_size": 3}, "cell_size="),
        ({}, "p.stl", {"cell_size": 0}, "cell_size="),
        ({}, "p.stl", {"cell_size": math.nan}, "cell_size="),
        ({}, "p.stl", {"clearance": 3}, "clearance="),
        ({}, "p.stl", {"clearance": -1}, "clearance="),
        ({}, "p.stl", {"part": "combination"}, "part"),
        ({"pieces": {"set": "dominoes", "count": 9000}}, "p.stl", {}, "pieces to make"),
    ],
)
def test_what_cannot_be_made_is_refused_by_name(keys, out, options, named):
    with pytest.raises(InputError, match=named):
        packer.export(Puzzle(**{"frame": "2x4", "pieces": "dominoes", **keys}), out=out, **options)
    assert not Path(out).exists()


def test_colours_are_not_lost_in_silence(cli):
    packer.export(Puzzle(frame="1x2", colours="chequered", pieces="dominoes"), out="p.toml")
    assert "`colours`" in cli("export", "p.toml", "--out", "p.stl").err


def pyramid(side):
    return [
        (row, column, layer)
        for layer in range(side)
        for row, column in np.ndindex(side - layer, side - layer)
    ]


@pytest.mark.parametrize("clearance", [0, 0.2, 2.5])
def test_pieces_of_balls_hang_together_and_lie_flat(clearance):
    pieces = ["tetrahexes", {"shape": pyramid(2)}]
    puzzle = Puzzle(grid="sphere", frame=pyramid(3), pieces=pieces, subset=True)
    packer.export(puzzle, out="p.stl", part="pieces", clearance=clearance)
    five_balls, *flat = bodies("p.stl")
    assert len(flat) == 7
    width = 10 - clearance
    assert five_balls.extents == pytest.approx([10 + width, 10 + width, 50**0.5 + width], abs=0.05)
    assert [body.extents[2] for body in flat] == pytest.approx([width] * 7, abs=0.05)


def test_a_base_has_a_hollow_for_each_of_the_lowest_balls():
    """This tetrahedron is drawn on its edge, and stands on a face of six balls."""
    spots = [(r, c, k) for k in range(3) for r in range(2 - k, 3) for c in range(3 - k)]
    packer.export(Puzzle(grid="sphere", frame=spots, pieces="dominoes"), out="p.stl", part="tray")
    (base,) = bodies("p.stl")
    cap = math.pi * 2**2 * (5.1 - 2 / 3)
    assert base.convex_hull.volume - base.volume == pytest.approx(6 * cap, rel=0.03)
