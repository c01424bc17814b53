import shutil

import pytest

from benchmarks.common.real_levels import GAME_DIR
from defilade import DefiladeError, analyze, load_map
from tests.offline_analysis.formats import NAVMESH, handshake_text, matrix_bytes, obj_text
from tests.offline_analysis.ut2_writer import Writer
from tests.support import SHARED, needs_game, needs_shared, two_ways

WALK = "".join(f"{t / 10} {t * 44} 440 44\n" for t in range(30))


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "my level" / "Traces").mkdir(parents=True)
    return tmp_path / "my level"


@pytest.fixture
def whole(folder):
    (folder / "handshake.txt").write_text(handshake_text(two_ways().graph))
    (folder / "matrix.bin").write_bytes(matrix_bytes(two_ways()))
    (folder / "level.OBJ").write_text(obj_text(two_ways().geometry.triangles))
    (folder / "Traces" / "game-1.dat").write_text(WALK)
    return folder


@pytest.fixture
def matrix_only(folder, saved):
    (folder / "matrix.bin").write_bytes(matrix_bytes(analyze(saved())))
    return folder


def test_folder_gives_each_of_its_files_once(whole):
    assert analyze(whole, whole / "Traces" / "game-1.dat", whole / "matrix.bin").origin == {
        "graph": "handshake.txt",
        "geometry": "level.OBJ",
        "sight": "matrix.bin",
        "traffic": "1 traces, exponent 0.5",
    }


def test_stray_files_and_its_own_outputs_change_nothing(whole, run):
    output = whole / "out.tacmap"
    assert run("analyze", whole, "-o", output)[0] == 0
    first = output.read_bytes()
    assert run("inspect", output, "--csv", whole / "scores.csv")[0] == 0
    strays = {
        "README.txt": b"Bots see NAV {Id A}\n1 2 3 4\n5 6 7 8\n",
        "changes.txt": b"v 1.0\nFirst release.\n",
        "version": b"2\n",
        "level.navmesh": NAVMESH.encode(),
        "Props.usx": Writer().package(),
        "._level.OBJ": b"\0\5\26\7",
        "empty": b"",
        "Traces/notes.txt": b"Played on Monday.",
    }
    for name, content in strays.items():
        (whole / name).write_bytes(content)
    assert run("analyze", whole, "-o", output)[0] == 0
    assert output.read_bytes() == first
    assert load_map(output).warnings == ()


@pytest.mark.parametrize(
    ("name", "cause"), [("matrix.bin", "not a whole Pogamut"), ("level.OBJ", "is empty")]
)
def test_damaged_source_is_no_stray(whole, name, cause):
    (whole / name).write_bytes((whole / name).read_bytes()[: 900 if "bin" in name else 0])
    with pytest.raises(DefiladeError, match=cause):
        analyze(whole)


def test_folder_of_several_levels_is_refused(saved):
    path = saved()
    shutil.copy(path, path.with_name("DM-Other.ut2"))
    with pytest.raises(DefiladeError, match=r"holds 2 maps, such as DM-Other\.ut2, DM-Tiny\.ut2"):
        analyze(path.parent)


def test_folder_with_no_source_is_refused(folder):
    with pytest.raises(DefiladeError, match=r"holds no \.ut2 map"):
        analyze(folder)


def test_folder_with_no_graph_takes_the_map_from_the_game(matrix_only, tmp_path):
    origin = analyze(matrix_only, game_dir=tmp_path).origin
    assert (origin["graph"], origin["sight"]) == ("DM-Tiny.ut2", "matrix.bin")


def test_folder_with_no_graph_says_what_is_lacking(matrix_only):
    with pytest.raises(DefiladeError, match=r"has no waypoints.*--game-dir with DM-Tiny\.ut2"):
        analyze(matrix_only)
    with pytest.raises(DefiladeError, match=r"has no waypoints.*no Maps/DM-Tiny\.ut2"):
        analyze(matrix_only, game_dir=matrix_only)


@needs_shared
@pytest.mark.parametrize(
    "name", sorted(path.parent.name for path in SHARED.glob("maps/*/handshake.txt"))
)
def test_real_folder_with_a_graph_has_no_warning(name):
    world = analyze(SHARED / "maps" / name)
    assert (world.name, world.warnings) == (name, ())
    assert ("traffic" in world.scores) == (SHARED / "maps" / name / "traces").is_dir()


@needs_game
@needs_shared
@pytest.mark.parametrize(
    "name", ["DM-1on1-Serpentine", "CTF-Maul", "CTF-1on1-Joust", "DM-Sulphur", "CTF-Magma"]
)
def test_real_folder_with_no_graph_fits_the_games_level(name):
    origin = analyze(SHARED / "maps" / name, game_dir=GAME_DIR).origin
    assert (origin["graph"], origin["sight"]) == (f"{name}.ut2", f"VisibilityMatrix-{name}-All.bin")
