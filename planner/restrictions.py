"""Where a bot may not go, and what it cannot do."""

from collections.abc import Sequence
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from msgspec import Struct

from planner import limits
from planner.areas import Balls, Boxes, Shapes, crossings
from planner.arrays import Doubles, Flags, Floats, Indices, Longs
from planner.errors import DefiladeError, unknown
from planner.game import Vector
from planner.limits import check_amount
from planner.maps.graph import LinkKind
from planner.maps.link_rules import needs_double_jump
from planner.maps.places import checked_position
from planner.maps.tactical_map import TacticalMap

ABILITIES = (*(kind.value for kind in LinkKind if kind is not LinkKind.WALK), "double_jump")
_TRESPASS_WEIGHT = 20.0
_PIECES = 16  # A link is cut into this many, to say where along it an obstacle lies.


class Area(Struct, frozen=True, omit_defaults=True):
    """A ball of `radius` round `center`, or a box that reaches `extent` from it on each axis."""

    center: str | Vector
    radius: float | None = None
    extent: Vector | None = None


class Restrictions(Struct, frozen=True, omit_defaults=True):
    """A bot's size, the kinds of link that it cannot take, and the ground that it must keep off."""

    radius: float = 0.0
    height: float = 0.0
    """The whole body's, unlike a link's half-height."""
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
    by_ends: dict[tuple[int, int], int]
    """Each link's index, by its two waypoints."""


_needs_by_map: WeakKeyDictionary[TacticalMap, _LinkNeeds] = WeakKeyDictionary()


def barriers(world: TacticalMap, rules: Restrictions) -> Floats:
    """Two rows with a value for each link.

    The first is what the link costs extra, which is infinite if it is barred. A link that starts on
    forbidden ground is dear and not barred, so a bot that is there can leave.

    The second is how far along the link it last meets forbidden ground, from 0 to 1 and rounded
    down to a sixteenth, or -1 if it never does. A bot that is past that point may go on.
    """
    _check(rules)
    network = world.network
    is_forbidden, obstacle = _forbidden_ground(world, rules)
    trespasses = is_forbidden[network.start]
    barred = _impassable_links(world, rules) | (~trespasses & (obstacle >= 0))
    extra = np.where(barred, np.inf, trespasses * network.seconds * _TRESPASS_WEIGHT)
    return np.array([extra, obstacle], np.float32)


def _check(rules: Restrictions) -> None:
    limits.check_count(len(rules.allowed) + len(rules.excluded), limits.REPORTS, "areas")
    limits.check_count(len(rules.cannot), limits.ABILITIES, "entries in `cannot`")
    limits.check_count(len(rules.excluded_links), limits.EXCLUDED_LINKS, "excluded links")
    check_amount("radius", rules.radius)
    check_amount("height", rules.height)
    for ability in rules.cannot:
        if ability not in ABILITIES:
            raise unknown("ability", ability, ABILITIES)


def _impassable_links(world: TacticalMap, rules: Restrictions) -> Flags:
    """Which links are too tight for the bot, beyond its abilities, or excluded by name."""
    needs, index_of = _link_needs(world), world.graph.index_of
    impassable = (needs.radius < rules.radius) | (needs.height < rules.height)
    for ability in rules.cannot:
        impassable |= needs.ability[ability]
    named = {(index_of(start), index_of(end)) for start, end in rules.excluded_links}
    impassable[[needs.by_ends[ends] for ends in named if ends in needs.by_ends]] = True
    return impassable


def _link_needs(world: TacticalMap) -> _LinkNeeds:
    if world not in _needs_by_map:
        graph, links = world.graph, world.graph.links
        ability = {kind.value: world.links.kind == kind.value for kind in LinkKind}
        ability["double_jump"] = np.array(
            [needs_double_jump(link, *graph.ends_of(link)) for link in links], np.bool_
        )
        _needs_by_map[world] = _LinkNeeds(
            radius=np.array([link.radius for link in links], np.float64),
            height=np.array([2 * link.half_height for link in links], np.float64),
            ability=ability,
            by_ends={(link.start, link.end): index for index, link in enumerate(links)},
        )
    return _needs_by_map[world]


def _forbidden_ground(world: TacticalMap, rules: Restrictions) -> tuple[Flags, Doubles]:
    """Which waypoints are forbidden, and the second row of `barriers`."""
    network = world.network
    allowed, excluded = _shapes(world, rules.allowed), _shapes(world, rules.excluded)
    is_forbidden = np.full(len(network.position), bool(allowed))
    for shapes in allowed:
        is_forbidden &= ~shapes.contains.any(axis=1)
    for shapes in excluded:
        is_forbidden |= shapes.contains.any(axis=1)

    links = np.flatnonzero(~is_forbidden[network.end])
    starts = network.start[links]
    # A teleporter covers no ground, so it is a segment that ends where it starts.
    ends = np.where(network.length[links] > 0, network.end[links], starts)
    last_piece = _last_piece_inside(excluded, starts, ends)
    if allowed:
        last_piece = np.maximum(last_piece, _last_piece_outside(allowed, starts, ends))
    obstacle = np.ones(len(network.end))
    obstacle[links] = np.where(last_piece < 0, -1, last_piece / _PIECES)
    return is_forbidden, obstacle


def _last_piece_inside(areas: list[Shapes], starts: Indices, ends: Indices) -> Longs:
    """The last of each segment's pieces that touches any of the areas, or -1."""
    last = np.full(len(starts), -1, np.int64)
    for shapes in areas:
        for segment, _, leaves in crossings(shapes, starts, ends):
            np.maximum.at(last, segment, (leaves * _PIECES).astype(np.int64))
    return np.minimum(last, _PIECES - 1)


def _last_piece_outside(areas: list[Shapes], starts: Indices, ends: Indices) -> Longs:
    """The last of each segment's pieces that begins outside all of the areas, or -1."""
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


def _shapes(world: TacticalMap, areas: Sequence[Area]) -> list[Shapes]:
    """The balls and the boxes among the areas. A kind that has none is left out."""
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
    points = world.network.position.astype(np.float64)
    shapes: list[Shapes] = []
    if balls:
        table = np.array(balls, np.float64)
        shapes.append(Balls(points, table[:, :3], table[:, 3]))
    if boxes:
        table = np.array(boxes, np.float64)
        shapes.append(Boxes(points, table[:, :3], table[:, 3:]))
    return shapes
