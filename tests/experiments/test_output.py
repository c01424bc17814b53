"""No command replaces, deletes or pools what the user or another run made."""

import random
import shutil
from collections import Counter
from pathlib import Path

import pytest

import defilade
from defilade import DefiladeError
from defilade.base.output.run_folder import RunFolder
from defilade.experiments.schedule import workers
from tests.support import SAMPLES
from tests.windows import hold_open

pytestmark = pytest.mark.usefixtures("own_cache")

IDLE = "import defilade\nclass Idle(defilade.Bot):\n    def think(self): pass\n"
SMALL_MAP = SAMPLES / "map-1.tacmap"
USERS_FILES = {
    "bot.py": IDLE,
    "mine.toml": "# Weeks of work.\n[weights]\ncover = 1\n",
    "events.csv": "birthday,12 May",
    "notes/report.html": "<p>Mine</p>",
    "notes/replays/1-holiday.html": "<p>Also mine</p>",
    "replays/2-holiday.html": "<p>Mine too</p>",
    "photo.png": "not really",
    "level.tacmap": "from a friend",
    "scores.csv": "1,2",
}


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and path.name[0] != ".")
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def random_command(rng, seed):
    """No two have the same seed, so each is another run than every earlier one."""
    short = ["--minutes", 0.02, "--workers", 1, "--mode", "duel", "--seed", seed]
    short += rng.choice([[], ["--events"]])
    played = [SMALL_MAP, *short, "--pairs", 1, "--out", rng.choice([".", "notes", "runs", "runs"])]
    bot = rng.choice([[], ["--a-bot", "bot.py"]])
    tuning = [
        "--budget",
        24,
        "--test-pairs",
        1,
        "--test-map",
        "DM-Cloisters",
        "--only",
        "fire_zone",
    ]
    route = ["--from", "A", "--to", "C", "--seed", seed]
    analysis = ["DM-Generated-2-1", "--waypoints-only", "--traffic-exponent", seed / 100]
    return rng.choice(
        [
            ["match", *played, *bot],
            ["match", *played, *bot, "--replay", "all"],
            ["sweep", *played, "--vary", "cover=0,1"],
            ["round-robin", *played, "-e", "cautious", "-e", "bot.py"],
            [
                "tune",
                SMALL_MAP,
                *short,
                *tuning,
                *bot,
                "-o",
                rng.choice(["bot.py", "mine.toml", "new.toml"]),
            ],
            ["plan", SMALL_MAP, *route, "--plot", rng.choice(["photo.png", "route.png"])],
            [
                "inspect",
                SMALL_MAP,
                "--csv",
                rng.choice(["scores.csv", "matches.csv", "runs/matches.csv"]),
            ],
            ["analyze", *analysis, "-o", rng.choice(["level.tacmap", "new.tacmap", "bot.py"])],
            ["fit", SMALL_MAP, "--matches", "runs", "-o", "mine.toml"],
        ]
    )


@pytest.mark.parametrize("seed", range(3))
def test_random_commands_leave_every_file_and_every_result_unchanged(
    run, tmp_path, monkeypatch, seed
):
    folder, rng, codes = tmp_path / "work", random.Random(seed), Counter()
    for name, text in USERS_FILES.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    monkeypatch.chdir(folder)
    users = before = contents(folder)
    for number in range(20):
        command = random_command(rng, number)
        code, _, errors = run(*command)
        after = contents(folder)
        assert users.items() <= after.items(), command
        assert not Counter(before.values()) - Counter(after.values()), command
        assert code == 0 or (code, after) == (2, before), (command, errors)
        assert before.items() <= after.items() or "is now" in errors, command
        codes[code] += 1
        before = after
    assert min(codes[0], codes[2]) >= 3


def test_a_different_run_moves_the_earlier_one_aside_whole(match, tmp_path):
    out = tmp_path / "out"
    match("--replay", "all", "--events")
    (out / "notes.txt").write_text("mine")
    first = contents(out)
    errors = match("--seed", 1)[2]
    assert f"is now in {out / 'earlier-run-1'}" in errors
    assert contents(out / "earlier-run-1") | {"notes.txt": b"mine"} == first
    assert len(list((out / "replays").iterdir())) == 1
    assert (
        "Reusing the folder's results for 4 of 4"
        in match("--events", "--out", out / "earlier-run-1")[2]
    )


def test_more_pairs_add_to_a_run_and_fewer_make_another(match, tmp_path, monkeypatch):
    sweep = ("--vary", "cover=0,1", "--replay", "all", "--minutes", 0.02, "--pairs")
    for pairs in (1, 2):
        match(*sweep, pairs, command="sweep")
    numbers = [path.name.partition("-")[0] for path in (tmp_path / "out" / "replays").iterdir()]
    assert sorted(numbers) == list("12345678")
    assert not (tmp_path / "out" / "earlier-run-1").exists()
    monkeypatch.setattr(workers, "play_in_arena", pytest.fail)
    assert (
        match(
            "--vary",
            "cover=0,1",
            "--replay",
            "none",
            "--minutes",
            0.02,
            "--pairs",
            1,
            command="sweep",
        )[0]
        == 0
    )
    assert len((tmp_path / "out" / "earlier-run-1" / "matches.csv").read_text().splitlines()) == 9


def test_a_table_that_was_edited_is_the_users(match, tmp_path):
    match()
    (tmp_path / "out" / "matches.csv").write_text("With my own column.")
    code, _, errors = match()
    assert (code, "matches.csv was not made by a run in that folder, or was edited" in errors) == (
        2,
        True,
    )


def test_a_file_that_appears_during_a_run_is_kept(quick_map, short, tmp_path):
    class Writer(defilade.Bot):
        def think(self):
            (tmp_path / "report.html").write_text("mine")

    result = defilade.match(quick_map, a_bot=Writer, out=tmp_path, **short | {"minutes": 0.01})
    assert (result.report.name, (tmp_path / "report.html").read_text()) == (
        "report.new-1.html",
        "mine",
    )


def test_a_folder_that_is_in_use_is_refused(quick_map, short, tmp_path):
    with RunFolder(tmp_path), pytest.raises(DefiladeError, match="Another run is using"):
        defilade.match(quick_map, out=tmp_path, **short)


def test_a_run_with_a_held_file_is_not_moved_in_part(match, tmp_path, monkeypatch):
    match()
    first = contents(tmp_path / "out")
    hold_open(monkeypatch, "report.html")
    assert (match("--seed", 1)[0], contents(tmp_path / "out")) == (2, first)


def test_a_move_that_is_cut_short_is_finished_by_the_next_run(match, tmp_path, monkeypatch):
    def stop_at_the_report(self, target):
        if self.name == "report.html":
            raise OSError("The power failed.")
        return move(self, target)

    match()
    first, move = contents(tmp_path / "out"), Path.replace
    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", stop_at_the_report)
        assert match("--seed", 1)[0] == 2
    match("--seed", 1)
    assert contents(tmp_path / "out" / "earlier-run-1") == first


def test_a_folders_list_cannot_reach_a_file_outside_it(match, tmp_path):
    match()
    (tmp_path / "mine.txt").write_text("mine")
    with (tmp_path / "out" / ".defilade-files").open("a") as listed:
        listed.write(f"- ../mine.txt\n- {tmp_path / 'mine.txt'}\n")
    assert (match("--seed", 1)[0], (tmp_path / "mine.txt").read_text()) == (0, "mine")


def test_a_folder_of_the_first_release_is_moved_aside_whole(match, tmp_path):
    shutil.copytree(SAMPLES / "run-1", tmp_path / "out")
    (tmp_path / "out" / "events.csv").write_text("mine")
    assert [match("--events")[0], match()[0]] == [2, 0]
    assert contents(tmp_path / "out" / "earlier-run-1") == contents(SAMPLES / "run-1")


def test_an_output_is_replaced_by_its_own_command_or_by_force(run, tmp_path):
    table = tmp_path / "scores.csv"
    command = ["inspect", SMALL_MAP, "--csv", table]
    assert [run(*command)[0], run(*command)[0]] == [0, 0]
    own = table.read_text()
    table.write_text(f"{own}My note")
    code, _, errors = run(*command)
    assert (code, "--force" in errors, table.read_text()) == (2, True, f"{own}My note")
    assert (run(*command, "--force")[0], table.read_text()) == (0, own)
    assert [path.name for path in tmp_path.glob("*.csv")] == ["scores.csv"]
    run("inspect", "DM-Cloisters", "--csv", table)
    assert (tmp_path / "scores.earlier-1.csv").read_text() == own
