import pytest

from offline_analysis.generator.draft import Draft, Pen
from planner.maps.graph import Waypoint
from tests.arena.wire import Table
from tests.support import bare_map


def course(*boxes, floor=((-200, 2000), (-200, 200), (-32, 0))):
    pen = Pen(Draft(), (0, 0))
    for box in (floor, *boxes):
        pen.box(*box)
    table = Table(
        bare_map([Waypoint("A", (0, 0, 44)), Waypoint("B", (900, 0, -900))], [], pen.draft.solids)
    )
    return table, table.join("A")


@pytest.mark.parametrize(("height", "expected"), [(35, (800, 0, 79)), (40, (375, 0, 44))])
def test_pawn_climbs_a_step_and_is_stopped_by_a_wall(height, expected):
    table, bot = course(((400, 2000), (-200, 200), (0, height)))
    bot.say("MOVE {FirstLocation 800,0,79}")
    table.wait(3)
    assert bot.position() == pytest.approx(expected, abs=17)


@pytest.mark.parametrize(
    ("jump", "height"), [("JUMP", 61), ("JUMP {DoubleJump True} {Delay 0.39}", 151)]
)
def test_jump_heights(jump, height):
    table, bot = course()
    bot.say(jump)
    table.wait(2)
    assert max(update.loc[2] for update in bot.all("UPD")) - 44 == pytest.approx(height, abs=2)


@pytest.mark.parametrize(("jumps", "ends_at"), [(True, 44), (False, -956)])
def test_missed_jump_is_a_fall_that_hurts(jumps, ends_at):
    far_side, pit = ((650, 1000), (-200, 200), (-1000, 0)), ((0, 650), (-200, 200), (-1032, -1000))
    table, bot = course(far_side, pit, floor=((-200, 400), (-200, 200), (-32, 0)))
    bot.say("MOVE {FirstLocation 800,0,44}")
    table.wait(1)
    bot.say("JUMP" if jumps else "PING")
    table.wait(3)
    assert bot.position()[2] == pytest.approx(ends_at, abs=1)
    assert bot.life.vitals.health == pytest.approx(100 if jumps else 96, abs=2 * (not jumps))
