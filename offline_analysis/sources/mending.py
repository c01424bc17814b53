"""Fills the gaps in a `.ut2`'s geometry from a mesh of the whole level, such as Pogamut's."""

import numpy as np

from defilade.base.arrays import Flags, Floats
from defilade.base.errors import DefiladeError
from defilade.offline_analysis.sight.raycast import best_caster
from defilade.planner.maps.collision.geometry import Blocks, Geometry

_SAME_SURFACE = 2.0
"""The gap in uu within which surfaces are the same. Pogamut's meshes are rounded."""
_PROBES = np.array([[4, 1, 1], [1, 4, 1], [1, 1, 4]], np.float32) / 6
"""A point near each corner of a triangle, as the corners' weights."""
_LEAST_SHARED = 0.25


def check_mesh_fits(level: Geometry, mesh: Geometry, level_name: str, mesh_name: str) -> None:
    """Raises unless the mesh has a fair share of the surfaces that the `.ut2` has."""
    walls = level.blocking(Blocks.SIGHT, movers=False)
    if _lies_on(walls, mesh.triangles).sum() < _LEAST_SHARED * len(walls):
        message = f"{mesh_name} lacks most of the walls and floors of {level_name}."
        advice = "Is it of another map, or a Pogamut mesh without its .scale and .centre?"
        raise DefiladeError("mismatched_sources", f"{message} {advice}")


def mended(level: Geometry, mesh: Geometry) -> Geometry:
    """Returns the level's geometry, plus the mesh's triangles where the level has no surface.

    A mesh does not say what moves, or what stops only pawns. So where both have a surface, only the
    level's is kept. Otherwise a lift would be blocked by a fixed copy of itself.
    """
    is_new = ~_lies_on(mesh.triangles, level.triangles)
    return Geometry.joined([level, Geometry.of(mesh.triangles[is_new])])


def _lies_on(triangles: Floats, surfaces: Floats) -> Flags:
    """Returns whether each triangle lies on the surfaces, tested by short rays through it."""
    sides = triangles[:, 1:] - triangles[:, :1]
    normals = np.cross(sides[:, 0], sides[:, 1])
    lengths = np.linalg.norm(normals, axis=1, keepdims=True)
    reach = normals * (_SAME_SURFACE / np.maximum(lengths, 1e-12))
    caster = best_caster(surfaces)
    hits = [caster.blocked(weights @ triangles - reach, 2 * reach) for weights in _PROBES]
    found: Flags = np.all(hits, axis=0)
    return found
