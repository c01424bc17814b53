"""Tells a user's own Python files from installed ones, and finds those that a file imports."""

import ast
import sysconfig
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache
from importlib.util import find_spec, resolve_name
from pathlib import Path
from types import ModuleType
from typing import NamedTuple

from defilade.base.files import read_text
from defilade.base.limits import check_count
from defilade.base.source_files import own_folders
from defilade.plugins import limits

_SHIPPED = [Path(sysconfig.get_path("stdlib")).resolve(), *own_folders()]


class SourceFile(NamedTuple):
    module: str
    path: str
    source: str

    @property
    def is_package(self) -> bool:
        return Path(self.path).name == "__init__.py"

    @property
    def imports(self) -> set[str]:
        """All that its import statements may name, also inside functions, with each parent."""
        package = self.module if self.is_package else self.module.rpartition(".")[0]
        try:
            nodes = list(ast.walk(ast.parse(self.source)))
        except (SyntaxError, ValueError, RecursionError):
            return set()  # Running the file reports the fault.
        names = [alias.name for n in nodes if isinstance(n, ast.Import) for alias in n.names]
        for node in (node for node in nodes if isinstance(node, ast.ImportFrom)):
            with suppress(ImportError):
                base = resolve_name("." * node.level + (node.module or ""), package)
                names += (f"{base}.{alias.name}" for alias in node.names)
        return {parent for name in names for parent in _with_parents(name)}


@cache
def is_local(path: str) -> bool:
    """Whether a file is the user's own, and not part of Python, Defilade or a library."""
    file = Path(path).resolve()
    is_installed = {"site-packages", "dist-packages"} & set(file.parts)
    return not (is_installed or any(map(file.is_relative_to, _SHIPPED)))


def is_users(module: ModuleType | None) -> bool:
    """Returns whether the module is a script, a notebook, or a file of the user's own."""
    if module is None or module.__name__ == "__main__":
        return True
    file = getattr(module, "__file__", None)
    if file is None:
        return not is_installed(module.__name__.partition(".")[0])
    return file.endswith(".py") and is_local(file)


def is_installed(package: str) -> bool:
    """Returns whether this top-level name imports a part of Python, Defilade or a library."""
    try:
        spec = find_spec(package)
    except ValueError:  # It is in memory alone, as `__main__` is.
        return False
    if spec is None:
        return False
    places = [spec.origin] if spec.has_location else list(spec.submodule_search_locations or ())
    return not any(place and is_local(place) for place in places)


def local_imports(modules: Iterable[str], folders: Sequence[str]) -> list[SourceFile]:
    """Returns the files of the modules that are in the folders, and of their imports there."""
    waiting = set(modules)
    seen, found = set(waiting), []
    while waiting:
        module = waiting.pop()
        file = next(_files_of(module, folders), None)
        if file and not is_installed(module.partition(".")[0]):
            found.append(file)
            check_count(len(found), limits.IMPORTED_FILES, "imported files of your own")
            waiting |= file.imports - seen
            seen |= waiting
    return sorted(found)


def _files_of(module: str, folders: Sequence[str]) -> Iterator[SourceFile]:
    """Yields the files that might hold the module, in the order that Python prefers."""
    stems = [Path(folder).absolute().joinpath(*module.split(".")) for folder in folders]
    for stem in stems:
        for path in (stem / "__init__.py", stem.with_suffix(".py")):
            if path.is_file() and is_local(str(path)):
                yield SourceFile(module, str(path), read_text(path))
    for stem in stems:
        if stem.is_dir() and is_local(str(stem)):  # A package needs no `__init__.py`.
            yield SourceFile(module, str(stem / "__init__.py"), "")


def _with_parents(name: str) -> list[str]:
    parts = name.removesuffix(".*").split(".")
    return [".".join(parts[:count]) for count in range(1, len(parts) + 1)]
