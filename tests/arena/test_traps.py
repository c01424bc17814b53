"""What passes against a lax mock and fails on the real server must fail here too."""

import socket
from contextlib import closing
from pathlib import Path

import pytest

from defilade.arena.game import Game, Limits
from defilade.arena.network.server import ArenaServer, Listening
from defilade.arena.ports.control_port import ControlPort
from defilade.arena.rules.modes import Mode
from defilade.bridge.gamebots.codec import decode_command
from defilade.cli.background import running
from tests.arena.wire import Table
from tests.support import SHARED, drawn_map, needs_shared, two_ways

IGNORED = {"COMBO", "GAME", "SELF"}


def test_line_feed_alone_runs_nothing_and_a_flood_delays_what_follows():
    with (
        ArenaServer(Game(two_ways()), Listening(port=0, control_port=0, throttle=20)) as server,
        running(server.run, server.stop),
        socket.create_connection(("127.0.0.1", server.port), 5) as client,
    ):
        assert client.recv(99) == b"HELLO_BOT\r\n"
        client.settimeout(0.3)
        client.sendall(b"PING\n")
        with pytest.raises(TimeoutError):
            client.recv(99)
        client.sendall(b"\r\n" + b"STOP\r\n" * 30 + b"PING\r\n")
        with pytest.raises(TimeoutError):
            client.recv(99)
        client.settimeout(30)
        assert client.recv(99).startswith(b"PONG")


def test_control_handshake_has_no_graph():
    control = Table(two_ways()).connect(ControlPort)
    control.say("READY")
    assert "NAV" not in control.kinds()


def test_true_means_blocked_and_a_bot_needs_a_body_to_ask():
    table, ray = Table(two_ways()), "FTRACE {Id r} {From 660,440,44} {To 660,880,44}"
    bodiless, alive = table.connect(), table.join("A")
    for bot in (bodiless, alive):
        bot.say(ray)
    assert (bodiless.all("FTR"), alive.lines()[-1][-13:]) == ([], "{Result True}")


def test_batches_lack_node_locations_and_have_scores_first_in_the_sixth():
    table = Table(drawn_map("A.B", "A-B", {"B": "XPickups.HealthPack"}))
    bot = table.join("A")
    table.wait(1.25)
    lines = bot.lines()
    assert "NAV {Id DM-Test.B} {Visible True} {ItemSpawned True}" in lines
    assert not any(line.startswith("PLS") for line in lines)
    table.wait(0.25)
    assert bot.kinds()[:4] == ["BEG", "PLS", "TES", "TES"]


@pytest.mark.parametrize(
    "command", ["PAUSE {PauseAll True}", "KILL {Id DM-Test.ObservedRemoteBot1}"]
)
def test_paused_or_dead_bot_hears_nothing_but_pong(command):
    table = Table(two_ways())
    bot = table.join("A", "{ManualSpawn True}")
    table.connect(ControlPort).say(command)
    bot.lines()
    table.wait(2)
    bot.say("PING")
    assert bot.kinds() == ["PONG"]


@pytest.mark.parametrize(
    ("focus", "is_hit"), [("", False), ("{FocusTarget DM-Test.ObservedRemoteBot6}", True)]
)
def test_move_without_a_focus_spoils_the_shots(focus, is_hit):
    table = Table(drawn_map("C......A.B", "A-B A-C"), mode=Mode.DUEL)
    bot, target = table.join("A"), table.join("B")
    bot.say(f"SHOOT {{Target {target.life.pawn.id}}}")
    bot.say(f"MOVE {{FirstLocation 0,0,44}} {focus}")
    table.wait(0.6)
    target.lines()
    table.wait(2.5)
    assert (bool(target.all("DAM")), bot.life.trigger) == (is_hit, 1)


def test_weapon_is_changed_by_inventory_id_and_not_by_class():
    table = Table(two_ways())
    bot = table.join("A")
    bot.say("CHANGEWEAPON {Id XWeapons.ShieldGun}")
    table.wait(0.4)
    assert bot.life.weapon == "AssaultRifle"
    bot.say(f"CHANGEWEAPON {{Id {bot.all('AIN')[0].id}}}")
    table.wait(0.4)
    assert bot.life.weapon == "ShieldGun"


def test_conf_is_ignored_before_init_and_answered_unchanged_for_a_wrong_key():
    bot = Table(two_ways()).connect()
    for line in (
        "CONF {Name a}",
        "INIT",
        "CONF {visiontime 1}",
        "CONF {VisionTime 9}",
        "CONF {VisionTime 1}",
    ):
        bot.say(line)
    assert [told.vision_time for told in bot.all("CONFCH")] == [0.25, 0.25, 0.25, 1]


def test_attacker_behind_is_not_named_and_items_have_a_narrower_view_than_players():
    table = Table(
        drawn_map("A..B\n....\n...C", "A-B-C", {"C": "XPickups.HealthPack"}), mode=Mode.DUEL
    )
    shooter, victim, _ = (table.join(place) for place in "ABC")
    shooter.say(f"SHOOT {{Target {victim.life.pawn.id}}}")
    table.wait(1)
    lines = "\n".join(victim.lines()[20:])
    assert ("DAM" in lines, "Instigator" in lines, "PLR" in lines, "INV" in lines) == (
        True,
        False,
        True,
        False,
    )


@pytest.mark.parametrize(("mode", "limit"), [(Mode.DUEL, 2), (Mode.TEAM, 120)])
def test_time_limit_is_in_minutes_or_in_seconds(mode, limit):
    bot = Table(two_ways(), mode=mode, limits=Limits(minutes=2)).connect()
    bot.say("READY")
    assert bot.all("NFO")[0].time_limit == limit


def test_reaching_a_limit_closes_the_listeners_even_in_overtime():
    game = Game(two_ways(), limits=Limits(minutes=0.0001))
    game.join("tied", 0, [])
    with ArenaServer(game, Listening(port=0, control_port=0)) as server:
        server._tick(0)
        assert not game.is_over
        with pytest.raises(ConnectionRefusedError):
            socket.create_connection(("127.0.0.1", server.port), 5)


def test_empty_match_ends_on_time_whatever_the_speed_is_set_to():
    table = Table(two_ways(), limits=Limits(minutes=0.1))
    table.wait(5.5)
    table.connect(ControlPort).say("SETGAMESPEED {Speed 0.5}")
    assert table.game.real_seconds_left == pytest.approx(1)
    table.wait(0.6)
    assert table.game.is_over


def test_getnavs_tells_which_items_are_there():
    bot = Table(drawn_map("A.B", "A-B", {"B": "XPickups.ShieldPack"})).connect()
    bot.say("GETNAVS")
    assert bot.all("NAV")[1].item_spawned is False


def test_origin_is_no_spawn_point_and_respawn_costs_a_point():
    bot = Table(two_ways()).join("C")
    bot.say("RESPAWN {StartLocation 0,0,0}")
    assert (bot.life.body.position, bot.life.pawn.score) == (two_ways().position_of("A"), -1)


def test_busy_port_may_be_replaced_by_the_next():
    with closing(socket.create_server(("127.0.0.1", 0))) as busy:
        number = busy.getsockname()[1]
        with ArenaServer(
            Game(two_ways()), Listening(port=number, control_port=0, next_free_port=True)
        ) as server:
            assert server.port > number


@needs_shared
def test_every_line_of_pogamuts_is_understood_or_documented_as_ignored():
    lines = (SHARED / "reference" / "pogamut-client-lines.txt").read_text().splitlines()
    docs = Path(__file__).parents[2].joinpath("docs", "arena.md").read_text()
    assert {line.split()[0] for line in lines if decode_command(line) is None} == IGNORED
    assert all(f"`{line.split()[0]}`" in docs for line in lines)
    for line in lines:
        table = Table(two_ways())
        bot = table.join("A")
        bot.say(line)
        table.wait(0.5)
        assert bot.lines()


@pytest.mark.parametrize(
    ("line", "check"),
    [
        ("CMOVE", lambda bot: bot.position()[0] > 300),
        ("DODGE {Direction 0.0,1.0,0.0} {Wall false}", lambda bot: bot.position()[1] > 650),
        (
            "ROTATE {Amount 32000}",
            lambda bot: bot.life.rotation.yaw == pytest.approx(32000, abs=600),
        ),
        (
            "TURNTO {Rotation 0.0,16384.0,0.0}",
            lambda bot: bot.life.rotation.yaw == pytest.approx(16384, abs=600),
        ),
        (
            "TURNTO {Rotation 0,0,0}",
            lambda bot: bot.life.rotation.yaw == pytest.approx(49152, abs=600),
        ),
        (
            "SETCROUCH {Crouch true}",
            lambda bot: bot.all("SLF")[-1].crouched and bot.life.body.pace == 0.4,
        ),
        ("SHOOT", lambda bot: bot.all("SLF")[-1].primary_ammo < 100),
        ("CHANGETEAM {Team 1}", lambda bot: bot.all("SLF")[-1].team == 1),
        (
            "GETPATH {Id p} {Target DM-Test.C}",
            lambda bot: [n.route_id[-1] for n in bot.all("IPTH")] == list("ABC"),
        ),
        ("CHECKREACH {Id r} {Target DM-Test.F}", lambda bot: not bot.all("RCH")[0].reachable),
        (
            "TRACE {Id t} {From 660,440,44} {To 660,880,44}",
            lambda bot: bot.all("TRC")[0].hit_location[1] == 550,
        ),
    ],
)
def test_command_is_obeyed(line, check):
    table = Table(two_ways())
    bot = table.join("A")
    bot.say(line)
    table.wait(1)
    assert check(bot)
