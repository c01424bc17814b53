"""What a program that builds on the planner may rely on."""

import copy
import math
import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from defilade import BotState, DefiladeError, Enemy, Planner, Profile, load_map, load_profile
from defilade.offline_analysis.generator.catalog import NAMED_MAPS
from defilade.offline_analysis.loading import analyze_built_in
from defilade.planner import limits
from defilade.planner.profiles.profile_file import SHIPPED_PROFILES
from tests.support import SAMPLES, built_in, letters, two_ways

FAR = (1e6, 0, 0)


@pytest.mark.parametrize(
    ("fault", "goal"),
    [
        ({}, FAR),
        ({}, "Nowhere"),
        ({"health": -1}, "C"),
        ({"killed": ["x" * 999]}, "C"),
        ({"teammates": [(math.nan, 0, 0)]}, "C"),
    ],
)
def test_refused_request_changes_nothing(fault, goal, monkeypatch):
    monkeypatch.setattr(limits, "REMEMBERED_BOTS", 1)
    planner = Planner(two_ways())
    planner.plan(BotState("D", enemies=[Enemy("X", "old")], time=1), ["F"], bot="bot")
    crowd = [Enemy("A", f"new-{n}") for n in range(limits.ENEMIES)]
    for name in ("bot", "newcomer"):
        with pytest.raises(DefiladeError):
            planner.plan(BotState("D", enemies=crowd, time=1.1, **fault), [goal], bot=name)
    assert (planner.belief("bot", "old"), planner.belief("bot", "new-0")) == (["DM-Test.X"], [])
    assert not planner.plan(BotState("D", time=1.2), ["F"], bot="bot").changed


def test_refused_query_for_places_changes_nothing():
    planner = Planner(two_ways())
    with pytest.raises(DefiladeError, match="target"):
        planner.find_places(BotState("D", enemies=[Enemy("X", "foe")], time=1), "firing", bot="b")
    assert planner.belief("b", "foe") == []


def test_enemy_that_was_mentioned_longest_ago_gives_up_its_place():
    planner = Planner(two_ways())
    crowd = [Enemy("X", str(n)) for n in range(limits.ENEMIES)]
    for enemies in (crowd, crowd[:1], [Enemy("X", "late")]):
        planner.plan(BotState("D", enemies=enemies, time=1), ["F"], bot="bot")
    known = [bool(planner.belief("bot", name)) for name in ("0", "1", "2", "late")]
    assert known == [True, False, True, True]


@pytest.mark.parametrize(
    ("state", "cause"),
    [
        (BotState("A", health=math.nan), "`health`"),
        (BotState("A", armor=-1), "`armor`"),
        (BotState("A", armor="5"), "`armor`"),
        (BotState("A", time=math.inf), "`time`"),
        (BotState("A", ammo=-1), "`ammo`"),
        (BotState("A", facing=(0, math.nan, 0)), "three finite numbers"),
        (BotState((0, 0, math.inf)), "three finite numbers"),
        (BotState("A", enemies=[(1e9, 0, 0)]), "three finite numbers"),
        (BotState("A", enemies=[(0, 0)]), "three finite numbers"),
        (BotState("A", enemies=[Enemy("X", time=-1)], time=5), "enemy's time"),
        (BotState("A", enemies=5), "`enemies` must be a list"),
        (BotState("A", weapons="FlakCannon"), "`weapons` must be a list"),
        ({"position": "A"}, "BotState"),
    ],
)
def test_bad_value_is_named(state, cause):
    with pytest.raises(DefiladeError, match=cause):
        Planner(two_ways()).plan(state, ["C"])


def test_news_of_one_request_does_not_linger_in_the_next():
    planner = Planner(two_ways(), "shortest")
    assert letters(planner.plan(BotState("A", failed_links=[("A", "B")]), ["C"])) == "ADEFC"
    assert letters(planner.plan(BotState("A"), ["C"])) == "ABC"


def test_threads_that_share_a_planner_get_their_own_routes():
    planner, ids = Planner(built_in(), "shortest"), built_in().waypoint_ids

    def arrives(goal):
        return all(planner.plan(BotState(ids[0]), [goal]).waypoints[-1] == goal for _ in range(50))

    with ThreadPoolExecutor(8) as pool:
        assert all(pool.map(arrives, ids[1:33]))


@pytest.mark.parametrize("source", ["dm-cloisters", SAMPLES / "map-1.tacmap"])
def test_planner_opens_a_map_that_is_named(source):
    assert Planner(source).world.waypoint_ids == load_map(source).waypoint_ids


@pytest.mark.parametrize(
    "call", [lambda: load_map(None), lambda: Planner(5), lambda: Planner(two_ways(), terms=[len])]
)
def test_argument_of_the_wrong_kind_is_refused(call):
    with pytest.raises(DefiladeError, match="must be"):
        call()


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda w: pickle.loads(pickle.dumps(w))])
def test_map_that_has_been_used_can_be_copied(duplicate):
    world, a, b = two_ways(), (0, 440, 44), (0, 880, 44)
    route = Planner(world).plan(BotState(a, enemies=["X"]), ["C"])
    assert world.can_see(a, b)
    again = duplicate(world)
    assert again.can_see(a, b)
    assert Planner(again).plan(BotState(a, enemies=["X"]), ["C"]) == route


@pytest.mark.parametrize("kind", ["scores", "link_scores"])
def test_scores_cannot_be_changed(kind):
    scores = getattr(two_ways(), kind)
    with pytest.raises(TypeError):
        scores["visibility"] = None
    with pytest.raises(ValueError, match="read-only"):
        scores["visibility"][0] = 1


@pytest.mark.parametrize("name", SHIPPED_PROFILES)
def test_shipped_settings_give_the_quickest_route_when_nothing_is_weighed(name):
    world = built_in()
    planner, ids = Planner(world, Profile(settings=load_profile(name).settings)), world.waypoint_ids
    for start, goal in np.random.default_rng(0).integers(len(ids), size=(300, 2)):
        route = planner.plan(BotState(ids[start]), [ids[goal]])
        seconds = route.seconds if route.found else math.inf
        assert seconds == pytest.approx(world.travel_table[start, goal], abs=1e-3)


@pytest.mark.parametrize("name", NAMED_MAPS)
def test_shipped_map_is_what_the_analysis_gives_today(name):
    """If this fails, run `defilade analyze NAME -o configs/maps/NAME.tacmap`."""
    shipped, fresh = load_map(name), analyze_built_in(name)
    assert (shipped.graph, shipped.hazards) == (fresh.graph, fresh.hazards)
    # Another ray caster may judge a grazing ray otherwise.
    assert np.unpackbits(shipped.sight.bits ^ fresh.sight.bits).mean() < 1e-3
    for old, new in ((shipped.scores, fresh.scores), (shipped.link_scores, fresh.link_scores)):
        assert old.keys() == new.keys()
        for score in old:
            assert np.isclose(old[score], new[score], rtol=0.05, atol=0.02).mean() > 0.95, score
