"""The same code gives the same results anywhere, and other code never gets them."""

import csv
import json
import os
import pickle
import subprocess
import sys
import threading
from importlib import import_module

import pytest

import defilade
from defilade import DefiladeError
from experiments import match_spec, workers
from experiments.contender import Contender
from experiments.user_code import versions
from experiments.user_code.fingerprint import fingerprint
from experiments.user_code.packing import pack
from tests.support import ROOT, SAMPLES

BOT = """
import defilade
from tactics import choices

class Picky(defilade.Bot):
    reach = defilade.Tunable(5, 1, 20)

    def think(self):
        import habits
        self.shoot(self.enemies[0] if self.enemies else None)
        if not self.is_travelling:
            liked = self.pickups[choices.FIRST :][: self.reach + habits.MORE]
            self.go_to(self.random.choice(liked))
"""

NOTEBOOK = """
import dataclasses, enum, functools, math
import numpy as np
import defilade

KINDS = {"health", "armor", "weapon", "ammo"}
TABLE = np.arange(4.0)
UNUSED = 1

class Mood(enum.Enum):
    CALM = 1

@dataclasses.dataclass
class Plan:
    steps: list = dataclasses.field(default_factory=list)
    haste: float = 0.25

@functools.cache
def worth(kind):
    return math.sqrt(7) if kind in KINDS or kind in {"flag", "adrenaline"} else TABLE[1]

def scaled(factor):
    return lambda value=11: factor * value

class Base(defilade.Bot):
    @functools.cached_property
    def plan(self):
        return Plan()

    @property
    def mood(self):
        return Mood.CALM

    @staticmethod
    def limit():
        return 13

class Mine(Base):
    caution = defilade.Tunable(45, 10, 90)
    double = staticmethod(scaled(17))

    def think(self):
        worths = [worth(kind) for kind in ("health", "x")]
        self.plan.steps.append([*worths, self.mood, self.double()])
        self.shoot(self.enemies[0] if self.enemies else None)
        if not self.is_travelling:
            self.go_to(self.random.choice(self.pickups))
"""


def write_bot(folder, first=0, more=0):
    (folder / "tactics").mkdir(parents=True, exist_ok=True)
    (folder / "picky.py").write_text(BOT)
    (folder / "habits.py").write_text(f"MORE = {more}")
    (folder / "tactics" / "choices.py").write_text("from .numbers import FIRST")
    (folder / "tactics" / "numbers.py").write_text(f"FIRST = {first}")
    return folder / "picky.py"


def in_a_notebook(source):
    exec(compile(source, "<cell>", "exec", dont_inherit=True), names := {"__name__": "__main__"})
    return names["Mine"]


def lines(folder):
    return (folder / "journal.jsonl").read_text().splitlines()


@pytest.fixture(scope="module")
def cluster():
    from distributed import LocalCluster

    local = {"host": "127.0.0.1", "dashboard_address": None, "scheduler_port": 0}
    with LocalCluster(n_workers=2, threads_per_worker=1, **local) as cluster:
        yield {"scheduler": cluster.scheduler_address, "workers": None}


@pytest.fixture
def importable(tmp_path, monkeypatch):
    """The module `picky`, imported as a script would import it."""
    monkeypatch.syspath_prepend(write_bot(tmp_path / "own").parent)
    yield import_module("picky")
    for name in ("picky", "habits", "tactics", "tactics.choices", "tactics.numbers"):
        sys.modules.pop(name, None)


def test_rows_are_identical_from_the_command_line_one_worker_two_and_dask(
    match, quick_map, short, cluster, tmp_path
):
    bot, plugin = write_bot(tmp_path), ROOT / "examples" / "high_ground.py"
    sides = ("--a-bot", bot, "--plugin", plugin, "--a", "mountaineer", "--set", "reach=9")
    assert match(*sides, "--seed", 3, "--events")[0] == 0
    options = short | {"a_bot": bot, "plugin": plugin, "a": "mountaineer", "set": {"reach": 9}}
    options |= {"seed": 3, "events": True, "pairs": 2, "minutes": 0.3}
    one, two, dask = (
        defilade.match(quick_map, **options | place) for place in ({}, {"workers": 2}, cluster)
    )
    assert one.rows == two.rows == dask.rows
    assert one.events == two.events == dask.events
    assert len({row["a_damage"] for row in one.rows}) > 2
    for name, rows in (("matches.csv", one.rows), ("events.csv", one.events)):
        with (tmp_path / "out" / name).open(encoding="utf-8-sig", newline="") as file:
            stored = [{k: row[k] for k in rows[0]} for row in csv.DictReader(file)]
        assert stored == [{k: "" if v is None else str(v) for k, v in r.items()} for r in rows]


def test_a_notebooks_bot_term_and_weight_play_on_dask(quick_map, short, cluster):
    term = defilade.Term("slow", lambda world, state: world.links.seconds)
    profile = defilade.Profile({"slow": lambda state: state.health / 50})
    options = short | {"a_bot": in_a_notebook(NOTEBOOK), "a": profile, "terms": [term]}
    here, there = (defilade.match(quick_map, **options | place) for place in ({}, cluster))
    assert here.rows == there.rows


def test_a_think_that_never_returns_ends_its_match_on_dask(quick_map, short, cluster):
    stuck = in_a_notebook(NOTEBOOK + "        while True: pass")
    with pytest.raises(DefiladeError, match="did not end within"):
        defilade.match(quick_map, a_bot=stuck, think_seconds=0.5, **short | cluster)


def test_a_script_needs_no_main_guard_and_resumes_in_another_process(quick_map, tmp_path):
    call = (
        f"defilade.match({str(quick_map)!r}, a_bot=Mine, pairs=1, minutes=0.1, workers=2, out='.')"
    )
    outputs = []
    for number in range(2):
        script = f"{'#' * number}\n" * number + f"{NOTEBOOK}\nprint({call}.rows)"
        (tmp_path / "trial.py").write_text(script)
        environment = os.environ | {"PYTHONHASHSEED": str(number)}
        command = [sys.executable, "trial.py"]
        outputs.append(subprocess.check_output(command, cwd=tmp_path, env=environment, text=True))
    assert (outputs[0], outputs[0].count("\n")) == (outputs[1], 1)
    assert ["sides" in json.loads(line) for line in lines(tmp_path)[1:]] == [True, True]
    with pytest.raises(DefiladeError, match='under `if __name__ == "__main__"'):
        defilade.match(quick_map, a_bot=tmp_path / "trial.py")


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ('"ammo"', '"shield"'),
        ('"adrenaline"', '"combo"'),
        ("arange(4.0)", "arange(5.0)"),
        ("CALM = 1", "CALM = 2"),
        ("0.25", "0.5"),
        ("default_factory=list", "default_factory=set"),
        ("sqrt(7)", "sqrt(8)"),
        ("math.sqrt", "math.log"),
        ("value=11", "value=12"),
        ("return 13", "return 14"),
        ("scaled(17)", "scaled(18)"),
        ("Tunable(45", "Tunable(46"),
        ("return Plan()", "return Plan([1])"),
        ("if not self.is_t", "if self.is_t"),
    ],
)
def test_any_change_to_what_a_notebooks_bot_uses_changes_its_fingerprint(old, new):
    assert fingerprint(in_a_notebook(NOTEBOOK.replace(old, new))) != fingerprint(
        in_a_notebook(NOTEBOOK)
    )


def test_a_fingerprint_survives_comments_other_cells_and_play(quick_map, short):
    bot = in_a_notebook(NOTEBOOK)
    before = fingerprint(bot)
    defilade.match(quick_map, a_bot=bot, **short)
    pack(bot)
    edited = in_a_notebook("# A note.\n" + NOTEBOOK.replace("UNUSED = 1", "UNUSED = 2"))
    assert before == fingerprint(bot) == fingerprint(edited)


def test_what_cannot_be_compared_or_sent_is_never_reused_and_is_named(quick_map, short, caplog):
    class Locked(defilade.Bot):
        lock = threading.Lock()

    assert fingerprint(Locked) != fingerprint(Locked)
    assert "No result will be reused" in caplog.text
    with pytest.raises(DefiladeError, match=r"cannot be sent to workers.*lock"):
        pack(Locked)


@pytest.mark.parametrize("edit", [{"first": 7}, {"more": 7}])
@pytest.mark.parametrize("option", ["a_bot", "plugin"])
def test_an_edit_to_an_imported_file_is_played_anew(quick_map, short, tmp_path, option, edit):
    def rows(**numbers):
        options = short | {option: write_bot(tmp_path, **numbers), "out": tmp_path, "minutes": 0.3}
        return defilade.match(quick_map, **options).rows

    assert rows() == rows() != rows(**edit)
    assert len(lines(tmp_path)) == 1 + 2 + 2


def test_two_bots_may_have_neighbours_of_the_same_name(quick_map, short, tmp_path):
    old, new = write_bot(tmp_path / "old"), write_bot(tmp_path / "new", first=10**6)
    with pytest.raises(DefiladeError, match="IndexError"):
        defilade.match(quick_map, a_bot=old, b_bot=new, **short)
    assert defilade.match(quick_map, a_bot=old, **short).summary["crashed"] == 0


def test_an_imported_bot_is_what_is_in_memory_and_not_on_disk(importable, tmp_path):
    before = fingerprint(importable.Picky)
    importable.choices.FIRST = 3
    changed = fingerprint(importable.Picky)
    copy = pickle.loads(pack(importable.Picky.think))
    assert copy.__globals__["choices"] is not importable.choices
    assert copy.__globals__["choices"].FIRST == 3
    write_bot(tmp_path / "own", more=1)  # A worker reads this one when `think` imports it.
    assert len({before, changed, fingerprint(importable.Picky)}) == 3


def test_a_sent_module_shares_its_names_with_its_functions(importable):
    exec("def first(): return FIRST", vars(importable.choices))
    copy = pickle.loads(pack(importable.choices))
    copy.FIRST = 9
    assert (copy.first(), importable.choices.first()) == (9, 0)


def test_another_defilade_plays_anew_and_old_lines_stay(quick_map, short, tmp_path, monkeypatch):
    old = (SAMPLES / "journal-1.jsonl").read_text()
    (tmp_path / "journal.jsonl").write_text(old)
    defilade.match(quick_map, out=tmp_path, **short)
    monkeypatch.setattr(match_spec, "SOURCE_DIGEST", "an upgrade")
    defilade.match(quick_map, out=tmp_path, **short)
    assert (lines(tmp_path)[:3], len(lines(tmp_path))) == (old.splitlines(), 3 + 2 + 2)


@pytest.mark.parametrize(
    "change",
    [
        {"weights": {"cover": 1}},
        {"pickups": {"armor": 1}},
        {"settings": defilade.Settings(max_stops=1)},
        {"damage": defilade.DamageModel(unseen=1)},
    ],
)
def test_results_are_not_shared_by_profiles_that_differ_in_any_table(change):
    plain = Contender(defilade.Profile()).digest
    assert Contender(defilade.Profile(name="renamed")).digest == plain
    assert Contender(defilade.Profile(**change)).digest != plain


def test_defilades_digest_follows_its_source_but_not_its_line_ends(tmp_path, monkeypatch):
    monkeypatch.setattr(versions, "ROOT", tmp_path)
    (tmp_path / "arena" / "rules").mkdir(parents=True)
    digests = []
    for text in (b"DAMAGE = 45\n", b"DAMAGE = 45\r\n", b"DAMAGE = 46\n"):
        (tmp_path / "arena" / "rules" / "weapons.py").write_bytes(text)
        digests.append(versions.digest_of_source())
    assert digests[0] == digests[1] != digests[2]


def test_a_worker_with_another_defilade_is_refused(quick_map, short, cluster, monkeypatch):
    monkeypatch.setattr(workers, "SOURCE_DIGEST", "an upgrade")
    with pytest.raises(DefiladeError, match="another version of Defilade"):
        defilade.match(quick_map, **short | cluster)
