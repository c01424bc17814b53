"""A warning is true, and its advice is something that the user has not done yet."""

import numpy as np
import pytest

from benchmarks.common.real_levels import ROUGHINERY, STOCK_LEVELS
from defilade import DefiladeError, analyze, save_map
from defilade.bridge.network.connection import Address
from defilade.offline_analysis.inspection.faults import geometry_faults
from defilade.offline_analysis.provider import MapProvider, cached_file
from tests.offline_analysis.formats import NAVMESH
from tests.offline_analysis.ut2_writer import SCREEN, Writer
from tests.support import needs_game, needs_shared, real_level


@pytest.fixture
def lacking_props(level, saved):
    level.actor("StaticMeshActor", "A", StaticMesh=level.imported("Props.Screen"))
    return saved()


def put(path, content=b""):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)
    return path


@pytest.mark.parametrize(("version", "count"), [(125, 1), (126, 0), (127, 0), (128, 0), (129, 1)])
def test_versions_of_the_stock_levels_are_not_warned_of(level, saved, version, count):
    level.version = version  # Maul is of version 126, Magma of 127 and Roughinery of 128.
    assert len(analyze(saved()).warnings) == count


def test_game_dir_is_asked_for_if_the_game_was_not_found(lacking_props):
    (warning,) = analyze(lacking_props).warnings
    assert warning.startswith("Geometry is missing")
    assert "Give --game-dir" in warning


@pytest.mark.parametrize(
    ("file", "is_given", "advice"),
    [
        ("game/StaticMeshes/Other.usx", True, "Copy those not found"),
        ("StaticMeshes/Other.usx", False, "Copy those not found"),
        ("game/readme.txt", True, "has no StaticMeshes"),
        ("Maps/Props.usx", False, "Props (unreadable)"),
    ],
)
def test_game_dir_is_not_asked_for_when_it_would_not_help(
    lacking_props, tmp_path, file, is_given, advice
):
    put(tmp_path / file, b"junk")
    (warning,) = analyze(lacking_props, game_dir=tmp_path / "game" if is_given else None).warnings
    assert advice in warning
    assert "--game-dir" not in warning


@pytest.mark.parametrize("is_copied", [False, True])
def test_bot_analyses_a_cached_level_again_only_once_its_package_is_copied(
    lacking_props, tmp_path, own_cache, caplog, is_copied
):
    lacking = analyze(lacking_props)
    save_map(lacking, cached_file(lacking.name))
    if is_copied:
        props = Writer()
        props.mesh("Screen", [SCREEN], [0])
        put(tmp_path / "StaticMeshes" / "Props.usx", props.package())
    provider = MapProvider(Address("127.0.0.1", 0), game_folder=tmp_path)
    with caplog.at_level("INFO", "defilade"):
        provider._provide(lacking.graph)
    assert ("Analysing" in caplog.text) is is_copied
    triangles = provider.find(lacking.name).geometry.triangles
    assert len(triangles) == len(lacking.geometry.triangles) + is_copied


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (NAVMESH.encode(), "is a Pogamut navigation mesh"),
        (NAVMESH.replace("\n", "\r\n").encode("utf-16"), "is a Pogamut navigation mesh"),
        # Pogamut's NavMeshCache serialises the processed mesh.
        (b"\xac\xed\x00\x05sr\x00\x07NavMesh" + bytes(300), "not Pogamut's visibility matrix"),
        (b"PK\x03\x04\x14\x00\x00\x00\x08\nv 1\n", "is not a .ut2 map"),
    ],
)
def test_whole_file_of_another_kind_is_not_called_cut_short(saved, tmp_path, content, cause):
    with pytest.raises(DefiladeError, match=cause):
        analyze(saved(), put(tmp_path / "other", content))


@pytest.mark.parametrize(("x", "floorless"), [(1020, []), (1030, ["West"])])
def test_waypoint_has_a_floor_while_a_pawns_rim_is_over_it(level, saved, x, floorless):
    level.set(level.west, Location=(x, 0, 44))  # The floor ends at 999. xPawn's radius is 25.
    assert geometry_faults(analyze(saved()))["no_floor"] == floorless


@pytest.mark.parametrize(("reach", "floorless"), [(2, []), (4, []), (64, []), (1, ["West"])])
def test_waypoint_for_flying_swimming_or_climbing_needs_no_floor(level, saved, reach, floorless):
    level.set(level.west, Location=(-300, 0, 500))
    level.link(level.west, level.east, reach)  # ReachSpec's R_FLY, R_SWIM, R_LADDER and R_WALK.
    assert geometry_faults(analyze(saved()))["no_floor"] == floorless


def test_waypoint_in_water_needs_no_floor(level, saved):
    level.set(level.west, Location=(-300, 0, 500))
    level.actor("WaterVolume", "Pool", Brush=level.cube(100), Location=(-300, 0, 500))
    assert analyze(saved()).warnings == ()


@pytest.mark.parametrize(("rise", "through_walls"), [(40, []), (400, ["West>East"])])
def test_walk_over_a_hill_is_through_no_wall(level, saved, rise, through_walls):
    heights = 32768 + 4 * rise * np.array([0, 1, 2, 3, 4, 3, 2, 1, 0])  # `rise` uu in each 64.
    hill = level.height_map([heights] * 4)
    level.actor("TerrainInfo", "T", TerrainMap=hill, Location=(32, 10, 0))
    level.link(level.west, level.east)
    world = analyze(saved())
    assert not world.can_see("West", "East")
    assert geometry_faults(world)["through_walls"] == through_walls


@needs_game
@pytest.mark.parametrize("name", STOCK_LEVELS)
def test_stock_level_is_warned_only_of_what_absent_packages_cause(name):
    warnings = real_level(name).warnings
    assert all(w.startswith(("Geometry is missing", "Waypoints with no floor")) for w in warnings)
    assert not any("--game-dir" in w or "unreadable" in w or "walls" in w for w in warnings)
    # The other four stand on catwalks and rock that only the large packages hold.
    if name in ("DM-1on1-Serpentine", "CTF-Maul", "CTF-1on1-Joust", "DM-Gael"):
        assert geometry_faults(real_level(name))["no_floor"] == []


@needs_shared
def test_roughinery_has_no_warning():
    assert real_level(ROUGHINERY).warnings == ()
