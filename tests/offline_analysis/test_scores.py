import csv
import json
from dataclasses import replace

import numpy as np
import pytest

import defilade
from defilade.offline_analysis.generator.level_builder import LevelBuilder, Pen
from defilade.offline_analysis.inspection.plots.floor_outlines import floor_bounds
from defilade.offline_analysis.inspection.summary import summarize
from defilade.planner.maps.graph import Link, Waypoint
from tests.offline_analysis.formats import handshake_text, matrix_bytes
from tests.support import bare_map, built_in, drawn_map, two_ways


def score(world, name):
    return dict(
        zip((w.name for w in world.graph.waypoints), world.scores[name].tolist(), strict=True)
    )


def test_low_wall_covers_only_a_crouching_bot_and_only_on_its_side():
    world = drawn_map(".#.\n.A_\n...", "")
    standing, crouched = (
        [score(world, f"cover_{stance}_{yaw}")["A"] for yaw in (0, 90, 180, 270)]
        for stance in ("standing", "crouched")
    )
    assert (standing, crouched) == ([0, 0, 0, 1], [1, 0, 0, 1])


def test_distance_to_cover_is_by_travel():
    world = drawn_map("#....\n#A..B\n#....", "A-B")
    assert score(world, "cover_distance") == pytest.approx({"A": 0, "B": 660})


def test_room_is_measured_to_the_ceiling_the_wall_and_the_ledge():
    pen = Pen(LevelBuilder(), (0, 0))
    pen.box((-900, 200), (-900, 900), (-32, 0))
    pen.box((-900, 200), (-900, 900), (250, 280))
    pen.block(-350, 0, 100, 1800, 250)
    world = bare_map([Waypoint("A", (0, 0, 50))], [], pen.builder.solids)
    measured = [score(world, name)["A"] for name in ("headroom", "wall_distance", "open_sky")]
    assert measured == pytest.approx([250, 300, 0], abs=0.1)
    assert score(world, "ledge_distance")["A"] == pytest.approx(200, abs=16)


def test_ramp_is_neither_wall_nor_ledge():
    pen = Pen(LevelBuilder(), (0, 0))
    pen.ramp((-2000, 2000), (-2000, 2000), 2000)
    world = bare_map([Waypoint("A", (0, 0, 1044))], [], pen.builder.solids)
    assert (score(world, "wall_distance"), score(world, "ledge_distance")) == (
        {"A": 1000},
        {"A": 512},
    )


def test_the_only_door_is_the_chokepoint():
    drawing = """
        A.B.#.F.G
        ....#....
        C.D.E.H.I
        ....#....
        J.K.#.L.M
    """
    world = drawn_map(drawing, "A-B-D-K-J-C-A C-D-E-H-I F-G-I-M-L-H-F")
    choke = score(world, "chokepoint")
    assert choke["E"] > 0.8
    assert max(choke[name] for name in "ABCFGIJKLM") < 0.3


def test_sniper_has_a_long_view_and_an_ambusher_hides_beside_the_road():
    drawing = """
        #######.#######
        S..B...C...D..E
        ######...######
        ######.N.######
    """
    world = drawn_map(drawing, "S-B-C-D-E C-N")
    sniping, ambush = score(world, "sniping"), score(world, "ambush")
    assert sniping["S"] > 0.9 > 0.1 > sniping["N"]
    assert max(ambush, key=ambush.get) == "N"


def test_score_that_the_sources_cannot_give_is_absent_and_inspect_says_so(run, tmp_path):
    (tmp_path / "h").write_text(handshake_text(two_ways().graph))
    (tmp_path / "m").write_bytes(matrix_bytes(two_ways()))
    run("analyze", tmp_path / "h", tmp_path / "m", "-o", tmp_path / "a")
    summary = json.loads(run("inspect", tmp_path / "a", "--json", "--csv", tmp_path / "a.csv")[1])
    assert set(summary["scores"]) == {"visibility", "cover_time", "sniping", "ambush", "chokepoint"}
    assert "geometry" in summary["absent_scores"]["headroom"]
    assert "absent: needs geometry" in run("inspect", tmp_path / "a")[1]
    assert "headroom" not in (tmp_path / "a.csv").read_text()


def test_inspect_lists_what_a_mapper_should_mend():
    world = drawn_map("A.B.C#D\n.......\nE.F.G.H", "A-B-C-D A>E F>B G-H")
    assert summarize(world)["faults"] == {
        "islands": ["G", "H"],
        "dead_ends": ["E"],
        "unreachable": ["F"],
        "no_floor": [],
        "through_walls": ["C>D", "D>C"],
    }
    assert "Links through walls: 2" in world.warnings[0]


def test_waypoint_with_no_floor_is_warned_of():
    world = bare_map([Waypoint("A", (0, 0, 0)), Waypoint("B", (99, 0, 0))], [Link(0, 1)])
    assert summarize(world)["faults"]["no_floor"] == ["A", "B"]
    assert "no floor: 2" in world.warnings[0]


def test_built_in_maps_have_no_faults():
    for name in ("DM-Cloisters", "CTF-Bastions"):
        assert not any(summarize(built_in(name))["faults"].values())


def test_csv_has_a_row_a_waypoint_and_no_formulas(run, tmp_path):
    world = replace(two_ways(), graph=replace(two_ways().graph, name="=cmd"))
    defilade.save_map(world, tmp_path / "a")
    run("inspect", tmp_path / "a", "--csv", tmp_path / "a.csv")
    rows = list(csv.DictReader((tmp_path / "a.csv").read_text().splitlines()))
    assert [row["waypoint"] for row in rows] == [f"'=cmd.{name}" for name in "ABCDEFX"]
    assert [float(row["visibility"]) for row in rows] == pytest.approx(
        world.scores["visibility"], 1e-4
    )


def test_floors_are_cut_at_the_gaps_between_them():
    heights = np.array([0, 10, 40, 400, 420, 900], np.float32)
    assert floor_bounds(heights) == [-np.inf, 220, 660, np.inf]
