"""Bots against the arena over TCP."""

import threading
import time
from contextlib import contextmanager

import msgpack
import pytest

import defilade
from defilade.arena.game import Limits
from defilade.arena.rules.modes import Mode
from defilade.bridge.bots.reference_bot import ReferenceBot
from defilade.bridge.gamebots.commands import ChangeMap, Pause
from defilade.bridge.network.connection import Address
from defilade.bridge.network.control import ControlClient
from defilade.cli.background import running
from defilade.offline_analysis.provider import MapProvider, cached_file
from defilade.planner.service.handler import Handler
from defilade.planner.service.server import Server
from tests.offline_analysis.ut2_writer import Writer
from tests.support import arena, built_in, drawn_map, on_links, two_ways

pytestmark = pytest.mark.usefixtures("own_cache")


def wait_for(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "Timed out."
        time.sleep(0.02)


@contextmanager
def playing(server, bots, **options):
    stopping = threading.Event()
    options |= {"server": f"127.0.0.1:{server.port}", "control_port": server.control_port}
    with running(lambda: defilade.play(*bots, until=stopping.is_set, **options), stopping.set):
        yield


@contextmanager
def service(worlds, endpoint="tcp://127.0.0.1:*"):
    handler = Handler(worlds)

    def answer(request):
        server.answered += 1
        server.match_keys.add(msgpack.unpackb(request).get("match"))
        return handler.answer(request)

    with Server(endpoint) as server:
        server.answered = 0
        server.match_keys = set()
        with running(lambda: server.run(answer), server.stop):
            yield server


@pytest.mark.parametrize(("mode", "goal"), [(Mode.TEAM, 8), (Mode.CTF, 1)])
def test_six_bots_finish_a_match_through_a_restart_a_pause_and_a_map_change(mode, goal):
    worlds = [on_links(built_in()), built_in("CTF-Bastions")]
    bots = [ReferenceBot(defends=n > 3) for n in range(6)]
    with service(worlds) as first:
        endpoint = first.endpoint
    time.sleep(0.2)
    with (
        arena(worlds[0], mode, None, worlds, 15) as server,
        playing(server, bots, planner=endpoint),
    ):
        with service(worlds, endpoint) as first:
            wait_for(lambda: first.answered > 100)
        gone_at, taken = server.game.time, server.game.tally["pickups"]
        wait_for(lambda: server.game.time > gone_at + 20 and server.game.tally["pickups"] > taken)
        with service(worlds, endpoint) as again:
            with ControlClient(Address("127.0.0.1", server.control_port)) as control:
                control.send([Pause(True)])
                wait_for(lambda: server.game.is_paused)
                control.send([Pause(False), ChangeMap("CTF-Bastions")])
                wait_for(lambda: server.game.world.name == "CTF-Bastions")
            game = server.game
            wait_for(lambda: game.tally["deaths"] > 0)
            game.limits = Limits(goal)
            wait_for(lambda: game.is_over, 200)
    assert (len(game.team_scores), max(game.team_scores) >= goal) == (2, True)
    assert game.tally["pickups"] > 10
    assert again.answered > 100


def test_server_is_all_that_a_user_gives_and_the_analysis_is_cached(run, tmp_path):
    with arena(two_ways(), password="pw") as server:
        command = ["bot", *server.options, "--password", "pw", "--goals", 8]
        code, _, log = run(*command, "--record", tmp_path / "stream")
        assert (code, "through the control port" in log) == (0, True)
        assert defilade.load_map(cached_file("DM-Test")).can_see("X", "B")
        assert "Analysing" not in run(*command)[2]
    recorded = (tmp_path / "stream").read_text()
    assert ("SLF {" in recorded, "pw" in recorded) == (True, False)


def test_analysis_of_another_version_is_named_and_made_again(caplog):
    defilade.save_map(drawn_map("A.B", "A-B"), cached_file("DM-Test"))
    with arena(two_ways()) as server:
        provider = MapProvider(Address("127.0.0.1", server.control_port))
        provider.want(two_ways().graph)
        wait_for(lambda: provider.find("dm-test"))
        provider.close()
    assert "another version of DM-Test" in caplog.text
    assert provider.find("DM-Test").graph == two_ways().graph


@pytest.mark.parametrize(
    ("listening", "options", "cause"),
    [
        ({"max_players": 2}, ["--count", 2], "server is full"),
        ({"password": "pw"}, [], "Give --password"),
        ({}, ["--skill", 9], "at most 7"),
    ],
)
def test_refusal_is_named(run, listening, options, cause):
    with arena(two_ways(), **listening) as server:
        code, _, errors = run("bot", *server.options, *options)
    assert (code, cause in errors) == (2, True)


def test_doctor_passes_a_good_server_and_says_what_to_mend_on_a_bad_one(run, tmp_path):
    with arena(built_in(), password="secret") as server:
        command = ["doctor", *server.options, "--transcript", tmp_path / "log"]
        code, out, _ = run(*command, "--password", "secret")
        assert (code, out.count("ok  ")) == (0, 6)
        code, out, _ = run(*command)
    assert (code, "wants a password" in out) == (1, True)
    assert "secret" not in (tmp_path / "log").read_text()


def test_map_file_replaces_a_cached_analysis_that_has_no_geometry(tmp_path):
    level = Writer()
    level.chain(level.actor("PathNode", "A", Location=(0, 0, 44)))
    (tmp_path / "Maps").mkdir()
    path = tmp_path / "Maps" / "DM-Tiny.ut2"
    path.write_bytes(level.level(level.model([[(-99, -99, 0), (99, -99, 0), (0, 99, 0)]])))
    coarse = on_links(defilade.analyze(path))
    defilade.save_map(coarse, cached_file("DM-Tiny"))
    provider = MapProvider(Address("127.0.0.1", 1), game_folder=tmp_path)
    provider.want(coarse.graph)
    wait_for(lambda: provider.find("DM-Tiny"))
    provider.close()
    assert defilade.load_map(cached_file("DM-Tiny")).geometry is not None


@pytest.mark.parametrize(
    ("host", "options", "expected"),
    [
        ("127.0.0.1", [], "127.0.0.1:{port}"),
        ("localhost", [], "127.0.0.1:{port}"),
        ("127.0.0.1", ["--match-key", "final"], "final"),
    ],
)
def test_bots_send_their_servers_address_as_the_match_key(run, host, options, expected):
    with service([two_ways()]) as planner, arena(two_ways()) as server:
        addresses = ["--server", f"{host}:{server.port}", "--planner", planner.endpoint]
        assert run("bot", *addresses, "--count", 2, "--goals", 2, *options)[0] == 0
    assert planner.match_keys == {expected.format(port=server.port)}


class Asker(defilade.Bot):
    """Walks to C, and asks for cover there."""

    places = None
    has_ended = False

    def think(self):
        self.go_to("C")
        if self.has_arrived:
            self.places = self.find_places("cover").spots or None

    def on_end(self):
        self.has_ended = True


def play_until_asked(server, **options):
    bot = Asker()
    address = f"127.0.0.1:{server.port}"
    return bot, defilade.play(bot, server=address, until=lambda: bot.places, **options)


def test_play_takes_terms_and_weight_functions_and_returns_results():
    healths = []
    term = defilade.Term("mine", lambda world, state, threats: world.links.seconds)
    profile = defilade.Profile({"mine": lambda state: healths.append(state.health) or 1})
    with arena(two_ways()) as server:
        bot, (result,) = play_until_asked(server, maps=two_ways(), profile=profile, terms=[term])
    assert (set(healths), bot.has_ended, bot.world) == ({100}, True, two_ways())
    assert result == defilade.BotResult("Defilade-1", team=0, matches=1)


def test_bot_asks_a_service_for_places():
    with service([two_ways()]) as planner, arena(two_ways()) as server:
        bot, _ = play_until_asked(server, planner=planner.endpoint)
    assert bot.places[0].waypoint == "DM-Test.C"


def test_profile_that_the_planner_cannot_use_raises():
    unknown_term = defilade.Profile({"mine": 1})
    with service([two_ways()]) as planner, arena(two_ways()) as server:
        with pytest.raises(defilade.DefiladeError, match="Unknown term 'mine'"):
            play_until_asked(server, profile=unknown_term)
        assert server.game.pawns == []
        for profile, cause in [
            (unknown_term, "Unknown"),
            (defilade.Profile({"cover": abs}), "function"),
        ]:
            with pytest.raises(defilade.DefiladeError, match=cause):
                play_until_asked(server, profile=profile, planner=planner.endpoint)
