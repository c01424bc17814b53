"""The rays that a bot fixes to its body, and that each of its batches then reports."""

from defilade.arena.game import Game
from defilade.arena.pawn import Life
from defilade.bridge.gamebots.commands import AddRay
from defilade.bridge.gamebots.messages import ORIGIN, Message, RayResult
from defilade.bridge.gamebots.values import Rotator
from defilade.ut2004.game import Vector
from defilade.ut2004.vectors import dot, moved, raised

MOST_RAYS = 256

_DEFAULTS = (
    AddRay("StraightAhead", (1.0, 0.0, 0.0), 250.0),
    AddRay("45toLeft", (1.0, -1.0, 0.0), 200.0),
    AddRay("45toRight", (1.0, 1.0, 0.0), 200.0),
)
_FLOOR_DEPTH = 100.0


class BodyRays:
    def __init__(self, game: Game) -> None:
        self._game = game
        self._rays: dict[str | None, AddRay] = {}

    def add(self, ray: AddRay) -> None:
        if ray.id == "Default":
            self._rays = {default.id: default for default in _DEFAULTS}
            return
        self._rays.pop(ray.id, None)  # A ray that is replaced moves to the end.
        if len(self._rays) < MOST_RAYS:
            self._rays[ray.id] = ray

    def add_defaults_if_empty(self) -> None:
        if not self._rays:
            self.add(AddRay("Default"))

    def remove(self, ray_id: str | None) -> None:
        if ray_id == "All":
            self._rays.clear()
        self._rays.pop(ray_id, None)

    def cast(self, life: Life) -> list[Message]:
        return [self._cast(life, ray) for ray in self._rays.values()]

    def _cast(self, life: Life, ray: AddRay) -> RayResult:
        start = life.body.position
        end = moved(start, self._direction(life, ray), ray.length or 0)
        result = RayResult(ray.id or "", start, end, bool(ray.fast_trace))
        result.floor_correction = bool(ray.floor_correction)
        result.trace_actors = bool(ray.trace_actors)
        others = [other for other in self._game.lives if other is not life]
        solid_pawns = others if ray.trace_actors and not ray.fast_trace else []
        hit = self._game.tracer.trace(start, result.to, solid_pawns)
        result.blocked = bool(hit.blocked)
        if not ray.fast_trace:
            result.hit_id = hit.hit_id
            result.hit_location, result.hit_normal = hit.hit_location, hit.hit_normal
        return result

    def _direction(self, life: Life, ray: AddRay) -> Vector:
        """Returns the ray's direction. Only yaw turns it, since a walking pawn does not pitch."""
        pitch, yaw, _ = Rotator.toward(ORIGIN, ray.direction or ORIGIN)
        way = Rotator(pitch, yaw + life.rotation.yaw).direction
        if not ray.floor_correction:
            return way
        start = life.body.position
        normal = self._game.tracer.trace(start, raised(start, -_FLOOR_DEPTH)).hit_normal
        return moved(way, normal, -dot(way, normal))
