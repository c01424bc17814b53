"""Reads profiles: a shipped one by name, a TOML file by path, or a dict of the same shape."""

import os
import reprlib
from collections.abc import Collection, Iterable, Mapping
from dataclasses import fields
from functools import cache
from importlib import resources
from numbers import Real
from typing import Any, TypeVar

import msgspec

from defilade.base.errors import DefiladeError, unknown, wrong_type
from defilade.base.files import checked_path, parse_toml, read_text
from defilade.base.limits import check_count, check_name
from defilade.planner import limits
from defilade.planner.profiles.damage_model import DamageModel
from defilade.planner.profiles.profile import Curve, Factor, Profile, Weight, factors_of
from defilade.planner.profiles.settings import Settings

SHIPPED_PROFILES = ("shortest", "balanced", "cautious", "aggressive")

ProfileSource = Profile | str | os.PathLike[str] | Mapping[str, Any]
_Section = TypeVar("_Section", Settings, DamageModel)


def load_profile(source: ProfileSource) -> Profile:
    """Returns the profile with this shipped name, in this TOML file, or in a dict of that shape."""
    if isinstance(source, Profile):
        return source
    if isinstance(source, str) and source.lower() in SHIPPED_PROFILES:
        return _shipped(source.lower())
    if isinstance(source, Mapping):
        return from_document(source, "custom")
    if not isinstance(source, str | os.PathLike):
        raise wrong_type("a profile", "a shipped name, a path, a dict or a Profile", source)
    path = checked_path(source, "a profile")
    if not path.suffix and len(path.parts) <= 1 and not path.is_file():
        raise unknown("profile", str(source), SHIPPED_PROFILES)
    text = read_text(path)
    try:
        return parse_profile(text, path.stem)
    except DefiladeError as error:
        raise DefiladeError(error.code, f"{path}: {error}") from error


@cache
def _shipped(name: str) -> Profile:
    file = resources.files("defilade.configs") / "profiles" / f"{name}.toml"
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
    for table in tables:
        for weight in document[table].values():
            for factor in factors_of(weight):
                if isinstance(factor, dict) and not factor.get("intents"):
                    factor.pop("intents", None)
    if profile.damage != DamageModel():
        document["damage"] = msgspec.to_builtins(profile.damage)
    return {"format": 1, **document}


def from_document(document: Mapping[str, Any], name: str) -> Profile:
    _check_keys(document, ("format", "weights", "pickups", "settings", "damage"))
    if (version := document.get("format", 1)) != 1:
        message = f"The profile has format {reprlib.repr(version)},"
        raise DefiladeError(
            "unsupported_version", f"{message} and this Defilade reads the number 1."
        )
    if not document.keys() - {"format"}:
        raise DefiladeError("bad_profile", "A profile needs a [weights] table.")
    tables = [_table(document, "weights"), _table(document, "pickups")]
    _check_size([weight for table in tables for weight in table.values()])
    weights, pickups = (
        {term: _weight(term, value) for term, value in table.items()} for table in tables
    )
    settings = _section(document, "settings", Settings)
    return Profile(weights, pickups, settings, name, _section(document, "damage", DamageModel))


def _table(document: Mapping[str, Any], name: str) -> dict[str, Any]:
    if not isinstance(table := document.get(name, {}), Mapping):
        raise DefiladeError("bad_profile", f"`{name}` must be a table.")
    return dict(table)


def _check_size(weights: list[Any]) -> None:
    """Refuses a huge profile quickly, before any weight is read."""
    what = "numbers and curves in a profile"
    check_count(len(weights), limits.PROFILE_FACTORS, what)
    factors: list[Any] = [factor for weight in weights for factor in factors_of(weight)]
    check_count(len(factors), limits.PROFILE_FACTORS, what)
    curves = [factor.get("points") for factor in factors if isinstance(factor, Mapping)]
    points = sum(len(curve) for curve in curves if isinstance(curve, list | tuple))
    check_count(points, limits.CURVE_POINTS, "points in a profile's curves")


def _section(document: Mapping[str, Any], name: str, kind: type[_Section]) -> _Section:
    _check_keys(table := _table(document, name), [each.name for each in fields(kind)])
    try:
        return msgspec.convert(table, kind)
    except msgspec.ValidationError as error:
        raise DefiladeError("bad_profile", f"In [{name}]: {error}.") from error


def _weight(term: str, value: object) -> Weight:
    check_name(term, "a weight's name")
    try:
        return list(map(_factor, value)) if isinstance(value, list | tuple) else _factor(value)
    except msgspec.ValidationError as error:
        example = '{ by = "health", points = [[25, 6], [100, 1]] }'
        message = f"`{term}` must be a number or a curve such as {example}. {error}."
        raise DefiladeError("bad_profile", message) from error
    except DefiladeError as error:
        raise DefiladeError(error.code, f"In `{term}`: {error}") from error


def _factor(value: object) -> Factor:
    if isinstance(value, Curve) or callable(value):
        return value
    if isinstance(value, Real) and not isinstance(value, int):  # numpy's floats too.
        return float(value)
    if not isinstance(value, Mapping):
        return msgspec.convert(value, float)
    _check_keys(value, ("by", "points", "intents"))
    return msgspec.convert(value, Curve)


def _check_keys(keys: Iterable[str], allowed: Collection[str]) -> None:
    for key in keys:
        if key not in allowed:
            raise unknown("key", str(key), allowed)
