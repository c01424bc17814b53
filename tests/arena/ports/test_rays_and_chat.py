"""What third-party bots rely on. The values are from BotConnection.uc and RemoteBot.uc."""

import logging

import pytest

from defilade.arena.ports import port as port_module
from defilade.arena.ports.control_port import ControlPort
from defilade.arena.rules.modes import Mode
from tests.arena.wire import Table
from tests.support import CELL, built_in, drawn_map


@pytest.fixture(scope="module")
def yard():
    """The wall's face is one and a half cells east of B. A pawn spawns facing east."""
    return drawn_map("A.B.#\n.....\nC....", "A-B A-C", {"C": "XWeapons.FlakCannonPickup"})


def rays(table, line):
    line.lines()
    table.wait(0.25)
    return {ray.id: ray for ray in line.all("ATR")}


def test_auto_trace_gives_the_three_default_rays_inside_the_batch(yard):
    table = Table(yard)
    line = table.join("B", "{AutoTrace True}")
    table.wait(0.05)
    assert line.kinds()[-5:] == ["ATR", "ATR", "ATR", "END", "UPD"]
    ends = {name: ray.to[:2] for name, ray in rays(table, line).items()}
    assert ends == {
        "StraightAhead": pytest.approx((2 * CELL + 250, 0), abs=1),
        "45toLeft": pytest.approx((2 * CELL + 141.4, -141.4), abs=1),
        "45toRight": pytest.approx((2 * CELL + 141.4, 141.4), abs=1),
    }


def test_a_ray_turns_with_the_body_and_tells_where_it_hits(yard):
    table = Table(yard)
    line = table.join("B")
    line.say("ADDRAY {Id far} {Direction 1,0,0} {Length 1000}")
    assert rays(table, line) == {}
    line.say("CONF {AutoTrace True}")
    ray = rays(table, line)["far"]
    assert (ray.blocked, ray.hit_normal) == (True, (-1, 0, 0))
    assert ray.hit_location[0] == pytest.approx(3.5 * CELL, abs=1)

    line.say("ROTATE {Amount 16384}")
    table.wait(1)
    ray = rays(table, line)["far"]
    assert (ray.blocked, ray.to[:2]) == (False, pytest.approx((2 * CELL, 1000), abs=1))
    line.say("REMOVERAY {Id All}")
    assert rays(table, line) == {}


def test_a_ray_meets_a_pawn_only_if_it_traces_actors(yard):
    table = Table(yard)
    line, other = table.join("A", "{AutoTrace True}"), table.join("B")
    line.say("ADDRAY {Id world} {Direction 1,0,0} {Length 500}")
    line.say("ADDRAY {Id actors} {Direction 1,0,0} {Length 500} {TraceActors True}")
    found = rays(table, line)
    assert (found["world"].blocked, found["actors"].hit_id) == (False, other.life.pawn.id)


@pytest.mark.parametrize(
    ("keys", "heard"),
    [
        ("{Global True}", [[], ["VMS"], ["VMS"]]),
        ("{TeamIndex 1}", [[], ["VMT"], []]),
        ("", [[], [], ["VMT"]]),
    ],
)
def test_chat_reaches_everyone_else_or_the_team_that_it_names(yard, keys, heard):
    table = Table(yard)
    lines = [table.join("A", f"{{Team {team}}}") for team in (1, 1, 0)]
    lines[0].say(f"MESSAGE {{Text Cover me}} {keys}")
    assert [[kind for kind in line.kinds() if kind[:2] == "VM"] for line in lines] == heard


def test_a_control_message_reaches_the_control_port_with_the_keys_that_were_given(yard):
    table = Table(yard)
    control, bot = table.connect(ControlPort), table.join("A")
    control.say("READY")
    bot.say("SENDCTRLMSG {Type TCControlServerAlive} {PS1 localhost} {PI1 3010}")
    assert control.lines()[-1] == "CTRLMSG {Type TCControlServerAlive} {PS1 localhost} {PI1 3010}"
    assert "CTRLMSG" not in bot.kinds()


def test_a_bot_that_passes_pickups_by_takes_one_on_request_and_can_throw_it(yard):
    table = Table(yard)
    line = table.join("C", "{AutoPickupOff True}")
    table.wait(0.5)
    assert "FlakCannon" not in line.life.weapons
    line.say("PICK {Id DM-Test.PickupC}")
    held = line.life.weapons["FlakCannon"]
    line.say(f"CHANGEWEAPON {{Id {held}}}")
    table.wait(1)
    line.say("THROW")
    assert f"THROWN {{Id {held}}}" in line.lines()
    assert "FlakCannon" not in line.life.weapons


def test_a_command_that_is_ignored_is_logged_once(yard, caplog, monkeypatch):
    monkeypatch.setattr(port_module, "_ignored_so_far", set())
    line = Table(yard).join("A")
    with caplog.at_level(logging.WARNING):
        line.say("PAUSE {PauseAll True}")
        line.say("PAUSE {PauseAll False}")
    assert caplog.text.count("The arena ignores PAUSE") == 1


def test_flag_bases_have_the_games_names():
    world = built_in("CTF-Bastions")
    line = Table(world, mode=Mode.CTF).connect()
    line.say("GETNAVS")
    ids = {node.id for node in line.all("NAV")}
    assert {"CTF-Bastions.xRedFlagBase0", "CTF-Bastions.xBlueFlagBase0"} <= ids
