"""A text file's lines, within the limits."""

import re
from collections.abc import Iterator
from pathlib import Path

from defilade.base.files import read_text
from defilade.base.limits import LINE_BYTES, check_count
from defilade.offline_analysis import limits


def numbered_lines(path: Path, text: str | None = None) -> Iterator[tuple[int, str]]:
    """Yields each line that is not blank, with its number. `text` saves reading the file again."""
    text = read_text(path) if text is None else text
    check_count(text.count("\n"), limits.LINES, f"lines in {path}")
    for number, found in enumerate(re.finditer("^.*", text, re.MULTILINE), start=1):
        if len(line := found[0]) > LINE_BYTES:
            check_count(len(line), LINE_BYTES, f"characters in line {number} of {path}")
        if line.strip():
            yield number, line
