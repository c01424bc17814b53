"""Profiles as TOML: the shipped ones by name, and a user's by path."""

import os
from collections.abc import Collection, Iterable, Mapping
from functools import cache
from importlib import resources
from pathlib import Path
from typing import Any

import msgspec

from planner.costs.profile import SETTINGS, Curve, Factor, Profile, Settings, Weight
from planner.errors import DefiladeError, unknown
from planner.files import parse_toml, read_text

SHIPPED_PROFILES = ("shortest", "balanced", "cautious", "aggressive")

ProfileSource = Profile | str | os.PathLike[str]


def load_profile(source: ProfileSource) -> Profile:
    """A shipped profile by name, or a TOML file."""
    if isinstance(source, Profile):
        return source
    if isinstance(source, str) and source.lower() in SHIPPED_PROFILES:
        return _shipped(source.lower())
    path = Path(source)
    if not path.suffix and len(path.parts) <= 1 and not path.is_file():
        raise unknown("profile", str(source), SHIPPED_PROFILES)
    text = read_text(path)
    try:
        return parse_profile(text, path.stem)
    except DefiladeError as error:
        raise DefiladeError(error.code, f"{path}: {error}") from error


@cache
def _shipped(name: str) -> Profile:
    file = resources.files("configs") / "profiles" / f"{name}.toml"
    return parse_profile(file.read_text(encoding="utf-8"), name)


def parse_profile(text: str, name: str) -> Profile:
    return from_document(parse_toml(text, "bad_profile"), name)


def to_document(profile: Profile) -> dict[str, Any]:
    tables = {"weights": dict(profile.weights), "pickups": dict(profile.pickups)}
    try:
        document: dict[str, Any] = msgspec.to_builtins(tables | {"settings": profile.settings})
    except TypeError as error:
        message = f"{profile.name} has a Python function, so only its plugin can hold it."
        raise DefiladeError("bad_profile", message) from error
    return {"format": 1, **document}


def from_document(document: Mapping[str, Any], name: str) -> Profile:
    _check_keys(document, ("format", "weights", "pickups", "settings"))
    if (version := document.get("format", 1)) != 1:
        message = f"The profile has format {version!r:.20}, and this Defilade reads the number 1."
        raise DefiladeError("unsupported_version", message)
    if not document.keys() - {"format"}:
        raise DefiladeError("bad_profile", "A profile needs a [weights] table.")
    weights, pickups = (
        {str(key): _weight(key, value) for key, value in _table(document, table).items()}
        for table in ("weights", "pickups")
    )
    return Profile(weights, pickups, _settings(_table(document, "settings")), name)


def _table(document: Mapping[str, Any], name: str) -> dict[str, Any]:
    if not isinstance(table := document.get(name, {}), dict):
        raise DefiladeError("bad_profile", f"`{name}` must be a table.")
    return table


def _settings(table: Mapping[str, Any]) -> Settings:
    _check_keys(table, SETTINGS)
    try:
        return msgspec.convert(table, Settings)
    except msgspec.ValidationError as error:
        raise DefiladeError("bad_profile", f"In [settings]: {error}.") from error


def _weight(term: str, value: object) -> Weight:
    try:
        return list(map(_factor, value)) if isinstance(value, list | tuple) else _factor(value)
    except msgspec.ValidationError as error:
        example = '{ by = "health", points = [[25, 6], [100, 1]] }'
        message = f"`{term}` must be a number or a curve such as {example}. {error}."
        raise DefiladeError("bad_profile", message) from error
    except DefiladeError as error:
        raise DefiladeError(error.code, f"In `{term}`: {error}") from error


def _factor(value: object) -> Factor:
    if not isinstance(value, dict):
        return msgspec.convert(value, float)
    _check_keys(value, ("by", "points"))
    return msgspec.convert(value, Curve)


def _check_keys(keys: Iterable[str], allowed: Collection[str]) -> None:
    for key in keys:
        if key not in allowed:
            raise unknown("key", str(key), allowed)
