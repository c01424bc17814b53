"""Oversized input is refused quickly, in a process with little memory and time to spare."""

import subprocess
import sys
import zipfile

import pytest

from defilade.base.limits import FILE_BYTES, LINE_BYTES, TOML_BYTES
from defilade.offline_analysis import limits
from defilade.planner.limits import MESSAGE_BYTES, TRIANGLES, WAYPOINTS

CAPPED = """
import resource, sys, time
from pathlib import Path
import defilade
from defilade.experiments.setup.experiment_file import read_experiment
from defilade.planner.service.handler import Handler

def answer(path):
    raise defilade.DefiladeError("", Handler([]).answer(path.read_bytes()).decode("latin-1"))

readers = {".tacmap": defilade.load_map, ".toml": defilade.load_profile, ".message": answer,
           ".experiment": read_experiment, ".txt": defilade.analyze}
import defilade.offline_analysis.analysis
in_use = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (in_use + 2**29,) * 2)
resource.setrlimit(resource.RLIMIT_CPU, (round(time.process_time()) + 30,) * 2)
for path in sorted(Path(sys.argv[1]).iterdir()):
    try:
        readers[path.suffix](path)
    except defilade.DefiladeError as error:
        print(path.name, ascii(str(error)))
"""


def sparse(path):
    with path.open("wb") as file:
        file.truncate(FILE_BYTES + 1)


def bomb(path):
    with (
        zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("tacmap.json", "w") as member,
    ):
        for _ in range(100):
            member.write(b" " * 2**20)


def text(content):
    return lambda path: path.write_bytes(content().encode("latin-1"))


NODES = range(WAYPOINTS + 1)
CASES = {
    "huge.txt": (sparse, "Too many bytes"),
    "endless.txt": (lambda path: path.symlink_to("/dev/zero"), "not a plain file"),
    "bomb.tacmap": (bomb, "Too many bytes"),
    "waypoints.txt": (
        text(lambda: "".join(f"NAV {{Id M.N{n}}} {{Location {n},0,0}}\n" for n in NODES)),
        "Too many waypoints",
    ),
    "triangles.txt": (
        text(lambda: "v 0 0 0\n" + "f 1 1 1\n" * (TRIANGLES + 1)),
        "Too many triangles",
    ),
    "line.txt": (text(lambda: "v 0 0 0\nf" + " 1" * LINE_BYTES), "Too many characters"),
    "lines.txt": (text(lambda: "HELLO_BOT" + "\n" * (limits.LINES + 1)), "Too many lines"),
    "blank.txt": (text(lambda: " \n" * 500_000), "is empty"),
    "capitals.txt": (text(lambda: "HELLO_BOT\n" + f"{'A' * 60_000}x\n" * 20), "no waypoints"),
    "digits.txt": (text(lambda: "0 0 0 0\n" * 2 + f"0 0 0 {'1' * 60_000}x\n"), "line 3"),
    "nesting.toml": (text(lambda: "a = " + "[" * 100_000), "not valid TOML"),
    "long.toml": (text(lambda: "#\n" * TOML_BYTES), "Too many characters"),
    "nesting.experiment": (text(lambda: "a = " + "{b = " * 30_000), "not valid TOML"),
    "nesting.message": (text(lambda: "\x81\xa1v" + "\x91" * 200_000), "bad_encoding"),
    "promise.message": (text(lambda: "\x81\xa1v\xdd\x7f\xff\xff\xff"), "bad_encoding"),
    "long.message": (text(lambda: " " * (MESSAGE_BYTES + 1)), "Too many bytes"),
}


@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's caps on a process")
def test_oversized_input_is_refused_under_a_cap_on_memory_and_time(tmp_path):
    for name, (write, _) in CASES.items():
        write(tmp_path / name)
    done = subprocess.run([sys.executable, "-c", CAPPED, tmp_path], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    said = dict(line.split(" ", 1) for line in done.stdout.splitlines())
    assert {
        name: said.get(name) for name in CASES if CASES[name][1] not in said.get(name, "")
    } == {}
