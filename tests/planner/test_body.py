"""What a level does to the body: triggers carry it off, and falls and lava hurt it."""

import math
import random
from dataclasses import replace
from itertools import pairwise

import networkx
import pytest

from defilade import BotState, Planner, Profile, load_map
from defilade.planner.maps.collision.bsp import BspTree, leaf
from defilade.planner.maps.collision.hazards import INSIDE, Hazards, KillZ, Volume
from defilade.planner.maps.graph import Link, Reach, Waypoint, WaypointKind
from tests.support import CELL, bare_map, drawn_map, letters

DROP = int(Reach.WALK | Reach.JUMP)


def way(world, start, goal, profile="shortest", **state):
    return letters(Planner(world, profile).plan(BotState(start, **state), [goal]))


def fall_damage(height):
    """Pawn.TakeFallingDamage, with a bot's MaxFallSpeed of 1320."""
    return max(100 * (math.sqrt(2 * 950 * height) - 1320) / 1320, 0)


def cliffs(*heights):
    """Drops lead down from A by B, C and so on to Z. A long ramp by R does too."""
    levels = [sum(heights[index:]) for index in range(len(heights) + 1)]
    names = [*"ABCD"[: len(heights)], "Z"]
    waypoints = [
        Waypoint(n, (300 * i, 0, z)) for i, (n, z) in enumerate(zip(names, levels, strict=True))
    ]
    ramp = len(waypoints)
    links = [Link(i, i + 1, DROP) for i in range(len(heights))] + [
        Link(0, ramp),
        Link(ramp, ramp - 1),
    ]
    return bare_map([*waypoints, Waypoint("R", (0, 6000, levels[0] / 2))], links)


@pytest.mark.parametrize("seed", range(6))
def test_falls_are_taken_only_by_a_bot_that_survives_them_all(seed):
    rng = random.Random(seed)
    heights = [rng.uniform(950, 2000) for _ in range(rng.randint(1, 3))]
    world, damage = cliffs(*heights), sum(map(fall_damage, heights))
    assert way(world, "A", "Z", health=damage - 1) == "ARZ"
    with_jumps = sum(fall_damage(height + 151) for height in heights)
    assert "R" not in way(world, "A", "Z", health=with_jumps + 1)


def test_fall_costs_a_second_for_ten_points_of_health():
    planner = Planner(cliffs(1500), Profile({"harm": 1}))
    route = planner.plan(BotState("A"), ["Z"])
    assert route.cost - route.seconds == pytest.approx(2.79, abs=0.01)


def test_bot_gives_up_a_route_with_a_fall_that_has_become_deadly():
    planner = Planner(cliffs(1500), "shortest")
    assert letters(planner.plan(BotState("A", time=0), ["Z"], bot="b")) == "AZ"
    assert letters(planner.plan(BotState("A", health=9, time=0.1), ["Z"], bot="b")) == "ARZ"


def test_bot_takes_the_fall_that_it_must_and_spares_itself_the_other():
    spots = {"A": (0, 0, 2900), "B": (300, 0, 1300), "Z": (600, 0, 0), "R": (300, 6000, 600)}
    links = [Link(0, 1, DROP), Link(1, 2, DROP), Link(1, 3), Link(3, 2)]
    world = bare_map([Waypoint(*spot) for spot in spots.items()], links)
    assert way(world, "A", "Z", health=45) == "ABRZ"


def test_place_that_the_bot_would_die_reaching_is_not_offered():
    spots = {"A": (0, 0, 3000), "B": (300, 0, 1500), "Z": (600, 0, 0)}
    world = bare_map([Waypoint(*s) for s in spots.items()], [Link(0, 1, DROP), Link(1, 2, DROP)])
    planner = Planner(world, "shortest")
    statuses = [planner.find_places(BotState("A", h), "exit", among=["Z"]).status for h in (45, 99)]
    assert statuses == ["none", "found"]


def long_link_over_lava():
    low, high = (500, -50, -10.0), (800, 50, 5.0)
    shape = BspTree(root=leaf(INSIDE))
    lava = Volume("Lava", shape, low, high, causes_pain=True, damage_per_second=200.0)
    world = drawn_map("A.....B\n.#####.\nD.....E", "A-B A-D-E-B")
    return replace(world, hazards=Hazards((lava,), kill_zs=(KillZ(-1e4),)))


@pytest.mark.parametrize(("x", "expected"), [(200, "ADEB"), (1000, "B")])
def test_bot_in_mid_link_turns_back_only_from_lava_that_lies_ahead(x, expected):
    assert way(long_link_over_lava(), (x, 0, 44), "B") == expected


def test_last_stretch_along_a_link_keeps_out_of_lava():
    planner = Planner(long_link_over_lava(), "shortest")
    assert letters(planner.plan(BotState("D"), [(1000, 0, 44)], exact=True)).startswith("DE")


def test_a_run_that_lava_barred_is_open_again_for_a_spot_short_of_it():
    planner = Planner(long_link_over_lava(), "shortest")
    planner.plan(BotState("D"), [(1000, 0, 44)])
    assert letters(planner.plan(BotState("D"), [(300, 0, 44)])) == "DA"


def test_a_corner_is_reached_from_the_end_of_its_link_that_has_no_lava():
    low, high = (914.0, -2044.0, -16.0), (1014.0, -1944.0, 44.0)
    shape = BspTree(root=leaf(INSIDE))
    lava = Volume("Lava", shape, low, high, causes_pain=True, damage_per_second=10.0)
    world = replace(load_map("DM-Cloisters"), hazards=Hazards((lava,), kill_zs=(KillZ(-1e4),)))
    assert Planner(world, "shortest").plan(BotState("PlayerStart12"), [(876, -2169, 44)]).found


def with_lava(**properties):
    """It lies round B, on the short way from A to C."""
    low, high = (1.5 * CELL, -50, -10.0), (2.5 * CELL, 50, 5.0)
    lava = Volume("Lava", BspTree(root=leaf(INSIDE)), low, high, causes_pain=True, **properties)
    world = drawn_map("A.B.C\n.###.\nD...E", "A-B-C A-D-E-C")
    return replace(world, hazards=Hazards((lava,), kill_zs=(KillZ(-1e4),)))


@pytest.mark.parametrize(
    ("profile", "health", "expected"),
    [("shortest", 100, "ABC"), ("shortest", 40, "ADEC"), ("balanced", 100, "ADEC")],
)
def test_lava_is_crossed_only_if_that_is_survived_and_worth_it(profile, health, expected):
    assert way(with_lava(damage_per_second=40.0), "A", "C", profile, health=health) == expected


def test_bot_in_lava_leaves_it_however_weak():
    assert way(with_lava(damage_per_second=40.0), "B", "C", health=5) == "BC"


def test_route_goes_round_a_pad_that_lies_on_a_link():
    pad = Waypoint("P", (400, 50, 0), WaypointKind.JUMP_PAD)
    spots = {"A": (0, 0, 0), "B": (800, 0, 0), "S": (400, -400, 0), "U": (400, 900, 300)}
    waypoints = [*(Waypoint(*spot) for spot in spots.items()), pad]
    links = [Link(0, 1), Link(0, 2), Link(2, 1), Link(4, 3, int(Reach.SPECIAL))]
    world = bare_map(waypoints, [*links, Link(1, 0)])
    starts = ("A", (150, 0, 0), (600, 0, 0))
    assert [way(world, start, "B") for start in starts] == ["ASB", "ASB", "B"]


def test_bot_that_is_walking_into_a_teleporter_does_not_walk_on_through():
    world = drawn_map("A..T..B\n...#...\nS.....R\n.......\n...U..V", "A-T-B A-S-R-B T~U U~T U-V")
    assert way(world, (2 * CELL, 0, 44), "V") == "TUV"
    assert "TB" not in way(world, (2 * CELL, 0, 44), "B")[:2]


@pytest.mark.parametrize("seed", range(8))
def test_route_is_the_quickest_that_never_walks_through_a_teleporter(seed):
    rng = random.Random(seed)
    spots = [(x * 500 + rng.uniform(-60, 60), y * 500, 0) for x in range(4) for y in range(4)]
    gates = rng.sample(range(16), 4)
    kinds = dict.fromkeys(gates, WaypointKind.TELEPORTER)
    waypoints = [Waypoint(f"N{i}", s, kinds.get(i, WaypointKind.PATH)) for i, s in enumerate(spots)]
    walks = [
        (a, b) for a in range(16) for b in range(16) if 0 < math.dist(spots[a], spots[b]) < 650
    ]
    exits = {gate: gates[index ^ 1] for index, gate in enumerate(gates)}
    walks = [(a, b) for a, b in walks if exits.get(a) != b]
    teleports = [Link(a, b, int(Reach.SPECIAL)) for a, b in exits.items()]
    world = bare_map(waypoints, [*(Link(a, b) for a, b in walks), *teleports])
    judge = networkx.DiGraph()
    for a, b in walks:  # A walk into a gate ends at its exit.
        seconds = math.dist(spots[a], spots[b]) / 440
        known = judge.get_edge_data(a, exits.get(b, b), {"weight": math.inf})["weight"]
        judge.add_edge(a, exits.get(b, b), weight=min(seconds, known))
    planner, plain = Planner(world, "shortest"), sorted(set(range(16)) - set(gates))
    for start in plain:
        for goal, seconds in networkx.single_source_dijkstra_path_length(judge, start).items():
            if goal in plain:
                route = planner.plan(BotState(f"N{start}"), [f"N{goal}"])
                assert route.seconds == pytest.approx(seconds, abs=1e-3)
                assert world.travel_seconds(f"N{start}", f"N{goal}") == pytest.approx(
                    seconds, abs=1e-3
                )
                for (name, step), (_, after) in pairwise(
                    zip(route.waypoints, route.steps, strict=True)
                ):
                    if world.graph.index_of(name) in gates:
                        assert (step.move == "teleport") != (after.move == "teleport")
