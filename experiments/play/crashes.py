"""Turns an exception in a match into its result."""

import traceback

from msgspec.structs import replace

from bridge.bot import Bot
from experiments.match_spec import MatchSpec
from experiments.play.program import ProgramError
from experiments.play.watchdog import StuckError
from experiments.results import Result
from planner.costs.local_imports import is_local
from planner.costs.plugin_import import from_users_code, users_traceback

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
    return replace(spec.blank_result(), crash=cause, traceback=text)


def is_from_a_bot(error: BaseException) -> bool:
    frames = traceback.walk_tb(error.__traceback__)
    return any(isinstance(frame.f_locals.get("self"), Bot) for frame, _ in frames)


def _encodable(text: str) -> str:
    return text.encode(errors="replace").decode()
