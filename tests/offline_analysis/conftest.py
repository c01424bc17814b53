import pytest

from tests.offline_analysis.ut2_writer import FLOOR, Writer


@pytest.fixture
def level():
    """Two waypoints on either side of where `SCREEN` would stand."""
    level = Writer()
    level.west = level.actor("PathNode", "West", Location=(-300, 0, 44))
    level.east = level.actor("PlayerStart", "East", Location=(300, 0, 44))
    level.chain(level.west, level.east)
    return level


@pytest.fixture
def saved(level, tmp_path):
    def save(polygons=(FLOOR,), flags=None, zones=()):
        path = tmp_path / "Maps" / "DM-Tiny.ut2"
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(level.level(level.model(list(polygons), flags, zones)))
        return path

    return save
