"""A user's Python file of terms, profiles and a bot."""

import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

from planner.costs.profile import Profile
from planner.costs.profile_file import load_profile
from planner.costs.terms import Term
from planner.errors import DefiladeError
from planner.files import read_text

_MODULE = "defilade_plugin"


@dataclass(frozen=True)
class PluginFile:
    """Its text goes with it, for workers on other machines."""

    path: str
    source: str


class Plugin(NamedTuple):
    terms: Sequence[Term] = ()
    profiles: Sequence[Profile] = ()
    bot: Callable[[], Any] | None = None

    def profile(self, source: str) -> Profile:
        """One of its own by name, or else as `load_profile`."""
        own = [profile for profile in self.profiles if profile.name.lower() == source.lower()]
        return own[0] if own else load_profile(source)


def read_plugin(path: Path | str | None) -> PluginFile | None:
    return PluginFile(str(Path(path).resolve()), read_text(Path(path))) if path else None


@lru_cache(maxsize=8)
def load_plugin(file: PluginFile | None) -> Plugin:
    """Runs it, and takes each `Term` and `Profile` with a global name, and its last `Bot` class."""
    if file is None:
        return Plugin()
    module = sys.modules[_MODULE] = ModuleType(_MODULE)
    module.__file__, names = file.path, vars(module)
    if (folder := str(Path(file.path).parent)) not in sys.path:
        sys.path.append(folder)  # As a script may, it imports its neighbours.
    try:
        exec(compile(file.source, file.path, "exec"), names)
    except (Exception, SystemExit) as error:
        raise DefiladeError("bad_plugin", f"{file.path} failed to load: {error!r}") from error
    terms = {id(value): value for value in names.values() if isinstance(value, Term)}
    profiles = [
        replace(value, name=name) for name, value in names.items() if isinstance(value, Profile)
    ]
    classes = [v for v in names.values() if isinstance(v, type) and v.__module__ == _MODULE]
    bots = [kind for kind in classes if hasattr(kind, "think")]
    if not (terms or profiles or bots):
        raise DefiladeError("bad_plugin", f"{file.path} defines no Term, Profile or Bot.")
    return Plugin(list(terms.values()), profiles, bots[-1] if bots else None)
