"""Values are from each pickup's BotDesireability, SquadAI, CTFSquadAI and TeamAI."""

import math

import pytest

from benchmarks.matches.stock_bots import play
from defilade.arena.game import Limits
from defilade.arena.rules.modes import Mode
from defilade.arena.stock.items import desire
from defilade.arena.stock.orders import Duty, FlagOrders
from defilade.arena.stock.squad import Role
from defilade.ut2004.items import item_of
from tests.arena.stock.scenes import Scene, at
from tests.bridge.test_real_server import duct
from tests.support import built_in, drawn_map, needs_game, on_links, real_level


@pytest.mark.parametrize(
    ("pickup", "weapon", "health", "expected"),
    [
        ("RocketLauncherPickup", "Minigun", 100, 0.78),
        ("RocketLauncherPickup", "AssaultRifle", 100, 2 * 0.78),
        ("MinigunPickup", "Minigun", 100, 0.73 / 4),
        ("FlakAmmoPickup", "Minigun", 100, 0.32 / 4),
        ("FlakAmmoPickup", "FlakCannon", 100, 0.32 * 10 / 35),
        ("HealthPack", "AssaultRifle", 100, 0),
        ("HealthPack", "AssaultRifle", 90, 0.017 * 25),
        ("HealthPack", "AssaultRifle", 95, 0.017 * 5),
        ("HealthPack", "Minigun", 40, 0.03 * 25 * 1.7),
        ("SuperHealthPack", "Minigun", 100, 2.2),
        ("ShieldPack", "Minigun", 100, 0.0195 * 50),
        ("UDamagePack", "Minigun", 100, 2),
        ("AdrenalinePickup", "Minigun", 100, 0.3),
    ],
)
def test_desire(pickup, weapon, health, expected):
    life = Scene().dummy(at(0), weapon=weapon, health=health)
    assert desire(life, item_of(pickup), False) == pytest.approx(expected)


def test_weapon_that_stays_is_not_wanted_twice():
    assert desire(Scene().dummy(at(0), weapon="Minigun"), item_of("MinigunPickup"), True) == 0


def heads_left(scene, bot):
    before = bot.pawn.life.body.position[0]
    scene.wait(0.5)
    return bot.pawn.life.body.position[0] < before


@pytest.mark.parametrize(("drawing", "is_left"), [("L.A....R", True), ("L..A....R", False)])
def test_bot_makes_for_the_most_desire_for_its_distance(drawing, is_left):
    # 0.3 in 440 uu beats 0.73 in 1,100, and 0.3 in 660 does not.
    pickups = {"L": "XPickups.AdrenalinePickup", "R": "XWeapons.MinigunPickup"}
    scene = Scene(drawn_map(drawing, "L-A-R", pickups))
    assert heads_left(scene, scene.stock("A", weapon="FlakCannon")) is is_left


@pytest.mark.parametrize(("skill", "due", "is_left"), [(4, 3, True), (4, 5, False), (3, 3, False)])
def test_bot_above_skill_three_counts_on_a_pickup_that_is_nearly_due(skill, due, is_left):
    pickups = {"L": "XPickups.UDamagePack", "R": "XPickups.AdrenalinePickup"}
    scene = Scene(drawn_map("L..A..R", "L-A-R", pickups))
    scene.game.pickups.placed[0].back_at = due
    assert heads_left(scene, scene.stock("A", skill)) is is_left


@pytest.mark.parametrize(("mode", "is_left"), [(Mode.TEAM, False), (Mode.DUEL, True)])
def test_bot_in_a_team_fetches_a_good_weapon_before_all_else(mode, is_left):
    pickups = {"L": "XPickups.AdrenalinePickup", "R": "XWeapons.MinigunPickup"}
    scene = Scene(drawn_map("LA.........R", "L-A-R", pickups), mode)
    assert heads_left(scene, scene.stock("A")) is is_left


@pytest.mark.parametrize(
    ("skill", "cells", "is_left"), [(2, 14, False), (2, 15, True), (1, 14, True)]
)
def test_bot_in_a_team_goes_for_a_super_pickup_within_3200(skill, cells, is_left):
    pickups = {"L": "XPickups.AdrenalinePickup", "R": "XPickups.SuperShieldPack"}
    scene = Scene(drawn_map(f"LA{'.' * (cells - 1)}R", "L-A-R", pickups), Mode.TEAM)
    scene.game.pickups.placed[1].back_at = 0
    assert heads_left(scene, scene.stock("A", skill, weapon="Minigun")) is is_left


def test_death_makes_all_bots_fear_a_waypoint_for_a_while():
    scene = Scene()
    bot = scene.stock("A")
    scene.wait(0.5)
    waypoint, paths = bot.parts.legs.heading_for, scene.game.roster._view.paths
    scene.game.damage.kill(bot.pawn.life, None)
    scene.game.leave(bot.pawn)
    assert paths.fear[waypoint] == 600
    assert paths.tree_from(0, True, {}, []).costs[waypoint] == 600 + math.dist(
        scene.spot("A"), scene.game.world.positions[waypoint]
    )
    paths.note_death(waypoint)
    scene.wait(11)
    assert paths.fear[waypoint] == pytest.approx(1800 * 0.95**10)


def test_bot_crouches_through_a_duct():
    scene = Scene(duct())
    life = scene.stock("A").pawn.life
    assert scene.wait(6, lambda: life.body.position[0] > 250) < 4


def test_bot_respawns_after_about_a_second_and_is_protected_until_it_fires():
    scene = Scene()
    bot, dummy = scene.stock("A"), scene.dummy("L")
    waits = []
    for _ in range(40):
        scene.game.damage.kill(bot.pawn.life, None)
        waits.append(scene.wait(3, lambda: bot.pawn.life))
    assert (min(waits), max(waits)) == pytest.approx((0.5, 1.45), abs=0.1)
    life, healths = bot.pawn.life, []
    assert life.protected_until == pytest.approx(scene.game.time + 2)
    for _ in range(2):
        scene.game.damage.hurt(life, 10, dummy, "Minigun")
        healths.append(life.vitals.health)
        scene.fire(life, dummy)
    assert healths == [100, 90]


def test_stock_bot_is_hurt_by_a_long_fall():
    scene = Scene()
    life = scene.stock((0, 0, 1544), rooted=True).pawn.life
    life.body.is_on_ground = False
    scene.wait(2)
    assert life.vitals.health == pytest.approx(
        100 - 100 * (math.sqrt(2 * 950 * 1500) / 1320 - 1), abs=3
    )


def test_bot_that_cannot_leave_a_pit_kills_itself_after_four_jumps():
    scene = Scene(drawn_map("A.B.C\n.###.\n.#P#.\n.###.", "A-B-C B>P"))
    bot = scene.stock("P")
    assert 2 < scene.wait(10, lambda: bot.pawn.deaths) < 5


# Flags.


def flag_scene(*places, skill=4, **options):
    """Red's flag is at A and blue's at F, 4,400 uu away. The bots are red."""
    scene = Scene(mode=Mode.CTF, **options)
    for flag, base in zip(scene.game.flags, "AF", strict=True):
        flag.home = flag.position = scene.spot(base)
    return scene, [scene.stock(place, skill, weapon="Minigun") for place in places]


def orders(bot):
    return [order for order in FlagOrders(bot.parts.aware) if order is not Duty.EQUIP]


def steal(scene, place, seconds_ago=0):
    thief, flag = scene.dummy(place), scene.game.flags[0]
    flag.holder, flag.position = thief, thief.body.position
    flag.taken_at = scene.game.time - seconds_ago
    return thief


def test_roles_go_round_in_the_order_of_joining():
    _, bots = flag_scene(*"ABCDEGHIJ")
    assert "".join(bot.squad.role.name[0] for bot in bots) == "ADAAADFAA"
    squads = [bot.squad for bot in bots]
    assert [squads.count(squad) for squad in dict.fromkeys(squads)] == [3, 2, 3, 1]


@pytest.mark.parametrize(
    ("minutes", "scores", "role"),
    [
        (10, [1, 0], Role.DEFEND),
        (10, [0, 2], Role.FREELANCE),
        (10, [0, 3], Role.ATTACK),
        (2, [0, 1], Role.ATTACK),
        (0, [2, 0], Role.FREELANCE),
        (0, [3, 0], Role.DEFEND),
    ],
)
def test_freelancers_follow_the_score(minutes, scores, role):
    scene, bots = flag_scene(*"ABCDEGH")
    scene.game.limits, scene.game.team_scores[:] = Limits(0, minutes), scores
    scene.wait(5.1)
    assert bots[-1].squad.role is role


def test_attacker_captures_and_the_defender_keeps_to_its_base():
    scene, (_, defender) = flag_scene("H", "G")
    gaps = []
    scene.wait(25, lambda: gaps.append(math.dist(defender.pawn.life.center, scene.spot("A"))))
    assert scene.game.team_scores == [1, 0]
    assert max(gaps[60:]) < 1200


def test_waypoint_that_a_squad_mate_is_heading_for_costs_more():
    scene, (first, _, second) = flag_scene("G", "A", "G")
    scene.wait(0.3)
    assert first.parts.legs.heading_for != second.parts.legs.heading_for


@pytest.mark.parametrize(("place", "fights"), [("B", True), ("J", False)])
def test_attacker_turns_to_fight_only_near_its_own_base(place, fights):
    scene, (bot,) = flag_scene(place)
    bot.parts.aware.notice(scene.dummy("I"))
    assert orders(bot)[0] == (Duty.FREE if fights else scene.spot("F"))


def test_team_mates_but_the_defender_escort_a_carrier_and_fight_for_it():
    scene, (escort, defender) = flag_scene("I", "A")
    carrier = scene.game.flags[1].holder = scene.dummy("E", team=0)
    carrier.body.velocity = (-440.0, 0.0, 0.0)
    assert orders(escort)[0] == pytest.approx((3520 - 440, 0, 44))
    assert isinstance(orders(defender)[0], int)
    escort.parts.aware.notice(scene.dummy("K"))
    assert orders(escort)[0] is Duty.FIGHT


def test_carrier_returns_its_own_flag_that_lies_near_and_else_goes_home():
    scene, (bot,) = flag_scene("D")
    scene.dummy("F", team=0)
    own, other = scene.game.flags
    other.holder, own.returns_at = bot.pawn.life, 25
    own.position = scene.spot("J")
    assert orders(bot)[0] == scene.spot("J")
    own.position = scene.spot("L")
    assert orders(bot)[0] == scene.spot("A")


@pytest.mark.parametrize(("skill", "hides"), [(1, False), (2, True)])
def test_carrier_whose_flag_is_away_hides_at_a_pickup_near_home(skill, hides):
    pickups = dict.fromkeys("HS", "XPickups.HealthPack")
    world = drawn_map("A.S.......F\n.###.......\n..H........", "A-S-F A-H", pickups)
    scene, (bot,) = flag_scene("A", skill=skill, world=world)
    scene.dummy("F", team=0)
    scene.game.flags[1].holder = bot.pawn.life
    bot.parts.aware.notice(steal(scene, (880, 0, 44)))
    assert orders(bot)[0] == (world.graph.index_of("H") if hides else scene.spot("A"))


def test_lone_carrier_whose_flag_is_stolen_goes_after_the_thief():
    scene, (bot,) = flag_scene("A")
    scene.game.flags[1].holder = bot.pawn.life
    steal(scene, "E")
    assert scene.game.flags[0].position in orders(bot)[:2]


def walled():
    """The wall hides the lower row from the upper."""
    rows = ["A...B...C...D...E...F", "." + "#" * 19, "G...H...I...J...K...L"]
    return drawn_map("\n".join(rows), "A-B-C-D-E-F-L-K-J-I-H-G-A")


@pytest.mark.parametrize(
    ("is_defender", "place", "seconds_ago", "pursues"),
    [
        (True, "B", 7, True),
        (True, "B", 9, False),
        (True, "H", 9, True),  # It has a line to the flag.
        (False, "B", 1, True),
        (False, (2300, 0, 44), 1, False),
        (False, (2300, 0, 44), 9, True),
        (False, "E", 9, False),
    ],
)
def test_who_pursues_a_thief(is_defender, place, seconds_ago, pursues):
    scene, bots = flag_scene(place, place, skill=3, world=walled())
    flag_orders = FlagOrders(bots[is_defender].parts.aware)
    scene.game._clock.time = 20.0
    thief = steal(scene, "J", seconds_ago)
    assert (next(iter(flag_orders)) == thief.body.position) is pursues


@pytest.mark.parametrize(("skill", "cuts_off"), [(3, False), (4, True)])
def test_skilled_pursuer_cuts_the_thief_off_on_its_way_home(skill, cuts_off):
    scene, (bot,) = flag_scene("E", skill=skill, world=walled())
    scene.dummy("A", team=0)
    steal(scene, "H", 1)
    expected = scene.game.world.graph.index_of("K") if cuts_off else scene.spot("H")
    assert orders(bot)[0] == expected


# Whole matches.


@pytest.mark.parametrize("form", [lambda world: world, on_links], ids=["physics", "links"])
@pytest.mark.parametrize(
    ("name", "mode"), [("DM-Cloisters", Mode.TEAM), ("CTF-Bastions", Mode.CTF)]
)
def test_more_skill_wins_and_no_bot_is_stuck(form, name, mode):
    counts = play(form(built_in(name)), mode, 2)
    assert (counts["won"], counts["stuck"], counts["gave up"]) == (1, 0, 0)


@needs_game
def test_stock_bots_capture_on_maul():
    counts = play(real_level("CTF-Maul"), Mode.CTF, 3)
    assert counts["captures"] > 0
    assert counts["stuck"] == 0
