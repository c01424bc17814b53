"""Vector arithmetic on tuples, for compiled code."""

import math
from typing import Any

import numpy as np

from defilade.base.arrays import Doubles, Floats
from defilade.base.compiled import inlined
from defilade.ut2004.game import Vector


@inlined
def row(array: Floats | Doubles, index: int | np.uint32) -> Vector:
    return (np.float64(array[index, 0]), np.float64(array[index, 1]), np.float64(array[index, 2]))


@inlined
def minus(a: Vector, b: Vector) -> Vector:
    return (a[0] - b[0], a[1] - b[1], a[2] - b[2])


@inlined
def moved(point: Vector, direction: Vector, amount: float) -> Vector:
    return (
        point[0] + direction[0] * amount,
        point[1] + direction[1] * amount,
        point[2] + direction[2] * amount,
    )


@inlined
def raised(point: Vector, rise: float) -> Vector:
    return (point[0], point[1], point[2] + rise)


@inlined
def dot(a: Vector, b: Vector) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


@inlined
def cross(a: Vector, b: Vector) -> Vector:
    return (a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0])


@inlined
def position_of(record: Any) -> Vector:
    return (record.x, record.y, record.z)


@inlined
def share_along(a: Vector, b: Vector, point: Vector) -> float:
    """Returns the share of the way from `a` to `b`, 0 to 1, that is nearest to `point`."""
    way = minus(b, a)
    return min(max(dot(minus(point, a), way) / max(dot(way, way), 1e-9), 0.0), 1.0)


@inlined
def distance(a: Vector, b: Vector) -> float:
    gap = minus(a, b)
    return math.sqrt(dot(gap, gap))


@inlined
def nearest_on_segment(a: Vector, b: Vector, point: Vector) -> Vector:
    return moved(a, minus(b, a), share_along(a, b, point))
