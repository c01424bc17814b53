"""Hints and explanations."""

from dataclasses import replace

import numpy as np
import pytest

from defilade import BotState, Planner, Profile
from tests.support import built_in, drawn_map, two_ways


def test_steps_say_when_to_jump_and_to_wait_for_the_lift():
    world, planner, hints = built_in(), Planner(built_in(), "shortest"), {}
    for link in world.graph.links:
        if link.kind in ("jump", "lift"):
            start, end = world.waypoint_ids[link.start], world.waypoint_ids[link.end]
            step = planner.plan(BotState(start), [end]).steps[-1]
            hints[step.move, "LiftCenter" in end] = step.hints
    assert (hints["jump", False].jump, hints["jump", False].double_jump) == (True, True)
    assert (hints["lift", True].wait_for_lift, hints["lift", False].wait_for_lift) == (True, False)


def test_low_jump_is_a_single_one():
    hints = (
        Planner(replace(drawn_map("A.B", "A^B"), link_scores={}), "shortest")
        .plan(BotState("A"), ["B"])
        .steps[1]
        .hints
    )
    assert (hints.jump, hints.double_jump) == (True, False)


def test_geometry_says_whether_and_where_to_take_off():
    flat, walled = (
        Planner(drawn_map(row, "A^B")).plan(BotState("A"), ["B"]).steps[1].hints
        for row in ("A...B", "A.._B")
    )
    assert not flat.jump
    assert walled.double_jump
    assert 250 < walled.take_off[0] < 2.5 * 220


def test_steps_in_an_enemys_view_say_where_to_look():
    route = Planner(two_ways(), "shortest").plan(BotState("D", enemies=["X"]), ["B"])
    assert [step.hints.look for step in route.steps] == [None, None, two_ways().position_of("X")]


@pytest.mark.parametrize(("enemy", "crouch"), [("X", True), ("Y", False)])
def test_bot_crouches_on_arriving_behind_a_low_wall(enemy, crouch):
    world = drawn_map("Y.B_.X\n..A...", "A-B")
    route = Planner(world, "shortest").plan(BotState("A", enemies=[enemy]), ["B"])
    assert route.steps[-1].hints.crouch == crouch


def test_explanation_adds_up_and_shows_what_the_detour_saved():
    planner, state = (
        Planner(two_ways(), Profile({"line_of_fire": 9, "cover": 1})),
        BotState("A", enemies=["X"]),
    )
    route = planner.plan(state, ["C"], explain=True)
    terms = route.explanation.terms
    assert (terms["travel"].route, terms["travel"].shortest) == pytest.approx((5, 3))
    assert (terms["line_of_fire"].weight, terms["line_of_fire"].route) == (9, 0)
    assert sum(term.route for term in terms.values()) == pytest.approx(route.cost)
    assert sum(term.shortest for term in terms.values()) > route.cost
    assert planner.plan(state, ["C"]).explanation is None


def test_explanation_compares_with_the_quickest_route_whatever_the_variety():
    planner = Planner(two_ways(), Profile().with_settings(variety=20))
    routes = [planner.plan(BotState("A"), ["C"], seed=seed, explain=True) for seed in range(20)]
    assert {round(route.seconds) for route in routes} == {3, 5}
    assert {round(route.explanation.terms["travel"].shortest) for route in routes} == {3}


@pytest.mark.parametrize("enemies", ["XY", "YX"])
def test_each_step_looks_at_the_enemy_that_sees_most_of_it(enemies):
    drawing = """
        X..#..Y
        A..B..C
    """
    world = drawn_map(drawing, "A-B-C")
    route = Planner(world, "shortest").plan(BotState("A", enemies=list(enemies)), ["C"])
    assert [step.hints.look for step in route.steps[1:]] == [*map(world.position_of, "XY")]


def test_leap_that_one_jump_clears_is_not_a_double_jump():
    world = drawn_map("A.._B", "A^B")
    one_jump = world.link_scores | {"leap": np.ones(1, np.float32)}
    route = Planner(replace(world, link_scores=one_jump)).plan(BotState("A"), ["B"])
    assert (route.steps[1].hints.jump, route.steps[1].hints.double_jump) == (True, False)
