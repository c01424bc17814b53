import networkx
import numpy as np
import pytest

import defilade
from defilade.base.errors import DefiladeError
from defilade.offline_analysis.generator.catalog import built_in_level
from defilade.planner.maps.graph import WaypointKind
from tests.support import built_in

NAMES = [
    "DM-Cloisters",
    "CTF-Bastions",
    "DM-Generated-2-3",
    "DM-Generated-5-9",
    "CTF-Generated-2-5",
    "DM-Rugged-2-1",
    "DM-Rugged-4-2",
    "CTF-Rugged-3-1",
]


@pytest.mark.parametrize("name", NAMES)
def test_every_place_reaches_every_other_and_most_by_two_ways(name):
    graph, _ = built_in_level(name)
    links = networkx.DiGraph([(link.start, link.end) for link in graph.links])
    assert len(links) == len(graph.waypoints)
    assert networkx.is_strongly_connected(links)
    core = max(networkx.biconnected_components(links.to_undirected()), key=len)
    assert len(core) > 0.9 * len(links)


def test_deathmatch_map_has_two_floors_and_every_way_between_them():
    graph = built_in().graph
    assert {link.kind for link in graph.links} == {
        "walk",
        "drop",
        "jump",
        "lift",
        "pad",
        "teleport",
    }
    assert {44, 332} <= {waypoint.position[2] for waypoint in graph.waypoints}
    assert len(graph.of_kind(WaypointKind.START)) >= 8
    assert {"XPickups.HealthPack", "XPickups.ShieldPack"} <= {p.type for p in graph.pickups}


@pytest.mark.parametrize(
    "name", ["CTF-Bastions", "CTF-Generated-2-5", "CTF-Rugged-2-1", "CTF-Rugged-3-1"]
)
def test_flag_map_is_the_same_for_both_teams(name):
    graph, geometry = built_in_level(name)

    def turned(position):
        return (-position[0], -position[1], position[2])

    links = {(*graph.ends_of(link), link.kind) for link in graph.links}
    assert links == {(turned(a), turned(b), kind) for a, b, kind in links}
    pickups = {(pickup.position, pickup.type) for pickup in graph.pickups}
    assert pickups == {(turned(position), kind) for position, kind in pickups}
    corners = set(map(tuple, geometry.triangles.reshape(-1, 3).tolist()))
    assert corners == set(map(turned, corners))
    red, blue = (graph.waypoints[i] for i in graph.of_kind(WaypointKind.FLAG_BASE))
    assert (red.team, blue.team, red.position) == (0, 1, turned(blue.position))


def test_one_seed_gives_one_map_and_another_gives_another():
    first, again, other = (built_in_level(f"DM-Generated-3-{seed}") for seed in (1, 1, 2))
    assert first[0] == again[0]
    assert np.array_equal(first[1].triangles, again[1].triangles)
    assert first[0].waypoints != other[0].waypoints


def test_impossible_size_is_refused():
    with pytest.raises(DefiladeError, match="2 to 14 rooms"):
        built_in_level("DM-Generated-500-1")


def test_rugged_map_has_a_pit_small_pickups_and_a_lane_with_a_hidden_way_round():
    world = defilade.load_map("DM-Rugged-3-1")
    west, east = (-2240, 0, 44), (2240, 0, 44)
    assert world.can_see(west, east)
    graph = world.graph
    beside = [
        k for k in graph.links if k.kind == "walk" and max(map(abs, graph.ends_of(k)[1])) > 700
    ]
    ways = networkx.DiGraph((link.start, link.end) for link in beside)
    assert networkx.has_path(ways, world.locate(west)[1], world.locate(east)[1])

    rooms = [(x + 200, y + 200) for x in (-1728, 0, 1728) for y in (-1728, 1728)]
    assert any(world.is_clear((x, y, 44), (x, y, -3000)) for x, y in rooms)
    kinds = [pickup.kind for pickup in world.pickups]
    assert kinds.count("ammo") > 2 * kinds.count("weapon")
    assert "adrenaline" in kinds
