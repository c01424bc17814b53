"""Profiles as TOML: the shipped ones by name, and a user's by path."""

import os
import tomllib
from collections.abc import Collection, Iterable, Mapping
from functools import cache
from importlib import resources
from pathlib import Path
from typing import Any

import msgspec

from planner.costs.profile import Curve, Profile, Weight
from planner.errors import DefiladeError, unknown
from planner.files import read_text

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
    try:
        document = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise DefiladeError("bad_profile", f"This is not valid TOML: {error}.") from error
    return from_document(document, name)


def to_document(profile: Profile) -> dict[str, Any]:
    return {"format": 1, "weights": msgspec.to_builtins(dict(profile.weights))}


def from_document(document: Mapping[str, Any], name: str) -> Profile:
    _check_keys(document, ("format", "weights"))
    if document.get("format", 1) != 1:
        message = f"The profile has format {document['format']}, and this Defilade reads 1."
        raise DefiladeError("unsupported_version", message)
    if not isinstance(weights := document.get("weights"), dict):
        raise DefiladeError("bad_profile", "A profile needs a [weights] table.")
    return Profile({str(term): _weight(term, value) for term, value in weights.items()}, name)


def _weight(term: str, value: object) -> Weight:
    try:
        if not isinstance(value, dict):
            return msgspec.convert(value, float)
        _check_keys(value, ("by", "points"))
        return msgspec.convert(value, Curve)
    except msgspec.ValidationError as error:
        example = '{ by = "health", points = [[25, 6], [100, 1]] }'
        message = f"`{term}` must be a number or a curve such as {example}. {error}."
        raise DefiladeError("bad_profile", message) from error
    except DefiladeError as error:
        raise DefiladeError(error.code, f"In `{term}`: {error}") from error


def _check_keys(keys: Iterable[str], allowed: Collection[str]) -> None:
    for key in keys:
        if key not in allowed:
            raise unknown("key", str(key), allowed)
