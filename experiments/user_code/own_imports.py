"""Keeps one bot, or one run, from playing with a module that another has imported.

Import statements beside a bot's file give it private copies. What it imports by way of `sys.path`
or `importlib` is shared by the whole process, under its plain name.
"""

import importlib
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import permutations
from pathlib import Path

from defilade.base.errors import DefiladeError
from defilade.experiments.user_code.bots import BotKind
from defilade.experiments.user_code.from_files import NameInFile
from defilade.plugins.local_imports import is_local
from defilade.plugins.plugin import load_plugin
from defilade.plugins.plugin_import import PluginFile, forget_files, is_private

_before_runs: list[tuple[list[str], set[str]]] = []
"""For each run that is under way: `sys.path` and the modules' names as it found them."""


@contextmanager
def own_imports() -> Iterator[None]:
    """Within it users' files are loaded afresh, and what they import is forgotten afterwards."""
    _forget_files()
    _before_runs.append(before := (list(sys.path), set(sys.modules)))
    try:
        yield
    finally:
        _before_runs.remove(before)
        _forget_files()
        # A folder with no `__init__.py` is a module too, and would keep those in it.
        new = _local_modules().keys() - before[1]
        for name in {*new, *(name.rpartition(".")[0] for name in new)} - before[1]:
            sys.modules.pop(name, None)
        sys.path[:] = [entry for entry in sys.path if entry in before[0] or not is_local(entry)]


def check_for_namesakes(bots: Sequence[BotKind], plugin: PluginFile | None) -> None:
    """Refuses a shared module whose name another file in the bots' folders has too."""
    own = [bot.maker for bot in bots if bot.is_users and not bot.command]
    files = [maker.file for maker in own if isinstance(maker, NameInFile)]
    files += [plugin] if plugin else []
    if not (own or files):
        return
    path_before, modules_before = _before_runs[0] if _before_runs else (sys.path, set())
    modules = _local_modules()
    classes = [modules[maker.__module__].parent for maker in own if maker.__module__ in modules]
    homes = {Path(file.path).parent for file in files}.union(classes)
    folders = homes.copy()
    for entry in filter(is_local, sys.path):
        folder = Path(entry).resolve()
        if entry not in path_before or any(map(folder.is_relative_to, classes)):
            folders.add(folder)
    loaded = set(modules.values())
    for name, file in modules.items():
        if is_private(name) or (name in modules_before and not _may_be_a_bots(name, files)):
            continue
        for other in _namesakes(name, file, folders, homes):
            if other not in loaded and other.is_file():
                both = f"both {file} and {other}"
                message = f"The module `{name}` is {both}, and every bot would get the first."
                advice = "Rename one, or reach it from the bot's folder by an import statement"
                raise DefiladeError("ambiguous_module", f"{message} {advice}.")


def _may_be_a_bots(name: str, files: Sequence[PluginFile]) -> bool:
    """Returns False if a bot has a private copy, so that the shared module is the script's."""
    return all(each.module != name for file in files for each in file.neighbours)


def _namesakes(name: str, file: Path, folders: set[Path], homes: set[Path]) -> Iterator[Path]:
    """Yields the places where another module of this name would be."""
    parts = name.split(".")
    for folder in sorted(folders):
        stem = folder.joinpath(*parts)
        yield from (stem.with_name(f"{stem.name}.py"), stem / "__init__.py")
    # A bot may have taken its entry out of `sys.path` again. Two versions have the same layout.
    root = file.joinpath(*[".."] * (len(parts) + (file.name == "__init__.py"))).resolve()
    for home, other in permutations(sorted(homes), 2):
        if root.is_relative_to(home):
            yield other / file.relative_to(home)


def _local_modules() -> dict[str, Path]:
    """Returns the file of each of the user's modules that is loaded, but for the script."""
    # Some libraries put objects into `sys.modules` that import more on any unknown attribute.
    files = {n: getattr(m, "__dict__", {}).get("__file__") for n, m in sys.modules.copy().items()}
    return {
        name: Path(file).resolve()
        for name, file in files.items()
        if isinstance(file, str) and file.endswith(".py") and name[:2] != "__" and is_local(file)
    }


def _forget_files() -> None:
    forget_files()
    load_plugin.cache_clear()
    importlib.invalidate_caches()
