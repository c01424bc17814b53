import re
import subprocess
import sys

import defilade
from tests.support import ROOT

PACKAGES = ("planner", "bridge", "offline_analysis", "arena", "experiments", "defilade")


def test_users_files_may_have_the_names_of_our_folders(tmp_path):
    for name in ("planner.py", "arena.py", "experiments/__init__.py", "configs/__init__.py"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("MINE = True")
    script = (
        "import defilade, planner, arena, experiments, configs\n"
        "defilade.match('DM-Cloisters', pairs=1, minutes=0.01, workers=1)\n"
        "assert planner.MINE and arena.MINE and experiments.MINE and configs.MINE"
    )
    (tmp_path / "study.py").write_text(script)
    assert subprocess.run([sys.executable, "study.py"], cwd=tmp_path).returncode == 0


def test_the_jars_have_the_version_of_the_package():
    poms = [
        path
        for path in (ROOT / "bridge" / "pogamut").rglob("pom.xml")
        if "target" not in path.parts
    ]
    versions = {re.search("<version>(.*?)</version>", pom.read_text())[1] for pom in poms}
    assert versions == {defilade.__version__}


def test_nothing_relies_on_what_windows_lacks():
    posix = re.compile(
        r"\bfork\b|signal\.SIG(?!INT|TERM|_IGN)|import (fcntl|resource)\b|bind\(.ipc:|zmq\.asyncio"
    )
    files = [file for package in PACKAGES for file in (ROOT / package).rglob("*.py")]
    assert len(files) > 100
    found = [file.name for file in files if posix.search(file.read_text(encoding="utf-8"))]
    assert found == ["supervisor.py"]  # It has a branch for each system.
