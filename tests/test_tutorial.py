"""The tutorial's code, run as its reader would, on shorter matches."""

import re
import subprocess
import sys

from tests.support import ROOT

PAGE = (ROOT / "docs" / "tutorial.md").read_text(encoding="utf-8")
FIRST, BOT, *LATER = re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL)


def test_its_bot_is_the_example():
    assert BOT in (ROOT / "examples" / "flag_runner.py").read_text(encoding="utf-8")


def test_it_goes_from_nothing_to_a_report_and_two_plots(tmp_path):
    study = "\n".join([FIRST, *LATER]).replace('"pairs": 10', '"pairs": 1, "minutes": 0.5')
    (tmp_path / "study.py").write_text(study, encoding="utf-8")
    (tmp_path / "flag_runner.py").write_text(BOT, encoding="utf-8")
    for name in ("planner.py", "arena.py", "experiments/__init__.py", "configs/__init__.py"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("raise SystemExit('It hid a part of Defilade.')")
    done = subprocess.run(
        [sys.executable, "study.py"], cwd=tmp_path, capture_output=True, text=True, check=False
    )
    assert done.returncode == 0, done.stderr
    assert "crashed" not in done.stderr
    assert all(name in done.stdout for name in ("Naive", "FlagRunner", "reference", "hurt"))
    for name in ("study/report.html", "hurt.png", "line_of_fire.png"):
        assert (tmp_path / name).stat().st_size > 5_000
