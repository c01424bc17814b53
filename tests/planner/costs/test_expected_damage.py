"""The damage that a route is expected to cost, as a figure and as a term."""

import math
import pickle
from dataclasses import asdict

import pytest

import defilade
from defilade import BotState, DamageModel, DefiladeError, Enemy, Planner, Profile, Settings
from defilade.planner.profiles.profile_file import parse_profile
from defilade.planner.profiles.profile_text import profile_text
from tests.support import CELL, built_in, drawn_map, two_ways

START, GOAL, WATCHER = (-1728, 512, 44), (512, -1728, 44), (0, 0, 44)
NOTHING = dict.fromkeys(asdict(DamageModel()), 0.0) | dict.fromkeys(
    ("half_range", "news_seconds", "ahead_seconds"), 1e6
)


def plan(profile, goal=GOAL, **state):
    return defilade.Planner(built_in(), profile).plan(
        BotState(START, **state), [goal], explain=True
    )


def model(**numbers):
    return Profile(damage=DamageModel(**NOTHING | numbers))


@pytest.mark.parametrize("health", [20, 199])
def test_an_even_rate_gives_its_seconds_worth_and_never_more_than_the_bot_has(health):
    route = plan(model(anywhere=3), health=health)
    assert route.expected_damage == pytest.approx(health * math.tanh(3 * route.seconds / health))
    assert route.explanation.shortest_damage == pytest.approx(route.expected_damage)


def test_an_enemy_deals_its_rate_for_as_long_as_it_sees_the_bot():
    state = {"health": 199, "enemies": [WATCHER]}
    watched = {"weights": {"line_of_fire": 1e-3}, "settings": {"fade_seconds": 0}}
    seconds_in_view = plan(watched, **state).explanation.terms["line_of_fire"].route * 1e3
    assert seconds_in_view > 1
    damage = plan(model(any_weapon=1), **state).expected_damage
    assert damage == pytest.approx(seconds_in_view, rel=0.02)


def test_a_stronger_weapon_and_an_unseen_enemy_both_add():
    def damage(*weapons):
        enemies = [Enemy(WATCHER, weapon=weapon) for weapon in weapons]
        return plan("shortest", enemies=enemies).expected_damage

    assert 0 < damage() < damage("AssaultRifle") < damage("Minigun")


def test_only_a_bot_with_little_health_finds_the_detour_worth_it():
    profile = Profile({"expected_damage": 0.02}, damage=model(any_weapon=10).damage)
    strong, weak = (plan(profile, health=health, enemies=[WATCHER]) for health in (199, 10))
    assert strong.seconds < strong.explanation.terms["travel"].shortest + 0.5
    assert weak.seconds > strong.seconds + 0.5
    assert weak.expected_damage < weak.explanation.shortest_damage


@pytest.mark.parametrize("name", ["expected_damage", "harm", "map_danger"])
def test_a_users_term_may_not_take_a_built_in_terms_name(name):
    own = defilade.Term(name, lambda world, state: world.links.seconds)
    with pytest.raises(defilade.DefiladeError, match=f"`{name}` is taken") as caught:
        defilade.Planner(built_in(), terms=[own])
    assert caught.value.code == "bad_term"


def test_a_profile_keeps_its_model_in_a_file_and_in_a_worker():
    profile = Profile(damage=DamageModel(unseen=7))
    assert parse_profile(profile_text(profile), "mine").damage == profile.damage
    assert pickle.loads(pickle.dumps(profile)).damage == profile.damage
    assert "[damage]" not in profile_text(Profile())


@pytest.mark.parametrize(
    ("line", "message"),
    [("lull = 2", "from 0 to 1"), ("unseen = nan", "must be a number"), ("unsen = 1", "unseen")],
)
def test_a_bad_number_is_named(line, message):
    with pytest.raises(DefiladeError, match=message):
        parse_profile(f"[damage]\n{line}", "mine")


@pytest.mark.parametrize(
    ("goal", "news", "begins_again"),
    [
        ("C", {"time": 54}, False),
        ("C", {"time": 54, "died": True}, True),
        ("C", {"time": 54, "intent": "escape"}, True),
        ("C", {"time": 60}, True),
        ("B", {"time": 54}, True),
    ],
)
def test_lull_wears_off_during_a_trip_and_begins_again_with_the_next(goal, news, begins_again):
    world, profile = two_ways(), Profile({"expected_damage": 0.1})
    fresh = Planner(world, profile).plan(BotState("A"), [goal])
    planner = Planner(world, profile)
    planner.plan(BotState("A", time=50), ["C"], bot="me")
    later = planner.plan(BotState("A", **news), [goal], bot="me")
    assert (
        later.cost == pytest.approx(fresh.cost) if begins_again else later.cost > 1.1 * fresh.cost
    )


@pytest.mark.parametrize("cells_along", [0, 2])
def test_term_charges_for_the_damage_that_a_route_forecasts(cells_along):
    world = drawn_map("A......B.C", "A-B-C")
    model = DamageModel(anywhere=0.2, unseen=0)  # So little that the bot is sure to live.
    profile = Profile({"expected_damage": 0.5}, settings=Settings(fade_seconds=0), damage=model)
    route = Planner(world, profile).plan(BotState((cells_along * CELL, 0, 44)), ["C"])
    assert route.cost - route.seconds == pytest.approx(0.5 * route.expected_damage, rel=1e-3)


@pytest.mark.parametrize("start", ["B", "A"], ids=["direct", "after a link"])
def test_run_to_a_position_is_forecast_on_the_ground_that_it_crosses(start):
    """X sees all of B-C, and hardly any of A-B."""
    drawing = """
        A#......
        .#......
        .#......
        .#......
        B.....CX
    """
    planner = Planner(drawn_map(drawing, "A-B-C-X"), model(any_weapon=1))
    state = BotState(start, health=199, enemies=["X"])
    to_b = planner.plan(state, ["B"], explain=True)
    route = planner.plan(state, [(2.5 * CELL, 4 * CELL, 44)], explain=True)
    run = route.seconds - to_b.seconds
    assert run > 0.5
    assert route.expected_damage - to_b.expected_damage == pytest.approx(run, rel=0.01)
    in_view = route.explanation.seconds_in_view[0] - to_b.explanation.seconds_in_view[0]
    assert in_view == pytest.approx(run)
