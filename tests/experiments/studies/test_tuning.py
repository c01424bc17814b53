import json
from dataclasses import fields

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import defilade
from defilade.arena.rules.modes import Mode
from defilade.base.progress import silent
from defilade.experiments.schedule import workers
from defilade.experiments.schedule.contender import Contender
from defilade.experiments.schedule.journal import Journal
from defilade.experiments.schedule.match_spec import MatchMap, Rules
from defilade.experiments.schedule.results import Result, Side
from defilade.experiments.studies.tuning.space import SETTING_RANGES, SearchSpace
from defilade.experiments.studies.tuning.tuner import Tuning, generations
from defilade.planner.profiles.profile_file import SHIPPED_PROFILES, parse_profile, to_document
from defilade.planner.profiles.profile_text import profile_text
from tests.support import two_ways
from tests.windows import hold_open

CURVED = defilade.Profile(
    {"cover": 0.0, "line_of_fire": [2.0, defilade.Curve("health", ((25, 6), (50, 1), (100, 0)))]},
    {"armor": 2.5, "weapon": defilade.Curve("intent", (("fight", 1), ("escape", 3)))},
)


@pytest.mark.parametrize("name", SHIPPED_PROFILES)
def test_a_printed_profile_reads_back_the_same(run, name):
    printed = parse_profile(run("profile", name)[1], name)
    assert to_document(printed) == to_document(defilade.load_profile(name))


def test_the_zero_vector_is_the_start_and_only_moves_what_it_names():
    space = SearchSpace(Contender(CURVED))
    assert space.size == 1 + 1 + 6 + 1 + 2
    assert to_document(space.contender([0] * space.size, "").profile) == to_document(CURVED)
    moved = SearchSpace(Contender(CURVED), ["pickups"]).contender([1, 1, 1], "").profile
    assert moved.weights == CURVED.weights
    assert moved.pickups["armor"] == pytest.approx(2.5 * np.e, rel=0.01)


@given(st.data())
def test_every_vector_is_a_valid_profile_that_survives_saving(data):
    space = SearchSpace(Contender(CURVED), ["weights", "pickups", "settings"])
    vector = data.draw(st.lists(st.floats(-1000, 1000), min_size=space.size, max_size=space.size))
    profile = space.contender(vector, "").profile
    assert to_document(parse_profile(profile_text(profile), "")) == to_document(profile)


def test_the_search_finds_a_known_best_through_noise(tmp_path):
    rng, seeds = np.random.default_rng(0), []

    def player(specs):
        for spec in specs:
            weight = spec.contenders[0].profile.weights["cover"]
            won = int(rng.binomial(200, 0.3 + 0.4 * np.exp(-(np.log((weight + 0.01) / 3) ** 2))))
            seeds.append(spec.seed)
            yield Result(spec.key, "", spec.seed, 0, (Side(frags=won), Side(frags=200 - won)))

    space, against = (
        SearchSpace(Contender(defilade.Profile({"cover": 1.0}))),
        Contender(defilade.Profile()),
    )
    tuning = Tuning(space, [against], [MatchMap.load(two_ways())], Rules(Mode.TEAM), 1, 240, 0)
    with Journal(tmp_path / "journal") as journal:
        history = list(generations(tuning, journal, player, silent))
    assert space.values(history[-1].center)["weights.cover"] == pytest.approx(3, rel=0.25)
    assert len(set(seeds)) == len(history) == 10, "Each generation has one seed, and its own."


def test_tune_writes_a_tested_profile_and_resumes_to_the_same(run, quick_map, tmp_path):
    output, journal = tmp_path / "mine.toml", tmp_path / "mine-tuning" / "journal.jsonl"
    command = ["tune", quick_map, "CTF-Bastions", "-o", output, "--workers", 1]
    command += ["--minutes", 0.3, "--budget", 48, "--test-pairs", 2]
    command += ["--only", "pickups.weapon,variety"]  # With variety, no two candidates play alike.
    code, out, _ = run(*command)
    assert (code, "in 4 team matches" in out) == (0, True)
    tuned, start = defilade.load_profile(output), defilade.load_profile("balanced")
    assert tuned.weights == start.weights
    assert tuned.pickups["weapon"] != start.pickups["weapon"]
    assert (tmp_path / "mine-tuning" / "learning-curve.png").stat().st_size > 10_000

    lines, text = journal.read_text().splitlines(keepends=True), output.read_text()
    maps = [json.loads(line)["map"] for line in lines[1:]]
    assert maps[-8:] == ["CTF-Bastions"] * 8
    assert "What tuning gained" in out
    assert "its start (balanced)" in text
    assert set(maps[:-8]) == {"DM-Cloisters"}
    journal.write_text("".join(lines[:-12]))
    run(*command)
    assert (output.read_text(), len(journal.read_text().splitlines())) == (text, len(lines))


def test_every_numeric_setting_has_a_range():
    assert set(SETTING_RANGES) == {
        f.name for f in fields(defilade.Settings) if f.type in (int, float)
    }


def test_a_bots_number_and_a_setting_are_tuned_and_the_journal_names_each_candidate(
    quick_map, tmp_path
):
    seen = []

    class Waiter(defilade.Bot):
        patience = defilade.Tunable(45, 10, 90)

        def __init__(self):
            seen.append(self.patience)

        def think(self):
            pass

    options = {"mode": "duel", "minutes": 0.02, "budget": 24, "test_pairs": 1, "workers": 1}
    output, maps = tmp_path / "mine.toml", [quick_map, "CTF-Bastions"]
    only = ["patience", "max_stretch"]
    result = defilade.tune(maps, a_bot=Waiter, only=only, output=output, **options)

    lines = (tmp_path / "mine-tuning" / "journal.jsonl").read_text().splitlines()[1:25]
    candidates = [json.loads(line)["candidate"] for line in lines]
    assert [c["values"]["bot.patience"] for c in candidates] == seen[:24]
    assert {(c["generation"], c["number"]) for c in candidates} == {(1, n + 1) for n in range(12)}
    assert len(set(seen)) > 6
    assert all(type(value) is int and 10 <= value <= 90 for value in seen)
    assert [row["bot.patience"] for row in result.candidates] == seen[:12]
    assert {row["a"] for row in result.rows} == {row["a"] for row in result.candidates}

    assert seen[-1] == result.values["bot.patience"] == result.bot().patience
    assert f"--set bot.patience={seen[-1]}" in output.read_text()
    stretch = defilade.load_profile(output).settings.max_stretch
    assert stretch == result.values["settings.max_stretch"]
    assert len({c["values"]["settings.max_stretch"] for c in candidates}) > 6
    assert stretch == defilade.load_profile("balanced").settings.max_stretch  # All were tied.
    assert result.test.summary["b_profile"] == "balanced"
    assert "Waiter (mine)" in repr(result)


def test_held_files_cost_tune_nothing_and_each_is_kept_once(run, quick_map, tmp_path, monkeypatch):
    output, curve = tmp_path / "mine.toml", tmp_path / "mine-tuning" / "learning-curve.png"
    command = ["tune", quick_map, "CTF-Bastions", "-o", output, "--workers", 1]
    command += ["--minutes", 0.1, "--budget", 48, "--test-pairs", 1, "--only", "pickups.weapon"]
    run(*command)
    old = output.stat().st_mtime_ns, curve.stat().st_mtime_ns
    hold_open(monkeypatch, output.name, curve.name)
    code, out, _ = run(*command)
    assert (code, output.stat().st_mtime_ns, curve.stat().st_mtime_ns) == (0, *old)
    new_curve, new_profile = sorted(tmp_path.rglob("*.new-*"))
    assert f"Learning curve: {new_curve}\nProfile: {new_profile}" in out
    assert "in 2 team matches" in new_profile.read_text()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--only", "pickups.armour"], "Did you mean 'pickups.armor'"),
        (["--only", "belief"], "Compare its choices in a sweep"),
        (["--range", "cover=3,1"], "a lower number and a higher one"),
        (["--range", "cover=-1,1"], "`cover` must be a number"),
        (["--range", "covr=0,1"], "Did you mean 'cover'"),
        (["--range", "max_stops=0,1.5"], "whole number"),
        (["--budget", "5"], "One generation is 24 matches"),
        (["--mixed"], "`mixed` needs `opponent`"),
        (["--start", "shortest"], "has no weights"),
        (["--test-map", "DM-Cloisters"], "Two of the maps"),
    ],
)
def test_a_mistake_is_named_before_any_tuning(run, quick_map, tmp_path, options, message):
    code, _, errors = run("tune", quick_map, "-o", tmp_path / "p.toml", *options)
    assert (code, message in errors) == (2, True)


def test_a_bare_curve_takes_no_range():
    with pytest.raises(defilade.DefiladeError, match="is a curve"):
        SearchSpace(Contender(CURVED), ranges={"pickups.weapon": (0, 9)})


class Switched(defilade.Bot):
    fires = defilade.Tunable(0, 0, 1)


@pytest.fixture
def tune_by(quick_map, monkeypatch):
    """Tunes with made-up matches, in which each side gets the frags that a function gives it."""

    def tune(frags_of, **options):
        def play(spec):
            result = spec.blank_result()
            result.sides = tuple(Side(points=n, frags=n) for n in map(frags_of, spec.contenders))
            return result

        monkeypatch.setattr(workers, "play_in_arena", play)
        usual = {"budget": 120, "test_pairs": 9, "workers": 1, "progress": False}
        return defilade.tune([quick_map, "CTF-Bastions"], **usual | options)

    return tune


@pytest.mark.parametrize("seed", range(3))
def test_a_weight_of_zero_is_tried_at_sizes_that_matter(tune_by, seed):
    def frags(side):
        return 1 + 2 * (side.profile.weights.get("cover", 0) >= 2)

    tuned = tune_by(frags, start=defilade.Profile({"cover": 0}), seed=seed)
    assert tuned.values["weights.cover"] >= 2
    assert (tuned.gain.score, tuned.gain.summary["b"][:9]) == (1, "its start")


@pytest.mark.parametrize("seed", range(3))
def test_a_switch_is_flipped_in_every_generation(tune_by, seed):
    tuned = tune_by(
        lambda side: 1 + side.bot.make().fires,
        a_bot=Switched,
        b_bot=Switched,
        only="bot",
        seed=seed,
    )
    assert (tuned.values, tuned.gain.score) == ({"bot.fires": 1}, 1)
    assert len({(row["generation"], row["bot.fires"]) for row in tuned.candidates}) == 2 * 5


def test_a_range_bounds_a_number_and_adds_a_term(tune_by):
    ranges = {"cover": (20, 40), "line_of_fire": (0, 5), "max_stops": (2, 4)}
    tuned = tune_by(lambda side: 1, ranges=ranges, only="cover")
    covers = [row["weights.cover"] for row in tuned.candidates]
    assert min(covers) == 20
    assert 30 < max(covers) <= 40
    assert {row["settings.max_stops"] for row in tuned.candidates} == {2, 3, 4}
    curves = defilade.load_profile("balanced").weights["line_of_fire"][1:]
    assert tuned.profile.weights["line_of_fire"] == (5, *curves)


def test_candidates_that_play_alike_are_told_from_those_that_tie(tune_by, caplog):
    assert "In 5 of 5 generations, all the candidates played exactly alike" in str(
        tune_by(lambda side: 1)
    )
    assert "exactly alike" in caplog.text
    assert "played differently, and tied" in str(
        tune_by(lambda side: int(100 * side.profile.weights.get("fire_zone", 0)), only="fire_zone")
    )


def test_a_weight_does_not_grow_without_end(tune_by):
    def frags(side):
        return 1 + int(10 * side.profile.weights.get("cover", 0))

    tuned = tune_by(frags, start=defilade.Profile({"cover": 0}), budget=480)
    assert 20 < tuned.values["weights.cover"] <= 30


def test_a_mixed_tuning_gives_every_candidate_of_a_generation_the_same_rival(tune_by):
    tuned = tune_by(lambda side: 1, opponent="stock", mixed=True, budget=72)
    rivals = {(row["a"].split()[1][0], row["b"]) for row in tuned.rows}
    assert rivals == {("1", "stock at skill 4"), ("2", "shortest"), ("3", "stock at skill 4")}
    assert {row["b"] for row in tuned.test.rows} == {"stock at skill 4"}


def test_a_map_with_many_kills_counts_no_more_than_another(quick_map, monkeypatch):
    def play(spec):
        result = spec.blank_result()
        frags = (10, 90) if spec.match_map.name == "CTF-Bastions" else (7, 3)
        result.sides = tuple(Side(frags=count) for count in frags)
        return result

    monkeypatch.setattr(workers, "play_in_arena", play)
    options = {"budget": 48, "test_pairs": 1, "workers": 1, "progress": False}
    tuned = defilade.tune([quick_map, "CTF-Bastions"], test_maps=[two_ways()], **options)
    assert [row["frag_share"] for row in tuned.candidates] == pytest.approx([0.4] * 12)


def test_b_runs_each_scenario_once_for_all_the_candidates(quick_map, monkeypatch):
    legs, play = [], workers.play_in_arena
    monkeypatch.setattr(workers, "play_in_arena", lambda spec: legs.append(spec.leg) or play(spec))
    options = {"mode": "extraction", "budget": 24, "test_pairs": 1, "workers": 1, "progress": False}
    tuned = defilade.tune([quick_map, "CTF-Bastions"], **options)
    assert sorted(legs[:-4]) == [0] * 12 + [1]
    runs_of_b = [row for row in tuned.rows if row["leg"] == 1]
    assert len({row["a"] for row in runs_of_b}) == 12
    assert len({(row["b_seconds"], row["b_lives"]) for row in runs_of_b}) == 1


def test_progress_rises_with_every_match(tmp_path):
    def player(specs):
        for spec in specs:
            yield Result(spec.key, "", spec.seed, 0, (Side(frags=1), Side(frags=1)))

    start, shares = Contender(defilade.Profile({"cover": 1.0})), []
    maps = [MatchMap.load(two_ways())]
    tuning = Tuning(SearchSpace(start), [start], maps, Rules(Mode.TEAM), 1, 24, 0)
    with Journal(tmp_path / "journal") as journal:
        list(generations(tuning, journal, player, lambda _, done, of: shares.append(done / of)))
    assert shares == pytest.approx(np.arange(25) / 24)


@pytest.mark.parametrize(
    "name", ["fade_seconds", "stop_fade_seconds", "stale_seconds", "max_stretch"]
)
def test_a_setting_that_is_off_starts_from_its_mildest_value(name):
    space = SearchSpace(Contender(CURVED.with_settings(**{name: 0})), [name])
    assert space.values([0]) == {f"settings.{name}": SETTING_RANGES[name][1]}
