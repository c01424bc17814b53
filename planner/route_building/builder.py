"""From the path that compiled code found to a `Route`."""

import math

from msgspec.structs import replace

from planner.arrays import Indices
from planner.compiled.records import row_reader
from planner.game import Vector
from planner.maps.graph import LinkKind
from planner.maps.path import NO_PATH, WHOLE, Path, PathSummary, StopRow
from planner.maps.pickup_table import stoppable
from planner.maps.tactical_map import TacticalMap
from planner.memory.scene import Scene, Threat
from planner.route import Hints, Route, Status, Step, Stop, no_route
from planner.route_building.link_steps import NO_HINTS, link_steps, with_hints
from planner.state import INTENTS

_WORTH_CROUCHING = 0.5


class RouteBuilder:
    def __init__(self, world: TacticalMap, scene: Scene, path: Path, looks: Indices) -> None:
        graph = world.graph
        self._world = world
        self._ids = graph.ids
        self._link_ends = [graph.ids[link.end] for link in graph.links]
        self._link_steps = link_steps(world)
        self._first_steps = [Step(w.position, LinkKind.WALK, NO_HINTS) for w in graph.waypoints]
        self._pickups = [
            (graph.full_id(p.name), p.type, graph.ids[p.waypoint or 0]) for p in stoppable(graph)
        ]
        self._links, self._looks = path.links.data, looks.data
        self._summary = row_reader(path.summary, PathSummary)
        self._stop = row_reader(path.stops, StopRow)
        self._threat = row_reader(scene.threats, Threat)
        self._knows_cover = "cover_crouched" in world.scores

    def route(self) -> Route:
        path = self._summary(0)
        if path.status == NO_PATH:
            return no_route(INTENTS[path.intent])
        links = self._links[: path.link_count].tolist()
        link_ends, link_steps = self._link_ends, self._link_steps
        waypoints = [link_ends[link] for link in links]
        steps = [link_steps[link] for link in links]
        self._add_looks(steps)
        if (
            self._knows_cover
            and steps
            and self._hides_when_crouched(path.last, steps[-1].hints.look)
        ):
            steps[-1] = with_hints(steps[-1], crouch=True)
        if not path.links_begun:
            waypoints.insert(0, self._ids[path.first])
            steps.insert(0, self._first_steps[path.first])
        stops = []
        for index in range(path.stop_count):
            stop = self._stop(index)
            name, kind, waypoint = self._pickups[stop.pickup]
            stops.append(Stop(name, kind, waypoint, stop.worth, stop.detour))
            arrival = stop.links_before - path.links_begun
            steps[arrival] = with_hints(steps[arrival], pickup=name)
        return Route(
            status=Status.FOUND if path.status == WHOLE else Status.PARTIAL,
            waypoints=waypoints,
            steps=steps,
            length=path.length,
            seconds=path.seconds,
            cost=path.cost,
            stops=stops,
            intent=INTENTS[path.intent],
            changed=path.is_new,
        )

    def _add_looks(self, steps: list[Step]) -> None:
        watched, looking = -1, NO_HINTS
        for index, threat in enumerate(self._looks[: len(steps)].tolist()):
            if threat < 0:
                continue
            if threat != watched:  # Steps in a row mostly watch one threat, and share its hints.
                row = self._threat(threat)
                watched, looking = threat, Hints(look=(row.x, row.y, row.z))
            step = steps[index]
            hints = looking if step.hints is NO_HINTS else replace(step.hints, look=looking.look)
            steps[index] = Step(step.position, step.move, hints)

    def _hides_when_crouched(self, waypoint: int, threat: Vector | None) -> bool:
        if threat is None:
            return False
        x, y, _ = self._first_steps[waypoint].position
        yaw = round(math.degrees(math.atan2(threat[1] - y, threat[0] - x)) / 45) % 8 * 45
        scores = self._world.scores
        gain = scores[f"cover_crouched_{yaw}"][waypoint] - scores[f"cover_standing_{yaw}"][waypoint]
        return bool(gain > _WORTH_CROUCHING)
