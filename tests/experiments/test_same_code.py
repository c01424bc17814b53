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
from defilade.experiments.schedule import match_spec, workers
from defilade.experiments.schedule.contender import Contender
from defilade.experiments.user_code import versions
from defilade.experiments.user_code.packing import pack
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
    options = "a_bot=Mine, pairs=1, minutes=0.1, workers=2, out='.', resume=True"
    call = f"defilade.match({str(quick_map)!r}, {options})"
    outputs = []
    for number in range(2):
        script = f"{'#' * number}\n" * number + f"{NOTEBOOK}\nprint({call}.rows)"
        (tmp_path / "trial.py").write_text(script)
        environment = os.environ | {"PYTHONHASHSEED": str(number)}
        command = [sys.executable, "trial.py"]
        outputs.append(subprocess.check_output(command, cwd=tmp_path, env=environment, text=True))
    assert (outputs[0], outputs[0].count("\n")) == (outputs[1], 1)
    assert ["sides" in json.loads(line) for line in lines(tmp_path)[1:]] == [True, True]
    assert not (tmp_path / "earlier-run-1").exists()
    with pytest.raises(DefiladeError, match='under `if __name__ == "__main__"'):
        defilade.match(quick_map, a_bot=tmp_path / "trial.py")


def test_what_cannot_be_sent_is_named():
    class Locked(defilade.Bot):
        lock = threading.Lock()

    with pytest.raises(DefiladeError, match=r"cannot be sent to workers.*lock"):
        pack(Locked)


@pytest.mark.parametrize("edit", [{"first": 7}, {"more": 7}])
def test_an_edit_to_an_imported_file_is_played_anew(quick_map, short, tmp_path, edit):
    def rows(**numbers):
        options = short | {"a_bot": write_bot(tmp_path, **numbers), "out": tmp_path, "minutes": 0.3}
        return defilade.match(quick_map, **options).rows

    assert rows() == rows() != rows(**edit)
    assert len(lines(tmp_path)) == len(lines(tmp_path / "earlier-run-2")) == 1 + 2


def test_two_bots_may_have_neighbours_of_the_same_name(quick_map, short, tmp_path):
    old, new = write_bot(tmp_path / "old"), write_bot(tmp_path / "new", first=10**6)
    with pytest.raises(DefiladeError, match="IndexError"):
        defilade.match(quick_map, a_bot=old, b_bot=new, **short)
    assert defilade.match(quick_map, a_bot=old, **short).summary["crashed"] == 0


def test_an_imported_bot_is_what_is_in_memory_and_not_on_disk(importable):
    importable.choices.FIRST = 3
    copy = pickle.loads(pack(importable.Picky.think))
    assert copy.__globals__["choices"] is not importable.choices
    assert copy.__globals__["choices"].FIRST == 3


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
    assert lines(tmp_path / "earlier-run-1") == old.splitlines()
    assert not {*lines(tmp_path)} & {*lines(tmp_path / "earlier-run-2")}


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
    monkeypatch.setattr(versions, "own_folders", lambda: [tmp_path])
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


CHOOSER = """
import importlib, sys
from pathlib import Path
import defilade

HERE = Path(__file__).parent
{at_the_top}

class Mine(defilade.ReferenceBot):
    def think(self):
        if {plays}:
            super().think()
"""
LIBRARY = "sys.path.insert(0, str(HERE / 'lib'))"
WAYS_TO_CHOOSE = {
    "sys.path": ("lib/brain.py", f"{LIBRARY}; import brain", "brain.PLAYS"),
    "import_module": ("brain.py", "brain = importlib.import_module('brain')", "brain.PLAYS"),
    "restored": ("lib/brain.py", f"{LIBRARY}; import brain; sys.path.pop(0)", "brain.PLAYS"),
    "subfolder": ("lib/brain.py", "brain = importlib.import_module('lib.brain')", "brain.PLAYS"),
    "in a turn": ("brain.py", "", "importlib.import_module('brain').PLAYS"),
    "data": ("brain.txt", "exec((HERE / 'brain.txt').read_text())", "PLAYS"),
}


def write_chooser(folder, way, plays):
    helper, at_the_top, condition = WAYS_TO_CHOOSE[way]
    (folder / helper).parent.mkdir(parents=True, exist_ok=True)
    (folder / helper).write_text(f"PLAYS = {plays}")
    (folder / "bot.py").write_text(CHOOSER.format(at_the_top=at_the_top, plays=condition))
    return folder / "bot.py"


@pytest.mark.parametrize("way", [way for way in WAYS_TO_CHOOSE if way != "data"])
@pytest.mark.parametrize("workers", [1, 2])
def test_two_bots_that_would_share_a_module_are_refused(quick_map, short, tmp_path, way, workers):
    old, new = (write_chooser(tmp_path / str(plays), way, plays) for plays in (True, False))
    with pytest.raises(DefiladeError, match=r"The module `(lib\.)?brain` is both"):
        defilade.match(quick_map, a_bot=old, b_bot=new, **short | {"workers": workers})


@pytest.mark.parametrize("way", WAYS_TO_CHOOSE)
def test_a_second_run_in_one_process_has_what_its_bot_now_reads(quick_map, short, tmp_path, way):
    def requests(plays):
        bot = write_chooser(tmp_path, way, plays)
        return defilade.match(quick_map, a_bot=bot, out=tmp_path / "out", **short).rows[0][
            "a_requests"
        ]

    assert requests(True) > requests(False) == 0


def test_a_clusters_workers_keep_no_module_of_an_earlier_run(quick_map, short, cluster, tmp_path):
    def requests(plays):
        bot = write_chooser(tmp_path / str(plays), "sys.path", plays)
        rows = defilade.match(quick_map, a_bot=bot, **short | cluster | {"pairs": 3}).rows
        return sum(row["a_requests"] for row in rows)

    assert requests(True) > requests(False) == 0


@pytest.mark.parametrize(
    "code",
    [
        {"a_bot": ROOT / "examples" / "collector.py"},
        {"plugin": ROOT / "examples" / "high_ground.py"},
        {"a": defilade.Profile({"cover": lambda state: 1.0})},
        {"terms": [defilade.Term("slow", lambda world, state: world.links.seconds)]},
    ],
    ids=["bot", "plugin", "weight", "term"],
)
def test_users_code_plays_afresh_unless_it_is_resumed(
    quick_map, short, tmp_path, monkeypatch, code
):
    played, play = [], workers.play_in_arena
    monkeypatch.setattr(workers, "play_in_arena", lambda spec: played.append(spec) or play(spec))
    counts = []
    for resume in (False, False, True):
        defilade.match(quick_map, out=tmp_path, resume=resume, **code, **short | {"minutes": 0.02})
        counts.append(len(played))
    assert counts == [2, 4, 4]
