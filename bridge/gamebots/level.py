"""Builds a level's graph from the messages of a handshake."""

import math
import re

from msgspec.structs import replace

from defilade.base.errors import DefiladeError
from defilade.base.limits import check_count
from defilade.bridge.gamebots.messages import (
    GameInfo,
    ItemInfo,
    Message,
    MoverInfo,
    NavLink,
    NavPoint,
)
from defilade.planner import limits
from defilade.planner.maps.graph import Graph, Link, Mover, Pickup, Waypoint, WaypointKind
from defilade.planner.maps.links.link_rules import build_graph
from defilade.ut2004.items import stock_amount

MARKERS = {
    WaypointKind.DOMINATION_POINT: "dom_point",
    WaypointKind.ITEM: "inv_spot",
    WaypointKind.START: "player_start",
    WaypointKind.DOOR: "door",
    WaypointKind.LIFT_CENTER: "lift_center",
    WaypointKind.LIFT_EXIT: "lift_exit",
    WaypointKind.MARKER: "ai_marker",
    WaypointKind.JUMP_SPOT: "jump_spot",
    WaypointKind.JUMP_DESTINATION: "jump_dest",
    WaypointKind.JUMP_PAD: "jump_pad",
    WaypointKind.TELEPORTER: "teleporter",
}
"""The field of `NavPoint` that marks each kind."""

_FLAG_BASE_TOLERANCE = 100.0


class LevelReader:
    """Takes messages in order, and ignores those that say nothing lasting about the level."""

    def __init__(self) -> None:
        self.info = GameInfo()
        self._nodes: dict[str, NavPoint] = {}
        self._links: dict[tuple[str, str], NavLink] = {}
        self._items: dict[str, ItemInfo] = {}
        self._movers: dict[str, MoverInfo] = {}
        self._current = ""

    def take(self, message: Message) -> None:
        match message:
            case GameInfo():
                self.info = message
            case NavPoint() if message.location:
                # A lift's centre comes again in batches, without its marker.
                self._nodes.setdefault(message.id, message)
                self._current = message.id
                check_count(len(self._nodes), limits.WAYPOINTS, "waypoints")
            case NavLink():
                self._links.setdefault((self._current, message.id), message)
                check_count(len(self._links), limits.LINKS, "links")
            case ItemInfo() if message.location and not message.dropped:
                self._items.setdefault(message.id, message)
            case MoverInfo() if message.location:
                self._movers.setdefault(message.id, message)

    def graph(self) -> Graph:
        if not self._nodes:
            message = "The handshake has no waypoints. On a control port, send GETNAVS and GETINVS."
            raise DefiladeError("no_waypoints", message)
        prefixes = {node_id.rpartition(".")[0] for node_id in self._nodes}
        if len({prefix.lower() for prefix in prefixes}) > 1:
            message = f"The handshake mixes the levels {', '.join(sorted(prefixes))}."
            message += " Add the map's own file, to say which is meant."
            raise DefiladeError("bad_handshake", message)
        indices = {node_id.lower(): index for index, node_id in enumerate(self._nodes)}
        return build_graph(
            min(prefixes) or self.info.level or "Unnamed",
            self._with_flag_bases([self._waypoint(node) for node in self._nodes.values()]),
            [_link(start, link, indices) for (start, _), link in self._links.items()],
            self._pickups(indices),
            [_mover(mover) for mover in self._movers.values()],
        )

    def _waypoint(self, node: NavPoint) -> Waypoint:
        kind = next((kind for kind, marker in MARKERS.items() if getattr(node, marker)), None)
        position = node.location
        assert position is not None
        lift = self._movers.get(node.mover or "")
        if lift and lift.base_pos and node.lift_offset:
            # The centre rides with its lift. The graph holds it at rest.
            (x, y, z), (dx, dy, dz) = lift.base_pos, node.lift_offset
            position = (round(x + dx, 2), round(y + dy, 2), round(z + dz, 2))
        return Waypoint(
            name=short_name(node.id),
            position=position,
            kind=kind or WaypointKind.PATH,
            team=node.team_number,
            mover=node.mover and short_name(node.mover),
            lift_jump=bool(node.lift_jump_exit),
        )

    def _with_flag_bases(self, waypoints: list[Waypoint]) -> list[Waypoint]:
        """Returns the waypoints, with the waypoint at each flag's home marked as a flag base.

        A flag base is marked only as a jump spot, so it is found by its position.
        """
        for team, base in enumerate((self.info.red_base_location, self.info.blue_base_location)):
            if base is not None:
                gap, index = min((math.dist(base, w.position), i) for i, w in enumerate(waypoints))
                if gap < _FLAG_BASE_TOLERANCE:
                    waypoints[index] = replace(
                        waypoints[index], kind=WaypointKind.FLAG_BASE, team=team
                    )
        return waypoints

    def _pickups(self, indices: dict[str, int]) -> list[Pickup]:
        items = dict(self._items)
        listed_spots = {item.nav_point_id for item in items.values()}
        # A server that exports no inventory still names each spot's item.
        for node in self._nodes.values():
            if node.item and node.item_class and node.id not in listed_spots:
                spot = ItemInfo(
                    node.item, node.location, type=node.item_class, nav_point_id=node.id
                )
                items[node.item] = spot
        return [
            Pickup(
                name=pickup_name(item.id),
                type=item.type,
                position=item.location,
                waypoint=indices.get((item.nav_point_id or "").lower()),
                amount=item.amount or stock_amount(item.type),
            )
            for item in items.values()
            if item.location
        ]


def short_name(object_id: str) -> str:
    return object_id.rpartition(".")[2]


def pickup_name(item_id: str) -> str:
    """Returns a name for the pickup that is the same in every run.

    A loose pickup's id ends in a counter that differs from run to run.
    """
    return re.sub(r"id\d+$", "", short_name(item_id))


def _link(start: str, link: NavLink, indices: dict[str, int]) -> Link:
    if start.lower() not in indices or link.id.lower() not in indices:
        message = f"A link from {start or 'no waypoint'} leads to {link.id}, which is not listed."
        raise DefiladeError("bad_handshake", f"{message} Is the handshake cut short?")
    return Link(
        start=indices[start.lower()],
        end=indices[link.id.lower()],
        reach=link.flags,
        radius=float(link.collision_r),
        half_height=float(link.collision_h),
        launch_velocity=link.needed_jump,
        double_jump=bool(link.force_double_jump),
        translocator_only=bool(link.only_translocator),
    )


def _mover(mover: MoverInfo) -> Mover:
    position = mover.base_pos or mover.location
    assert position is not None
    return Mover(short_name(mover.id), position, abs(mover.move_time), abs(mover.open_time))
