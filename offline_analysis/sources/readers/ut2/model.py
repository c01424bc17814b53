"""A `Model`: the BSP of a level, of a volume, or of a mesh's collision hull."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from defilade.base.arrays import Doubles, Flags
from defilade.offline_analysis.sources.readers.ut2.cursor import Cursor
from defilade.offline_analysis.sources.readers.ut2.package import Export
from defilade.planner.maps.collision.bsp import BspTree, Split, leaf

BOX_BYTES, SPHERE_BYTES = 25, 16
_NOT_SOLID, _SKY_BACKDROP = 0x08, 0x80
_BOUNDS_NO_SOLID = 0x21  # A node's flags for a sheet, and for a node that the editor has not built.


class Node(NamedTuple):
    """A convex polygon, whose plane splits the space below it in the tree."""

    plane: tuple[float, float, float, float]
    children: tuple[int, int]
    """The nodes behind and in front, or -1."""
    zones: tuple[int, int]
    """The zones behind and in front."""
    bounds_a_solid: bool
    first_corner: int
    corner_count: int
    surface: int


class Cell(NamedTuple):
    """A leaf of the BSP."""

    zone: int
    is_solid: bool


class ModelShape(NamedTuple):
    triangles: Doubles
    is_solid: Flags
    is_sky: Flags


class Model:
    """A BSP tree with its polygons, in its own coordinates. A level's are the world's."""

    def __init__(self, export: Export) -> None:
        cursor = export.body()
        cursor.take(BOX_BYTES + SPHERE_BYTES)
        cursor.rows("<f4", 3)
        self._points = cursor.rows("<f4", 3)
        self._nodes = [_read_node(cursor) for _ in range(cursor.count())]
        self._surface_flags = [_read_surface_flags(cursor) for _ in range(cursor.count())]
        self._corners = [(cursor.compact(), cursor.compact())[0] for _ in range(cursor.count())]
        self._data = cursor.data
        self._zones_at = cursor.at

    def shape(self) -> ModelShape:
        fans = []
        for node in self._nodes:
            corners = [self._corners[node.first_corner + i] for i in range(node.corner_count)]
            for step in range(1, len(corners) - 1):
                fans.append((corners[0], corners[step], corners[step + 1], node.surface))
        table = np.array(fans, np.int64).reshape(-1, 4)
        flags = np.array(self._surface_flags, np.int64)[table[:, 3]]
        triangles = self._points[table[:, :3]].astype(np.float64)
        return ModelShape(triangles, flags & _NOT_SOLID == 0, flags & _SKY_BACKDROP != 0)

    def zone_actors(self) -> list[int]:
        """Returns the reference of each zone's `ZoneInfo`, or 0 where the `LevelInfo` stands in."""
        cursor = Cursor(self._data, self._zones_at)
        _, count = cursor.unpack("<2i")
        refs = []
        for _ in range(count):
            refs.append(cursor.compact())
            cursor.take(20)
        return refs

    def tree(self, label_of: Callable[[Cell], int]) -> BspTree:
        """Returns the BSP with labelled cells, without planes that have one label on both sides."""
        if not self._nodes:
            return BspTree()
        splits: list[Split] = []
        branches: dict[int, int] = {}
        for index, cells in reversed(self._cells_beside_nodes().items()):
            node = self._nodes[index]
            back, front = (
                branches[child] if child >= 0 else leaf(label_of(cell))
                for child, cell in zip(node.children, cells, strict=True)
            )
            if back == front:
                branches[index] = back
            else:
                branches[index] = len(splits)
                splits.append(Split(*node.plane, back, front))
        return BspTree(tuple(splits), branches[0])

    def _cells_beside_nodes(self) -> dict[int, tuple[Cell, Cell]]:
        """Returns the cells just behind and in front of each node. Parents come first."""
        found: dict[int, tuple[Cell, Cell]] = {}
        waiting = [(0, False)]
        while waiting:
            index, in_solid = waiting.pop()
            if index in found:
                raise ValueError("a BSP tree contains itself")
            node = self._nodes[index]
            back = Cell(node.zones[0], is_solid=in_solid or node.bounds_a_solid)
            front = Cell(node.zones[1], is_solid=in_solid and not node.bounds_a_solid)
            found[index] = (back, front)
            for child, cell in zip(node.children, found[index], strict=True):
                if child >= 0:
                    waiting.append((child, cell.is_solid))
        return found


def _read_node(cursor: Cursor) -> Node:
    x, y, z, distance, flags = cursor.unpack("<4f8xB")
    first_corner, surface, back, front, *_ = (cursor.compact() for _ in range(7))
    back_zone, front_zone, corner_count = cursor.unpack("<16x3B20x")
    return Node(
        plane=(x, y, z, distance),
        children=(back, front),
        zones=(back_zone, front_zone),
        bounds_a_solid=corner_count > 0 and not flags & _BOUNDS_NO_SOLID,
        first_corner=first_corner,
        corner_count=corner_count,
        surface=surface,
    )


def _read_surface_flags(cursor: Cursor) -> int:
    cursor.compact()
    flags: int = cursor.unpack("<I")[0]
    for _ in range(6):
        cursor.compact()
    cursor.take(20)
    return flags
