"""Digests a user's code with all that it refers to, so that results of other code are not reused.

A file that we load ourselves is known by its text. An object that we are handed is known by what
is in memory, since a notebook has no file and an imported file may have been edited since. A
pickle will not do for that: it changes with line numbers, the order of sets, and from run to run.
"""

import copyreg
import dis
import hashlib
import logging
import secrets
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from importlib import import_module
from importlib.util import resolve_name
from types import CellType, CodeType, FunctionType, MappingProxyType, ModuleType
from typing import Any

from experiments.user_code.versions import library_version
from planner.costs.local_imports import SourceFile, is_installed, is_local, local_imports
from planner.costs.plugin_import import PluginFile
from planner.maps.tacmap import encode_tacmap
from planner.maps.tactical_map import TacticalMap

_PLAIN = (type(None), type(...), bool, int, float, complex, str)
_BOOKKEEPING = {
    *("__builtins__", "__cached__", "__file__", "__loader__", "__path__", "__spec__"),
    *("__dict__", "__doc__", "__firstlineno__", "__module__", "__slotnames__", "__weakref__"),
    *("__annotations__", "__dataclass_fields__", "__warningregistry__", "_abc_impl"),
}
"""What Python keeps on modules and classes. None of it decides what their code does."""


def fingerprint(value: object) -> str:
    """A digest that is the same in every process for as long as the value and its code are."""
    try:
        return _Walk().digest(value).hex()[:16]
    except Exception as error:  # Any object may refuse to be taken apart, in its own way.
        logging.getLogger("defilade").warning(
            "No result will be reused, since a change in your code would go unnoticed: %s.", error
        )
        return secrets.token_hex(8)


def fingerprint_if_possible(value: object) -> str | None:
    with suppress(Exception):
        return _Walk().digest(value).hex()[:16]
    return None


def is_users(module: ModuleType | None) -> bool:
    """Whether the module is a script, a notebook, or a file of the user's own."""
    if module is None or module.__name__ == "__main__":
        return True
    file = getattr(module, "__file__", None)
    if file is None:
        return not is_installed(module.__name__.partition(".")[0])
    return file.endswith(".py") and is_local(file)


class _Walk:
    def __init__(self) -> None:
        self._digests: dict[int, bytes] = {}
        self._alive: list[object] = []  # So that no id is used twice.

    def digest(self, value: Any) -> bytes:
        if type(value) in _PLAIN:
            return hashlib.sha256(ascii(value).encode()).digest()
        if type(value) in (bytes, bytearray):
            return hashlib.sha256(b"b" + value).digest()
        if id(value) not in self._digests:
            self._alive.append(value)
            self._digests[id(value)] = b"cycle"
            parts = map(self.digest, _parts(value))
            ordered = sorted(parts) if isinstance(value, set | frozenset) else parts
            whole = b"".join((type(value).__name__.encode(), *ordered))
            self._digests[id(value)] = hashlib.sha256(whole).digest()
        return self._digests[id(value)]


def _parts(value: Any) -> Iterable[object]:
    """What makes the value what it is."""
    if type(value) in (list, tuple) or isinstance(value, set | frozenset):
        return list(value)
    if type(value) in (dict, MappingProxyType):
        return list(value.items())
    match value:
        case PluginFile():
            main = SourceFile("__main__", value.path, value.source)
            return value.source, _imported_files([main, *value.neighbours], value.neighbours)
        case TacticalMap():
            return [encode_tacmap(value)]
        case ModuleType():
            return _members(value) if is_users(value) else _library_name(value.__name__, "")
        case type() if is_users(sys.modules.get(value.__module__)):
            return value.__name__, value.__bases__, _members(value)
        case type():
            return _library_name(value.__module__, value.__qualname__)
        case FunctionType():
            return _function_parts(value)
        case CodeType():
            arguments = value.co_argcount, value.co_kwonlyargcount, value.co_varnames
            return (
                value.co_code,
                value.co_exceptiontable,
                value.co_consts,
                value.co_names,
                arguments,
            )
        case CellType():
            return [] if value == CellType() else [value.cell_contents]
        case property():
            return value.fget, value.fset, value.fdel
        case cached_property():
            return [value.func]
        case _ if callable(value) and "__wrapped__" in getattr(value, "__dict__", ()):
            return type(value), value.__wrapped__  # A cache or a compiler, without its contents.
        case staticmethod() | classmethod():
            return [value.__func__]
    return _pickled_parts(value)


def _pickled_parts(value: Any) -> Iterable[object]:
    reducer = copyreg.dispatch_table.get(type(value))
    reduced = reducer(value) if reducer else value.__reduce_ex__(4)
    if isinstance(reduced, str):
        return type(value), reduced
    return [list(part) if isinstance(part, Iterator) else part for part in reduced]


def _members(owner: ModuleType | type) -> list[tuple[str, object]]:
    return [(name, member) for name, member in vars(owner).items() if name not in _BOOKKEEPING]


def _library_name(module: str, name: str) -> tuple[object, ...]:
    return module, name, library_version(module.partition(".")[0])


def _function_parts(function: FunctionType) -> Iterable[object]:
    names, code = function.__globals__, function.__code__
    held = function.__closure__, function.__defaults__, function.__kwdefaults__
    home = sys.modules.get(names.get("__name__", ""))
    if not is_users(home):
        name = _library_name(names["__name__"], code.co_qualname)
        return (name, held) if "<" in code.co_qualname else name
    steps = list(_instructions(code))
    read = {step.argval for step in steps if step.opname in ("LOAD_GLOBAL", "LOAD_NAME")}
    used = [(name, names[name]) for name in sorted(read) if name in names]
    return code, held, vars(function), used, _late_imports(steps, names.get("__package__"))


def _instructions(code: CodeType) -> Iterator[dis.Instruction]:
    yield from (step for step in dis.get_instructions(code) if step.opname != "EXTENDED_ARG")
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from _instructions(inner)


def _late_imports(steps: list[dis.Instruction], package: str | None) -> list[object]:
    """What a function imports when it runs: here from memory, and on a worker from the disk."""
    modules = []
    for level, members, step in zip(steps, steps[1:], steps[2:], strict=False):
        if step.opname == "IMPORT_NAME":
            with suppress(ImportError):
                name = resolve_name("." * level.argval + step.argval, package)
                modules += [name, *(f"{name}.{member}" for member in members.argval or ())]
    if not modules:
        return []
    importer = SourceFile("", "", f"import {', '.join(modules)}")
    loaded = []
    for file in local_imports(importer.imports, sys.path):
        with suppress(Exception):  # The match reports it, if it gets that far.
            loaded.append(import_module(file.module))
    return [loaded, _imported_files([importer])]


def _imported_files(importers: list[SourceFile], known: Iterable[SourceFile] = ()) -> list[object]:
    """The text of each local file that these import, and the version of each library."""
    own = {file.module: file for file in known}
    modules = {module for file in importers for module in file.imports}
    files = [*own.values(), *local_imports(modules - own.keys(), sys.path)]
    packages = {name.partition(".")[0] for file in (*importers, *files) for name in file.imports}
    versions = [library_version(name) for name in sorted(packages) if is_installed(name)]
    return [[(file.module, file.source) for file in files], versions]
