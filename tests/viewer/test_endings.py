"""A replay and a live page end where the match did, and say how it ended."""

import itertools
import sys
import threading

import pytest
from playwright.sync_api import expect

import defilade
from defilade.arena.game import Game, Limits
from defilade.arena.rules.modes import Mode
from defilade.cli.background import running
from defilade.viewer.recorders.game_recorder import ArenaWatcher
from defilade.viewer.server import serving
from defilade.viewer.streams import LiveStream
from tests.experiments.test_commands import PROGRAM
from tests.support import arena, built_in, needs_program, on_links
from tests.viewer.conftest import events_in

in_a_browser = needs_program("chromium", "Chromium")


def shown_score(page):
    return [int(text) for text in page.locator("#score b").all_text_contents()]


def check_ends_as_its_row(page, result):
    for row in result.rows:
        page.goto(result.replays[row["match"]].as_uri())
        expect(page.locator("#source")).to_contain_text(f"Match {row['match']}, seed {row['seed']}")
        page.locator("#time").press("End")
        expect(page.locator("#status")).to_have_text("The match is over.")
        assert shown_score(page) == [row["a_points"], row["b_points"]]


@pytest.mark.parametrize("mode", list(Mode))
def test_every_replays_last_frame_is_its_row(mode, tmp_path):
    options = {"mode": mode, "pairs": 8, "workers": 1, "progress": False, "replay": "all"}
    options |= {} if mode.is_one_sided else {"minutes": 0.6, "b_bot": "stock"}
    result = defilade.match("CTF-Bastions", out=tmp_path, **options)
    for row in result.rows:
        events = events_in(result.replays[row["match"]])
        last, end = [event for event in events if event["kind"] == "frame"][-1], events[-1]
        sides = {event["player"]: event["side"] for event in events if event["kind"] == "player"}
        deaths = [sides[event["victim"]] for event in events if event["kind"] == "kill"]
        assert [deaths.count(0), deaths.count(1)] == [row["a_deaths"], row["b_deaths"]]
        assert (end["kind"], end["time"]) == ("end", last["time"])
        if mode.is_one_sided:
            has_succeeded = "got out" in end["outcome"] or "took the post" in end["outcome"]
            assert has_succeeded == bool(row["a_points"] + row["b_points"])
        else:
            assert last["score"] == [row["a_points"], row["b_points"]]
            assert last["time"] == pytest.approx(0.6 * 66, abs=0.03)


@in_a_browser
def test_an_outside_bots_replay_ends_as_its_row(page, quick_map, short, tmp_path):
    command = [sys.executable, PROGRAM, tmp_path / "log", "plays"]
    options = short | {"mode": "duel", "out": tmp_path / "out"}
    check_ends_as_its_row(page, defilade.match(quick_map, a_command=command, **options))


@in_a_browser
@pytest.mark.parametrize("mode", [Mode.TEAM, Mode.DUEL])
def test_a_servers_replay_ends_as_its_row(page, quick_map, short, tmp_path, mode):
    with arena(on_links(built_in()), mode) as server:
        where = {"server": f"127.0.0.1:{server.port}", "control_port": server.control_port}
        options = short | {"workers": None, "mode": mode, "minutes": 1, "yes": True}
        check_ends_as_its_row(page, defilade.match(quick_map, out=tmp_path, **where, **options))


def game_to_one_point(mode, seed, watch):
    game = Game(defilade.load_map("CTF-Bastions"), mode, seed, Limits(goal_score=1))
    for team in (0, 1, 0, 1):
        game.add_stock_bot(team=team, skill=7 if team else 1)
    while not game.is_over:
        game.tick()
        watch(game)
    return game


@in_a_browser
def test_a_live_page_ends_on_the_arenas_last_state(page):
    stream = LiveStream()
    watch = ArenaWatcher(stream)
    with serving(stream, 0) as address:
        for mode, seed in itertools.product((Mode.TEAM, Mode.CTF, Mode.DUEL), range(3)):
            game = game_to_one_point(mode, seed, watch)
            page.goto(address)
            expect(page.locator("#status")).to_have_text("The match is over.")
            expect(page.locator("#live")).to_have_text("Latest")
            scores = page.locator("#players tbody td:last-child").all_text_contents()
            assert sorted(map(int, scores)) == sorted(pawn.score for pawn in game.pawns)
            assert shown_score(page) == (game.team_scores[::-1] if mode.has_teams else [])
        page.close()


@in_a_browser
def test_a_following_page_reaches_the_newest_frame_and_notices_a_hang(page):
    stream, game = LiveStream(), Game(built_in())
    watch = ArenaWatcher(stream)
    watch(game)
    with serving(stream, 0) as address:
        page.goto(address)
        expect(page.locator("#level")).to_have_text("DM-Cloisters")
        for _ in range(40):
            game.tick()
            watch(game)
        expect(page.locator("#clock")).to_have_text("0:02")
        expect(page.locator("#status")).to_contain_text("paused or stuck")
        expect(page.locator("#live")).to_have_text("Latest")
        page.close()


@in_a_browser
def test_a_bots_view_is_not_live_once_its_server_has_gone(page, caplog):
    done = threading.Event()
    with caplog.at_level("INFO", "defilade"), arena(built_in(), speed=4) as server:
        options = {"server": f"127.0.0.1:{server.port}", "view": 0, "until": done.is_set}
        with running(lambda: defilade.play(defilade.ReferenceBot(), **options), done.set):
            while not (said := [m for m in caplog.messages if m.startswith("Watch it at")]):
                done.wait(0.05)
            page.goto(said[0].split()[-1])
            expect(page.locator("#live.on")).to_have_text("Live")
            server.stop()
            expect(page.locator("#status")).to_contain_text("its server has gone")
            expect(page.locator("#live.on")).to_have_count(0)
            page.close()


@in_a_browser
def test_a_new_match_waits_for_a_paused_page_and_keeps_its_choices(page):
    stream = LiveStream()
    watch = ArenaWatcher(stream)
    game_to_one_point(Mode.TEAM, 0, watch)
    with serving(stream, 0) as address:
        page.goto(address)
        page.click("#player-1")
        page.select_option("#layer", label="Visibility")
        page.select_option("#floor", "0")
        page.fill("#time", "1")
        game_to_one_point(Mode.CTF, 0, watch)
        expect(page.locator("#status")).to_contain_text("A new match has begun")
        expect(page.locator("#source")).to_contain_text("Team deathmatch")
        expect(page.locator("#clock")).to_have_text("0:01")
        page.click("#live")
        expect(page.locator("#source")).to_contain_text("Capture the flag")
        expect(page.locator("#players .chosen")).to_contain_text("Stock-2")
        assert (page.input_value("#floor"), page.input_value("#layer")) == ("0", "0")
        page.close()


@in_a_browser
@pytest.mark.parametrize(
    ("share", "where", "text"),
    [(0.8, "#status", "cut short"), (0, "#fault", "cut short"), (-0.2, "#source", "cut short")],
)
def test_a_replay_that_was_cut_short_says_so(page, short, tmp_path, share, where, text):
    replay = defilade.match("DM-Cloisters", out=tmp_path, **short | {"minutes": 1}).replays[1]
    whole = replay.read_text(encoding="utf-8")
    data = whole.index('<script class="packed"') + 100
    end = data + round(share * (len(whole) - data if share > 0 else data))
    replay.write_text(whole[:end], encoding="utf-8")
    page.goto(replay.as_uri())
    expect(page.locator(where)).to_contain_text(text)
    with pytest.raises(defilade.DefiladeError, match=r"damaged replay|not a replay"):
        defilade.fit("DM-Cloisters", replay)


class Faulty(defilade.ReferenceBot):
    def think(self):
        super().think()
        if self.time > 3 and self.team == 1:
            raise ValueError("out of ideas")


@in_a_browser
def test_the_report_links_to_a_replay_of_a_crash(page, quick_map, short, tmp_path):
    result = defilade.match(quick_map, a_bot=Faulty, out=tmp_path, **short)
    page.goto(result.report.as_uri())
    page.click("#replays tr:has-text('Crashed') a")
    expect(page.locator("#status")).to_contain_text("ends in a crash: ValueError: out of ideas")
    assert page.get_attribute("#time", "max") == "3.25"
