"""Short names for content, by which files, matches and runs are told apart."""

import hashlib
from pathlib import Path


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]


def digest_of_facts(*facts: object) -> str:
    """Returns a digest of the facts' `repr`, which must be the same in every process."""
    return digest(ascii(facts).encode())


def digest_of_file(path: Path) -> str:
    """Returns "" for a link, a folder or anything else that no command makes."""
    if path.is_symlink() or not path.is_file():
        return ""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:16]
