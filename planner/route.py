"""The planner's answer."""

from collections.abc import Callable
from enum import StrEnum
from functools import cached_property
from typing import Any, NamedTuple

import msgspec
from msgspec import Struct

from defilade.planner.changes import Change
from defilade.planner.maps.graph import Graph, Hop, Link, LinkKind, WaypointKind
from defilade.planner.maps.links.link_rules import needs_double_jump
from defilade.planner.state import Intent
from defilade.ut2004.game import Vector


class Status(StrEnum):
    FOUND = "found"
    PARTIAL = "partial"
    UNREACHABLE = "unreachable"


_FOUND = Status.FOUND


class Hints(Struct, frozen=True, omit_defaults=True, gc=False):
    """Advice for the layer that moves the bot."""

    jump: bool = False
    double_jump: bool = False
    take_off: Vector | None = None
    """Where to jump, on a map whose geometry shows it."""
    wait_for_lift: bool = False
    crouch: bool = False
    """Whether to crouch on arriving, because that hides the bot and standing would not."""
    look: Vector | None = None
    """Where the likeliest enemy with a view of this step would be."""
    pickup: str | None = None
    """The step is a stop for this pickup, so its corner must not be cut."""
    hops: tuple[Hop, ...] | None = None
    """Every jump on the way, since a link may cross several gaps. None if they are not known."""
    shortcut: bool = False
    """The way here is a straight run that the game has no link for."""
    crouch_walk: bool = False
    """The way here is too low to stand in, so the bot must crouch all along it."""


class Step(Struct, frozen=True, gc=False):
    """Reach `position` by this kind of `move`."""

    position: Vector
    move: LinkKind
    hints: Hints


class Stop(Struct, frozen=True, gc=False):
    """A pickup that is `worth` more seconds than its `detour` costs."""

    pickup: str
    type: str
    waypoint: str
    worth: float
    detour: float


class TermCost(Struct, frozen=True):
    weight: float
    route: float
    shortest: float


class EnemyPlace(Struct, frozen=True, gc=False):
    """An enemy is believed to be here, with this chance. An unseen enemy has several places."""

    position: Vector
    chance: float


class OnBothRoutes(NamedTuple):
    """One figure for this route and for the shortest."""

    route: float = 0.0
    shortest: float = 0.0


class PassedPickup(Struct, frozen=True):
    """A pickup, and the seconds that it is worth on each route. That is 0 if it is not on it."""

    type: str
    waypoint: str
    route: float
    shortest: float


class Explanation(Struct, frozen=True):
    terms: dict[str, TermCost]
    """What each term adds to this route and to the shortest. `travel` comes first."""
    inputs: dict[str, float]
    """The value of each input that a weight's curve may follow."""
    stops: list[str]
    """Why each stop was taken, in words."""
    shortest: list[str] = []
    """The waypoints of the shortest route."""
    enemies: list[EnemyPlace] = []
    change: Change = Change.KEPT
    better_by: str | None = None
    """For a change to a `better` route: the term, or `pickups`, by which it gains the most."""
    shortest_damage: float = 0.0
    """The shortest route's `expected_damage`."""
    seconds_in_view: OnBothRoutes = OnBothRoutes()
    """The time in sight of an enemy, if each stays where the bot believes it to be."""
    damage_by_known: OnBothRoutes = OnBothRoutes()
    """The part of `expected_damage` that those enemies deal from there."""
    pickups: list[PassedPickup] = []
    """The stops, and every other useful pickup that either route runs over."""


class Directions(Struct, eq=False, dict=True):
    """A route's steps and stops. They are built when first read, since many callers never do."""

    build: Callable[..., tuple[list[Step], list[Stop]]]
    arguments: tuple[Any, ...]

    @cached_property
    def built(self) -> tuple[list[Step], list[Stop]]:
        return self.build(*self.arguments)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Directions) and self.built == other.built

    def __reduce__(self) -> tuple[Any, ...]:
        return ready_directions, self.built


def ready_directions(steps: list[Step], stops: list[Stop]) -> Directions:
    return Directions(lambda *built: built, (steps, stops))


class Route(Struct, frozen=True):
    status: Status
    waypoints: list[str]
    """Full ids, both ends included. Empty when the goal is unreachable."""
    directions: Directions
    length: float
    seconds: float
    cost: float
    intent: Intent
    changed: bool
    """False when this is the remainder of the bot's last route."""
    explanation: Explanation | None = None
    expected_damage: float = 0.0
    """The health and armour that the bot can expect to lose on the way, up to all it has."""
    shortfall: float = 0.0
    """How far from the nearest goal a `partial` route ends, in uu. It is 0 for any other."""
    delay: float = 0.0
    """The seconds to wait, so as to arrive with the squad or to stay with the leader."""
    wait_at: int = 0
    """How many steps to take before that wait."""

    def __repr__(self) -> str:
        """One line, such as `<Route found: A > B > C, 3 waypoints, 2.0 s, cost 2.5>`."""
        names = [waypoint.rpartition(".")[2] for waypoint in self.waypoints]
        names += ["the spot"] * (len(self.steps) > len(names))
        if not names:
            return f"<Route {self.status}>"
        shown = names if len(names) <= 4 else [*names[:2], "...", names[-1]]
        count = "1 waypoint" if len(self.waypoints) == 1 else f"{len(self.waypoints)} waypoints"
        facts = [" > ".join(shown), count, f"{self.seconds:.1f} s", f"cost {self.cost:.1f}"]
        if self.status is Status.PARTIAL:
            facts.append(f"{self.shortfall:.0f} uu short")
        if self.delay:
            facts.append(f"waits {self.delay:.1f} s")
        if self.stops:
            facts.append(f"stops for {' and '.join(stop.pickup for stop in self.stops)}")
        return f"<Route {self.status}: {', '.join(facts)}>"

    @property
    def steps(self) -> list[Step]:
        """A step for each waypoint. The first leads from the bot's position onto the graph.

        An exact route has one more, to the goal itself, or two if it must turn off a link for that.
        """
        return self.directions.built[0]

    @property
    def stops(self) -> list[Stop]:
        return self.directions.built[1]

    @property
    def found(self) -> bool:
        return self.status is _FOUND

    def to_dict(self) -> dict[str, Any]:
        """Returns the route as the service sends it, in plain values that `json` can write."""
        plain: dict[str, Any] = msgspec.to_builtins(route_fields(self))
        return plain


def route_fields(route: Route) -> dict[str, Any]:
    """Returns a route's fields, with `steps` and `stops` in place of `directions`."""
    fields = msgspec.structs.asdict(route)
    fields["steps"], fields["stops"] = fields.pop("directions").built
    return fields


def no_route(intent: Intent) -> Route:
    return Route(Status.UNREACHABLE, [], ready_directions([], []), 0.0, 0.0, 0.0, intent, True)


def step_along(graph: Graph, link: Link) -> Step:
    start, end = graph.ends_of(link)
    boards = graph.waypoints[link.end].kind is WaypointKind.LIFT_CENTER
    hints = Hints(
        jump=link.kind is LinkKind.JUMP,
        double_jump=needs_double_jump(link, start, end),
        wait_for_lift=link.kind is LinkKind.LIFT and boards,
        hops=link.hops,
        shortcut=(link.start, link.end) in graph.shortcut_ends,
        crouch_walk=link.needs_crouch,
    )
    return Step(end, link.kind, hints)
