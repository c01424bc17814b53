"""Every option of an experiment, declared once.

A field here becomes a keyword of the Python functions, an option of the commands, and a key of an
experiment's file. A field of `MatchOptions` also reaches each match, as `spec.rules.NAME`.
"""

# ruff: noqa: RUF009
# `option` and `local` return dataclass fields, and no shared default.

from collections.abc import Iterable, Mapping
from dataclasses import Field, dataclass, field, fields
from enum import StrEnum
from typing import Any, NamedTuple

import msgspec

from defilade.arena.rules.modes import Mode
from defilade.base.errors import DefiladeError, unknown
from defilade.base.limits import check_amount, check_count
from defilade.experiments import limits

MATCH, TUNE = ("match",), ("tune",)
A_AND_B = ("match", "sweep")
WITH_SIDES = (*A_AND_B, *TUNE)
COMPARISONS = (*A_AND_B, "round_robin")
USUAL_TEAM_SIZE = 3


class Guards(StrEnum):
    """Whether a runner or an attacker is told where each guard was last known to be."""

    KNOWN = "known"
    UNKNOWN = "unknown"


class Usage(NamedTuple):
    """Where an option may be given, and how the command line shows it."""

    help: str | None
    """None for an option that only Python can give."""
    metavar: str | None = None
    studies: tuple[str, ...] = (*COMPARISONS, *TUNE)
    flag: str | None = None
    """By default the flag is made from the field's name."""
    in_file: bool = True
    changes_results: bool = True
    """For a field of `MatchOptions`: whether another value makes it another match."""


def option(default: Any, help: str | None, metavar: str | None = None, **usage: Any) -> Any:
    return field(default_factory=lambda: default, metadata={Usage: Usage(help, metavar, **usage)})


def local(default: Any, help: str | None, metavar: str | None = None, **usage: Any) -> Any:
    """Returns the field of an option that belongs to one machine or run, and so to no file."""
    return option(default, help, metavar, in_file=False, **usage)


@dataclass(frozen=True, eq=False)
class MatchOptions:
    mode: Mode = option(Mode.TEAM, "The kind of match.")
    skill: float = option(4.0, "The bots' skill: above 0, and at most 7.")
    minutes: float = option(5.0, "The length of a match.")
    guards: Guards = option(Guards.KNOWN, "In extraction and assault, whether bots know of them.")
    roaming: int = option(0, "In extraction, the guards that roam the whole map.", "N")
    plugin: Any = option(None, "Your own terms and profiles.", "FILE.py", changes_results=False)
    terms: Any = local((), None, changes_results=False)
    events: bool = option(False, "List kills, damage, pickups and flags.", changes_results=False)
    think_seconds: float = option(20.0, "The limit on a bot's turn.", changes_results=False)
    lock_step: bool = option(True, "Wait for outside bots' answers.", studies=WITH_SIDES)
    server: str | None = local(None, "Play on this server.", "HOST[:PORT]", studies=COMPARISONS)
    game_speed: float = local(1.0, "On a server, or without lock-step.")
    opponent_skill: float | None = option(
        None, "The opponent's own skill, or the defenders'.", "N", studies=WITH_SIDES
    )
    team_size: int | None = option(None, "Players a side. By default 3, or 1 in a duel.", "N")


@dataclass(frozen=True, eq=False)
class Options(MatchOptions):
    maps: list[Any] = option([], None)
    a: Any = option(None, "A's profile. By default balanced.", "PROFILE", studies=A_AND_B)
    b: Any = option(None, "B's: shortest, or A's if the bots differ.", "PROFILE", studies=A_AND_B)
    a_bot: Any = option(
        None, "FILE.py, FILE.py:Class, reference or stock.", "BOT", studies=WITH_SIDES
    )
    b_bot: Any = option(None, "B's bot.", "BOT", studies=WITH_SIDES)
    a_command: Any = option(None, "Starts an outside bot for A.", "CMD", studies=WITH_SIDES)
    b_command: Any = option(None, "Starts an outside bot for B.", "CMD", studies=WITH_SIDES)
    a_skill: float | None = option(None, "A's own skill.", "N", studies=WITH_SIDES)
    b_skill: float | None = option(None, "B's own skill.", "N", studies=WITH_SIDES)
    opponent: Any = option(
        None, "A and B each play this side, such as stock.", "BOT[@PROFILE]", studies=WITH_SIDES
    )
    set: dict[str, Any] = option(
        {}, "Changes a number of A's, or as b.NAME of B's.", "NAME=VALUE", studies=WITH_SIDES
    )
    pairs: int | None = option(None, "Pairs on each map: 20, or 1 for each candidate of a tuning.")
    seed: int = option(0, "Chooses the matches' random numbers.")

    sprt: bool = option(False, "Stop once it is clear whether A is better.", studies=MATCH)
    sprt_score: float = option(0.55, "With --sprt, the score that counts as better.", studies=MATCH)
    min_pairs: int = option(10, "With --sprt, the fewest pairs on each map.", studies=MATCH)
    ablate: bool = option(False, "Also play A without each of its terms.", studies=MATCH)

    start: Any = local(None, "The profile to tune. By default balanced.", "PROFILE", studies=TUNE)
    against: Any = local(None, "B's profile. By default shortest.", "PROFILE", studies=TUNE)
    mixed: bool = local(False, "Candidates play the opponent and B by turns.", studies=TUNE)
    only: list[str] = local(
        [], "Numbers to tune, or weights, pickups, settings or bot.", "NAME,...", studies=TUNE
    )
    ranges: dict[str, Any] = local(
        {}, "The values to try for a number.", "NAME=LOW,HIGH", studies=TUNE, flag="--range"
    )
    budget: int = local(2400, "Matches to play before the final test.", studies=TUNE)
    test_maps: list[Any] = local(
        [], "For the final test. By default the last third.", "MAP", studies=TUNE, flag="--test-map"
    )
    test_pairs: int = local(50, "Pairs on each map of the final test.", studies=TUNE)
    output: Any = local(None, None, studies=TUNE)
    force: bool = local(False, "Replace an output file that exists.", studies=TUNE)

    out: Any = local(None, "The folder for the run's files.", "DIR")
    resume: bool = local(False, "Reuse finished matches, since your code is unchanged.")
    replay: Any = local(
        None, "first, all, lost, none, or such as 3,7.", "WHICH", studies=COMPARISONS
    )
    progress: bool = local(True, None)
    workers: int | None = local(None, "Processes. By default one for each core.")
    scheduler: str | None = local(None, "Play on this Dask cluster.", "ADDRESS")
    control_port: int | None = local(
        None, "By default the server's next port.", studies=COMPARISONS
    )
    password: str | None = local(None, "The server's password.", studies=COMPARISONS)
    yes: bool = local(False, "Let the server's saved settings be changed.", studies=COMPARISONS)

    @property
    def most_pairs(self) -> int:
        """Pairs on each map. A sequential test needs some 200 to find no difference."""
        return (500 if self.sprt else 20) if self.pairs is None else self.pairs

    def check(self) -> None:
        check_amount("minutes", self.minutes, limits.MATCH_MINUTES)
        check_count(self.most_pairs * len(self.maps), limits.PAIRS, "pairs")
        has_commands = (self.a_command, self.b_command) != (None, None)
        is_one_sided, is_assault = self.mode.is_one_sided, self.mode is Mode.ASSAULT
        has_server_options = self.control_port or self.password
        skills = ("skill", "a_skill", "b_skill", "opponent_skill")
        has_opponent, size = self.opponent is not None, self.team_size
        is_paced = self.server or not self.lock_step
        for is_wrong, rule in (
            (not self.maps, "An experiment needs at least one map"),
            (min(self.most_pairs, self.min_pairs) < 1, "`pairs` and `min_pairs` start at 1"),
            (min(self.budget, self.test_pairs) < 1, "`budget` and `test_pairs` start at 1"),
            (self.workers is not None and self.workers < 1, "`workers` starts at 1"),
            (self.minutes == 0, "`minutes` must be above 0"),
            (not self.think_seconds > 0, "`think_seconds` must be above 0"),
            *(
                (not 0 < value <= 7, f"`{name}` must be above 0 and at most 7")
                for name in skills
                if (value := getattr(self, name)) is not None
            ),
            (
                size is not None and not 1 <= size <= limits.TEAM_SIZE,
                f"`team_size` must be from 1 to {limits.TEAM_SIZE}",
            ),
            (self.mode is Mode.DUEL and size not in (None, 1), "A duel has one player a side"),
            (
                self.mode is Mode.EXTRACTION and size,
                "An extraction has one runner, so it takes no `team_size`",
            ),
            (is_one_sided and has_opponent, f"In {self.mode} the guards are the only `opponent`"),
            (
                self.opponent_skill and not (has_opponent or is_assault),
                "`opponent_skill` needs `opponent`",
            ),
            (self.mixed and not has_opponent, "`mixed` needs `opponent`"),
            (self.sprt and has_opponent, "`opponent` needs a fixed number of pairs, not `sprt`"),
            (not 0.5 < self.sprt_score < 1, "`sprt_score` must be between 0.5 and 1"),
            (not 0.1 <= self.game_speed <= 50, "--game-speed must be a number from 0.1 to 50"),
            (not 0 <= (self.control_port or 0) < 2**16, "--control-port must be below 65536"),
            (self.sprt and self.min_pairs > self.most_pairs, "`min_pairs` cannot exceed `pairs`"),
            (self.sprt and self.ablate, "`ablate` needs a fixed number of pairs, not `sprt`"),
            (None not in (self.a_bot, self.a_command), "Give `a_bot` or `a_command`, not both"),
            (None not in (self.b_bot, self.b_command), "Give `b_bot` or `b_command`, not both"),
            (self.workers and self.scheduler, "Give --workers or --scheduler, not both"),
            (
                self.guards is Guards.UNKNOWN and not is_one_sided,
                "`guards` is for extraction and assault",
            ),
            (self.roaming and self.mode is not Mode.EXTRACTION, "`roaming` is for extraction"),
            (
                not 0 <= self.roaming <= limits.GUARDS,
                f"`roaming` must be from 0 to {limits.GUARDS}",
            ),
            (not (self.lock_step or has_commands), "`lock_step` is for matches with a command"),
            (has_commands and is_one_sided, f"A command cannot be told the goal of an {self.mode}"),
            (
                is_assault and self.server,
                "No server's bots can be told to hold a post, as in assault",
            ),
            (has_commands and self.server, "Commands play in the arena, and not with --server"),
            (
                self.server and (self.workers or self.scheduler),
                "A server plays one match at a time, so give no --workers or --scheduler",
            ),
            (has_server_options and not self.server, "--control-port and --password need --server"),
            (
                self.game_speed != 1 and not is_paced,
                "--game-speed needs --server, or --no-lock-step",
            ),
            (
                self.resume and not (self.out or self.output),
                "`resume` needs `out`, the run's folder",
            ),
        ):
            if is_wrong:
                raise DefiladeError("bad_value", f"{rule}.")


DEFAULTS = Options()


def usage_of(declared: Field[Any]) -> Usage:
    usage: Usage = declared.metadata[Usage]
    return usage


def options_of(study: str) -> dict[str, Field[Any]]:
    """Returns the options that this kind of experiment takes, by name."""
    return {each.name: each for each in fields(Options) if study in usage_of(each).studies}


def read_options(given: Mapping[str, Any], allowed: Mapping[str, Field[Any]]) -> Options:
    """Returns the options as a user gave them. None stands for the default."""
    values = {}
    for name, value in given.items():
        if name not in allowed:
            raise unknown("option", name, allowed)
        if value is not None:
            values[name] = listed(value) if getattr(DEFAULTS, name) == [] else plain(value)
    if isinstance(mode := values.get("mode"), str):
        if mode.lower() not in list(Mode):
            raise unknown("mode", mode, Mode)
        values["mode"] = mode.lower()
    try:
        return msgspec.convert(values, Options)
    except msgspec.ValidationError as error:
        raise DefiladeError("bad_experiment", f"{error}.") from error


def listed(given: Any) -> list[Any]:
    """Returns the items of an argument that may also be one item alone."""
    return list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]


def plain(value: Any) -> Any:
    """Returns the value with Python's own numbers in place of numpy's."""
    if isinstance(value, Mapping):
        return {name: plain(each) for name, each in value.items()}
    return value.item() if type(value).__module__ == "numpy" and not value.shape else value
