"""The mode `assault`: its scenarios, its scoring against the arena's own state, and its options."""

import math

import pytest

import defilade
from defilade.arena.game import Game
from defilade.arena.rules.modes import Mode
from defilade.experiments.play import in_arena
from defilade.experiments.play.assault import draw_assault
from defilade.experiments.schedule.contender import Contender
from defilade.experiments.schedule.match_spec import MatchMap, MatchSpec, Rules
from defilade.experiments.user_code.bots import REFERENCE
from tests.support import built_in, two_ways


@pytest.mark.parametrize("seed", range(10))
def test_attackers_start_scattered_and_unseen_and_defenders_at_the_post(seed):
    world = built_in()
    assault = draw_assault(world, seed, 3)
    assert assault == draw_assault(world, seed, 3)
    starts = [world.nearest_waypoint(attacker.position) for attacker in assault.attackers]
    guards = [world.nearest_waypoint(defender.position) for defender in assault.defenders]
    assert len(set(starts)) == len(set(guards)) == 3
    assert all(6 < world.travel_seconds(start, assault.post) < 16 for start in starts)
    assert not any(world.can_see(guard, start) for guard in guards for start in starts)
    assert all(math.dist(world.position_of(guard), assault.position) < 1200 for guard in guards)


def test_a_post_is_taken_only_by_a_living_attacker_with_no_defender_near(monkeypatch):
    games, side = [], Contender(defilade.load_profile("balanced"), REFERENCE)
    monkeypatch.setattr(Game, "__init__", _keeping(Game.__init__, games))
    match_map, outcomes = MatchMap.load(built_in()), set()
    for seed in range(12):
        result = in_arena.play_in_arena(
            MatchSpec(match_map, Rules(Mode.ASSAULT), (side, side), seed, 1)
        )
        assault, totals = draw_assault(match_map.world, seed, 3), result.sides[1]
        attackers, defenders = (
            [
                math.dist(life.body.position, assault.position)
                for life in games[-1].lives
                if life.pawn.team == team
            ]
            for team in (0, 1)
        )
        outcomes.add(totals.points)
        assert (totals.lives, result.sides[0].lives) == (3, 0)
        assert max(pawn.deaths for pawn in games[-1].pawns) <= 1
        if totals.points:
            assert min(attackers) < 400
            assert min(defenders, default=math.inf) > 2000
        else:
            assert not attackers or games[-1].time >= assault.seconds
    assert outcomes == {0, 1}


def _keeping(init, games):
    def keep(game, *arguments):
        init(game, *arguments)
        games.append(game)

    return keep


def test_the_examples_play(tmp_path):
    options = {"pairs": 2, "workers": 1, "progress": False}
    raid = defilade.match(
        "DM-Cloisters", mode="assault", a_bot="examples/squad.py", opponent_skill=1, **options
    )
    assert raid.summary["crashed"] == 0
    assert raid.summary["measures"]["posts_taken"]["a"][0] > 0
    flags = defilade.match(
        "CTF-Bastions",
        mode="ctf",
        minutes=2,
        a_bot="examples/escort.py",
        b_bot="stock",
        b_skill=1,
        **options,
    )
    assert flags.summary["crashed"] == 0
    assert flags.summary["measures"]["captures"]["a"][0] > 0


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"server": "127.0.0.1"}, "hold a post"),
        ({"b_bot": "stock"}, "cannot be a side"),
        ({"opponent": "stock"}, "only `opponent`"),
        ({"maps": two_ways}, "too small"),
    ],
)
def test_what_assault_cannot_play_is_refused(options, words):
    world = options.pop("maps", built_in)()
    with pytest.raises(defilade.DefiladeError, match=words):
        defilade.match(world, mode="assault", pairs=1, **options)
