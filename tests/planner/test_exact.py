"""Routes that end at the spot itself, and snapping that keeps to one side of a wall or floor."""

import math
import pickle
import random

import pytest

from defilade import Area, BotState, Client, DefiladeError, Planner, Profile, Restrictions
from defilade.offline_analysis.generator.level_builder import LevelBuilder, Pen
from defilade.planner.maps.graph import Link, Waypoint
from tests.support import CELL, bare_map, built_in, drawn_map, letters, on_links, two_ways


def exact(world, start, *goals, **options):
    planner = Planner(world, "shortest")
    return planner.plan(BotState(start), goals, **options)


@pytest.mark.parametrize("form", [lambda world: world, on_links], ids=["geometry", "links"])
@pytest.mark.parametrize("seed", range(5))
def test_goal_on_the_bots_own_link_needs_no_waypoint(form, seed):
    rng = random.Random(seed)
    start, goal = ((rng.uniform(60, 1040), 0.0, 44.0) for _ in "ab")
    route = exact(form(drawn_map("A....B", "A-B")), start, goal)
    assert (route.found, route.waypoints, route.steps[0].position) == (True, [], goal)
    assert (route.length, route.cost) == pytest.approx((math.dist(start, goal), route.length / 440))


def test_goal_behind_the_bot_on_a_one_way_link_is_reached_by_going_round():
    world = drawn_map("A....B\n..##..\nD....C", "A>B B-C-D-A")
    assert letters(exact(world, (800, 0, 44), (300, 0, 44))).startswith("BCD")


def test_route_leaves_a_link_by_its_nearer_end_for_the_bot():
    route = exact(drawn_map("A.B....C", "A-B-C"), "A", (6.5 * CELL, 0, 44))
    assert (letters(route), len(route.steps), route.length) == ("AB", 3, pytest.approx(6.5 * CELL))


def test_last_stretch_does_not_cross_a_low_wall():
    world = drawn_map("A...B\n____.\n....C", "A-B-C")
    route = exact(world, "A", (0, 2 * CELL, 44))
    assert (letters(route), route.steps[-1].position) == ("ABC", (0, 2 * CELL, 44))


def test_spot_that_no_run_leads_to_gives_a_partial_route_to_the_nearest_waypoint():
    route = exact(drawn_map("A...B\n...._", "A-B"), "A", (4 * CELL, CELL, 72 + 44))
    assert (route.status, letters(route), len(route.steps)) == ("partial", "AB", 2)
    assert route.shortfall == pytest.approx(math.hypot(220, 72))
    assert "231 uu short" in repr(route)


def test_route_to_a_spot_in_the_air_ends_under_it_and_is_partial():
    route = exact(drawn_map("A...B", "A-B"), "A", (500, 100, 344), explain=True)
    assert (route.status, route.shortfall) == ("partial", pytest.approx(300))
    assert route.steps[-1].position == pytest.approx((500, 100, 44))
    assert route.explanation.terms["travel"].route == pytest.approx(route.seconds)


def test_with_no_geometry_a_spot_far_overhead_is_not_found():
    route = exact(on_links(drawn_map("A...B", "A-B")), "A", (880, 0, 644))
    assert (route.status, letters(route), route.shortfall) == ("partial", "AB", 600)


def test_search_that_runs_out_of_budget_says_how_far_off_it_ends():
    planner = Planner(drawn_map("A.B.C.D", "A-B-C-D"), Profile().with_settings(budget=1))
    route = planner.plan(BotState("A"), ["D"])
    assert (route.status, letters(route), route.shortfall) == ("partial", "AB", 4 * CELL)


@pytest.mark.parametrize("offset", [0, 20])
def test_position_of_a_teleporter_is_found(offset):
    world = drawn_map("A.B#C.D", "A-B B~C C-D")
    route = exact(world, "A", (2 * CELL + offset, 0, 44))
    assert (route.status, letters(route), len(route.steps)) == ("found", "AB", 2)


def test_position_of_a_waypoint_needs_no_extra_step():
    world = built_in()
    route = exact(world, "PathNode1", world.positions[40])
    assert (route.waypoints[-1], len(route.steps)) == (world.waypoint_ids[40], len(route.waypoints))


def test_spot_that_can_be_neared_beats_a_named_goal_that_has_no_route():
    world = drawn_map("A...B..#..C\n...._..#...", "A-B")
    route = exact(world, "A", "C", (4 * CELL, CELL, 72 + 44))
    assert (route.status, letters(route)) == ("partial", "AB")


def test_last_stretch_keeps_out_of_an_excluded_area():
    rules = Restrictions(excluded=[Area((2 * CELL, 0, 44), 60)])
    world = drawn_map("A....B\n..##..\nD....C", "A-B-C-D-A")
    assert letters(exact(world, "A", (3 * CELL, 0, 44), restrictions=rules)) == "ADCB"


def test_of_several_goals_the_one_that_is_nearest_in_all_is_taken():
    near, far = (CELL * 0.9, 0, 44), (4 * CELL, CELL * 1.5, 44)
    world = drawn_map("A..BC\n.....\n.....", "A-B-C")
    assert exact(world, "B", near, far).steps[-1].position == far


def test_named_goal_that_is_nearer_beats_a_spot_on_the_bots_own_link():
    assert letters(exact(drawn_map("A.......B", "A-B"), (100, 0, 44), "A", (1600, 0, 44))) == "A"


def test_direct_run_is_its_own_shortest_route():
    route = exact(drawn_map("A....B", "A-B"), (300, 0, 44), (800, 0, 44), explain=True)
    travel = route.explanation.terms["travel"]
    assert travel.route == travel.shortest == pytest.approx(500 / 440)


def test_without_exact_and_for_a_named_goal_steps_and_waypoints_are_one_for_one():
    planner = Planner(two_ways())
    for goal, is_exact in (((300, 440, 44), False), ("C", True)):
        route = planner.plan(BotState("D"), [goal], exact=is_exact)
        assert len(route.steps) == len(route.waypoints) > 0


def test_exact_route_is_explained_whole():
    planner, state = Planner(two_ways(), "cautious"), BotState("D", enemies=["X"])
    route = planner.plan(state, [(1000, 440, 44)], exact=True, explain=True)
    assert sum(term.route for term in route.explanation.terms.values()) == pytest.approx(route.cost)


def test_spots_anywhere_near_a_map_with_shortcuts_get_an_answer():
    world, rng = built_in(), random.Random(0)
    planner, statuses = Planner(world, "shortest"), set()
    for position in rng.sample(world.positions.tolist(), 150):
        x, y = (at + rng.uniform(-400, 400) for at in position[:2])
        spot = (x, y, rng.choice([44, 150]))
        route = planner.plan(BotState("PathNode1"), [spot])
        statuses.add(route.status)
        gap = math.dist(route.steps[-1].position, spot) if route.steps else 0
        assert gap <= 50 if route.found else route.shortfall == gap
    assert {"found", "partial"} <= statuses


def test_all_of_256_goals_may_be_positions():
    world = drawn_map("A.........B", "A-B")
    spots = [(2000 - 5 * number, 100, 44) for number in range(256)]
    assert exact(world, "A", *spots).steps[-1].position == (725, 100, 44)
    with pytest.raises(DefiladeError, match="Too many goals"):
        exact(world, "A", *spots, "B")


def test_routes_are_exact_by_default_over_the_wire_and_on_the_command_line(service, run):
    with Client(service) as client:
        route = client.plan(BotState("D"), [(300, 440, 44)], map="DM-Test")
    assert route.steps[-1].position == (300, 440, 44)
    places = ("--from", "-1728,512,44", "--to", "512,-1700,44")
    assert "(no waypoint)" in run("plan", "DM-Cloisters", *places)[1]
    assert "(no waypoint)" not in run("plan", "DM-Cloisters", *places, "--no-exact")[1]
    overhead = run("plan", "DM-Cloisters", *places[:3], "512,-1700,244")[1]
    assert overhead.startswith("partial")
    assert "It ends 200 uu from the nearest goal." in overhead


def two_storeys(thickness):
    pen = Pen(LevelBuilder(), (0, 0))
    pen.box((-300, 900), (-300, 300), (-32, 0))
    pen.box((-300, 900), (-300, 300), (300, 300 + thickness))
    spots = {"A": (0, 0, 44), "B": (600, 0, 44), "U": (600, 0, 344 + thickness)}
    waypoints = [Waypoint(*spot) for spot in spots.items()]
    return bare_map(waypoints, [Link(0, 1), Link(1, 0)], pen.builder.solids)


@pytest.mark.parametrize("thickness", [1, 4, 16])
def test_position_snaps_to_its_own_side_of_a_thin_floor(thickness):
    world, rng = two_storeys(thickness), random.Random(thickness)
    for _ in range(40):
        x, y, gap = rng.uniform(400, 800), rng.uniform(-200, 200), rng.uniform(2, 48)
        assert world.nearest_waypoint((x, y, 300 - gap)) == "DM-Test.B"
        assert world.nearest_waypoint((x, y, 300 + thickness + gap)) == "DM-Test.U"


@pytest.mark.parametrize("is_exact", [False, True])
def test_goal_in_a_sealed_room_is_unreachable(is_exact):
    world = drawn_map("A.B\n###\n#.#\n###", "A-B")
    route = Planner(world).plan(BotState("A"), [(CELL, 2 * CELL, 44)], exact=is_exact)
    assert route.status == "unreachable"


def test_second_spot_with_no_route_to_it_does_not_spoil_a_partial_route():
    world = drawn_map("A...B..#..C.D\n...._..#.....", "A-B C-D")
    on_a_crate, cut_off = (4 * CELL, CELL, 72 + 44), (11 * CELL, 0, 44)
    route = exact(world, "A", on_a_crate, cut_off)
    assert (route.status, letters(route)) == ("partial", "AB")


def test_steps_that_are_read_late_belong_to_their_own_route():
    world = drawn_map("A.B....C", "A-B-C")
    planner, goal = Planner(world, "shortest"), (6.5 * CELL, 0, 44)
    early = planner.plan(BotState("A"), [goal])
    planner.plan(BotState("C"), ["A"])
    assert [step.position[0] for step in early.steps] == [0, 2 * CELL, 6.5 * CELL]


def test_a_route_whose_steps_were_never_read_is_copied_whole():
    planner = Planner(drawn_map("A.B....C", "A-B-C"), "shortest")
    route, other = (planner.plan(BotState("A"), [goal]) for goal in "CB")
    copied = pickle.loads(pickle.dumps(route))
    assert (copied, len(copied.steps)) == (route, 3)
    assert copied != other


def test_positions_snap_the_same_with_the_empty_boxes_as_with_rays_alone():
    world, rng = built_in(), random.Random(0)
    spots = [
        tuple(
            point + rng.uniform(-reach, reach)
            for point, reach in zip(at, (130, 130, 20), strict=True)
        )
        for at in world.positions.tolist() * 20
    ]
    with_boxes = [(world.locate(spot), world.is_walled_off(spot)) for spot in spots]
    reaches = world.locator.open_reach
    assert reaches.max() > 0
    reaches[:] = 0
    with_rays = [(world.locate(spot), world.is_walled_off(spot)) for spot in spots]
    reaches[:] = -1
    assert with_boxes == with_rays
