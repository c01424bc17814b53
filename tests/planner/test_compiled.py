from pathlib import Path

from planner import pipeline
from planner.compiled.cache import files_imported_by


def test_cache_key_covers_the_files_that_a_kernel_imports():
    imported = {file.name for file in files_imported_by(Path(pipeline.__file__))}
    assert {"legs.py", "pinning.py", "situational_terms.py", "settings.py"} <= imported
