import math
from itertools import pairwise

import numpy as np
import pytest

from defilade import BotState, DefiladeError, Planner, Profile, analyze, load_map
from defilade.offline_analysis.scores.traffic import count_votes
from defilade.offline_analysis.sources.readers.trace import read_trace
from tests.offline_analysis.formats import handshake_text, obj_text
from tests.support import drawn_map, letters, needs_shared, real_file, two_ways


def trace(world, script):
    """Run from letter to letter. `.` waits a second, and `!` skips the run to the next letter."""
    rows, instant = [world.position_of(script[0])], False
    for mark in script[1:]:
        if mark != "!":
            here = rows[-1]
            there = here if mark == "." else world.position_of(mark)
            count = 1 if instant else 20 if mark == "." else round(math.dist(here, there) / 22)
            rows += np.linspace(here, there, count + 1)[1:].tolist()
        instant = mark == "!"
    return np.column_stack([np.arange(len(rows)) * 0.05, rows])


def voted(world, script):
    votes, names = count_votes(world.graph, [trace(world, script)]), world.graph.waypoints
    links = zip(world.graph.links, votes.tolist(), strict=True)
    return {names[link.start].name + names[link.end].name: count for link, count in links if count}


@pytest.fixture
def files(tmp_path):
    def files(world, *scripts):
        paths = [tmp_path / name for name in ("h", "o", *(f"t{i}" for i in range(len(scripts))))]
        paths[0].write_text(handshake_text(world.graph))
        paths[1].write_text(obj_text(world.geometry.triangles))
        for path, script in zip(paths[2:], scripts, strict=True):
            np.savetxt(path, trace(world, script), "%.2f")
        return paths

    return files


def test_votes_are_directed_and_counted():
    assert voted(two_ways(), "ABAB......") == {"AB": 2, "BA": 1}


def test_no_vote_unless_the_player_is_alive_five_seconds_later():
    assert voted(two_ways(), "ABC....!E......") == {"AB": 1}
    assert voted(two_ways(), "ABC....") == {"AB": 1}


def test_teleporter_explains_a_jump_in_position():
    world = drawn_map("A..T#####U..B", "A-T T~U U-B")
    assert voted(world, "AT!UB.....") == {"AT": 1, "TU": 1, "UB": 1}


def test_traffic_term_follows_the_players_and_costs_seconds_over_root_of_votes(files):
    world = analyze(*files(two_ways(), *["ADEFC......"] * 3))
    route = Planner(world, Profile({"traffic": 8})).plan(BotState("A"), ["C"])
    assert (letters(route), route.cost) == ("ADEFC", pytest.approx(5 + 8 * 5 / 2))


def test_way_that_the_graph_lacks_is_reported_and_added_on_request(files, run, tmp_path):
    world = drawn_map("A.B\n...\n...\n...\n...\nC.D", "A-C-D-B")
    handshake, mesh, *games = files(world, "AB......", "AB......")
    traces = ["--traces", games[0], "--traces", games[1]]
    command = ["analyze", handshake, mesh, *traces, "--no-shortcuts", "-o"]
    run(*command, tmp_path / "a")
    assert "A>B (2x)" in run("inspect", tmp_path / "a")[1]
    assert load_map(tmp_path / "a").travel_seconds("A", "B") == 6
    run(*command, tmp_path / "b", "--add-ways")
    assert load_map(tmp_path / "b").travel_seconds("A", "B") == 1


def test_recording_gives_a_heat_map_of_damage_and_death(files, tmp_path):
    def at(place):
        return f"SLF {{Location {','.join(map(str, two_ways().position_of(place)))}}}"

    lines = [at("A"), "DAM {Damage 25}", "SPW", "DAM {Damage 9}", at("F"), "DIE {Killer None}"]
    (tmp_path / "log").write_text("\n".join(lines))
    heat = analyze(*files(two_ways()), tmp_path / "log").scores["danger"]
    assert heat == pytest.approx([0.25, 0, 1 / 3, 0.25 / 3, 0, 1, 0], abs=1e-6)


@pytest.mark.parametrize(
    "text",
    [
        "0.5 1 2 3 0 9 0\n1.5 4 5 -6.25 0 9 0",
        "My game\n\nt,x,y,z\n0.5,1,2,3\n\n1.5, 4, 5, -6.25\n",
        "0,5;1;2;3\n1,5;4;5;-6,25",
        "0,5 1 2 3\n1,5 4 5 -6,25",
        "t,x,y,z\n0.5,1,2,3,,,,,\n,,\n1.5,4,5,-6.25,",
        "0.5\t1\t2\t3\t\n1.5\t4\t5\t-6.25",
        '"X (uu)","Y","Z","Time"\n1,2,3,0.5\n4,5,-6.25,1.5',
    ],
)
def test_trace_reads_the_same_however_it_was_saved(tmp_path, text):
    (tmp_path / "t").write_text(text)
    assert read_trace(tmp_path / "t").tolist() == [[0.5, 1, 2, 3], [1.5, 4, 5, -6.25]]


@pytest.mark.parametrize("separator", [",", ", ", ";", "\t", "|", " "])
@pytest.mark.parametrize("header", ["t,x,y,z,note\n", ""])
@pytest.mark.parametrize("note", ["jump", "left, then up; fast", "took the lift to floor 2"])
@pytest.mark.parametrize("noted_rows", [(), (0,), (1,), (0, 2)])
def test_a_last_column_may_be_empty(tmp_path, separator, header, note, noted_rows):
    rows = [[time, 2, 3, 4] for time in range(3)]
    lines = [separator.join([*map(str, row), note * (row[0] in noted_rows)]) for row in rows]
    (tmp_path / "t").write_text(header.replace(",", separator) + "\n".join(lines))
    assert read_trace(tmp_path / "t").tolist() == rows


@pytest.mark.parametrize("separator", [",", ";", "\t", "|", " "])
@pytest.mark.parametrize("body", ["0,2,3,4,\n1,2,3,4,100", "0,2,3,4,100\n1,2,3,4"])
def test_a_last_column_of_numbers_may_be_empty_or_left_off(tmp_path, separator, body):
    (tmp_path / "t").write_text(f"t,x,y,z,health\n{body}".replace(",", separator))
    assert read_trace(tmp_path / "t").tolist() == [[0, 2, 3, 4], [1, 2, 3, 4]]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("0 1 2 3 4\n1 1 2 3 4\n2 1 2 3", "line 3.*cut short"),
        ("0 1 2 3\n1 nan 2 3\n2 1 2 3", "line 2"),
        ("0 1 2 3\n1 1e99 2 3", "impossible"),
        ("n/a 1 2 3\n1 1 2 3\n2 1 2 3", "line 1"),
        ("t,x,y,z\n0,1,200.5,2,3\n1,1,201.5,2,3", "line 2: expected 4 columns"),
        ("t,x,y,z\n#N/A,1,2,3\n1,1,2,3\n2,1,2,3", "line 2"),
        ("t,x,y,z,note\n0,1,2,3,\n1,1,201.5,2,3,\n2,1,2,3,", "line 3: expected 5 columns"),
        ("t,x,y,z,note\n0,1,200.5,2,3,\n1,1,2,3,", "columns"),
        ("t,x,y,z,note\n0,1,2,3,\n1,1,2,,\n2,1,2,3,", "line 3"),
        ("game time x y z health\n0 1 2 3 100\n1 1 2 3 100", "line 2"),
        ("hello", "no rows"),
    ],
)
def test_bad_trace_is_refused_with_its_cause(tmp_path, text, cause):
    (tmp_path / "t").write_text(text)
    with pytest.raises(DefiladeError, match=cause):
        read_trace(tmp_path / "t")


@needs_shared
@pytest.mark.parametrize(
    ("name", "other"), list(pairwise(["DM-Rankin", "DM-Curse4", "DM-DE-Ironic", "DM-Antalus"]))
)
def test_trace_of_another_map_is_refused(name, other):
    with pytest.raises(DefiladeError, match="Is it of another map"):
        analyze(
            real_file(name, "*.txt"), real_file(name, "*.bin"), real_file(other, "traces/*-2.dat")
        )


def test_recording_may_span_several_levels(files, tmp_path):
    def match(world):
        return f"{handshake_text(world.graph)}SLF {{Location 0,440,44}}\nDAM {{Damage 9}}\n"

    (tmp_path / "log").write_text(
        match(drawn_map("A.B", "A-B", name="DM-Other")) + match(two_ways())
    )
    assert analyze(*files(two_ways()), tmp_path / "log").scores["danger"][0] == 1
    with pytest.raises(DefiladeError, match="to say which is meant"):
        analyze(tmp_path / "log")
