"""Says which Defilade this is, and which version of each library that it computes with."""

import hashlib
import sys
from importlib import metadata

from planner.costs.local_imports import OUR_PACKAGES, ROOT


def digest_of_source() -> str:
    """Maps and profiles are the only data that decide a match, and its key holds them whole."""
    names = sorted(
        file.relative_to(ROOT).as_posix()
        for package in OUR_PACKAGES
        for file in (ROOT / package).rglob("*.py")
    )
    texts = (name.encode() + (ROOT / name).read_bytes().replace(b"\r\n", b"\n") for name in names)
    return hashlib.sha256(b"\0".join(texts)).hexdigest()[:16]


# Read now, since the files may be upgraded while this process still runs their old code.
SOURCE_DIGEST = digest_of_source()
PLATFORM = (sys.version_info[:2], *map(metadata.version, ("numba", "numpy", "scipy")))
"""The versions of what Defilade computes with."""
