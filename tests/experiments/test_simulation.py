"""Stepping a game from Python, and staging a scene in it."""

import math
import urllib.request

import pytest

import defilade
from defilade import DefiladeError, Participant, Simulation
from defilade.planner.maps.collision.room import lack_of_room
from tests.support import built_in, drawn_map, on_links
from tests.viewer.conftest import events_in


class Counter(defilade.Bot):
    thinks = 0

    def think(self):
        self.thinks += 1


class Quitter(defilade.Bot):
    def think(self):
        self.respawn()


class Gunner(defilade.Bot):
    def think(self):
        self.shoot(self.enemies[0] if self.enemies else None)


def room():
    """The wall hides C from A."""
    return drawn_map("A...B\n.##..\n.#C.H", "A-B-H-C", {"H": "XPickups.HealthPack"})


def test_a_step_is_one_think_of_each_bot_also_across_deaths():
    class Restless(Counter):
        def think(self):
            super().think()
            if self.thinks % 7 == 0:
                self.respawn()

    bots = [Counter(), Restless()]
    game = Simulation(built_in(), bots[:1], bots[1:])
    for count in range(1, 31):
        game.step()
        assert (game.time, [bot.thinks for bot in bots]) == (count / 4, [count, count])
    game.step(2)
    assert (game.time, bots[0].thinks, game.player(bots[1]).deaths) == (9.5, 38, 5)


@pytest.mark.parametrize(
    ("mode", "blue", "size"),
    [
        ("team", "stock", 3),
        ("duel", "reference", 1),
        ("ctf", "reference", 3),
        ("assault", None, 3),
        ("extraction", None, 1),
    ],
)
def test_one_seed_gives_the_game_that_match_plays(mode, blue, size):
    world = on_links(built_in("CTF-Bastions"))
    options = {"b_bot": blue, "minutes": 1} if blue else {}
    options |= {} if blue == "stock" else {"b": "balanced"}
    result = defilade.match(world, mode=mode, pairs=1, workers=1, progress=False, **options)
    for row in result.rows:
        sides = [["reference"] * size, [blue] * size if blue else []]
        red, others = sides[::-1] if row["leg"] and blue else sides
        game = Simulation(
            world,
            red,
            others,
            mode=mode,
            seed=row["seed"],
            leg=row["leg"],
            minutes=options.get("minutes"),
        )
        events = game.run()
        for side, team in zip("ba" if row["leg"] else "ab", ("red", "blue"), strict=True):
            if blue or team == "red":
                assert row[f"{side}_points"] == game.score[team == "blue"]
                assert row[f"{side}_deaths"] == sum(
                    p.deaths for p in game.players if p.team == team
                )
        assert sum(event.kind == "kill" for event in events) == sum(p.deaths for p in game.players)


def test_stepping_in_any_lengths_gives_one_game():
    def played(seconds):
        game = Simulation(built_in(), ["reference"], ["stock"], mode="duel", minutes=0.5, seed=3)
        events = []
        while not game.is_over:
            events += game.step(seconds)
        return game.time, events, game.players

    assert played(0.25) == played(0.05) == played(7)
    assert played(1)[0] == 33  # Half a real minute.


def test_a_scene_sets_what_the_game_has_and_what_the_bot_is_told():
    bot, weapons = Counter(), {"FlakCannon": 3, "ShockRifle": 7}
    part = Participant(bot, "A", facing="C", health=20, armor=75, weapons=weapons, name="Hurt")
    game = Simulation(room(), part, Participant("stock", (880, 30, 44), facing=90), mode="duel")
    assert game.player("Blue-1").facing == pytest.approx((0, 1, 0))
    game.step()
    state = game.player("Hurt")
    assert state.facing == pytest.approx((math.sqrt(0.5), math.sqrt(0.5), 0))
    assert math.dist(state.position, (0, 0, 44)) < 3
    for told in (state, bot):
        assert (told.health, told.armor, told.weapon) == (20, 75, "FlakCannon")
        assert told.weapons == {"ShieldGun": 0, "AssaultRifle": 100, **weapons}


def test_a_bot_knows_only_what_it_senses():
    bot = Counter()
    game = Simulation(room(), Participant(bot, "A", facing="C"), Participant(Counter, "C"))
    game.step(1)
    assert (bot.enemies, bot.last_known) == ([], [])
    assert game.player("Blue-1").is_alive


@pytest.mark.parametrize(
    ("plan", "there_after"),
    [
        ({"health": False}, None),
        ([], None),
        (["PickupH"], 0),
        ({"H": 3}, 3),
        ({"HealthPack": True}, 0),
    ],
)
def test_a_scene_says_which_pickups_are_there(plan, there_after):
    game = Simulation(room(), Participant(Counter, "H", health=50), pickups=plan)
    assert bool(game.pickups) == (there_after == 0)
    taken = [(round(e.time), e.kind, e.player, e.type) for e in game.step(5)]
    assert taken == (
        [] if there_after is None else [(there_after, "pickup", "Red-1", "HealthPack")]
    )


def test_events_tell_of_each_hit_and_the_kill_that_ends_a_game_of_one_life():
    sniper = Participant(Gunner, "A", facing="B", weapons=["ShockRifle"], skill=7)
    game = Simulation(room(), sniper, Participant(Counter, "B", respawns=False))
    *hits, kill = game.run()
    assert [(hit.kind, hit.amount) for hit in hits] == [
        ("damage", 45),
        ("damage", 45),
        ("damage", 10),
    ]
    assert (kill.kind, kill.player, kill.target) == ("kill", "Red-1", "Blue-1")
    assert (game.is_over, game.score, game.time) == (True, (1, 0), kill.time)
    assert (game.player("Blue-1").position, game.step()) == (None, [])


def test_a_capture_is_an_event_and_reaches_the_goal_score():
    game = Simulation("CTF-Bastions", ["reference"], mode="ctf", goal_score=1)
    moves = [(e.kind, e.player, e.target) for e in game.run() if e.kind != "pickup"]
    assert moves == [("flag_taken", "Red-1", "blue"), ("flag_captured", "Red-1", "blue")]
    assert (game.score, game.flags[1].state) == ((1, 0), "home")


@pytest.mark.parametrize(
    ("spot", "reason"),
    [
        ((330, 220, 44), "inside a wall"),
        ((330, 100, 44), "a wall or a ceiling"),
        ((440, 0, 10), "10 uu above the floor"),
        ((9000, 0, 44), "from every path"),
        ((-500, 0, 44), "no floor"),
        ((20, 0, 44), "Red-1 stands there"),
    ],
)
def test_a_spot_that_no_pawn_fits_is_refused_with_the_reason(spot, reason):
    with pytest.raises(DefiladeError, match=f"Blue-1 cannot stand at .*{reason}"):
        Simulation(room(), Participant(Counter, "A"), Participant(Counter, spot))


@pytest.mark.parametrize("world", [built_in(), on_links(built_in())], ids=["physics", "links"])
def test_every_waypoints_position_has_room(world):
    assert {lack_of_room(world, world.position_of(name)) for name in world.waypoint_ids} == {None}


@pytest.mark.parametrize(
    "make",
    [
        lambda: Simulation("DM-Cloisters"),
        lambda: Simulation("DM-Cloisters", [7]),
        lambda: Simulation("DM-Cloisters", ["stok"]),
        lambda: Simulation("DM-Cloisters", [Counter()] * 2),
        lambda: Simulation("DM-Cloisters", ["stock"] * 17),
        lambda: Simulation("DM-Cloisters", [Counter], mode="dual"),
        lambda: Simulation("DM-Cloisters", [Counter], ["stock"], mode="assault"),
        lambda: Simulation("DM-Cloisters", ["stock"], mode="extraction"),
        lambda: Simulation("DM-Cloisters", [Counter], seed=0.5),
        lambda: Simulation("DM-Cloisters", [Counter], minutes=0),
        lambda: Simulation("DM-Cloisters", [Counter], pickups=["Nothing"]),
        lambda: Simulation("DM-Cloisters", [Counter], view="8000"),
        lambda: Simulation("DM-Cloisters", [Participant(Counter, name="a")] * 2),
        lambda: Simulation("DM-Cloisters", Participant(Counter, post="PathNode1")),
        lambda: Simulation("DM-Cloisters", [Counter]).step(-1),
        lambda: Simulation("DM-Cloisters", [Counter]).player("Red-2"),
        lambda: Simulation("DM-Cloisters", [Counter]).save_replay("unrecorded.html"),
        lambda: Participant(Counter, health=0),
        lambda: Participant(Counter, weapons=["Flak"]),
        lambda: Participant(Counter, weapons={"FlakCannon": 36}),
        lambda: Participant(Counter, skill=8),
    ],
)
def test_a_mistake_is_named(make):
    with pytest.raises(DefiladeError):
        make()


def test_a_game_is_saved_as_a_replay_and_watched_live(tmp_path):
    options = {"replay": True, "view": 0, "speed": 0, "minutes": 0.5}
    with Simulation(built_in(), ["reference"] * 2, ["stock"] * 2, **options) as game:
        kills = [event for event in game.run() if event.kind == "kill"]
        with urllib.request.urlopen(f"{game.url}events") as response:
            assert response.read().count(b'"kind":"kill"') == len(kills) > 0
        game.save_replay(tmp_path / "game.html")
    last = events_in(tmp_path / "game.html", "frame")[-1]
    assert (last["time"], tuple(last["score"])) == (game.time, game.score)
    assert events_in(tmp_path / "game.html", "route")


def test_a_player_that_waits_for_a_free_start_is_staged_when_it_spawns():
    team = [Participant(Counter, health=7, respawns=False) for _ in range(16)]
    game = Simulation(built_in(), team, [Participant(Quitter, respawns=False)] * 15 + [Counter])
    late = [player.name for player in game.players[:16] if not player.is_alive]
    game.step(4)
    spawned = [game.player(name).health for name in late if game.player(name).is_alive]
    assert set(spawned) == {7}


def test_a_direction_is_taken_as_a_facing():
    game = Simulation(room(), [Participant(Counter, "B", facing=(1, 0, 0))])
    assert game.players[0].facing == pytest.approx((1, 0, 0))


def test_a_one_sided_mode_refuses_limits_that_it_would_ignore():
    with pytest.raises(DefiladeError, match="ends by itself"):
        Simulation(built_in(), ["reference"], mode="extraction", minutes=1)
