"""A small valid file of every kind that users give, and the call that reads it."""

from functools import cache

import defilade
from defilade.experiments.schedule.journal import Journal
from defilade.experiments.setup.experiment_file import read_experiment
from defilade.experiments.setup.options import options_of, read_options
from defilade.offline_analysis.sources.readers.handshake import read_handshake
from defilade.offline_analysis.sources.readers.obj import read_obj
from defilade.offline_analysis.sources.readers.recording import read_wounds
from defilade.offline_analysis.sources.readers.trace import read_trace
from defilade.offline_analysis.sources.readers.visibility_matrix import read_matrix
from defilade.planner.profiles.profile_file import to_document
from defilade.planner.service.keys import client_keys
from tests.offline_analysis.formats import handshake_text, matrix_bytes
from tests.support import SAMPLES, drawn_map


def _journal(path):
    with Journal(path) as journal:
        return journal.results


def _experiment(path):
    experiment = read_experiment(path)
    read_options(experiment, options_of("match")).check()
    return experiment


TEXT_READERS = {
    "handshake": read_handshake,
    "recording": read_wounds,
    "trace": lambda path: read_trace(path).tolist(),
    "mesh": lambda path: read_obj(path).triangles.tolist(),
    "profile": lambda path: to_document(defilade.load_profile(path)),
    "experiment": _experiment,
    "key": client_keys,
}
READERS = TEXT_READERS | {"matrix": read_matrix, "journal": _journal}


@cache
def sample(kind):
    world = drawn_map("A.B\n..C", "A-B B^C C~A", {"B": "XPickups.HealthPack"})
    texts = {
        "handshake": handshake_text(world.graph),
        "recording": "NFO {Level DM-Test}\nSLF {Location 1,2,3}\nDAM {Damage 20}\nDIE {Killer x}\n",
        "trace": "t x y z\n0.0 1.5 2 3\n0.1 4.5 -5 6\n0.2 7.5 8 9e1\n",
        "mesh": "v 0 0 0\nv 9.5 0 0\nv 0 9 1\nv 9 9 -1\nf 1 2 3\nf 2/1 -1 3\n",
        "profile": (SAMPLES / "profile-1.toml").read_text(),
        "experiment": 'maps = ["DM-Cloisters"]\nmode = "ctf"\nskill = 4.5\nsprt = true\n',
        "key": f"role = 'client'\nsecret = '{'0' * 40}'\npeer = '{'1' * 40}'\n",
        "journal": (SAMPLES / "journal-1.jsonl").read_text(),
    }
    return matrix_bytes(world) if kind == "matrix" else texts[kind].encode()
