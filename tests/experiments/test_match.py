"""`defilade match`, as a user runs it."""

import csv
import json
import os
import signal
import subprocess
import sys
import textwrap
import time
from dataclasses import replace
from importlib import resources
from pathlib import Path

import psutil
import pytest

from defilade.experiments.schedule import workers
from defilade.experiments.schedule.journal import Journal
from defilade.experiments.setup.experiment_file import read_experiment
from defilade.experiments.setup.options import options_of, read_options
from tests.support import ROOT
from tests.windows import hold_open


def rows(folder):
    """Without the planner's time, which is all that may differ between runs."""
    with (folder / "matches.csv").open(encoding="utf-8-sig", newline="") as file:
        return [{k: v for k, v in r.items() if "planner" not in k} for r in csv.DictReader(file)]


def plugin(tmp_path, text):
    (tmp_path / "mine.py").write_text("import defilade\n" + textwrap.dedent(text))
    return "--plugin", tmp_path / "mine.py"


def test_json_agrees_with_the_table_of_matches(match, tmp_path):
    code, out, _ = match("--json", "--pairs", 3)
    summary, table = json.loads(out), rows(tmp_path / "out")
    assert (code, summary["matches"], summary["crashed"]) == (0, 6, 0)
    assert [row["leg"] for row in table] == list("010101")
    assert len({row["seed"] for row in table}) == 3
    margins = [int(row["a_points"]) - int(row["b_points"]) for row in table]
    assert summary["score"] == pytest.approx(sum((m > 0) + (m >= 0) for m in margins) / 12)
    assert summary["score_interval"][0] < summary["score"] < summary["score_interval"][1]
    deaths = sum(int(row["b_deaths"]) for row in table)
    assert summary["measures"]["deaths"]["b"][0] == pytest.approx(deaths / 6)
    assert "simulated arena" in summary["verdict"]


def test_a_profile_against_itself_does_not_just_mirror_its_matches(match, tmp_path):
    match("--a", "shortest", "--b", "shortest")
    first, second = rows(tmp_path / "out")[:2]
    assert first["a_damage"] != second["b_damage"]


def test_an_interrupted_run_resumes_and_a_torn_line_is_played_again(match, tmp_path, monkeypatch):
    match()
    whole, journal = rows(tmp_path / "out"), tmp_path / "out" / "journal.jsonl"
    journal.write_bytes(journal.read_bytes()[:-40])
    played, play = [], workers.play_in_arena
    monkeypatch.setattr(workers, "play_in_arena", lambda f: played.append(f) or play(f))
    assert match()[0] == 0
    assert (len(played), rows(tmp_path / "out")) == (1, whole)
    match("--skill", 5)
    assert len(played) == 5, "Another experiment was answered from the journal."


def test_a_bot_that_always_crashes_is_an_error_with_its_cause(match, tmp_path):
    options = plugin(tmp_path, "class Broken(defilade.Bot):\n    def think(self): exit(7)")
    code, _, errors = match("--a-bot", options[1], "--pairs", 500)
    assert (code, "SystemExit: 7" in errors) == (2, True)
    assert (tmp_path / "out" / "journal.jsonl").read_text().count('"crash"') == 6
    assert errors.count("Traceback") == 1


def test_a_refused_weight_is_a_crash_and_is_played_again_once_mended(match, tmp_path, monkeypatch):
    weight = "lambda state: float(__import__('os').environ['WEIGHT'])"
    options = (*plugin(tmp_path, f"p = defilade.Profile({{'cover': {weight}}})"), "--a", "p")
    monkeypatch.setenv("WEIGHT", "-1")
    assert "`cover` must be a number" in match(*options)[2]
    monkeypatch.setenv("WEIGHT", "1")
    assert json.loads(match(*options, "--json")[1])["crashed"] == 0


def test_one_pair_gives_strict_json_with_open_intervals(match):
    summary = json.loads(match("--pairs", 1, "--json")[1], parse_constant=pytest.fail)
    assert (summary["score_interval"], summary["measures"]["deaths"]["a"][2]) == ([0, 1], None)


def test_a_table_that_is_open_in_a_spreadsheet_costs_nothing(match, tmp_path, monkeypatch):
    match("--pairs", 1)
    hold_open(monkeypatch, "matches.csv")
    code, out, errors = match()
    kept_at = tmp_path / "out" / "matches.new-1.csv"
    assert (code, "in 4 team matches" in out) == (0, True)
    assert f"Cannot replace {tmp_path / 'out' / 'matches.csv'}: another program" in errors
    assert str(kept_at) in errors
    assert len(rows(tmp_path / "out")) == 2
    assert len(kept_at.read_text().splitlines()) == 1 + 4
    assert "in 4 team matches" in (tmp_path / "out" / "report.html").read_text()


def test_the_report_that_is_named_is_never_a_stale_one(match, tmp_path, monkeypatch):
    match("--pairs", 1)
    hold_open(monkeypatch, "report.html")
    named = Path(match()[1].rpartition("Report: ")[2].splitlines()[0])
    assert "in 4 team matches" in named.read_text()


def test_a_held_journal_is_named_before_any_match(match, tmp_path, monkeypatch):
    match("--pairs", 1)
    before = (tmp_path / "out" / "journal.jsonl").read_bytes()
    hold_open(monkeypatch, "journal.jsonl")
    monkeypatch.setattr(workers, "play_in_arena", pytest.fail)
    code, _, errors = match()
    assert (code, "journal.jsonl: another program" in errors) == (2, True)
    assert (tmp_path / "out" / "journal.jsonl").read_bytes() == before


@pytest.mark.parametrize(("winner", "finding"), [(0, "better"), (1, "not better")])
def test_sequential_test_stops_once_it_is_clear(match, monkeypatch, winner, finding):
    def won(spec):
        result = play(spec._replace(rules=replace(spec.rules, minutes=0.01)))
        result.key, result.sides[winner].points = spec.key, 9
        return result

    play = workers.play_in_arena
    monkeypatch.setattr(workers, "play_in_arena", won)
    summary = json.loads(match("--json", "--sprt", "--min-pairs", 12, "--pairs", 40)[1])
    assert (summary["sprt"], summary["matches"]) == (finding, 24)


def test_ablation_plays_without_each_term_in_turn(match, tmp_path):
    (tmp_path / "p.toml").write_text("[weights]\nexposure = 3\ncover = 0\n[pickups]\nweapon = 9")
    summary = json.loads(match("--json", "--a", tmp_path / "p.toml", "--ablate")[1])
    assert [row["without"] for row in summary["ablation"]] == ["exposure", "pickups"]
    table = rows(tmp_path / "out")
    assert [row["a"] for row in table[::4]] == ["p", "p without exposure", "p without pickups"]
    assert len({row["seed"] for row in table[::4]}) == 1
    assert len({tuple(r["a_damage"] for r in table[i : i + 4]) for i in (0, 4, 8)}) == 3


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals to stand for Ctrl-C")
@pytest.mark.parametrize("fault", ["Ctrl-C", "worker killed", "parent killed"])
def test_a_fault_leaves_no_process_and_loses_no_match(fault, quick_map, tmp_path, start_process):
    options = ["--pairs", "999", "--minutes", "0.3", "--workers", "2", "--out", tmp_path]
    command = [sys.executable, "-m", "defilade", "match", quick_map, *options]
    journal = tmp_path / "journal.jsonl"
    run = start_process(command, stderr=subprocess.PIPE)
    while not (journal.exists() and journal.read_bytes().count(b"\n") > 3):
        assert run.poll() is None
        time.sleep(0.1)
    children = psutil.Process(run.pid).children()
    if fault == "Ctrl-C":
        os.killpg(run.pid, signal.SIGINT)
    elif fault == "worker killed":
        next(c for c in children if "popen_loky" in " ".join(c.cmdline())).kill()
    else:
        run.kill()
    errors = run.communicate(timeout=60)[1]
    assert all(c.status() == "zombie" for c in psutil.wait_procs(children, 2)[1])
    assert "Traceback" not in errors
    assert fault == "parent killed" or "run the same command again." in errors
    with Journal(journal) as kept:
        assert len(kept.results) >= 3


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
@pytest.mark.parametrize("end", ["SIGINT", "SIGKILL"])
def test_a_users_bot_that_is_stopped_resumes_to_the_same_table(
    end, match, quick_map, tmp_path, start_process
):
    options = ["--a-bot", ROOT / "examples" / "collector.py", "--pairs", "8", "--minutes", "0.3"]
    command = [sys.executable, "-m", "defilade", "match", quick_map, *options, "--workers", "1"]
    journal = tmp_path / "out" / "journal.jsonl"
    run = start_process([*command, "--out", journal.parent], stderr=subprocess.PIPE)
    while not (journal.exists() and journal.read_bytes().count(b"\n") > 3):
        assert run.poll() is None
        time.sleep(0.02)
    run.send_signal(getattr(signal, end))
    assert "--resume" in run.communicate(timeout=60)[1] or end == "SIGKILL"
    assert "Reusing" in match(*options, "--resume")[2]
    match(*options, "--out", tmp_path / "whole")
    assert rows(tmp_path / "out") == rows(tmp_path / "whole")


def test_an_experiments_file_is_overridden_by_the_command_line(match, quick_map, tmp_path):
    (tmp_path / "map.tacmap").write_bytes(quick_map.read_bytes())
    file = tmp_path / "trial.toml"
    file.write_text('maps = ["map.tacmap"]\na = "cautious"\nmode = "Duel"\npairs = 9\nsprt = true')
    summary = json.loads(match("--json", "--no-sprt", source=file)[1])
    assert (summary["a"], summary["mode"], summary["matches"]) == ("cautious", "duel", 4)


def test_an_experiments_file_names_bots_and_values(match, quick_map, tmp_path):
    plugin(tmp_path, "class Idle(defilade.Bot):\n    def think(self): pass")
    file = tmp_path / "trial.toml"
    file.write_text(
        f"maps = ['{quick_map}']\nb_bot = 'mine.py:Idle'\n[set]\npickups.armor = 2\nb.cover = 1"
    )
    summary = json.loads(match("--json", "--set", "b.cover=3", source=file)[1])
    assert (summary["a"], summary["b"]) == ("reference with pickups.armor=2", "Idle with cover=3")


def test_shipped_experiments_are_valid():
    files = list((resources.files("defilade.configs") / "experiments").iterdir())
    for file in files:
        read_options(read_experiment(file), options_of("match")).check()
    assert len(files) >= 3


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--a", "balenced"], "Did you mean 'balanced'"),
        (["--pairs", "0"], "start at 1"),
        (["--minutes", "nan"], "`minutes` must be"),
        (["--skill", "8"], "at most 7"),
        (["--sprt", "--min-pairs", "1", "--ablate"], "fixed number"),
        (["--min-pairs", "1"], "need --sprt"),
        (["--password", "x"], "need --server"),
        (["--a", "balanced", "--a", "cautious"], "--a is given twice"),
        (["--a-bot", "mine"], "FILE.py:Class"),
        (["--b-bot", "absent.py"], "Cannot read absent.py"),
        (["--set", "cover"], "NAME=VALUE"),
        (["--set", "covr=1"], "Did you mean 'cover'"),
        (["--set", "cover=1", "--set", "a.weights.cover=2"], "given twice"),
        (["--set", "cover=high"], "`cover` must be a number"),
        (["--set", "max_stops=1.5"], "whole number"),
        (["--think-seconds", "0"], "above 0"),
        (["DM-Cloisters"], "Two of the maps"),
    ],
)
def test_a_mistake_is_named_before_any_match(match, tmp_path, options, message):
    code, _, errors = match(*options)
    assert (code, message in errors) == (2, True)
    assert not (tmp_path / "out").exists()


def test_a_file_that_is_no_journal_is_left_alone(match, tmp_path):
    (tmp_path / "out").mkdir()
    (tmp_path / "out" / "journal.jsonl").write_text("my notes")
    assert "not a journal" in match()[2]
    assert (tmp_path / "out" / "journal.jsonl").read_text() == "my notes"


def test_a_declared_option_reaches_the_command_the_file_and_the_match(
    match, quick_map, tmp_path, monkeypatch
):
    skills, play = [], workers.play_in_arena
    monkeypatch.setattr(workers, "play_in_arena", lambda s: skills.append(s.rules.skill) or play(s))
    (tmp_path / "trial.toml").write_text(f"maps = ['{quick_map}']\nskill = 2")
    for more in ([], ["--skill", 3]):
        match("--pairs", 1, "--minutes", 0.01, *more, source=tmp_path / "trial.toml")
    assert skills == [2, 2, 3, 3]


def test_a_file_may_spell_out_what_a_command_does_not_use(match, quick_map, tmp_path):
    file, tiny = tmp_path / "trial.toml", ("--pairs", 1, "--minutes", 0.01)
    file.write_text(f"maps = ['{quick_map}']\nsprt = false")
    assert match("--vary", "cover=1", *tiny, source=file, command="sweep")[0] == 0
    file.write_text(f"maps = ['{quick_map}']\nmin_pairs = 5")
    assert [match(*tiny, *more, source=file)[0] for more in ([], ["--min-pairs", 1])] == [0, 2]
