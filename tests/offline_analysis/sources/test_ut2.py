from collections import Counter
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from defilade import DefiladeError, analyze, load_map
from defilade.offline_analysis.sources.readers.handshake import read_handshake
from defilade.offline_analysis.sources.readers.ut2.cursor import Cursor
from defilade.offline_analysis.sources.readers.ut2.level import read_ut2
from defilade.planner.maps.collision.geometry import Blocks
from tests.offline_analysis.ut2_writer import FLOOR, SCREEN, Rotator, Writer, compact
from tests.support import needs_shared, real_file

ROUGHINERY = "DM-1on1-Roughinery-FPS"


def beyond_the_floor(path):
    geometry = read_ut2(path).geometry
    return geometry.triangles[2:], geometry.blocks[2:].tolist()


@pytest.mark.parametrize(
    ("data", "value"), [(b"\x7c\x04", 316), (b"\x81", -1), (b"\x40\x80\x01", 8192)]
)
def test_compact_integers(data, value):
    assert (Cursor(data).compact(), compact(value)) == (value, data)


@pytest.mark.parametrize(("flags", "is_seen"), [(0, False), (0x08, True), (0x01, False)])
def test_bsp_blocks_sight_unless_it_is_not_solid(saved, flags, is_seen):
    world = analyze(saved([FLOOR, SCREEN], [0, flags]))
    assert (world.name, world.can_see("West", "East")) == ("DM-Tiny", is_seen)


@pytest.mark.parametrize(("flags", "sky"), [(0x80, 1), (0, 0)])
def test_backdrop_overhead_is_open_sky(saved, flags, sky):
    world = analyze(saved([FLOOR, [(x, y, 300) for x, y, _ in FLOOR]], [0, flags]))
    assert world.scores["open_sky"].tolist() == [sky, sky]


def test_mesh_is_placed_as_in_the_formats_example(level, saved):
    mesh = level.mesh("Pipe", [[(-18.135, -371.917, -31.75), (0, 0, 0), (0, 0, 1)]])
    turned = {"Location": (-1312, 192, -480), "Rotation": Rotator((0, -16384, -16384))}
    level.actor("StaticMeshActor", "A", StaticMesh=mesh, **turned)
    assert beyond_the_floor(saved())[0][0, 0] == pytest.approx(
        (-1280.25, 210.14, -851.92), abs=0.01
    )


def test_mesh_is_pivoted_then_scaled_then_pitched(level, saved):
    mesh = level.mesh("Pipe", [[(11, 0, 0), (1, 0, 0), (1, 1, 0)]])
    sizes = {"PrePivot": (1, 0, 0), "DrawScale": 2.0, "DrawScale3D": (3, 1, 1)}
    level.actor("StaticMeshActor", "A", StaticMesh=mesh, Rotation=Rotator((16384, 0, 0)), **sizes)
    assert beyond_the_floor(saved())[0][0, 0] == pytest.approx((0, 0, 60), abs=1e-4)


@pytest.mark.parametrize(
    ("class_name", "properties", "blocks"),
    [
        ("StaticMeshActor", {}, [Blocks.ALL]),
        ("StaticMeshActor", {"bCollideActors": False}, []),
        ("StaticMeshActor", {"bBlockActors": False}, [Blocks.SIGHT | Blocks.SHOTS]),
        ("StaticMeshActor", {"bUseCylinderCollision": True}, [Blocks.ALL] * 48),
        ("BlockingVolume", {}, [Blocks.PAWNS]),
        ("HitScanBlockingVolume", {}, [Blocks.SHOTS | Blocks.PAWNS]),
        ("BlockingVolume", {"bClassBlocker": True}, []),
        ("WaterVolume", {}, []),
        ("Brush", {}, []),
        ("Mover", {"DrawType": b"\x03"}, [Blocks.ALL]),
    ],
)
def test_what_each_class_blocks(level, saved, class_name, properties, blocks):
    shapes = {"StaticMesh": level.mesh("M", [SCREEN]), "Brush": level.model([SCREEN])}
    level.actor(class_name, "A", **shapes, **properties)
    assert beyond_the_floor(saved())[1] == blocks


def test_pawns_meet_the_collision_model_and_rays_the_sections_that_collide(level, saved):
    materials = [{"EnableCollision": True}, {"EnableCollision": False}]
    mesh = level.mesh("M", [SCREEN] * 3, [0, 1, 1], level.model([FLOOR]), Materials=materials)
    level.actor("StaticMeshActor", "A", StaticMesh=mesh)
    assert beyond_the_floor(saved())[1] == [3, 4, 4]


def test_terrain_has_its_heights_holes_and_turned_edges(level, saved):
    texture = level.height_map([[32768, 32768, 32768], [32768, 33024, 32768]])
    bitmaps = {"QuadVisibilityBitmap": [0b10], "EdgeTurnBitmap": [0b10]}
    level.actor("TerrainInfo", "T", TerrainMap=texture, Location=(0, 0, 10), **bitmaps)
    first, second = (set(map(tuple, corners)) for corners in beyond_the_floor(saved())[0].tolist())
    assert first & second == {(-32, 0, 74), (32, -64, 10)}
    assert first ^ second == {(-32, -64, 10), (32, 0, 10)}


@pytest.mark.parametrize("folder", ["StaticMeshes", "Maps", "elsewhere/staticmeshes"])
def test_mesh_in_another_package_is_found(level, saved, tmp_path, folder):
    props = Writer()
    props.mesh("Screen", [FLOOR[:3]])
    props.mesh("Screen", [SCREEN], outer=props.add("Package", "Walls"))
    level.actor("StaticMeshActor", "A", StaticMesh=level.imported("Props.walls.Screen"))
    path = saved()
    (tmp_path / folder).mkdir(parents=True, exist_ok=True)
    (tmp_path / folder / "props.USX").write_bytes(props.package())
    world = analyze(path, game_dir=tmp_path / "elsewhere" if "/" in folder else None)
    assert (world.can_see("West", "East"), world.warnings) == (False, ())


def test_missing_package_is_named_and_the_warning_stays_in_the_file(level, saved, run, tmp_path):
    for name in "AB":
        level.actor("StaticMeshActor", name, StaticMesh=level.imported("Props.Screen"))
    assert (
        "Props (not found), actors affected: 2" in run("analyze", saved(), "-o", tmp_path / "a")[2]
    )
    assert "Props (not found)" in load_map(tmp_path / "a").warnings[0]


def test_what_cannot_be_known_is_warned_of(level, saved):
    level.actor("Mod.Crate", "C", StaticMesh=level.mesh("M", [SCREEN]))
    level.actor("TerrainInfo", "T", TerrainMap=level.add("Texture", "Bytes"))
    level.chain(
        level.west, level.actor("InventorySpot", "S", myPickupBase=level.actor("Mod.B", "B"))
    )
    read = read_ut2(saved())
    crate, item = read.warnings
    assert "height map Bytes is unreadable" in read.missing_packages
    assert (crate[-13:], item[-8:]) == ("not solid: 1.", "name: 1.")


def test_special_waypoints_and_a_mods_classes(level, saved):
    lift = level.actor("Mod.Elevator", "Lift", KeyPos_1=(0, 0, 256), MoveTime=2.0)
    base = level.actor("XGame.xWeaponBase", "Base", WeaponType=level.imported("XWeapons.Minigun"))
    nodes = [
        level.actor("XGame.UTJumpPad", "Pad", JumpVelocity=(1, 2, 900), JumpTarget=level.east),
        level.actor("Teleporter", "In"),
        level.actor("Mod.FancyTeleporter", "Out"),
        level.actor("XGame.xBlueFlagBase", "Flag"),
        level.actor("Mod.Platform", "Center", MyLift=lift, LiftOffset=(0, 0, 50)),
        level.actor("InventorySpot", "Spot", myPickupBase=base),
        level.actor("Mod.OutdoorPathNode", "Road"),
    ]
    level.chain(level.west, level.east, *nodes)
    level.link(nodes[0], level.east, 256)
    level.link(nodes[1], nodes[2], 32)
    level.set(
        nodes[3], UpstreamPaths_2=level.link(level.west, nodes[3], 256), NeededJump_2=(0, 0, 400)
    )
    graph = read_ut2(saved()).graph
    kinds = "path start jump_pad teleporter teleporter flag_base lift_center item path"
    assert [waypoint.kind for waypoint in graph.waypoints] == kinds.split()
    assert [link.kind for link in graph.links] == ["jump", "pad", "teleport"]
    assert (graph.waypoints[2].launch_velocity, graph.waypoints[5].team) == ((1, 2, 900), 1)
    assert (graph.movers[0].travel, graph.movers[0].move_seconds) == ((0, 0, 256), 2)
    (gun,) = graph.pickups
    assert (gun.type, gun.position, gun.amount) == ("XWeapons.MinigunPickup", (0, 0, 50), 150)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda data: data[:-40], "damaged or cut short"),
        (lambda data: data[:20], "damaged or cut short"),
        (lambda data: data[:4] + b"\x45" + data[5:], "another Unreal game"),
        (lambda _: Writer().package(), "not a map"),
    ],
)
def test_bad_map_is_refused_and_the_old_output_kept(saved, run, tmp_path, change, cause):
    path, output = saved(), tmp_path / "old.tacmap"
    path.write_bytes(change(path.read_bytes()))
    output.write_text("old")
    code, _, errors = run("analyze", path, "-o", output, "--force")
    assert (code, cause in errors, output.read_text()) == (2, True, "old")


@settings(max_examples=400)
@given(st.lists(st.tuples(st.floats(0, 0.999), st.integers(0, 255)), min_size=1, max_size=3))
def test_damaged_map_is_read_or_refused_and_never_crashes(tmp_path_factory, changes):
    level = Writer()
    node = level.actor("PathNode", "A", Location=(0, 0, 44))
    level.chain(node, other := level.actor("JumpSpot", "B"))
    level.link(node, other)
    level.actor("StaticMeshActor", "M", StaticMesh=level.mesh("M", [SCREEN]), DrawScale=2.0)
    level.actor("TerrainInfo", "T", TerrainMap=level.height_map([[1, 2], [3, 4]]))
    level.actor("Gameplay.LavaVolume", "V", Brush=level.cube(9), DrawScale=2.0, DamagePerSec=1.0)
    data = bytearray(level.level(level.model([FLOOR])))
    for where, value in changes:
        data[int(where * len(data))] = value
    path = tmp_path_factory.getbasetemp() / "damaged.ut2"
    path.write_bytes(data)
    with suppress(DefiladeError):
        assert np.isfinite(read_ut2(path).geometry.triangles).all()


@needs_shared
def test_roughinery_has_the_known_counts_and_the_graph_of_its_handshake():
    graph, geometry, warnings, *_ = read_ut2(real_file(ROUGHINERY, "*.ut2"))
    told = read_handshake(real_file(ROUGHINERY, "handshake.txt"))
    assert (graph.waypoints, graph.all_links) == (told.waypoints, told.all_links)
    assert set(graph.pickups) == set(told.pickups)
    assert graph.movers == (replace(told.movers[0], travel=(0, 0, 496)),)
    assert (len(graph.waypoints), len(graph.pickups), warnings) == (189, 50, [])
    assert Counter(link.reach for link in graph.all_links) == {1: 585, 9: 242, 32: 6, 256: 1}
    assert len(geometry.blocking(Blocks.SIGHT, movers=False)) == 7444 + 77_522
    assert len(geometry.blocking(Blocks.SIGHT)) == 7444 + 77_522 + 164


@needs_shared
def test_ray_in_a_far_triangles_plane_does_not_hit_it():
    world = analyze(real_file(ROUGHINERY, "*.ut2"))
    assert world.scores["wall_distance"][world.locate("PathNode121")[1]] == pytest.approx(128)


@needs_shared
def test_map_with_one_waypoint_and_absent_packages_is_analysed():
    world = analyze(real_file("DM-shadow", "*.ut2"))
    assert len(world.waypoint_ids) == 1
    assert "cp_wasteland_mesh" in world.warnings[0]
