"""Says which Defilade this is, and which version of each library that it computes with."""

import sys
from importlib import metadata

from defilade.base.output.digests import digest
from defilade.base.source_files import own_folders


def digest_of_source() -> str:
    """Returns a digest of our Python files. A match's key covers its map and profiles."""
    # A set, since a checkout's links may lead to a file a second time.
    files = {file.resolve() for folder in own_folders() for file in folder.rglob("*.py")}
    texts = sorted(file.read_bytes().replace(b"\r\n", b"\n") for file in files)
    return digest(b"\0".join(texts))


# Read now, since the files may be upgraded while this process still runs their old code.
SOURCE_DIGEST = digest_of_source()
PLATFORM = (sys.version_info[:2], *map(metadata.version, ("numba", "numpy", "scipy")))
"""The versions of what Defilade computes with."""
