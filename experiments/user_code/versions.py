"""Says which Defilade this is, and which version of each library."""

import hashlib
import sys
from collections.abc import Mapping
from functools import cache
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


@cache
def library_version(package: str) -> list[str]:
    """The versions of the distributions that provide a top-level name."""
    if package in sys.stdlib_module_names or package in OUR_PACKAGES:
        return []
    return sorted(map(metadata.version, _distributions().get(package, ())))


@cache
def _distributions() -> Mapping[str, list[str]]:
    return metadata.packages_distributions()
