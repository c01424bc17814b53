"""A planner is called silent only once it has had real time to answer."""

from types import SimpleNamespace

from defilade import Client, ReferenceBot
from defilade.arena.game import Game
from defilade.arena.in_process import Match
from defilade.bridge.pilot import JoinOptions, Pilot
from defilade.bridge.routing import route_source
from defilade.planner.service.client import PollingClient
from defilade.planner.service.server import Server
from tests.support import built_in


def test_a_burst_of_batches_is_not_blamed_on_the_planner(monkeypatch, caplog):
    clock = SimpleNamespace(monotonic=lambda: 100.0)
    monkeypatch.setattr(route_source, "time", clock)
    with (
        Server("tcp://127.0.0.1:*") as silent,
        PollingClient(silent.endpoint) as routes,
        Client(silent.endpoint, timeout=0.01) as queries,
    ):
        source = route_source.RemoteRoutes(routes, queries, None, "match")
        match = Match(Game(built_in()), [Pilot(ReferenceBot(), JoinOptions("bot"), source)])
        match.play(6)
        assert "does not answer" not in caplog.text
        clock.monotonic = lambda: 101.0
        match.play(6)
        assert "does not answer" in caplog.text
