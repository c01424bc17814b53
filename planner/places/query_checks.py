"""Refuses a bad query for places, before its request can change what is remembered."""

from collections.abc import Mapping
from numbers import Real

from defilade.base.errors import DefiladeError, unknown, wrong_type
from defilade.base.limits import AMOUNT, check_amount
from defilade.planner import limits
from defilade.planner.places.queries import PlaceQuery

_ANGLES = ("behind_target", "own_side")


def check_query(query: object, criteria: set[str]) -> None:
    """Checks the query and its fallbacks."""
    attempt = query
    for _ in range(1 + limits.FALLBACKS):
        if not isinstance(attempt, PlaceQuery):
            if attempt is not query:
                raise wrong_type("`fallback`", "a PlaceQuery", attempt)
            raise wrong_type("`query`", "a name or a PlaceQuery", attempt)
        for part in ("weights", "require", "at_most"):
            _check_numbers(part, getattr(attempt, part), criteria)
        check_amount("within_seconds", attempt.within_seconds or 0)
        if (attempt := attempt.fallback) is None:
            return
    raise DefiladeError("too_large", f"A query has over {limits.FALLBACKS} fallbacks.")


def _check_numbers(part: str, numbers: object, criteria: set[str]) -> None:
    if not isinstance(numbers, Mapping):
        raise wrong_type(f"`{part}`", "a dict of criteria and numbers", numbers)
    for name, value in numbers.items():
        if name not in criteria:
            raise unknown("criterion", name, sorted(criteria))
        if isinstance(value, bool) or not (isinstance(value, Real) and abs(float(value)) <= AMOUNT):
            raise wrong_type(f"`{name}`", "a finite number", value)
        if name in _ANGLES and part != "weights" and float(value) > 1:
            raise wrong_type(f"`{name}`", "at most 1, which stands for 180 degrees", value)
