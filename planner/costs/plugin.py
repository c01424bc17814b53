"""A user's Python file of terms and profiles."""

import runpy
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from planner.costs.profile import Profile
from planner.costs.profile_file import load_profile
from planner.costs.terms import Term
from planner.errors import DefiladeError


class Plugin(NamedTuple):
    terms: Sequence[Term] = ()
    profiles: Sequence[Profile] = ()

    def profile(self, source: str) -> Profile:
        """One of its own by name, or else as `load_profile`."""
        own = [profile for profile in self.profiles if profile.name.lower() == source.lower()]
        return own[0] if own else load_profile(source)


def load_plugin(path: Path | None) -> Plugin:
    """Runs the file, and takes every `Term` and `Profile` that it gives a global name."""
    if path is None:
        return Plugin()
    if not path.is_file():
        raise DefiladeError("unreadable_file", f"The plugin {path} is not there.")
    try:
        names = runpy.run_path(str(path), run_name="defilade_plugin")
    except Exception as error:
        raise DefiladeError("bad_plugin", f"{path} failed to load: {error!r}") from error
    terms = {id(value): value for value in names.values() if isinstance(value, Term)}
    profiles = [
        replace(value, name=name) for name, value in names.items() if isinstance(value, Profile)
    ]
    if not (terms or profiles):
        raise DefiladeError("bad_plugin", f"{path} defines no Term and no Profile.")
    return Plugin(list(terms.values()), profiles)
