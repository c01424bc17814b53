"""One player's movement: rows that begin `t x y z`."""

import re
from pathlib import Path

import numpy as np

from offline_analysis.readers.lines import numbered_lines
from planner import limits
from planner.arrays import Doubles
from planner.errors import DefiladeError

_NUMBER = re.compile(r"[-+]?(\d++[.,]?\d*+|[.,]\d++)([eE][-+]?\d++)?", re.ASCII)
_COMMENT = re.compile(r"\s*#(?![A-Z/0]+[!?]?[,;\t])")  # Unlike a spreadsheet's #N/A.
_HEADERS = (("t", "time", "seconds", "timestamp"), ("x",), ("y",), ("z",))
_MOST_TITLE_LINES = 50


def looks_like_trace(text: str) -> bool:
    lines = [line for line in text[:20_000].split("\n") if line.strip()][: _MOST_TITLE_LINES + 2]
    return sum(_is_mostly_numbers(_cells(line)) for line in lines) >= 2


def read_trace(path: Path) -> Doubles:
    """Rows of t, x, y and z. A header that names those columns may put them in any order."""
    rows: list[list[float]] = []
    columns, width = [0, 1, 2, 3], 0
    lines = numbered_lines(path)
    for number, line in lines:
        cells = _cells(line)
        if not any(cells) or _COMMENT.match(line):
            continue
        if named := _named_columns(cells):
            columns, width = named, len(cells)
        elif width or _is_mostly_numbers(cells):
            width = width or len(cells)
            if len(cells) != width or not _is_data(cells, columns):
                hint = " Is the file cut short?" if not next(lines, None) else ""
                fault = f"expected {width} columns with t, x, y and z, not {line.strip()!r:.60}."
                raise DefiladeError("bad_trace", f"{path}, line {number}: {fault}{hint}")
            rows.append([float(cells[column].replace(",", ".")) for column in columns])
    if len(rows) < 2:
        raise DefiladeError("bad_trace", f"{path} has no rows that begin with t, x, y and z.")
    trace = np.array(rows)
    if not ((np.abs(trace[:, 1:]) < limits.COORDINATE).all() and np.isfinite(trace).all()):
        raise DefiladeError("bad_trace", f"{path} has an impossible time or position.")
    return trace


def _cells(line: str) -> list[str]:
    """A comma is a decimal mark only where something else parts the cells."""
    line = line.strip(" ").replace('"', "").replace("\u2212", "-")
    for separator in ";\t|":
        if separator in line:
            return [cell.strip() for cell in line.rstrip(separator).split(separator)]
    if "," in line and (", " in line or " ," in line or not _NUMBER.fullmatch(line.split()[0])):
        return [cell.strip() for cell in line.rstrip(",").split(",")]
    return line.split()


def _is_mostly_numbers(cells: list[str]) -> bool:
    """Such a line is a row, if perhaps a bad one, and not a title."""
    return len(cells) >= 4 and 2 * sum(bool(_NUMBER.fullmatch(cell)) for cell in cells) > len(cells)


def _is_data(cells: list[str], columns: list[int]) -> bool:
    return len(cells) > max(columns) and all(_NUMBER.fullmatch(cells[index]) for index in columns)


def _named_columns(cells: list[str]) -> list[int] | None:
    if all(map(_NUMBER.fullmatch, cells[:2])):
        return None
    names = [re.split(r"[ (\[]", cell.lower())[0] for cell in cells]
    found = [next((i for i, name in enumerate(names) if name in ok), -1) for ok in _HEADERS]
    return found if min(found) >= 0 else None
