from dataclasses import replace

import numpy as np
import pytest

from defilade import Area, BotState, DefiladeError, PlaceQuery, Planner, Restrictions
from tests.support import built_in, drawn_map, letters, two_ways


def find(world, query, start, enemies=(), **options):
    places = Planner(world, "cautious").find_places(
        BotState(start, enemies=enemies), query, **options
    )
    return places.status, "".join(spot.waypoint[-1] for spot in places.spots)


def test_cover_is_the_nearest_place_out_of_sight():
    assert find(two_ways(), "cover", (440, 440, 44), ["X"], count=1) == ("found", "A")


def test_there_is_no_cover_in_the_open():
    assert find(drawn_map("A.B.X", "A-B-X"), "cover", "A", ["X"]) == ("none", "")


def test_rays_overrule_baked_sight_that_claims_cover():
    world = drawn_map("A.B.X", "A-B-X")
    blind = replace(world, sight=replace(world.sight, bits=np.zeros_like(world.sight.bits)))
    assert find(blind, "cover", "A", ["X"]) == ("none", "")


def test_low_wall_is_cover_for_a_crouch():
    world = drawn_map("B_...X\nA.....", "A-B")
    places = Planner(world).find_places(BotState("A", enemies=["X"]), "cover")
    assert [(spot.waypoint, spot.crouch) for spot in places.spots] == [("DM-Test.B", True)]
    assert places.confirmed


def test_far_cover_is_a_fallback():
    assert find(
        drawn_map("X.A...........B\n#############.#\n.............C.", "X-A-B-C"),
        "cover",
        "A",
        ["X"],
    ) == ("fallback", "C")


def test_firing_position_sees_the_target_and_is_hidden_from_the_rest():
    drawing = """
        ..T..
        .....
        A...B
        ###..
        ###.Y
    """
    world = drawn_map(drawing, "A-B")
    assert find(world, "firing", "B", ["T", "Y"], target="T") == ("found", "A")
    assert find(world, "firing", "B", ["T", "Y"], target="T", among=["B"]) == ("fallback", "B")


def test_ambush_watches_the_target_from_off_the_road():
    drawing = """
        S..B...C...D..E
        ######...######
        ######.N.######
    """
    assert find(drawn_map(drawing, "S-B-C-D-E C-N"), "ambush", "E", target="C", count=1) == (
        "found",
        "N",
    )


def test_safest_exit_is_not_the_nearest():
    assert find(two_ways(), "exit", "A", ["X"], among=["B", "E"]) == ("found", "EB")
    assert find(two_ways(), "exit", "A", among=["B", "E"]) == ("found", "BE")


def test_open_spot_has_sky_near_a_target_under_a_roof():
    world, indoors = built_in(), (-336, -1216, 44)
    (spot,) = Planner(world).find_places(BotState(indoors), "open", target=indoors, count=1).spots
    assert world.scores["open_sky"][world.locate(indoors)[1]] == 0
    assert world.scores["open_sky"][world.locate(spot.waypoint)[1]] >= 0.75


def test_own_query_with_a_fallback_and_restrictions():
    query = PlaceQuery(
        {"near": 1}, {"chokepoint": 2}, fallback=PlaceQuery({"near": 1}, within_seconds=1.6)
    )
    assert find(two_ways(), query, "A", count=9) == ("fallback", "ADB")
    rules = Restrictions(excluded=(Area("D", 50),))
    assert find(two_ways(), query, "A", restrictions=rules) == ("fallback", "AB")


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ("covers", "Did you mean 'cover'"),
        ("firing", "needs a `target`"),
        (PlaceQuery({"hiden": 1}), "'hidden'"),
    ],
)
def test_bad_query_is_refused(query, cause):
    with pytest.raises(DefiladeError, match=cause):
        find(two_ways(), query, "A")


def test_enemy_is_met_at_the_first_place_that_the_bot_reaches_in_time():
    planner = Planner(two_ways())
    assert letters(planner.predict("D", ["X"])) == "DABX"
    meeting = planner.intercept(BotState("C"), "D", ["X"])
    assert (meeting.waypoint, meeting.seconds, meeting.enemy_seconds) == ("DM-Test.B", 1.5, 2.5)
    assert planner.intercept(BotState("C"), "D", ["X"], margin=2) is None
