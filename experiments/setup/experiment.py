"""An experiment's settings, from Python, the command line or a TOML file."""

from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from defilade.arena.rules.modes import Mode
from defilade.base.errors import DefiladeError, unknown
from defilade.base.files import parse_toml, read_text
from defilade.base.limits import check_amount, check_count
from defilade.experiments import limits
from defilade.experiments.setup.guards import Guards
from defilade.experiments.user_code.bot_command import CommandInFile

_TEXT_IN_A_FILE = {"maps": list[str]} | dict.fromkeys(("a", "b", "a_bot", "b_bot", "plugin"), str)
"""From Python, these may be objects instead."""
_COMMANDS = ("a_command", "b_command")


class Experiment(Struct, frozen=True):
    maps: list[Any] = []
    a: Any = None
    b: Any = None
    mode: Mode = Mode.TEAM
    pairs: int | None = None
    """For each map. With `sprt`, the most."""
    seed: int = 0
    skill: float = 4.0
    minutes: float = 5.0
    sprt: bool = False
    sprt_score: float = 0.55
    min_pairs: int = 10
    """For each map."""
    ablate: bool = False
    plugin: Any = None
    a_bot: Any = None
    b_bot: Any = None
    set: dict[str, Any] = {}
    """Values for A by name, and for B where the name begins with `b.`."""
    events: bool = False
    think_seconds: float = 20.0
    a_command: Any = None
    b_command: Any = None
    lock_step: bool = True
    guards: Guards = Guards.KNOWN

    @property
    def has_commands(self) -> bool:
        return (self.a_command, self.b_command) != (None, None)

    @property
    def most_pairs(self) -> int:
        """The most pairs that are played on each map.

        A sequential test needs some 200 pairs to find that there is no difference.
        """
        return (500 if self.sprt else 20) if self.pairs is None else self.pairs

    def check(self) -> None:
        if not self.maps:
            raise DefiladeError("bad_value", "An experiment needs at least one map.")
        check_amount("minutes", self.minutes, limits.MATCH_MINUTES)
        check_count(self.most_pairs * len(self.maps), limits.PAIRS, "pairs")
        for is_right, rule in (
            (min(self.most_pairs, self.min_pairs) >= 1, "`pairs` and `min_pairs` start at 1"),
            (self.minutes > 0, "`minutes` must be above 0"),
            (self.think_seconds > 0, "`think_seconds` must be above 0"),
            (0 < self.skill <= 7, "`skill` must be above 0 and at most 7"),
            (0.5 < self.sprt_score < 1, "`sprt_score` must be between 0.5 and 1"),
            (
                not self.sprt or self.min_pairs <= self.most_pairs,
                "`min_pairs` cannot exceed `pairs`",
            ),
            (not (self.sprt and self.ablate), "`ablate` needs a fixed number of pairs, not `sprt`"),
            (None in (self.a_bot, self.a_command), "Give `a_bot` or `a_command`, not both"),
            (None in (self.b_bot, self.b_command), "Give `b_bot` or `b_command`, not both"),
            (
                self.guards is Guards.KNOWN or self.mode is Mode.EXTRACTION,
                "`guards` is for extraction",
            ),
            (self.lock_step or self.has_commands, "`lock_step` is for matches with a command"),
            (
                not (self.has_commands and self.mode is Mode.EXTRACTION),
                "An outside bot cannot be told of exits, so a command cannot play extraction",
            ),
        ):
            if not is_right:
                raise DefiladeError("bad_value", f"{rule}.")


def read_experiment(path: Path) -> Experiment:
    text = read_text(path)
    try:
        experiment = parse_experiment(text)
    except DefiladeError as error:
        raise DefiladeError(error.code, f"{path}: {error}") from error

    def beside(name: str) -> str:
        """The path of a file that an experiment's file names.

        A file's name is relative to the experiment's, in either system's spelling.
        """
        return str(path.parent / name.replace("\\", "/")) if Path(name).suffix else name

    named = {key: getattr(experiment, key) for key in _TEXT_IN_A_FILE}
    commands = {key: getattr(experiment, key) for key in _COMMANDS}
    return msgspec.structs.replace(
        experiment,
        **{key: CommandInFile(words, path.parent) for key, words in commands.items() if words},
        maps=[beside(name) for name in experiment.maps],
        **{key: beside(name) for key, name in named.items() if isinstance(name, str)},
    )


def parse_experiment(text: str) -> Experiment:
    table: dict[str, Any] = parse_toml(text, "bad_experiment")
    if (version := table.pop("format", 1)) != 1:
        message = (
            f"The experiment has format {version!r:.20}, and this Defilade reads the number 1."
        )
        raise DefiladeError("unsupported_version", message)
    for key, value in table.items():
        if key not in Experiment.__struct_fields__:
            raise unknown("key", key, Experiment.__struct_fields__)
        try:
            msgspec.convert(value, _TEXT_IN_A_FILE.get(key, Any))
        except msgspec.ValidationError as error:
            raise DefiladeError("bad_experiment", f"In `{key}`: {error}.") from error
    if isinstance(values := table.get("set"), dict):
        table["set"] = _with_dotted_names(values)
    return experiment_from(table)


def experiment_from(settings: dict[str, Any]) -> Experiment:
    """The experiment with these settings. One of the wrong type is refused."""
    if isinstance(mode := settings.get("mode"), str):
        if mode.lower() not in list(Mode):
            raise unknown("mode", mode, Mode)
        settings = settings | {"mode": mode.lower()}
    try:
        return msgspec.convert(settings, Experiment)
    except msgspec.ValidationError as error:
        raise DefiladeError("bad_experiment", f"{error}.") from error


def _with_dotted_names(table: dict[str, Any]) -> dict[str, Any]:
    """Undoes the nested tables that TOML makes of a name such as `pickups.armor`."""
    flat, waiting = {}, list(table.items())
    while waiting:
        name, value = waiting.pop(0)
        if isinstance(value, dict):
            waiting[:0] = ((f"{name}.{inner}", each) for inner, each in value.items())
        else:
            flat[name] = value
    return flat
