"""Runs a user's file, and the neighbours that it imports, from the text that was read of them.

They become a package of their own. So two bots may each have a `helpers.py`, an edit is never
hidden by an earlier import, and a worker on another machine needs none of the files.
"""

import builtins
import hashlib
import sys
import traceback
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from importlib.machinery import ModuleSpec
from importlib.util import module_from_spec
from pathlib import Path
from types import ModuleType
from typing import Any

from defilade.base.errors import DefiladeError
from defilade.plugins.local_imports import SourceFile, is_local

_PREFIX, _MAIN = "defilade_plugin_", "__plugin__"


@dataclass(frozen=True)
class PluginFile:
    path: str
    source: str
    neighbours: tuple[SourceFile, ...] = ()


@cache
def import_file(file: PluginFile) -> ModuleType:
    """The module that the file makes. It is run once, until `forget_files`."""
    if (folder := str(Path(file.path).parent)) not in sys.path:
        sys.path.append(folder)  # For what no import statement names, such as a pickle's classes.
    importer = _Importer(file)
    sys.modules[importer.package] = module_from_spec(
        ModuleSpec(importer.package, None, is_package=True)
    )
    if importer.package not in (getattr(finder, "package", None) for finder in sys.meta_path):
        sys.meta_path.insert(0, importer)
    try:
        return import_module(f"{importer.package}.{_MAIN}")
    except (Exception, SystemExit) as error:
        message = f"{file.path} failed to load: {error!r}\n{users_traceback(error)}"
        raise DefiladeError("bad_plugin", message) from error


def forget_files() -> None:
    """Makes `import_file` run each file again, since what it reads as it loads may have changed."""
    import_file.cache_clear()
    for name in [name for name in sys.modules if is_private(name)]:
        del sys.modules[name]


def is_private(module: str) -> bool:
    """Returns whether the module is a file's own copy, which no other file can import."""
    return module.startswith(_PREFIX) and "." in module


def is_being_imported() -> bool:
    """Returns whether the caller runs at the top level of a file that is being loaded."""
    callers = traceback.walk_stack(sys._getframe())
    return any(frame.f_code is _Importer.exec_module.__code__ for frame, _ in callers)


def users_traceback(error: BaseException) -> str:
    """Returns the error's traceback, from the first line of the user's own code if it has one."""
    report = traceback.TracebackException.from_exception(error)
    report.stack = from_users_code(report.stack)
    return "".join(report.format()).rstrip()


def from_users_code(stack: traceback.StackSummary) -> traceback.StackSummary:
    files = [frame.filename for frame in stack]
    own = (n for n, file in enumerate(files) if not file.startswith("<frozen") and is_local(file))
    return traceback.StackSummary.from_list(stack[next(own, 0) :])


class _Importer:
    """Finds and loads the modules of one file's package, as `importlib` asks."""

    def __init__(self, file: PluginFile) -> None:
        self.package = _PREFIX + hashlib.sha256(ascii(file).encode()).hexdigest()[:12]
        files = (SourceFile(_MAIN, file.path, file.source), *file.neighbours)
        self._files = {f"{self.package}.{each.module}": each for each in files}
        self._builtins = vars(builtins) | {"__import__": self._import}

    def find_spec(self, name: str, path: object, target: object = None) -> ModuleSpec | None:
        if (file := self._files.get(name)) is None:
            return None
        spec = ModuleSpec(name, self, origin=file.path)  # type: ignore[arg-type]
        spec.has_location = True
        if file.is_package:
            spec.submodule_search_locations = [str(Path(file.path).parent)]
        return spec

    def create_module(self, spec: ModuleSpec) -> None:
        """Returns None, so that Python makes an ordinary module."""

    def exec_module(self, module: ModuleType) -> None:
        file = self._files[module.__name__]
        vars(module)["__builtins__"] = self._builtins
        exec(compile(file.source, file.path, "exec"), vars(module))

    def get_source(self, name: str) -> str:
        """Returns the text for tracebacks, where the file is on another machine."""
        return self._files[name].source

    def _import(
        self,
        name: str,
        globals: Any = None,
        locals: Any = None,
        fromlist: Sequence[str] | None = (),
        level: int = 0,
    ) -> ModuleType:
        top = f"{self.package}.{name.partition('.')[0]}"
        # C code, such as pickle's, passes a list, and then seeks the module under its plain name.
        if level or top not in self._files or isinstance(fromlist, list):
            return __import__(name, globals, locals, fromlist, level)
        module = __import__(f"{self.package}.{name}", globals, locals, fromlist)
        return module if fromlist else sys.modules[top]
