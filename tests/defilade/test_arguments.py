"""Whatever names a place is taken wherever a place is, and a wrong argument is named."""

import inspect
import math
from contextlib import suppress

import numpy as np
import pytest

from defilade import BotState, Client, DefiladeError, Enemy, Flag, Planner, Player, Spot, Zone
from tests.bridge.test_fighting import Puppet
from tests.bridge.test_real_server import staged
from tests.support import built_in

WORLD = built_in()
PICKUP = WORLD.pickups[0]
HERE, THERE = WORLD.position_of("PathNode1"), PICKUP.position
NAMES_THERE = [
    PICKUP,
    Player("p", location=THERE),
    Enemy(THERE),
    Flag(0, HERE, "dropped", THERE, None),
    Spot(WORLD.nearest_waypoint(THERE), THERE, 1, 1, False),
    np.array(THERE),
]
WRONG = [None, 7, math.nan, "nonsense", b"x", (1, 2), [[]], {"a": 1}, {1, 2}, object(), Player("p")]


@pytest.fixture(params=["here", "service"])
def planner(request, service):
    if request.param == "here":
        yield Planner(WORLD), {}
    else:
        with Client(service) as client:
            yield client, {"map": WORLD.name}


@pytest.mark.parametrize("where", NAMES_THERE, ids=lambda where: type(where).__name__)
def test_the_map_takes_anything_with_a_place(where):
    assert WORLD.position_of(where) == THERE
    assert WORLD.can_see(where, HERE) == WORLD.can_see(THERE, HERE)
    assert WORLD.travel_seconds(HERE, where) == WORLD.travel_seconds(HERE, THERE)
    assert (WORLD.seconds_to(where) == WORLD.seconds_to(THERE)).all()


@pytest.mark.parametrize("where", NAMES_THERE, ids=lambda where: type(where).__name__)
def test_the_planner_takes_anything_with_a_place(planner, where):
    planner, options = planner

    def answers(place):
        state = BotState(HERE, teammates=[place], pickups_taken=[place], zones=[Zone(place, 9)])
        return [
            planner.plan(state, [place], **options),
            planner.plan(BotState(place), [HERE], exact=False, **options),
            planner.plan(BotState(HERE, enemies=[place]), ["PathNode7"], **options).waypoints,
            planner.plan_squad([BotState(HERE), BotState(place)], [place], **options),
            planner.find_places(state, "firing", target=place, among=[place, HERE], **options),
            planner.predict(place, [HERE], **options),
            planner.intercept(BotState(HERE), place, [HERE], **options),
        ]

    assert answers(where) == answers(THERE)


def bare_errors(method, good, **fixed):
    """Calls the method with each wrong value for each parameter, and lists the bare errors."""
    names = [name for name in inspect.signature(method).parameters if name != "options"]
    found = []
    for name in names:
        for value in WRONG:
            try:
                with suppress(DefiladeError):
                    method(**{n: good[n] for n in names if n in good} | fixed | {name: value})
            except Exception as error:
                found.append(f"{method.__name__}({name}={value!r}): {error!r}")
    return found


GOOD = {
    **dict.fromkeys(("place", "a", "b", "start", "goal", "enemy", "target"), THERE),
    "state": BotState(HERE, team=0),
    "states": [BotState(HERE)],
    "goals": [THERE],
    "query": "cover",
    "bot": "b",
    "leader": "l",
    "teammate": "t",
    "name": "ShieldGun",
    "direction": "left",
    "text": "",
}


def test_no_wrong_argument_to_the_map_gives_a_bare_error():
    names = ("can_see", "travel_seconds", "seconds_from", "seconds_to", "links_seen_from")
    methods = [getattr(WORLD, name) for name in (*names, "position_of", "nearest_waypoint")]
    assert [error for method in methods for error in bare_errors(method, GOOD)] == []


def test_no_wrong_argument_to_the_planner_gives_a_bare_error(planner):
    planner, options = planner
    names = ("plan", "plan_squad", "follow", "find_places", "predict", "intercept", "belief")
    errors = [e for name in names for e in bare_errors(getattr(planner, name), GOOD, **options)]
    for field in BotState.__struct_fields__:
        for value in WRONG:
            state = BotState(**{"position": HERE, field: value})
            for method, extra in (("plan", {"squad": "s"}), ("plan", {}), ("follow", {})):
                good = GOOD | {"state": state}
                target = good["goals"] if method == "plan" else Player("l", location=THERE)
                try:
                    with suppress(DefiladeError):
                        getattr(planner, method)(state, target, bot=field, **extra, **options)
                except Exception as error:
                    errors.append(f"{method} {extra} {field}={value!r}: {error!r}")
    assert errors == []


def test_no_wrong_argument_to_a_bot_gives_a_bare_error():
    match, (pilot,), _ = staged(WORLD, (Puppet(), "PathNode1"))
    match.play(0.5)
    public = inspect.getmembers(pilot.bot, inspect.ismethod)
    methods = [m for name, m in public if not name.startswith(("_", "on_"))]
    assert len(methods) > 15
    assert [error for method in methods for error in bare_errors(method, GOOD)] == []
