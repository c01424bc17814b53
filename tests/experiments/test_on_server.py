"""`defilade match --server`, against the arena over TCP."""

import json

import pytest

import defilade
from defilade.arena.game import Game, Limits
from defilade.arena.network.peer import Peer
from defilade.arena.rules.combat.damage import Damage
from defilade.arena.rules.modes import Mode
from defilade.bridge.gamebots.messages import Died, Pong, Restarted
from tests.support import ROOT, arena, built_in, on_links, two_ways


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


FAULTY = """
import threading, defilade
class Blocked(defilade.Bot):
    def think(self):
        threading.Event().wait()
class Lost(defilade.Bot):
    def think(self):
        self.go_to("Nowhere")
"""


def test_a_users_bot_plays_and_its_events_are_listed(match, tmp_path):
    options = ("--a-bot", ROOT / "examples" / "collector.py", "--events", "--pairs", 1)
    with arena(on_links(built_in())) as server:
        code, out, _ = match(*server.options, *options)
    assert (code, "Collector" in out.splitlines()[0]) == (0, True)
    assert ",pickup,a,A-" in (tmp_path / "out" / "events.csv").read_text()


@pytest.mark.parametrize(("name", "cause"), [("Blocked", "within 1 s"), ("Lost", "'Nowhere'")])
def test_a_faulty_bot_ends_its_match_and_leaves_the_server(match, tmp_path, name, cause):
    (tmp_path / "faulty.py").write_text(FAULTY)
    options = ("--b-bot", f"{tmp_path / 'faulty.py'}:{name}", "--think-seconds", 1, "--pairs", 1)
    with arena(on_links(built_in())) as server:
        code, _, errors = match(*server.options, *options, "--mode", "team")
        assert len(server.game.pawns) <= 6, "The first match's bots are still there."
    assert (code, cause in errors, "faulty.py" in errors) == (2, True, True)
    assert (tmp_path / "out" / "journal.jsonl").read_text().count('"crash"') == 2


def test_the_bot_command_plays_a_users_file(run, tmp_path, quick_map):
    (tmp_path / "mine.py").write_text(
        "import defilade\nclass Talker(defilade.Bot):\n"
        "    def think(self):\n        print('health', self.health)\n"
        "        raise KeyboardInterrupt"
    )
    with arena(on_links(built_in())) as server:
        code, out, _ = run(
            "bot", "--bot", tmp_path / "mine.py", "--map", quick_map, *server.options
        )
    assert (code, out) == (0, "health 100\n")


def test_a_server_with_other_players_on_it_is_refused(match):
    with arena(on_links(built_in())) as server:
        server.game.join("Gorge", 0, [])
        code, _, errors = match(*server.options, "--pairs", 1)
    assert (code, "has other players on it: 'Gorge'" in errors) == (2, True)
