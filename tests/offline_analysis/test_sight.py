import sys

import numpy as np
import pytest

from defilade.offline_analysis.sight.raycast import CompiledCaster, EmbreeCaster, best_caster
from defilade.planner.maps.collision.geometry import Blocks
from tests.support import CELL, built_in, drawn_map, two_ways


def test_wall_blocks_sight_and_a_low_wall_does_not():
    world = drawn_map("A#B_C", "")
    assert not world.can_see("A", "B")
    assert world.can_see("B", "C")
    assert world.can_see((2 * CELL, 30, 44), (4 * CELL, 30, 44))


def test_bot_is_seen_between_two_hidden_waypoints():
    world = drawn_map("..X..\n##.##\nA...B", "A-B")
    seen = world.sight.seen_from(world.locate("X")[0])[world.sight.along(0)]
    assert not seen[0]
    assert not seen[-1]
    assert seen[4]


def test_points_lie_about_100_uu_apart_along_links():
    world = two_ways()
    for link in range(len(world.graph.links)):
        gaps = np.linalg.norm(np.diff(world.sight.points[world.sight.along(link)], axis=0), axis=1)
        assert gaps == pytest.approx(100, abs=25)


def test_visibility_is_the_share_of_other_points_that_see_a_waypoint():
    assert drawn_map("AB#C", "").scores["visibility"].tolist() == [0.5, 0.5, 0]


def test_cover_time_is_the_run_until_sight_breaks():
    # The only way out of sight is the teleporter at T, and X has no way at all.
    world = drawn_map("X.B.T#U", "B>T T~U")
    seconds = dict(zip("BTUX", world.scores["cover_time"].tolist(), strict=True))
    assert seconds == pytest.approx({"B": 1, "T": 0, "U": 0, "X": 10})


def test_both_casters_agree():
    pytest.importorskip("embreex")
    world, rng = built_in(), np.random.default_rng(0)
    ends = rng.choice(world.sight.points, (2, 20_000)) + rng.normal(0, 9, (2, 20_000, 3))
    rays = ends[0].astype(np.float32), (ends[1] - ends[0]).astype(np.float32)
    triangles = world.geometry.blocking(Blocks.SIGHT)
    ours, embree = CompiledCaster(triangles), EmbreeCaster(triangles)
    assert 0.5 < embree.blocked(*rays).mean() < 0.95
    assert np.array_equal(ours.blocked(*rays), embree.blocked(*rays))
    assert ours.clear_shares(*rays) == pytest.approx(embree.clear_shares(*rays), abs=1e-4)


def test_without_embree_the_slower_caster_says_so(monkeypatch):
    monkeypatch.setitem(sys.modules, "embreex", None)
    assert "slower than Embree" in best_caster(two_ways().geometry.triangles).name
