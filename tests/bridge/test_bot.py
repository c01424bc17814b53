"""What a user's bot can know and do. Most tests use `two_ways`:

...X...
.#...#.
A..B..C
.#####.
D..E..F
"""

import ast
import math
import runpy

import pytest

import defilade
from defilade import Area, Bot, DefiladeError, Planner, Restrictions
from defilade.arena.game import Game
from defilade.arena.in_process import Match
from defilade.arena.rules.modes import Mode
from defilade.bridge.pilot import JoinOptions, Pilot
from defilade.bridge.routing.navigator import TripState
from defilade.bridge.routing.route_source import LocalRoutes, RouteSource
from tests.support import CELL, ROOT, built_in, drawn_map, letters, needs_game, real_level, two_ways

HOOKS = [name for name in dir(Bot) if name.startswith("on_")]


class Puppet(Bot):
    """Does what the test tells it, and keeps what its hooks are told."""

    def __init__(self):
        self.told = []

    def think(self):
        pass

    def calls(self, name):
        return [arguments for hook, arguments in self.told if hook == name]


for hook in HOOKS:
    setattr(Puppet, hook, lambda self, *arguments, hook=hook: self.told.append((hook, arguments)))


def stage(*places, world=None, mode=Mode.TEAM, teams=(0, 1, 0), kind=Puppet, routes=None):
    world = world or two_ways()
    routes = routes or LocalRoutes(Planner(world, "shortest"))
    pilots = [
        Pilot(kind(), JoinOptions(f"bot {n}", team, 7, start=world.position_of(place)), routes)
        for n, (place, team) in enumerate(zip(places, teams, strict=False))
    ]
    match = Match(Game(world, mode), pilots)
    match.pilots = pilots
    match.play(0.5)
    return match, *(pilot.bot for pilot in pilots)


def test_bot_knows_itself():
    match, bot = stage("A")
    assert (bot.id, bot.name, bot.team) == (match.game.pawns[0].id, "bot 0", 0)
    # DeathMatch.uc gives a shield gun and an assault rifle, and AssaultAmmo.uc 100 rounds.
    assert (bot.weapon, bot.ammo, set(bot.weapons)) == (
        "AssaultRifle",
        100,
        {bot.weapon, "ShieldGun"},
    )
    assert (bot.waypoint, bot.flags, bot.has_flag, bot.route) == ("DM-Test.A", {}, False, None)
    assert stage("A", mode=Mode.DUEL)[1].team is None


def test_bot_says_when_it_is_asked_too_early():
    with pytest.raises(AttributeError, match="not in a game yet"):
        Puppet().go_to("A")


def test_bot_knows_only_the_players_that_it_can_see():
    match, bot, enemy, mate = stage("A", "E", "B")
    bot.face("C")
    match.play(1)
    assert ([each.id for each in bot.teammates], bot.enemies, bot.last_known) == ([mate.id], [], [])
    assert enemy.teammates == []


def test_hooks_tell_both_sides_of_a_fight():
    match, bot, victim = stage("A", "B")
    bot.face("B")
    victim.face("A")
    match.play(1)
    bot.shoot(bot.enemies[0])
    match.play(15)
    assert [hook for hook, _ in bot.told] == ["on_start", "on_spawn", "on_kill"]
    assert (bot.calls("on_kill"), bot.score) == ([(victim.id,)], 1)
    assert victim.calls("on_death") == [(bot.id,)]
    assert sum(amount for amount, _ in victim.calls("on_damage")) >= 90
    assert {attacker for _, attacker in victim.calls("on_damage")} == {bot.id}
    assert (match.pilots[0].result.frags, match.pilots[1].result.deaths) == (1, 1)
    for _ in range(2):
        match.pilots[0].finish()
    assert bot.calls("on_end") == [()]


def test_bot_is_told_of_its_pickup():
    world = drawn_map("A.B", "A-B", {"B": "XWeapons.ShockRiflePickup"})
    match, bot = stage("A", world=world)
    bot.go_to(bot.pickups)
    match.play(3)
    ((pickup,),) = bot.calls("on_pickup")
    assert (pickup.kind, world.waypoint_ids[pickup.waypoint]) == ("weapon", "DM-Test.B")
    assert bot.weapons["ShockRifle"] == 20  # ShockAmmo.uc


def test_flag_is_followed_from_its_base_to_a_capture():
    world = built_in("CTF-Bastions")
    match, thief, keeper = stage(world.flag_bases[0], world.starts[0], world=world, mode=Mode.CTF)
    assert [flag.home for flag in thief.flags.values()] == [
        world.position_of(world.flag_bases[team]) for team in (0, 1)
    ]
    thief.go_to(thief.flags[1])
    while not thief.has_flag:
        match.play(0.25)
        assert thief.time < 60
    assert (thief.flags[1].state, thief.flags[1].holder) == ("held", thief.id)
    thief.go_to(thief.flags[0].home)
    match.play(40)
    for bot in (thief, keeper):
        assert [(flag.team, flag.state) for (flag,) in bot.calls("on_flag")] == [
            (1, "held"),
            (1, "home"),
        ]
    assert match.pilots[0].result.captures == 1


def test_flag_that_is_dropped_out_of_sight_has_no_position():
    match, bot = stage("A", mode=Mode.CTF, world=drawn_map("A#B.C\nD.E..", "A-D-E-B-C"))
    flag = match.game.flags[1]
    flag.position, flag.returns_at = (3 * CELL, 0.0, 44.0), 1e9
    bot.face((-999, 0, 44))
    match.play(0.3)
    assert (bot.flags[1].state, bot.flags[1].position) == ("dropped", None)
    with pytest.raises(DefiladeError, match="That Flag's place is not known"):
        bot.go_to(bot.flags[1])


@pytest.mark.parametrize(
    ("goal", "options", "expected"),
    [
        ("C", {}, "ABC"),
        (["F", "D"], {}, "AD"),
        ("C", {"restrictions": Restrictions(excluded=[Area("B", 100)])}, "ADEFC"),
        ("C", {"profile": {"weights": {"line_of_fire": 50}}}, "ADEFC"),
    ],
)
def test_trip_follows_its_options(goal, options, expected):
    match, bot, enemy, scout = stage("A", "X", "B")
    scout.face("X")
    match.play(1)
    assert scout.belief(enemy.id) == ["DM-Test.X"]
    bot.go_to(goal, intent="escape", **options)
    match.play(0.25)
    assert (letters(bot.route), bot.route.intent) == (expected, "escape")


@pytest.mark.parametrize(
    ("goal", "options", "cause"),
    [
        ([], {}, "empty"),
        (None, {}, "three finite numbers"),
        ([(0, 0, 44)] * 257, {}, "limit is 256"),
        ("C", {"intent": "run"}, "Unknown intent"),
        ("C", {"profile": "balanse"}, "balanced"),
        ("C", {"restrictions": ["B"]}, "Restrictions"),
    ],
)
def test_bad_trip_is_refused_at_the_call(goal, options, cause):
    with pytest.raises(DefiladeError, match=cause):
        stage("A")[1].go_to(goal, **options)


@pytest.mark.parametrize(
    "options",
    [{"profile": {"weights": {"mine": 1}}}, {"restrictions": Restrictions(cannot=["fly"])}],
)
def test_trip_that_the_planner_refuses_does_not_fall_back_to_plain_routes(options):
    match, bot = stage("A")
    bot.go_to("C", **options)
    with pytest.raises(DefiladeError):
        match.play(1)


def test_bot_takes_cover_from_an_enemy_that_it_sees():
    match, bot, enemy = stage("B", "X")
    bot.face("X")
    match.play(1)
    bot.go_to(bot.find_places("cover").spots[0])
    match.play(5)
    assert (bot.has_arrived, bot.world.can_see(bot.position, enemy.position)) == (True, False)


def test_bot_meets_an_enemy_on_its_way():
    assert stage("D")[1].intercept("F", "D").waypoint == "DM-Test.E"


def test_with_no_planner_queries_are_empty_and_the_map_is_the_servers():
    match, bot = stage("A", routes=RouteSource())
    answers = bot.find_places("cover").spots, bot.intercept("C", "F"), bot.belief("x")
    assert answers == ([], None, [])
    assert bot.world.travel_seconds("A", "C") == pytest.approx(3)
    bot.go_to("C", restrictions=Restrictions(excluded=[Area("B", 100)]))
    match.play(2)
    assert bot.waypoint == "DM-Test.A"


def test_crouch_lasts_and_slows_the_bot():
    match, bot = stage("A")
    bot.crouch()
    bot.go_to("C")
    match.play(3)
    life = match.game.pawns[0].life
    assert (life.is_crouched, life.body.velocity[0]) == (True, pytest.approx(0.4 * 440))


def test_bot_keeps_facing_a_place_while_it_runs():
    match, bot = stage("A")
    bot.face((-9999, 0, 44))
    bot.go_to("C")
    match.play(2)
    assert (math.cos(match.game.pawns[0].life.yaw), bot.position[0] > CELL) == (
        pytest.approx(-1, abs=0.01),
        True,
    )


def test_bot_jumps_and_dodges_to_its_own_left():
    match, bot = stage("B")
    bot.face("C")
    bot.jump()
    match.play(0.4)
    assert match.game.pawns[0].life.body.position[2] > 44 + 40
    match.play(1)
    bot.dodge("left")
    match.play(1)
    assert bot.position[1] < 2 * CELL - 150  # With x ahead, Unreal's y is to the right.


@pytest.mark.parametrize("name", ["team", "route", "health", "note", "on_flag"])
def test_bot_that_assigns_one_of_our_names_is_told_to_rename_it(name):
    with pytest.raises(AttributeError, match=f"`{name}` belongs to .* Puppet .* Rename"):
        setattr(Puppet(), name, "mine")


def test_bot_may_set_its_own_world():
    match, bot = stage("A")
    bot.world = own = drawn_map("A.B", "A-B")
    bot.go_to("C")
    match.play(5)
    assert (bot.world, bot.has_arrived) == (own, True)


def test_bot_may_compare_an_enemys_weapon_with_its_own():
    class Comparer(Puppet):
        def think(self):
            self.is_matched = getattr(self.enemies, "weapon", None) == self.weapon

    _, bot = stage("A", kind=Comparer)
    assert (bot.is_matched, bot.weapon) == (False, "AssaultRifle")


def test_bot_that_calls_its_own_hook_is_still_told():
    class Resetter(Puppet):
        def reset(self):
            self.on_spawn()

    _, bot = stage("A", kind=Resetter)
    bot.reset()
    assert bot.calls("on_spawn") == [(), ()]


def test_trip_goes_through_its_states():
    match, bot = stage("A")
    navigator = match.pilots[0].navigator
    assert navigator.state is TripState.IDLE
    for goal, ending in (("C", TripState.ARRIVED), ((1e5, 0, 44), TripState.GAVE_UP)):
        bot.go_to(goal)
        assert navigator.state is TripState.TRAVELLING
        match.play(4)
        assert navigator.state is ending
    bot.stop()
    assert navigator.state is TripState.IDLE


@pytest.mark.parametrize(
    "path",
    [ROOT / "bridge" / "bots" / "reference_bot.py", ROOT / "examples" / "flag_runner.py"],
    ids=["reference", "tutorial"],
)
def test_bot_uses_public_names_alone(path):
    nodes = list(ast.walk(ast.parse(path.read_text(encoding="utf-8"))))
    manual = "".join(page.read_text(encoding="utf-8") for page in (ROOT / "docs").glob("*.md"))
    imported = {
        name.name
        for node in nodes
        if isinstance(node, ast.ImportFrom) and node.module.startswith("defilade")
        for name in node.names
    }
    assert imported - {"Place"} <= set(defilade.__all__)  # That one is only an annotation.
    attributes = [node for node in nodes if isinstance(node, ast.Attribute)]
    own = {node.name for node in nodes if isinstance(node, ast.FunctionDef)}
    own |= {node.attr for node in attributes if isinstance(node.ctx, ast.Store)}
    used = {
        node.attr
        for node in attributes
        if not (isinstance(node.value, ast.Name) and node.value.id in ("np", "math"))
    }
    not_ours = {"choice", "get", "index", "items", "tolist", "values", "hurt"}
    undocumented = {
        name
        for name in used - own - not_ours
        if f"`{name}" not in manual and f".{name}" not in manual
    }
    assert undocumented == set()
    assert not any(name.startswith("_") for name in used - own)


@pytest.mark.parametrize(
    "level",
    [
        "CTF-Bastions",
        *(pytest.param(name, marks=needs_game) for name in ("CTF-1on1-Joust", "CTF-Maul")),
    ],
)
def test_tutorials_bot_captures_against_the_reference_bot(level):
    path = ROOT / "examples" / "flag_runner.py"
    assert len(path.read_text(encoding="utf-8").splitlines()) < 60
    world = built_in(level) if level == "CTF-Bastions" else real_level(level)
    runner, routes = runpy.run_path(path)["FlagRunner"], LocalRoutes(Planner(world))
    bots = [runner(), runner(), runner(), defilade.ReferenceBot(defends=True)]
    pilots = [Pilot(bot, JoinOptions("", n // 3, seed=n), routes) for n, bot in enumerate(bots)]
    match = Match(Game(world, Mode.CTF), pilots)
    while not match.game.team_scores[0] and match.game.time < 600:
        match.play(5)
    assert match.game.team_scores[0] > 0
