"""How this project uses numba.

A `kernel` is called from Python and cached on disk. A `subroutine` is called by kernels. It may
not allocate, which spares it the reference counting that would otherwise dominate a short search.
"""

import hashlib
import inspect
import re
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.extending import register_jitable

from planner.errors import DefiladeError
from planner.files import cache_folder, check_writable

Function = TypeVar("Function", bound=Callable[..., Any])

_ROOT = Path(__file__).parent.parent
_IMPORT = re.compile(r"^from ([\w.]+) import (\([^)]*\)|.*)", re.MULTILINE)


def kernel(function: Function, made_for: type | None = None) -> Function:
    """A kernel that takes any type is `made_for` each, so that it is cached with that type."""
    compiled = numba.njit(nogil=True, error_model="numpy", no_cfunc_wrapper=True)(function)
    source = Path(inspect.getfile(made_for or function))
    if (folder := _writable_cache()) and source.is_file():
        # numba watches only the kernel's own file, and would keep code from a changed import.
        users_setting = numba.config.CACHE_DIR
        numba.config.CACHE_DIR = str(
            folder / f"{_digest_with_imports(source)}{made_for.__name__ if made_for else ''}"
        )
        try:
            compiled.enable_caching()
        finally:
            numba.config.CACHE_DIR = users_setting
    return cast(Function, compiled)


def subroutine(function: Function) -> Function:
    return cast(Function, register_jitable(_nrt=False, error_model="numpy")(function))


def inlined(function: Function) -> Function:
    """A subroutine for inner loops, where passing its arrays would cost more than its work."""
    options = {"_nrt": False, "error_model": "numpy", "forceinline": True}
    return cast(Function, register_jitable(**options)(function))


@inlined
def whole(value: Any) -> int:
    """A 64-bit integer. In a kernel, `int` keeps a narrower one narrow, and tuples then clash."""
    return np.int64(value)  # type: ignore[return-value]


@inlined
def fill(array: Any, value: Any) -> None:
    """As `array[:] = value`, which numba compiles to a slower loop."""
    for index in range(len(array)):
        array[index] = value


@inlined
def copy(source: Any, target: Any, count: int) -> None:
    """From the front, so `source` may be a later part of `target`."""
    for index in range(count):
        target[index] = source[index]


@cache
def _writable_cache() -> Path | None:
    folder = cache_folder() / "kernels"
    try:
        check_writable(folder / "probe")
    except DefiladeError:
        return None
    return folder


@cache
def _digest_with_imports(source: Path) -> str:
    files, waiting = {source}, [source]
    while waiting:
        found = _our_imports(waiting.pop()) - files
        files |= found
        waiting += found
    return hashlib.sha256(b"".join(file.read_bytes() for file in sorted(files))).hexdigest()[:12]


@cache
def _our_imports(source: Path) -> set[Path]:
    candidates = set()
    for module, names in _IMPORT.findall(source.read_text(encoding="utf-8")):
        if module.partition(".")[0] in ("planner", "offline_analysis", "arena"):
            base = _ROOT.joinpath(*module.split("."))
            candidates.add(base.with_suffix(".py"))
            candidates.update(base / f"{name}.py" for name in re.findall(r"\w+", names))
    return {file for file in candidates if file.is_file()}
