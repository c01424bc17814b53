"""Answers `FTRACE` and `TRACE`."""

import numpy as np

from bridge.gamebots.commands import FastTrace, Trace
from bridge.gamebots.messages import FastTraceResult, Message, TraceResult
from offline_analysis.raycast import best_caster
from planner.compiled import kernel
from planner.errors import DefiladeError
from planner.game import Vector, between
from planner.maps.box_tree import BoxTree
from planner.maps.geometry import Blocks
from planner.maps.rays import cast, trimmed, unit_normal
from planner.maps.tactical_map import TacticalMap
from planner.vectors import dot, minus, moved


class Tracer:
    """Casts the rays that clients ask for.

    Movers count where they rest. With no geometry, a ray is as clear as the nearest points'.
    """

    def __init__(self, world: TacticalMap) -> None:
        self._world = world
        self._caster = world.geometry and best_caster(*world.geometry.facing(Blocks.SIGHT))

    def answer(self, ray: FastTrace | Trace, default_start: Vector | None = None) -> list[Message]:
        start, end = ray.start or default_start, ray.to
        if start is None or end is None:
            return []
        blocked = self._is_blocked(start, end)
        if isinstance(ray, FastTrace):
            return [FastTraceResult(ray.id or "", start, end, blocked)]
        result = TraceResult(ray.id or "", start, end, blocked)
        if blocked:
            share, result.hit_normal = _first_hit(self._world.locator.walls, start, end)
            result.hit_id = self._world.graph.full_id("LevelInfo0")
            result.hit_location = between(start, end, share)
        return [result]

    def _is_blocked(self, start: Vector, end: Vector) -> bool:
        if self._caster:
            ends = np.array([start, end], np.float32).tolist()
            origin, way = np.array(trimmed(*ends), np.float32)[:, None]
            return bool(self._caster.blocked(origin, way)[0])
        try:
            return not self._world.can_see(start, end)
        except DefiladeError:
            return True


@kernel
def _first_hit(walls: BoxTree, start: Vector, end: Vector) -> tuple[float, Vector]:
    share, triangle = cast(walls, start, end, False)
    if triangle < 0:
        return 0.5, (0.0, 0.0, 1.0)
    normal = unit_normal(walls, triangle)
    return share, moved(
        (0.0, 0.0, 0.0), normal, -1.0 if dot(normal, minus(end, start)) > 0 else 1.0
    )
