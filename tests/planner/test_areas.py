"""`barriers` against a slow judge that steps along every link."""

import math
import random

import numpy as np
import pytest

from defilade import Area, Restrictions
from defilade.planner.request.restrictions import barriers, forbidden_ground
from tests.support import CELL, built_in, drawn_map

STEPS = 16 * 64


def is_inside(areas, points, margin):
    found = np.zeros(points.shape[:-1], bool)
    for area in areas:
        offsets = points - area.center
        if area.extent is None:
            found |= np.linalg.norm(offsets, axis=-1) <= area.radius + margin
        else:
            found |= (np.abs(offsets) <= np.add(area.extent, margin)).all(axis=-1)
    return found


def last_obstacles(world, rules):
    """Where the last sixteenth of each link that meets forbidden ground begins, or -1."""
    links = world.links
    ends = np.where(links.length > 0, links.end, links.start)
    is_forbidden, share = forbidden_ground(world, rules, world.positions, links.start, ends)
    return np.where(is_forbidden[links.end], 1, np.where(share > 0, share - 1 / 16, -1))


def stepped_obstacles(world, rules, margin):
    """With a positive margin the forbidden ground is a little too large, and else too small."""
    starts, ends = world.positions[world.links.start], world.positions[world.links.end]
    shares = np.arange(STEPS + 1) / STEPS
    points = starts[:, None] + shares[:, None] * (ends - starts)[:, None]
    points[world.links.length == 0, :-1] = starts[world.links.length == 0, None]
    forbidden = is_inside(rules.excluded, points, margin)
    if rules.allowed:
        forbidden[:, ::64] |= ~is_inside(rules.allowed, points[:, ::64], -margin)
    return np.where(forbidden, np.floor(shares * 16) / 16, -1).max(axis=1)


@pytest.mark.parametrize(("allowed", "excluded"), [(0, 8), (30, 0), (30, 4)])
def test_obstacles_are_where_stepping_along_each_link_finds_them(allowed, excluded):
    world, rng = built_in(), random.Random(allowed + excluded)

    def areas(count, size):
        centers = [
            tuple(at + rng.uniform(-150, 150) for at in position)
            for position in rng.choices(world.positions.tolist(), k=count)
        ]
        sizes = [tuple(rng.uniform(size / 3, size) for _ in "xyz") for _ in centers]
        return tuple(
            Area(center, extent[0]) if index % 2 else Area(center, extent=extent)
            for index, (center, extent) in enumerate(zip(centers, sizes, strict=True))
        )

    rules = Restrictions(allowed=areas(allowed, 800), excluded=areas(excluded, 400))
    obstacles = last_obstacles(world, rules)
    margin = world.links.length.max() / STEPS
    assert (stepped_obstacles(world, rules, -0.01) <= obstacles).all()
    assert (obstacles <= stepped_obstacles(world, rules, margin)).all()
    assert len(set(obstacles)) > 4


@pytest.mark.parametrize(
    ("rules", "extra", "obstacle"),
    [
        ({}, 0, -1),
        ({"excluded": [Area((CELL, 0, 44), 0)]}, math.inf, 4 / 16),
        ({"excluded": [Area((CELL, 50, 44), 50)]}, math.inf, 4 / 16),
        ({"excluded": [Area((CELL, 50, 44), 49.9)]}, 0, -1),
        ({"excluded": [Area((CELL, 0, 44), extent=(CELL / 2, 0, 0))]}, math.inf, 6 / 16),
        ({"excluded": [Area((-60, 0, 44), 59)]}, 0, -1),
        ({"excluded": [Area("A", 0)]}, 40 / 16, 0),
        ({"excluded": [Area("B", 0)]}, math.inf, 1),
        ({"allowed": [Area("A", 2 * CELL), Area("B", extent=(2 * CELL, 0, 0))]}, 0, -1),
        ({"allowed": [Area("A", CELL), Area("B", CELL)]}, math.inf, 11 / 16),
    ],
)
def test_surface_of_an_area_counts_as_inside_it(rules, extra, obstacle):
    world = drawn_map("A...B", "A>B")  # Two seconds' run, and trespass costs twenty times that.
    assert barriers(world, Restrictions(**rules))[0] == pytest.approx([extra])
    assert last_obstacles(world, Restrictions(**rules)) == pytest.approx([obstacle])


def test_teleporter_crosses_no_ground_between_its_ends():
    rules = Restrictions(excluded=(Area((2 * CELL, 0, 44), 100),))
    assert barriers(drawn_map("A...B", "A~B"), rules)[0].tolist() == [0]
