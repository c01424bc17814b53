"""Transforms an actor's triangles and planes from its own coordinates to the world's."""

import math

import numpy as np

from defilade.base.arrays import Doubles
from defilade.bridge.gamebots.values import FULL_TURN
from defilade.offline_analysis.sources.readers.ut2.properties import Properties
from defilade.planner.maps.collision.bsp import BspTree, Split
from defilade.ut2004.game import Vector

_UNSCALED = (1.0, 1.0, 1.0)


def place_mesh(triangles: Doubles, actor: Properties) -> Doubles:
    return _place(triangles, actor, _scale_and_turn(actor))


def place_brush(triangles: Doubles, actor: Properties) -> Doubles:
    return _place(triangles, actor, _brush_matrix(actor))


def place_brush_tree(tree: BspTree, actor: Properties) -> BspTree | None:
    """Returns a brush's BSP in world space, or None if a scale of zero flattens it."""
    matrix = _brush_matrix(actor)
    if np.linalg.det(matrix) == 0:
        return None
    inverse = np.linalg.inv(matrix)
    splits = []
    for split in tree.splits:
        own_normal = np.array([split.x, split.y, split.z])
        on_plane = _place(own_normal * split.distance, actor, matrix)
        normal = inverse @ own_normal
        x, y, z = (normal / np.linalg.norm(normal)).tolist()
        distance = float(on_plane @ (x, y, z))
        splits.append(Split(x, y, z, distance, split.back, split.front))
    return BspTree(tuple(splits), tree.root)


def _scale_and_turn(actor: Properties) -> Doubles:
    scale = np.multiply(actor.vector("DrawScale3D", _UNSCALED), actor.number("DrawScale", 1))
    matrix: Doubles = np.diag(scale) @ _rotation(actor.rotator("Rotation"))
    return matrix


def _brush_matrix(actor: Properties) -> Doubles:
    before = np.diag(_brush_scale(actor, "MainScale"))
    after = np.diag(_brush_scale(actor, "PostScale"))
    return before @ _scale_and_turn(actor) @ after


def _place(points: Doubles, actor: Properties, matrix: Doubles) -> Doubles:
    corners = (points.reshape(-1, 3) - actor.vector("PrePivot")) @ matrix
    placed: Doubles = (corners + actor.vector("Location")).reshape(points.shape)
    return placed


def _brush_scale(actor: Properties, name: str) -> Vector:
    scale = actor.nested(name)
    return scale.vector("Scale", _UNSCALED) if scale else _UNSCALED


def _rotation(rotator: Vector) -> Doubles:
    """Returns a matrix for row vectors: roll (+Z to +Y), pitch (+X to +Z), then yaw (+X to +Y)."""
    pitch, yaw, roll = rotator
    return _turn(2, 1, roll) @ _turn(0, 2, pitch) @ _turn(0, 1, yaw)


def _turn(axis: int, toward: int, amount: float) -> Doubles:
    matrix, angle = np.eye(3), amount * math.tau / FULL_TURN
    matrix[axis, axis] = matrix[toward, toward] = math.cos(angle)
    matrix[axis, toward], matrix[toward, axis] = math.sin(angle), -math.sin(angle)
    return matrix
