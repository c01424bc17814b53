import os
import re
import subprocess
import sys
import tomllib

import pytest
from packaging.requirements import Requirement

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
    found = [file.name for file in files if posix.search(file.read_text(encoding="utf-8"))]
    assert found == ["tether.py"]  # It has a branch for each system.


# What `sys.platform` and `platform.machine()` give, and whether PyPI has a wheel of embreex 4.4.
@pytest.mark.parametrize(
    ("system", "machine", "has_wheel"),
    [
        ("win32", "AMD64", True),
        ("win32", "ARM64", False),
        ("win32", "x86", False),
        ("darwin", "x86_64", True),
        ("darwin", "arm64", True),
        ("linux", "x86_64", True),
        ("linux", "aarch64", False),
        ("linux", "armv7l", False),
        ("freebsd14", "arm64", False),
    ],
)
def test_embree_is_asked_for_only_where_it_has_a_wheel(system, machine, has_wheel):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    (embree,) = (r for r in map(Requirement, project["dependencies"]) if r.name == "embreex")
    environment = {"sys_platform": system, "platform_machine": machine}
    assert embree.marker.evaluate(environment) == has_wheel
