"""The one exception for a caller's mistake."""

import reprlib
from collections.abc import Iterable

_LEAST_LIKENESS = 60  # Per cent. A name that is less alike is not suggested.


class DefiladeError(Exception):
    """Bad input, or a peer that cannot be reached. `code` is a stable name for programs."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = message

    def __str__(self) -> str:
        return self.message


def unknown(kind: str, name: str, choices: Iterable[str]) -> DefiladeError:
    """Returns the error `unknown_<kind>`, with the nearest match, or all of a few choices."""
    # Not difflib, which takes 50 ms over a map's waypoints while every other bot waits.
    from rapidfuzz import fuzz, process

    by_lower_case = {choice.lower(): choice for choice in choices}
    name = str(name)[:80]
    message = f"Unknown {kind} {name!r}."
    nearest = process.extractOne(
        name.lower(), list(by_lower_case), scorer=fuzz.ratio, score_cutoff=_LEAST_LIKENESS
    )
    if nearest:
        message += f" Did you mean {by_lower_case[nearest[0]]!r}?"
    elif 0 < len(by_lower_case) <= 24:
        message += f" Choose from: {', '.join(by_lower_case.values())}."
    return DefiladeError(f"unknown_{kind.replace(' ', '_')}", message)


def wrong_type(what: str, expected: str, value: object) -> DefiladeError:
    """Returns the error `bad_value`, which says that `what` must be `expected`, and what it is."""
    message = f"{what} must be {expected}, not {reprlib.repr(value)}."
    return DefiladeError("bad_value", message[0].upper() + message[1:])
