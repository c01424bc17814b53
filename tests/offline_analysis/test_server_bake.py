from contextlib import contextmanager

import numpy as np
import pytest

from defilade import DefiladeError, load_map
from defilade.arena.game import Game
from defilade.arena.network.server import ArenaServer, Listening
from defilade.bridge.network.connection import Address
from defilade.bridge.network.control import ControlClient
from defilade.cli.background import running
from defilade.offline_analysis.analysis import AnalysisOptions, analyze
from defilade.offline_analysis.sources.sources import Sources
from tests.support import drawn_map, two_ways

pytestmark = pytest.mark.usefixtures("own_cache")
ROOMS = """
    A...B...C
    .##...#..
    D._.E...F
    .##..##..
    G...H...I
"""


@contextmanager
def serving(world, **listening):
    game = Game(world)
    answer, game.rays = game.tracer.answer, []
    game.tracer.answer = lambda ray, *more: (game.rays.append(ray), answer(ray, *more))[1]
    with (
        ArenaServer(game, Listening(port=0, control_port=0, **listening)) as server,
        running(server.run, server.stop),
    ):
        server.rays = game.rays
        yield server


def bake(server, stop_at=None, **options):
    def progress(stage, done, total):
        if stop_at and "server" in stage and done >= stop_at * total:
            raise KeyboardInterrupt

    with ControlClient(Address("127.0.0.1", server.control_port)) as control:
        return analyze(Sources(), progress, AnalysisOptions(**options), control)


def test_interrupted_bake_resumes_and_gives_the_sight_of_local_rays(own_cache, monkeypatch):
    monkeypatch.setattr("defilade.offline_analysis.sight.server_sight._RECHECKED", 100)
    world = drawn_map(ROOMS, "A-B-C-F-E-D-A B-E D-G-H-I-F E-H")
    with serving(world) as server:
        with pytest.raises(KeyboardInterrupt):
            bake(server, stop_at=0.6)
        before = len(server.rays)
        baked = bake(server)
        assert len(server.rays) - before < before
    np.testing.assert_equal(vars(baked.sight), vars(world.sight))
    assert baked.graph.links == world.graph.links
    assert not list(own_cache.glob("bakes/*"))


def test_waypoints_come_first_and_a_full_pass_goes_on_from_them():
    with serving(two_ways()) as server:
        short = bake(server, waypoints_only=True)
        assert len(server.rays) <= 2 * 21
        assert len(short.sight.points) == 7
        assert (short.can_see("X", "B"), short.can_see("X", "E")) == (True, False)
        np.testing.assert_equal(bake(server).sight.bits, two_ways().sight.bits)


def test_bake_does_not_resume_if_the_walls_have_changed():
    links = "A-B-C-D-E"
    with serving(drawn_map("A.B.C.D.E", links)) as server, pytest.raises(KeyboardInterrupt):
        bake(server, stop_at=0.5)
    with (
        serving(drawn_map("A.B.C.D#E", links)) as server,
        pytest.raises(DefiladeError, match="differ"),
    ):
        bake(server)


def test_command_bakes_through_a_throttled_port_with_a_password(run, tmp_path):
    with serving(two_ways(), password="pw", throttle=100) as server:
        command = ["analyze", "-o", tmp_path / "a", "--waypoints-only", "--server"]
        address = f"127.0.0.1:{server.control_port}"
        assert "wants a password" in run(*command, address)[2]
        assert "refused the password" in run(*command, address, "--password", "no")[2]
        assert "is a bot port" in run(*command, f"127.0.0.1:{server.port}")[2]
        assert run(*command, address, "--password", "pw")[0] == 0
    assert load_map(tmp_path / "a").can_see("X", "B")


def test_server_on_another_version_of_the_level_is_named():
    with (
        serving(drawn_map("A..B", "A-B")) as server,
        ControlClient(Address("127.0.0.1", server.control_port)) as control,
        pytest.raises(DefiladeError, match="another version of DM-Test, in which B has moved"),
    ):
        analyze(Sources(drawn_map("A.B", "A-B").graph), server=control)
