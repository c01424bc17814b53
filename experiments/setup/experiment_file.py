"""Reads an experiment's options from a TOML file."""

from dataclasses import fields
from pathlib import Path
from typing import Any

import msgspec

from defilade.base.errors import DefiladeError, unknown
from defilade.base.files import parse_toml, read_text
from defilade.experiments.setup.options import Options, read_options, usage_of
from defilade.experiments.user_code.bot_command import BOT_AT_PROFILE, CommandInFile

_KEYS = {each.name: each for each in fields(Options) if usage_of(each).in_file}
_FILES = {"maps": list[str]} | dict.fromkeys(
    ("a", "b", "a_bot", "b_bot", "opponent", "plugin"), str
)
"""The keys that may name files, with the types that they must have."""


def read_experiment(path: Path) -> dict[str, Any]:
    """Returns the options that the file gives, with its paths and commands tied to its folder."""
    text = read_text(path)
    try:
        table = parse_experiment(text)
    except DefiladeError as error:
        raise DefiladeError(error.code, f"{path}: {error}") from error

    def beside(name: str) -> str:
        return str(path.parent / name.replace("\\", "/")) if Path(name).suffix else name

    for key, value in table.items():
        if key == "opponent" and (found := BOT_AT_PROFILE.fullmatch(value)):
            table[key] = "@".join(beside(part) for part in found.groups() if part)
        elif key in _FILES:
            table[key] = beside(value) if isinstance(value, str) else list(map(beside, value))
        elif key.endswith("_command"):
            table[key] = CommandInFile(value, path.parent)
    return table


def parse_experiment(text: str) -> dict[str, Any]:
    table = parse_toml(text, "bad_experiment")
    if (version := table.pop("format", 1)) != 1:
        message = (
            f"The experiment has format {version!r:.20}, and this Defilade reads the number 1."
        )
        raise DefiladeError("unsupported_version", message)
    for key, value in table.items():
        if key not in _KEYS:
            raise unknown("key", key, _KEYS)
        try:
            msgspec.convert(value, _FILES.get(key, Any))
        except msgspec.ValidationError as error:
            raise DefiladeError("bad_experiment", f"In `{key}`: {error}.") from error
    if isinstance(values := table.get("set"), dict):
        table["set"] = _with_dotted_names(values)
    read_options(table, _KEYS)  # A value of the wrong type is refused with the file's name.
    return table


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
