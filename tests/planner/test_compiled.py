import os
import subprocess
import sys

from planner import compiled
from planner.search import routing


def test_kernels_run_where_no_cache_can_be_written(tmp_path):
    (tmp_path / "file").write_text("")
    environment = os.environ | {"DEFILADE_CACHE": str(tmp_path / "file" / "cache")}
    program = """
import numpy
from planner.maps.box_tree import build_tree
print(len(build_tree(numpy.ones((9, 3, 3), "f4")).triangles))"""
    done = subprocess.run([sys.executable, "-c", program], env=environment, capture_output=True)
    assert done.stdout.strip() == b"9"


def test_cache_key_covers_the_files_that_a_kernel_imports():
    imported = compiled._our_imports(compiled.Path(routing.__file__))
    assert {"legs.py", "pinning.py", "weighting.py"} <= {file.name for file in imported}
