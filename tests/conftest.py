import signal
import subprocess
import sys

import pytest
from hypothesis import settings

from defilade.cli import main
from defilade.cli.background import running
from defilade.planner.service.handler import Handler
from defilade.planner.service.server import Server
from tests.support import SAMPLES, built_in, two_ways

settings.register_profile("repeatable", derandomize=True, deadline=None, database=None)
settings.load_profile("repeatable")
# A shell starts a background job with Ctrl-C ignored, and its children would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)

WARM_UPS = (
    "defilade.Planner(defilade.load_map(sys.argv[1])).warm_up()",
    "from defilade.arena.game import warm_up; warm_up(defilade.load_map('DM-Generated-2-1'))",
)


def pytest_sessionstart(session):
    """Each kernel is compiled once here, side by side, and not by every worker."""
    if getattr(session.config.option, "numprocesses", None):
        scripts = (f"import sys, defilade; {warm_up}" for warm_up in WARM_UPS)
        commands = ([sys.executable, "-c", s, SAMPLES / "map-1.tacmap"] for s in scripts)
        for process in [subprocess.Popen(command) for command in commands]:
            process.wait()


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
