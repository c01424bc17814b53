"""The commands as separate processes, joined by TCP and ZeroMQ."""

import re
import subprocess
import sys
from contextlib import contextmanager

import pytest

from tests.support import needs_shared, real_file

DEFILADE = [sys.executable, "-m", "defilade"]
ANY_PORTS = ["--port", "0", "--control-port", "0"]


@contextmanager
def started(*arguments, announces):
    with subprocess.Popen([*DEFILADE, *arguments], stdout=subprocess.PIPE, text=True) as process:
        try:
            yield re.search(announces, process.stdout.readline())[1]
        finally:
            process.kill()


@pytest.mark.parametrize("name", ["DM-Cloisters", pytest.param("DM-Rankin", marks=needs_shared)])
def test_bot_reaches_20_goals_in_a_row(tmp_path, name):
    sources = [name] if name == "DM-Cloisters" else [real_file(name, p) for p in ("*.txt", "*.bin")]
    tacmap = tmp_path / "map.tacmap"
    subprocess.run([*DEFILADE, "analyze", *sources, "-o", tacmap], check=True)
    with (
        started("serve", tacmap, "--bind", "tcp://127.0.0.1:*", announces=r"on (\S+)") as planner,
        started("arena", tacmap, *ANY_PORTS, "--speed", "25", announces=r"Port:(\d+)") as port,
    ):
        options = ["--server", f"127.0.0.1:{port}", "--planner", planner, "--goals", "20"]
        bot = subprocess.run([*DEFILADE, "bot", *options], capture_output=True, timeout=200)
    assert bot.returncode == 0
    assert b"reached goal 20:" in bot.stderr
    # On a busy machine, 25 times the speed really is too fast.
    assert bot.stderr.count(b"Warning") == bot.stderr.count(b"Warning: The game is too fast")
