"""What the engine's own matrices, and the game's own packages, have settled."""

import numpy as np
import pytest

from benchmarks.common.real_levels import GAME_DIR, level_file
from benchmarks.routes import sight_agreement
from defilade import analyze, load_map, save_map
from defilade.offline_analysis.sight.cast_sight import cast_sight
from defilade.offline_analysis.sight.raycast import CompiledCaster, EmbreeCaster
from defilade.offline_analysis.sources.readers.ut2.level import read_ut2
from defilade.offline_analysis.sources.readers.ut2.package import Package
from defilade.offline_analysis.sources.readers.ut2.shapes import mesh_shape
from defilade.planner.maps.collision.geometry import Blocks
from tests.offline_analysis.ut2_writer import FLOOR, SCREEN, Writer
from tests.support import SHARED, needs_game, needs_shared

UNDER, OVER = (10.0, 20.0, 300.0), (10.0, 20.0, 700.0)
# These levels lack meshes in the smallest copy of the game: see ../shared/maps/README.md.
LEAST_OVERLAP = {
    "CTF-Maul": 0.996,
    "DM-Antalus": 0.938,
    "DM-TrainingDay": 0.88,
    "DM-Sulphur": 0.48,
    "CTF-Magma": 0.27,
}


@pytest.fixture
def with_terrain(level, saved):
    def save(height=500, **properties):
        flat = level.height_map(np.full((4, 4), 32768))
        level.actor("TerrainInfo", "T", TerrainMap=flat, Location=(0, 0, height), **properties)
        return saved()

    return save


@pytest.fixture(params=[CompiledCaster, EmbreeCaster])
def caster_class(request):
    if request.param is EmbreeCaster:
        pytest.importorskip("embreex")
    return request.param


def test_volume_is_scaled_about_its_pivot(level, saved):
    # DM-Sulphur's matrix: 3 pairs are wrongly blocked so, and 7,422 with the pivot unscaled.
    sizes = {"PrePivot": (0, 0, 100), "DrawScale": 2.0, "DrawScale3D": (1, 3, 1)}
    level.actor("BlockingVolume", "V", Brush=level.model([SCREEN]), Location=(5, 0, 0), **sizes)
    corners = read_ut2(saved()).geometry.triangles[2].tolist()
    assert corners == [[5, -3000, -200], [5, 3000, -200], [5, 0, 1600]]


@pytest.mark.parametrize(
    ("properties", "open_side", "solid_side"),
    [
        ({}, UNDER, OVER),
        ({"TerrainScale": (-64, 64, 64)}, UNDER, OVER),
        ({"Inverted": True}, OVER, UNDER),
    ],
)
def test_terrain_stops_rays_one_way_also_in_a_stored_map(
    with_terrain, tmp_path, properties, open_side, solid_side
):
    # DM-Antalus's matrix: no pair is wrongly blocked so, and 3,541 are if both faces block.
    save_map(analyze(with_terrain(**properties)), tmp_path / "a.tacmap")
    world = load_map(tmp_path / "a.tacmap")
    assert world.is_clear(open_side, solid_side)
    assert not world.is_clear(solid_side, open_side)


def test_casters_pass_terrain_from_below_and_stop_at_what_is_beyond(
    level, with_terrain, caster_class
):
    roof = [(x, y, 900) for x, y, _ in FLOOR]
    level.actor(
        "StaticMeshActor", "Roof", StaticMesh=level.mesh("M", [roof[:3], roof[2:] + roof[:1]])
    )
    caster = caster_class(*read_ut2(with_terrain()).geometry.facing(Blocks.SIGHT))
    starts = np.array([UNDER, UNDER, OVER], np.float32)
    ways = np.array([(0, 0, 400), (0, 0, 800), (0, 0, -400)], np.float32)
    assert caster.blocked(starts, ways).tolist() == [False, True, True]
    assert caster.clear_shares(starts, ways) == pytest.approx([1, 0.75, 0.5])


def test_buried_point_sees_out_and_is_seen_but_a_hill_hides(level, saved, caster_class):
    #         /\
    # west   /  \   east
    # ______/ in \______
    hill = level.height_map([[32768, 32768, 32768 + 2048, 32768, 32768]] * 4)
    level.actor("TerrainInfo", "T", TerrainMap=hill, Location=(32, 0, 1))
    world = analyze(saved())
    points = [(-300.0, 5.0, 44.0), (0.0, 5.0, 44.0), (300.0, 5.0, 44.0)]
    expected = [[True, True, False], [True, True, True], [False, True, True]]
    assert [[world.can_see(a, b) for b in points] for a in points] == expected
    caster = caster_class(*world.geometry.facing(Blocks.SIGHT))
    bits = cast_sight(caster, np.array(points, np.float32))
    assert np.unpackbits(bits, axis=1, count=3, bitorder="little").tolist() == expected


def test_terrain_stops_pawns_from_below_too(level, with_terrain):
    level.set(level.west, Location=(10, 20, 44))
    assert analyze(with_terrain(height=200)).scores["headroom"][0] == pytest.approx(200, abs=45)


@pytest.mark.parametrize(
    ("version", "materials"),
    [
        (115, b"\x02\x00\x00\x01\x00"),  # As in DanielsMeshes.usx: a flag and a material each.
        (121, [{"EnableCollision": False}, {"EnableCollision": True}]),
        (125, [{"EnableCollision": False}, {"EnableCollision": True}]),
    ],
)
def test_mesh_of_an_old_package_is_read(level, saved, tmp_path, version, materials):
    props = Writer(version)
    props.mesh("Screen", [FLOOR[:3]] * 30 + [SCREEN], [0] * 30 + [1], Materials=materials)
    (tmp_path / "Props.usx").write_bytes(props.package())
    level.actor("StaticMeshActor", "A", StaticMesh=level.imported("Props.Screen"))
    assert np.array_equal(read_ut2(saved()).geometry.triangles[2:], [SCREEN])


@needs_game
@pytest.mark.parametrize(
    ("file", "version", "triangles"),
    [("DanielsMeshes", 115, 960), ("forest", 121, 6), ("streamlineforest", 125, 230)],
)
def test_games_old_meshes_have_as_many_triangles_as_their_sections_draw(file, version, triangles):
    package = Package(GAME_DIR / "StaticMeshes" / f"{file}.usx")
    mesh = package.export(package.of_class("StaticMesh")[0])
    assert (package.version, len(mesh_shape(mesh).for_rays)) == (version, triangles)


@needs_game
def test_every_mesh_of_the_game_is_read():
    count = 0
    for path in (GAME_DIR / "StaticMeshes").glob("*.usx"):
        package = Package(path)
        for ref in package.of_class("StaticMesh"):
            assert np.isfinite(np.concatenate(mesh_shape(package.export(ref)))).all(), path.name
            count += 1
    assert count > 2000


@needs_shared
@pytest.mark.parametrize("name", sight_agreement.LEVELS)
def test_level_hides_next_to_nothing_that_the_engine_sees(name):
    if (path := level_file(name)) is None:
        pytest.skip("needs the game's folder in DEFILADE_GAME_DIR")
    found = sight_agreement.compare(SHARED / "maps", path)
    assert found.wrongly_blocked_share < sight_agreement.MOST_WRONGLY_BLOCKED
    assert found.overlap >= LEAST_OVERLAP.get(name, 0.999)


@needs_shared
@pytest.mark.parametrize(("name", "target"), sight_agreement.MESH_TARGETS.items())
def test_pogamuts_mesh_agrees_with_the_engine(name, target):
    maps = SHARED / "maps"
    assert sight_agreement.compare(maps, sight_agreement.mesh_file(name, maps)).overlap >= target
