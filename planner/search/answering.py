"""From the path that compiled code found to a `Route`, with its hints."""

import math

from msgspec.structs import replace

from planner.costs.pickups import stoppable
from planner.costs.scene import THREAT
from planner.game import Vector, between, flat_distance
from planner.maps.graph import LinkKind
from planner.maps.tactical_map import TacticalMap
from planner.route import Hints, Route, Status, Step, Stop, no_route, step_along
from planner.search.path import HEAD, NO_PATH, STOP, WHOLE
from planner.search.workspace import Workspace
from planner.state import Intent

_INTENTS = list(Intent)
_WORTH_CROUCHING = 0.5


class Answerer:
    """Steps never change, so each link's is made once."""

    def __init__(self, world: TacticalMap, work: Workspace) -> None:
        graph = world.graph
        self._world = world
        self._ids = graph.ids
        self._link_ids = [graph.ids[link.end] for link in graph.links]
        self._link_steps = [step_along(graph, link) for link in graph.links]
        self._place_leaps()
        self._first_steps = [Step(w.position, LinkKind.WALK, Hints()) for w in graph.waypoints]
        self._pickups = [
            (graph.full_id(p.name), p.type, graph.ids[p.waypoint or 0]) for p in stoppable(graph)
        ]
        self._links, self._looks = work.best.links.data, work.looks.data
        self._head, self._stops, self._threats = (
            table.view("u1").data for table in (work.best.head, work.best.stops, work.scene.threats)
        )
        self._knows_cover = "cover_crouched" in world.scores

    def route(self, is_new: bool, intent: int) -> Route:
        status, first, last, count, has_lead, stop_count, seconds, length, cost, _ = (
            HEAD.unpack_from(self._head)
        )
        if status == NO_PATH:
            return no_route(_INTENTS[intent])
        waypoints, steps = (
            ([], []) if has_lead else ([self._ids[first]], [self._first_steps[first]])
        )
        watched: Vector | None = None
        for link, threat in zip(self._links[:count], self._looks, strict=False):
            step, watched = self._link_steps[link], None
            if threat >= 0:
                watched = THREAT.unpack_from(self._threats, threat * THREAT.size)[:3]
                step = Step(step.position, step.move, replace(step.hints, look=watched))
            waypoints.append(self._link_ids[link])
            steps.append(step)
        stops = []
        for index in range(stop_count):
            pickup, after, worth, detour = STOP.unpack_from(self._stops, index * STOP.size)
            name, kind, spot = self._pickups[pickup]
            stops.append(Stop(name, kind, spot, worth, detour))
            _add_hint(steps, after - has_lead, pickup=name)
        if watched and self._knows_cover and self._hides_when_crouched(last, watched):
            _add_hint(steps, -1, crouch=True)
        found = Status.FOUND if status == WHOLE else Status.PARTIAL
        return Route(
            found, waypoints, steps, length, seconds, cost, stops, _INTENTS[intent], is_new
        )

    def _place_leaps(self) -> None:
        """Geometry knows better than a link's flags whether and where to jump."""
        graph, scores = self._world.graph, self._world.link_scores
        for index, link in enumerate(graph.links if {"leap", "take_off"} <= scores.keys() else ()):
            if link.kind in (LinkKind.JUMP, LinkKind.DROP):
                start, end = graph.ends_of(link)
                leap, along = int(scores["leap"][index]), float(scores["take_off"][index])
                spot = between(start, end, along / max(flat_distance(start, end), 1))
                hints = {
                    "jump": leap > 0,
                    "double_jump": leap > 1,
                    "take_off": spot if leap else None,
                }
                _add_hint(self._link_steps, index, **hints)

    def _hides_when_crouched(self, waypoint: int, threat: Vector) -> bool:
        x, y, _ = self._first_steps[waypoint].position
        yaw = round(math.degrees(math.atan2(threat[1] - y, threat[0] - x)) / 45) % 8 * 45
        crouched, standing = (
            self._world.scores[f"cover_{stance}_{yaw}"][waypoint]
            for stance in ("crouched", "standing")
        )
        return bool(crouched - standing > _WORTH_CROUCHING)


def _add_hint(steps: list[Step], index: int, **hint: object) -> None:
    step = steps[index]
    steps[index] = Step(step.position, step.move, replace(step.hints, **hint))
