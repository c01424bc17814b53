"""Crashes, suicides and missing geometry count in a verdict, and a result says where it is from."""

import json
import time
from dataclasses import replace

import pytest
from scipy import stats

import defilade
from defilade.arena.rules.modes import Mode
from defilade.bridge.routing.navigator import Navigator
from defilade.experiments.schedule import workers
from defilade.experiments.schedule.contender import Contender
from defilade.experiments.schedule.match_spec import MatchMap, MatchSpec, Rules
from defilade.experiments.schedule.results import Side
from defilade.experiments.statistics.measures import MEASURES
from defilade.experiments.user_code.bots import load_bot
from tests.support import built_in


class Idle(defilade.Bot):
    def think(self):
        pass


class Fragile(defilade.ReferenceBot):
    """It fails in the red team, and so in one match of each pair."""

    def think(self):
        if self.team == 0:
            self.fail()
        super().think()

    def fail(self):
        raise RuntimeError("=broken")


def duel_of(level, bot):
    sides = (
        Contender(defilade.Profile(), load_bot(bot)),
        Contender(defilade.Profile(), load_bot(Idle)),
    )
    return MatchSpec(MatchMap.load(level), Rules(Mode.DUEL, minutes=0.05), sides, 0, 0)


class Hanging(Fragile):
    def fail(self):
        while True:
            pass


@pytest.mark.parametrize("bot", [Fragile, Hanging])
@pytest.mark.parametrize("side", ["a", "b"])
def test_a_sides_own_crash_or_hang_is_its_loss(quick_map, short, tmp_path, bot, side):
    bots = {"a_bot": Idle, "b_bot": Idle} | {f"{side}_bot": bot}
    options = short | {"minutes": 1, "think_seconds": 0.5, "out": tmp_path}
    result = defilade.match(quick_map, **bots, **options)
    summary = result.summary
    assert (summary["wins"], summary["draws"], summary["losses"]) == (1, 0, 1)
    assert (summary["forfeits"][side], summary["faults"], summary["matches"]) == (1, 0, 2)
    assert summary["measures"]["frag_share"][side][0] == 0.5
    assert f"{bot.__name__} ({side.upper()}) lost 1 match by its own crash" in result.verdict
    assert {row["forfeit"] for row in result.rows} == {side, None}
    journal = (tmp_path / "journal.jsonl").read_bytes()
    assert defilade.match(quick_map, resume=True, **bots, **options).rows == result.rows
    assert (tmp_path / "journal.jsonl").read_bytes() == journal


def test_a_runner_that_crashes_has_failed_its_run(quick_map, short):
    result = defilade.match(quick_map, a_bot=Fragile, mode="extraction", **short | {"pairs": 3})
    assert result.summary["measures"]["escapes"]["a"][0] == 0
    assert [row["score"] for row in result.rows[::2]] == [0, 0, 0]


def test_a_term_that_raises_loses_for_the_side_that_weighs_it(quick_map, short):
    term = defilade.Term("odd", lambda world, state: world.links.seconds * (1 // state.team))
    result = defilade.match(quick_map, b=defilade.Profile({"odd": 1}), terms=[term], **short)
    assert result.summary["forfeits"] == {"a": 0, "b": 1}


def test_our_own_fault_is_nobodys_loss_and_is_played_again(quick_map, short, tmp_path, monkeypatch):
    def fail_once(self):
        monkeypatch.setattr(Navigator, "on_batch", on_batch)
        raise MemoryError

    on_batch, options = Navigator.on_batch, short | {"pairs": 2, "out": tmp_path}
    monkeypatch.setattr(Navigator, "on_batch", fail_once)
    first, second = (defilade.match(quick_map, **options) for _ in range(2))
    assert [first.summary[key] for key in ("matches", "faults", "crashed")] == [2, 1, 1]
    assert "1 match met a fault of Defilade, the machine" in first.verdict
    assert [row["score"] is None for row in first.rows] == [False, False, True, True]
    assert (second.summary["matches"], second.summary["faults"]) == (4, 0)


def test_our_fault_under_a_users_subclass_is_not_its_loss(quick_map, short):
    class Same(defilade.ReferenceBot):
        pass

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(defilade.Bot, "enemies", None)
        (result,) = workers.play_here([duel_of(quick_map, Same)])
    assert (bool(result.crash), result.forfeit) == (True, None)


def test_a_bot_that_asks_for_too_much_memory_loses(quick_map):
    class Greedy(defilade.Bot):
        def think(self):
            raise MemoryError

    assert next(workers.play_here([duel_of(quick_map, Greedy)])).forfeit == 0


def test_a_hook_with_the_wrong_parameters_loses(quick_map):
    class Careless(Idle):
        def on_spawn(self, where):
            pass

    assert next(workers.play_here([duel_of(quick_map, Careless)])).forfeit == 0


def test_a_hang_is_played_again_under_a_higher_limit(quick_map, short, tmp_path):
    class Slow(Fragile):
        def fail(self):
            time.sleep(0 if self.number or hasattr(self, "has_slept") else 1.5)
            self.has_slept = True

    options = short | {"a_bot": Slow, "minutes": 0.02, "out": tmp_path, "resume": True}
    results = (defilade.match(quick_map, think_seconds=limit, **options) for limit in (0.5, 60))
    assert [result.summary["forfeits"]["a"] for result in results] == [1, 0]


def test_a_suicide_is_a_frag_for_the_other_side():
    assert MEASURES["frag_share"].sums(Side(frags=3, suicides=6), Side(suicides=1)) == (4, 10)


def test_what_a_map_lacks_is_repeated_in_every_result(quick_map, short, tmp_path):
    holed = replace(built_in(), warnings=("Geometry is missing for 3 meshes.", "Something else."))
    options = short | {"minutes": 0.02}
    result = defilade.match(holed, out=tmp_path, **options)
    for text in (
        str(result),
        result.report.read_text(),
        str(defilade.sweep(holed, "cover", [1], **options)),
    ):
        assert "DM-Cloisters: Geometry is missing for 3 meshes." in text
    assert "has no geometry" in str(defilade.match(quick_map, **options))


def test_a_report_and_a_journal_name_the_version_the_seed_and_the_command(match, tmp_path):
    match("--seed", 7, "--set", "cover=2")
    heading = json.loads((tmp_path / "out" / "journal.jsonl").read_text().splitlines()[0])
    assert (heading["version"].partition("+")[0], heading["seed"]) == (defilade.__version__, 7)
    assert heading["command"].startswith("defilade match ")
    assert heading["command"].endswith("--seed 7 --set cover=2")
    report = (tmp_path / "out" / "report.html").read_text()
    assert f"Defilade {heading['version']}, seed 7: <code>defilade match" in report


def test_a_call_from_python_is_named_with_its_arguments(short):
    command = defilade.match("DM-Cloisters", a_bot=Idle, **short | {"minutes": 0.01}).summary[
        "command"
    ]
    assert command.startswith(
        "defilade.match(maps='DM-Cloisters', a_bot=Idle, pairs=1, minutes=0.01"
    )


@pytest.mark.parametrize("words", [["--password", "hunter2"], ["--password=hunter2"]])
def test_a_servers_password_is_not_kept(match, tmp_path, words, monkeypatch):
    monkeypatch.setattr("defilade.experiments.run.play_out", lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        match("--server", "127.0.0.1:3000", *words)
    journal = (tmp_path / "out" / "journal.jsonl").read_text()
    assert ("--password" in journal, "hunter2" in journal) == (True, False)


def test_a_less_b_is_the_paired_t_interval(quick_map, short):
    result = defilade.match(quick_map, **short | {"pairs": 6})
    gaps = [row["a_damage"] - row["b_damage"] for row in result.rows]
    means = [(first + second) / 2 for first, second in zip(gaps[::2], gaps[1::2], strict=True)]
    expected = [sum(means) / 6, *stats.ttest_1samp(means, 0).confidence_interval()]
    assert result.summary["a_less_b"]["damage"] == pytest.approx(expected)
    assert "A less B" in str(result)


def test_a_sweeps_differences_are_paired_by_seed(quick_map, short, monkeypatch):
    def play(spec):
        own = spec.seed % 40 + int(spec.contenders[0].profile.weights["cover"]) * (
            1 + spec.seed % 3
        )
        gains.setdefault(spec.seed, (1 + spec.seed % 3) / 100)
        result = spec.blank_result()
        result.sides = Side(frags=own), Side(frags=100 - own)
        return result

    gains = {}
    monkeypatch.setattr(workers, "play_in_arena", play)
    swept = defilade.sweep(quick_map, "cover", [0, 1, 5], **short | {"pairs": 8})
    assert [(row["value"], row["less"]) for row in swept.differences] == [(1, 0), (5, 0), (5, 1)]
    interval = stats.ttest_1samp(list(gains.values()), 0).confidence_interval()
    row = swept.differences[0]
    assert (row["frag_share_low"], row["frag_share_high"]) == pytest.approx(interval)
    assert "5 less 0" in str(swept)


def test_a_maps_sight_between_waypoints_is_an_array():
    world = built_in()
    ids, matrix = world.waypoint_ids, world.sight_matrix
    assert matrix.tolist() == [[world.can_see(a, b) for b in ids] for a in ids]
    assert not matrix.flags.writeable
