"""The one exception for a caller's mistake."""

import difflib
from collections.abc import Iterable


class DefiladeError(Exception):
    """Bad input, or a peer that cannot be reached. `code` is a stable name for programs."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = message

    def __str__(self) -> str:
        return self.message


def unknown(kind: str, name: str, choices: Iterable[str]) -> DefiladeError:
    """The error `unknown_<kind>`, with the nearest match or, when they are few, all choices."""
    by_lower_case = {choice.lower(): choice for choice in choices}
    name = name[:80]
    message = f"Unknown {kind} {name!r}."
    if nearest := difflib.get_close_matches(name.lower(), by_lower_case, n=1):
        message += f" Did you mean {by_lower_case[nearest[0]]!r}?"
    elif 0 < len(by_lower_case) <= 24:
        message += f" Choose from: {', '.join(by_lower_case.values())}."
    return DefiladeError(f"unknown_{kind.replace(' ', '_')}", message)
