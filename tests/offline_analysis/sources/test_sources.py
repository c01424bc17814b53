from itertools import permutations

import numpy as np
import pytest
from msgspec.structs import replace

from defilade import DefiladeError, analyze
from defilade.offline_analysis.sources.readers.handshake import read_handshake
from defilade.offline_analysis.sources.readers.obj import read_obj
from tests.offline_analysis.formats import handshake_text, matrix_bytes, obj_text
from tests.support import built_in, drawn_map, needs_shared, real_file, stock_map, two_ways


@pytest.fixture
def write(tmp_path):
    def write(name, content):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / name

    return write


@pytest.fixture
def handshake(write):
    return write("first", handshake_text(two_ways().graph))


def test_sources_are_recognised_by_content_in_any_order(write, handshake):
    mesh = write("second", obj_text(two_ways().geometry.triangles))
    for order in permutations([handshake, mesh, write("third", matrix_bytes(two_ways()))]):
        assert analyze(*order).origin == {"graph": "first", "geometry": "second", "sight": "third"}


def test_matrix_and_mesh_give_the_same_sight(write, handshake):
    by_matrix = analyze(handshake, write("m", matrix_bytes(two_ways())))
    by_mesh = analyze(handshake, write("o", obj_text(two_ways().geometry.triangles)))
    np.testing.assert_equal(vars(by_matrix.sight), vars(by_mesh.sight))
    assert (by_matrix.can_see("X", "B"), by_matrix.can_see("X", "E")) == (True, False)


def test_link_that_the_matrix_does_not_sample_borrows_the_nearest_points(write):
    drawing = "A..B..C"
    matrix = write("m", matrix_bytes(drawn_map(drawing, "A-B-C")))
    world = analyze(write("h", handshake_text(drawn_map(drawing, "A>C").graph)), matrix)
    assert np.abs(np.diff(world.sight.points[world.sight.along(0), 0]) - 100).max() < 90


def test_pogamut_mesh_is_scaled_centred_and_has_its_axes_swapped(write):
    write("m.scale", "2.0")
    write("m.centre", "100 200 300")
    mesh = read_obj(write("m.obj", "v 1 2 3\nv 0 0 0\nv 0 0 1\nf 1 2 3"))
    assert mesh.triangles.tolist() == [[[102, 206, 304], [100, 200, 300], [100, 202, 300]]]


def test_obj_may_have_polygons_slashes_and_negative_indices(write):
    text = "# quad\nv 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nvn 0 0 1\nf -4//1 -3//1 3/1/1 4 # end"
    assert read_obj(write("m", text)).triangles[:, :, :2].tolist() == [
        [[0, 0], [1, 0], [1, 1]],
        [[0, 0], [1, 1], [0, 1]],
    ]


def test_handshake_gives_back_the_graph_that_the_arena_described(write):
    graph = built_in().without_shortcuts.graph
    again = read_handshake(write("h", handshake_text(graph)))
    without_hops = tuple(replace(link, hops=None) for link in graph.links)
    assert (again.links, again.pickups) == (without_hops, graph.pickups)
    assert [(w.name, w.position, w.kind) for w in again.waypoints] == [
        (w.name, w.position, w.kind) for w in graph.waypoints
    ]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_handshake_may_sit_in_a_timestamped_log(write, encoding):
    lines = ["started", *handshake_text(two_ways().graph).split("\n"), "BEG {Time 1}"]
    lines += ["NAV {Id DM-Test.A} {Visible True} {ItemSpawned True}", "END {Time 1}"]
    log = "".join(f"2026-01-01 12:00:00 [INFO] {line}  \r\n\r\n" for line in lines)
    assert read_handshake(write("h", log.encode(encoding))) == two_ways().graph


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: matrix_bytes(two_ways())[:900], "not a whole Pogamut visibility matrix"),
        (lambda: matrix_bytes(drawn_map("A.B", "A-B"), "DM-Other"), "matrix is of DM-Other"),
        (lambda: matrix_bytes(drawn_map("A.B", "A-B")), "another version of DM-Test"),
        (lambda: obj_text(two_ways().geometry.triangles / 100), r"without its \.scale"),
        (lambda: obj_text(two_ways().geometry.triangles).partition("f 100 ")[0], "cut short"),
        (lambda: "SLF {Location 9000,9000,0}\nDAM {Damage 50}", "another map"),
        (lambda: "v 1 2 3\nv 1 2\n", "line 2"),
        (lambda: "v 1 2 3\nf 1 2 3", "not there"),
        (lambda: "v 1 2 nan\nf 1 1 1", "impossible position"),
        (lambda: handshake_text(built_in().graph), "it is DM-Cloisters, not DM-Test"),
        (lambda: b"\x89PNG\r\n", "is not a .ut2 map"),
        (lambda: "", "is empty"),
    ],
)
def test_bad_second_source_is_refused_with_its_cause(write, handshake, make, cause):
    with pytest.raises(DefiladeError, match=cause):
        analyze(handshake, write("second", make()))


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda text: text[: len(text) // 2], "cut short"),
        (lambda text: text.replace("0.00,440.00", "0.00;440.00"), r"line 5: NAV.*Location"),
        (lambda text: text.replace("INGP {Id DM-Test.B", "INGP {Id DM-Test.Q"), "not listed"),
        (lambda _: "HELLO_CONTROL_SERVER\nSHS\nEHS", "GETNAVS"),
    ],
)
def test_bad_handshake_is_refused_with_its_cause(write, change, cause):
    with pytest.raises(DefiladeError, match=cause):
        read_handshake(write("h", change(handshake_text(two_ways().graph))))


def test_pogamut_mesh_without_its_scale_names_the_file(write):
    write("m.centre", "0 0 0")
    with pytest.raises(DefiladeError, match=r"needs m\.scale"):
        read_obj(write("m.obj", "v 1 2 3\nf 1 1 1"))


def test_handshake_alone_asks_for_a_source_of_sight(handshake):
    with pytest.raises(DefiladeError, match="No source gives sight"):
        analyze(handshake)


@needs_shared
def test_rankin_keeps_every_waypoint_link_and_matrix_point():
    world, text = stock_map("DM-Rankin"), real_file("DM-Rankin", "*.txt").read_text()
    assert len(world.waypoint_ids) == text.count("\nNAV ") == 207
    assert len(world.graph.all_links) == text.count("\nINGP ")
    assert len(world.sight.points) == 1648
