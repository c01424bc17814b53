import pytest
from hypothesis import settings

from defilade.cli import main
from defilade.commands.background import running
from planner.service.handler import Handler
from planner.service.server import Server
from tests.support import built_in, two_ways

settings.register_profile("repeatable", derandomize=True, deadline=None, database=None)
settings.load_profile("repeatable")


@pytest.fixture
def own_cache(monkeypatch, tmp_path):
    """Keeps bakes and analyses out of the user's cache."""
    monkeypatch.setenv("DEFILADE_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def run(capsys):
    """Runs the command line in this process, and gives its exit code, output and errors."""

    def run(*arguments):
        with pytest.raises(SystemExit) as stopped:
            main([str(argument) for argument in arguments])
        return (stopped.value.code, *capsys.readouterr())

    return run


@pytest.fixture(scope="session")
def service():
    """The endpoint of a service with DM-Test and DM-Cloisters."""
    handler = Handler([two_ways(), built_in()])
    with (
        Server("tcp://127.0.0.1:*") as server,
        running(lambda: server.run(handler.answer), server.stop),
    ):
        yield server.endpoint
