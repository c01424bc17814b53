"""What the scorer counts from the bots' messages, against what the arena itself knows."""

import math
from collections import Counter
from itertools import combinations

import pytest

import defilade
from defilade.arena.rules.combat.damage import Damage
from defilade.arena.rules.modes import Mode
from defilade.experiments.play.extraction import draw_scenario, usable_waypoints
from defilade.experiments.play.match_setup import result_of, scorer_of
from defilade.experiments.schedule.contender import Contender
from defilade.experiments.schedule.match_spec import MatchMap, MatchSpec, Rules
from defilade.experiments.schedule.results import A, B, score_of
from defilade.experiments.simulation.stepping import SteppedGame
from defilade.offline_analysis.analysis import analyze
from defilade.offline_analysis.sources.sources import Sources
from defilade.planner.maps.graph import Link, Reach, Waypoint
from defilade.planner.maps.links.link_rules import build_graph
from tests.support import built_in, drawn_map, on_links, two_ways


def played(mode, leg=0, seed=1, minutes=2.0, world=None, goal_score=0):
    contenders = tuple(Contender(defilade.load_profile(n)) for n in ("cautious", "shortest"))
    match_map = MatchMap.load(world or on_links(built_in("CTF-Bastions")))
    spec = MatchSpec(match_map, Rules(mode, 4.0, minutes, events=True), contenders, seed, leg)
    stepped = SteppedGame(scorer_of(spec), goal_score=goal_score)
    stepped.play()
    return result_of(spec, stepped.scorer), stepped.game, stepped.game.team_scores


@pytest.mark.parametrize("leg", [0, 1])
@pytest.mark.parametrize("mode", [Mode.TEAM, Mode.CTF])
def test_points_and_deaths_are_the_games_own(mode, leg):
    result, game, scores = played(mode, leg, minutes=4.0 if mode is Mode.CTF else 1.0)
    assert [result.sides[team ^ leg].points for team in (0, 1)] == scores
    assert any(scores)
    for side, letter in zip(result.sides, "AB", strict=True):
        own = [pawn for pawn in game.pawns if pawn.name.startswith(letter)]
        assert {pawn.team for pawn in own} == {"AB".index(letter) ^ leg}
        assert side.deaths == len(side.died_at) == sum(pawn.deaths for pawn in own)
        assert 0 < side.seconds_in_view < side.seconds <= 3 * game.time
        assert side.damage >= 100 * side.frags


def test_events_agree_with_the_games_own_counts(monkeypatch):
    hits, hurt = [], Damage.hurt

    def counted(self, victim, *arguments, **options):
        before = victim.vitals.health
        hurt(self, victim, *arguments, **options)
        hits.append((self._clock.time, victim.pawn.name, before - victim.vitals.health))

    monkeypatch.setattr(Damage, "hurt", counted)
    result, game, scores = played(Mode.CTF, minutes=4.0)
    kinds = Counter(event.kind for event in result.events)
    wounds, lost = Counter(), Counter()
    for time, victim, amount in hits:
        lost[victim] += amount * (time < game.time)  # The tick that ends the match is not in it.
    for event in result.events:
        wounds[event.target] += event.amount if event.kind == "damage" else 0
    assert +wounds == +lost
    kills = Counter(event.target for event in result.events if event.kind == "kill")
    assert kills == Counter({pawn.name: pawn.deaths for pawn in game.pawns})
    assert (kinds["pickup"], kinds["flag_captured"]) == (game.tally["pickups"], sum(scores))
    held = sum(flag.holder is not None for flag in game.flags)
    assert kinds["flag_taken"] == kinds["flag_captured"] + kinds["flag_dropped"] + held
    assert 0 < kinds["flag_returned"] <= kinds["flag_dropped"]
    assert [event.time for event in result.events] == sorted(e.time for e in result.events)
    for event in (event for event in result.events if event.kind == "flag_captured"):
        assert math.dist(event.place, game.flags["AB".index(event.bot[0])].home) < 250


@pytest.mark.parametrize("leg", [0, 1])
def test_capture_on_the_last_tick_is_listed_for_its_carrier(leg):
    result, _, scores = played(Mode.CTF, leg, minutes=10.0, goal_score=1)
    assert sum(scores) == 1
    side = "AB"[scores.index(1) ^ leg]
    moves = [e for e in result.events if e.kind.startswith("flag") and (e.bot or " ")[0] == side]
    assert [move.kind for move in moves[-2:]] == ["flag_taken", "flag_captured"]
    assert moves[-1].bot == moves[-2].bot != side


def test_a_duel_has_one_bot_a_side_and_lasts_its_minutes():
    result, game, _ = played(Mode.DUEL, minutes=1.5)
    assert [side.points for side in result.sides] == [pawn.score for pawn in game.pawns]
    assert game.time == pytest.approx(1.5 * 66, abs=0.4)


def test_a_runner_wins_at_an_exit_and_loses_by_dying():
    world, outcomes = on_links(built_in()), set()
    for seed in range(40):
        result, game, _ = played(Mode.EXTRACTION, B, seed, world=world)
        runner, side, scenario = (
            next(p for p in game.pawns if p.name == "B-1"),
            result.sides[B],
            draw_scenario(world, seed),
        )
        assert (result.sides[A].lives, side.lives) == (0, 1)
        assert score_of(result, is_one_sided=True) == 1 - side.points
        if side.points:
            assert world.nearest_waypoint(runner.life.body.position) in scenario.exits
        else:
            assert runner.deaths == 1 or game.time >= scenario.seconds
        outcomes.add((side.points, side.deaths))
    assert outcomes >= {(1, 0), (0, 1)}


def test_no_guard_sees_the_start_and_a_tiny_map_is_refused():
    for seed in range(20):
        scenario = draw_scenario(world := on_links(built_in()), seed)
        assert not any(world.can_see(scenario.start, post.position) for post in scenario.posts)
    with pytest.raises(defilade.DefiladeError, match="too small or too open"):
        draw_scenario(two_ways(), 0)


def test_a_roaming_guard_has_the_whole_map_as_its_beat_and_nothing_else_changes():
    world = on_links(built_in())
    standing, roaming = draw_scenario(world, 1), draw_scenario(world, 1, roaming=2)
    everywhere = [world.waypoint_ids[index] for index in usable_waypoints(world)]
    assert [post.beat for post in roaming.posts] == [everywhere, everywhere, standing.posts[2].beat]
    assert [post[:2] for post in roaming.posts] == [post[:2] for post in standing.posts]
    assert roaming._replace(posts=[]) == standing._replace(posts=[])


def test_roaming_changes_the_runs_and_is_named_in_the_verdict(quick_map):
    options = {"mode": "extraction", "pairs": 6, "workers": 1, "progress": False}
    standing, roaming = (defilade.match(quick_map, roaming=n, **options) for n in (0, 3))
    assert standing.rows != roaming.rows
    assert ("roaming" in standing.verdict, "3 of the guards roaming" in roaming.verdict) == (
        False,
        True,
    )
    for mode, count, message in (("extraction", 4, "from 0 to 3"), ("team", 1, "for extraction")):
        with pytest.raises(defilade.DefiladeError, match=message):
            defilade.match(quick_map, mode=mode, roaming=count)


def test_guards_are_never_put_inside_each_other():
    drawing = "A...B...C\n########.\nF...E...D\n.########\nG...H...I\n########.\nL...K...J"
    world = drawn_map(drawing, "A-B-C-D-E-F-G-H-I-J-K-L")
    twins = [
        Waypoint(f"Twin{n}", (x + 20, y, z)) for n, (x, y, z) in enumerate(world.positions.tolist())
    ]
    waypoints = [*world.graph.waypoints, *twins]
    ends = [(index, len(twins) + index) for index in range(len(twins))]
    walks = [Link(*pair, int(Reach.WALK)) for a, b in ends for pair in ((a, b), (b, a))]
    graph = build_graph("DM-Twins", waypoints, [*world.graph.links, *walks], [])
    crowded = analyze(Sources(graph, world.geometry))
    for seed in range(50):
        posts = [post.position for post in draw_scenario(crowded, seed).posts]
        assert min(math.dist(*pair) for pair in combinations(posts, 2)) > 50
