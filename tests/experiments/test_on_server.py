"""`defilade match --server`, against the arena over TCP."""

import json

import pytest

import defilade
from arena.game import Game, Limits
from arena.peer import Peer
from arena.rules.damage import Damage
from arena.rules.modes import Mode
from bridge.gamebots.messages import Died, Pong, Restarted
from tests.support import arena, built_in, on_links, two_ways


@pytest.mark.parametrize("mode", [Mode.TEAM, Mode.EXTRACTION])
def test_matches_are_played_after_a_change_of_map(match, quick_map, mode):
    with arena(two_ways(), rotation=[defilade.load_map(quick_map)]) as server:
        code, out, errors = match(*server.options, "--json", "--pairs", 1, "--mode", mode)
    summary = json.loads(out)
    assert (code, summary["matches"], summary["crashed"]) == (0, 2, 0)
    assert f"on the server at 127.0.0.1:{server.port}" in summary["verdict"]
    assert "2 matches take about 0:0" in errors
    assert summary["measures"]["survival"]["a"][0] > 1


@pytest.mark.parametrize("stale_answers", [[], [Pong(0.0)]])
def test_bots_need_not_hear_of_a_restart_and_its_deaths_do_not_count(
    match, monkeypatch, stale_answers
):
    # In BotDeathMatch.uc, RemoteRestartGameState kills all, and GlobalSendLine tells only some.
    real_restart, real_write, held_until = Game.restart, Peer.write, {}

    def restart(game):
        for pawn in game.pawns:
            pawn.outbox += stale_answers
        real_restart(game)
        for pawn in game.pawns:
            pawn.outbox[:] = [m for m in pawn.outbox if not isinstance(m, Restarted)]
            held_until[id(pawn.outbox)] = game.time + 1

    def write_deaths_late(peer):
        outbox, held = peer.port.outbox, []
        if Died() in outbox and server.game.time < held_until.get(id(outbox), 0):
            held = outbox[outbox.index(Died()) :]
            del outbox[-len(held) :]
        real_write(peer)
        outbox += held

    monkeypatch.setattr(Game, "restart", restart)
    monkeypatch.setattr(Peer, "write", write_deaths_late)
    monkeypatch.setattr(Damage, "hurt", lambda *_, **__: None)
    with arena(on_links(built_in())) as server:
        code, out, _ = match(*server.options, "--json", "--pairs", 1, "--minutes", 0.05)
    assert (code, bool(held_until)) == (0, True)
    assert [side[0] for side in json.loads(out)["measures"]["deaths"].values()] == [0, 0]


def test_a_saved_setting_is_changed_only_with_consent(match):
    with arena(on_links(built_in()), limits=Limits(goal_score=1)) as server:
        code, _, errors = match(*server.options, "--pairs", 1)
        assert (code, server.game.limits.goal_score) == (2, 1)
        assert "GoalScore from 1 to 9999. The server saves that" in errors
        assert match(*server.options, "--pairs", 1, "--yes", "--game-speed", 2)[0] == 0
        assert (server.game.limits.goal_score, server.game.speed) == (9999, 1)


def test_a_server_of_another_game_or_without_the_map_is_refused(match):
    with arena(two_ways()) as server:
        assert "needs a server of BotCTFGame" in match(*server.options, "--mode", "ctf")[2]
        assert "Unknown server map 'DM-Cloisters'" in match(*server.options)[2]
