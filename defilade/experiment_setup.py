"""Sorts and checks the arguments that every kind of experiment takes."""

import inspect
import logging
import sys
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
import typer

from defilade.base.errors import DefiladeError, unknown, wrong_type
from defilade.base.files import checked_path
from defilade.base.progress import Progress, silent
from defilade.cli.terminal import showing_progress
from defilade.experiments.replays import Replays
from defilade.experiments.run import Run, RunRequest, open_run
from defilade.experiments.running import plan_of, play_into
from defilade.experiments.schedule.journal import FORMAT_VERSION, Heading
from defilade.experiments.schedule.series import Series
from defilade.experiments.schedule.workers import Player
from defilade.experiments.setup.experiment import Experiment, experiment_from
from defilade.experiments.setup.series_setup import rules_of
from defilade.experiments.setup.venue import Venue
from defilade.plugins.plugin_import import is_being_imported
from defilade.provenance import origin

_OWN_OPTIONS = ("terms", "out", "replay", "progress", "resume")
_OPTIONS = (*Experiment.__struct_fields__, *Venue.__struct_fields__, *_OWN_OPTIONS)


Call = tuple[Callable[..., object], Mapping[str, Any]]
"""A public function, and its parameters as `locals()` gives them."""


class Setup:
    def __init__(
        self, call: Call, options: Mapping[str, Any], refused: Collection[str] = (), **own: Any
    ) -> None:
        """`refused` are the options that this kind of experiment lacks. `own` are not checked."""
        if is_being_imported():  # Each worker would load that file too, and start more workers.
            message = 'A file of bots must keep its experiments under `if __name__ == "__main__":`.'
            raise DefiladeError("bad_plugin", message)
        allowed = [name for name in _OPTIONS if name not in refused]
        for name in options.keys() - allowed:
            raise unknown("option", name, allowed)
        given = {name: plain(v) for name, v in {**options, **own}.items() if v is not None}
        given["maps"] = listed(given.get("maps", ()))
        if isinstance(values := given.get("set"), Mapping):
            given["set"] = {name: plain(value) for name, value in values.items()}
        self.experiment = experiment_from(given)
        try:
            self._venue = msgspec.convert(given, Venue)
        except msgspec.ValidationError as error:
            raise DefiladeError("bad_value", f"{error}.") from error
        self.rules = rules_of(self.experiment, given.get("terms", ()), self._venue)
        folder = checked_path(given["out"], "`out`") if "out" in given else None
        heading = Heading(FORMAT_VERSION, seed=self.experiment.seed, **origin(*_as_given(call)))
        self.request = RunRequest(folder, heading, bool(given.get("resume")))
        self._replay = given.get("replay")
        self._shows_progress = given.get("progress", True)

    @contextmanager
    def playing(self) -> Iterator[tuple[Player, Progress]]:
        """Starts the workers and the display of progress."""
        display = showing_progress() if self._shows_progress else nullcontext(silent)
        with self._venue.open(self._confirm) as player, display as progress:
            yield player, progress

    @contextmanager
    def played(
        self, every_series: Sequence[Series], files: Sequence[str]
    ) -> Iterator[tuple[Run, dict[int, Path]]]:
        """Plays the series, and yields the run and its replays while `files` are written."""
        if self.request.resume and self.request.folder is None:
            raise DefiladeError("bad_value", "`resume` needs `out`, the folder of the run.")
        replays = Replays(every_series, self._replay, has_folder=self.request.folder is not None)
        with open_run(self.request, plan_of(every_series, files)) as run:
            with self.playing() as (player, progress):
                paths = play_into(run, every_series, replays, player, progress)
            yield run, paths

    def _confirm(self, change: str) -> None:
        logging.getLogger("defilade").warning("%s", change)
        if not (self._venue.yes or (sys.stdin.isatty() and typer.confirm("Go on?", err=True))):
            raise DefiladeError("not_confirmed", "It was not changed. Give --yes to allow that.")


def _as_given(call: Call) -> tuple[str, dict[str, Any]]:
    """Returns the function's name, and those of its arguments that are not the defaults."""
    function, values = call
    given: dict[str, Any] = {}
    for name, parameter in inspect.signature(function).parameters.items():
        if parameter.kind is parameter.VAR_KEYWORD:
            given |= values[name]
        elif values[name] is not parameter.default:
            given[name] = values[name]
    return function.__name__, given


def listed(given: Any) -> list[Any]:
    """The items of an argument that may also be one item alone."""
    return list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]


def plain(value: Any) -> Any:
    """Python's own number for one of numpy's, and anything else as it is."""
    return value.item() if isinstance(value, np.generic) else value


def whole_number(name: str, value: Any) -> int:
    if type(number := plain(value)) is not int or number < 1:
        raise wrong_type(f"`{name}`", "a whole number from 1 up", value)
    return number
