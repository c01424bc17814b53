"""A place is one where the bot can stay, and from which its weapon reaches."""

import math
from dataclasses import replace

import pytest

from defilade import BotState, Enemy, PlaceQuery, Planner, Restrictions, Zone
from defilade.planner.maps.collision.hazards import Hazards, KillZ
from defilade.planner.maps.graph import Link, Reach, Waypoint
from tests.arena.test_hazards import LAVA, pool
from tests.support import CELL, bare_map, built_in, drawn_map

NEAREST = PlaceQuery({"near": 1})
DROP = int(Reach.WALK | Reach.JUMP)


def offered(world, state, query=NEAREST, **options):
    spots = Planner(world).find_places(state, query, count=999, **options).spots
    return "".join(sorted(spot.waypoint.partition(".")[2] for spot in spots))


@pytest.mark.parametrize(
    ("zone", "expected"),
    [
        (Zone("B", 200), "AC"),
        (Zone((3 * CELL, 220, 44), 200), "AC"),  # Splash is measured to the body's side.
        (Zone((3 * CELL, 230, 44), 200), "ABC"),
        (Zone((0, 900, 44), 100, velocity=(0, -1000, 0)), "BC"),  # It bursts at the bot, on A.
    ],
)
def test_no_place_is_in_a_zone(zone, expected):
    assert offered(drawn_map("A..B..C", "A-B-C"), BotState("A", zones=[zone])) == expected


@pytest.mark.parametrize("volume", [LAVA | {"damage_per_second": 1.0}, {"is_water": True}])
def test_no_place_is_in_a_volume_that_hurts_or_drowns(volume):
    hazards = Hazards((pool(**volume),), kill_zs=(KillZ(-10_000),))
    assert offered(replace(drawn_map("A..B..C", "A-B-C"), hazards=hazards), BotState("A")) == "AC"


@pytest.mark.parametrize("preset", ["cover", "firing", "ambush", "exit", "open"])
@pytest.mark.parametrize("name", ["DM-Cloisters", "CTF-Bastions"])
def test_no_preset_offers_a_pad_a_lift_or_a_teleporter(name, preset):
    world = built_in(name)
    kinds = dict(zip(world.waypoint_ids, world.waypoint_kinds, strict=True))
    carriers = [w for w, kind in kinds.items() if kind in ("jump_pad", "lift_center", "teleporter")]
    planner, state = Planner(world), BotState(world.starts[0], enemies=[world.starts[-1]])
    spots = [
        spot.waypoint
        for target in carriers
        for spot in planner.find_places(state, preset, target=target, count=999).spots
    ]
    assert spots
    assert set(spots).isdisjoint(carriers)


def pit(way_out=None):
    """B and C lie in a pit beside the floor A-D-E. A jump may lead from C back up to A."""
    spots = {"A": (0, 0, 44), "B": (300, 0, -56), "C": (300, 300, -56)}
    spots |= {"D": (-400, 0, 44), "E": (-800, 0, 44)}
    walks = [Link(*ends) for a, b in ((0, 3), (3, 4), (1, 2)) for ends in ((a, b), (b, a))]
    links = [*walks, Link(0, 1, DROP), *([Link(2, 0, way_out)] if way_out else [])]
    return bare_map([Waypoint(*spot) for spot in spots.items()], links)


def test_no_place_lacks_a_way_out_for_this_bot():
    assert offered(pit(), BotState("A")) == "ADE"
    assert offered(pit(DROP), BotState("A")) == "ABCDE"
    assert offered(pit(DROP), BotState("A"), restrictions=Restrictions(cannot=("jump",))) == "ADE"


def test_bot_that_is_in_a_pit_may_stay_in_it():
    assert offered(pit(), BotState("B")) == "BC"


def test_bot_on_a_ledge_may_drop_to_the_level_for_good():
    spots = {"L": (0, 0, 244), "A": (300, 0, 44), "B": (700, 0, 44)}
    links = [Link(0, 1, DROP), Link(1, 2), Link(2, 1)]
    world = bare_map([Waypoint(*spot) for spot in spots.items()], links)
    assert offered(world, BotState("L")) == "ABL"


def test_named_exit_and_a_query_that_says_so_may_have_no_way_out():
    assert offered(pit(), BotState("A"), "exit", among=["B"]) == "B"
    assert offered(pit(), BotState("A"), PlaceQuery({"near": 1}, {"can_stay": 0})) == "ABCDE"


def test_interception_is_not_on_a_teleporter():
    world = drawn_map("A....B#C.D..E", "A-B B~C C-D-E")
    meeting = Planner(world).intercept(BotState("D"), "A", ["E"])
    assert meeting.waypoint == "DM-Test.D"


# Bio globs are lobbed, flak spreads, and a shock beam carries 17,000 uu.
@pytest.mark.parametrize(
    ("weapon", "farthest"),
    [("BioRifle", 880), ("FlakCannon", 1760), ("ShockRifle", 3520), (None, 3520)],
)
def test_firing_place_is_within_reach_of_the_bots_weapon(weapon, farthest):
    world = drawn_map("A...B...C...D...X", "A-B-C-D-X")
    state = BotState("A", weapon=weapon, enemies=[Enemy("X", visible=True)])
    spots = Planner(world).find_places(state, "firing", target="X", count=9).spots
    assert max(math.dist(spot.position, world.position_of("X")) for spot in spots) == farthest


def test_no_firing_place_is_offered_if_none_is_within_reach():
    world = drawn_map("A...B.......X", "A-B")
    places = Planner(world).find_places(BotState("A", weapon="BioRifle"), "firing", target="X")
    assert (places.status, places.spots) == ("none", [])
