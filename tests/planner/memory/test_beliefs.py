from dataclasses import replace
from functools import cache

import msgspec
import pytest

from defilade import BotState, Enemy, Planner, Profile
from defilade.planner import limits
from defilade.planner.maps.graph import WaypointKind
from tests.support import drawn_map, letters, two_ways

WARY = Profile({"line_of_fire": 9})


@cache
def passage():
    """A second between letters, and no way from Q to P. W sees only S, and M sees nothing."""
    drawing = """
        P.Q.R.S.T.U
        ######.####
        M#####W####
    """
    return drawn_map(drawing, "P>Q-R-S-T-U")


def tell(planner, time, at="M", bot="me", **state):
    planner.plan(BotState(at, time=time, **state), [at], bot=bot)
    return "".join(waypoint[-1] for waypoint in planner.belief(bot, "foe"))


@pytest.mark.parametrize("step", [0.25, 1.25])
def test_belief_spreads_along_directed_links_at_running_speed(step):
    planner = Planner(passage())
    assert tell(planner, 0, enemies=[Enemy("R", "foe")]) == "R"
    beliefs = {count * step: tell(planner, count * step) for count in range(1, int(5 / step) + 1)}
    assert (beliefs[1.25], beliefs[2.5], beliefs[5]) == ("QRS", "QRST", "QRSTU")


def test_belief_collapses_on_news_but_not_on_older_news():
    planner = Planner(passage())
    tell(planner, 0, enemies=[Enemy("R", "foe")])
    assert tell(planner, 5, enemies=[Enemy("U", "foe")]) == "U"
    assert tell(planner, 5.1, enemies=[Enemy("P", "foe", time=3)]) == "U"


@pytest.mark.parametrize(("facing", "belief"), [((0, -1, 0), "QR"), ((0, 1, 0), "QRSTU")])
def test_enemy_cannot_pass_where_the_bot_looks(facing, belief):
    planner = Planner(passage())
    tell(planner, 0, "W", enemies=[Enemy("R", "foe")], facing=facing)
    assert [tell(planner, count / 4, "W", facing=facing) for count in range(1, 20)][-1] == belief


def test_enemy_that_vanishes_from_view_is_round_the_nearest_corners():
    planner = Planner(passage())
    tell(planner, 0, "W", enemies=[Enemy("S", "foe", visible=True)])
    assert tell(planner, 0.5, "W") == "RT"


def test_belief_resets_to_the_player_starts_on_a_death():
    world = passage()
    waypoints = [
        msgspec.structs.replace(w, kind=WaypointKind.START) if w.name in "PU" else w
        for w in world.graph.waypoints
    ]
    planner = Planner(replace(world, graph=replace(world.graph, waypoints=tuple(waypoints))))
    tell(planner, 0, enemies=[Enemy("R", "foe")])
    assert tell(planner, 1, killed=["foe"]) == "PU"


def test_enemy_is_forgotten_in_time_and_when_a_new_match_begins():
    planner = Planner(passage())
    tell(planner, 100, enemies=[Enemy("R", "foe")])
    assert tell(planner, 116) == ""
    tell(planner, 200, enemies=[Enemy("R", "foe")])
    assert tell(planner, 0) == ""


@pytest.mark.parametrize(
    ("shares", "team", "belief"), [(True, 0, "R"), (True, 1, ""), (False, 0, "")]
)
def test_teammates_may_share_beliefs(shares, team, belief):
    planner = Planner(passage(), WARY.with_settings(share_with_team=shares))
    tell(planner, 0, bot="scout", team=0, enemies=[Enemy("R", "foe")])
    assert tell(planner, 0.1, team=team) == belief


@pytest.mark.parametrize(("belief", "expected"), [("spread", "ADEFC"), ("last_known", "ABC")])
def test_route_avoids_where_the_enemy_may_have_gone(belief, expected):
    drawing = """
        Y......X...
        ######...#.
        ####A..B..C
        ####.#####.
        ####D..E..F
    """
    world = drawn_map(drawing, "A-B-C A-D-E-F-C Y>X")
    planner = Planner(world, WARY.with_weights(line_of_fire=20).with_settings(belief=belief))
    state = BotState("A", time=50, enemies=[Enemy("Y", time=46)], facing=(0, 1, 0))
    assert letters(planner.plan(state, ["C"])) == expected


def test_request_without_a_bot_stands_alone():
    planner = Planner(two_ways(), WARY)
    assert letters(planner.plan(BotState("A", enemies=[Enemy("X", "foe")]), ["C"])) == "ADEFC"
    assert letters(planner.plan(BotState("A"), ["C"])) == "ABC"


def test_enemy_that_the_bot_sees_is_a_threat_whatever_the_table_says():
    world = drawn_map("X#A.B", "A-B")
    costs = [
        Planner(world, WARY).plan(BotState("A", enemies=[Enemy("X", visible=seen)]), ["B"]).cost
        for seen in (False, True)
    ]
    assert costs == pytest.approx([1, 10])


def test_enemy_far_off_the_map_is_no_threat():
    state = BotState("A", enemies=[(660, -9000, 44)])
    assert Planner(two_ways(), WARY).plan(state, ["C"]).cost == pytest.approx(3)


def test_only_so_many_bots_are_remembered(monkeypatch):
    monkeypatch.setattr(limits, "REMEMBERED_BOTS", 3)
    planner = Planner(passage())
    for name in "abcad":
        tell(planner, 0, bot=name, enemies=[Enemy("R", "foe")])
    planner.forget("d")
    assert [name for name in "abcd" if planner.belief(name, "foe")] == ["a", "c"]


def test_sighting_is_fresh_though_a_teammates_clock_is_ahead():
    planner = Planner(passage())
    tell(planner, 10.6, bot="mate", team=0)
    assert tell(planner, 10, "W", team=0, enemies=[Enemy("S", "foe", visible=True)]) == "S"


def test_enemy_that_may_be_in_several_places_counts_once_and_less_with_age():
    planner = Planner(drawn_map("X.Y...A.B", "X-Y A-B"), Profile({"line_of_fire": 1}))
    state = BotState("A", time=50, facing=(1, 0, 0), enemies=[Enemy("X", "foe", time=47)])
    route = planner.plan(state, ["B"], bot="me")
    assert planner.belief("me", "foe") == ["DM-Test.X", "DM-Test.Y"]
    # Both see the whole second's run, and 3 of the 15 s to forgetting have gone.
    assert route.cost == pytest.approx(1 + 0.8, abs=0.01)


def test_enemy_keeps_its_weapon_when_later_news_names_none():
    planner = Planner(two_ways())
    for time, weapon in ((0, "FlakCannon"), (1, None)):
        state = BotState("A", time=time, enemies=[Enemy("X", "foe", weapon=weapon)])
        route = planner.plan(state, ["C"], bot="me", explain=True)
    assert route.explanation.inputs["odds"] == pytest.approx(60 / (60 + 95))


def test_belief_that_has_spread_starts_afresh_from_a_new_sighting():
    planner = Planner(passage())
    tell(planner, 0, enemies=[Enemy("R", "foe")])
    assert tell(planner, 2.5) == "QRST"
    assert tell(planner, 3, enemies=[Enemy("U", "foe")]) == "U"
    assert tell(planner, 4.25) == "TU"
