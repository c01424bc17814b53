"""A user's Python file of terms, profiles and a bot."""

import sys
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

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
    bot: Callable[[], Any] | None = None

    def profile(self, source: ProfileSource) -> Profile:
        """One of its own by name, or else as `load_profile`."""
        name = source.lower() if isinstance(source, str) else None
        own = [profile for profile in self.profiles if profile.name.lower() == name]
        return own[0] if own else load_profile(source)


def read_plugin(path: Path | str | None) -> PluginFile | None:
    return read_with_neighbours(Path(path)) if path else None


def read_with_neighbours(path: Path) -> PluginFile:
    """The file's text, with that of the user's other files that it imports, as a script may."""
    main = SourceFile("__main__", str(path.resolve()), read_text(path))
    neighbours = local_imports(main.imports, [str(path.resolve().parent), *sys.path])
    return PluginFile(main.path, main.source, tuple(neighbours))


@lru_cache(maxsize=8)
def load_plugin(file: PluginFile | None) -> Plugin:
    """Runs it, and takes each `Term` and `Profile` with a global name, and its last `Bot` class."""
    if file is None:
        return Plugin()
    module = import_file(file)
    names = vars(module)
    terms = {id(value): value for value in names.values() if isinstance(value, Term)}
    profiles = [
        replace(value, name=name) for name, value in names.items() if isinstance(value, Profile)
    ]
    classes = [v for v in names.values() if isinstance(v, type) and v.__module__ == module.__name__]
    bots = [kind for kind in classes if hasattr(kind, "think")]
    if not (terms or profiles or bots):
        raise DefiladeError("bad_plugin", f"{file.path} defines no Term, Profile or Bot.")
    return Plugin(list(terms.values()), profiles, bots[-1] if bots else None)
