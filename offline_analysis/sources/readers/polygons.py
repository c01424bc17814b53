"""Cuts a mesh's faces into triangles that cover each face and nothing else."""

import mapbox_earcut
import numpy as np

from defilade.base.arrays import Doubles


def triangulate(polygons: Doubles) -> Doubles:
    """Returns `[triangle, corner, axis]` for polygons of one size, as `[polygon, corner, axis]`.

    A polygon may be concave, lie in any plane, wind either way, repeat a corner or reach a hole by
    a cut. One that is not flat counts as it looks from its front.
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
