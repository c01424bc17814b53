"""Ends a match in which a bot's turn never does.

Windows has no alarm signal, and a Dask task has no main thread. So the match runs in a thread of
its own, and the caller looks at that thread's stack a few times a second.
"""

import ctypes
import sys
import threading
import traceback
from collections.abc import Callable
from concurrent.futures import Future, wait
from types import FrameType
from typing import TypeVar

from defilade.bridge.pilot import Pilot
from defilade.experiments.user_code.bots import BotKind

Outcome = TypeVar("Outcome")

_LOOK_SECONDS = 0.25
_TURNS = (Pilot.receive.__code__, Pilot.finish.__code__, BotKind.make.__code__)
"""A match calls the user's code only from these functions."""
_EXCUSED = ("numba.core", "defilade.base.compiled.cache", "bdb", "_pydevd_bundle")
"""Time spent in these modules does not count: they are the compiler and debuggers."""


class StuckError(Exception):
    def __init__(self, seconds: float, frames: list[FrameType]) -> None:
        super().__init__(f"A bot's turn did not end within {seconds:g} s")
        self.stack = traceback.extract_stack(frames[0])
        self.frames = frames[::-1]


class _Abandoned(BaseException):
    """Raised in the match's thread. A bot's `except Exception` does not catch it."""


def run_watched(play: Callable[[], Outcome], seconds: float) -> Outcome:
    """Returns what `play` does, or raises `StuckError` once one turn has taken so long."""
    outcome = Future[Outcome]()

    def run() -> None:
        try:
            outcome.set_result(play())
        except BaseException as error:
            outcome.set_exception(error)

    thread = threading.Thread(target=run, name="match", daemon=True)
    thread.start()
    try:
        watched, waited = None, 0.0
        while not wait([outcome], _LOOK_SECONDS).done:
            frames = _frames_of(thread)
            turn = next((frame for frame in frames if frame.f_code in _TURNS), None)
            if turn is None or turn is not watched:
                watched, waited = turn, 0.0
            elif not any(str(f.f_globals.get("__name__")).startswith(_EXCUSED) for f in frames):
                waited += _LOOK_SECONDS  # And not the clock's time, which runs while a PC sleeps.
            if waited >= seconds:
                raise StuckError(seconds, frames)
    finally:
        if not outcome.done():
            _abandon(thread)
    return outcome.result()


def _frames_of(thread: threading.Thread) -> list[FrameType]:
    """Returns the thread's frames, from the innermost."""
    frame = sys._current_frames().get(thread.ident or 0)
    return [each for each, _ in traceback.walk_stack(frame)] if frame else []


def _abandon(thread: threading.Thread) -> None:
    """Ends the thread at its next line of Python. One that is blocked is left behind till then."""
    ident, exception = ctypes.c_ulong(thread.ident or 0), ctypes.py_object(_Abandoned)
    ctypes.pythonapi.PyThreadState_SetAsyncExc(ident, exception)
    thread.join(1.0)
