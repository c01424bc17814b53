"""Triangles from static meshes, terrain and collision cylinders, each in its own space."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from defilade.base.arrays import Doubles, Flags
from defilade.base.limits import check_count
from defilade.offline_analysis.sources.readers.ut2.cursor import Cursor
from defilade.offline_analysis.sources.readers.ut2.model import BOX_BYTES, SPHERE_BYTES, Model
from defilade.offline_analysis.sources.readers.ut2.package import Export
from defilade.planner import limits

_HEIGHT_FORMAT = 10
_PLANE = 16
_FIRST_WITH_NAMED_FIELDS = 117  # Version 115 packs a struct's fields with no names.
_FIRST_WITH_SEARCH_TREE = 126


class MeshShape(NamedTuple):
    for_rays: Doubles
    for_pawns: Doubles


def mesh_shape(mesh: Export) -> MeshShape:
    cursor, properties = mesh.body(), mesh.properties
    cursor.take(BOX_BYTES + SPHERE_BYTES)
    cursor.rows("u1", 14)
    cursor.take(BOX_BYTES)
    vertices = cursor.rows("<f4", 6)[:, :3].astype(np.float64)
    cursor.take(4)
    _skip_streams(cursor, 2, element=4, trailer=4)
    _skip_streams(cursor, cursor.count(), element=8, trailer=8)
    _skip_streams(cursor, 2, element=2, trailer=4)
    hull_ref = cursor.compact()
    faces = _collision_faces(cursor, mesh.package.version)
    passable = [section for section, collides in enumerate(_sections_collide(mesh)) if not collides]
    exact = vertices[faces[~np.isin(faces[:, 3], passable), :3]]
    hull = Model(mesh.package.export(hull_ref)).shape().triangles if hull_ref > 0 else exact
    return MeshShape(
        for_rays=hull if properties.flag("UseSimpleLineCollision") else exact,
        for_pawns=hull if properties.flag("UseSimpleBoxCollision", True) else exact,
    )


def _collision_faces(cursor: Cursor, version: int) -> NDArray[np.int64]:
    """Returns a row for each face: its three vertices, and its section."""
    if version >= _FIRST_WITH_SEARCH_TREE:
        cursor.rows("u1", 32)
        return cursor.rows("<u2", 4).astype(np.int64)
    faces = []
    for _ in range(cursor.count()):
        cursor.take(4 * _PLANE)  # The face's own plane, and one for each edge.
        faces.append([cursor.compact() for _ in range(4)])
    return np.array(faces, np.int64).reshape(-1, 4)


def _sections_collide(mesh: Export) -> list[bool]:
    if mesh.package.version >= _FIRST_WITH_NAMED_FIELDS:
        materials = mesh.properties.structs("Materials")
        return [material.flag("EnableCollision") for material in materials]
    collides = []
    if cursor := mesh.properties.raw("Materials"):
        for _ in range(cursor.count()):
            collides.append(bool(cursor.byte()))
            cursor.compact()  # The material.
    return collides


def _skip_streams(cursor: Cursor, count: int, element: int, trailer: int) -> None:
    for _ in range(count):
        cursor.rows("u1", element)
        cursor.take(trailer)


def terrain_shape(terrain: Export, texture: Export) -> Doubles:
    """Returns the triangles in world space. They face up, or down if the terrain is a ceiling."""
    properties = terrain.properties
    if texture.properties.number("Format") != _HEIGHT_FORMAT:
        raise ValueError(f"the height map of {terrain.name} is not a 16-bit texture")
    cursor = texture.body()
    cursor.count()
    cursor.take(4)
    pixels = cursor.take(cursor.count())
    width, height = cursor.unpack("<2i")
    check_count(2 * width * height, limits.TRIANGLES, "triangles")
    heights = np.frombuffer(pixels, "<u2").reshape(height, width).astype(np.float64)
    rows, columns = np.indices(heights.shape)
    grid = np.stack([columns - width / 2, rows - height / 2, (heights - 32768) / 256], axis=-1)
    scale = properties.vector("TerrainScale", (64, 64, 64))
    grid = grid * scale + properties.vector("Location")

    def cells(bitmap: str, default: bool) -> Flags:
        bits = np.full(width * height, default)
        if (words := properties.words(bitmap)) is not None:
            stored = np.unpackbits(np.frombuffer(words.tobytes(), np.uint8), bitorder="little")
            bits[: len(stored)] = stored[: len(bits)]
        return bits.reshape(height, width)[:-1, :-1]

    visible, turned = cells("QuadVisibilityBitmap", True), cells("EdgeTurnBitmap", False)
    quads = np.stack([grid[:-1, :-1], grid[:-1, 1:], grid[1:, 1:], grid[1:, :-1]], axis=2)
    quads[turned] = np.roll(quads[turned], 1, axis=1)
    triangles: Doubles = quads[visible][:, [[0, 1, 2], [0, 2, 3]]].reshape(-1, 3, 3)
    is_mirrored = scale[0] * scale[1] < 0
    return triangles[:, ::-1] if properties.flag("Inverted") != is_mirrored else triangles


def cylinder_shape(radius: float, half_height: float, sides: int = 12) -> Doubles:
    angles = np.linspace(0, 2 * np.pi, sides, endpoint=False)
    top = np.stack(
        [radius * np.cos(angles), radius * np.sin(angles), np.full(sides, half_height)], 1
    )
    onward, flip = np.roll(top, 1, axis=0), np.array([1, 1, -1])
    cap = np.stack([top * [0, 0, 1], top, onward], axis=1)
    walls = [
        np.stack(corners, axis=1)
        for corners in ((top, onward, top * flip), (onward, onward * flip, top * flip))
    ]
    return np.concatenate([cap, cap * flip, *walls])
