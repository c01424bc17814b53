"""Places for a fight, each confirmed by direct rays, and queries by score, height and range."""

import math
import random

import numpy as np
import pytest

from defilade import BotState, DefiladeError, PlaceQuery, Planner, Player
from defilade.bridge.gamebots.values import Rotator
from tests.support import built_in, drawn_map


def names(places):
    return [spot.waypoint.rpartition(".")[2] for spot in places.spots]


def cross():
    return drawn_map("...N...\n.......\n.......\nW..T..E\n.......\n.......\n...S...", "W-N-E-S-W-T")


def test_a_flank_is_outside_the_targets_view():
    planner, state = Planner(cross()), BotState("W")
    assert names(planner.find_places(state, "flank", target="T")) == ["E"]
    assert names(planner.find_places(state, "flank", target="T", target_facing=(0, 1, 0))) == ["N"]
    looks_north = Player("p", location=planner.world.position_of("T"), rotation=Rotator(0, 49152))
    assert names(planner.find_places(state, "flank", target=looks_north)) == ["S"]


def test_with_nothing_behind_the_target_a_flank_is_on_a_side_with_no_team_mate():
    state = BotState("W", teammates=["W", "N"])
    places = Planner(cross()).find_places(state, "flank", target="T", among=["W", "N", "S"])
    assert (places.status, names(places)) == ("fallback", ["S"])


def test_a_peek_is_a_hidden_spot_and_one_beside_it_that_sees_the_target():
    world = drawn_map("A.B.#....\n....#....\n..C.....T", "A-B-C-T")
    (spot,) = Planner(world).find_places(BotState("A"), "peek", target="T").spots
    assert (spot.waypoint[-1], spot.peek.waypoint[-1]) == ("B", "C")
    assert spot.peek.seconds == pytest.approx(1, abs=0.01)


def test_a_hold_watches_the_ways_in_and_has_room_to_move():
    """The ways in to T are by A and by E. The wall hides A from N and O."""
    drawing = """
        ......#N.O......
        ......#.........
        A....B.T.D.....E
    """
    world = drawn_map(drawing, "A-B-T-D-E T-N-O-D")
    spots = Planner(world).find_places(BotState("O"), "hold", target="T", count=2).spots
    assert {spot.waypoint[-1] for spot in spots} == {"T", "D"}
    assert set(spots[0].watches) >= {world.position_of("A"), world.position_of("E")}


def scenes(count=60):
    world, rng = built_in(), random.Random(1)
    for _ in range(count):
        start, target = rng.sample(world.waypoint_ids, 2)
        yaw = rng.random() * math.tau
        yield BotState(start), world.position_of(target), (math.cos(yaw), math.sin(yaw), 0)


def ray_reaches(world, a, b):
    return any(world.is_clear(np.add(a, (0, 0, z)), np.add(b, (0, 0, z))) for z in (0, 50))


@pytest.mark.parametrize("query", ["flank", "peek", "hold"])
def test_direct_rays_confirm_every_place(query):
    world, checked = built_in(), 0
    planner = Planner(world)
    for state, target, facing in scenes():
        places = planner.find_places(state, query, target=target, target_facing=facing)
        assert places.confirmed
        for spot in places.spots if places.status == "found" else ():
            checked += 1
            if query == "flank":
                x, y, _ = np.subtract(spot.position, target)
                assert (x * facing[0] + y * facing[1]) <= -0.29 * math.hypot(x, y)
                assert ray_reaches(world, spot.position, target)
            elif query == "peek":
                assert not ray_reaches(world, target, spot.position)
                assert ray_reaches(world, spot.peek.position, target)
                assert world.travel_seconds(spot, spot.peek) <= 1.5
            else:
                assert spot.watches
                assert all(ray_reaches(world, spot.position, at) for at in (*spot.watches, target))
    assert checked > 80


@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize(
    "name", ["height", "range", "wall_distance", "cover_standing", "visibility"]
)
def test_a_weight_of_either_sign_finds_the_extreme(name, sign):
    world = built_in()
    computed = {
        "height": world.positions[:, 2],
        "range": np.linalg.norm(world.positions - world.position_of("PathNode1"), axis=1),
    }
    values, planner = (world.scores | computed)[name], Planner(world)
    spots = planner.find_places(
        BotState("PathNode7"), PlaceQuery({name: sign}), target="PathNode1", count=999
    ).spots
    ranked = [sign * values[world.waypoint_ids.index(spot.waypoint)] for spot in spots]
    assert ranked[0] > ranked[-1]
    assert ranked == pytest.approx(sorted(ranked, reverse=True), abs=1e-3)
    assert all(0 <= spot.score <= 1 for spot in spots)


def test_bounds_on_height_and_range_are_in_uu():
    world, target = built_in(), built_in().position_of("PathNode1")
    query = PlaceQuery({"near": 1}, {"range": 800, "height": -10}, at_most={"range": 2000})
    spots = Planner(world).find_places(BotState(target), query, target=target, count=99).spots
    assert spots
    for spot in spots:
        assert 800 <= math.dist(spot.position, target) <= 2000
        assert spot.position[2] >= target[2] - 10


@pytest.mark.parametrize(
    ("query", "code"),
    [
        ("flank", "no_target"),
        (PlaceQuery({"near": 1}, at_most={"range": 9}), "no_target"),
        (PlaceQuery({"hieght": 1}), "unknown_criterion"),
        (PlaceQuery({"height": math.nan}), "bad_value"),
        (PlaceQuery(["height"]), "bad_value"),
    ],
)
def test_a_bad_query_is_refused(query, code):
    with pytest.raises(DefiladeError) as refused:
        Planner(cross()).find_places(BotState("W"), query)
    assert refused.value.code == code
