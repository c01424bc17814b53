import os
import re
import subprocess
import sys

import pytest

from tests.support import ROOT

PACKAGES = ("planner", "bridge", "offline_analysis", "arena", "experiments", "defilade")


@pytest.mark.parametrize("name", ["planner", "bridge"])
@pytest.mark.parametrize("start", [["-m", "defilade", "--help"], ["bot.py"]])
def test_a_users_file_that_hides_our_package_is_named(tmp_path, name, start):
    (tmp_path / f"{name}.py").write_text("raise SystemExit('It was run.')")
    (tmp_path / "bot.py").write_text("import defilade\ndefilade.Bot")
    environment = {k: v for k, v in os.environ.items() if k != "PYTHONSAFEPATH"}
    done = subprocess.run(
        [sys.executable, *start], cwd=tmp_path, env=environment, capture_output=True, text=True
    )
    assert f"{name}.py hides Defilade's own package `{name}`. Rename it." in done.stderr
    assert start == ["bot.py"] or (done.returncode, "Traceback" in done.stderr) == (2, False)


def test_nothing_relies_on_what_windows_lacks():
    posix = re.compile(
        r"\bfork\b|signal\.SIG(?!INT|_IGN)|import (fcntl|resource)\b|bind\(.ipc:|zmq\.asyncio"
    )
    files = [file for package in PACKAGES for file in (ROOT / package).rglob("*.py")]
    assert len(files) > 100
    assert [file.name for file in files if posix.search(file.read_text(encoding="utf-8"))] == []
