"""Stand-ins for what a user's file defines. Each process finds the real thing in its own copy."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from defilade.planner.profiles.profile import Profile, Weight, factors_of
from defilade.planner.profiles.profile_file import ProfileSource
from defilade.planner.state import BotState
from defilade.plugins.plugin import load_plugin
from defilade.plugins.plugin_import import PluginFile, import_file


@dataclass(frozen=True)
class NameInFile:
    file: PluginFile
    name: str

    @property
    def value(self) -> Any:
        return getattr(import_file(self.file), self.name)


@dataclass(frozen=True)
class WeightFunction:
    profile: NameInFile
    table: str
    weight: str
    index: int

    def __call__(self, state: BotState) -> Any:
        weight = getattr(self.profile.value, self.table)[self.weight]
        function: Any = factors_of(weight)[self.index]
        return function(state)


def portable_profile(source: ProfileSource, file: PluginFile | None) -> Profile:
    """Returns the profile. A plugin's gets stand-ins for its functions, for the workers."""
    plugin = load_plugin(file)
    profile = plugin.profile(source)
    if file is None or profile not in plugin.profiles:
        return profile
    origin = NameInFile(file, profile.name)

    def portable(table: str, weights: Mapping[str, Weight]) -> dict[str, Weight]:
        return {
            name: [
                WeightFunction(origin, table, name, index) if callable(factor) else factor
                for index, factor in enumerate(factors_of(weight))
            ]
            for name, weight in weights.items()
        }

    return replace(
        profile,
        weights=portable("weights", profile.weights),
        pickups=portable("pickups", profile.pickups),
    )


def name_of(code: object) -> str:
    """Returns a name by which a resumed run finds its matches. It says nothing of the behaviour."""
    match code:
        case NameInFile():
            return f"{code.file.path}:{code.name}"
        case WeightFunction():
            return name_of(code.profile)
        case partial():
            return f"{name_of(code.func)}{code.args!a}{code.keywords!a}"
    named = code if hasattr(code, "__qualname__") else type(code)
    return f"{named.__module__}.{getattr(named, '__qualname__', '')}"
