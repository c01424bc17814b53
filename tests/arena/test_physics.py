import math

import pytest

from defilade.offline_analysis.generator.level_builder import LevelBuilder, Pen
from defilade.planner.maps.graph import Link, Reach, Waypoint, WaypointKind
from tests.arena.wire import Table
from tests.support import bare_map


def course(*boxes, floor=((-200, 2000), (-200, 200), (-32, 0))):
    pen = Pen(LevelBuilder(), (0, 0))
    for box in (floor, *boxes):
        pen.box(*box)
    table = Table(
        bare_map([Waypoint("A", (0, 0, 44)), Waypoint("B", (900, 0, -900))], [], pen.builder.solids)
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
def test_missed_jump_is_a_fall_that_does_not_hurt_a_gamebots_bot(jumps, ends_at):
    far_side, pit = ((650, 1000), (-200, 200), (-1000, 0)), ((0, 650), (-200, 200), (-1032, -1000))
    table, bot = course(far_side, pit, floor=((-200, 400), (-200, 200), (-32, 0)))
    bot.say("MOVE {FirstLocation 800,0,44}")
    table.wait(1)
    bot.say("JUMP" if jumps else "PING")
    table.wait(3)
    assert bot.position()[2] == pytest.approx(ends_at, abs=1)
    assert bot.life.vitals.health == 100  # RemoteBot.NotifyLanded


def test_pawn_that_comes_down_on_a_brink_stands_on_it():
    table, bot = course(floor=((-200, 10), (-200, 200), (-32, 0)))
    bot.say("JUMP {DoubleJump True}")
    table.wait(2)
    assert bot.position() == pytest.approx((0, 0, 44), abs=1)


def test_pad_does_not_end_the_leg():
    # JumpPad.PostTouch sets the velocity, and leaves the controller's MoveTo running.
    pen = Pen(LevelBuilder(), (0, 0))
    pen.box((-900, 2000), (-900, 900), (-32, 0))
    pad = Waypoint("Pad", (0, 0, 44), WaypointKind.JUMP_PAD)
    waypoints = [Waypoint("A", (-300, 0, 44)), pad, Waypoint("B", (400, 0, 44))]
    table = Table(bare_map(waypoints, [Link(1, 2, int(Reach.SPECIAL))], pen.builder.solids))
    bot = table.join("A")
    bot.say("MOVE {FirstLocation 700,0,44} {SecondLocation 700,700,44}")
    table.wait(5)
    updates = bot.all("UPD")
    assert max(update.loc[2] for update in updates) > 120
    assert any(math.dist(update.loc, (700, 0, 44)) < 40 for update in updates)


def test_walk_to_a_waypoint_whose_floor_is_missing_has_a_plank():
    pen = Pen(LevelBuilder(), (0, 0))
    pen.box((-200, 200), (-200, 200), (-32, 0))
    waypoints = [Waypoint("A", (0, 0, 47)), Waypoint("B", (700, 0, 47))]
    table = Table(bare_map(waypoints, [Link(0, 1)], pen.builder.solids))
    bot = table.join("A")
    bot.say("MOVE {FirstLocation 700,0,47}")
    table.wait(4)
    assert bot.position() == pytest.approx((700, 0, 44), abs=17)
