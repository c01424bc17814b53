"""An analysed map. It never changes, so any number of bots may share one."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from types import MappingProxyType
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from defilade.base.arrays import Flags, Floats, Indices
from defilade.base.compiled import QuickStart, as_int64, pin
from defilade.planner.maps.collision.box_tree import BoxTree, build_tree
from defilade.planner.maps.collision.geometry import Blocks, Geometry
from defilade.planner.maps.collision.hazards import Hazards
from defilade.planner.maps.collision.rays import in_sight, is_clear
from defilade.planner.maps.graph import Graph, Pickup, Way, WaypointKind
from defilade.planner.maps.links.harm import Harm, find_harm
from defilade.planner.maps.locator import FARTHEST_SNAP, Locator, build_locator, snap
from defilade.planner.maps.map_tables import MapTables, map_tables
from defilade.planner.maps.network import Network, all_pairs, build_network
from defilade.planner.maps.places import Where, as_place, off_map
from defilade.planner.maps.sight.sight import Sight
from defilade.planner.maps.sight.usual_threat import usual_threat
from defilade.ut2004.game import Vector


class Links(NamedTuple):
    """The usable links, as arrays of one length. Waypoints are given by index."""

    start: Indices
    end: Indices
    seconds: Floats
    length: Floats
    kind: NDArray[np.str_]


class _Lookup(NamedTuple):
    network: Network
    locator: Locator


@dataclass(frozen=True, eq=False, repr=False)
class TacticalMap:
    """A level's graph, sight and scores. docs/python-api.md lists the public attributes."""

    graph: Graph
    sight: Sight
    scores: Mapping[str, Floats] = field(default_factory=dict)
    """One value a waypoint. A score that the sources could not give is absent."""
    link_scores: Mapping[str, Floats] = field(default_factory=dict)
    geometry: Geometry | None = None
    origin: Mapping[str, str] = field(default_factory=dict)
    """Where the graph, the sight and the rest came from."""
    warnings: tuple[str, ...] = ()
    missing_ways: tuple[Way, ...] = ()
    hazards: Hazards = field(default_factory=Hazards)

    def __post_init__(self) -> None:
        for name in ("scores", "link_scores"):
            frozen = {score: _read_only(values) for score, values in getattr(self, name).items()}
            object.__setattr__(self, name, MappingProxyType(frozen))

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickles only the fields. The cached tables are worked out again when needed."""
        values = (getattr(self, each.name) for each in fields(self))
        return TacticalMap, tuple(dict(v) if isinstance(v, Mapping) else v for v in values)

    def __repr__(self) -> str:
        return f"<TacticalMap {self.name}, {len(self.graph.waypoints)} waypoints>"

    @property
    def name(self) -> str:
        return self.graph.name

    @property
    def waypoint_ids(self) -> tuple[str, ...]:
        return self.graph.ids

    @property
    def positions(self) -> Floats:
        """The position of each waypoint, as a row."""
        return _read_only(self.network.position)

    @cached_property
    def waypoint_kinds(self) -> tuple[WaypointKind, ...]:
        return tuple(waypoint.kind for waypoint in self.graph.waypoints)

    @property
    def pickups(self) -> tuple[Pickup, ...]:
        return self.graph.pickups

    @property
    def starts(self) -> list[str]:
        """The ids of the waypoints where players spawn."""
        return [self.graph.ids[index] for index in self.graph.of_kind(WaypointKind.START)]

    @property
    def flag_bases(self) -> dict[int, str]:
        """The id of each team's base. Empty on a level that has none."""
        graph = self.graph
        teams = {graph.waypoints[i].team: i for i in graph.of_kind(WaypointKind.FLAG_BASE)}
        return {team: graph.ids[teams[team]] for team in (0, 1) if team in teams}

    @cached_property
    def links(self) -> Links:
        network, kinds = self.network, np.array([link.kind for link in self.graph.links], np.str_)
        columns = (network.start, network.end, network.seconds, network.length, kinds)
        return Links(*map(_read_only, columns))

    @property
    def without_shortcuts(self) -> "TacticalMap":
        """The same map with only the level's own links."""
        return self._own_links_only if self.graph.shortcuts else self

    @cached_property
    def is_own_link(self) -> Flags:
        """For each usable link, whether it is the level's own and no shortcut."""
        added = {(link.start, link.end) for link in self.graph.shortcuts}
        flags = [(link.start, link.end) not in added for link in self.graph.links]
        return _read_only(np.array(flags, np.bool_))

    @cached_property
    def _own_links_only(self) -> "TacticalMap":
        is_own = self.is_own_link
        return replace(
            self,
            graph=replace(self.graph, shortcuts=()),
            sight=self.sight.of_links(is_own),
            link_scores={name: values[is_own] for name, values in self.link_scores.items()},
        )

    def position_of(self, place: Where) -> Vector:
        if isinstance(place := as_place(place), str):
            return self.graph.waypoints[self.graph.index_of(place)].position
        return place

    def nearest_waypoint(self, place: Where) -> str:
        """Returns the id of the waypoint at which a route to `place` would end."""
        return self.graph.ids[self.locate(place)[1]]

    def can_see(self, a: Where, b: Where) -> bool:
        """Returns whether the places see each other: by rays if it can, else by baked sight."""
        if self.geometry is None or (isinstance(a, str) and isinstance(b, str)):
            return self.sight.sees(self.locate(a)[0], self.locate(b)[0])
        return bool(_can_see.run(self._lookup, self.position_of(a), self.position_of(b)))

    @cached_property
    def sight_matrix(self) -> Flags:
        """Whether each waypoint sees each other one, by the baked sight."""
        count = len(self.graph.waypoints)
        bits = np.unpackbits(self.sight.bits[:count], axis=1, count=count, bitorder="little")
        return _read_only(bits.view(np.bool_))

    def is_clear(self, start: Where, end: Where) -> bool:
        """Returns whether one ray misses the geometry. It does on a map with no geometry."""
        return self.is_ray_clear(self.position_of(start), self.position_of(end))

    def is_ray_clear(self, start: Vector, end: Vector) -> bool:
        """Returns `is_clear` for two tuples of floats. Checking them takes longer than the ray."""
        return bool(_is_clear.run(self._lookup, start, end))

    def travel_seconds(self, start: Where, goal: Where) -> float:
        """Returns the quickest time between the places' waypoints, or infinity for no route."""
        return float(self.travel_table[self.locate(start)[1], self.locate(goal)[1]])

    def seconds_from(self, start: Where) -> Floats:
        """Returns the quickest time from a place to each waypoint."""
        return np.asarray(self.travel_table[self.locate(start)[1]])

    def seconds_to(self, goal: Where) -> Floats:
        """Returns the quickest time from each waypoint to a place."""
        return self.travel_table[:, self.locate(goal)[1]]

    def links_seen_from(self, place: Where) -> Floats:
        """Returns the share of each link that can be seen from a place, by the baked sight."""
        return self.sight.link_means(self.sight.seen_from(self.locate(place)[0]))

    def locate(self, place: Where) -> tuple[int, int]:
        """Returns the indices of the sight point and the waypoint that stand for a place."""
        if isinstance(place := as_place(place), str):
            index = self.graph.index_of(place)
            return index, index
        point, waypoint, gap, _ = _locate.run(self._lookup, place)
        if gap > FARTHEST_SNAP:
            raise off_map(place, self.name)
        return int(point), int(waypoint)

    def is_walled_off(self, position: Vector) -> bool:
        """Returns whether the geometry parts the position from every path near it."""
        return bool(_locate.run(self._lookup, position)[3])

    @cached_property
    def network(self) -> Network:
        return build_network(self.graph)

    @cached_property
    def travel_table(self) -> Floats:
        return _read_only(all_pairs(self.network, self.network.seconds))

    @cached_property
    def tables(self) -> MapTables:
        graph, sight, network, travel = self.graph, self.sight, self.network, self.travel_table
        usual = usual_threat(graph, sight, network, travel, self.scores)
        return map_tables(graph, sight, network, self.locator, travel, self.harm, usual)

    @cached_property
    def harm(self) -> Harm:
        return find_harm(self.graph, self.hazards)

    @cached_property
    def locator(self) -> Locator:
        # The ends of a shortcut may be far off, so no position snaps to a point along one.
        return build_locator(self.network, self.without_shortcuts.sight, self._tree(Blocks.SIGHT))

    @cached_property
    def solids(self) -> BoxTree:
        """What stops a pawn, with movers at rest. Empty on a map with no geometry."""
        return self._tree(Blocks.PAWNS)

    @cached_property
    def _lookup(self) -> _Lookup:
        return pin(_Lookup(self.network, self.locator))

    def _tree(self, what: Blocks) -> BoxTree:
        return build_tree(*(self.geometry or Geometry.of([])).facing(what))


def _read_only(array: NDArray[Any]) -> NDArray[Any]:
    view = array.view()
    view.flags.writeable = False
    return view


@QuickStart
def _locate(lookup: _Lookup, position: Vector) -> tuple[int, int, float, bool]:
    return snap(lookup.network, lookup.locator, position, as_int64(-1))


@QuickStart
def _is_clear(lookup: _Lookup, start: Vector, end: Vector) -> bool:
    return is_clear(lookup.locator.walls, start, end)


@QuickStart
def _can_see(lookup: _Lookup, a: Vector, b: Vector) -> bool:
    return in_sight(lookup.locator.walls, a, b)
