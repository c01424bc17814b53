"""Faces of any shape, and statements of more than one line."""

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from defilade import DefiladeError
from defilade.offline_analysis.sources.readers.obj import MOST_CORNERS, looks_like_obj, read_obj

DOORWAY = [(-4, 0), (-1, 0), (-1, 2), (1, 2), (1, 0), (4, 0), (4, 4), (-4, 4)]
SQUARE = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\n"
SQUARE_TRIANGLES = [[[0, 0, 0], [1, 0, 0], [1, 1, 0]], [[0, 0, 0], [1, 1, 0], [0, 1, 0]]]


@pytest.fixture
def read(tmp_path):
    def read(text):
        (tmp_path / "m.obj").write_bytes(text.encode())
        return read_obj(tmp_path / "m.obj").triangles

    return read


@pytest.mark.parametrize(
    "drawing", ["l 5 24", "l 23/1 24/2", "l -1 -2", "p 24", "f 23 24", "curv 0.0 1.0 21 22 23 24"]
)
def test_lines_and_points_after_the_last_face_block_nothing(read, drawing):
    guide = "".join(f"v {x} 9 9\n" for x in range(20))
    assert read(f"{SQUARE}f 1 2 3 4\n{guide}{drawing}\n").tolist() == SQUARE_TRIANGLES
    with pytest.raises(DefiladeError, match="cut short"):
        read(f"{SQUARE}f 1 2 3 4\n{guide}")


def face_text(corners):
    vertices = "".join(f"v {x:.6f} {y:.6f} {z:.6f}\n" for x, y, z in corners)
    return f"{vertices}f {' '.join(map(str, range(-len(corners), 0)))}\n"


def is_inside(outline, points):
    """A ray from a point inside crosses the outline an odd number of times."""
    inside = np.zeros(len(points), bool)
    x, y = points.T
    for (x1, y1), (x2, y2) in zip(outline, np.roll(outline, 1, axis=0), strict=True):
        if y1 != y2:
            inside ^= ((y1 > y) != (y2 > y)) & (x < x1 + (y - y1) * (x2 - x1) / (y2 - y1))
    return inside


def star(rng, shortest=1.0, longest=5.0):
    count = rng.integers(8, 30)
    angles = (np.arange(count) + np.append(0, rng.uniform(0, 0.9, count - 1))) * 2 * np.pi / count
    radii = rng.uniform(shortest, longest, (count, 1))
    return np.column_stack([np.cos(angles), np.sin(angles)]) * radii


def skyline(rng):
    """Whole numbers, so that many corners are exactly in line."""
    tops = [(x + side, y) for x, y in enumerate(rng.integers(1, 5, 8), -4) for side in (0, 1)]
    bottoms = [(x + side, y) for x, y in enumerate(rng.integers(-4, 1, 8), -4) for side in (0, 1)]
    return np.array(tops + bottoms[::-1], float)


def spiral(rng):
    angles = np.linspace(0, rng.uniform(5, 20), 60)
    directions = np.column_stack([np.cos(angles), np.sin(angles)])
    inner = 0.5 + angles[:, None] / 5
    return np.concatenate([directions * (inner + 0.5), (directions * inner)[::-1]])


def keyhole(rng):
    """The outline goes in along a cut, round a hole, and out along the same cut."""
    outer, hole = star(rng, 3, 5), star(rng, 0.5, 2)
    return np.concatenate([outer, outer[:1], hole[:1], hole[::-1]])


def wall_with_windows(rng):
    outline = [(-5, -4)]
    for x in range(-4, 4, 2):
        sill, top = sorted(rng.choice(np.arange(-3, 4), 2, replace=False))
        outline += [(x, -4), (x, sill), (x, top), (x + 1, top), (x + 1, sill), (x, sill), (x, -4)]
    return np.array([*outline, (5, -4), (5, 4), (-5, 4)], float)


def with_needless_corners(outline, rng):
    """Some corners come twice, and some edges have one in their middle."""
    corners = []
    for corner, following in zip(outline, np.roll(outline, -1, axis=0), strict=True):
        corners += [corner] * rng.choice([1, 1, 1, 2])
        corners += [(corner + following) / 2] * rng.choice([0, 0, 1])
    return np.array(corners)


@pytest.mark.parametrize("shape", [star, skyline, spiral, keyhole, wall_with_windows])
@pytest.mark.parametrize("is_tilted", [False, True])
@pytest.mark.parametrize("has_needless_corners", [False, True])
def test_triangles_cover_a_face_once_and_nothing_else(read, shape, is_tilted, has_needless_corners):
    for seed in range(25):
        rng = np.random.default_rng(seed)
        outline = shape(rng) * 100
        corners = with_needless_corners(outline, rng) if has_needless_corners else outline
        corners = np.roll(corners[:: rng.choice([1, -1])], rng.integers(len(corners)), axis=0)
        axes = Rotation.from_quat(rng.normal(size=4)).as_matrix() if is_tilted else np.eye(3)
        plane, origin = rng.permutation(axes)[:2], rng.integers(-9000, 9000, 3)
        triangles = (read(face_text(corners @ plane + origin)) - origin) @ plane.T
        points = rng.uniform(-500, 500, (300, 2))
        layers = sum(is_inside(triangle, points).astype(int) for triangle in triangles)
        assert layers.tolist() == is_inside(outline, points).tolist(), seed


def test_faces_of_many_sizes_share_a_mesh(read):
    dart = [(0, 0), (2, 1), (4, 0), (2, 3)]
    outlines = [DOORWAY, dart, [(0, 0), (2, 0), (0, 2)], [(0, 0), (3, 0), (3, 3), (0, 3)]]
    text = "".join(face_text([(x, y, z) for x, y in each]) for z, each in enumerate(outlines))
    a, b, c = read(text).transpose(1, 0, 2)
    areas = np.linalg.norm(np.cross(b - a, c - a), axis=1) / 2
    assert np.bincount(a[:, 2].astype(int), areas).tolist() == [32 - 4, 6 - 2, 2, 9]


@pytest.mark.parametrize("line_end", ["\n", "\r\n", " \t\r\n", "\n\n"])
@pytest.mark.parametrize(
    "text",
    [
        SQUARE + "f 1 2 \\\n 3 4",
        SQUARE + "f\\\n1\\\n2\\\n\\\n3\\\n4\n",
        SQUARE + "f 1 2 3 \\ # One more:\n# the last.\n4",
        SQUARE.replace("v ", "v \\\n") + "f 1 2 3 4",
        SQUARE + "g wall \\\nf \\\nv\nf 1 2 3 4",
        "# Saved in C:\\maps\\\n" + SQUARE + "f 1 2 3 4",
    ],
)
def test_a_backslash_continues_any_statement(read, text, line_end):
    assert looks_like_obj(text)
    assert read(text.replace("\n", line_end)).tolist() == SQUARE_TRIANGLES


@pytest.mark.parametrize(
    ("faces", "cause"),
    [
        ("f 1 \\\n2 \\\n3\nf 1 x 3", "line 8: cannot read 'f 1 x 3'"),
        ("f 1 2 3\n\nf 1 \\\nx 3", "line 7: cannot read"),
        ("f 1 2", "line 5: cannot read"),
        ("f 1 2 3 \\\n", "line 5: .*cut short"),
        ("v nan 0 0\nf 1 2 3 5", "impossible position"),
        pytest.param("f" + " 1" * (MOST_CORNERS + 1), "corners of the face in line 5", id="big"),
        pytest.param("g \\\n" + "name \\\n" * 20_000, "characters in lines 5 to", id="endless"),
    ],
)
def test_a_bad_statement_is_refused_with_its_line(read, faces, cause):
    with pytest.raises(DefiladeError, match=cause):
        read(SQUARE + faces)
