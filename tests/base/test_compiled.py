"""The cache, the first start, and that compiled and interpreted code agree."""

import os
import re
import shutil
import subprocess
import sys

import msgspec
import pytest

from benchmarks.common import recorded_requests
from defilade import Planner
from defilade.base.compiled import by_index, pin
from defilade.base.compiled.cache import files_imported_by
from defilade.base.compiled.records import (
    Row,
    packer,
    record,
    row_reader,
    row_writer,
    table,
    unpacker,
)
from defilade.base.source_files import own_folders, path_of
from defilade.planner.maps.network import build_network
from tests.support import ROOT, two_ways

TOY = """
import logging, sys
from defilade.base.compiled import QuickStart, quick_start, subroutine
logging.basicConfig(level=logging.INFO, stream=sys.stdout, format="%(message)s")

@subroutine
def add(a, b):
    return a + b

@QuickStart
def double(value):
    return add(value, value)

def show():
    answer = double.run(21)
    logging.info("%s %s", answer, "compiled" if double.is_compiled else "interpreted")
"""
WITHOUT_A_NAME = """
import logging, pkgutil, sys, numba
logging.basicConfig(level=logging.INFO, stream=sys.stdout, format="%(message)s")
owner = pkgutil.resolve_name("{owner}")
hidden = vars(owner)["{name}"]
delattr(owner, "{name}")
import defilade.base.compiled
setattr(owner, "{name}", hidden)
{toy}
"""
IMPORTING_KERNEL = """
from defilade.base.compiled import kernel
from defilade.ut2004 import jumps

@kernel
def speed():
    return jumps.RUN_SPEED
"""
AWAIT_AND_SHOW = "(thread := QuickStart.background) and thread.join(); show()"
COMPILE = "double.run(1); quick_start.compile_now(); show()"


@pytest.fixture
def python(tmp_path):
    """Starts a program that has a toy kernel, with a cache of its own."""
    (tmp_path / "toy.py").write_text(TOY)

    def start(program, cache=tmp_path / "cache", **variables):
        paths = os.pathsep.join(map(str, (tmp_path, ROOT)))
        environment = os.environ | {"DEFILADE_CACHE": str(cache), "PYTHONPATH": paths} | variables
        command = [sys.executable, "-c", f"from toy import *\n{program}"]
        return subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True)

    return start


def output(process):
    text = process.communicate(timeout=300)[0]
    assert process.returncode == 0
    return text


def test_kernel_is_interpreted_until_it_is_in_the_cache(python):
    assert output(python("show()")) == "42 interpreted\n"
    assert "Compiling for this machine" in output(python(COMPILE))
    assert output(python("show()")) == "42 compiled\n"


def test_kernel_is_compiled_once_interpreting_has_cost_enough(python):
    program = "show(); QuickStart.interpreting_seconds_left = -1; show()"
    first, notice, second = output(python(program)).splitlines()
    assert (first, notice[:9], second) == ("42 interpreted", "Compiling", "42 compiled")


def test_kernel_answers_while_another_process_compiles_it(python):
    program = """
QuickStart.interpreting_seconds_left = -1
quick_start.compile_in_background(show)
thread = QuickStart.background
show()
thread.join()
show()"""
    text = output(python(program))
    answers = [line for line in text.splitlines() if "42" in line]
    assert answers == ["42 interpreted", "42 interpreted", "42 compiled"]
    assert "Compiling for this machine" not in text


def test_processes_that_start_together_compile_once(python):
    program = f"""
import numba.core.event
with numba.core.event.install_recorder("numba:compile") as recorder:
    {COMPILE}
print("did it" if recorder.buffer else "waited")"""
    processes = [python(program) for _ in range(3)]
    assert sum("did it" in output(process) for process in processes) == 1


@pytest.mark.parametrize(
    "damage", [lambda data: b"", lambda data: data[:-99], lambda data: data[:-9] + bytes(9)]
)
def test_damaged_cache_is_replaced(python, tmp_path, damage):
    output(python(COMPILE))
    (file,) = (tmp_path / "cache").rglob("*.kernel")
    file.write_bytes(damage(file.read_bytes()))
    assert output(python(COMPILE)).endswith("42 compiled\n")
    assert output(python("show()")) == "42 compiled\n"


def test_cache_that_cannot_be_written_is_warned_of(python, tmp_path):
    text = output(python(COMPILE, cache=tmp_path / "toy.py" / "cache"))
    assert "Cannot keep compiled code" in text
    assert text.endswith("42 compiled\n")


def test_full_disk_stops_nothing_and_leaves_nothing(python, tmp_path):
    full = "import os\ndef fsync(_): raise OSError(28, 'No space left')\nos.fsync = fsync\n"
    assert output(python(full + COMPILE)).endswith("42 compiled\n")
    assert [f for f in (tmp_path / "cache").rglob("*.*") if f.suffix != ".lock"] == []


def test_first_plan_on_a_new_machine_does_not_compile_the_planner(python, tmp_path):
    program = """
import defilade
route = defilade.Planner("DM-Cloisters").plan(defilade.BotState("PathNode1"), ["PathNode90"])
print(route.status)"""
    assert output(python(program)).endswith("found\n")
    assert not list((tmp_path / "cache").rglob("find_route*"))


def test_interpreted_planner_gives_the_compiled_ones_routes(python, tmp_path):
    Planner("DM-Cloisters").warm_up()
    file = tmp_path / "requests"
    file.write_bytes(msgspec.msgpack.encode([recorded_requests.record("DM-Cloisters", 240, 1)]))
    program = f"""
from benchmarks.common import recorded_requests
sys.argv = ["", "replay", {str(file)!r}]
recorded_requests.main()"""
    assert "DM-Cloisters: 0 of 24" in output(python(program, NUMBA_DISABLE_JIT="1"))


def test_editing_a_file_that_a_kernel_imports_makes_it_compile_again(python, tmp_path):
    """The kernel imports `jumps`, which imports `game`. Only `game` is edited."""
    copied = tmp_path / "copy" / "defilade"
    for name in ("base", "ut2004"):
        shutil.copytree(ROOT / "defilade" / name, copied / name)
    (copied / "__init__.py").touch()
    (copied / "kernel.py").write_text(IMPORTING_KERNEL)
    program = "from defilade.kernel import speed; print(speed())"
    variables = {"PYTHONPATH": os.pathsep.join(map(str, (copied.parent, tmp_path)))}
    variables |= {"PYTHONSAFEPATH": "1", "PYTHONDONTWRITEBYTECODE": "1"}
    assert output(python(program, **variables)).endswith("440.0\n")
    assert output(python(program, **variables)) == "440.0\n", "It should come from the cache."
    with (copied / "ut2004" / "game.py").open("a") as file:
        file.write("RUN_SPEED = 500.0\n")
    assert output(python(program, **variables)).endswith("500.0\n")


@pytest.mark.parametrize(
    ("owner", "name"),
    [
        ("numba.core.compiler:CompileResult", "_rebuild"),
        ("numba.core.caching", "NullCache"),
        ("numba.core.codegen:CPUCodegen", "_pass_builder"),
    ],
)
def test_plain_numba_takes_over_where_a_private_name_is_missing(python, tmp_path, owner, name):
    # numba itself still needs the name, so it is hidden only while our modules are imported.
    (tmp_path / "toy.py").write_text(WITHOUT_A_NAME.format(owner=owner, name=name, toy=TOY))
    text = output(python("quick_start.compile_in_background(show); " + AWAIT_AND_SHOW))
    assert "every start compiles" in text
    assert text.endswith("42 compiled\n")
    assert not list((tmp_path / "cache").rglob("*.kernel"))


def test_function_with_the_wrong_parameters_cannot_be_registered():
    def swapped(link, scene):
        return 0.0

    with pytest.raises(TypeError, match=r"`swapped` must take \(scene, link\)"):
        by_index([swapped], "scene", "link")


def test_rows_of_mixed_fields_are_written_and_read_by_name():
    class Mixed(Row):
        flag: bool
        amount: float
        last: bool

    rows, row = table(Mixed, 3), Mixed(last=True, amount=2.5, flag=False)
    row_writer(rows)(2, row)
    assert (rows[2].amount, rows[2].last, rows[1].last) == (2.5, True, False)
    assert row_reader(rows, Mixed)(2) == row


def test_field_that_numpy_would_hide_is_refused():
    class Shadowed(Row):
        size: int

    with pytest.raises(TypeError, match=r"Shadowed\.size"):
        table(Shadowed, 1)


def test_array_with_gaps_cannot_be_pinned():
    network = build_network(two_ways().graph)
    with pytest.raises(TypeError, match="contiguous"):
        pin(network._replace(seconds=network.seconds[::2]))


def test_no_kernel_depends_on_a_limit_of_the_experiments():
    sources = (file for folder in own_folders() for file in folder.rglob("*.py"))
    kernels = [
        file
        for file in sources
        if re.search("^@(kernel|QuickStart)", file.read_text("utf-8"), re.M)
    ]
    imported = {each for file in kernels for each in files_imported_by(file.resolve())}
    assert path_of("defilade.planner.limits").with_suffix(".py") in imported
    assert path_of("defilade.experiments.limits").with_suffix(".py") not in imported


class Mixed(Row):
    count: int
    is_set: bool
    weight: float


def test_a_packer_writes_the_row_at_its_offset():
    rows = table(Mixed, 2)
    pack, size = packer(rows, "count is_set weight")
    pack(size, 7, True, 0.5)
    assert list(map(row_reader(rows, Mixed), (0, 1))) == [Mixed(0, False, 0), Mixed(7, True, 0.5)]


def test_a_packer_refuses_fields_that_are_out_of_order():
    with pytest.raises(TypeError, match="count"):
        packer(table(Mixed, 1), "is_set count weight")


def test_an_unpacker_skips_the_fields_that_are_not_named():
    row = record(Mixed)
    read = unpacker(row, "count weight")
    row_writer(row)(0, Mixed(7, True, 0.5))
    assert read() == (7, 0.5)
