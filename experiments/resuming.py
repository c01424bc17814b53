"""Opens a run's folder: to go on with the run that is there, or to move that one aside."""

import logging
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from defilade.base.output.run_folder import JOURNAL, RunFolder
from defilade.experiments.schedule.journal import (
    Heading,
    Journal,
    Results,
    journal_bytes,
    read_heading,
    read_results,
)
from defilade.experiments.schedule.results import Result

TABLE, EVENTS, REPORT = "matches.csv", "events.csv", "report.html"

_log = logging.getLogger("defilade")


class RunRequest(NamedTuple):
    """Where the user wants a run kept."""

    folder: Path | None
    heading: Heading
    resume: bool = False


class RunPlan(NamedTuple):
    identity: str
    """A digest of its settings, but for those that only add to it."""
    files: Sequence[str]
    has_users_code: bool
    keys: Collection[str] | None = None
    """The keys of its matches, if they are known beforehand."""


class Run(NamedTuple):
    journal: Results
    folder: RunFolder | None
    heading: Heading
    """This command's heading. The journal has the heading of the command that began the run."""


@contextmanager
def open_run(request: RunRequest, plan: RunPlan) -> Iterator[Run]:
    heading = replace(request.heading, run=plan.identity)
    if request.folder is None:
        yield Run(Results(heading), None, heading)
        return
    with RunFolder(request.folder) as folder:
        spare = _make_room(folder, plan, can_reuse=request.resume or not plan.has_users_code)
        with Journal(folder.path / JOURNAL, heading) as journal:
            journal.spare = spare
            try:
                yield Run(journal, folder, heading)
            except BaseException:
                if any(result.sides for result in journal.results.values()):
                    how = "run the same command again" + " with --resume" * plan.has_users_code
                    _log.warning("Finished matches are kept. To go on, %s.", how)
                raise


def _make_room(folder: RunFolder, plan: RunPlan, *, can_reuse: bool) -> dict[str, Result]:
    """Moves aside any other run. Returns its results if this run may reuse them."""
    path = folder.path / JOURNAL
    if not (data := journal_bytes(path)):
        folder.check(plan.files)
        if folder.names:  # Their journal has been deleted.
            path.touch()
            _log.warning("The earlier run in that folder is now in %s.", folder.move_aside())
        return {}
    earlier, results = read_heading(data, path), read_results(data, path)
    if not (earlier.run or folder.names):
        _adopt_unlisted_files(folder, results)
    folder.check(plan.files)
    is_same = earlier.run == plan.identity and _only_adds_to(folder, plan, results)
    if is_same and can_reuse:
        return {}
    aside = folder.move_aside()
    _log.warning("The earlier run in that folder is now in %s.", aside)
    if is_same:
        advice = "To go on with that run, give its folder and --resume."
        _log.warning("Your code may have changed, so all is played afresh. %s", advice)
    return results if can_reuse else {}


def _only_adds_to(folder: RunFolder, plan: RunPlan, results: dict[str, Result]) -> bool:
    """Returns whether the run's files will show all that they showed, and all be up to date."""
    if plan.keys is None:
        return True
    leaves_events_behind = EVENTS in folder.names and EVENTS not in plan.files
    keys = set(plan.keys)
    return results.keys() == keys if leaves_events_behind else results.keys() <= keys


def _adopt_unlisted_files(folder: RunFolder, results: dict[str, Result]) -> None:
    """Lists the files of a run of Defilade 0.1.0, which kept no list, as its journal shows them."""
    names, played = [TABLE, REPORT], results.values()
    if any(result.events is not None for result in played):
        names.append(EVENTS)
    if any(result.candidate for result in played):
        names += ["candidates.csv", "learning-curve.png"]
    names += (f"{kind}.{form}" for kind in ("sweep", "round-robin") for form in ("csv", "png"))
    replays = (folder.path / "replays").glob("*.html")
    own_replays = (path for path in replays if path.stem.rpartition("-")[2] in results)
    for path in (*(folder.path / name for name in names), *own_replays):
        if path.is_file():
            folder.adopt(path)
