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

    def match(*options, source=quick_map):
        places = {"--workers", "--scheduler", "--server"}
        here = () if places & set(options) else ("--workers", 1)
        usual = ("--minutes", 0.3, "--pairs", 2, "--out", tmp_path / "out", *here)
        return run("match", source, *usual, *options)

    return match
