"""Where a bot may not go, and what it cannot do."""

import numpy as np
from msgspec import Struct

from planner import limits
from planner.arrays import Flags, Floats
from planner.errors import DefiladeError, unknown
from planner.game import Vector
from planner.limits import check_amount
from planner.maps.graph import LinkKind
from planner.maps.link_rules import needs_double_jump
from planner.maps.places import checked_position
from planner.maps.tactical_map import TacticalMap

ABILITIES = (*(kind.value for kind in LinkKind if kind is not LinkKind.WALK), "double_jump")
_TRESPASS_WEIGHT = 20.0
_PIECES = 16


class Area(Struct, frozen=True, omit_defaults=True):
    """A ball of `radius` round `center`, or a box that reaches `extent` from it on each axis."""

    center: str | Vector
    radius: float | None = None
    extent: Vector | None = None


class Restrictions(Struct, frozen=True, omit_defaults=True):
    radius: float = 0.0
    height: float = 0.0
    """The whole body's, unlike a link's half-height."""
    cannot: tuple[str, ...] = ()
    allowed: tuple[Area, ...] = ()
    """If there are any, the route keeps inside them."""
    excluded: tuple[Area, ...] = ()
    excluded_links: tuple[tuple[str, str], ...] = ()


def barriers(world: TacticalMap, rules: Restrictions) -> Floats:
    """Two rows: what each link costs extra, infinite if barred, and `_last_obstacle`.

    A link that starts on forbidden ground is dear and not barred, so a bot that is there can leave.
    """
    graph, network = world.graph, world.network
    limits.check_count(len(rules.allowed) + len(rules.excluded), limits.REPORTS, "areas")
    check_amount("radius", rules.radius)
    check_amount("height", rules.height)
    for ability in rules.cannot:
        if ability not in ABILITIES:
            raise unknown("ability", ability, ABILITIES)
    removed = {(graph.index_of(start), graph.index_of(end)) for start, end in rules.excluded_links}
    barred = np.array(
        [
            link.radius < rules.radius
            or 2 * link.half_height < rules.height
            or link.kind in rules.cannot
            or ("double_jump" in rules.cannot and needs_double_jump(link, *graph.ends_of(link)))
            or (link.start, link.end) in removed
            for link in graph.links
        ],
        np.bool_,
    )
    is_out = _forbidden(world, rules, network.position)
    trespasses = is_out[network.start]
    obstacle = np.where(is_out[network.end], 1, _last_obstacle(world, rules))
    barred |= ~trespasses & (obstacle >= 0)
    extra = np.where(barred, np.inf, trespasses * network.seconds * _TRESPASS_WEIGHT)
    return np.array([extra, obstacle], np.float32)


def _last_obstacle(world: TacticalMap, rules: Restrictions) -> Floats:
    """About how far along each link it last crosses forbidden ground, from 0 to 1, or else -1."""
    network = world.network
    start = network.position[network.start]
    way = (network.position[network.end] - start) * (network.length > 0)[:, None]
    last = np.full(len(start), -1, np.float32)
    shares = np.linspace(0, 1, _PIECES + 1, dtype=np.float32)[:-1]
    for share in shares if rules.allowed or rules.excluded else ():
        for area in rules.excluded:
            last[
                _meets(world, area, start + share * way, np.asarray(way / _PIECES, np.float32))
            ] = share
        if rules.allowed:
            last[_forbidden(world, rules, start + share * way)] = share
    return last


def _forbidden(world: TacticalMap, rules: Restrictions, points: Floats) -> Flags:
    def inside(areas: tuple[Area, ...]) -> Flags:
        found = np.zeros(len(points), np.bool_)
        for area in areas:
            found |= _meets(world, area, points, np.zeros_like(points))
        return found

    return inside(rules.excluded) | (~inside(rules.allowed) & bool(rules.allowed))


def _meets(world: TacticalMap, area: Area, starts: Floats, ways: Floats) -> Flags:
    """Whether each segment touches the area."""
    offsets = np.array(world.position_of(area.center)) - starts
    if area.radius is not None and area.extent is None:
        check_amount("radius", area.radius)
        shares = (offsets * ways).sum(axis=1) / np.maximum((ways * ways).sum(axis=1), 1e-9)
        gaps = np.linalg.norm(offsets - np.clip(shares, 0, 1)[:, None] * ways, axis=1)
        return np.asarray(gaps <= area.radius)
    if area.radius is not None or area.extent is None:
        raise DefiladeError("bad_value", "An area needs either a `radius` or an `extent`.")
    extent = np.array(checked_position(area.extent))
    check_amount("extent", extent.min())
    paces = 1 / np.where(ways == 0, 1e-12, ways)
    faces = np.sort([(offsets - extent) * paces, (offsets + extent) * paces], axis=0)
    return np.asarray(np.maximum(faces[0].max(axis=1), 0) <= np.minimum(faces[1].min(axis=1), 1))
