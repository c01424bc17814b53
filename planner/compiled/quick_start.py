"""Lets the planner answer at once on a machine that has not compiled it yet.

Compiling takes about a minute, and an interpreted request a fiftieth of a second. So a kernel that
is not in the cache runs as plain Python, until one of three things happens:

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
from typing import Any, ClassVar, Generic, ParamSpec, TypeVar

import numba
import numpy as np
from numba.core.compiler_lock import global_compiler_lock

from planner.compiled.cache import ArgumentTypes
from planner.compiled.decorators import kernel

Parameters = ParamSpec("Parameters")
Result = TypeVar("Result")

_log = logging.getLogger("defilade")
_CHILD_PROGRAM = """import pickle, signal, sys
signal.signal(signal.SIGINT, signal.SIG_IGN)  # Its parent ends it.
sys.path, kernels = pickle.load(sys.stdin.buffer)
for kernel in pickle.loads(kernels): kernel.compile()"""


class QuickStart(Generic[Parameters, Result]):
    """A kernel, to be called as `run`, and always with arguments of the same types."""

    interpreting_seconds_left: ClassVar[float] = 1.0
    uncompiled: ClassVar[list["QuickStart[Any, Any]"]] = []
    """Those that have been called, and so know their arguments' types."""
    background: ClassVar[threading.Thread | None] = None

    def __init__(self, function: Callable[Parameters, Result]) -> None:
        self.run: Callable[Parameters, Result] = self._run_uncompiled
        self._function = function
        self._kernel: Any = kernel(function)
        self._types: ArgumentTypes | None = None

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
            if self._kernel.is_cached(self._types):
                return True
            QuickStart.uncompiled.append(self)
        return QuickStart.interpreting_seconds_left < 0 and QuickStart.background is None


def compile_now() -> None:
    """Compiles every kernel that has so far been interpreted."""
    for waiting in QuickStart.uncompiled:
        waiting.compile()


def compile_in_background(rehearse: Callable[[], object]) -> None:
    """Compiles the kernels that `rehearse` calls, which are interpreted meanwhile."""
    if QuickStart.background is not None:
        return
    QuickStart.background = threading.Thread(target=_compile_in_a_child, daemon=True)
    try:
        rehearse()
    finally:
        QuickStart.background.start()


def _compile_in_a_child() -> None:
    """Another process fills the cache, since a thread would halve this one's speed meanwhile."""
    try:
        if waiting := [each for each in QuickStart.uncompiled if not each.is_compiled]:
            _log.info("Compiling the planner in the background. It is slower until that is done.")
            child = subprocess.Popen(
                [sys.executable, "-P", "-c", _CHILD_PROGRAM],
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
            )
            atexit.register(_stop, child)
            child.communicate(pickle.dumps((sys.path, pickle.dumps(waiting))))
            compile_now()  # This loads what the child saved, and compiles what it could not.
            _log.info("The planner is compiled.")
    finally:
        QuickStart.background = None


def _stop(child: "subprocess.Popen[bytes]") -> None:
    # The process would crash if it ended while the thread was inside LLVM.
    global_compiler_lock.acquire()
    child.kill()
    child.wait()


def _imported(module: str, name: str, types: ArgumentTypes) -> "QuickStart[Any, Any]":
    found: QuickStart[Any, Any] = getattr(importlib.import_module(module), name)
    found._types = types
    return found
