"""The stream that the page reads: a line of JSON for each event. See docs/viewer.md.

It begins with the level and a `MatchBegun`. Times are game seconds since then, and lengths are uu.
Replays store the `kind` tags and the fields, so those must not change.
"""

from collections.abc import Hashable
from typing import Any

import msgspec
import numpy as np
from msgspec import Struct

from defilade.planner.calls import Call
from defilade.planner.watcher import Sighting
from defilade.ut2004.game import Vector

FORMAT_VERSION = 1

Point = tuple[int, int, int]


class Event(Struct, tag_field="kind", tag=str.lower, gc=False):
    @property
    def subject(self) -> Hashable:
        """Returns a key, if the event stays true until the next event with the same key."""
        return None


class MatchBegun(Event, tag="match"):
    title: str
    source: str
    """`arena` for the game's whole state, `bots` for what our bots know, or `map` for no game."""
    sides: tuple[str, str] = ("Blue", "Red")
    format: int = FORMAT_VERSION
    red_side: int = 1
    """The side that is drawn in red."""
    is_one_sided: bool = False
    """Whether one side plays alone, against guards or defenders."""

    @property
    def subject(self) -> Hashable:
        return MatchBegun


class Caption(Event):
    """Which match of an experiment a replay shows."""

    match: int
    text: str


class MatchEnded(Event, tag="end"):
    """The last event of a match. A stream without it was cut short, or is still going on."""

    time: float
    outcome: str
    """How it ended, if the score does not say that."""


class PlayerListed(Event, tag="player"):
    player: int
    name: str
    side: int | None

    @property
    def subject(self) -> Hashable:
        return PlayerListed, self.player


class DrawnBody(Struct, array_like=True, gc=False):
    player: int
    position: Point
    degrees: int
    weapon: str
    health: int | None = None
    """None, like `armor`, for a player that is only seen."""
    armor: int | None = None


class DrawnMissile(Struct, array_like=True, gc=False):
    position: Point
    velocity: Point
    splash: int


class DrawnFlag(Struct, array_like=True, gc=False):
    side: int
    state: str
    home: Point
    position: Point | None
    holder: int | None


class Frame(Event):
    time: float
    bodies: list[DrawnBody]
    missiles: list[DrawnMissile]
    gone: list[int]
    """The indices of the level's pickups that are not there."""
    flags: list[DrawnFlag]
    score: list[int]
    """Each side's points. Empty in a game with no sides."""
    frags: dict[int, int]
    """The points of each player in the game, dead or alive."""


class Shot(Event):
    time: float
    player: int
    start: Point
    end: Point


class Splash(Event):
    time: float
    position: Point
    radius: int


class PlayerKilled(Event, tag="kill"):
    time: float
    victim: int
    killer: int | None
    cause: str
    position: Point | None


class Mishap(Event):
    """Damage that no enemy dealt, such as by a fall or by the player's own rocket."""

    time: float
    player: int
    amount: float


class FlagMove(Event, tag="flag"):
    time: float
    side: int
    move: str
    """`taken`, `dropped`, `returned` or `captured`."""
    player: int | None


class Note(Event):
    time: float
    player: int
    text: str

    @property
    def subject(self) -> Hashable:
        return Note, self.player


class ProfileUsed(Event, tag="profile"):
    name: str
    document: dict[str, Any] | None

    @property
    def subject(self) -> Hashable:
        return ProfileUsed, self.name


class RequestMade(Event, tag="request"):
    number: int
    team: int
    """Requests with the same `team` share the planner's memory."""
    call: Call


class StopMade(Struct, array_like=True, gc=False):
    label: str
    waypoint: int
    worth: float
    detour: float


class RouteTaken(Event, tag="route"):
    time: float
    player: int
    request: int
    profile: str
    status: str
    start: Point
    goals: list[Point]
    waypoints: list[int]
    ending: list[Point]
    """The positions that follow the last waypoint."""
    stops: list[StopMade]
    shortest: list[int] | None = None
    """The shortest route. Without an explanation it is None, and terms and damage are empty."""
    terms: dict[str, tuple[float, float, float]] = {}
    """Each term's weight, and its cost on this route and on the shortest."""
    damage: tuple[float, float] | None = None
    """The health that the bot expects to lose on this route, and on the shortest."""
    change: str = ""
    better_by: str | None = None
    enemies: list[Sighting] = []
    """Where the bot believed its enemies to be when it chose the route."""
    squad: str | None = None
    in_view: tuple[float, float] | None = None
    """The seconds in sight of those enemies on this route, and on the shortest."""
    damage_by_known: tuple[float, float] | None = None
    pickups: list[tuple[str, float, float]] = []
    """Each pickup on either route, with its worth on this one and on the shortest."""

    @property
    def subject(self) -> Hashable:
        return RouteTaken, self.player


class Wait(Event):
    """A squad's member means to wait at `position`. With None, it no longer does."""

    time: float
    player: int
    position: Point | None

    @property
    def subject(self) -> Hashable:
        return Wait, self.player


class Belief(Event):
    time: float
    player: int
    enemies: list[Sighting]


class View(Event):
    """What can be seen from a sight point. It comes before the first belief that names it."""

    point: int
    position: Point
    sees: bytes
    """A bit for each of the level's `spots`, the lowest first. Empty if that is not known."""

    @property
    def subject(self) -> Hashable:
        return View, self.point


def rounded(vector: Vector) -> Point:
    x, y, z = vector
    return round(x), round(y), round(z)


def _plain(value: object) -> object:
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    raise NotImplementedError


ENCODER = msgspec.json.Encoder(enc_hook=_plain)
