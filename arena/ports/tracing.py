"""Answers `FTRACE` and `TRACE`."""

import math
from collections.abc import Sequence

import numpy as np

from defilade.arena.pawn import Life
from defilade.base.compiled import kernel
from defilade.base.errors import DefiladeError
from defilade.bridge.gamebots.commands import FastTrace, Trace
from defilade.bridge.gamebots.messages import FastTraceResult, Message, TraceResult
from defilade.offline_analysis.sight.raycast import best_caster
from defilade.planner.maps.collision.box_tree import BoxTree
from defilade.planner.maps.collision.geometry import Blocks
from defilade.planner.maps.collision.rays import cast, trimmed, unit_normal
from defilade.planner.maps.tactical_map import TacticalMap
from defilade.ut2004.game import BODY_RADIUS, Vector, between
from defilade.ut2004.vectors import dot, minus, moved


class Tracer:
    """Casts clients' rays. Movers count where they rest. With no geometry, stored sight decides."""

    def __init__(self, world: TacticalMap) -> None:
        self._world = world
        self._caster = world.geometry and best_caster(*world.geometry.facing(Blocks.SIGHT))

    def answer(
        self,
        ray: FastTrace | Trace,
        default_start: Vector | None = None,
        lives: Sequence[Life] = (),
    ) -> list[Message]:
        start, end = ray.start or default_start, ray.to
        if start is None or end is None:
            return []
        if isinstance(ray, FastTrace):
            return [FastTraceResult(ray.id or "", start, end, self._is_blocked(start, end))]
        result = self.trace(start, end, lives if ray.trace_actors else ())
        result.id = ray.id or ""
        return [result]

    def trace(self, start: Vector, end: Vector, lives: Sequence[Life] = ()) -> TraceResult:
        """Returns the ray's first hit, on the level or on one of these pawns."""
        result, share = TraceResult("", start, end, self._is_blocked(start, end)), 1.0
        if result.blocked:
            share, result.hit_normal = _first_hit(self._world.locator.walls, start, end)
            result.hit_id = self._world.graph.full_id("LevelInfo0")
        for life in lives:
            if (met_at := _share_to_body(start, end, life)) < share:
                share, result.blocked, result.hit_id = met_at, True, life.pawn.id
                x, y, _ = between(start, end, share)
                out_x, out_y = x - life.center[0], y - life.center[1]
                result.hit_normal = (out_x / BODY_RADIUS, out_y / BODY_RADIUS, 0.0)
        if result.blocked:
            result.hit_location = between(start, end, share)
        return result

    def _is_blocked(self, start: Vector, end: Vector) -> bool:
        if self._caster:
            ends = np.array([start, end], np.float32).tolist()
            origin, way = np.array(trimmed(*ends), np.float32)[:, None]
            return bool(self._caster.blocked(origin, way)[0])
        try:
            return not self._world.can_see(start, end)
        except DefiladeError:
            return True


def _share_to_body(start: Vector, end: Vector, life: Life) -> float:
    """Returns the share of the ray before it enters the side of a pawn, or else infinity."""
    x, y = start[0] - life.center[0], start[1] - life.center[1]
    way_x, way_y = end[0] - start[0], end[1] - start[1]
    reach, along = way_x**2 + way_y**2, x * way_x + y * way_y
    room = along**2 - reach * (x**2 + y**2 - BODY_RADIUS**2)
    if room <= 0 or (share := (-along - math.sqrt(room)) / reach) < 0:
        return math.inf
    is_level = abs(between(start, end, share)[2] - life.center[2]) <= life.half_height
    return share if is_level else math.inf


@kernel
def _first_hit(walls: BoxTree, start: Vector, end: Vector) -> tuple[float, Vector]:
    share, triangle = cast(walls, start, end, False)
    if triangle < 0:  # With no geometry, the place of the hit is unknown, so take the middle.
        return 0.5, (0.0, 0.0, 1.0)
    normal = unit_normal(walls, triangle)
    return share, moved(
        (0.0, 0.0, 0.0), normal, -1.0 if dot(normal, minus(end, start)) > 0 else 1.0
    )
