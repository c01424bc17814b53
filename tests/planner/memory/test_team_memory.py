"""A team has one memory, however its bots spell their requests. What cannot agree is refused."""

import random
import time

import msgpack
import numpy as np
import pytest

from defilade import BotState, DefiladeError, Enemy, Planner
from defilade.planner.service.handler import Handler
from tests.support import built_in, two_ways

FOE = Enemy("X", "foe", visible=True)


def shares(first, second, enemy=FOE):
    planner = Planner(two_ways())
    planner.plan(BotState("B", enemies=[enemy], **first), ["C"], bot="scout")
    planner.plan(BotState("D", **second), ["F"], bot="mate")
    return planner.belief("mate", str(enemy.id)) == ["DM-Test.X"]


@pytest.mark.parametrize(
    ("first", "second"), [(0, "0"), ("1", 1.0), (np.int64(1), "1"), ("Red", "red ")]
)
def test_spellings_of_one_team_share(first, second):
    assert shares({"team": first, "time": 9}, {"team": second, "time": 9})


def test_different_teams_share_nothing():
    assert not shares({"team": 0, "time": 9}, {"team": "1", "time": 9})


def test_enemys_id_may_be_a_number_or_its_text():
    assert shares({"team": 0, "time": 9}, {"team": 0, "time": 9}, Enemy("X", 7, visible=True))


@pytest.mark.parametrize("scout_asks", [True, False])
def test_bots_share_whether_or_not_they_ask_for_shortcuts(scout_asks):
    world = built_in()
    handler, (here, there, far) = Handler([world]), world.waypoint_ids[:3]

    def ask(op, bot, **keys):
        request = {"v": 1, "id": 1, "op": op, "bot": bot, **keys}
        return msgpack.unpackb(handler.answer(msgpack.packb(request)))

    trip = {"position": here, "goals": [there], "time": 9, "state": {"team": 0}}
    ask("plan", "scout", shortcuts=scout_asks, enemies=[{"id": "foe", "position": far}], **trip)
    ask("plan", "mate", shortcuts=not scout_asks, **trip)
    assert ask("belief", "mate", enemy="foe")["waypoints"] == [far]


def test_filter_gives_the_routes_of_the_map_without_shortcuts():
    world, rng = built_in(), random.Random(0)
    filtered, plain = Planner(world, "shortest"), Planner(world.without_shortcuts, "shortest")
    for _ in range(200):
        start, goal = (
            np.add(rng.choice(world.positions), (rng.uniform(-90, 90), rng.uniform(-90, 90), 0))
            for _ in "ab"
        )
        route = filtered.plan(BotState(start), [goal], shortcuts=False)
        assert not any(step.hints.shortcut for step in route.steps)
        assert route.seconds == pytest.approx(plain.plan(BotState(start), [goal]).seconds, abs=1e-3)


@pytest.mark.parametrize(("first", "second"), [(50, None), (None, 50)])
def test_team_mate_with_the_other_kind_of_clock_is_refused_and_changes_nothing(first, second):
    planner = Planner(two_ways())
    planner.plan(BotState("B", enemies=[FOE], team=0, time=first), ["C"], bot="scout")
    with pytest.raises(DefiladeError, match="`time`") as refusal:
        planner.plan(BotState("D", team=0, time=second), ["F"], bot="mate")
    assert refusal.value.code == "mixed_clocks"
    assert planner.belief("scout", "foe") == ["DM-Test.X"]


def test_team_that_has_fallen_silent_may_change_its_clock(monkeypatch):
    planner, later = Planner(two_ways()), time.monotonic() + 11
    planner.plan(BotState("B", team=0), ["C"], bot="scout")
    monkeypatch.setattr(time, "monotonic", lambda: later)
    assert planner.plan(BotState("D", team=0, time=5), ["F"], bot="mate").found


def test_team_mate_whose_clock_stays_behind_is_refused():
    planner = Planner(two_ways())
    for bot, now in (("scout", 500), ("mate", 20), ("scout", 500.25)):
        planner.plan(BotState("B", team=0, time=now), ["C"], bot=bot)
    with pytest.raises(DefiladeError, match="480 s behind"):
        planner.plan(BotState("B", team=0, time=20.25), ["C"], bot="mate")


@pytest.mark.parametrize("order", ["abac", "abc"])
def test_two_team_mates_that_stay_behind_do_not_wipe_the_memory_again(order):
    planner, refused = Planner(two_ways()), []
    for beat in range(4):
        for bot in order:
            now, enemies = (100 + beat / 4, [FOE]) if bot == "a" else (3 + beat / 4, [])
            try:
                planner.plan(BotState("B", enemies=enemies, team=0, time=now), ["C"], bot=bot)
            except DefiladeError:
                refused.append(bot)
    assert refused == ["b", "c"] * 3
    assert planner.belief("a", "foe") == ["DM-Test.X"]


def test_new_matches_set_the_clocks_back_without_a_refusal():
    planner = Planner(two_ways())
    for now in (0, 300, 1, 2, 200, 0.5, 100, 3):
        for bot in ("scout", "mate"):
            assert planner.plan(BotState("B", team=0, time=now), ["C"], bot=bot).found
