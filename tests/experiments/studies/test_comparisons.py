"""Sweeps and round robins."""

import csv
import json

import numpy as np
import pytest

import defilade
from defilade import DefiladeError
from defilade.experiments.schedule import workers
from defilade.experiments.schedule.results import Side
from tests.support import ROOT


class Idle(defilade.Bot):
    strength = defilade.Tunable(2, 0, 9)

    def think(self):
        pass


@pytest.fixture
def stronger_wins(monkeypatch):
    """Each side takes as many frags as its weight of `cover`, or its bot's strength."""

    def play(spec):
        result = spec.blank_result()
        frags = (c.profile.weights.get("cover") or c.bot.make().strength for c in spec.contenders)
        result.sides = tuple(Side(points=count, frags=count) for count in frags)
        return result

    monkeypatch.setattr(workers, "play_in_arena", play)


def test_each_line_of_a_sweep_is_the_match_with_that_value(quick_map, short):
    swept = defilade.sweep(quick_map, "pickups.weapon", np.array([0, 30]), **short)
    for line, value in zip(swept.table, (0, 30), strict=True):
        alone = defilade.match(quick_map, set={"pickups.weapon": value}, **short)
        assert [r for r in swept.rows if r["value"] == value] == [
            row | {"value": value} for row in alone.rows
        ]
        assert (line["pickups.weapon"], line["score"]) == (value, alone.score)
        assert (line["score_low"], line["score_high"]) == alone.score_interval


@pytest.mark.usefixtures("stronger_wins")
def test_a_sweep_of_a_bots_number_plots_its_table(quick_map, short):
    options = short | {"a_bot": Idle, "b_bot": Idle, "a": "shortest", "pairs": 5}
    swept = defilade.sweep(quick_map, "strength", [6, 0, 2], **options)
    assert [(r["score"], r["frag_share"]) for r in swept.table] == [(1, 0.75), (0, 0), (0.5, 0.5)]
    scores = swept.plot().axes[0]
    assert scores.lines[0].get_xydata().tolist() == [[0, 0], [2, 0.5], [6, 1]]
    assert scores.collections[0].get_segments()[2][0][1] == swept.table[0]["score_low"] < 1
    assert "data:image/png" in swept._repr_html_()


@pytest.mark.usefixtures("stronger_wins")
def test_a_round_robin_ranks_its_entrants(quick_map, short):
    entrants = {
        "<b>$weak^$": defilade.Profile({"cover": 1}),
        "strong": {"weights": {"cover": 3}},
        "middling": (Idle, "shortest"),
    }
    ranked = defilade.round_robin(quick_map, entrants, **short | {"pairs": 4})
    assert [(r["entrant"], r["score"], r["matches"]) for r in ranked.table] == [
        ("strong", 1, 16),
        ("middling", 0.5, 16),
        ("<b>$weak^$", 0, 16),
    ]
    assert ranked.table[0]["frag_share"] == pytest.approx(6 / 9)
    scores = {(r["entrant"], r["opponent"]): r["score"] for r in ranked.pairings}
    assert (len(scores), scores["middling", "strong"], scores["strong", "middling"]) == (6, 0, 1)
    assert "<b>" not in ranked._repr_html_()


def test_the_sweep_command_writes_a_table_and_a_plot(match, tmp_path):
    code, out, _ = match("--vary", "belief=spread, last_known", "--pairs", 1, command="sweep")
    with (tmp_path / "out" / "sweep.csv").open(encoding="utf-8-sig") as file:
        assert [row["belief"] for row in csv.DictReader(file)] == ["spread", "last_known"]
    assert (code, "4 team matches in the simulated arena" in out) == (0, True)
    assert (tmp_path / "out" / "sweep.png").stat().st_size > 10_000


def test_the_round_robin_command_takes_bots_and_profiles(match, tmp_path):
    bot = ROOT / "examples" / "collector.py"
    entrants = ("-e", bot, "-e", f"{bot}:Collector@cautious", "-e", "shortest")
    out = match(*entrants, "--json", "--pairs", 1, "--mode", "duel", command="round-robin")[1]
    names = {"Collector (balanced)", "Collector (cautious)", "reference (shortest)"}
    assert {row["entrant"] for row in json.loads(out)["table"]} == names
    assert (tmp_path / "out" / "round-robin.png").stat().st_size > 10_000


def test_a_broken_entrant_is_found_at_the_start(quick_map, short, tmp_path):
    class Broken(defilade.Bot):
        def think(self):
            raise ValueError

    options = short | {"pairs": 50, "minutes": 0.01, "out": tmp_path}
    with pytest.raises(DefiladeError, match="against Broken"):
        defilade.round_robin(quick_map, [Idle, "reference", Broken], **options)
    assert len((tmp_path / "journal.jsonl").read_text().splitlines()) < 20


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda m: defilade.sweep(m, "cover", []), "one or more values"),
        (lambda m: defilade.sweep(m, "cover", [1, 1.0]), "only once"),
        (lambda m: defilade.sweep(m, "cover", [1, -1]), "must be a number"),
        (lambda m: defilade.sweep(m, "cover", range(101)), "Too many values"),
        (lambda m: defilade.sweep(m, "cover", [1], set={"cover": 2}), "given twice"),
        (lambda m: defilade.sweep(m, "cover", [1], pars=2), "Did you mean 'pairs'"),
        (lambda m: defilade.round_robin(m, ["balanced"]), "at least two"),
        (lambda m: defilade.round_robin(m, "balanced"), "must be a list"),
        (lambda m: defilade.round_robin(m, [Idle, Idle]), "both Idle"),
        (lambda m: defilade.round_robin(m, [Idle] * 17), "Too many entrants"),
        (lambda m: defilade.tune(m, budget=1.5), r"Expected `int`.*budget"),
    ],
)
def test_a_mistake_is_named(quick_map, call, cause):
    with pytest.raises(DefiladeError, match=cause):
        call(quick_map)
