"""A level as GameBots describes it in a handshake."""

from collections import defaultdict
from collections.abc import Container, Iterator

from defilade.bridge.gamebots.level import MARKERS
from defilade.bridge.gamebots.messages import (
    LEVEL,
    Bare,
    ItemInfo,
    Message,
    MoverInfo,
    NavLink,
    NavPoint,
)
from defilade.planner.maps.graph import Graph, Link, Mover, Pickup, WaypointKind
from defilade.ut2004.game import GRAVITY
from defilade.ut2004.vectors import minus

_JUMP_KINDS = (WaypointKind.JUMP_SPOT, WaypointKind.JUMP_DESTINATION, WaypointKind.FLAG_BASE)


def waypoint_block(graph: Graph, bare_spots: Container[str | None] = ()) -> Iterator[Message]:
    """Yields the waypoints and their links. As on a real server, unusable links are listed too."""
    links: dict[int, list[Link]] = defaultdict(list)
    for link in graph.all_links:
        links[link.start].append(link)
    pickups = {pickup.waypoint: pickup for pickup in graph.pickups}
    yield Bare("SNAV")
    for index in range(len(graph.waypoints)):
        node = _nav_point(graph, index, pickups.get(index))
        node.item_spawned = node.id not in bare_spots if node.item else None
        yield node
        yield Bare("SNGP")
        yield from (_nav_link(graph, link) for link in links[index])
        yield Bare("ENGP")
    yield Bare("ENAV")


def mover_block(graph: Graph) -> Iterator[Message]:
    lifts = {i: _lift_of(graph, i) for i in graph.of_kind(WaypointKind.LIFT_CENTER)}
    centers = {lift.name: center for center, lift in lifts.items()}
    yield Bare("SMOV")
    for mover in {m.name: m for m in (*graph.movers, *lifts.values())}.values():
        yield MoverInfo(
            id=graph.full_id(mover.name),
            location=mover.position,
            move_time=mover.move_seconds,
            open_time=mover.open_seconds,
            state="StandOpenTimed",
            base_pos=mover.position,
            base_rot=LEVEL,
            delay_time=0.0,
            nav_point_marker=graph.ids[centers[mover.name]] if mover.name in centers else None,
        )
    yield Bare("EMOV")


def item_block(graph: Graph) -> Iterator[Message]:
    yield Bare("SINV")
    for pickup in graph.pickups:
        spot = None if pickup.waypoint is None else graph.ids[pickup.waypoint]
        item_id = graph.full_id(pickup.name)
        yield ItemInfo(item_id, pickup.position, pickup.amount, type=pickup.type, nav_point_id=spot)
    yield Bare("EINV")


def _nav_point(graph: Graph, index: int, pickup: Pickup | None) -> NavPoint:
    waypoint = graph.waypoints[index]
    node = NavPoint(graph.ids[index], waypoint.position)
    kind = WaypointKind.JUMP_SPOT if waypoint.kind is WaypointKind.FLAG_BASE else waypoint.kind
    if kind in MARKERS:
        setattr(node, MARKERS[kind], True)
    node.mover = waypoint.mover and graph.full_id(waypoint.mover)
    if kind is WaypointKind.ITEM and pickup:
        node.item, node.item_class = graph.full_id(pickup.name), pickup.type
    elif kind is WaypointKind.START:
        node.team_number = waypoint.team or 0
    elif kind is WaypointKind.LIFT_EXIT:
        node.lift_jump_exit, node.no_double_jump = waypoint.lift_jump, False
        for center in () if node.mover else graph.of_kind(WaypointKind.LIFT_CENTER):
            if index in graph.links_from[center]:
                node.mover = graph.full_id(_lift_of(graph, center).name)
    elif kind is WaypointKind.LIFT_CENTER:
        lift = _lift_of(graph, index)
        node.mover = graph.full_id(lift.name)
        node.lift_offset = minus(waypoint.position, lift.position)
    return node


def _lift_of(graph: Graph, center: int) -> Mover:
    """Returns the lift's mover, or a made-up one, since Pogamut boards no lift without a mover."""
    waypoint = graph.waypoints[center]
    stand_in = Mover(waypoint.mover or f"{waypoint.name}Mover", waypoint.position)
    return next((mover for mover in graph.movers if mover.name == waypoint.mover), stand_in)


def _nav_link(graph: Graph, link: Link) -> NavLink:
    message = NavLink(graph.ids[link.end], link.reach, round(link.radius), round(link.half_height))
    if graph.waypoints[link.end].kind in _JUMP_KINDS:
        message.force_double_jump = link.double_jump
        message.only_translocator = link.translocator_only
        if link.launch_velocity:
            message.calculated_gravity_z, message.needed_jump = -GRAVITY, link.launch_velocity
    return message
