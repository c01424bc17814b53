"""Matches with outside programs, played by `outside_bot.py`."""

import json
import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

import defilade
from defilade import DefiladeError
from defilade.experiments.user_code.bot_command import load_command

PROGRAM = Path(__file__).with_name("outside_bot.py")
not_on_windows = pytest.mark.skipif(os.name == "nt", reason="needs POSIX signals")


@pytest.fixture
def outside(tmp_path):
    def command(manner, *words):
        return [sys.executable, PROGRAM, tmp_path / "log", manner, *words]

    def notes(key):
        path = tmp_path / "log"
        lines = path.read_text().splitlines() if path.exists() else []
        return [note[key] for note in map(json.loads, lines) if key in note]

    command.notes = notes
    return command


def is_running(process):
    state = subprocess.run(["ps", "-o", "stat=", "-p", str(process)], capture_output=True).stdout
    return state.strip()[:1] not in (b"", b"Z")


def all_have_ended(outside):
    processes = [process for both in outside.notes("processes") for process in both]
    deadline = time.monotonic() + 20
    while any(map(is_running, processes)) and time.monotonic() < deadline:
        time.sleep(0.1)
    return bool(processes) and not any(map(is_running, processes))


def test_each_seat_gets_a_program_that_is_told_its_facts_and_is_scored(quick_map, short, outside):
    command = outside("plays", "{name}:{team}:{profile}:{map}", "{{x}}")
    result = defilade.match(quick_map, a_command=command, a="cautious", **short)
    assert sorted(outside.notes("arguments")) == [
        [f"A-{seat}:{team}:cautious:DM-Cloisters", "{x}"] for seat in (1, 2, 3) for team in (0, 1)
    ]
    told = outside.notes("told")
    assert len({facts["seed"] for facts in told}) == 3  # A seat keeps its seed in both legs.
    assert {(facts["host"], facts["skill"], facts["lock_step"]) for facts in told} == {
        ("127.0.0.1", "4", "1")
    }
    for row in result.rows:
        assert (row["a_bot"], row["b_bot"]) == ("outside_bot", "reference")
        assert row["a_requests"] > 100  # Three bots, four times in each of 13 seconds.
    assert "Both sides had" not in str(result)


@not_on_windows
def test_the_game_waits_for_a_slow_bot_and_the_seat_decides_its_team(quick_map, short, outside):
    options = short | {"mode": "ctf", "minutes": 0.03}
    defilade.match(quick_map, a_command=outside("is slow"), **options)
    assert set(outside.notes("unanswered")) == {0}
    assert set(outside.notes("team")) == {"0", "1"}
    assert outside.notes("team").count("1") > len(outside.notes("team")) / 3  # It asked for 0.
    assert all_have_ended(outside)


def test_without_lock_step_the_game_runs_on(quick_map, short, outside):
    options = short | {"mode": "duel", "minutes": 0.2, "lock_step": False, "game_speed": 10}
    defilade.match(quick_map, a_command=outside("is slow"), **options)
    assert max(outside.notes("unanswered")) > 0


@not_on_windows
@pytest.mark.parametrize(
    ("manner", "fault", "output"),
    [
        ("fails to start", "ended before its match did", "No main class."),
        ("never joins", "did not join within", "It wrote nothing."),
        ("ends lines with LF", "no INIT line that ends with CR LF", "It wrote nothing."),
        ("misnames its profile", "refused by the planner: .*nosuch", "It wrote nothing."),
        ("stays dead", "did not spawn for 30 s", "It wrote nothing."),
        ("crashes", "(ended before|left) its match", "Out of cheese."),
        ("hangs", "did not end its turn within", "Thinking hard."),
        ("is inert", "sent no command for 30 s", "It wrote nothing."),
    ],
)
def test_a_failure_is_reported_with_the_output_and_leaves_no_process(
    quick_map, short, outside, caplog, manner, fault, output
):
    patience = 2 if manner in ("never joins", "ends lines with LF", "hangs") else 20
    options = short | {"mode": "duel", "minutes": 0.6, "think_seconds": patience}
    with pytest.raises(DefiladeError, match=rf"A-1 \(outside_bot\) .*{fault}"):
        defilade.match(quick_map, a_command=outside(manner), **options)
    assert output in caplog.text
    assert all_have_ended(outside)


@not_on_windows
@pytest.mark.parametrize(("end", "workers"), [("SIGINT", 1), ("SIGINT", 2), ("SIGKILL", 1)])
def test_no_program_outlives_an_interrupted_run(
    quick_map, tmp_path, outside, start_process, end, workers
):
    line = " ".join(f'"{word}"' for word in outside("is slow"))
    options = ["--a-command", line, "--mode", "duel", "--workers", str(workers)]
    command = [sys.executable, "-m", "defilade", "match", quick_map, *options]
    run = start_process(command, cwd=tmp_path)
    while not outside.notes("unanswered") and run.poll() is None:
        time.sleep(0.1)
    os.killpg(run.pid, getattr(signal, end))
    assert run.wait(60) == (130 if end == "SIGINT" else -9)
    assert all_have_ended(outside)


def test_a_command_is_split_as_typed_on_windows_and_no_shell_reads_it():
    line = rf'"{sys.executable}" -cp "C:\My Bots\a.jar;lib\*" $HOME&& com.me.Hunter --plain #1'
    command = load_command(line, "--a-command")
    assert command.words[1:] == (
        *("-cp", r"C:\My Bots\a.jar;lib\*", "$HOME&&", "com.me.Hunter", "--plain", "#1"),
    )
    assert command.name == "Hunter --plain"


@pytest.mark.parametrize(
    ("rest", "message"),
    [
        ("{prot}", "Did you mean 'port'"),
        ("{port.real}", "placeholder"),
        ("{port", "lone brace"),
        ('"open', "quote that is not closed"),
        ("x" * 30_000, "30,000"),
    ],
    ids=range(5),
)
def test_a_bad_command_is_refused_before_any_match(rest, message):
    with pytest.raises(DefiladeError, match=message):
        load_command(f'"{sys.executable}" {rest}', "--a-command")


@not_on_windows
def test_a_java_bot_gets_its_port_through_a_shell(quick_map, short, tmp_path, monkeypatch):
    monkeypatch.setenv("JAVA_TOOL_OPTIONS", "-Xmx1g")
    command = ["sh", "-c", 'echo "$JAVA_TOOL_OPTIONS" "$0"', "given={port}"]
    with pytest.raises(DefiladeError, match="ended before"):
        defilade.match(quick_map, a_command=command, out=tmp_path, **short | {"mode": "duel"})
    words = next((tmp_path / "output").glob("1-*.A-1.log")).read_text().splitlines()[0].split()
    # Pogamut's JVMOptionsProvider reads this property.
    assert f"-Dpogamut.ut2004.bot.port={words[-1].removeprefix('given=')}" in words
    assert words[0] == "-Xmx1g"


def test_a_program_that_crashes_in_its_match_loses_it(quick_map, short, outside, tmp_path):
    options = short | {"mode": "duel", "out": tmp_path / "out"}
    with pytest.raises(DefiladeError, match="No pair"):
        defilade.match(quick_map, b_command=outside("crashes"), **options)
    lines = (tmp_path / "out" / "journal.jsonl").read_text().splitlines()[1:]
    assert [json.loads(line)["forfeit"] for line in lines] == [1, 1]
    logs = list((tmp_path / "out" / "output").iterdir())
    assert ["Out of cheese" in log.read_text() for log in logs] == [True, True]


def test_an_experiments_file_shows_its_command_and_runs_it_beside_itself(
    match, quick_map, tmp_path
):
    (tmp_path / "study").mkdir()
    shutil.copy(PROGRAM, tmp_path / "study" / "mine.py")
    command = json.dumps([sys.executable, "mine.py", "log", "plays"])
    file = tmp_path / "study" / "trial.toml"
    file.write_text(f"maps = ['{quick_map}']\nmode = 'duel'\na_command = {command}")
    code, _, errors = match("--pairs", 1, "--minutes", 0.02, source=file)
    assert (code, (tmp_path / "study" / "log").exists()) == (0, True)
    assert "`a_command`" in errors.splitlines()[0]
    assert "mine.py" in errors.splitlines()[0]


def test_outside_bot_plays_stock_bots_with_each_profile_and_its_own_skill(
    quick_map, short, outside
):
    command = outside("plays", "{profile}:{skill}")
    sides = {"a_command": command, "b_command": command, "mode": "duel", "skill": 3}
    result = defilade.match(quick_map, opponent="stock", opponent_skill=6, **sides, **short)
    assert sorted(outside.notes("arguments")) == [["balanced:3"]] * 2 + [["shortest:3"]] * 2
    assert result.verdict.startswith("Against stock at skill 6,")
    assert all(row["a_requests"] > 30 and row["b_seconds"] > 5 for row in result.rows)
