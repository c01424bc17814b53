"""Expected values are from DeathMatch.RatePlayerStart, unless a test says."""

from dataclasses import replace

import pytest
from msgspec import structs

from defilade.arena.ports.control_port import ControlPort
from defilade.arena.rules.modes import Mode
from defilade.arena.rules.spawning import Onlooker, rate_start
from defilade.planner.maps.graph import WaypointKind
from tests.arena.wire import Table
from tests.support import drawn_map, needs_game, on_links, real_level


def with_starts(drawing, links, teams, bases=""):
    """`teams` gives each start's team by its letter. `bases` names the red base, then the blue."""
    world = drawn_map(drawing, links)
    roles = {name: {"kind": WaypointKind.START, "team": team} for name, team in teams.items()}
    roles |= {name: {"kind": WaypointKind.FLAG_BASE, "team": t} for t, name in enumerate(bases)}
    waypoints = tuple(structs.replace(w, **roles.get(w.name, {})) for w in world.graph.waypoints)
    return replace(world, graph=replace(world.graph, waypoints=waypoints))


def enter(table, team=0):
    line = table.connect()
    line.say(f"INIT {{Team {team}}}")
    return line


def standing_at(table, line):
    world = table.game.world
    return line.life and world.graph.waypoints[world.locate(line.life.body.position)[1]].name


@pytest.mark.parametrize(
    ("onlookers", "was_last_used", "has_two_players", "rating"),
    [
        ([], False, False, 1500),
        ([], True, False, -10_000),
        ([(1000, True), (2500, True)], False, False, 1500 - 9000 - 7500),
        ([(1000, False), (3000, True)], False, False, 1500),
        ([(1000, True)], False, True, 1500 - 9000),
        ([(1000, False)], False, True, 1500 + 2000),
        ([(4000, True)], False, True, 1500 + 8000 - 10_000),
    ],
)
def test_start_is_rated_as_the_game_rates_it(onlookers, was_last_used, has_two_players, rating):
    settings = {"was_last_used": was_last_used, "has_two_players": has_two_players}
    assert rate_start([Onlooker(*o) for o in onlookers], 0.5, **settings) == rating


@pytest.mark.parametrize("form", [lambda world: world, on_links], ids=["rays", "links"])
def test_hidden_start_beats_a_farther_one_in_sight(form):
    world = form(with_starts("A#X.....B", "X-B A>X", {"A": 0, "B": 0}))
    for seed in range(10):
        table = Table(world, mode=Mode.DUEL, seed=seed)
        table.join("X")
        assert standing_at(table, enter(table)) == "A"


def test_start_is_not_used_twice_running():
    table = Table(with_starts("A.B", "A-B", {"A": 0, "B": 0}))
    bot, used = enter(table), ""
    for _ in range(6):
        used += standing_at(table, bot)
        bot.say("RESPAWN")
    assert used in ("ABABAB", "BABABA")


def test_pawn_with_no_free_start_tries_again_each_second():
    # BotDeathMatch.SpawnPawn fails on a taken start, and RemoteBot's state Dead sleeps for 1 s.
    table = Table(with_starts("A.B.C", "A-B-C", {"A": 0, "B": 0}), mode=Mode.DUEL)
    first, second, third = (enter(table) for _ in range(3))
    table.wait(0.1)
    assert {standing_at(table, first), standing_at(table, second)} == {"A", "B"}
    vacated = standing_at(table, first)
    first.say("DISCONNECT")
    table.wait(0.8)
    assert "SPW" not in third.kinds()
    table.wait(0.3)
    assert standing_at(table, third) == vacated


def test_map_with_no_starts_gives_each_pawn_its_own_waypoint():
    table = Table(drawn_map("A.B", "A-B"))
    assert [standing_at(table, enter(table)) for _ in range(3)] == ["A", "B", None]


@pytest.mark.parametrize(("mode", "used"), [(Mode.CTF, {"B"}), (Mode.TEAM, {"A", "B"})])
def test_only_flag_games_keep_a_team_to_its_marked_starts(mode, used):
    # CopyTeamGame.RatePlayerStart and bSpawnInTeamArea. Red's start is beside the blue base.
    table = Table(with_starts("RA..BU", "R-A-B-U", {"A": 1, "B": 0}, bases="RU"), mode=mode)
    bot, starts = enter(table, team=0), set()
    for _ in range(4):
        starts.add(standing_at(table, bot))
        bot.say("RESPAWN")
    assert starts == used


@needs_game
def test_full_server_on_joust_shares_no_start_and_keeps_to_team_starts():
    world = real_level("CTF-1on1-Joust")
    table = Table(world, mode=Mode.CTF)
    for number in range(16):
        enter(table, number % 2)
    starts = [world.graph.waypoints[i] for i in world.graph.of_kind(WaypointKind.START)]
    taken = [(life.body.position, life.pawn.team) for life in table.game.lives]
    assert sorted(taken) == sorted((start.position, start.team) for start in starts)


def test_restart_is_told_to_joined_bots_and_ready_controls_and_respawns_everyone():
    # BotDeathMatch.GlobalSendLine needs the state `monitoring`. BotConnection enters it at INIT,
    # and stays in it while the bot is dead. RemoteBot.RespawnPlayer kills only a living bot.
    table = Table(with_starts("A.B.C", "A-B-C", dict.fromkeys("ABC", 0)))
    alive, dead, unjoined = enter(table), table.connect(), table.connect()
    dead.say("INIT {ManualSpawn True}")
    unjoined.say("READY")
    ready, unready = table.connect(ControlPort), table.connect(ControlPort)
    ready.say("READY")
    lines = (alive, dead, unjoined, ready, unready)
    for line in lines:
        line.lines()
    unready.say("CONFGAME {Restart True}")
    told = [" ".join(k for k in line.kinds() if k not in ("AIN", "IPK", "CWP")) for line in lines]
    assert told == [
        "GAMERESTART DIE SPW GAMERESTART",
        "GAMERESTART KIL SPW GAMERESTART",
        "",
        "GAMERESTART GAMERESTART",
        "",
    ]
    assert [(pawn.score, pawn.deaths) for pawn in table.game.pawns] == [(0, 0)] * 2
