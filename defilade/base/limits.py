"""Bounds on any input, and the checks that apply a bound. Each package has its own limits too."""

import reprlib

from defilade.base.errors import DefiladeError, wrong_type

FILE_BYTES = 512 * 2**20
LINE_BYTES = 64 * 2**10
AMOUNT = 1e12
"""The highest value of any number that has no limit of its own."""
NAME_LENGTH = 256
"""Characters in any name, such as a bot's, a map's or a term's, and in a request's id."""
TOML_BYTES = 256 * 2**10


def check_count(count: int, limit: int, what: str) -> None:
    if count > limit:
        raise DefiladeError("too_large", f"Too many {what}: {count:,}. The limit is {limit:,}.")


def check_name(name: str, what: str) -> None:
    """Refuses a name that is not text or is too long. `what` is such as "a weapon's name"."""
    if not isinstance(name, str):
        raise wrong_type(what, "text", name)
    check_count(len(name), NAME_LENGTH, f"characters in {what}")


def check_amount(name: str, value: float, highest: float = AMOUNT) -> None:
    try:
        if 0 <= value <= highest and not isinstance(value, bool):  # False for NaN too.
            return
    except TypeError:
        pass
    bounds = f"from 0 to {highest:,.0f}" if highest < AMOUNT else "from 0 up"
    raise DefiladeError(
        "bad_value", f"`{name}` must be a number {bounds}, not {reprlib.repr(value)}."
    )
