"""A user's Python file of terms and profiles."""

import sys
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from defilade.base.errors import DefiladeError
from defilade.base.files import read_text
from defilade.planner.profiles.profile import Profile
from defilade.planner.profiles.profile_file import ProfileSource, load_profile
from defilade.planner.terms.terms import Term
from defilade.plugins.local_imports import SourceFile, local_imports
from defilade.plugins.plugin_import import PluginFile, import_file


class Plugin(NamedTuple):
    terms: Sequence[Term] = ()
    profiles: Sequence[Profile] = ()

    def profile(self, source: ProfileSource) -> Profile:
        """Returns the plugin's profile of that name, or else what `load_profile` gives."""
        name = source.lower() if isinstance(source, str) else None
        own = [profile for profile in self.profiles if profile.name.lower() == name]
        return own[0] if own else load_profile(source)


def read_plugin(path: Path | str | None) -> PluginFile | None:
    return read_with_neighbours(Path(path)) if path else None


def read_with_neighbours(path: Path) -> PluginFile:
    """Returns the file's text, with the text of each file of the user's that it imports."""
    main = SourceFile("__main__", str(path.resolve()), read_text(path))
    neighbours = local_imports(main.imports, [str(path.resolve().parent), *sys.path])
    return PluginFile(main.path, main.source, tuple(neighbours))


@lru_cache(maxsize=8)
def load_plugin(file: PluginFile | None) -> Plugin:
    """Runs the file, and returns each `Term` and `Profile` that has a global name in it."""
    if file is None:
        return Plugin()
    names = vars(import_file(file))
    terms = {id(value): value for value in names.values() if isinstance(value, Term)}
    profiles = [
        replace(value, name=name) for name, value in names.items() if isinstance(value, Profile)
    ]
    if not (terms or profiles):
        message = f"{file.path} defines no Term or Profile. Give a bot as --a-bot and --b-bot."
        raise DefiladeError("bad_plugin", message)
    return Plugin(list(terms.values()), profiles)
