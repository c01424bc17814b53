"""Gives a command the options that `experiments.setup.options` declares for it."""

import inspect
import logging
from collections.abc import Callable
from contextlib import suppress
from dataclasses import Field
from functools import wraps
from pathlib import Path
from typing import Annotated, Any

import typer

from defilade.base.errors import DefiladeError
from defilade.cli.options import MAP_HELP
from defilade.experiments.setup.experiment_file import read_experiment
from defilade.experiments.setup.options import DEFAULTS, options_of, usage_of
from defilade.experiments.user_code.bot_command import CommandInFile

MapsArgument = Annotated[
    list[str],
    typer.Argument(metavar="MAP...", help=f"{MAP_HELP} An experiment's .toml may come first."),
]
_CODE = ("a_bot", "b_bot", "a_command", "b_command", "opponent", "plugin")


def with_options(command: Callable[..., None]) -> Callable[..., None]:
    """Adds the declared options to a command. Its `**options` get those that the user gave."""
    declared = options_of(command.__name__)

    @wraps(command)
    def run(**arguments: Any) -> None:
        # An option that is not given is None, so that an experiment's file can hold it.
        given = {name: value for name, value in arguments.items() if value is not None}
        for name in given.keys() & declared.keys():
            if isinstance(getattr(DEFAULTS, name), dict):
                given[name] = parse_assignments(given[name], str(usage_of(declared[name]).metavar))
        options = _over_the_file(given)
        if given.keys() & {"sprt_score", "min_pairs"} and not options.get("sprt"):
            raise DefiladeError("bad_value", "--sprt-score and --min-pairs need --sprt.")
        command(**options)

    *own, _ = inspect.signature(command).parameters.values()
    added = [_parameter(each) for each in declared.values() if usage_of(each).help]
    signature = inspect.Signature([*own, *added])
    run.__signature__ = signature  # type: ignore[attr-defined]
    run.__annotations__ = {name: each.annotation for name, each in signature.parameters.items()}
    return run


def _parameter(declared: Field[Any]) -> inspect.Parameter:
    usage, default = usage_of(declared), getattr(DEFAULTS, declared.name)
    flag = usage.flag or f"--{declared.name.replace('_', '-')}"
    kind: Any = str if declared.type is Any else declared.type
    if isinstance(default, list | dict):
        kind = list[str]
    elif kind is bool and usage.in_file:
        flag += f"/--no-{flag[2:]}"
    shown = str(default) if default else False
    typed = typer.Option(
        flag, help=usage.help, metavar=usage.metavar, show_default=shown, case_sensitive=False
    )
    return inspect.Parameter(
        declared.name,
        inspect.Parameter.KEYWORD_ONLY,
        default=None,
        annotation=Annotated[kind | None, typed],
    )


def _over_the_file(given: dict[str, Any]) -> dict[str, Any]:
    """Returns the options with those of the experiment's file, if that comes before the maps."""
    first, *rest = given["maps"]
    if not first.lower().endswith(".toml"):
        return given
    # A default is no choice, so a file that spells one out suits a command that lacks the option.
    filed = {n: v for n, v in read_experiment(Path(first)).items() if v != getattr(DEFAULTS, n)}
    for name in _CODE:
        if name not in given and (code := filed.get(name, "stock")) not in ("reference", "stock"):
            words = code.words if isinstance(code, CommandInFile) else code
            logging.getLogger("defilade").info("%s runs, as its `%s`: %r", first, name, words)
    merged = filed | given | {"maps": rest or filed.get("maps", [])}
    if "set" in merged:
        merged["set"] = filed.get("set", {}) | given.get("set", {})
    return merged


def parse_assignments(texts: list[str], form: str) -> dict[str, Any]:
    """Returns the value of each NAME=VALUE by its name. A `form` with a comma takes lists."""
    assigned = {}
    for text in texts:
        name, _, words = map(str.strip, text.partition("="))
        if not (name and words):
            raise DefiladeError("bad_value", f"{text!r:.80} is not of the form {form}.")
        if name in assigned:
            raise DefiladeError("bad_value", f"`{name}` is given twice.")
        values = list(map(_parse_value, words.split(",")))
        assigned[name] = values if "," in form else _parse_value(words)
    return assigned


def _parse_value(text: str) -> Any:
    """Returns a number, True or False, or else a word such as a setting's choice."""
    for number in (int, float):
        with suppress(ValueError):
            return number(text)
    word = text.strip().lower()
    return {"true": True, "false": False}.get(word, word)
