"""Where a bot may not go, and what it cannot do."""

from collections.abc import Sequence
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from msgspec import Struct

from defilade.base.arrays import Doubles, Flags, Floats, Indices, Longs
from defilade.base.errors import DefiladeError, unknown
from defilade.base.limits import check_amount, check_count
from defilade.planner import limits
from defilade.planner.maps.graph import LinkKind
from defilade.planner.maps.links.last_stretch import LastStretch
from defilade.planner.maps.links.link_rules import needs_double_jump
from defilade.planner.maps.places import checked_position
from defilade.planner.maps.tactical_map import TacticalMap
from defilade.planner.request.areas import Balls, Boxes, Shapes, crossings
from defilade.ut2004.game import RUN_SPEED, Vector

ABILITIES = (
    *(kind.value for kind in LinkKind if kind is not LinkKind.WALK),
    "double_jump",
    "crouch",
)
TRESPASS_WEIGHT = 20.0
_PIECES = 16  # A link is cut into this many, to say where along it an obstacle lies.


class Area(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """A ball of `radius` round `center`, or a box that reaches `extent` from it on each axis."""

    center: str | Vector
    radius: float | None = None
    extent: Vector | None = None


class Restrictions(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """A bot's size, the kinds of link that it cannot take, and the ground that it must keep off."""

    radius: float = 0.0
    height: float = 0.0
    """The height of the whole body. A link gives a half-height."""
    cannot: tuple[str, ...] = ()
    allowed: tuple[Area, ...] = ()
    """If there are any, the route keeps inside them."""
    excluded: tuple[Area, ...] = ()
    excluded_links: tuple[tuple[str, str], ...] = ()


class _LinkNeeds(NamedTuple):
    """What each usable link of a map asks of a bot."""

    radius: Doubles
    height: Doubles
    ability: dict[str, Flags]


_needs_by_map: WeakKeyDictionary[TacticalMap, _LinkNeeds] = WeakKeyDictionary()


def barriers(world: TacticalMap, rules: Restrictions) -> tuple[Floats, Flags]:
    """Returns what each link costs extra, and whether it is impassable whatever ground it crosses.

    The cost is infinite if the link is barred.
    """
    _check(rules)
    network = world.network
    # A teleporter covers no ground, so it is a segment that ends where it starts.
    ends = np.where(network.length > 0, network.end, network.start)
    is_forbidden, share = forbidden_ground(world, rules, network.position, network.start, ends)
    share[is_forbidden[network.end]] = 1
    impassable = _impassable_links(world, rules)
    costs = _trespass_costs(is_forbidden[network.start], share, network.seconds)
    return np.where(impassable, np.inf, costs).astype(np.float32), impassable


def way_in_costs(world: TacticalMap, rules: Restrictions, position: Vector) -> Doubles | float:
    """Returns what forbidden ground adds to the straight run from `position` to each waypoint."""
    if not (rules.allowed or rules.excluded):
        return 0.0
    count = len(world.positions)
    points = np.vstack([world.positions, [position]])
    ends = np.arange(count, dtype=np.int32)
    is_forbidden, share = forbidden_ground(world, rules, points, np.full_like(ends, count), ends)
    seconds = np.linalg.norm(world.positions - position, axis=1) / RUN_SPEED
    return _trespass_costs(is_forbidden[-1:], share, seconds)


def allowed_stretches(
    world: TacticalMap, rules: Restrictions | None, stretches: list[LastStretch]
) -> list[LastStretch]:
    """Returns the stretches that the bot may run. A stretch may lead out of forbidden ground."""
    if rules is None or not stretches:
        return stretches
    _check(rules)
    impassable = _impassable_links(world, rules)
    points = np.array([point for stretch in stretches for point in stretch.points])
    ends = np.cumsum([len(stretch.points) for stretch in stretches], dtype=np.int32)
    starts = np.setdiff1d(np.arange(len(points), dtype=np.int32), ends - 1)
    is_forbidden, share = forbidden_ground(world, rules, points, starts, starts + 1)
    trespasses = np.zeros(len(points), np.bool_)
    trespasses[starts] = share > 0
    return [
        stretch
        for stretch, first, end in zip(stretches, [0, *ends[:-1]], ends, strict=True)
        if not (stretch.is_on_link and impassable[stretch.link])
        and not is_forbidden[end - 1]
        and (is_forbidden[first] or not trespasses[first:end].any())
    ]


def _trespass_costs(starts_inside: Flags, share: Doubles, seconds: Floats | Doubles) -> Doubles:
    """Returns infinity for entering a forbidden area, and a finite penalty for leaving one."""
    barred = np.where(share > 0, np.inf, 0.0)
    return np.where(starts_inside, share * seconds * TRESPASS_WEIGHT, barred)


def _check(rules: Restrictions) -> None:
    check_count(len(rules.allowed) + len(rules.excluded), limits.REPORTS, "areas")
    check_count(len(rules.cannot), limits.ABILITIES, "entries in `cannot`")
    check_count(len(rules.excluded_links), limits.EXCLUDED_LINKS, "excluded links")
    check_amount("radius", rules.radius)
    check_amount("height", rules.height)
    for ability in rules.cannot:
        if ability not in ABILITIES:
            raise unknown("ability", ability, ABILITIES)


def _impassable_links(world: TacticalMap, rules: Restrictions) -> Flags:
    """Returns which links are too tight for the bot, beyond its abilities, or excluded by name."""
    needs, index_of = _link_needs(world), world.graph.index_of
    impassable = (needs.radius < rules.radius) | (needs.height < rules.height)
    for ability in rules.cannot:
        impassable |= needs.ability[ability]
    named = {(index_of(start), index_of(end)) for start, end in rules.excluded_links}
    named.update(*[world.graph.overlapping_links.get(ends, ()) for ends in named])
    indices = world.graph.link_indices
    impassable[[indices[ends] for ends in named if ends in indices]] = True
    return impassable


def _link_needs(world: TacticalMap) -> _LinkNeeds:
    if world not in _needs_by_map:
        graph, links = world.graph, world.graph.links
        ability = {kind.value: world.links.kind == kind.value for kind in LinkKind}
        ability["double_jump"] = np.array(
            [needs_double_jump(link, *graph.ends_of(link)) for link in links], np.bool_
        )
        ability["crouch"] = np.array([link.needs_crouch for link in links], np.bool_)
        _needs_by_map[world] = _LinkNeeds(
            radius=np.array([link.radius for link in links], np.float64),
            height=np.array([2 * link.half_height for link in links], np.float64),
            ability=ability,
        )
    return _needs_by_map[world]


def forbidden_ground(
    world: TacticalMap,
    rules: Restrictions,
    points: Floats | Doubles,
    starts: Indices,
    ends: Indices,
) -> tuple[Flags, Doubles]:
    """Returns which points are forbidden, and the share of each segment up to its last trespass.

    That share is rounded up to a sixteenth. It is 0 for a segment that meets no forbidden ground.
    """
    allowed, excluded = (_shapes(world, each, points) for each in (rules.allowed, rules.excluded))
    is_forbidden = np.full(len(points), bool(allowed))
    for shapes in allowed:
        is_forbidden &= ~shapes.contains.any(axis=1)
    for shapes in excluded:
        is_forbidden |= shapes.contains.any(axis=1)
    unsure = np.flatnonzero(~is_forbidden[ends])
    last_piece = _last_piece_inside(excluded, starts[unsure], ends[unsure])
    if allowed:
        last_outside = _last_piece_outside(allowed, starts[unsure], ends[unsure])
        last_piece = np.maximum(last_piece, last_outside)
    share = np.ones(len(ends))
    share[unsure] = (last_piece + 1) / _PIECES
    return is_forbidden, share


def _last_piece_inside(areas: list[Shapes], starts: Indices, ends: Indices) -> Longs:
    """Returns the last of each segment's pieces that touches any of the areas, or -1."""
    last = np.full(len(starts), -1, np.int64)
    for shapes in areas:
        for segment, _, leaves in crossings(shapes, starts, ends):
            np.maximum.at(last, segment, (leaves * _PIECES).astype(np.int64))
    return np.minimum(last, _PIECES - 1)


def _last_piece_outside(areas: list[Shapes], starts: Indices, ends: Indices) -> Longs:
    """Returns the last of each segment's pieces that begins outside all of the areas, or -1."""
    # An area is convex, so it holds the whole of a segment if it holds both ends.
    is_held = np.zeros(len(starts), np.bool_)
    for shapes in areas:
        contains = np.packbits(shapes.contains, axis=1)
        is_held |= (contains[starts] & contains[ends]).any(axis=1)
    others = np.flatnonzero(~is_held)
    # Bit `n` of a mask is set if piece `n` begins inside an area.
    masks = np.where(is_held, -1, 0)
    for shapes in areas:
        for segment, enters, leaves in crossings(shapes, starts[others], ends[others]):
            first = np.ceil(enters * _PIECES).astype(np.int64)
            last = (leaves * _PIECES).astype(np.int64)
            np.bitwise_or.at(masks, others[segment], (2 << last) - (1 << first))
    pieces = np.arange(_PIECES)
    return np.asarray(np.where(masks[:, None] >> pieces & 1, -1, pieces).max(axis=1))


def _shapes(world: TacticalMap, areas: Sequence[Area], places: Floats | Doubles) -> list[Shapes]:
    """Returns the balls and the boxes among the areas. A kind with no areas is left out."""
    balls, boxes = [], []
    for area in areas:
        center = world.position_of(area.center)
        if area.radius is not None and area.extent is None:
            check_amount("radius", area.radius)
            balls.append((*center, area.radius))
        elif area.extent is not None and area.radius is None:
            extent = checked_position(area.extent)
            check_amount("extent", min(extent))
            boxes.append((*center, *extent))
        else:
            raise DefiladeError("bad_value", "An area needs either a `radius` or an `extent`.")
    points = places.astype(np.float64)
    shapes: list[Shapes] = []
    if balls:
        table = np.array(balls, np.float64)
        shapes.append(Balls(points, table[:, :3], table[:, 3]))
    if boxes:
        table = np.array(boxes, np.float64)
        shapes.append(Boxes(points, table[:, :3], table[:, 3:]))
    return shapes
