"""Fitting the damage model, and the measures and modes that go with it."""

import shutil

import numpy as np
import pytest
from msgspec.structs import replace
from scipy import stats

import defilade
from defilade import DamageModel, DefiladeError
from defilade.arena.game import Game
from defilade.experiments.schedule.results import Side
from defilade.experiments.statistics.measures import MEASURES
from defilade.experiments.studies.fitting.damage_fit import (
    deviance_explained,
    fitted,
    held_out_scores,
)
from defilade.experiments.studies.fitting.recorded_calls import read_calls
from defilade.experiments.studies.fitting.samples import Samples, lives_in
from tests.support import built_in, on_links
from tests.viewer.conftest import events_in


@pytest.fixture(scope="module")
def played(quick_map, tmp_path_factory):
    options = {"pairs": 1, "minutes": 1.5, "workers": 1, "progress": False, "replay": "all"}
    return defilade.match(quick_map, out=tmp_path_factory.mktemp("played"), **options)


def made_by(model, count, seed=0):
    rng = np.random.default_rng(seed)
    scales = {"ahead": 8, "gap_squared": 3000**2, "rise": 50, "age": 1, "watched": 0.4}
    columns = {name: rng.random(count) * scales.get(name, 1) for name in Samples._fields}
    samples = Samples(**columns | {"sample": np.arange(count), "reach": np.full(count, 1e6)})
    return samples._replace(damage=samples.expected_damage(model))


def test_a_fit_to_noise_loses_to_the_true_model_on_replays_that_were_held_out():
    replays = [made_by(DamageModel(), 60, seed) for seed in range(4)]
    rng = np.random.default_rng(0)
    noisy = [r._replace(damage=10.0 * rng.poisson(r.damage / 10)) for r in replays]
    own, built_in = held_out_scores(noisy)
    assert own < built_in


def test_the_fit_finds_the_numbers_that_made_the_damage():
    truth = DamageModel(any_weapon=10, by_strength=5, half_range=2000, unseen=8, out_of_sight=0.3)
    samples = made_by(truth, 20_000)
    found = fitted(samples)
    for name in ("any_weapon", "by_strength", "half_range", "unseen", "out_of_sight"):
        assert getattr(found, name) == pytest.approx(getattr(truth, name), rel=0.1)
    assert deviance_explained(samples, fitted(samples, blind=True)) < 0.95


def test_a_replays_requests_show_the_deaths_and_the_damage_that_the_game_counted(quick_map, played):
    row = played.rows[0]
    lives = list(lives_in(defilade.load_map(quick_map), read_calls(played.replays[1])))
    assert len(lives) == pytest.approx(6 + row["a_deaths"] + row["b_deaths"], abs=1)
    damage = sum(moment.damage for life in lives for moment in life)
    assert damage == pytest.approx(row["a_damage_taken"] + row["b_damage_taken"], rel=0.25)


def test_the_command_writes_the_starting_profile_with_the_new_model(
    run, quick_map, played, tmp_path
):
    options = ["--matches", played.report.parent, "--start", "cautious", "-o", tmp_path / "a.toml"]
    assert run("fit", quick_map, *options)[0] == 0
    written = defilade.load_profile(tmp_path / "a.toml")
    assert written.weights == defilade.load_profile("cautious").weights
    assert written.damage != DamageModel()
    assert written.damage.out_of_sight < 0.5  # In the arena, walls stop shots.


def test_the_command_replaces_no_file(run, quick_map, played, tmp_path):
    (mine := tmp_path / "mine.toml").write_text("# Weeks of tuning.")
    assert run("fit", quick_map, "--matches", played.report.parent, "-o", mine)[0] != 0
    assert mine.read_text() == "# Weeks of tuning."


def test_a_request_from_off_the_map_is_left_out(quick_map, played):
    world, match = defilade.load_map(quick_map), read_calls(played.replays[1])
    falling = replace(match.calls[9], state=replace(match.calls[9].state, position=(0, 0, -9000)))
    with_fall = match._replace(calls=[*match.calls[:9], falling, *match.calls[9:]])
    lengths = [list(map(len, lives_in(world, each))) for each in (match, with_fall)]
    assert lengths[0] == lengths[1]


def test_a_profiles_damage_must_be_a_model():
    with pytest.raises(DefiladeError, match="DamageModel"):
        defilade.Profile(damage={"unseen": 3})


def test_what_cannot_be_fitted_says_why(quick_map, played, tmp_path):
    text = played.replays[1].read_text(encoding="utf-8")
    (tmp_path / "cut.html").write_text(text.replace('stream">e', 'stream">'), encoding="utf-8")
    (tmp_path / "empty").mkdir()
    for maps, matches, message in (
        ("CTF-Bastions", played.replays[1], "played on 'DM-Cloisters'"),
        (quick_map, tmp_path / "empty", "--replay all"),
        (quick_map, played.report, "--replay all"),
        (quick_map, quick_map, "not a replay|not text"),
        (quick_map, tmp_path / "cut.html", "damaged"),
        (quick_map, [played.replays[1]] * 2, "two replays"),
    ):
        with pytest.raises(DefiladeError, match=message):
            defilade.fit(maps, matches)


def test_a_suicide_counts_as_a_lifes_damage_by_the_other_side():
    sums = MEASURES["damage_share"].sums(Side(damage=300, suicides=1), Side(damage=200))
    assert sums == (300, 600)


@pytest.mark.parametrize(("guards", "known_at_once"), [("known", 3), ("unknown", 0)])
def test_a_runner_is_told_of_the_guards_only_if_they_are_known(
    quick_map, short, tmp_path, guards, known_at_once
):
    result = defilade.match(quick_map, mode="extraction", guards=guards, out=tmp_path, **short)
    calls = [request["call"] for request in events_in(result.replays[1], "request")]
    first = next(call for call in calls if call["state"].get("team") == 0)
    assert len(first["state"].get("enemies", ())) == known_at_once
    assert result.summary["guards"] == guards
    assert ("unknown guards" in result.verdict) == (guards == "unknown")


def test_the_damage_saved_is_the_mean_gap_between_the_two_runs_of_a_scenario(quick_map, short):
    result = defilade.match(quick_map, a="cautious", mode="extraction", **short | {"pairs": 12})
    gaps = [
        second["b_damage_taken"] - first["a_damage_taken"]
        for first, second in zip(result.rows[::2], result.rows[1::2], strict=True)
    ]
    interval = stats.ttest_1samp(gaps, 0).confidence_interval()
    assert result.summary["damage_saved"] == pytest.approx([sum(gaps) / 12, *interval])


def test_guards_are_refused_in_other_modes(quick_map, short):
    with pytest.raises(DefiladeError, match="for extraction"):
        defilade.match(quick_map, guards="unknown", **short)


def test_a_fall_a_respawn_and_a_bots_own_shot_are_not_blamed_on_enemies(short, tmp_path):
    class Reckless(defilade.Bot):
        def think(self):
            if not self.is_travelling:
                self.go_to(self.random.choice(self.world.waypoint_ids))
            if self.random.random() < 0.02:
                self.respawn()

    def hurt_everyone(game):
        tick(game)
        for number, life in enumerate(list(game.lives) if round(game.time * 20) % 41 == 0 else ()):
            game.damage.hurt(life, 30, *((life, "Rocket") if number else (None, "Engine.Fell")))

    tick, world = Game.tick, on_links(built_in())
    options = short | {"mode": "duel", "minutes": 1, "out": tmp_path}
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Game, "tick", hurt_everyone)
        result = defilade.match(world, a_bot=Reckless, b_bot=Reckless, **options)
    assert min(result.rows[0][f"{side}_damage_taken"] for side in "ab") > 200
    moments = [moment for life in lives_in(world, read_calls(result.replays[1])) for moment in life]
    assert len(moments) > 200
    assert sum(moment.damage for moment in moments) == 0


def test_an_extraction_is_refused(quick_map, short, tmp_path):
    defilade.match(quick_map, mode="extraction", out=tmp_path, **short)
    with pytest.raises(DefiladeError, match="is an extraction"):
        defilade.fit(quick_map, tmp_path)


def test_replays_of_two_runs_in_one_folder_are_not_pooled(quick_map, played, tmp_path):
    (tmp_path / "replays").mkdir()
    for number, replay in played.replays.items():
        shutil.copy(replay, tmp_path / "replays" / f"1-DM-Cloisters-{number}.html")
    with pytest.raises(DefiladeError, match="several runs"):
        defilade.fit(quick_map, tmp_path)
