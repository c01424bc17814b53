"""One swept box decides whether a pawn can run straight between two positions.

A . . . | . . . B      A pole or a rail may stand at the bar, 200 uu from each end.
"""

from dataclasses import replace

import pytest

from defilade.offline_analysis.generator.level_builder import LevelBuilder, Pen
from defilade.planner.maps.collision.geometry import Geometry
from defilade.planner.maps.collision.runs import Runs
from tests.support import drawn_map

A, B = (0, 0, 44), (400, 0, 44)
FLOOR = ((-100, 500), (-100, 100), (-10, 0))


def runs_among(*boxes):
    pen = Pen(LevelBuilder(), (0, 0))
    for box in boxes:
        pen.box(*box)
    return Runs(replace(drawn_map("A.B", "A-B"), geometry=Geometry.joined(pen.builder.solids)))


@pytest.mark.parametrize(
    ("ys", "zs", "can_run"),
    [
        pytest.param((8, 12), (0, 200), False, id="thin pole off the centre line"),
        pytest.param((-100, 100), (45, 50), False, id="thin rail at the waist"),
        pytest.param((30, 34), (0, 200), True, id="pole beside the body"),
        pytest.param((-100, 100), (0, 30), True, id="kerb"),
        pytest.param((-100, 100), (95, 100), True, id="beam overhead"),
    ],
)
def test_run_is_blocked_only_by_what_the_body_would_touch(ys, zs, can_run):
    assert runs_among(FLOOR, ((198, 202), ys, zs)).can_run(A, B) is can_run


@pytest.mark.parametrize(("height", "can_run"), [(290, True), (310, False)])
def test_run_may_drop_300_uu_but_not_climb_back(height, can_run):
    runs, top = runs_among(FLOOR, ((-100, 195), (-100, 100), (0, height))), (0, 0, height + 44)
    assert runs.can_run(top, B) is can_run
    assert not runs.can_run(top, B, deepest_drop=0)
    assert not runs.can_run(B, top)


def test_run_of_no_length_needs_only_a_floor():
    runs = runs_among(FLOOR)
    assert runs.can_run(A, A)
    assert not runs.can_run((900, 0, 44), (900, 0, 44))
