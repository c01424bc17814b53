"""From the path that compiled code found to a `Route`."""

import math
from collections.abc import Sequence
from functools import lru_cache

from msgspec.structs import replace

from defilade.base.arrays import Indices
from defilade.base.compiled.records import position_reader, row_reader
from defilade.planner.maps.graph import LinkKind
from defilade.planner.maps.links.last_stretch import AT_THE_SPOT
from defilade.planner.maps.map_tables import stoppable
from defilade.planner.maps.path import FOUND, NO_PATH, PARTIAL, Path, PathSummary, StopRow
from defilade.planner.maps.places import Place
from defilade.planner.maps.tactical_map import TacticalMap
from defilade.planner.memory.scene import Scene
from defilade.planner.request.exact_goals import Endings
from defilade.planner.route import Hints, Route, Status, Step, Stop, no_route, step_along
from defilade.planner.state import INTENTS
from defilade.ut2004.game import Vector, between, flat_distance

_STATUSES = {FOUND: Status.FOUND, PARTIAL: Status.PARTIAL}
_TOTALS = ("length", "seconds", "cost", "expected_damage")
_WORTH_CROUCHING = 0.5
NO_HINTS = Hints()


class RouteBuilder:
    def __init__(self, world: TacticalMap, scene: Scene, path: Path, looks: Indices) -> None:
        graph = world.graph
        self._world = world
        self._ids = graph.ids
        self._link_ends = [graph.ids[link.end] for link in graph.links]
        self._link_steps = _steps_of_links(world)
        self._first_steps = [Step(w.position, LinkKind.WALK, NO_HINTS) for w in graph.waypoints]
        self._pickups = [
            (graph.full_id(p.name), p.type, graph.ids[p.waypoint or 0]) for p in stoppable(graph)
        ]
        self._links, self._looks = path.links.data, looks.data
        self._summary = row_reader(path.summary, PathSummary)
        self._stop = row_reader(path.stops, StopRow)
        self._threat_position = position_reader(scene.threats)
        self._knows_cover = "cover_crouched" in world.scores

    def route(self) -> Route:
        path = self._summary(0)
        if path.status == NO_PATH:
            return no_route(INTENTS[path.intent])
        waypoints, steps = [self._ids[path.first]], [self._first_steps[path.first]]
        if path.links_begun:  # The first link ends at that waypoint.
            waypoints, steps = [], []
        link_ends, link_steps = self._link_ends, self._link_steps
        watched, looking = -1, NO_HINTS
        for link, threat in zip(self._links[: path.link_count], self._looks):  # noqa: B905
            step = link_steps[link]
            if threat >= 0:
                if threat != watched:  # Steps in a row mostly watch one threat, and share hints.
                    watched, looking = threat, Hints(look=self._threat_position(threat))
                hints = (
                    looking if step.hints is NO_HINTS else replace(step.hints, look=looking.look)
                )
                step = Step(step.position, step.move, hints)
            waypoints.append(link_ends[link])
            steps.append(step)
        last_look = steps[-1].hints.look
        if last_look and self._knows_cover and self._hides_when_crouched(path.last, last_look):
            steps[-1] = _with_hints(steps[-1], crouch=True)
        stops = []
        for index in range(path.stop_count):
            stop = self._stop(index)
            name, kind, waypoint = self._pickups[stop.pickup]
            stops.append(Stop(name, kind, waypoint, stop.worth, stop.detour))
            step = steps[arrival := stop.links_before - path.links_begun]
            steps[arrival] = Step(step.position, step.move, replace(step.hints, pickup=name))
        return Route(
            status=_STATUSES[path.status],
            waypoints=waypoints,
            steps=steps,
            length=path.length,
            seconds=path.seconds,
            cost=path.cost,
            stops=stops,
            intent=INTENTS[path.intent],
            changed=path.is_new,
            expected_damage=path.expected_damage,
        )

    def exact_route(self, endings: Endings) -> Route:
        """Returns the route with its last stretch, whose steps have no waypoints."""
        path = self._summary(0)
        if path.is_direct:
            stretch, route = endings.direct, no_route(INTENTS[path.intent])
            totals = {name: getattr(path, name) for name in _TOTALS}
            route = replace(route, status=Status.FOUND, changed=path.is_new, **totals)
        elif not (route := self.route()).found:
            return route
        else:
            stretch = endings.stretches[path.goal]
        for point in stretch.points[1:] if stretch else ():
            route.steps.append(Step(point, LinkKind.WALK, NO_HINTS))
        return route

    def with_shortfall(self, route: Route, goals: Sequence[Place]) -> Route:
        """Returns the route as `partial`, with its distance from a goal, unless it ends at one."""
        end = route.steps[-1].position
        shortfall = min(math.dist(end, self._world.position_of(goal)) for goal in goals)
        if route.found and shortfall <= AT_THE_SPOT:
            return route
        return replace(route, status=Status.PARTIAL, shortfall=shortfall)

    def _hides_when_crouched(self, waypoint: int, threat: Vector) -> bool:
        x, y, _ = self._first_steps[waypoint].position
        yaw = round(math.degrees(math.atan2(threat[1] - y, threat[0] - x)) / 45) % 8 * 45
        scores = self._world.scores
        gain = scores[f"cover_crouched_{yaw}"][waypoint] - scores[f"cover_standing_{yaw}"][waypoint]
        return bool(gain > _WORTH_CROUCHING)


@lru_cache(maxsize=32)
def _steps_of_links(world: TacticalMap) -> list[Step]:
    """Returns the ready-made step along each link. Steps with no hints share `NO_HINTS`."""
    knows_leaps = {"leap", "take_off"} <= world.link_scores.keys()
    steps = []
    for index, link in enumerate(world.graph.links):
        step = step_along(world.graph, link)
        if knows_leaps and link.kind in (LinkKind.JUMP, LinkKind.DROP):
            step = _with_leap(world, index, step)
        steps.append(Step(step.position, step.move, NO_HINTS) if step.hints == NO_HINTS else step)
    return steps


def _with_hints(step: Step, **hints: object) -> Step:
    return Step(step.position, step.move, replace(step.hints, **hints))


def _with_leap(world: TacticalMap, index: int, step: Step) -> Step:
    """Returns the step with the jump that the geometry shows, which overrules a link's flags."""
    start, end = world.graph.ends_of(world.graph.links[index])
    leap = int(world.link_scores["leap"][index])
    share = float(world.link_scores["take_off"][index]) / max(flat_distance(start, end), 1)
    take_off = between(start, end, share) if leap else None
    return _with_hints(step, jump=leap > 0, double_jump=leap > 1, take_off=take_off)
