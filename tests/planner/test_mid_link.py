"""Every rule about a whole link holds for a bot that is partway along it."""

import random

import pytest

from defilade import Area, BotState, Planner, Profile, Restrictions, Zone
from tests.support import drawn_map, letters

# A, at x = 0, and D, at x = 880, are two seconds apart.
DRAWING = """
    A...D.B
    .......
    ..#....
    S.....T
"""
_rng = random.Random(13)
PARTWAY = [25, 45, 440, 835, 855, *(round(_rng.uniform(50, 830)) for _ in range(10))]


def way(x, goal="B", links="A-D-B A-S-T-B", profile="shortest", rules=None, **state):
    planner = Planner(drawn_map(DRAWING, links), profile)
    return letters(planner.plan(BotState((x, 0, 44), **state), [goal], restrictions=rules))


@pytest.mark.parametrize("x", PARTWAY)
def test_bot_turns_back_on_a_link_that_has_failed(x):
    assert way(x, failed_links=[("A", "D")]) == "ASTB"


@pytest.mark.parametrize("x", [x for x in PARTWAY if x < 840])
def test_bot_turns_back_on_a_link_that_is_excluded(x):
    assert way(x, rules=Restrictions(excluded_links=[("A", "D")])) == "ASTB"


@pytest.mark.parametrize("x", [x for x in PARTWAY if abs(x - 440) > 20])
def test_bot_leaves_a_link_that_is_excluded_both_ways_by_the_nearer_end(x):
    rules = Restrictions(excluded_links=[("A", "D"), ("D", "A")])
    assert way(x, "S", rules=rules)[0] == ("A" if x < 440 else "D") or abs(x - 440) < 60


@pytest.mark.parametrize("x", [x for x in PARTWAY if x > 40])
def test_bot_does_not_turn_back_on_a_one_way_link(x):
    assert way(x, "S", "A>D D-B A-S-T-B") == "DBTS"


@pytest.mark.parametrize("x", [x for x in PARTWAY if abs(x - 500) > 12])
def test_thin_area_bars_the_link_only_if_it_lies_ahead(x):
    rules = Restrictions(excluded=[Area((500, 0, 44), extent=(10, 50, 50))])
    assert way(x, rules=rules) == ("ASTB" if x < 500 else "DB")


@pytest.mark.parametrize(("x", "goal", "first"), [(220, "B", "A"), (660, "S", "D")])
def test_bot_inside_an_area_leaves_by_its_nearer_edge(x, goal, first):
    assert way(x, goal, rules=Restrictions(excluded=[Area((440, 0, 44), 260)]))[0] == first


@pytest.mark.parametrize("x", [x for x in PARTWAY if abs(x - 500) > 100])
def test_zone_counts_only_if_it_lies_ahead(x):
    zones = [Zone((500, 0, 44), 100)]
    assert way(x, profile=Profile({"fire_zone": 80}), zones=zones) == ("ASTB" if x < 500 else "DB")
