import subprocess
from contextlib import ExitStack

import pytest

import defilade
from tests.support import built_in, on_links


@pytest.fixture(scope="session")
def quick_map(tmp_path_factory):
    """With no physics, so that matches are quick."""
    path = tmp_path_factory.mktemp("maps") / "cloisters.tacmap"
    defilade.save_map(on_links(built_in()), path)
    return path


@pytest.fixture
def match(run, quick_map, tmp_path):
    """Plays short matches in this process, into `tmp_path / "out"`."""

    def match(*options, source=quick_map, command="match", consents=True):
        usual = {"--minutes": 0.3, "--pairs": 2, "--out": tmp_path / "out", "--workers": 1}
        if {"--scheduler", "--server"} & set(options):
            del usual["--workers"]
        if "--server" in options and consents:
            options = (*options, "--yes")
        rest = (word for item in usual.items() if item[0] not in options for word in item)
        return run(command, source, *rest, *options)

    return match


@pytest.fixture
def short():
    """The options for a few short matches in this process."""
    return {"pairs": 1, "minutes": 0.2, "workers": 1, "progress": False}


@pytest.fixture
def start_process():
    """Starts a command in a group of its own. One that hangs is ended with its test."""
    with ExitStack() as stack:

        def start(command, **options):
            process = subprocess.Popen(command, start_new_session=True, text=True, **options)
            stack.enter_context(process)
            stack.callback(process.kill)
            return process

        yield start
