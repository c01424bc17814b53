"""A `.ut2` that lacks meshes, given with Pogamut's mesh or matrix."""

import numpy as np
import pytest

from benchmarks.common.real_levels import GAME_DIR, level_file
from benchmarks.routes import sight_agreement
from defilade import DefiladeError, analyze
from defilade.planner.maps.collision.geometry import Blocks
from tests.offline_analysis.formats import matrix_bytes, obj_text
from tests.offline_analysis.ut2_writer import FLOOR, SCREEN
from tests.support import SHARED, needs_game, needs_shared, real_file

# Cut along the other diagonal than the map's, and rounded a little.
FLOOR_HALVES = np.array([FLOOR[1:], [FLOOR[3], *FLOOR[:2]]]) + np.array([0, 0, 0.3])
LIFT = [(500, 500, 20), (600, 500, 20), (500, 600, 20)]


@pytest.fixture
def mesh(tmp_path):
    def write(triangles=(*FLOOR_HALVES, SCREEN, LIFT)):
        (tmp_path / "DM-Tiny.obj").write_text(obj_text(np.array(triangles)))
        return tmp_path / "DM-Tiny.obj"

    return write


@pytest.fixture
def lacking_its_screen(level, saved):
    level.actor("StaticMeshActor", "A", StaticMesh=level.imported("Props.Screen"))
    level.actor("Mover", "Lift", StaticMesh=level.mesh("M", [LIFT]), KeyPos_1=(0, 0, 256))
    level.actor("LavaVolume", "Lava", Brush=level.cube(50), Location=(-700, 0, 0))
    return saved()


def test_mesh_adds_only_what_the_map_lacks(lacking_its_screen, mesh):
    alone, world = analyze(lacking_its_screen), analyze(mesh(), lacking_its_screen)
    assert (alone.can_see("West", "East"), world.can_see("West", "East")) == (True, False)
    assert np.array_equal(world.geometry.triangles, [*alone.geometry.triangles, SCREEN])
    assert world.geometry.mover.tolist() == [-1, -1, 0, -1]
    assert world.hazards.volume_at((-700, 0, 10)).name == "Lava"
    assert world.warnings == ()
    assert world.origin["geometry"] == "DM-Tiny.ut2, mended with DM-Tiny.obj"


def test_map_that_lacks_nothing_takes_nothing_from_the_mesh(saved, mesh):
    world = analyze(saved(), mesh())
    assert (len(world.geometry.blocking(Blocks.SIGHT)), world.warnings) == (2, ())


def test_mesh_of_another_level_is_refused(lacking_its_screen, mesh):
    with pytest.raises(DefiladeError, match=r"lacks most of the walls.*another map"):
        analyze(lacking_its_screen, mesh(FLOOR_HALVES + 300))


def test_matrix_mends_sight_and_the_warning_says_what_is_left(lacking_its_screen, mesh, tmp_path):
    (tmp_path / "matrix").write_bytes(matrix_bytes(analyze(lacking_its_screen, mesh())))
    world = analyze(lacking_its_screen, tmp_path / "matrix")
    (warning,) = world.warnings
    assert not world.can_see("West", "East")
    assert warning.startswith("Geometry is missing from floors")
    assert "Props (not found)" in warning
    assert "matrix" not in warning


@needs_game
@needs_shared
def test_training_day_with_pogamuts_mesh_has_its_floors_and_the_engines_sight():
    files = level_file("DM-TrainingDay"), real_file("DM-TrainingDay", "*.obj")
    assert analyze(*files, game_dir=GAME_DIR).warnings == ()
    assert sight_agreement.compare(SHARED / "maps", *files).overlap >= 0.999
