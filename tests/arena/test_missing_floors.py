"""A level whose floors are missing is played on its links, and the user is told."""

import html
import json
from dataclasses import replace

import numpy as np
import pytest

import defilade
from benchmarks.common.real_levels import REAL_LEVELS
from defilade.arena.bodies.link_walker import LinkWalker
from defilade.arena.bodies.physical_body import PhysicalBody
from defilade.arena.game import Game
from defilade.arena.missing_floors import missing_floors
from defilade.arena.network.server import ArenaServer
from defilade.planner.maps.collision.geometry import Geometry
from defilade.planner.maps.graph import Link, Reach, Waypoint, WaypointKind
from tests.support import arena, bare_map, built_in, needs_game, needs_shared, on_links, real_level

PACKAGES = "Geometry is missing. Packages: <Floors> (not found)."


def walkway(floored, floorless, kind=WaypointKind.PATH, reach=Reach.WALK):
    """A row of waypoints, whose floor ends at x = 0."""
    waypoints = [Waypoint(f"On{n}", (-100.0 * n, 0, 44)) for n in range(floored, 0, -1)]
    waypoints += [Waypoint(f"Off{n}", (100.0 * n, 0, 44), kind) for n in range(1, floorless + 1)]
    links = []
    for end in range(1, len(waypoints)):
        flags = int(Reach.WALK if end < floored else reach)
        links += [Link(end - 1, end, flags), Link(end, end - 1, flags)]
    floor = Geometry.of([[[0, -500, 0], [0, 500, 0], [-20_000, 0, 0]]])
    return bare_map(waypoints, links, [floor])


def body_in(world):
    game = Game(world)
    return game.spawn(game.join("Bot", 0, [])).body


@pytest.fixture
def holed_map(tmp_path):
    """DM-Cloisters with only its upright surfaces."""
    triangles = built_in().geometry.triangles
    walls = Geometry.of(triangles[np.ptp(triangles[:, :, 2], axis=1) > 0])
    world = replace(built_in(), geometry=walls, warnings=("Something else.", PACKAGES))
    defilade.save_map(world, tmp_path / "holed.tacmap")
    return tmp_path / "holed.tacmap"


def test_a_level_whose_floors_are_missing_is_played_on_its_links():
    world = walkway(floored=7, floorless=3)
    assert isinstance(body_in(world), LinkWalker)
    assert missing_floors(world).waypoints == ["Off1", "Off2", "Off3"]
    assert "3 of its 10 waypoints have no floor: Off1, Off2, Off3." in missing_floors(world).notice


@pytest.mark.parametrize(("floored", "floorless"), [(4, 2), (76, 4)])
def test_a_few_stray_waypoints_do_not_cost_a_level_its_physics(floored, floorless):
    assert isinstance(body_in(walkway(floored, floorless)), PhysicalBody)


@pytest.mark.parametrize(
    "in_the_air",
    [
        {"kind": WaypointKind.ITEM},
        {"kind": WaypointKind.JUMP_SPOT},
        {"kind": WaypointKind.LIFT_CENTER},
        {"reach": Reach.FLY},
    ],
)
def test_what_may_hang_in_the_air_is_no_missing_floor(in_the_air):
    assert missing_floors(walkway(5, 5, **in_the_air)) is None


def test_a_map_with_no_geometry_has_nothing_to_be_told():
    assert missing_floors(on_links(walkway(5, 5))) is None


def test_sight_is_doubted_only_if_it_was_cast_through_the_holes():
    by_rays = walkway(5, 5)
    by_matrix = replace(by_rays, origin={"sight": "VisibilityMatrix-DM-Test-All.bin"})
    assert "Sight was cast" in missing_floors(by_rays).notice
    assert "Sight was cast" not in missing_floors(by_matrix).notice


def test_match_says_so_on_the_terminal_in_json_and_in_the_report(run, holed_map, tmp_path):
    command = ["match", holed_map, "--pairs", 1, "--minutes", 0.5, "--workers", 1]
    command += ["--out", tmp_path]
    _, out, errors = run(*command)
    summary = json.loads(run(*command, "--json")[1])
    (missing,) = summary["without_physics"]
    notice, page = missing["notice"], (tmp_path / "report.html").read_text()
    assert notice.startswith("DM-Cloisters is played without physics")
    assert (PACKAGES in notice, "Something else" in notice) == (True, False)
    assert (notice in out, notice in errors, notice in html.unescape(page)) == (True, True, True)
    assert "<Floors>" not in page
    assert ", ".join(missing["waypoints"]) in page
    assert summary["measures"]["survival"]["a"][0] > 5, "They fell."


def test_tune_says_so_of_a_map_that_it_only_tuned_on(run, holed_map, tmp_path):
    command = ["tune", holed_map, "CTF-Bastions", "-o", tmp_path / "p.toml", "--mode", "duel"]
    command += ["--minutes", 0.05, "--budget", 24, "--test-pairs", 1, "--workers", 1]
    _, out, errors = run(*command)
    for text in (out, errors, (tmp_path / "p-tuning" / "report.html").read_text()):
        assert "DM-Cloisters is played without physics" in text
        assert "CTF-Bastions is played without physics" not in text


def test_arena_says_so_of_every_map_in_its_turn(run, holed_map, monkeypatch):
    monkeypatch.setattr(ArenaServer, "run", lambda server: None)
    errors = run("arena", "CTF-Bastions", holed_map, "--port", 0, "--control-port", 0)[2]
    assert errors.count("is played without physics") == 1
    assert PACKAGES in errors


def test_a_match_on_a_server_has_the_floors_of_that_server(run, holed_map, tmp_path):
    command = ["match", holed_map, "--pairs", 1, "--minutes", 0.05, "--out", tmp_path, "--json"]
    with arena(on_links(built_in())) as server:
        _, out, errors = run(*command, *server.options, "--yes")
    assert (json.loads(out)["without_physics"], "physics" in errors) == ([], False)


# Which levels are playable is stated in ../shared/maps/README.md.
@needs_game
@needs_shared
@pytest.mark.parametrize("name", [*REAL_LEVELS, "DM-TrainingDay", "DM-Gael"])
def test_a_playable_stock_level_keeps_its_physics(name):
    assert isinstance(body_in(real_level(name)), PhysicalBody)


@needs_game
@pytest.mark.parametrize(
    ("name", "package"), [("DM-Sulphur", "AbaddonHardware"), ("CTF-Magma", "SC_Volcano_M")]
)
def test_a_stock_level_that_lacks_its_floors_names_their_package(name, package):
    world = real_level(name)
    if not any(package in warning for warning in world.warnings):
        pytest.skip(f"needs a game's folder without {package}")
    assert isinstance(body_in(world), LinkWalker)
    assert package in missing_floors(world).notice
