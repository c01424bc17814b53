"""Rays in bulk: Embree, or our compiled caster where Embree has no wheel."""

from typing import Protocol

import numpy as np

from planner.arrays import Flags, Floats
from planner.compiled import kernel
from planner.maps.box_tree import BoxTree, build_tree
from planner.maps.rays import cast
from planner.vectors import moved, row


class Caster(Protocol):
    """Ray `i` runs from `starts[i]` to `starts[i] + ways[i]`. Any thread may call."""

    name: str

    def blocked(self, starts: Floats, ways: Floats) -> Flags: ...

    def clear_shares(self, starts: Floats, ways: Floats) -> Floats:
        """How much of each ray is clear: 1 if it hits nothing."""


def best_caster(triangles: Floats) -> Caster:
    try:
        return EmbreeCaster(triangles) if len(triangles) else CompiledCaster(triangles)
    except ImportError:
        return CompiledCaster(triangles)


class EmbreeCaster:
    name = "Embree"

    def __init__(self, triangles: Floats) -> None:
        from embreex import mesh_construction, rtcore_scene

        self._scene = rtcore_scene.EmbreeScene()
        corners = np.arange(3 * len(triangles), dtype=np.int32).reshape(-1, 3)
        mesh_construction.TriangleMesh(self._scene, triangles.reshape(-1, 3), corners)
        # The first cast builds the scene, which two threads must not do at once.
        self.blocked(np.zeros((1, 3), np.float32), np.ones((1, 3), np.float32))

    def blocked(self, starts: Floats, ways: Floats) -> Flags:
        struck: Flags = self._scene.run(starts, ways, dists=1.0, query="OCCLUDED") >= 0
        return struck

    def clear_shares(self, starts: Floats, ways: Floats) -> Floats:
        shares: Floats = self._scene.run(starts, ways, dists=1.0, query="DISTANCE")
        return shares


class CompiledCaster:
    name = "the built-in caster (slower than Embree, which is not installed)"

    def __init__(self, triangles: Floats) -> None:
        self._tree = build_tree(triangles)

    def blocked(self, starts: Floats, ways: Floats) -> Flags:
        return _cast_all(self._tree, starts, ways, True) < 1

    def clear_shares(self, starts: Floats, ways: Floats) -> Floats:
        return _cast_all(self._tree, starts, ways, False)


@kernel
def _cast_all(tree: BoxTree, starts: Floats, ways: Floats, stop_at_any: bool) -> Floats:
    shares = np.empty(len(starts), np.float32)
    for ray in range(len(starts)):
        start = row(starts, ray)
        shares[ray] = cast(tree, start, moved(start, row(ways, ray), 1.0), stop_at_any)[0]
    return shares
