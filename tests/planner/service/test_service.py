import subprocess
import sys
import time

import msgpack
import numpy as np
import pytest
import zmq
from hypothesis import given
from hypothesis import strategies as st

from defilade import (
    Area,
    BotState,
    Client,
    DefiladeError,
    Enemy,
    PlaceQuery,
    Planner,
    Profile,
    Restrictions,
    Zone,
)
from defilade.cli.background import running
from defilade.planner.service.handler import Handler
from defilade.planner.service.server import Server
from tests.support import built_in, letters, two_ways

PLAN = {"v": 1, "id": 7, "op": "plan", "position": [0, 440, 44], "goals": ["C"], "map": "DM-Test"}


@pytest.fixture(scope="module")
def ask():
    handler = Handler([two_ways()])
    return lambda request: msgpack.unpackb(
        handler.answer(request if isinstance(request, bytes) else msgpack.packb(request))
    )


@pytest.mark.parametrize("kind", [zmq.REQ, zmq.DEALER])
def test_documented_request_works_from_a_bare_socket(service, kind):
    request = PLAN | {
        "bot": "red-1",
        "time": 81.25,
        "profile": "cautious",
        "state": {"health": 35, "armor": 0},
        "enemies": [{"id": "blue-2", "position": [660, 0, 44]}],
    }
    with zmq.Context.instance().socket(kind) as socket:
        socket.rcvtimeo = 10_000
        socket.connect(service)
        socket.send(msgpack.packb(request))
        reply = msgpack.unpackb(socket.recv())
    assert (reply["id"], reply["ok"], reply["status"]) == (7, True, "found")
    assert reply["waypoints"] == [f"DM-Test.{name}" for name in "ADEFC"]
    assert reply["steps"][0] == {"position": [0, 440, 44], "move": "walk", "hints": {}}
    assert (reply["length"], reply["seconds"]) == pytest.approx((2200, 5))


@pytest.mark.parametrize(
    ("change", "code"),
    [
        ({"v": 2}, "unsupported_version"),
        ({"op": "dance"}, "unknown_op"),
        ({"goals": ["Z"]}, "unknown_waypoint"),
        ({"goals": []}, "no_goals"),
        ({"map": "DM-Other"}, "unknown_map"),
        ({"profile": "configs/profiles/cautious.toml"}, "unknown_profile"),
        ({"profile": {"weights": {"covers": 1}}}, "unknown_term"),
        ({"position": [1, 2]}, "bad_position"),
        ({"position": 7}, "bad_request"),
        ({"position": [1, 2, float("inf")]}, "bad_position"),
        ({"position": [9000, 0, 0]}, "off_map"),
        ({"state": {"health": float("nan")}}, "bad_value"),
        ({"enemies": [{"position": "A"}] * 65}, "too_large"),
    ],
)
def test_bad_request_gets_a_named_error_with_its_id(ask, change, code):
    reply = ask(PLAN | change)
    assert (reply["id"], reply["ok"], reply["error"]["code"]) == (7, False, code)
    assert ask(PLAN)["ok"]


ANYTHING = st.recursive(
    st.none()
    | st.booleans()
    | st.integers(-(2**63), 2**64 - 1)
    | st.floats()
    | st.text(max_size=5),
    lambda inner: (
        st.lists(inner, max_size=4)
        | st.dictionaries(st.sampled_from(["health", "position", "weights", "cover", "id"]), inner)
    ),
)


@given(st.sampled_from([*PLAN, "state", "enemies", "profile", "time", "bot"]), ANYTHING)
def test_no_value_in_any_field_is_an_internal_error(ask, key, value):
    assert ask(PLAN | {key: value}).get("error", {}).get("code") != "internal_error"


@pytest.mark.parametrize("data", [b"", b"\xc1", b"hello", b"\x81\xa1x" + b"\x91" * 100_000])
def test_bytes_that_are_no_request_get_an_error(ask, data):
    assert ask(data)["error"]["code"] in ("bad_encoding", "bad_request")


def test_client_gets_the_route_that_the_planner_gives(service):
    state = BotState(np.array([0, 0, 44]), health=30, enemies=["PathNode3"])
    with Client(service) as client:
        assert client.ping()["maps"] == ["DM-Test", "DM-Cloisters"]
        route = client.plan(state, ["PathNode1"], map="dm-cloisters")
        with pytest.raises(DefiladeError, match="Give `map`"):
            client.plan(state, ["PathNode1"])
    assert route == Planner(built_in()).plan(state, ["PathNode1"])


def test_client_may_bring_its_own_profile(service):
    with Client(service) as client:
        state, profile = BotState("A", enemies=["X"]), Profile({"line_of_fire": 9})
        assert letters(client.plan(state, ["C"], map="DM-Test", profile=profile)) == "ADEFC"


def test_client_times_out_drops_the_late_reply_and_recovers_after_a_restart():
    handler = Handler([two_ways()])
    with Server("tcp://127.0.0.1:*") as first:
        client = Client(first.endpoint, timeout=0.3)
        with pytest.raises(DefiladeError, match="No answer"):
            client.plan(BotState("A"), ["B"])
        client.timeout = 10
        with running(lambda: first.run(handler.answer), first.stop):
            assert letters(client.plan(BotState("A"), ["C"])) == "ABC"
    time.sleep(0.2)  # ZeroMQ frees the port in the background.
    with (
        client,
        Server(first.endpoint) as again,
        running(lambda: again.run(handler.answer), again.stop),
    ):
        assert letters(client.plan(BotState("A"), ["D"])) == "AD"


def test_client_with_no_server_does_not_hang_the_process_at_exit():
    with Server("tcp://127.0.0.1:*") as gone:
        program = (
            f"import defilade\nclient = defilade.Client({gone.endpoint!r}, 0.1)\nclient.ping()"
        )
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, timeout=60)
    assert b"No answer" in done.stderr


def test_busy_port_is_named(service):
    with pytest.raises(DefiladeError, match="Is a service running"):
        Server(service)


def test_every_planner_call_gives_the_same_over_the_wire(service):
    local, rules = (
        Planner(built_in()),
        Restrictions(cannot=("lift",), excluded=(Area("PathNode9", 99),)),
    )
    state = BotState(
        (0, 30, 44),
        40,
        enemies=[Enemy("PathNode61", "foe", "Minigun", time=98)],
        time=100,
        weapon="XWeapons.AssaultRifle",
        teammates=["PathNode69"],
        zones=[Zone((260, 260, 44), 220, (0, 900, 0))],
        pickups_taken=["HealthPack4"],
        failed_links=[("PathNode69", "InventorySpot12")],
    )
    query = PlaceQuery({"near": 1}, {"hidden": 1}, fallback=PlaceQuery({"near": 1}))
    calls = [
        ("plan", (state, ["PathNode1"]), {"bot": "twin", "restrictions": rules, "explain": True}),
        ("belief", ("twin", "foe"), {}),
        ("find_places", (state, "firing"), {"target": "PathNode61", "count": 2}),
        ("find_places", (state, query), {}),
        ("predict", ("PathNode61", ["PathNode1"]), {}),
        ("intercept", (state, "PathNode1", ["PathNode68"]), {}),
    ]
    with Client(service) as client:
        for name, arguments, options in calls:
            expected = getattr(local, name)(*arguments, **options)
            assert expected
            assert getattr(client, name)(*arguments, **options, map="DM-Cloisters") == expected
        client.forget("twin")
        assert client.belief("twin", "foe", map="DM-Cloisters") == []
        with pytest.raises(DefiladeError, match="Did you mean 'explain'"):
            client.plan(state, ["PathNode1"], explains=True)


@given(st.sampled_from(BotState.__struct_fields__), ANYTHING)
def test_no_value_in_the_state_is_an_internal_error(ask, key, value):
    reply = ask(PLAN | {"bot": "fuzzed", "state": {key: value}})
    assert reply.get("error", {}).get("code") != "internal_error"


def test_two_matches_on_one_map_share_no_memory(service):
    def tell(bot, match, enemies=()):
        state = BotState("A", enemies=enemies, time=5, team=0)
        client.plan(state, ["C"], map="DM-Test", bot=bot, match=match)

    def belief(bot, match):
        return client.belief(bot, "sniper", map="DM-Test", match=match)

    with Client(service) as client:
        tell("scout", "one", [Enemy("X", "sniper")])
        for match in ("one", "two", None):
            tell("mate", match)
        assert [belief("mate", match) for match in ("one", "two", None)] == [["DM-Test.X"], [], []]
        state = BotState("A", enemies=[Enemy("F", "sniper")], time=5, team=0)
        client.find_places(state, "cover", map="DM-Test", bot="mate", match="two")
        client.forget("mate", match="one")
        assert [belief("mate", match) for match in ("one", "two")] == [[], ["DM-Test.F"]]
