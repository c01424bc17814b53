import json
from dataclasses import replace

import numpy as np
import pytest

from benchmarks.common.real_levels import GAME_DIR, STOCK_LEVELS, level_file
from defilade import DefiladeError, analyze, load_map, save_map
from defilade.bridge.network.connection import Address
from defilade.offline_analysis.provider import MapProvider, cached_file
from defilade.offline_analysis.sources.readers.ut2.level import live_actors, read_ut2
from defilade.offline_analysis.sources.readers.ut2.model import Model
from defilade.offline_analysis.sources.readers.ut2.package import Package
from defilade.offline_analysis.sources.readers.ut2.placement import place_brush
from defilade.planner.maps.collision.hazards import Hazards
from tests.offline_analysis.ut2_writer import FLOOR, SCREEN, Ref, Rotator
from tests.planner.maps.test_tacmap import with_member
from tests.support import SAMPLES, needs_game

CENTER = (0, 0, 0)


@pytest.fixture
def lava_map(level, saved, tmp_path):
    level.actor("Gameplay.LavaVolume", "Lava", Brush=level.cube(100), Location=(-300, 0, -90))
    level.set(level.info, KillZ=-500.0)
    world = analyze(saved())
    save_map(world, tmp_path / "a.tacmap")
    return world, tmp_path / "a.tacmap"


# The defaultproperties of each class's script.
@pytest.mark.parametrize(
    ("class_name", "hurts", "damage", "damage_type", "is_water", "friction"),
    [
        ("PhysicsVolume", False, 0, None, False, 0.3),
        ("Gameplay.WaterVolume", False, 0, None, True, 2.4),
        ("Gameplay.LavaVolume", True, 40, "Engine.FellLava", False, 4),
        ("XGame.xFallingVolume", True, 100, "Engine.Fell", False, 0.3),
        ("Gameplay.PressureVolume", False, 0, "Gameplay.Depressurized", False, 0.3),
        ("UnrealGame.ConvoyPhysicsVolume", True, 0, None, False, 0.3),
        ("Mod.HotLavaVolume", True, 40, "Engine.FellLava", False, 4),
    ],
)
def test_volume_has_its_classs_defaults(
    level, saved, class_name, hurts, damage, damage_type, is_water, friction
):
    level.actor(class_name, "V", Brush=level.cube(100))
    volume = read_ut2(saved()).hazards.volume_at(CENTER)
    assert (volume.name, volume.hurts, volume.damage_per_second) == ("V", hurts, damage)
    assert (volume.damage_type, volume.is_water) == (damage_type, is_water)
    assert (volume.fluid_friction, volume.gravity) == (friction, (0, 0, -950))


def test_stored_properties_override_the_defaults(level, saved):
    burns = {"DamageType": level.imported("Gameplay.Burned"), "DamagePerSec": 7.0}
    level.actor("Mod.Fire", "Fire", Brush=level.cube(100), bPainCausing=True, **burns)
    level.actor("LavaVolume", "Cold", Brush=level.cube(9), bPainCausing=False, DamageType=Ref(0))
    level.actor("DefaultPhysicsVolume", "Air", Gravity=(0, 0, -300))
    hazards = read_ut2(saved()).hazards
    fire, cold = hazards.volumes
    assert (fire.hurts, fire.damage_per_second, fire.damage_type) == (True, 7, "Gameplay.Burned")
    assert (cold.hurts, cold.damage_type) == (False, None)
    assert hazards.volume_at((0, 0, 500)).gravity == (0, 0, -300)


@pytest.mark.parametrize(
    ("class_name", "properties"),
    [
        ("Volume", {}),
        ("BlockingVolume", {}),
        ("LavaVolume", {"bCollideActors": False}),
        ("LavaVolume", {"DrawScale": 0.0}),
    ],
)
def test_what_is_no_physics_volume_is_left_out(level, saved, class_name, properties):
    level.actor(class_name, "V", Brush=level.cube(100), **properties)
    assert read_ut2(saved()).hazards.volumes == ()


def test_shape_is_exact_when_it_is_mirrored_stretched_and_turned(level, saved):
    # A bar 400 long and 100 wide, along the diagonal from (1000, 0).
    bar = {"DrawScale3D": (-4, 1, 1), "Rotation": Rotator((0, 8192, 0)), "PrePivot": (50, 0, 0)}
    level.actor("WaterVolume", "V", Brush=level.cube(50), Location=(1000, 0, 0), **bar)
    (volume,) = read_ut2(saved()).hazards.volumes
    inside = [(1005, 5, 0), (1280, 280, 49), (1100, 165, 0)]
    outside = [(995, -5, 0), (1286, 286, 0), (1100, 175, 0), (1100, 100, 51)]
    assert [volume.contains(point) for point in inside + outside] == [True] * 3 + [False] * 4
    # This point is 70.7 uu from the bar's axis, so 20.7 from its side.
    assert [volume.touches((1100, 200, 0), radius, 44) for radius in (20, 21)] == [False, True]


def test_priority_picks_the_volume_but_every_touched_one_hurts(level, saved):
    # PhysicsVolume: `Priority` settles overlaps, and pain goes by `TouchingActors`.
    level.actor("LavaVolume", "Lava", Brush=level.cube(100))
    level.actor("WaterVolume", "Water", Brush=level.cube(50), Priority=1)
    hazards = read_ut2(saved()).hazards
    names = [hazards.volume_at((0, 0, z)).name for z in (0, 70, 140)]
    assert names == ["Water", "Lava", "DefaultPhysicsVolume0"]
    touched = [len(hazards.pain_volumes_touching((0, 0, z), 25, 44)) for z in (0, 143, 145)]
    assert touched == [1, 1, 0]


def test_each_zone_has_its_own_kill_z(level, saved):
    # East of the screen is the pit. The west has no ZoneInfo, so the LevelInfo stands in.
    pit = level.actor("ZoneInfo", "Pit", KillZ=200.0, KillZType=b"\x01")
    hazards = read_ut2(saved([SCREEN, FLOOR], zones=[pit, 0])).hazards
    assert hazards.kill_z_above((5, 0, 199)).damage_type == "Engine.FellLava"  # Pawn.FellOutOfWorld
    assert not hazards.kill_z_above((5, 0, 201))
    assert not hazards.kill_z_above((-5, 0, -9_999))
    assert hazards.kill_z_above((-5, 0, -10_001)).damage_type == "Engine.Fell"  # ZoneInfo's default


def test_soft_kill_z_gives_2000_uu_of_grace_in_the_air(level, saved):
    # ZoneInfo.bSoftKillZ, and PhysicsVolume.CausePainTo.
    level.set(level.info, KillZ=0.0, bSoftKillZ=True)
    level.actor("LavaVolume", "Lava", Brush=level.cube(9), Region={"Zone": level.info})
    hazards = read_ut2(saved()).hazards
    assert hazards.kill_z_above((0, 0, -1))
    assert not hazards.kill_z_above((0, 0, -1999), is_on_ground=False)
    assert hazards.kill_z_above((0, 0, -2001), is_on_ground=False)
    assert hazards.volumes[0].spares_the_airborne


def test_hazards_survive_a_tacmap_and_inspect_reports_them(lava_map, run):
    world, path = lava_map
    assert load_map(path).hazards == world.hazards
    lines = [" ".join(line.split()) for line in run("inspect", path)[1].splitlines()]
    assert "Lava 40 damage a second waypoints in it: 1" in lines
    assert "KillZ, by zone -500 waypoints below it: 0" in lines
    (lava,) = json.loads(run("inspect", path, "--json")[1])["hazards"]["volumes"]
    assert (lava["low"], lava["waypoints"]) == ([-400, -100, -190], ["West"])


def test_file_of_the_first_release_has_none(run):
    hazards = load_map(SAMPLES / "map-1.tacmap").hazards
    assert (hazards.is_known, hazards.kill_z_above((0, 0, -1e6))) == (False, None)
    assert "KillZ: not known" in run("inspect", SAMPLES / "map-1.tacmap")[1]


def test_cached_analysis_without_them_is_made_again_from_the_map(lava_map, tmp_path, own_cache):
    world, _ = lava_map
    save_map(replace(world, hazards=Hazards()), cached_file(world.name))
    provider = MapProvider(Address("127.0.0.1", 0), game_folder=tmp_path)
    provider._provide(world.graph)
    assert provider.find(world.name).hazards == world.hazards


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"zones": {"root": 3}}, "damaged"),
        ({"zones": {"root": -9}}, "damaged"),
        ({"zones": {"root": 0, "splits": [[0, 0, 1, 0, 0, -1]]}}, "damaged"),
        ({"zones": {"root": 1, "splits": [[0, 0, 1, 0, -1, -1], [0, 0, 1, 0, 0, 0]]}}, "damaged"),
        ({"kill_zs": [{"height": None}]}, "damaged"),
        ({"volumes": [{"name": "V"}] * 1001}, "Too many physics volumes"),
    ],
)
def test_tampered_hazards_are_refused(lava_map, tmp_path, change, cause):
    def tampered(text):
        manifest = json.loads(text)
        return json.dumps(manifest | {"hazards": manifest["hazards"] | change})

    with pytest.raises(DefiladeError, match=cause):
        load_map(with_member(lava_map[1], tmp_path / "b.tacmap", "tacmap.json", tampered))


@pytest.mark.parametrize("properties", [{"DamagePerSec": np.nan}, {"Location": (np.inf, 0, 0)}])
def test_impossible_volume_is_refused(level, saved, properties):
    level.actor("LavaVolume", "V", Brush=level.cube(9), **properties)
    with pytest.raises(DefiladeError, match="damaged"):
        read_ut2(saved())


@needs_game
@pytest.mark.parametrize("name", STOCK_LEVELS)
def test_each_waypoint_and_light_has_the_kill_z_of_the_zone_that_the_engine_stored(name):
    graph, _, _, hazards, *_ = read_ut2(level_file(name), GAME_DIR)
    actors, _ = live_actors(package := Package(level_file(name)))
    for actor in actors:
        if actor.class_name in ("pathnode", "jumpspot", "playerstart", "light"):
            zone = package.export(actor.properties.nested("Region").ref("Zone"))
            label = hazards.zones.label_at(actor.properties.vector("Location"))
            assert hazards.kill_zs[label].height == zone.properties.number("KillZ", -10_000)
    assert not any(hazards.kill_z_above(waypoint.position) for waypoint in graph.waypoints)


@needs_game
def test_magmas_concave_lava_holds_the_points_that_its_faces_enclose():
    hazards = read_ut2(level_file("CTF-Magma"), GAME_DIR).hazards
    actors = {actor.name: actor for actor in live_actors(Package(level_file("CTF-Magma")))[0]}
    assert sorted(v.damage_per_second for v in hazards.volumes) == [0, 30, 30, 30, 30, 40, 40, 50]
    for volume in hazards.volumes:
        actor = actors[volume.name]
        faces = place_brush(Model(actor.follow("Brush")).shape().triangles, actor.properties)
        points = np.random.default_rng(0).uniform(volume.low, volume.high, (300, 3))
        enclosed = [abs(winding_number(faces, point)) > 0.5 for point in points]
        assert [volume.contains(point) for point in points] == enclosed


def winding_number(triangles, point):
    """By Van Oosterom and Strackee's solid angle of a triangle."""
    rays = triangles - point
    a, b, c = np.moveaxis(rays / np.linalg.norm(rays, axis=2, keepdims=True), 1, 0)
    below = 1 + (a * b + b * c + c * a).sum(axis=1)
    return np.arctan2((a * np.cross(b, c)).sum(axis=1), below).sum() / (2 * np.pi)
