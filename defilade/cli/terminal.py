"""Results go to standard output. Progress and logs go to standard error."""

import json
import logging
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import timedelta

import msgspec
from rich import progress as bars
from rich.console import Console

from defilade.base.progress import Progress

_LOG_SECONDS = 5.0


class _StandardError(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        prefix = "Warning: " if record.levelno >= logging.WARNING else ""
        print(prefix + self.format(record), file=sys.stderr)


def log_to_terminal() -> None:
    logger = logging.getLogger("defilade")
    logger.handlers = [_StandardError()]
    logger.setLevel(logging.INFO)


def print_json(value: object) -> None:
    # msgspec makes an infinity null, and json writes ASCII, which survives any code page.
    print(json.dumps(msgspec.json.decode(msgspec.json.encode(value))))


def print_table(rows: Sequence[Sequence[object]], align: str) -> None:
    """Prints the rows in columns. `align` has `<` or `>` for each column."""
    widths = [max(len(str(cell)) for cell in column) for column in zip(*rows, strict=True)]
    for row in rows:
        cells = zip(row, align, widths, strict=True)
        print("  ".join(f"{cell!s:{side}{width}}" for cell, side, width in cells).rstrip())


@contextmanager
def showing_progress() -> Iterator[Progress]:
    """Yields a `Progress` that shows bars on a terminal, or a line every few seconds in a log."""
    console = Console(stderr=True)
    columns = (
        bars.SpinnerColumn("line"),
        bars.TextColumn("{task.description}", markup=False),
        bars.BarColumn(),
        bars.TaskProgressColumn(),
        bars.TimeRemainingColumn(elapsed_when_finished=True),
    )
    display = bars.Progress(*columns, console=console, disable=not console.is_terminal)
    tasks: dict[str, bars.TaskID] = {}
    logged_at = 0.0

    def report(stage: str, done: float, total: float) -> None:
        nonlocal logged_at
        if is_new := stage not in tasks:
            tasks[stage] = display.add_task(stage, total=total)
        display.update(tasks[stage], completed=done, total=total)
        now = console.get_time()
        if not console.is_terminal and done < total and (is_new or now > logged_at + _LOG_SECONDS):
            logged_at = now
            left = display.tasks[tasks[stage]].time_remaining
            status = f" {done / total:.0%}, {timedelta(seconds=round(left))} left" if left else ""
            print(f"{stage}...{status}", file=sys.stderr)

    if console.is_terminal:
        with display:
            yield report
    else:
        yield report
