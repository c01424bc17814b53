"""The public functions accept what is natural, and name an argument of the wrong type."""

from types import MappingProxyType

import numpy as np
import pytest

import defilade
from defilade import BotState, Client, Curve, DefiladeError, Planner, load_profile
from defilade.bridge.bots.roaming_bot import RoamingBot
from tests.support import drawn_map, letters, two_ways

HIDING = {"weights": {"line_of_fire": 9}}
WATCHED = BotState("A", enemies=["X"])


def test_dict_is_read_as_the_toml_of_the_same_shape(tmp_path):
    (tmp_path / "p.toml").write_text(
        "[weights]\ncover = [2, {by = 'health', points = [[20, 3], [90, 1]]}]\n"
        "[pickups]\nammo = 0.5\n[settings]\nmax_stops = 2"
    )
    points = ((20, 3), (90, 1))
    stored = load_profile(tmp_path / "p.toml")
    for curve in ({"by": "health", "points": points}, Curve("health", points)):
        given = load_profile(
            {
                "weights": MappingProxyType({"cover": (2, curve)}),
                "pickups": {"ammo": np.float32(0.5)},
                "settings": {"max_stops": 2},
            }
        )
        assert vars(given) == vars(stored) | {"name": "custom"}


def test_planner_and_client_take_a_dict_as_a_profile(service):
    assert letters(Planner(two_ways(), HIDING).plan(WATCHED, ["C"])) == "ADEFC"
    assert letters(Planner(two_ways(), "shortest").plan(WATCHED, ["C"], profile=HIDING)) == "ADEFC"
    with Client(service) as client:
        assert letters(client.plan(WATCHED, ["C"], map="DM-Test", profile=HIDING)) == "ADEFC"


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: load_profile(None), "a dict or a Profile, not None"),
        (lambda: load_profile(["balanced"]), "a dict or a Profile"),
        (lambda: load_profile("a\0.toml"), "must be a path"),
        (lambda: load_profile({"cover": 1}), "Unknown key 'cover'.*weights"),
        (lambda: load_profile({"weights": {3: 1}}), "name must be text"),
        (lambda: load_profile({"weights": {"cover": None}}), "number or a curve"),
        (lambda: defilade.analyze(None), "Each source must be a path"),
        (lambda: defilade.analyze(["a.ut2"]), "Each source must be a path"),
        (lambda: defilade.analyze("a.ut2", game_dir=3), "`game_dir` must be a path"),
        (lambda: defilade.save_map("a.tacmap", two_ways()), "`world` must be a map"),
        (lambda: defilade.save_map(two_ways(), None), "`path` must be a path"),
        (lambda: Client(5770), "`endpoint` must be text"),
        (lambda: Client("inproc://none", "2"), "`timeout` must be a number"),
        (lambda: Client("inproc://none", key=3), "`key` must be a path"),
    ],
)
def test_argument_of_the_wrong_type_is_named(call, cause):
    with pytest.raises(DefiladeError, match=cause):
        call()


@pytest.mark.parametrize(
    ("state", "options", "cause"),
    [
        ("A", {}, "`state` must be a BotState"),
        (BotState(object()), {}, "cannot carry"),
        (WATCHED, {"profile": 3}, "a dict or a Profile"),
        (WATCHED, {"seed": 2**70}, "cannot be sent"),
        (WATCHED, {"bot": "\ud800"}, "cannot be sent"),
    ],
)
def test_client_names_what_it_cannot_send(service, state, options, cause):
    with Client(service) as client, pytest.raises(DefiladeError, match=cause):
        client.plan(state, ["C"], map="DM-Test", **options)


@pytest.mark.parametrize(
    "name",
    [
        *("server", "planner", "game_dir", "control_port", "password", "team"),
        *("skill", "name", "seed", "record", "matches", "until", "match_key"),
    ],
)
def test_play_names_an_argument_of_the_wrong_type_before_it_connects(name, monkeypatch):
    monkeypatch.setattr("defilade.playing.run_bots", lambda *_: pytest.fail("It went on."))
    with pytest.raises(DefiladeError, match=f"`{name}` must be"):
        defilade.play(RoamingBot(), **{name: [1]})


def test_route_is_shown_in_one_short_line():
    planner = Planner(two_ways(), "shortest")
    shown = [repr(planner.plan(BotState("A"), [goal])) for goal in "AC"]
    assert shown == [
        "<Route found: A, 1 waypoint, 0.0 s, cost 0.0>",
        "<Route found: A > B > C, 3 waypoints, 3.0 s, cost 3.0>",
    ]
    one_way = Planner(drawn_map("ABCDE", "A>B>C>D>E"), "shortest")
    assert "found: A > B > ... > E, 5 waypoints, 2.0 s" in repr(one_way.plan(BotState("A"), ["E"]))
    assert repr(one_way.plan(BotState("E"), ["A"])) == "<Route unreachable>"
