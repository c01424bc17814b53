import os
import subprocess
import sys

from planner import compiled
from planner.search import routing


def test_kernels_run_where_no_cache_can_be_written(tmp_path):
    (tmp_path / "file").write_text("")
    environment = os.environ | {"DEFILADE_CACHE": str(tmp_path / "file" / "cache")}
    program = "from planner.compiled import pin; print(type(pin((1, 2))).__name__)"
    done = subprocess.run([sys.executable, "-c", program], env=environment, capture_output=True)
    assert done.stdout.strip() == b"Pinned"


def test_cache_key_covers_the_files_that_a_kernel_imports():
    imported = compiled._our_imports(compiled.Path(routing.__file__))
    assert {"astar.py", "game.py", "static_costs.py"} <= {file.name for file in imported}
