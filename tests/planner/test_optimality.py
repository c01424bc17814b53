"""The search against networkx's Dijkstra, on link costs worked out here from the sight bits."""

import math
from itertools import pairwise

import networkx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from defilade import BotState, Planner, Profile, TacticalMap
from offline_analysis.sight_points import lay_out
from planner.maps.graph import Graph, Link, LinkKind, Waypoint

TERMS = ("exposure", "cover", "line_of_fire")


def random_world(dice):
    """Few distinct positions, so that some links have no length; and mostly one-way links."""
    count = int(dice.integers(2, 25))
    spots = dice.uniform(-1500, 1500, (max(2, count - 3), 3)).round().tolist()
    waypoints = [Waypoint(f"N{i}", tuple(spots[dice.integers(len(spots))])) for i in range(count)]
    links = []
    for a, b in {tuple(pair) for pair in dice.integers(count, size=(count * 3, 2)).tolist()}:
        seconds = math.dist(waypoints[a].position, waypoints[b].position) / 440
        if a != b and dice.random() < 0.1:
            links.append(Link(a, b, kind=LinkKind.TELEPORT))
        elif a != b:
            kind = dice.choice(["walk", "walk", "jump", "drop", "lift"])
            unusable = "barred" if dice.random() < 0.1 else None
            links.append(Link(a, b, kind=LinkKind(kind), seconds=seconds, unusable=unusable))
    graph = Graph("DM-Random", tuple(waypoints), tuple(links))
    layout = lay_out(graph)
    seen = np.triu(dice.random((len(layout.points),) * 2) < 0.3)
    sight = layout.with_bits(graph, np.packbits(seen | seen.T, axis=1, bitorder="little"))
    scores = {"cover_time": dice.uniform(0, 3, count).astype(np.float32)}
    link_scores = {"visibility": dice.uniform(0.01, 1, len(graph.links)).astype(np.float32)}
    return TacticalMap(graph, sight, scores, link_scores)


def share_in_view(world, enemy, index):
    seen = [world.sight.sees(enemy, point) for point in world.sight.along(index)]
    # The planner keeps this share in 240ths.
    return round(240 * np.mean([(a + b) / 2 for a, b in pairwise(seen)])) / 240


def reference_costs(world, weights, enemies):
    graph = networkx.DiGraph()
    graph.add_nodes_from(range(len(world.waypoint_ids)))
    visibility, cover_time = world.link_scores["visibility"], world.scores["cover_time"]
    for index, link in enumerate(world.graph.links):
        shares = {
            "exposure": visibility[index] / visibility.max(),
            "cover": min(1, (cover_time[link.start] + cover_time[link.end]) / 4),
            "line_of_fire": sum(share_in_view(world, enemy, index) for enemy in enemies),
        }
        rate = 1 + sum(weights[term] * float(shares[term]) for term in TERMS)
        graph.add_edge(link.start, link.end, weight=link.seconds * rate)
    return graph


@settings(max_examples=300)
@given(st.integers(0, 2**32), st.fixed_dictionaries(dict.fromkeys(TERMS, st.floats(0, 20))))
def test_cost_equals_dijkstras(seed, weights):
    dice = np.random.default_rng(seed)
    world = random_world(dice)
    ids, planner = world.waypoint_ids, Planner(world, Profile(weights))
    enemies = dice.integers(len(ids), size=dice.integers(4)).tolist()
    graph = reference_costs(world, weights, enemies)
    for start in dice.integers(len(ids), size=4).tolist():
        goals = dice.integers(len(ids), size=dice.integers(1, 4)).tolist()
        state = BotState(ids[start], enemies=[ids[enemy] for enemy in enemies])
        route = planner.plan(state, [ids[goal] for goal in goals])
        costs = networkx.single_source_dijkstra_path_length(graph, start)
        best = min(costs.get(goal, math.inf) for goal in goals)
        if best == math.inf:
            assert (route.status, route.waypoints) == ("unreachable", [])
            continue
        path = [ids.index(waypoint) for waypoint in route.waypoints]
        assert path[0] == start
        assert path[-1] in goals
        assert route.cost == pytest.approx(best, rel=1e-4, abs=1e-5)
        assert networkx.path_weight(graph, path, "weight") == pytest.approx(
            best, rel=1e-4, abs=1e-5
        )
