import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import defilade
from arena.rules.modes import Mode
from experiments.journal import Journal
from experiments.match_spec import Contender, MatchMap, Rules
from experiments.results import Result, Side
from experiments.tuning.space import Space
from experiments.tuning.tuner import Tuning, generations
from offline_analysis.progress import silent
from planner.costs.profile_file import SHIPPED_PROFILES, parse_profile, to_document
from planner.costs.profile_text import profile_text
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
    space = Space(CURVED)
    assert space.size == 1 + 1 + 6 + 1 + 2
    assert to_document(space.profile([0] * space.size, "")) == to_document(CURVED)
    moved = Space(CURVED, ["pickups"]).profile([1, 1, 1], "")
    assert moved.weights == CURVED.weights
    assert moved.pickups["armor"] == pytest.approx(2.5 * np.e, rel=0.01)


@given(st.lists(st.floats(-1000, 1000), min_size=11, max_size=11))
def test_every_vector_is_a_valid_profile_that_survives_saving(vector):
    profile = Space(CURVED).profile(vector, "")
    assert to_document(parse_profile(profile_text(profile), "")) == to_document(profile)


def test_the_search_finds_a_known_best_through_noise(tmp_path):
    rng, seeds = np.random.default_rng(0), []

    def player(specs):
        for spec in specs:
            weight = spec.contenders[0].document["weights"]["cover"]
            won = int(rng.binomial(200, 0.3 + 0.4 * np.exp(-(np.log((weight + 0.01) / 3) ** 2))))
            seeds.append(spec.seed)
            yield Result(spec.key, "", spec.seed, 0, (Side(frags=won), Side(frags=200 - won)))

    space, against = Space(defilade.Profile({"cover": 1.0})), Contender.of(defilade.Profile())
    tuning = Tuning(space, against, [MatchMap.of(two_ways())], Rules(Mode.TEAM), 1, 240, 0)
    with Journal(tmp_path / "journal") as journal:
        history = list(generations(tuning, "", journal, player, silent))
    assert history[-1].center.weights["cover"] == pytest.approx(3, rel=0.25)
    assert len(set(seeds)) == len(history) == 10, "Each generation has one seed, and its own."


def test_tune_writes_a_tested_profile_and_resumes_to_the_same(run, quick_map, tmp_path):
    output, journal = tmp_path / "mine.toml", tmp_path / "mine-tuning" / "journal.jsonl"
    command = ["tune", quick_map, "CTF-Bastions", "-o", output, "--mode", "duel", "--workers", 1]
    command += ["--minutes", 0.2, "--budget", 48, "--test-pairs", 2, "--only", "pickups.weapon"]
    code, out, _ = run(*command)
    assert (code, "in 4 duel matches" in out) == (0, True)
    tuned, start = defilade.load_profile(output), defilade.load_profile("balanced")
    assert tuned.weights == start.weights
    assert tuned.pickups["weapon"] != start.pickups["weapon"]
    assert (tmp_path / "mine-tuning" / "learning-curve.png").stat().st_size > 10_000

    lines, text = journal.read_text().splitlines(keepends=True), output.read_text()
    maps = [json.loads(line)["map"] for line in lines[1:]]
    assert maps[-4:] == ["CTF-Bastions"] * 4
    assert set(maps[:-4]) == {"DM-Cloisters"}
    journal.write_text("".join(lines[:-12]))
    run(*command)
    assert (output.read_text(), len(journal.read_text().splitlines())) == (text, len(lines))


def test_held_files_cost_tune_nothing_and_each_is_kept_once(run, quick_map, tmp_path, monkeypatch):
    output, curve = tmp_path / "mine.toml", tmp_path / "mine-tuning" / "learning-curve.png"
    curve.parent.mkdir()
    for path in (output, curve):
        path.write_text("old")
    hold_open(monkeypatch, output.name, curve.name)
    command = ["tune", quick_map, "CTF-Bastions", "-o", output, "--mode", "duel", "--workers", 1]
    command += ["--minutes", 0.1, "--budget", 48, "--test-pairs", 1, "--only", "pickups.weapon"]
    code, out, _ = run(*command)
    assert (code, output.read_text(), curve.read_text()) == (0, "old", "old")
    new_curve, new_profile = sorted(tmp_path.rglob("*.new-*"))
    assert f"Learning curve: {new_curve}\nProfile: {new_profile}" in out
    assert "in 2 duel matches" in new_profile.read_text()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--only", "pickups.armour"], "Did you mean 'pickups.armor'"),
        (["--budget", "5"], "One generation is 24 matches"),
        (["--start", "shortest"], "has no weights"),
        (["--test-map", "DM-Cloisters"], "Two of the maps"),
    ],
)
def test_a_mistake_is_named_before_any_tuning(run, quick_map, tmp_path, options, message):
    code, _, errors = run("tune", quick_map, "-o", tmp_path / "p.toml", *options)
    assert (code, message in errors) == (2, True)
