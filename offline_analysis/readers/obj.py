"""Wavefront OBJ meshes: in world coordinates, or Pogamut's with its `.scale` and `.centre`."""

import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from offline_analysis.readers.lines import numbered_lines
from planner import limits
from planner.arrays import Doubles
from planner.errors import DefiladeError
from planner.files import read_text
from planner.maps.geometry import Geometry

_VERTEX = re.compile(r"^[ \t]*+v[ \t]++[-+.\d]", re.MULTILINE)
_MOST_UNUSED_SHARE = 0.002
_SIDE_FILES = {".scale": 1, ".centre": 3}


def looks_like_obj(text: str) -> bool:
    return bool(_VERTEX.search(text))


def numbers_in(text: str) -> list[float] | None:
    """The contents of a `.scale` or `.centre` file, or None if the text is anything else."""
    try:
        numbers = [float(word) for word in text[:200].split()]
    except ValueError:
        return None
    return numbers if len(text.strip()) < 200 and len(numbers) in _SIDE_FILES.values() else None


def read_obj(path: Path, side_files: Sequence[Path] = ()) -> Geometry:
    """Side files are looked for beside the mesh unless they are given."""
    vertices, faces = _parse(path)
    scale, centre = (_side_file(path, suffix, side_files) for suffix in _SIDE_FILES)
    if scale and centre:
        if not scale[0] > 0:
            raise DefiladeError("bad_mesh", f"The scale of {path} must be above 0.")
        vertices = vertices[:, [0, 2, 1]] * scale[0] + centre
    elif scale or centre:
        missing = path.with_suffix(".centre" if scale else ".scale")
        raise DefiladeError("bad_mesh", f"{path} is Pogamut's geometry, and needs {missing.name}.")
    return Geometry.of(vertices[faces])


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


def _parse(path: Path) -> tuple[Doubles, list[tuple[int, int, int]]]:
    vertices: list[tuple[float, float, float]] = []
    faces: list[tuple[int, int, int]] = []
    limits.check_count(read_text(path).count("\nf "), limits.TRIANGLES, "triangles")
    for number, line in numbered_lines(path):
        kind, *words = line.partition("#")[0].split() or [""]
        try:
            if kind == "v":
                x, y, z = map(float, words[:3])
                vertices.append((x, y, z))
            elif kind == "f":
                first, second, third, *rest = (_corner(word, len(vertices)) for word in words)
                faces.append((first, second, third))
                faces += ((first, a, b) for a, b in zip((third, *rest), rest, strict=False))
                limits.check_count(len(faces), limits.TRIANGLES, "triangles")
        except ValueError:
            message = f"{path}, line {number}: cannot read {line.strip()!r:.60}."
            raise DefiladeError("bad_mesh", message) from None
    if not faces:
        raise DefiladeError("bad_mesh", f"{path} has no faces. Is it cut short?")
    if max(map(max, faces)) >= len(vertices):
        raise DefiladeError("bad_mesh", f"A face in {path} names a vertex that is not there.")
    if len(vertices) - max(map(max, faces)) > _MOST_UNUSED_SHARE * len(vertices) + 8:
        raise DefiladeError(
            "bad_mesh", f"No face uses the last vertices of {path}. Is it cut short?"
        )
    return np.array(vertices), faces


def _corner(word: str, vertex_count: int) -> int:
    """Faces count from 1, or back from the latest vertex."""
    number = int(word.partition("/")[0])
    if number == 0 or number < -vertex_count:
        raise ValueError(word)
    return number - 1 if number > 0 else vertex_count + number
