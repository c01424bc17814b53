"""Straight walks that the analysis adds. Most tests use this zig-zag on a bare floor:

.B.D.F.
A.C.E.G
"""

import json
import math
import random
import zipfile
from dataclasses import replace
from functools import cache
from itertools import combinations, pairwise

import msgpack
import numpy as np
import pytest

import defilade
from benchmarks.routes.follower_trips import make_trip
from defilade import BotState, Client, DefiladeError, Planner
from defilade.arena.ports.level_export import waypoint_block
from defilade.bridge.gamebots.codec import encode_message
from defilade.offline_analysis.analysis import AnalysisOptions, analyze
from defilade.offline_analysis.generator.level_builder import LevelBuilder, Pen
from defilade.offline_analysis.inspection.summary import summarize
from defilade.offline_analysis.sources.readers.visibility_matrix import VisibilityMatrix
from defilade.offline_analysis.sources.sources import Sources
from defilade.planner import limits
from defilade.planner.maps.collision.bsp import BspTree, leaf
from defilade.planner.maps.collision.geometry import Geometry
from defilade.planner.maps.collision.hazards import INSIDE, Hazards, KillZ, Volume
from defilade.planner.maps.graph import Link, Mover, Reach, Waypoint, WaypointKind
from defilade.planner.maps.links.link_rules import build_graph
from defilade.planner.maps.tacmap import decode_tacmap, encode_tacmap
from defilade.planner.service.handler import Handler
from tests.arena.wire import Table
from tests.planner.maps.test_tacmap import with_member
from tests.support import built_in, letters

FLOOR = ((-2000, 4000), (-2000, 2000), (-32, 0))
ZIG_ZAG = [Waypoint(name, (300.0 * i, 300.0 * (i % 2), 44.0)) for i, name in enumerate("ABCDEFG")]
ON_THE_WAY = (300.0, 0.0, 44.0)
"""Halfway from A to C."""


def boxes(*spans):
    pen = Pen(LevelBuilder(), (0, 0))
    for span in spans:
        pen.box(*span)
    return Geometry.joined(pen.builder.solids)


def chain(count):
    return [Link(*ends) for pair in pairwise(range(count)) for ends in (pair, pair[::-1])]


def sources(geometry=None, waypoints=(), links=(), movers=(), **others):
    graph = build_graph("DM-Test", [*ZIG_ZAG, *waypoints], [*chain(7), *links], movers=movers)
    return Sources(graph, geometry or boxes(FLOOR), **others)


@cache
def zig_zag():
    return analyze(sources())


def added(world):
    names = [waypoint.name for waypoint in world.graph.waypoints]
    return {names[link.start] + names[link.end] for link in world.graph.shortcuts}


def test_route_runs_straight_over_open_floor():
    route = Planner(zig_zag()).plan(BotState("A"), ["G"])
    assert (route.length, route.seconds) == pytest.approx((1800, 1800 / 440))
    assert letters(Planner(zig_zag(), shortcuts=False).plan(BotState("A"), ["G"])) == "ABCDEFG"


def test_shortcut_that_saves_nothing_is_left_out():
    assert {"AC", "CA", "CE", "EG"} <= added(zig_zag())
    assert not {"AE", "AG"} & added(zig_zag())


def volume(**properties):
    shape = BspTree(root=leaf(INSIDE))
    held = Volume("V", shape, (280, -20, 0), (320, 20, 60), **properties)
    return {"hazards": Hazards((held,), kill_zs=(KillZ(-1000),))}


def marked(kind, position=ON_THE_WAY):
    return {"waypoints": [Waypoint("X", position, kind)]}


def floor_with_hole(left, right, near, far):
    (west, east), (south, north), depth = FLOOR
    beside = [((west, left), (south, north), depth), ((right, east), (south, north), depth)]
    return [*beside, ((left, right), (south, near), depth), ((left, right), (far, north), depth)]


RAISED_GATE = replace(boxes(((290, 310), (-60, 60), (300, 400))), mover=np.zeros(12, np.int32))
IN_THE_WAY = {
    "a thin pole": {"geometry": boxes(FLOOR, ((299, 301), (11, 13), (0, 200)))},
    "a wall within the margin": {"geometry": boxes(FLOOR, ((250, 350), (-90, -32), (0, 200)))},
    "a high step": {"geometry": boxes(FLOOR, ((280, 320), (-60, 60), (0, 40)))},
    "a low beam": {"geometry": boxes(FLOOR, ((298, 302), (-60, 60), (80, 84)))},
    "a pit": {"geometry": boxes(*floor_with_hole(270, 330, -60, 60))},
    "an edge within the margin": {"geometry": boxes(*floor_with_hole(200, 400, -300, -30))},
    "a pad": marked(WaypointKind.JUMP_PAD, (300, -70, 44)),
    "a teleporter": marked(WaypointKind.TELEPORTER, (300, -70, 44)),
    "a door": marked(WaypointKind.DOOR),
    "a lift": marked(WaypointKind.LIFT_CENTER),
    "a gate that comes down": {
        "geometry": Geometry.joined([boxes(FLOOR), RAISED_GATE]),
        "movers": [Mover("Gate", (300, 0, 350), travel=(0, 0, -300))],
    },
    "lava": volume(causes_pain=True, damage_per_second=40),
    "water": volume(is_water=True),
    "low gravity": volume(gravity=(0, 0, -100)),
    "KillZ": {"hazards": Hazards(kill_zs=(KillZ(50),))},
    "a mesh that is missing": {"missing_at": [ON_THE_WAY]},
    "the mapper's ban": {"links": [Link(2, 0, Reach.PROSCRIBED.value)]},
}
HARMLESS = {
    "a low step": {"geometry": boxes(FLOOR, ((280, 320), (-60, 60), (0, 30)))},
    "a high beam": {"geometry": boxes(FLOOR, ((298, 302), (-60, 60), (95, 99)))},
    "a wall beyond the margin": {"geometry": boxes(FLOOR, ((250, 350), (-90, -45), (0, 200)))},
    "a pad on another floor": marked(WaypointKind.JUMP_PAD, (300, 0, 400)),
    "a volume that does nothing": volume(),
}


@pytest.mark.parametrize("what", IN_THE_WAY)
def test_no_shortcut_passes(what):
    assert not {"AC", "CA"} & added(analyze(sources(**IN_THE_WAY[what])))


@pytest.mark.parametrize("what", HARMLESS)
def test_shortcut_passes(what):
    assert {"AC", "CA"} <= added(analyze(sources(**HARMLESS[what])))


def test_shortcut_opens_no_way_that_was_closed():
    one_way = [link for link in chain(7) if link.start < link.end]
    world = analyze(Sources(build_graph("DM-Test", ZIG_ZAG, one_way), boxes(FLOOR)))
    assert added(world) == set()


def gap_to(rectangle, a, b):
    points = np.linspace(a[:2], b[:2], 2000)
    low, high = np.transpose(rectangle[:2])
    return np.linalg.norm(points - np.clip(points, low, high), axis=1).min()


@pytest.mark.parametrize("seed", range(12))
def test_shortcuts_among_random_obstacles_are_safe_and_miss_no_clear_run(seed):
    rng = random.Random(seed)

    def rectangle(least, most):
        corner = rng.uniform(0, 1400), rng.uniform(0, 1400)
        return tuple((at, at + rng.uniform(least, most)) for at in corner)

    pillars, hole = [(*rectangle(2, 150), (0, 300)) for _ in range(5)], rectangle(80, 250)
    obstacles, spots = [*pillars, hole], []
    while len(spots) < 14:
        spot = (rng.uniform(0, 1500), rng.uniform(0, 1500), 44.0)
        is_apart = all(math.dist(spot, other) > 100 for other in spots)
        if is_apart and all(gap_to(obstacle, spot, spot) > 100 for obstacle in obstacles):
            spots.append(spot)
    waypoints = [Waypoint(f"N{index}", spot) for index, spot in enumerate(spots)]
    geometry = boxes(*floor_with_hole(*hole[0], *hole[1]), *pillars)
    world = analyze(Sources(build_graph("DM-Test", waypoints, chain(14)), geometry))

    def clearance(a, b):
        return min(gap_to(obstacle, a, b) for obstacle in obstacles)

    assert world.graph.shortcuts
    assert all(clearance(*world.graph.ends_of(link)) > 25 for link in world.graph.shortcuts)
    for a, b in combinations(waypoints, 2):
        if clearance(a.position, b.position) > 45:
            straight = math.dist(a.position, b.position) / 440
            assert world.travel_seconds(a.name, b.name) <= 1.01 * straight + 0.021


def test_follower_is_quicker_by_the_shortcuts():
    quick, slow = (
        make_trip(zig_zag(), Planner(zig_zag(), "shortest", shortcuts=shortcuts), "A", "G")
        for shortcuts in (True, False)
    )
    assert (quick.is_completed, slow.is_completed) == (True, True)
    assert quick.seconds < 0.85 * slow.seconds


def test_samples_lie_along_the_shortcut_and_see_as_rays_do():
    world = analyze(sources(boxes(FLOOR, ((250, 350), (90, 130), (0, 300)))))
    index = [(link.start, link.end) for link in world.graph.links].index((0, 2))
    samples = world.sight.along(index)
    assert np.abs(world.sight.points[samples] - np.linspace((0, 0, 44), (600, 0, 44), 7)).max() < 75
    seen = [world.sight.sees(1, sample) for sample in samples]
    assert seen == [world.can_see("B", tuple(world.sight.points[s].tolist())) for s in samples]
    assert set(seen) == {True, False}


def test_goal_beside_a_shortcut_still_snaps_to_the_nearest_link():
    assert zig_zag().nearest_waypoint((300, 60, 44)) == "DM-Test.B"


def test_with_a_matrix_shortcuts_borrow_its_points():
    level = zig_zag().without_shortcuts
    names = [w.name for w in ZIG_ZAG]
    between = [(names[a], None if a == b else names[b]) for a, b in level.sight.between]
    matrix = VisibilityMatrix("DM-Test", level.sight.points, between, level.sight.bits)
    world = analyze(sources(matrix=matrix, origin={"sight": "a matrix"}))
    assert np.array_equal(world.sight.bits, level.sight.bits)
    assert "AD" in added(world)
    assert "AC" not in added(world), "Its middle is 212 uu from every point."


def test_limits_on_links_and_points_hold(monkeypatch):
    points = len(zig_zag().without_shortcuts.sight.points) + 2
    monkeypatch.setattr(limits, "LINKS", 16)
    monkeypatch.setattr(limits, "SIGHT_POINTS", points)
    world = decode_tacmap(encode_tacmap(analyze(sources())), "a")
    assert (len(world.graph.shortcuts), len(world.sight.points)) == (4, points)


def test_map_without_its_shortcuts_is_the_one_analysed_without_them():
    plain = analyze(sources(), options=AnalysisOptions(shortcuts=False))
    assert encode_tacmap(zig_zag().without_shortcuts) == encode_tacmap(plain)


def test_file_keeps_shortcuts_apart_from_the_levels_own_links(tmp_path):
    path = tmp_path / "a.tacmap"
    defilade.save_map(zig_zag(), path)
    assert encode_tacmap(defilade.load_map(path)) == path.read_bytes()
    with zipfile.ZipFile(path) as archive:
        manifest = json.loads(archive.read("tacmap.json"))

    def load_with(shortcuts):
        text = json.dumps(manifest | {"shortcuts": shortcuts})
        return defilade.load_map(with_member(path, tmp_path / "b", "tacmap.json", lambda _: text))

    assert len(manifest["links"]) == 12
    with pytest.raises(DefiladeError, match="repeats a link"):
        load_with([{"start": 0, "end": 1}])


def test_inspect_counts_shortcuts_apart():
    summary = summarize(zig_zag())
    assert (summary["links"], summary["usable_links"]) == (12, 12)
    assert summary["shortcuts"] == len(added(zig_zag())) > 0


def test_shortcuts_can_be_left_out_of_an_analysis(run, tmp_path):
    run("analyze", "DM-Generated-2-1", "-o", tmp_path / "a.tacmap", "--no-shortcuts")
    assert not defilade.load_map(tmp_path / "a.tacmap").graph.shortcuts
    assert not defilade.analyze("DM-Generated-2-1", shortcuts=False).graph.shortcuts
    assert defilade.analyze("DM-Generated-2-1").graph.shortcuts


def test_arena_tells_only_of_the_levels_own_links():
    lines = [encode_message(message) for message in waypoint_block(zig_zag().graph)]
    assert sum(line.startswith("INGP") for line in lines) == 12
    table = Table(zig_zag())
    bot = table.join("A")
    table.wait(0.1)
    bot.say("GETPATH {Id p} {Target DM-Test.G}")
    table.wait(0.1)
    assert [node.route_id[-1] for node in bot.all("IPTH")] == list("ABCDEFG")


def test_on_the_wire_only_those_who_ask_get_shortcuts():
    handler = Handler([zig_zag()])

    def ask(op, **keys):
        return msgpack.unpackb(handler.answer(msgpack.packb({"v": 1, "id": 1, "op": op, **keys})))

    enemies = [{"id": "foe", "position": [900, 300, 44], "visible": True}]
    trip = {"position": "A", "goals": ["G"], "profile": "shortest", "enemies": enemies}
    assert len(ask("plan", bot="old", **trip)["waypoints"]) == 7
    assert ask("plan", bot="new", shortcuts=True, **trip)["length"] == pytest.approx(1800)
    assert len(ask("predict", enemy="A", goals=["G"])["waypoints"]) == 7
    for bot in ("old", "new"):
        assert ask("belief", bot=bot, enemy="foe")["waypoints"]
        ask("forget", bot=bot)
        assert not ask("belief", bot=bot, enemy="foe")["waypoints"]


@pytest.mark.parametrize("shortcuts", [True, False])
def test_client_asks_for_shortcuts_unless_told_not_to(service, shortcuts):
    world = built_in()
    link = max(world.graph.shortcuts, key=lambda link: link.seconds)
    ends = [world.waypoint_ids[end] for end in (link.start, link.end)]
    with Client(service, **({} if shortcuts else {"shortcuts": False})) as client:
        route = client.plan(BotState(ends[0]), ends[1:], map=world.name, profile="shortest")
    assert (route.waypoints == ends) == shortcuts


def test_shortcut_that_saves_time_one_way_runs_both_ways():
    # From C there is a one-way link to H, and on to A, so the way back is already straight.
    extra = [Waypoint("H", ON_THE_WAY)]
    world = analyze(sources(waypoints=extra, links=[Link(2, 7), Link(7, 0)]))
    assert {"AC", "CA"} <= added(world)


def test_plan_command_can_keep_to_the_levels_own_links(run, tmp_path):
    defilade.save_map(zig_zag(), path := tmp_path / "zig-zag.tacmap")
    printed = run("plan", path, "--from", "A", "--no-shortcuts", "--to", "G", "--json")[1]
    assert len(json.loads(printed)["waypoints"]) == len(ZIG_ZAG)
