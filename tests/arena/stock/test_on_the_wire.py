"""Values are from ControlConnection.ReceivedAddBot, BotDeathMatch.AddEpicBot and GBxBot."""

import pytest

from defilade.arena.ports.control_port import ControlPort
from tests.arena.wire import Table
from tests.support import arena, built_in, two_ways


def with_control():
    table = Table(built_in())
    control = table.connect(ControlPort)
    control.say("READY")
    control.lines()
    return table, control


@pytest.mark.parametrize(
    ("keys", "skill", "team"),
    [("{Skill 6.5} {Team 1}", 6.5, 1), ("{Skill 0}", 4, 0), ("{Skill 8} {Team 7}", 4, 0)],
)
def test_addbot_has_no_reply_but_join_and_a_bad_skill_is_the_servers(keys, skill, team):
    table, control = with_control()
    control.say(f"ADDBOT {{Name Gorge}} {keys}")
    (pawn,) = table.game.pawns
    assert control.lines() == [f"JOIN {{Id {pawn.id}}} {{Name Gorge}}"]
    assert pawn.id.startswith("DM-Cloisters.GBxBot")
    assert (pawn.skill, pawn.accuracy, pawn.team) == (skill, 0, team)


def test_start_location_is_for_the_first_life_and_respawn_ignores_one():
    table, control = with_control()
    spot = table.text("PathNode40")
    control.say(f"ADDBOT {{StartLocation {spot}}}")
    (pawn,) = table.game.pawns
    assert pawn.life.body.position == table.game.world.position_of("PathNode40")
    control.say(f"RESPAWN {{Id {pawn.id}}} {{StartLocation {spot}}}")
    assert pawn.life.body.position in map(table.game.world.position_of, table.game.world.starts)


def test_stock_bot_is_killed_kicked_and_respawned_by_a_restart():
    table, control = with_control()
    control.say("ADDBOT")
    (pawn,) = table.game.pawns
    control.say(f"KILL {{Id {pawn.id}}}")
    assert (pawn.life, pawn.deaths) == (None, 1)
    control.say("CONFGAME {Restart True}")
    assert (bool(pawn.life), pawn.deaths) == (True, 0)
    control.say(f"KICK {{Id {pawn.id}}}")
    table.wait(3)
    assert (table.game.pawns, table.game.lives) == ([], [])


def test_hit_is_reported_except_for_the_blow_that_kills():
    table, control = with_control()
    bot = table.join("PathNode40")
    control.say("ADDBOT {Team 1}")
    victim = table.game.pawns[1].life
    victim.protected_until = 0
    for _ in range(3):
        table.game.damage.hurt(victim, 45, bot.life, "ShockRifle")
    assert [kind for kind in bot.kinds() if kind in ("HIT", "KIL")] == ["HIT", "HIT", "KIL"]


def test_control_port_lists_stock_bots_unless_told_not_to():
    table, control = with_control()
    table.join("PathNode40")
    control.say("ADDBOT {Name Gorge}")
    table.wait(0.1)
    assert {player.name for player in control.all("PLR")} == {"RemoteBot", "Gorge"}
    control.say("STARTPLRS {UnrealBots False}")
    table.wait(0.1)
    assert {player.name for player in control.all("PLR")} == {"RemoteBot"}


def test_server_takes_at_most_32_players_and_a_far_start_is_replaced():
    table, control = with_control()
    for _ in range(40):
        control.say("ADDBOT {StartLocation 1e30,0,0}")
    table.wait(3)
    assert len(table.game.pawns) == 32
    assert table.game.lives


def test_arena_has_its_stock_bots_on_both_teams_in_every_match():
    with arena(two_ways(), rotation=[built_in()], stock_bots=3, speed=50) as server:
        first = server.game
        first.next_map = "DM-Cloisters"
        first.finish()
        while server.game is first or len(server.game.pawns) < 3:
            pass
        assert [pawn.team for pawn in server.game.pawns] == [0, 1, 0]
