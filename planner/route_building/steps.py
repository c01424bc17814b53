"""Builds a route's steps and stops, from a copy of the rows that compiled code wrote."""

import math
from collections.abc import Sequence
from functools import lru_cache

from msgspec.structs import replace

from defilade.base.compiled.records import raw, table
from defilade.planner.maps.graph import LinkKind
from defilade.planner.maps.map_tables import stoppable
from defilade.planner.maps.path import StopRow
from defilade.planner.maps.tactical_map import TacticalMap
from defilade.planner.route import Hints, Step, Stop, step_along
from defilade.planner.route_building.looks import LookRow
from defilade.ut2004.game import Vector, between, flat_distance

LOOK_LAYOUT, STOP_LAYOUT = raw(table(LookRow, 1))[1], raw(table(StopRow, 1))[1]
NO_HINTS = Hints()
_WORTH_CROUCHING = 0.5
_YAWS = range(0, 360, 45)


class StepBuilder:
    """It holds only facts of the map, so a route that is kept does not keep its planner alive."""

    def __init__(self, world: TacticalMap) -> None:
        graph, scores = world.graph, world.scores
        self._link_steps = _steps_of_links(world)
        self._first_steps = [Step(w.position, LinkKind.WALK, NO_HINTS) for w in graph.waypoints]
        self._pickups = [
            (graph.full_id(p.name), p.type, graph.ids[p.waypoint or 0]) for p in stoppable(graph)
        ]
        self._crouching_hides = [
            scores[f"cover_crouched_{yaw}"] - scores[f"cover_standing_{yaw}"] > _WORTH_CROUCHING
            for yaw in (_YAWS if "cover_crouched" in scores else ())
        ]

    def build(
        self,
        first: int,
        last: int,
        links_begun: int,
        looks: bytes,
        stop_rows: bytes,
        ending: Sequence[Vector],
    ) -> tuple[list[Step], list[Stop]]:
        # A link that has been begun ends at the first waypoint.
        steps = [] if links_begun else [self._first_steps[first]]
        link_steps, watched, looking = self._link_steps, -1, NO_HINTS
        for link, threat, x, y, z in LOOK_LAYOUT.iter_unpack(looks):
            step = link_steps[link]
            if threat >= 0:
                if threat != watched:  # Steps in a row mostly watch one threat, and share hints.
                    watched, looking = threat, Hints(look=(x, y, z))
                hints = looking if step.hints is NO_HINTS else replace(step.hints, look=(x, y, z))
                step = Step(step.position, step.move, hints)
            steps.append(step)
        last_look = steps[-1].hints.look
        if last_look and self._crouching_hides and self._hides_when_crouched(last, last_look):
            steps[-1] = _with_hints(steps[-1], crouch=True)
        stops = []
        for pickup, links_before, worth, detour in STOP_LAYOUT.iter_unpack(stop_rows):
            name, kind, waypoint = self._pickups[pickup]
            stops.append(Stop(name, kind, waypoint, worth, detour))
            step = steps[arrival := links_before - links_begun]
            steps[arrival] = Step(step.position, step.move, replace(step.hints, pickup=name))
        return steps + walks_through(ending) if ending else steps, stops

    def _hides_when_crouched(self, waypoint: int, threat: Vector) -> bool:
        x, y, _ = self._first_steps[waypoint].position
        direction = round(math.degrees(math.atan2(threat[1] - y, threat[0] - x)) / 45) % 8
        return bool(self._crouching_hides[direction][waypoint])


step_builder = lru_cache(maxsize=32)(StepBuilder)


def walks_through(points: Sequence[Vector]) -> list[Step]:
    return [Step(point, LinkKind.WALK, NO_HINTS) for point in points]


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
