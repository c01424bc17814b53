"""Turns an exception in a match into its result, and finds whose code it came from."""

import traceback
from collections.abc import Sequence
from types import FrameType

from msgspec.structs import replace

from defilade.bridge.bots.bot import Bot
from defilade.bridge.bots.hooks import Hooks
from defilade.bridge.pilot import Pilot
from defilade.experiments.play.programs.program import ProgramError
from defilade.experiments.play.watchdog import StuckError
from defilade.experiments.schedule.match_spec import MatchSpec
from defilade.experiments.schedule.results import A, B, Result
from defilade.experiments.simulation.lineup import RefusedError
from defilade.plugins.local_imports import is_local
from defilade.plugins.plugin_import import from_users_code, users_traceback

_CAUSE_LENGTH, _TRACEBACK_LENGTH = 500, 8_000


def crashed(spec: MatchSpec, error: BaseException) -> Result:
    if isinstance(error, StuckError):
        stack = from_users_code(error.stack)
        # The innermost line of a loop differs from run to run, so the cause does not give it.
        cause = f"{error} (in {stack[0].name})"
        text = f"Traceback (most recent call last):\n{''.join(stack.format())}{error}."
    elif isinstance(error, ProgramError):
        cause, text = str(error), f"{error}. Its last output:\n{error.output}"
    else:
        stack = traceback.extract_tb(error.__traceback__)
        where = next((line for line in reversed(stack) if is_local(line.filename)), stack[-1])
        cause = f"{type(error).__name__}: {error} (in {where.name}, line {where.lineno})"
        text = users_traceback(error)
    cause, text = _encodable(cause[:_CAUSE_LENGTH]), _encodable(text[-_TRACEBACK_LENGTH:])
    result = replace(spec.blank_result(), crash=cause, traceback=text)
    if (culprit := _culprit(spec, error)) is None:
        return result
    return replace(result, forfeit=culprit, think_seconds=spec.rules.think_seconds)


def is_from_a_bot(error: BaseException) -> bool:
    return any(isinstance(frame.f_locals.get("self"), Bot) for frame in _frames_of(error))


def _culprit(spec: MatchSpec, error: BaseException) -> int | None:
    """Returns the side whose own code is at fault, or None if it is ours or the machine."""
    if isinstance(error, ProgramError):
        return error.side
    frames = _frames_of(error)
    for depth, frame in enumerate(frames):
        if (side := _side_of(spec, frame.f_locals.get("self"))) is not None:
            # A hook with the wrong parameters fails before any frame of the user's begins.
            is_bad_hook = isinstance(frames[-1].f_locals.get("self"), Hooks)
            is_own = isinstance(error, RefusedError) or is_bad_hook
            is_own = is_own or any(map(_is_users, frames[depth:]))
            return side if is_own and spec.rules.runs_users_code(spec.contenders[side]) else None
    return None


def _frames_of(error: BaseException) -> Sequence[FrameType]:
    """Returns the frames of the error's stack, from the outermost."""
    if isinstance(error, StuckError):
        return error.frames
    return [frame for frame, _ in traceback.walk_tb(error.__traceback__)]


def _side_of(spec: MatchSpec, owner: object) -> int | None:
    """Returns the side that a pilot plays for, or the only side that has this kind of bot."""
    if isinstance(owner, Pilot):
        return {"A": A, "B": B}.get(owner.entry.name.partition("-")[0])
    sides = [side for side in (A, B) if spec.contenders[side].bot is owner]
    return sides[0] if len(sides) == 1 else None


def _is_users(frame: FrameType) -> bool:
    """Returns whether the frame runs the user's code: a local file, or an installed bot."""
    module, file = str(frame.f_globals.get("__name__")), frame.f_code.co_filename
    if file.startswith("<frozen") or module.startswith("defilade."):
        return False
    return is_local(file) or isinstance(frame.f_locals.get("self"), Bot)


def _encodable(text: str) -> str:
    return text.encode(errors="replace").decode()
