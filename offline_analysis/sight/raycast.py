"""Rays in bulk: Embree, or our compiled caster where Embree has no wheel."""

from contextlib import suppress
from typing import Protocol

import numpy as np

from defilade.base.arrays import Flags, Floats, Indices
from defilade.base.compiled import kernel
from defilade.planner.maps.collision.box_tree import BoxTree, build_tree
from defilade.planner.maps.collision.rays import cast
from defilade.ut2004.vectors import moved, row


class Caster(Protocol):
    """Casts many rays against one level's triangles.

    Ray `i` runs from `starts[i]` to `starts[i] + ways[i]`. Any thread may call.
    """

    name: str
    has_one_sided: bool
    """Whether a ray and its reverse can differ."""

    def blocked(self, starts: Floats, ways: Floats) -> Flags: ...

    def clear_shares(self, starts: Floats, ways: Floats) -> Floats:
        """Returns how much of each ray is clear: 1 if it hits nothing."""


def best_caster(triangles: Floats, is_one_sided: Flags | None = None) -> Caster:
    if len(triangles):
        with suppress(ImportError):
            return EmbreeCaster(triangles, is_one_sided)
    return CompiledCaster(triangles, is_one_sided)


class EmbreeCaster:
    """Casts rays with Embree, and recasts with our own caster those that meet terrain's back."""

    name = "Embree"

    def __init__(self, triangles: Floats, is_one_sided: Flags | None = None) -> None:
        from embreex import mesh_construction, rtcore_scene

        self._scene = rtcore_scene.EmbreeScene()
        corners = np.arange(3 * len(triangles), dtype=np.int32).reshape(-1, 3)
        mesh_construction.TriangleMesh(self._scene, triangles.reshape(-1, 3), corners)
        self.has_one_sided = False
        if is_one_sided is not None and is_one_sided.any():
            self.has_one_sided = True
            self._fallback = CompiledCaster(triangles, is_one_sided)
            sides = triangles[:, 1:] - triangles[:, :1]
            # Zero for a two-sided triangle, so that no ray counts as meeting its back.
            self._fronts = np.cross(sides[:, 0], sides[:, 1]) * is_one_sided[:, None]
        # The first cast builds the scene, which two threads must not do at once.
        self._first_struck(np.zeros((1, 3), np.float32), np.ones((1, 3), np.float32))

    def blocked(self, starts: Floats, ways: Floats) -> Flags:
        if not self.has_one_sided:
            occluded: Flags = self._scene.run(starts, ways, dists=1.0, query="OCCLUDED") >= 0
            return occluded
        struck = self._first_struck(starts, ways)
        blocked = struck >= 0
        again = self._meets_a_back(struck, ways)
        blocked[again] = self._fallback.blocked(starts[again], ways[again])
        return blocked

    def clear_shares(self, starts: Floats, ways: Floats) -> Floats:
        shares: Floats = self._scene.run(starts, ways, dists=1.0, query="DISTANCE")
        if self.has_one_sided:
            again = self._meets_a_back(self._first_struck(starts, ways), ways)
            shares[again] = self._fallback.clear_shares(starts[again], ways[again])
        return shares

    def _first_struck(self, starts: Floats, ways: Floats) -> Indices:
        """Returns the nearest triangle on each ray, or -1."""
        struck: Indices = self._scene.run(starts, ways, dists=1.0, query="INTERSECT")
        return struck

    def _meets_a_back(self, struck: Indices, ways: Floats) -> Flags:
        from_behind: Flags = np.einsum("ij,ij->i", self._fronts[struck], ways) > 0
        return from_behind & (struck >= 0)


class CompiledCaster:
    name = "the built-in caster (slower than Embree, which is not installed)"

    def __init__(self, triangles: Floats, is_one_sided: Flags | None = None) -> None:
        self._tree = build_tree(triangles, is_one_sided)
        self.has_one_sided = bool(self._tree.is_one_sided.any())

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
