"""The Java client is held to the same samples, by its own SamplesTest."""

import json

import msgpack
import msgspec
import pytest

from defilade import BotState, Enemy, Restrictions, Zone
from defilade.planner.service.client import request_from
from defilade.planner.service.handler import Handler
from defilade.planner.service.wire import RouteReply
from tests.support import SAMPLES, built_in

WIRE = json.loads((SAMPLES / "wire-1.json").read_text(encoding="utf-8"))


def test_client_writes_the_sample_requests():
    state = BotState(
        (-1728, 512, 44),
        health=35,
        armor=50,
        enemies=[
            Enemy((0, 0, 44), "blue-1", "XWeapons.ShockRifle", visible=True),
            Enemy((512, -1728, 44), "blue-2", time=80.5),
        ],
        time=81.25,
        team=0,
        facing=(0, 1, 0),
        weapon="XWeapons.LinkGun",
        ammo=12,
        weapons=["XWeapons.Minigun"],
        weapon_stay=True,
        flag_game=True,
        has_flag=True,
        intent="escape",
        teammates=[(-1700, 500, 44)],
        zones=[Zone((-1500, 512, 44), 220, (-1350, 0, 0))],
        died=True,
        killed=["blue-3"],
        pickups_present=["PathNode3"],
        pickups_absent=["PathNode4"],
        pickups_taken=["PathNode5"],
        failed_links=[("PathNode1", "PathNode2")],
    )
    options = {"map": "DM-Cloisters", "bot": "rød-1", "profile": "cautious"}
    options["restrictions"] = Restrictions(excluded_links=(("PathNode2", "PathNode1"),))
    written = {
        "least": request_from(BotState("PathNode1"), "plan", goals=["PathNode2"]),
        "whole": request_from(state, "plan", goals=["PathNode40", "PathNode41"], **options),
    }
    assert msgpack.unpackb(msgspec.msgpack.encode(written)) == WIRE["requests"]


@pytest.mark.parametrize("name", WIRE["requests"])
def test_service_answers_a_sample_request_in_the_samples_form(name):
    request = msgpack.packb({"v": 1, "id": 7, **WIRE["requests"][name]})
    reply = msgpack.unpackb(Handler([built_in()]).answer(request))
    sample = WIRE["replies"]["found"]
    assert reply["status"] == "found"
    assert reply.keys() >= sample.keys()
    assert reply["steps"][0].keys() >= sample["steps"][0].keys()


@pytest.mark.parametrize("name", WIRE["replies"])
def test_client_reads_all_of_a_sample_reply(name):
    sample = WIRE["replies"][name]
    route = msgspec.msgpack.decode(msgpack.packb(sample), type=RouteReply).route()
    read = {"id": sample["id"], "ok": True, **json.loads(json.dumps(route.to_dict()))}
    assert read == dict.fromkeys(("expected_damage", "shortfall", "delay", "wait_at"), 0) | sample
