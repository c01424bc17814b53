"""A jump spot's settings hold only for the forced links into it (JumpSpot.uc, `SpecialCost`)."""

import logging

import numpy as np
import pytest
from msgspec.structs import replace

from defilade import load_map
from defilade.offline_analysis.analysis import analyze
from defilade.offline_analysis.sources.readers.handshake import read_handshake
from defilade.offline_analysis.sources.readers.ut2.level import read_ut2
from defilade.offline_analysis.sources.sources import Sources
from defilade.planner.maps.graph import Link, Reach, Waypoint, WaypointKind
from defilade.planner.maps.links.link_rules import build_graph
from defilade.planner.maps.tacmap import write_tacmap
from tests.support import SAMPLES, needs_game, real_level, two_ways

WALK, FORCED = int(Reach.WALK), int(Reach.FORCED)


def test_ut2_bars_only_the_forced_link_into_a_translocator_spot(level, saved):
    spot = level.actor("UnrealGame.JumpSpot", "Spot", Location=(0, 0, 44), bOnlyTranslocator=True)
    level.chain(level.west, level.east, spot)
    level.link(level.west, spot, WALK)
    level.link(level.east, spot, FORCED)
    links = read_ut2(saved()).graph.all_links
    assert [link.unusable for link in links] == [None, "needs the translocator"]


def test_handshake_bars_only_the_forced_link_into_a_translocator_spot(tmp_path):
    def waypoint(name, x, flags=None):
        link = f"INGP {{Id DM-T.Spot}} {{Flags {flags}}} {{CollisionR 72}} {{CollisionH 100}}"
        links = ["SNGP", f"{link} {{OnlyTranslocator True}}", "ENGP"] if flags else []
        return [f"NAV {{Id DM-T.{name}}} {{Location {x},0,44}}", *links]

    waypoints = [
        *waypoint("West", -300, WALK),
        *waypoint("East", 300, FORCED),
        *waypoint("Spot", 0),
    ]
    path = tmp_path / "handshake.txt"
    path.write_text("\n".join(["NFO {Level DM-T}", "SNAV", *waypoints, "ENAV"]))
    links = read_handshake(path).all_links
    assert [link.unusable for link in links] == [None, "needs the translocator"]


@pytest.mark.parametrize(
    ("fall", "speed", "is_usable"),
    [(0, 505, True), (31, 515, False), (32, 640, True), (300, 650, False)],
)
def test_forced_jump_has_the_games_limit(fall, speed, is_usable):
    # JumpZ is 340. EffectiveDoubleJump gives 1.5 of it, or 1.9 to a spot 32 uu lower or more.
    waypoints = [Waypoint("A", (0, 0, fall)), Waypoint("B", (400, 0, 0))]
    graph = build_graph("DM-T", waypoints, [Link(0, 1, FORCED, launch_velocity=(300, 0, speed))])
    assert bool(graph.links) == is_usable


def test_walk_into_a_double_jump_spot_stays_a_walk():
    waypoints = [Waypoint("A", (0, 0, 0)), Waypoint("B", (400, 0, 0))]
    assert build_graph("DM-T", waypoints, [Link(0, 1, double_jump=True)]).links[0].kind == "walk"


def test_stored_map_with_a_barred_walk_opens_and_asks_to_be_analysed_again(tmp_path, caplog):
    waypoints = [Waypoint("A", (0, 0, 44)), Waypoint("B", (400, 0, 44))]
    graph = build_graph("DM-T", waypoints, [Link(0, 1), Link(1, 0)])
    walk, back = graph.all_links
    barred = replace(back, translocator_only=True, unusable="needs the translocator")
    faulty = type(graph)(graph.name, graph.waypoints, (walk, barred), (), ())
    write_tacmap(analyze(Sources(faulty, two_ways().geometry)), tmp_path / "old.tacmap")
    with caplog.at_level(logging.WARNING):
        world = load_map(tmp_path / "old.tacmap")
        load_map(SAMPLES / "map-1.tacmap")
    (warning,) = caplog.messages
    assert "old.tacmap: Analyse this map again" in warning
    assert world.travel_seconds("A", "B") == pytest.approx(400 / 440)


@needs_game
def test_every_start_on_maul_reaches_both_flags():
    world = real_level("CTF-Maul")
    starts, flags = map(world.graph.of_kind, (WaypointKind.START, WaypointKind.FLAG_BASE))
    assert len(flags) == 2
    assert np.isfinite(world.travel_table[np.ix_(starts, flags)]).all()


@needs_game
def test_magma_is_joined_but_for_jumps_that_the_games_bots_cannot_make():
    world = real_level("CTF-Magma")
    assert np.isfinite(world.travel_table).mean() == pytest.approx(0.897, abs=0.001)
    reasons = ("too high to jump", "needs the translocator")
    assert all(link.reach & FORCED for link in world.graph.all_links if link.unusable in reasons)
