"""A key that is misspelt or misplaced is refused, on the wire and in a saved request."""

import json

import msgpack
import pytest

from defilade.planner.service.handler import Handler
from tests.support import two_ways

PLAN = {"op": "plan", "position": "A", "goals": ["C"]}
PLACES = {"op": "places", "position": "A", "query": "cover"}


@pytest.fixture(scope="module")
def ask():
    handler = Handler([two_ways()])
    return lambda keys: msgpack.unpackb(handler.answer(msgpack.packb({"v": 1, "id": 7, **keys})))


@pytest.mark.parametrize(
    ("request_", "advice"),
    [
        (PLAN | {"state": {"helth": 10}}, "'helth' in `state`. Did you mean 'health'?"),
        (PLAN | {"health": 10}, "'health' is at the top, and belongs in `state`"),
        (PLAN | {"state": {"profile": "cautious"}}, "is in `state`, and belongs at the top"),
        (PLAN | {"state": {"radius": 9}}, "in `restrictions`"),
        (PLAN | {"enemies": [{"position": "X", "health": 5}]}, "key 'health' in `enemies[0]`"),
        (PLAN | {"enemys": []}, "Did you mean 'enemies'?"),
        (PLAN | {"enemies": [{"position": "X", "visable": True}]}, "Did you mean 'visible'?"),
        (PLAN | {"state": {"zones": [{"position": "X", "raduis": 9}]}}, "Did you mean 'radius'?"),
        (PLAN | {"restrictions": {"canot": ["jump"]}}, "Did you mean 'cannot'?"),
        (PLAN | {"restrictions": {"excluded": [{"centre": "X"}]}}, "Did you mean 'center'?"),
        (PLACES | {"query": {"weights": {}, "requires": {}}}, "Did you mean 'require'?"),
        (PLACES | {"amung": ["C"]}, "Did you mean 'among'?"),
        ({"op": "predict", "enemy": "A", "goals": ["C"], "mapp": "x"}, "Did you mean 'map'?"),
        (PLAN | {"op": "intercept", "enemy": "X", "margn": 1}, "Did you mean 'margin'?"),
        ({"op": "belief", "bot": "a", "enemy": "b", "mach": "c"}, "Did you mean 'match'?"),
        ({"op": "forget", "bot": "a", "mach": "c"}, "Did you mean 'match'?"),
        ({"op": "ping", "verbose": True}, "'verbose'"),
    ],
)
def test_unknown_key_is_refused_with_the_nearest(ask, request_, advice):
    reply = ask(request_)
    assert (reply["id"], reply["error"]["code"]) == (7, "unknown_key")
    assert advice in reply["error"]["message"]


def test_key_that_is_given_twice_must_agree(ask):
    assert ask(PLAN | {"time": 5, "state": {"time": 5}})["ok"]
    assert "`time`" in ask(PLAN | {"time": 5, "state": {"time": 9}})["error"]["message"]
    assert "`position`" in ask(PLAN | {"state": {"position": "B"}})["error"]["message"]


@pytest.mark.parametrize(
    ("change", "advice"),
    [
        ({"state": {"position": "PathNode1", "helth": 10}}, "Did you mean 'health'?"),
        ({"health": 10}, "'health' is in `request`, and belongs in `state`"),
        ({"gaols": []}, "Did you mean 'goals'?"),
    ],
)
def test_unknown_key_in_a_saved_request_is_refused(run, tmp_path, change, advice):
    call = {"state": {"position": "PathNode1"}, "goals": ["PathNode2"]} | change
    saved = {"defilade_request": 1, "map": "DM-Cloisters", "request": call}
    (tmp_path / "r.json").write_text(json.dumps(saved))
    code, _, errors = run("plan", tmp_path / "r.json")
    assert code == 2
    assert advice in " ".join(errors.split())


def test_query_for_places_takes_no_goals_but_an_empty_list(ask):
    assert ask(PLACES | {"goals": []})["ok"]
    assert "goals" in ask(PLACES | {"goals": ["C"]})["error"]["message"]
