"""Stock bots as a side, each side's own skill, teams of any size, and a third side."""

import json
from collections import Counter

import pytest

import defilade
from defilade.arena.rules.combat.damage import Damage
from defilade.arena.rules.modes import Mode
from defilade.experiments.play.ledger import Ledger
from defilade.experiments.play.match_setup import result_of, scorer_of
from defilade.experiments.schedule.contender import Contender
from defilade.experiments.schedule.match_spec import MatchMap, MatchSpec, Rules
from defilade.experiments.schedule.results import Side
from defilade.experiments.simulation.stepping import SteppedGame
from defilade.experiments.user_code.bots import REFERENCE, STOCK
from tests.support import built_in, on_links


def played(mode, bots, leg=0, skills=(None, None), **rules):
    profile = defilade.load_profile("shortest")
    sides = tuple(Contender(profile, bot, skill=s) for bot, s in zip(bots, skills, strict=True))
    match_map = MatchMap.load(on_links(built_in("CTF-Bastions")))
    rules = Rules(mode, **{"minutes": 2.0, "events": True} | rules)
    spec = MatchSpec(match_map, rules, sides, 1, leg)
    stepped = SteppedGame(scorer_of(spec))
    stepped.play()
    return result_of(spec, stepped.scorer), stepped.game


@pytest.mark.parametrize("mode", ["team", "duel"])
def test_the_two_matches_of_a_pair_against_stock_bots_differ(mode):
    world = on_links(built_in())
    result = defilade.match(world, b_bot="stock", mode=mode, minutes=1, pairs=1, workers=1)
    first, second = (
        {name: value for name, value in row.items() if name.endswith("seconds_in_view")}
        for row in result.rows
    )
    assert first
    assert first != second


@pytest.mark.parametrize("bots", [(REFERENCE, STOCK), (STOCK, REFERENCE), (STOCK, STOCK)])
@pytest.mark.parametrize(("mode", "leg"), [(Mode.TEAM, 0), (Mode.CTF, 1), (Mode.DUEL, 1)])
def test_points_and_deaths_with_stock_bots_are_the_games_own(mode, leg, bots):
    result, game = played(mode, bots, leg, skills=(7, 3), minutes=5.0 if mode is Mode.DUEL else 2.0)
    kills = Counter(event.target[0] for event in result.events if event.kind == "kill")
    for index, (side, letter) in enumerate(zip(result.sides, "AB", strict=True)):
        own = [pawn for pawn in game.pawns if pawn.name.startswith(letter)]
        points = own[0].score if mode is Mode.DUEL else game.team_scores[index ^ leg]
        assert side.points == points
        assert side.deaths == len(side.died_at) == kills[letter] == sum(p.deaths for p in own)
        assert 0 < side.seconds_in_view < side.seconds <= len(own) * game.time
        assert {(bool(p.controller), p.skill) for p in own} == {
            (bots[index] is STOCK, (7, 3)[index])
        }
    assert sum(kills.values()) > 0


def test_damage_leaves_out_the_killing_blows_of_both_sides(monkeypatch):
    dealt, hurt = Counter(), Damage.hurt

    def counted(self, victim, amount, attacker, *rest):
        before = victim.vitals.health
        hurt(self, victim, amount, attacker, *rest)
        if attacker and attacker.pawn is not victim.pawn and victim.is_alive:
            dealt[attacker.pawn.name[0]] += before - victim.vitals.health

    monkeypatch.setattr(Damage, "hurt", counted)
    result, _ = played(Mode.TEAM, (REFERENCE, STOCK))
    assert [side.damage for side in result.sides] == pytest.approx([dealt["A"], dealt["B"]], abs=20)
    assert min(dealt.values()) > 500


@pytest.mark.parametrize("size", [1, 16])
def test_teams_have_any_size(size):
    _, game = played(Mode.TEAM, (REFERENCE, STOCK), team_size=size, minutes=0.2)
    assert Counter(pawn.team for pawn in game.pawns) == {0: size, 1: size}
    assert all(pawn.life or pawn.deaths for pawn in game.pawns)


@pytest.mark.parametrize("gap", [0.25, 1.0])
def test_sighting_holds_until_its_observers_next_batch(gap):
    ledger = Ledger(Mode.DUEL, (Side(), Side()))
    ledger.side_of |= {"a": 0, "b": 1}
    for number in range(11):
        ledger.note_living("a", number * gap, (0, 0, 0), ["b"] if 1 <= number <= 4 else [])
        ledger.note_living("b", (number + 0.6) * gap, (0, 0, 0), [])
    side = ledger.sides[1]
    assert (side.seconds, side.seconds_in_view) == pytest.approx((10 * gap, 4 * gap))


def test_verdict_is_the_difference_of_the_two_sides_own_matches(quick_map, short):
    options = short | {"pairs": 3, "minutes": 0.5}
    both = defilade.match(quick_map, opponent="stock", opponent_skill=6, **options)
    alone = [
        defilade.match(quick_map, a=profile, b_bot="stock", b_skill=6, **options)
        for profile in ("balanced", "shortest")
    ]
    shares = [each.summary["measures"]["frag_share"]["a"][0] for each in alone]
    value, low, high = both.difference
    assert low < value == pytest.approx(shares[0] - shares[1])
    assert value < high
    assert [both.summary["measures"]["frag_share"][side][0] for side in "ab"] == shares
    assert (both.score, both.summary["opponent"]["b_score"][0]) == (alone[0].score, alone[1].score)
    assert f"{100 * value:+.1f} points of frag share" in both.verdict
    assert [row["a"] for row in both.rows] == ["balanced"] * 6 + ["shortest"] * 6
    assert [row["seed"] for row in both.rows[:6]] == [row["seed"] for row in both.rows[6:]]


def test_better_side_is_found_against_an_opponent_and_the_report_says_so(match, tmp_path):
    options = ("--a-skill", 7, "--b-skill", 1, "--pairs", 4, "--minutes", 1)
    code, out, _ = match(*options, "--opponent", "reference@cautious")
    verdict = "Against reference (cautious) at skill 4, balanced at skill 7 does better than"
    page = (tmp_path / "out" / "report.html").read_text(encoding="utf-8")
    assert (code, verdict in out, verdict in page) == (0, True, True)
    assert "A plays at skill 7, and B at 1." in page


def test_crash_of_b_or_of_the_opponent_is_put_down_to_that_side(quick_map, short):
    class Flaky(defilade.ReferenceBot):
        def on_start(self):
            if self.team:
                raise ValueError

    result = defilade.match(quick_map, b_bot=Flaky, opponent="stock", **short)
    assert "Flaky (B) lost 1 match by its own crash" in result.verdict
    assert result.summary["forfeits"] == {"a": 0, "b": 1}
    result = defilade.match(quick_map, opponent=Flaky, **short)
    assert "(opponent) lost 2 matches" in result.verdict
    assert result.summary["forfeits"] == {"a": 0, "b": 0}


def test_sweep_sets_each_value_against_b_by_way_of_the_opponent(quick_map, short, tmp_path):
    result = defilade.sweep(quick_map, "cover", [0, 4], opponent="stock", out=tmp_path, **short)
    assert [row["cover"] for row in result.table] == ["shortest", 0, 4]
    assert {row["b"] for row in result.rows} == {"stock at skill 4"}
    assert [(row["value"], row["less"]) for row in result.differences[:2]] == [
        (0, "shortest"),
        (4, "shortest"),
    ]
    assert result.plot_file.is_file()


def test_tuning_plays_the_opponent_and_tests_against_b_and_its_start(quick_map, short):
    tests = {"test_maps": [on_links(built_in("CTF-Bastions"))], "test_pairs": 2}
    result = defilade.tune(quick_map, opponent="stock", only="pickups", budget=24, **tests, **short)
    assert {row["b"] for row in result.rows + result.test.rows} == {"stock at skill 4"}
    assert "tuned" in result.test.verdict
    assert [each.summary["b"] for each in (result.test, result.gain)] == [
        "shortest",
        "its start (balanced)",
    ]


def test_stock_is_an_entrant_of_a_round_robin(quick_map, short):
    result = defilade.round_robin(quick_map, ["stock", "balanced", "shortest"], **short)
    names = {row["entrant"] for row in result.table}
    assert names == {"stock", "reference (balanced)", "reference (shortest)"}


def test_file_names_an_opponent_beside_itself(run, quick_map, tmp_path):
    (tmp_path / "idle.py").write_text(
        "import defilade\nclass Idle(defilade.Bot):\n def think(s): 0"
    )
    (tmp_path / "own.toml").write_text("[weights]\ncover = 1")
    keys = 'opponent = "idle.py@own.toml"\nteam_size = 2\nminutes = 0.1\npairs = 1'
    (tmp_path / "trial.toml").write_text(keys)
    options = ("--json", "--out", tmp_path / "out", "--workers", 1)
    code, out, errors = run("match", tmp_path / "trial.toml", quick_map, *options)
    summary = json.loads(out)
    assert (code, summary["team_size"], summary["opponent"]["bot"]) == (0, 2, "Idle")
    assert "idle.py" in errors


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (("--opponent", "stock@balanced"), "take no profile"),
        (("--b-bot", "stock", "--b", "shortest"), "take no profile"),
        (("--a-bot", "stock", "--set", "cover=1"), "Stock bots have no `cover`"),
        (("--a-bot", "stock", "--ablate"), "no terms"),
        (("--a-bot", "stock", "--mode", "extraction"), "cannot be a side in extraction"),
        (("--opponent", "stock", "--mode", "extraction"), "only `opponent`"),
        (("--opponent", "stock", "--b", "balanced"), "very same matches"),
        (("--opponent", "stock", "--sprt", "--pairs", 20), "fixed number of pairs"),
        (("--opponent-skill", 5), "needs `opponent`"),
        (("--a-skill", 0), "`a_skill` must be above 0"),
        (("--b-skill", "nan"), "`b_skill` must be above 0"),
        (("--team-size", 17), "from 1 to 16"),
        (("--team-size", 2, "--mode", "duel"), "one player a side"),
    ],
)
def test_options_that_make_no_sense_are_refused(match, options, cause):
    code, _, errors = match(*options)
    assert (code, cause in errors) == (2, True), errors
