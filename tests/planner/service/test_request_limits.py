"""Each limit on a request admits its own value, and refuses one more."""

import gc

import msgpack
import pytest

from defilade import BotState, Client, DefiladeError, PlaceQuery, Planner
from defilade.planner import limits
from defilade.planner.service.handler import Handler
from tests.support import two_ways

PLAN = {"v": 1, "id": 7, "op": "plan", "position": "A", "goals": ["C"]}


def fallbacks(count):
    return {"weights": {"near": 1}, "fallback": fallbacks(count - 1) if count else None}


def curve(count):
    return {"by": "health", "points": [[x, 1] for x in range(count)]}


AT_SIZE = {
    "cannot": (64, lambda n: {"restrictions": {"cannot": ["pad"] * n}}),
    "links": (10_000, lambda n: {"restrictions": {"excluded_links": [["A", "B"]] * n}}),
    "areas": (512, lambda n: {"restrictions": {"excluded": [{"center": "X", "radius": 1}] * n}}),
    "weapon": (256, lambda n: {"state": {"weapon": "w" * n}}),
    "carried weapon": (256, lambda n: {"state": {"weapons": ["w" * n]}}),
    "enemy's weapon": (256, lambda n: {"enemies": [{"position": "X", "weapon": "w" * n}]}),
    "enemy's id": (256, lambda n: {"enemies": [{"position": "X", "id": "e" * n}]}),
    "bot": (256, lambda n: {"bot": "b" * n}),
    "match": (256, lambda n: {"bot": "b", "match": "m" * n}),
    "carried weapons": (64, lambda n: {"state": {"weapons": ["Minigun"] * n}}),
    "team": (256, lambda n: {"bot": "b", "state": {"team": "t" * n}}),
    "id": (256, lambda n: {"id": "i" * n}),
    "factors": (256, lambda n: {"profile": {"weights": {"cover": [1] * n}}}),
    "points": (2048, lambda n: {"profile": {"weights": {"cover": [curve(9), curve(n - 9)]}}}),
    "among": (5000, lambda n: {"op": "places", "query": "exit", "among": ["C"] * n}),
    "fallbacks": (15, lambda n: {"op": "places", "query": fallbacks(n)}),
}


@pytest.fixture(scope="module")
def ask():
    handler = Handler([two_ways()])

    def ask(change):
        request = PLAN | change
        if request["op"] == "places":
            del request["goals"]
        return msgpack.unpackb(handler.answer(msgpack.packb(request)))

    return ask


@pytest.mark.parametrize("name", AT_SIZE)
def test_request_is_served_at_a_limit_and_refused_past_it(ask, name):
    limit, change = AT_SIZE[name]
    assert ask(change(limit))["status"] == "found"
    error = ask(change(limit + 1))["error"]
    assert error["code"] == "too_large"
    assert f"{limit:,}" in error["message"]


@pytest.mark.parametrize("key", ["v", "op", "map", "profile", "position"])
@pytest.mark.parametrize("value", ["x" * 200_000, [1] * 200_000], ids=["text", "list"])
def test_error_does_not_repeat_a_huge_value(ask, key, value):
    assert len(ask({key: value})["error"]["message"]) < 300


def test_client_names_the_limit_for_a_message_that_the_service_would_drop(service):
    with Client(service) as client, pytest.raises(DefiladeError, match="bytes in a message"):
        client.plan(BotState("A"), ["C" * 5_000_000])


def test_query_that_runs_out_of_rays_goes_on_by_baked_sight_and_says_so(monkeypatch):
    def hidden_places():
        query = PlaceQuery({"near": 1}, {"hidden": 1})
        places = Planner(two_ways()).find_places(BotState("A", enemies=["X"]), query, count=9)
        return {spot.waypoint[-1] for spot in places.spots}, places.confirmed

    # X sees B, and walls hide the rest.
    assert hidden_places() == (set("ACDEF"), True)
    monkeypatch.setattr(limits, "RAYS", 2)
    assert hidden_places() == (set("ACDEF"), False)


def test_message_of_many_lists_sets_off_no_garbage_collection():
    handler, request = Handler([two_ways()]), msgpack.packb(PLAN | {"goals": [[]] * 200_000})
    before = gc.get_stats()[1]["collections"]
    assert b"too_large" in handler.answer(request)
    assert gc.get_stats()[1]["collections"] <= before + 1  # One may have been due.
    assert gc.isenabled()


def test_profile_of_too_many_bytes_is_refused_before_it_is_read(ask):
    error = ask({"profile": {"weights": {"cover": [[]] * 2**16}}})["error"]
    assert "bytes in a request's profile" in error["message"]
