"""The search against networkx's Dijkstra, on link costs worked out here from the docs' formulas."""

import math
from itertools import pairwise

import networkx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from defilade import BotState, Enemy, Planner, Profile, Settings, TacticalMap, Zone
from defilade.offline_analysis.sight.sight_points import lay_out
from defilade.planner.maps.graph import Graph, Link, LinkKind, Waypoint

STATIC = ("exposure", "cover", "traffic", "clearance", "hazard")
SITUATIONAL = ("line_of_fire", "contact", "proximity", "fire_zone", "danger", "crowding")
WEIGHTS = st.fixed_dictionaries(dict.fromkeys(STATIC + SITUATIONAL, st.floats(0, 20)))
REACH_AND_STRENGTH = {
    "BioRifle": (1200, 0.4),
    "FlakCannon": (1800, 0.95),
    "ShockRifle": (8000, 0.75),
}


def random_world(dice):
    """Few distinct positions, so that some links have no length; and mostly one-way links."""
    count = int(dice.integers(2, 25))
    spots = dice.uniform(-900, 900, (max(2, count - 3), 3)).round().tolist()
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
    link_scores = {
        name: dice.uniform(0.01, 1, len(graph.links)).astype(np.float32)
        for name in ("visibility", "rarity", "tightness")
    }
    scores = {"cover_time": dice.uniform(0, 3, count).astype(np.float32)}
    return TacticalMap(graph, sight, scores, link_scores)


def least_costs(world, costs, start):
    """By Dijkstra. A teleporter has an entrance, from which only its teleports lead."""
    links, waypoints = world.graph.links, range(len(world.waypoint_ids))
    teleporters = {link.start for link in links if link.kind == "teleport"}
    graph = networkx.DiGraph()
    graph.add_nodes_from([start, ("entrance", start)])
    for link in links:
        ends = link.start, ("entrance", link.end) if link.end in teleporters else link.end
        if link.kind == "teleport":
            ends = ("entrance", link.start), link.end
        graph.add_edge(*ends, weight=costs[link.start, link.end])
    least = networkx.multi_source_dijkstra_path_length(graph, {start, ("entrance", start)})
    return [min(least.get(node, math.inf) for node in (w, ("entrance", w))) for w in waypoints]


class Case:
    """A bot of 100 health that has just lost 40 more, among enemies, team-mates and zones."""

    def __init__(self, world, dice):
        def some(most):
            return dice.integers(len(world.waypoint_ids), size=dice.integers(most + 1)).tolist()

        self.world = world
        self.start, self.hurt_at, *self.goals = dice.integers(
            len(world.waypoint_ids), size=3
        ).tolist()
        self.goals += some(2)
        self.enemies = [(at, str(dice.choice(list(REACH_AND_STRENGTH)))) for at in some(3)]
        self.teammates, self.zones = some(2), some(2)
        seconds = {(k.start, k.end): k.seconds for k in world.graph.links}
        self.travel = [least_costs(world, seconds, w) for w in range(len(world.waypoint_ids))]

    def plan(self, profile):
        ids, planner = self.world.waypoint_ids, Planner(self.world, profile)
        for health in (140, 100):
            planner.plan(BotState(ids[self.hurt_at], health, time=50, team=0), [ids[0]], bot="mate")
        state = BotState(
            ids[self.start],
            enemies=[Enemy(ids[at], weapon=weapon) for at, weapon in self.enemies],
            teammates=[ids[at] for at in self.teammates],
            zones=[Zone(ids[at], 300) for at in self.zones],
            time=50,
            team=0,
        )
        return planner.plan(state, [ids[goal] for goal in self.goals], bot="me")

    def graph(self, weights):
        brushes = (self.world.tables.brushes_at > 0).tolist()
        graph = networkx.DiGraph()
        graph.add_nodes_from(range(len(self.world.waypoint_ids)))
        for index, link in enumerate(self.world.graph.links):
            shares, fade = (
                self.shares(index, link),
                1 / (1 + self.travel[self.start][link.start] / 8),
            )
            rate = sum(weights[t] * float(shares[t]) * (1 if t in STATIC else fade) for t in shares)
            graph.add_edge(
                link.start, link.end, weight=link.seconds * (1 + rate) + 60 * brushes[index]
            )
        return graph

    def shares(self, index, link):
        world, scores = self.world, self.world.link_scores
        start, end = np.array(world.graph.ends_of(link))
        prey = [at for at, weapon in self.enemies if REACH_AND_STRENGTH[weapon][1] < 0.6]

        def in_view(at):
            seen = [world.sight.sees(at, point) for point in world.sight.along(index)]
            return round(240 * np.mean([(a + b) / 2 for a, b in pairwise(seen)])) / 240

        def in_reach(at, weapon):
            gap = math.dist(world.positions[at], (start + end) / 2) / REACH_AND_STRENGTH[weapon][0]
            return np.clip(2 - gap**2, 0.2, 1)

        def nearness(at, seconds):
            return max(0, 1 - self.travel[at][link.end] / seconds)

        marks = np.linspace(start, end, 4001)[1::2]
        heat = [
            0.4 * max(0, 1 - self.travel[self.hurt_at][w] / 1.5) for w in (link.start, link.end)
        ]
        return {
            "exposure": scores["visibility"][index] / scores["visibility"].max(),
            "cover": min(1, world.scores["cover_time"][[link.start, link.end]].mean() / 2),
            "traffic": scores["rarity"][index],
            "clearance": scores["tightness"][index],
            "hazard": link.kind in ("jump", "drop", "lift"),
            "line_of_fire": sum(in_view(at) * in_reach(at, weapon) for at, weapon in self.enemies),
            "contact": sum(1 - in_view(at) for at in prey) / max(len(prey), 1),
            "proximity": sum(nearness(at, 3) for at, _ in self.enemies),
            "fire_zone": sum(
                (np.linalg.norm(marks - world.positions[at], axis=1) < 300).mean()
                for at in self.zones
            ),
            "danger": np.mean(heat),
            "crowding": sum(nearness(at, 1) for at in self.teammates),
        }


def least_cost(graph, case):
    costs = least_costs(case.world, networkx.get_edge_attributes(graph, "weight"), case.start)
    return min(costs[goal] for goal in case.goals)


@settings(max_examples=300)
@given(st.integers(0, 2**32), WEIGHTS)
def test_cost_equals_dijkstras(seed, weights):
    dice = np.random.default_rng(seed)
    case = Case(random_world(dice), dice)
    route, graph = (
        case.plan(Profile(weights, settings=Settings(max_stretch=0))),
        case.graph(weights),
    )
    best = least_cost(graph, case)
    if best == math.inf:
        assert (route.status, route.waypoints) == ("unreachable", [])
        return
    path = [case.world.waypoint_ids.index(waypoint) for waypoint in route.waypoints]
    assert (path[0], path[-1] in case.goals) == (case.start, True)
    # The reference samples a zone, to one part in 2,000.
    slack = 1e-5 + weights["fire_zone"] * len(case.zones) * route.seconds / 1000
    assert route.cost == pytest.approx(best, rel=1e-4, abs=slack)
    assert networkx.path_weight(graph, path, "weight") == pytest.approx(best, rel=1e-4, abs=slack)


@given(st.integers(0, 2**32), WEIGHTS, st.floats(1, 4), st.sampled_from([0, 2, 10]))
def test_heuristic_weight_bounds_the_cost(seed, weights, bound, growth):
    dice = np.random.default_rng(seed)
    case, exact = Case(random_world(dice), dice), Profile(weights, settings=Settings(max_stretch=0))
    hasty = exact.with_settings(heuristic_weight=bound, heuristic_growth_seconds=growth)
    best, found = case.plan(exact), case.plan(hasty)
    assert found.status == best.status
    assert best.cost - 1e-3 <= found.cost <= bound * best.cost + 1e-3


@given(st.integers(0, 2**32), WEIGHTS, st.floats(1, 2))
def test_route_never_exceeds_its_stretch(seed, weights, stretch):
    dice = np.random.default_rng(seed)
    case = Case(random_world(dice), dice)
    route = case.plan(Profile(weights, settings=Settings(max_stretch=stretch)))
    quickest = min(case.travel[case.start][g] for g in case.goals)
    if case.world.tables.has_brushes:  # The quickest way may lead through a teleporter's side.
        quickest = case.plan(Profile()).seconds
    assert route.seconds <= stretch * quickest + 2e-3
