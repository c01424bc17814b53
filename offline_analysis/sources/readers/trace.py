"""One player's movement: rows that begin `t x y z`."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from defilade.base.arrays import Doubles
from defilade.base.errors import DefiladeError
from defilade.offline_analysis.sources.readers.lines import numbered_lines
from defilade.planner import limits

_NUMBER = re.compile(r"[-+]?(\d++[.,]?\d*+|[.,]\d++)([eE][-+]?\d++)?", re.ASCII)
_COMMENT = re.compile(r"\s*#(?![A-Z/0]+[!?]?[,;\t])")  # A spreadsheet's #N/A is not a comment.
_HEADERS = (("t", "time", "seconds", "timestamp"), ("x",), ("y",), ("z",))
_BLANK = ' \t,;|"'
_MOST_TITLE_LINES = 50


@dataclass
class _Layout:
    """Which cells hold t, x, y and z, and the shape that a row must have for that to be true.

    A number that is split, as `1,200` is, or left out would move the others to the wrong columns.
    A last cell that is empty, absent or a note of many words moves nothing.
    """

    columns: list[int]
    widths: set[int]
    """The cell counts with which a row is accepted without a closer look."""
    numbers_end: int | None = None
    """Where the numbers ended in the first row."""

    @classmethod
    def of_header(cls, cells: list[str], columns: list[int]) -> Self:
        widths = {len(cells), _filled_width(cells)}
        # A name of two words, such as `game time`, may have been split in two.
        if max(columns) == 3:
            widths.add(_filled_width(cells) - 1)
        return cls(columns, widths)

    def admit(self, cells: list[str]) -> bool:
        """Returns whether the row has the shape. The first row is the model for the rest."""
        end = max(self.columns) + 1
        if len(cells) < end or not all(_NUMBER.fullmatch(cells[index]) for index in self.columns):
            return False
        if self.numbers_end is not None and len(cells) in self.widths:
            return True
        while end < len(cells) and _NUMBER.fullmatch(cells[end]):
            end += 1
        if self.numbers_end is not None:
            return end == self.numbers_end
        if not self.widths & {len(cells), _filled_width(cells), end}:
            return False
        self.numbers_end = end
        if len(cells) not in self.widths:
            self.widths = {len(cells)}
        return True


def looks_like_trace(text: str) -> bool:
    lines = [line for line in text[:20_000].split("\n") if line.strip()][: _MOST_TITLE_LINES + 2]
    return sum(_looks_like_a_row(_cells(line)) for line in lines) >= 2


def read_trace(path: Path) -> Doubles:
    """Returns rows of t, x, y and z. A header may give those columns in any order."""
    rows: list[list[float]] = []
    layout: _Layout | None = None
    lines = numbered_lines(path)
    for number, line in lines:
        if not line.strip(_BLANK) or _COMMENT.match(line):
            continue
        cells = _cells(line)
        if named := _named_columns(cells):
            layout = _Layout.of_header(cells, named)
        elif layout or _looks_like_a_row(cells):
            layout = layout or _Layout([0, 1, 2, 3], {len(cells)})
            if not layout.admit(cells):
                hint = " Is the file cut short?" if not next(lines, None) else ""
                expected = f"{max(layout.widths)} columns with t, x, y and z"
                fault = f"expected {expected}, not {line.strip()!r:.60}."
                raise DefiladeError("bad_trace", f"{path}, line {number}: {fault}{hint}")
            rows.append([float(cells[column].replace(",", ".")) for column in layout.columns])
    if len(rows) < 2:
        raise DefiladeError("bad_trace", f"{path} has no rows that begin with t, x, y and z.")
    trace = np.array(rows)
    if not ((np.abs(trace[:, 1:]) < limits.COORDINATE).all() and np.isfinite(trace).all()):
        raise DefiladeError("bad_trace", f"{path} has an impossible time or position.")
    return trace


def _cells(line: str) -> list[str]:
    """Returns a line's cells, the empty ones too.

    A comma is a decimal mark only where something else separates the cells. A separator counts only
    if it makes four cells, since a note may hold any of the others.
    """
    line = line.strip(" ").replace('"', "").replace("\u2212", "-")
    for separator in ";\t|":
        if line.count(separator) >= 3:
            return [cell.strip() for cell in line.split(separator)]
    if line.count(",") >= 3 and (
        ", " in line or " ," in line or not _NUMBER.fullmatch(line.split()[0])
    ):
        return [cell.strip() for cell in line.split(",")]
    return line.split()


def _filled_width(cells: list[str]) -> int:
    """Returns how many cells there are up to the last that is not empty."""
    return max((index + 1 for index, cell in enumerate(cells) if cell), default=0)


def _looks_like_a_row(cells: list[str]) -> bool:
    """Returns whether the line is numeric enough to be a row, even a bad row, and not a title."""
    is_number = [bool(_NUMBER.fullmatch(cell)) for cell in cells[: _filled_width(cells)]]
    return len(is_number) >= 4 and (all(is_number[:4]) or 2 * sum(is_number) > len(is_number))


def _named_columns(cells: list[str]) -> list[int] | None:
    if all(map(_NUMBER.fullmatch, cells[:2])):
        return None
    names = [re.split(r"[ (\[]", cell.lower())[0] for cell in cells]
    found = [next((i for i, name in enumerate(names) if name in ok), -1) for ok in _HEADERS]
    return found if min(found) >= 0 else None
