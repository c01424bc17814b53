"""Wavefront OBJ meshes: in world coordinates, or Pogamut's with its `.scale` and `.centre`."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

import mapbox_earcut
import numpy as np
from numpy.typing import NDArray

from defilade.base.arrays import Doubles
from defilade.base.errors import DefiladeError
from defilade.base.files import read_text
from defilade.base.limits import LINE_BYTES, check_count
from defilade.offline_analysis.sources.readers.lines import numbered_lines
from defilade.planner import limits
from defilade.planner.maps.collision.geometry import Geometry

MOST_CORNERS = 2_000
"""The most corners of one face. The time to triangulate grows faster than the corners do."""

_VERTEX = re.compile(r"^[ \t]*+v([ \t]++[-+.\d]|[ \t]*+\\[ \t]*+$)", re.MULTILINE)
_MOST_UNUSED_SHARE = 0.002
_DRAWINGS = {"p": 0, "l": 0, "curv": 2, "surf": 4}
"""Statements that use vertices and block nothing, with the count of numbers before the vertices."""
_SIDE_FILES = {".scale": 1, ".centre": 3}


def looks_like_obj(text: str) -> bool:
    return bool(_VERTEX.search(text))


def numbers_in(text: str) -> list[float] | None:
    """Returns the numbers of a `.scale` or `.centre` file, or None for any other text."""
    try:
        numbers = [float(word) for word in text[:200].split()]
    except ValueError:
        return None
    return numbers if len(text.strip()) < 200 and len(numbers) in _SIDE_FILES.values() else None


def read_obj(path: Path, side_files: Sequence[Path] = ()) -> Geometry:
    """Returns the mesh in world coordinates. `side_files` default to the files beside it."""
    vertices, faces = _parse(path)
    scale, centre = (_side_file(path, suffix, side_files) for suffix in _SIDE_FILES)
    if scale and centre:
        if not scale[0] > 0:
            raise DefiladeError("bad_mesh", f"The scale of {path} must be above 0.")
        vertices = vertices[:, [0, 2, 1]] * scale[0] + centre
    elif scale or centre:
        missing = path.with_suffix(".centre" if scale else ".scale")
        raise DefiladeError("bad_mesh", f"{path} is Pogamut's geometry, and needs {missing.name}.")
    polygons = [vertices[faces_of_a_size] for faces_of_a_size in faces]
    if not all((np.abs(corners) < limits.COORDINATE).all() for corners in polygons):
        raise DefiladeError("bad_position", f"{path} has an impossible position.")
    return Geometry.of(np.concatenate([_triangulate(corners) for corners in polygons]))


def _side_file(mesh: Path, suffix: str, given: Sequence[Path]) -> list[float] | None:
    for path in given:
        if (numbers := numbers_in(read_text(path))) and len(numbers) == _SIDE_FILES[suffix]:
            return numbers
    if not (path := mesh.with_suffix(suffix)).exists():
        return None
    numbers = numbers_in(read_text(path))
    if not numbers or len(numbers) != _SIDE_FILES[suffix]:
        wanted = "one number" if suffix == ".scale" else "three numbers, separated by spaces"
        raise DefiladeError("bad_mesh", f"{path} must hold {wanted}, with a decimal point.")
    return numbers


def _parse(path: Path) -> tuple[Doubles, list[NDArray[np.intp]]]:
    """Returns the vertices, and the faces as a table of vertex indices for each size of face."""
    text = read_text(path)
    # This refuses a huge mesh at once, and not after a minute of parsing.
    check_count(text.count("\nf "), limits.TRIANGLES, "triangles")
    vertices: list[tuple[float, float, float]] = []
    corners_by_size: dict[int, list[int]] = defaultdict(list)
    triangle_count, last_drawn = 0, -1
    for number, statement in _statements(text, path):
        kind, *words = statement.split()
        try:
            if kind == "v":
                x, y, z = map(float, words[:3])
                vertices.append((x, y, z))
            elif kind in _DRAWINGS or (kind == "f" and len(words) == 2 and text.endswith("\n")):
                # Some modellers write a loose edge as a face with two corners. With no line end
                # after it, such a face is a triangle that was cut short.
                corners = (_corner(word, len(vertices)) for word in words[_DRAWINGS.get(kind, 0) :])
                last_drawn = max([last_drawn, *corners])
            elif kind == "f":
                if len(words) < 3:
                    raise ValueError(statement)
                if len(words) > MOST_CORNERS:
                    what = f"corners of the face in line {number} of {path}"
                    check_count(len(words), MOST_CORNERS, what)
                triangle_count += len(words) - 2
                check_count(triangle_count, limits.TRIANGLES, "triangles")
                corners_by_size[len(words)] += [_corner(word, len(vertices)) for word in words]
        except ValueError:
            message = f"{path}, line {number}: cannot read {statement!r:.60}."
            raise DefiladeError("bad_mesh", message) from None
    if not corners_by_size:
        raise DefiladeError("bad_mesh", f"{path} has no faces. Is it cut short?")
    last_used = max(map(max, corners_by_size.values()))
    if max(last_used, last_drawn) >= len(vertices):
        message = f"A face, line or point in {path} names a vertex that is not there."
        raise DefiladeError("bad_mesh", message)
    if len(vertices) - max(last_used, last_drawn) > _MOST_UNUSED_SHARE * len(vertices) + 8:
        message = f"No face, line or point uses the last vertices of {path}. Is it cut short?"
        raise DefiladeError("bad_mesh", f"{message} If not, delete its loose vertices.")
    faces = [np.reshape(corners, (-1, size)) for size, corners in corners_by_size.items()]
    return np.array(vertices), faces


def _statements(text: str, path: Path) -> Iterator[tuple[int, str]]:
    """Yields each statement with the number of its first line. A backslash at the end joins lines.

    A backslash in a comment joins nothing, since a comment may end in the path of a Windows folder.
    """
    first_line, statement = 0, ""
    for number, line in numbered_lines(path, text):
        if not (content := line.partition("#")[0].strip()):
            continue
        if not statement:
            first_line = number
        statement += content
        if len(statement) > LINE_BYTES:
            what = f"characters in lines {first_line} to {number} of {path}"
            check_count(len(statement), LINE_BYTES, what)
        if statement.endswith("\\"):
            statement = f"{statement[:-1]} "
        else:
            yield first_line, statement
            statement = ""
    if statement:
        message = f"{path}, line {first_line}: nothing follows the backslash. Is it cut short?"
        raise DefiladeError("bad_mesh", message)


def _corner(word: str, vertex_count: int) -> int:
    """Returns the index of a face's vertex. Faces count from 1, or back from the latest vertex."""
    number = int(word.partition("/")[0])
    if number == 0 or number < -vertex_count:
        raise ValueError(word)
    return number - 1 if number > 0 else vertex_count + number


def _triangulate(polygons: Doubles) -> Doubles:
    """Returns `[triangle, corner, axis]` for polygons of one size, as `[polygon, corner, axis]`.

    A polygon may be concave, lie in any plane, wind either way, repeat a corner or reach a hole by
    a cut. A polygon that is not flat is cut as it looks from its front.
    """
    size = polygons.shape[1]
    if size == 3:
        return polygons
    spokes = polygons[:, 1:] - polygons[:, :1]
    fan_normals = np.cross(spokes[:, :-1], spokes[:, 1:])
    normals = fan_normals.sum(axis=1)
    # A fan from the first corner fits unless one of its triangles faces backward.
    fan_fits = (np.einsum("pta,pa->pt", fan_normals, normals) >= 0).all(axis=1)
    fan = [(0, corner, corner + 1) for corner in range(1, size - 1)]
    fanned = polygons[fan_fits][:, fan].reshape(-1, 3, 3)
    clipped = map(_clip_ears, polygons[~fan_fits], normals[~fan_fits])
    return np.concatenate([fanned, *clipped])


def _clip_ears(polygon: Doubles, normal: Doubles) -> Doubles:
    # Dropping an axis rounds nothing, so the two sides of a cut still meet exactly.
    outline = np.delete(polygon, np.abs(normal).argmax(), axis=1)
    ring_ends = np.array([len(outline)], np.uint32)
    corners = mapbox_earcut.triangulate_float64(outline, ring_ends)
    return polygon[corners].reshape(-1, 3, 3)
