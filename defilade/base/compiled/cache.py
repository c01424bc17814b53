"""Keeps each kernel's machine code in a file. A cache that fails costs only a compilation.

numba's own cache would keep code from a changed import, and raises if a file is damaged or the
disk is full.
"""

import ast
import hashlib
import inspect
import logging
import pickle
import sys
from collections.abc import Callable
from contextlib import ExitStack, suppress
from functools import cache
from pathlib import Path
from typing import Any

import numba
from filelock import FileLock
from numba.core import caching, codegen, compiler, registry, serialize, sigutils
from numba.core.compiler_lock import global_compiler_lock

from defilade.base.errors import DefiladeError
from defilade.base.files import cache_folder, replacing
from defilade.base.source_files import path_of

# These are looked up on import, so that `decorators` can fall back if numba has dropped one.
_reduce, _rebuild = compiler.CompileResult._reduce, compiler.CompileResult._rebuild
_dumps, _normalize_signature = serialize.dumps, sigutils.normalize_signature
_processor_of = codegen.JITCPUCodegen.magic_tuple

_CHECKSUM_BYTES = 32

ArgumentTypes = tuple[Any, ...]


class CachedKernel(registry.CPUDispatcher):
    def __init__(self, function: Callable[..., Any], options: dict[str, Any]) -> None:
        super().__init__(function, targetoptions=options)
        self._cache = _KernelFiles(function, self.targetctx)

    def is_cached(self, types: ArgumentTypes) -> bool:
        return self._cache.read(types) is not None

    def compile(self, signature: Any) -> Any:
        """Loads or compiles. If several processes start, one compiles and the others wait."""
        types = tuple(_normalize_signature(signature)[0])
        with global_compiler_lock, ExitStack() as stack:
            if types not in self.overloads and not self.is_cached(types):
                _announce_compiling()
                with suppress(OSError):
                    stack.enter_context(FileLock(self._cache.path(types).with_suffix(".lock")))
            return super().compile(types)


class _KernelFiles(caching.NullCache):
    """One file for each set of argument types: a checksum, then the pickled code."""

    def __init__(self, function: Callable[..., Any], context: Any) -> None:
        self._function = function
        self._context = context
        self._folder = cache_folder() / "kernels"
        # Read now, since the files may be edited while this process still runs their old code.
        self._sources = _digest_with_imports(Path(inspect.getfile(function)).resolve())

    def path(self, types: ArgumentTypes) -> Path:
        processor = _processor_of(self._context.codegen())
        versions = (numba.__version__, sys.version, numba.config.BOUNDSCHECK)
        key = repr((self._sources, self._function.__module__, types, processor, versions))
        digest = hashlib.sha256(key.encode()).hexdigest()[:16]
        return self._folder / f"{self._function.__name__}-{digest}.kernel"

    def read(self, types: ArgumentTypes) -> bytes | None:
        """Returns the pickled code, or None if its file is missing or damaged."""
        try:
            data = self.path(types).read_bytes()
        except OSError:
            return None
        checksum, code = data[:_CHECKSUM_BYTES], data[_CHECKSUM_BYTES:]
        return code if hashlib.sha256(code).digest() == checksum else None

    def load_overload(self, types: ArgumentTypes, context: Any) -> Any:
        if (code := self.read(types)) is None:
            return None
        context.refresh()
        return _rebuild(context, *pickle.loads(code))

    def save_overload(self, types: ArgumentTypes, result: Any) -> None:
        code = _dumps(_reduce(result))
        try:
            with replacing(self.path(types)) as file:
                file.write(hashlib.sha256(code).digest() + code)
        except DefiladeError:
            _warn_of_unwritable(self._folder)


@cache
def _announce_compiling() -> None:
    logging.getLogger("defilade").info(
        "Compiling for this machine, which is needed only once. It takes from seconds to a minute."
    )


@cache
def _warn_of_unwritable(folder: Path) -> None:
    logging.getLogger("defilade").warning(
        "Cannot keep compiled code in %s, so every start compiles again."
        " Set DEFILADE_CACHE to a folder that can be written.",
        folder,
    )


@cache
def _digest_with_imports(source: Path) -> str:
    contents = sorted(file.read_bytes() for file in files_imported_by(source))
    return hashlib.sha256(b"".join(contents)).hexdigest()


def files_imported_by(source: Path) -> set[Path]:
    """Returns the file, and the project's files that it imports, directly or not."""
    files, waiting = {source}, [source]
    while waiting:
        found = _direct_imports(waiting.pop()) - files
        files |= found
        waiting += found
    return files


@cache
def _direct_imports(source: Path) -> set[Path]:
    names = []
    for node in ast.walk(ast.parse(source.read_bytes())):
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom) and node.module:
            names += [node.module, *(f"{node.module}.{alias.name}" for alias in node.names)]
    paths = [path_of(name) for name in names if name.startswith("defilade.")]
    candidates = (
        file for path in paths for file in (path.with_suffix(".py"), path / "__init__.py")
    )
    return {file for file in candidates if file.is_file()}
