"""`defilade match --server`, against the arena over TCP."""

import json

import pytest

import defilade
from defilade.arena.game import Game, Limits
from defilade.arena.network.peer import Peer
from defilade.arena.ports.timing import Timing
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
        code, _, errors = match(*server.options, "--pairs", 1, consents=False)
        assert (code, server.game.limits.goal_score) == (2, 1)
        assert "GoalScore from 1 to 9999. Each time, the server saves" in errors
        assert match(*server.options, "--pairs", 1, "--game-speed", 2)[0] == 0
        assert (server.game.limits.goal_score, server.game.speed) == (9999, 1)


def test_even_a_restart_needs_consent_and_nothing_is_changed_before_it(match, quick_map):
    # ControlConnection.ReceivedConfGame ends in SaveConfig, whatever its keys.
    with arena(two_ways(), rotation=[defilade.load_map(quick_map)]) as server:
        game = server.game
        code, _, errors = match(*server.options, "--opponent", "stock", consents=False)
        assert (code, game.tally["ini saves"], game.is_over, game.pawns) == (2, 0, False, [])
    assert "restart its game before each one" in errors


def test_seconds_are_counted_whole_on_a_server_whose_batches_are_far_apart(match):
    with arena(on_links(built_in()), Mode.DUEL, timing=Timing(update_ticks=4)) as server:
        code, out, _ = match(*server.options, "--json", "--pairs", 1, "--mode", "duel")
    survival, deaths = (
        json.loads(out)["measures"][name]["a"][0] for name in ("survival", "deaths")
    )
    # A match lasts 19.8 s, and the first second of each life comes before its first batch.
    assert code == 0
    assert survival * (deaths + 1) > 19.8 - 2 * (deaths + 1)


def test_gain_against_stock_bots_is_measured_and_they_are_removed_afterwards(match):
    with arena(on_links(built_in()), speed=20) as server:
        options = ("--opponent", "stock", "--opponent-skill", 7, "--skill", 2, "--pairs", 1)
        code, out, _ = match(*server.options, *options, "--json")
        assert not any(pawn.controller for pawn in server.game.pawns)
    summary = json.loads(out)
    assert (code, summary["matches"], summary["crashed"]) == (0, 4, 0)
    assert summary["verdict"].startswith("Against stock at skill 7,")
    assert summary["measures"]["deaths"]["a"][0] > 0
    assert summary["measures"]["in_view"]["b"][0] > 0


def test_stock_bots_play_each_other_on_a_server(match):
    with arena(on_links(built_in()), speed=20) as server:
        sides = ("--a-bot", "stock", "--b-bot", "stock", "--a-skill", 7, "--b-skill", 1)
        code, out, _ = match(*server.options, *sides, "--pairs", 1, "--minutes", 1, "--json")
    assert (code, json.loads(out)["wins"]) == (0, 2)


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
