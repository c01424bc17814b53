"""A level's waypoints, links, pickups and movers."""

import math
from collections import defaultdict
from dataclasses import dataclass
from enum import IntEnum, StrEnum
from functools import cached_property

from msgspec import Struct
from msgspec.structs import replace

from defilade.base.errors import unknown
from defilade.ut2004.game import BODY_HALF_HEIGHT, Vector
from defilade.ut2004.items import Item, ItemKind, item_of

Ends = tuple[int, int]
"""The indices of a link's start and end."""
FLAG_BASE_CLASSES = ("xRedFlagBase", "xBlueFlagBase")
"""The class of each team's base. Bots find a level's bases by these names."""


class WaypointKind(StrEnum):
    PATH = "path"
    ITEM = "item"
    START = "start"
    DOOR = "door"
    LIFT_CENTER = "lift_center"
    LIFT_EXIT = "lift_exit"
    JUMP_SPOT = "jump_spot"
    JUMP_DESTINATION = "jump_destination"
    JUMP_PAD = "jump_pad"
    TELEPORTER = "teleporter"
    MARKER = "marker"
    DOMINATION_POINT = "domination_point"
    FLAG_BASE = "flag_base"


class LinkKind(StrEnum):
    WALK = "walk"
    JUMP = "jump"
    DROP = "drop"
    DOOR = "door"
    LIFT = "lift"
    PAD = "pad"
    TELEPORT = "teleport"


class Reach(IntEnum):
    """The bits of the engine's flags on a link."""

    WALK = 1
    FLY = 2
    SWIM = 4
    JUMP = 8
    DOOR = 16
    SPECIAL = 32
    LADDER = 64
    PROSCRIBED = 128
    FORCED = 256
    PLAYER_ONLY = 512


class Waypoint(Struct, frozen=True, omit_defaults=True):
    name: str
    """The id without the map's prefix."""
    position: Vector
    kind: WaypointKind = WaypointKind.PATH
    team: int | None = None
    mover: str | None = None
    lift_jump: bool = False
    """A lift exit that is reached only by jumping off the moving lift."""
    launch_velocity: Vector | None = None
    """The velocity that a jump pad gives, if the map's source states it."""
    is_added: bool = False
    """The analysis added it, for a pickup that lies beside the graph. The game does not know it."""


class Hop(Struct, frozen=True, gc=False):
    """One jump along a link. Positions and heights are of a standing pawn's centre."""

    take_off: Vector
    """The last ground before the gap or the obstacle."""
    landing: Vector
    """The first ground beyond it."""
    clearance: float
    """The height that the jump must reach."""
    aim: Vector | None = None
    """Where to come down, when a longer flight would end on something in the way."""


class Link(Struct, frozen=True, omit_defaults=True):
    """One direction of travel between two waypoints, which are given by index."""

    start: int
    end: int
    reach: int = Reach.WALK.value
    radius: float = 72.0
    half_height: float = 100.0
    launch_velocity: Vector | None = None
    double_jump: bool = False
    translocator_only: bool = False
    kind: LinkKind = LinkKind.WALK
    seconds: float = 0.0
    unusable: str | None = None
    """Why a bot cannot take this link."""
    hops: tuple[Hop, ...] | None = None
    """The jumps that a jump or a drop needs, where the geometry shows them."""

    @property
    def needs_crouch(self) -> bool:
        """Whether it is a walk with too little headroom for a pawn that stands."""
        return self.half_height < BODY_HALF_HEIGHT and self.kind in (LinkKind.WALK, LinkKind.DOOR)


class Pickup(Struct, frozen=True, omit_defaults=True):
    name: str
    type: str
    """The game's class, such as `XPickups.HealthPack`."""
    position: Vector
    waypoint: int | None = None
    amount: int = 0

    @property
    def item(self) -> Item | None:
        """What the pickup gives in the stock game, or None for a mod's pickup."""
        return item_of(self.type)

    @property
    def kind(self) -> ItemKind | None:
        return item.kind if (item := self.item) else None


class Mover(Struct, frozen=True, omit_defaults=True):
    """A lift or a door."""

    name: str
    position: Vector
    move_seconds: float = 1.0
    open_seconds: float = 4.0
    travel: Vector | None = None
    """The offset from its rest to its far stop, if the map's source states it."""


class Way(Struct, frozen=True):
    """A move between two waypoints that players make, and that no usable link offers."""

    start: int
    end: int
    uses: int


@dataclass(frozen=True, repr=False)
class Graph:
    name: str
    waypoints: tuple[Waypoint, ...]
    all_links: tuple[Link, ...]
    """The level's own links, usable or not."""
    pickups: tuple[Pickup, ...] = ()
    movers: tuple[Mover, ...] = ()
    shortcuts: tuple[Link, ...] = ()
    """Straight walks that the analysis found. The game does not know them."""

    @cached_property
    def links(self) -> tuple[Link, ...]:
        """The usable links and the shortcuts, by start. Every per-link array is in this order."""
        usable = (link for link in self.all_links if link.unusable is None)
        return tuple(sorted((*usable, *self.shortcuts), key=lambda link: (link.start, link.end)))

    @cached_property
    def links_from(self) -> dict[int, dict[int, Link]]:
        """The usable links by start, then by end."""
        found: dict[int, dict[int, Link]] = defaultdict(dict)
        for link in self.links:
            found[link.start][link.end] = link
        return {start: found[start] for start in range(len(self.waypoints))}

    @cached_property
    def link_indices(self) -> dict[Ends, int]:
        return {(link.start, link.end): index for index, link in enumerate(self.links)}

    @cached_property
    def ids(self) -> tuple[str, ...]:
        """Each waypoint's id as GameBots writes it."""
        return tuple(self.full_id(waypoint.name) for waypoint in self.waypoints)

    @cached_property
    def _indices(self) -> dict[str, int]:
        return {
            spelling: index
            for index, waypoint in enumerate(self.waypoints)
            for form in (waypoint.name, self.ids[index])
            for spelling in (form, form.lower())
        }

    @cached_property
    def shortcut_ends(self) -> frozenset[Ends]:
        """The ends of each link that the game lacks: shortcuts, and links of added waypoints."""
        added = {index for index, waypoint in enumerate(self.waypoints) if waypoint.is_added}
        spurs = (link for link in self.all_links if link.start in added or link.end in added)
        return frozenset((link.start, link.end) for link in (*self.shortcuts, *spurs))

    @cached_property
    def overlapping_links(self) -> dict[Ends, list[Ends]]:
        """The links that cover the same ground: a walk, and its halves at a spur's junction."""
        overlaps: dict[Ends, list[Ends]] = defaultdict(list)
        for link in self.links:
            if self.waypoints[link.end].is_added:
                for end in self.links_from[link.end].keys() & self.links_from[link.start].keys():
                    for half in ((link.start, link.end), (link.end, end)):
                        overlaps[link.start, end].append(half)
                        overlaps[half].append((link.start, end))
        return dict(overlaps)

    @cached_property
    def as_in_game(self) -> "Graph":
        """The graph without the waypoints and shortcuts that the analysis added."""
        count = sum(not waypoint.is_added for waypoint in self.waypoints)  # They come last.
        links = tuple(link for link in self.all_links if max(link.start, link.end) < count)
        pickups = tuple(
            pickup if (pickup.waypoint or 0) < count else replace(pickup, waypoint=None)
            for pickup in self.pickups
        )
        return Graph(self.name, self.waypoints[:count], links, pickups, self.movers)

    def full_id(self, name: str) -> str:
        return f"{self.name}.{name}"

    def find(self, waypoint_id: str) -> int | None:
        """Returns a waypoint's index, from its id in any case, with or without the prefix."""
        index = self._indices.get(waypoint_id)
        return self._indices.get(waypoint_id.strip().lower()) if index is None else index

    def index_of(self, waypoint_id: str) -> int:
        index = self._indices.get(waypoint_id)
        if index is None and (index := self.find(waypoint_id)) is None:
            short = [waypoint.name for waypoint in self.waypoints]
            raise unknown("waypoint", waypoint_id, self.ids if "." in waypoint_id else short)
        return index

    def of_kind(self, kind: WaypointKind) -> list[int]:
        return [index for index, waypoint in enumerate(self.waypoints) if waypoint.kind is kind]

    def ends_of(self, link: Link) -> tuple[Vector, Vector]:
        return self.waypoints[link.start].position, self.waypoints[link.end].position

    def length_of(self, link: Link) -> float:
        """Returns the distance that a bot covers, which is 0 through a teleporter."""
        return 0.0 if link.kind is LinkKind.TELEPORT else math.dist(*self.ends_of(link))
