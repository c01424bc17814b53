"""The step that takes a bot along each link. These never change, so they are made once."""

from msgspec.structs import replace

from defilade.planner.maps.graph import LinkKind
from defilade.planner.maps.tactical_map import TacticalMap
from defilade.planner.route import Hints, Step, step_along
from defilade.ut2004.game import between, flat_distance

NO_HINTS = Hints()


def link_steps(world: TacticalMap) -> list[Step]:
    """A step with nothing to say has `NO_HINTS` itself."""
    knows_leaps = {"leap", "take_off"} <= world.link_scores.keys()
    steps = []
    for index, link in enumerate(world.graph.links):
        step = step_along(world.graph, link)
        if knows_leaps and link.kind in (LinkKind.JUMP, LinkKind.DROP):
            step = _with_leap(world, index, step)
        steps.append(Step(step.position, step.move, NO_HINTS) if step.hints == NO_HINTS else step)
    return steps


def with_hints(step: Step, **hints: object) -> Step:
    return Step(step.position, step.move, replace(step.hints, **hints))


def _with_leap(world: TacticalMap, index: int, step: Step) -> Step:
    """Geometry knows better than a link's flags whether and where to jump."""
    start, end = world.graph.ends_of(world.graph.links[index])
    leap = int(world.link_scores["leap"][index])
    share = float(world.link_scores["take_off"][index]) / max(flat_distance(start, end), 1)
    take_off = between(start, end, share) if leap else None
    return with_hints(step, jump=leap > 0, double_jump=leap > 1, take_off=take_off)
