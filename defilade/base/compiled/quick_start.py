"""Lets the planner answer at once on a machine that has not compiled it yet.

Compiling takes most of a minute, and an interpreted request a fiftieth of a second. So a kernel
that is not in the cache runs as plain Python, until one of three things happens:

- interpreting has taken a second in all, which shows that there is more work to come;
- `compile_now` is called, before work that needs the speed;
- `compile_in_background` is done. It suits a service, which must never stop answering.
"""

import atexit
import importlib
import logging
import pickle
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any, ClassVar, Generic, ParamSpec, TypeVar

import numba
import numpy as np
from numba.core.compiler_lock import global_compiler_lock

from defilade.base.compiled.decorators import HAS_CACHE, kernel

Parameters = ParamSpec("Parameters")
Result = TypeVar("Result")

_log = logging.getLogger("defilade")
_CHILD_PROGRAM = """import os, pickle, signal, sys, threading
signal.signal(signal.SIGINT, signal.SIG_IGN)
sys.path, kernels = pickle.load(sys.stdin.buffer)
kernels = pickle.loads(kernels)
# The pipe closes however the parent ends, and the child then exits.
threading.Thread(target=lambda: (os.read(0, 1), os._exit(1)), daemon=True).start()
for kernel in kernels: kernel.compile()
os._exit(0)"""
_EXIT_WAIT_SECONDS = 3.0
_starting = threading.Lock()


class QuickStart(Generic[Parameters, Result]):
    """A kernel, to be called as `run`, and always with arguments of the same types."""

    interpreting_seconds_left: ClassVar[float] = 1.0
    uncompiled: ClassVar[list["QuickStart[Any, Any]"]] = []
    """The kernels that have been interpreted, and so know their arguments' types."""
    background: ClassVar[threading.Thread | None] = None

    def __init__(self, function: Callable[Parameters, Result]) -> None:
        self.run: Callable[Parameters, Result] = self._run_uncompiled
        self._function = function
        self._kernel: Any = kernel(function)
        self._types: tuple[Any, ...] | None = None

    def compile(self) -> None:
        self.run = self._kernel.compile(self._types)

    @property
    def is_compiled(self) -> bool:
        return self.run != self._run_uncompiled

    def __reduce__(self) -> tuple[Any, ...]:
        return _imported, (self._function.__module__, self._function.__name__, self._types)

    def _run_uncompiled(self, *arguments: Parameters.args, **_: Parameters.kwargs) -> Result:
        if not numba.config.DISABLE_JIT and self._is_time_to_compile(arguments):
            self.compile()
            return self.run(*arguments, **_)
        began = time.perf_counter()
        with np.errstate(all="ignore"):  # Compiled code overflows and divides by 0 in silence.
            result = self._function(*arguments, **_)
        QuickStart.interpreting_seconds_left -= time.perf_counter() - began
        return result

    def _is_time_to_compile(self, arguments: tuple[Any, ...]) -> bool:
        if self._types is None:
            self._types = tuple(map(numba.typeof, arguments))
            if HAS_CACHE and self._kernel.is_cached(self._types):
                return True
            QuickStart.uncompiled.append(self)
        return QuickStart.interpreting_seconds_left < 0 and QuickStart.background is None


def compile_now() -> None:
    """Compiles every kernel that has so far been interpreted."""
    for waiting in QuickStart.uncompiled:
        waiting.compile()


def compile_in_background(rehearse: Callable[[], object]) -> None:
    """Compiles the kernels that `rehearse` calls, which are interpreted meanwhile."""
    with _starting:
        if QuickStart.background is not None:
            return
        thread = QuickStart.background = threading.Thread(target=_compile_behind, daemon=True)
    try:
        rehearse()
    finally:
        thread.start()


def _compile_behind() -> None:
    try:
        if waiting := [each for each in QuickStart.uncompiled if not each.is_compiled]:
            _log.info("Compiling the planner in the background. It is slower until that is done.")
            if HAS_CACHE:
                _fill_cache_from_a_child(waiting)
            atexit.register(_let_loading_finish)
            compile_now()  # This loads what the child saved, and compiles what it could not.
            _log.info("The planner is compiled.")
    finally:
        QuickStart.background = None


def _fill_cache_from_a_child(kernels: list[QuickStart[Any, Any]]) -> None:
    """Another process compiles, since a thread would halve this one's speed meanwhile."""
    command = [sys.executable, "-P", "-c", _CHILD_PROGRAM]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    child: Any = subprocess.Popen(command, bufsize=0, **pipes)  # type: ignore[call-overload]
    with child, suppress(OSError):
        child.stdin.write(pickle.dumps((sys.path, pickle.dumps(kernels))))
        output = child.stdout.read().decode(errors="replace")
        if child.wait():
            _log.warning("The compiling process failed, so this one compiles. %s", output[-500:])


def _let_loading_finish() -> None:
    """A process may crash if it ends while one of its threads is inside LLVM."""
    global_compiler_lock._lock.acquire(timeout=_EXIT_WAIT_SECONDS)


def _imported(module: str, name: str, types: tuple[Any, ...]) -> "QuickStart[Any, Any]":
    found: QuickStart[Any, Any] = getattr(importlib.import_module(module), name)
    found._types = types
    return found
