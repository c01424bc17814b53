"""`defilade.match` with bots of the user's own."""

import json
import threading
import time
from functools import partial

import numpy as np
import pytest

import defilade
from defilade import DefiladeError, Tunable
from defilade.bridge.bots.reference_bot import ReferenceBot
from defilade.experiments.user_code.bots import load_bot
from tests.support import ROOT, built_in, on_links

COLLECTOR = ROOT / "examples" / "collector.py"


class Idle(defilade.Bot):
    patience = Tunable(45, 10, 90)
    cover = Tunable(0.5, 0, 1)

    def think(self):
        pass


class Sprinter(defilade.Bot):
    def think(self):
        if not self.is_travelling:
            self.go_to(self.exits[0])


def test_each_side_plays_its_own_bot_and_is_named(quick_map, short, tmp_path):
    result = defilade.match(quick_map, b_bot=Idle, out=tmp_path, **short | {"minutes": 1})
    assert all(row["b_damage"] == row["b_requests"] == 0 < row["a_frags"] for row in result.rows)
    assert (result.score, result.score_interval) == (1, (0, 1))
    assert "between reference and Idle" in result.verdict
    assert {(r["a_bot"], r["b_bot"]) for r in result.rows} == {("reference", "Idle")}
    assert "B is Idle with balanced" in result.report.read_text()


@pytest.mark.parametrize(
    ("options", "labels", "profiles"),
    [
        ({}, "balanced/shortest", "balanced/shortest"),
        ({"a_bot": Idle}, "Idle/reference", "balanced/balanced"),
        ({"a_bot": Idle, "a": "cautious"}, "Idle/reference", "cautious/cautious"),
        ({"a_bot": Idle, "b": "cautious"}, "Idle/reference", "cautious/cautious"),
        (
            {"a_bot": Idle, "a": "cautious", "b": "shortest"},
            "Idle (cautious)/reference (shortest)",
            "cautious/shortest",
        ),
        ({"a_bot": Idle, "b_bot": Idle}, "balanced/shortest", "balanced/shortest"),
        (
            {"a_bot": Idle, "b_bot": Idle, "set": {"patience": 20}},
            "Idle with patience=20/Idle",
            "balanced/balanced",
        ),
        ({"a_bot": lambda: Idle(), "b_bot": Idle}, "Idle (A)/Idle (B)", "balanced/balanced"),
    ],
)
def test_bots_that_differ_share_a_profile(quick_map, short, options, labels, profiles):
    result = defilade.match(quick_map, **options, **short | {"minutes": 0.01})
    row = result.rows[0]
    assert "{a}/{b} {a_profile}/{b_profile}".format(**row) == f"{labels} {profiles}"
    assert ("Idle" in result.verdict) == ("a_bot" in options)


def test_a_users_runner_is_told_its_exits_and_judged_by_where_it_is(quick_map, short):
    options = short | {"pairs": 4, "skill": 0.1}
    rows = defilade.match(quick_map, a_bot=Sprinter, b_bot=Idle, mode="extraction", **options).rows
    assert sum(row["a_points"] for row in rows) >= 2
    assert not any(row["b_points"] for row in rows)


def test_a_subclass_that_changes_nothing_plays_as_the_reference_bot_does(short):
    class Same(ReferenceBot):
        def __init__(self):
            super().__init__()

    world, options = on_links(built_in("CTF-Bastions")), short | {"mode": "ctf", "minutes": 1}
    own, usual = (
        defilade.match(world, a_bot=bot, a="balanced", b="balanced", **options).rows
        for bot in (Same, "reference")
    )
    names = ("a", "b", "a_bot")
    assert [row | dict.fromkeys(names) for row in own] == [r | dict.fromkeys(names) for r in usual]


def test_a_value_reaches_the_profile_as_if_it_were_written_there(quick_map, short):
    def damage(**options):
        return [row["a_damage"] for row in defilade.match(quick_map, **options, **short).rows]

    values = {"exposure": np.float64(9), "pickups.weapon": 30, "variety": 0.5}
    written = defilade.Profile({"exposure": 9}, {"weapon": 30}, defilade.Settings(variety=0.5))
    plain = defilade.Profile()
    assert damage(a=plain, set=values) == damage(a=written) != damage(a=plain)
    assert damage(b=plain, set={f"b.{k}": v for k, v in values.items()}) == damage(b=written)


def test_a_tunable_reads_as_its_default_and_a_subclass_may_fix_it():
    class Fixed(Idle):
        patience = 3

    assert (Idle().patience, Idle().cover) == (45, 0.5)
    assert list(load_bot(partial(Fixed)).tunables) == ["cover"]


@pytest.mark.parametrize("numbers", [(5, 10, 90), (1, 1, 1), (1, 0, float("inf")), ("1", 0, 2)])
def test_a_tunable_needs_a_range_that_holds_its_default(numbers):
    with pytest.raises(DefiladeError, match="Tunable"):
        Tunable(*numbers)


def test_nothing_is_written_without_a_folder(quick_map, short, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    name = "<script>alert(1)</script>"
    result = defilade.match(quick_map, a=defilade.Profile(name=name), **short)
    assert (list(tmp_path.iterdir()), result.report) == ([], None)
    assert repr(result).startswith(result.verdict)
    assert "&lt;script&gt;" in result._repr_html_()
    assert "<script" not in result._repr_html_()
    assert json.loads(json.dumps(result.rows)) == result.rows
    with pytest.raises(DefiladeError, match="events=True"):
        _ = result.events


def test_events_are_played_for_once_and_change_no_result(quick_map, short, tmp_path):
    options = short | {"out": tmp_path, "minutes": 0.5}
    rows = defilade.match(quick_map, **options).rows
    first, second = (defilade.match(quick_map, events=True, **options) for _ in range(2))
    assert (first.rows, first.events) == (rows, second.events)
    assert len((tmp_path / "journal.jsonl").read_text().splitlines()) == 1 + 2 + 2
    hits = [e for e in first.events if e["event"] == "damage" and e["bot"] != e["target"]]
    assert (
        sum(e["amount"] for e in hits if e["side"] == "a") == sum(r["a_damage"] for r in rows) > 0
    )
    assert len((tmp_path / "events.csv").read_text().splitlines()) == 1 + len(first.events)


def test_a_terms_traceback_comes_before_the_next_match(quick_map, short, caplog):
    logged = []

    def broken(world, state):
        logged.append(caplog.text)
        return {}["height"]

    profile, terms = defilade.Profile({"mine": 1}), [defilade.Term("mine", broken)]
    with pytest.raises(DefiladeError, match="KeyError: 'height'"):
        defilade.match(quick_map, a=profile, terms=terms, **short | {"pairs": 100})
    assert len(logged) == 6
    assert 'return {}["height"]' in logged[1]
    assert "pilot.py" not in caplog.text


def spin():
    while True:
        try:
            sum(range(100))
        except Exception:
            continue


@pytest.mark.parametrize(("stall", "workers"), [(spin, 1), (partial(time.sleep, 4), 1), (spin, 2)])
def test_a_think_that_never_returns_ends_its_match(quick_map, short, caplog, stall, workers):
    class Stuck(defilade.Bot):
        def think(self):
            stall()

    options = short | {"think_seconds": 0.5, "workers": workers, "mode": "duel"}
    earlier = set(threading.enumerate())
    with pytest.raises(DefiladeError, match=r"did not end within 0.5 s \(in think\)"):
        defilade.match(quick_map, a_bot=Stuck, **options)
    assert "stall()" in caplog.text
    left_running = [thread.name for thread in set(threading.enumerate()) - earlier]
    assert stall is not spin or "match" not in left_running


def test_many_slow_turns_are_not_one_that_never_ends(quick_map, short):
    class Slow(defilade.Bot):
        def think(self):
            time.sleep(0.1)

    options = short | {"think_seconds": 0.75, "minutes": 0.05, "mode": "duel"}
    assert defilade.match(quick_map, a_bot=Slow, **options).summary["crashed"] == 0


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"a_bot": Idle()}, "give Idle without the"),
        ({"a_bot": dict}, "subclass of `defilade.Bot`"),
        ({"a_bot": lambda size: Idle()}, "must need no arguments"),
        ({"a_bot": lambda: None}, "must be a Bot, not None"),
        ({"a_bot": f"{COLLECTOR}:Colector"}, "Did you mean 'Collector'"),
        ({"a_bot": ROOT / "examples" / "high_ground.py"}, "defines no class"),
        ({"a_bot": Idle, "set": {"patience": 5}}, "whole number from 10 to 90"),
        ({"a_bot": Idle, "set": {"patience": 20.5}}, "whole number"),
        ({"a_bot": Idle, "set": {"cover": 1}}, "weights.cover or bot.cover"),
        ({"plugin": COLLECTOR}, "Give a bot as --a-bot"),
        ({"set": ["cover"]}, "set"),
        ({"mode": "flags"}, "Unknown mode"),
        ({"pairs": "3"}, "pairs"),
        ({"workers": 0}, "starts at 1"),
        ({"terms": [len]}, "list of `Term`"),
        ({"out": 3}, "`out` must be a path"),
    ],
)
def test_a_mistake_is_named(quick_map, short, options, cause):
    with pytest.raises(DefiladeError, match=cause):
        defilade.match(quick_map, **short | options)


def test_a_team_has_numbers_and_notes_of_its_own_that_end_with_the_match(quick_map, short):
    rolls = []

    class Sociable(Idle):
        def on_start(self):
            self.shared[self.number] = self.name[0]

        def on_end(self):
            rolls.append(dict(self.shared))

    defilade.match(quick_map, a_bot=Sociable, b_bot=Sociable, **short | {"minutes": 0.02})
    expected = [dict.fromkeys(range(3), side) for side in "AB" for _ in range(6)]
    assert sorted(rolls, key=lambda roll: roll[0]) == expected


def test_a_bot_that_keeps_notes_in_its_class_draws_a_warning(quick_map, short, caplog):
    class Hoarder(Idle):
        seen = []  # noqa: RUF012

        def think(self):
            self.seen.append(self.time)

    defilade.match(quick_map, a_bot=Hoarder, b_bot=Idle, **short | {"minutes": 0.02})
    assert "Hoarder changed its class or a global" in caplog.text
    assert "Idle changed" not in caplog.text


def test_a_subclass_that_chooses_its_role_keeps_it():
    class Raider(ReferenceBot):
        defends = False

    class Plain(ReferenceBot):
        pass

    assert [bot.defends for bot in load_bot(Raider).team(3)] == [False] * 3
    assert [bot.defends for bot in load_bot(Plain).team(3)] == [False, False, True]


def test_a_number_that_the_bot_overwrites_cannot_be_set(quick_map, short):
    class Stubborn(Idle):
        def __init__(self):
            self.patience = 50

    with pytest.raises(DefiladeError, match=r"assigns `self\.patience` itself"):
        defilade.match(quick_map, a_bot=Stubborn, set={"patience": 20}, **short)


def test_two_bots_files_each_get_their_own_helper_of_one_name(tmp_path):
    bots = []
    for name in ("old", "new"):
        (tmp_path / name).mkdir()
        (tmp_path / name / "helper.py").write_text(f"VERSION = {name!r}")
        source = "import defilade, helper\nclass Mine(defilade.Bot):\n    version = helper.VERSION"
        (tmp_path / name / "bot.py").write_text(source)
        bots.append(load_bot(tmp_path / name / "bot.py"))
    assert [bot.make().version for bot in bots] == ["old", "new"]


def test_events_of_an_earlier_run_do_not_stay_beside_later_results(quick_map, short, tmp_path):
    defilade.match(quick_map, out=tmp_path, events=True, **short)
    assert (tmp_path / "events.csv").exists()
    defilade.match(quick_map, out=tmp_path, **short | {"pairs": 2})
    assert (tmp_path / "earlier-run-1" / "events.csv").exists()
    assert not (tmp_path / "events.csv").exists()


def test_a_bots_private_names_are_its_own(quick_map, short):
    class Private(ReferenceBot):
        def on_start(self):
            super().on_start()
            self._shared = self._number = self._senses = self._trigger = None

    assert defilade.match(quick_map, a_bot=Private, **short).summary["crashed"] == 0
