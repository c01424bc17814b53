"""Which matches get a replay, and what is in one."""

import json
import random
import sys

import pytest

import defilade
from defilade import DefiladeError
from tests.experiments.test_commands import PROGRAM
from tests.support import arena, built_in, on_links
from tests.viewer.conftest import events_in


def test_recording_changes_no_result_and_tells_the_same_kills(short, tmp_path):
    options = short | {"minutes": 1, "events": True}
    recorded = defilade.match("DM-Cloisters", out=tmp_path, replay="all", **options)
    assert recorded.rows == defilade.match("DM-Cloisters", **options).rows
    for row in recorded.rows:
        replay = recorded.replays[row["match"]]
        names = {event["player"]: event["name"] for event in events_in(replay, "player")}
        kills = [(names.get(k["killer"]), names[k["victim"]]) for k in events_in(replay, "kill")]
        told = [e for e in recorded.events if e["event"] == "kill" and e["leg"] == row["leg"]]
        assert sorted(kills, key=str) == sorted(
            ((event["bot"], event["target"]) for event in told), key=str
        )
        assert events_in(replay, "frame")[-1]["score"] == [row["a_points"], row["b_points"]]
        assert events_in(replay, "shot")
    assert b"recording" not in (tmp_path / "journal.jsonl").read_bytes()


def test_any_match_is_played_again_on_request_and_the_journal_stays(quick_map, short, tmp_path):
    options = short | {"pairs": 3, "out": tmp_path, "a": "shortest", "minutes": 0.6}
    first = defilade.match(quick_map, **options)
    assert list(first.replays) == [1]
    journal = (tmp_path / "journal.jsonl").read_bytes()
    assert list(defilade.match(quick_map, replay=" 4, 6", **options).replays) == [1, 4, 6]
    lost = {row["match"] for row in first.rows if row["score"] == 0}
    assert set(defilade.match(quick_map, replay="lost", **options).replays) == {1, 4, 6} | lost
    assert lost
    assert (tmp_path / "journal.jsonl").read_bytes() == journal
    assert not defilade.match(quick_map, replay="none", **options | {"seed": 9}).replays
    assert events_in(first.replay(2, tmp_path / "two.html"), "frame")


@pytest.mark.parametrize("wish", [0, 3, "1,x", "", 1.5, ["1"]])
def test_a_match_that_is_not_there_is_refused_before_any_is_played(
    quick_map, short, tmp_path, wish
):
    with pytest.raises(DefiladeError, match="numbers from 1 to 2, or one of first, all, lost"):
        defilade.match(quick_map, out=tmp_path, replay=wish, **short)
    assert not list(tmp_path.iterdir())


def test_a_bot_that_does_not_repeat_draws_a_warning(quick_map, short, tmp_path, caplog):
    class Gambler(defilade.Bot):
        def think(self):
            if not self.is_travelling:
                self.go_to(random.SystemRandom().choice(self.pickups))

    defilade.match(quick_map, a_bot=Gambler, **short).replay(1, tmp_path / "one.html")
    assert "Match 1 went otherwise" in caplog.text


def test_every_match_of_an_outside_bot_is_recorded_with_its_routes(quick_map, short, tmp_path):
    command = [sys.executable, PROGRAM, tmp_path / "log", "plays"]
    options = short | {"mode": "duel", "out": tmp_path / "out"}
    result = defilade.match(quick_map, a_command=command, **options)
    for replay in (result.replays[1], result.replays[2]):
        (own,) = (event["player"] for event in events_in(replay, "player") if event["side"] == 0)
        assert own in {route["player"] for route in events_in(replay, "route")}
    with pytest.raises(DefiladeError, match="cannot be played again"):
        result.replay(1, tmp_path / "one.html")


def test_a_match_on_a_server_is_recorded_from_what_its_bots_are_told(quick_map, short, tmp_path):
    with arena(on_links(built_in())) as server:
        where = {"server": f"127.0.0.1:{server.port}", "control_port": server.control_port}
        result = defilade.match(
            quick_map, out=tmp_path, **where, **short | {"workers": None}, yes=True
        )
    replay = result.replays[2]
    assert events_in(replay, "match")[0]["source"] == "bots"
    assert {(p["name"][0], p["side"]) for p in events_in(replay, "player")} == {("A", 0), ("B", 1)}
    assert max(len(frame["bodies"]) for frame in events_in(replay, "frame")) == 6


def test_each_route_of_a_match_comes_again_from_the_calls_before_it(
    quick_map, short, tmp_path, run
):
    class Hider(defilade.ReferenceBot):
        def think(self):
            super().think()
            if self.enemies:
                self.find_places("cover")

    options = short | {"minutes": 1, "a": "cautious", "set": {"variety": 0.3}}
    replay = defilade.match(quick_map, a_bot=Hider, out=tmp_path, **options).replays[1]
    ids, requests = events_in(replay, "level")[0]["ids"], events_in(replay, "request")
    routes = [route for route in events_in(replay, "route") if route["waypoints"]]
    for route in routes[:: len(routes) // 8]:
        own = requests[route["request"] - 1]
        saved = {
            "defilade_request": 1,
            "map": "DM-Cloisters",
            "request": own["call"],
            "earlier": [
                r["call"] for r in requests[: own["number"] - 1] if r["team"] == own["team"]
            ],
            "profiles": {used["name"]: used["document"] for used in events_in(replay, "profile")},
        }
        (tmp_path / "request.json").write_text(json.dumps(saved))
        out = run("plan", quick_map, "--request", tmp_path / "request.json", "--json")[1]
        assert json.loads(out)["waypoints"] == [ids[index] for index in route["waypoints"]]


@pytest.mark.parametrize(
    ("changes", "options", "message"),
    [
        ({"defilade_request": 2}, [], "has format 2"),
        ({"map": "../secret.tacmap"}, [], "Give its map"),
        ({"request": {"state": {"position": "PathNode1"}, "profile": "a.toml"}}, [], "profile"),
        ({"reqest": 1}, [], "Did you mean 'request'?"),
        ({}, ["--health", "5"], "takes no --health"),
        ({"waypoints": []}, [], "The bot was given another route"),
    ],
)
def test_a_saved_request_that_does_not_fit_says_why(run, tmp_path, changes, options, message):
    call = {"state": {"position": "PathNode1"}, "goals": ["PathNode40"]}
    saved = {"defilade_request": 1, "map": "DM-Cloisters", "request": call} | changes
    (tmp_path / "request.json").write_text(json.dumps(saved), encoding="utf-16")
    assert message in run("plan", tmp_path / "request.json", *options)[2]
