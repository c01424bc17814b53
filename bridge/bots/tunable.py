"""A number that a bot declares, so that experiments can set it, sweep it and tune it."""

import inspect
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any, Generic, Self, TypeVar, overload

from defilade.base.errors import DefiladeError, wrong_type
from defilade.base.limits import AMOUNT

Number = TypeVar("Number", int, float)


@dataclass(frozen=True)
class Tunable(Generic[Number]):
    """A class attribute that reads as a number on each bot, as in `hurt = Tunable(45, 10, 90)`.

    It is `default` unless an experiment sets it. If the default and both bounds are integers, only
    integers are tried.
    """

    default: Number
    low: Number
    high: Number

    def __post_init__(self) -> None:
        for number in (self.default, self.low, self.high):
            if not (_is_number(number) and abs(number) <= AMOUNT):
                raise wrong_type("each argument of `Tunable`", "a finite number", number)
        if not self.low <= self.default <= self.high or self.low == self.high:
            message = f"{self} needs `low` below `high`, and `default` between them."
            raise DefiladeError("bad_value", message)

    @overload
    def __get__(self, bot: None, owner: type) -> Self: ...
    @overload
    def __get__(self, bot: object, owner: type) -> Number: ...
    def __get__(self, bot: object, owner: type) -> Any:
        return self if bot is None else self.default

    @property
    def is_whole(self) -> bool:
        return all(isinstance(number, Integral) for number in (self.default, self.low, self.high))

    def checked(self, name: str, value: Any) -> float:
        """Returns the value as the bot will read it, or raises if it is out of range."""
        is_in_range = _is_number(value) and self.low <= value <= self.high
        if not is_in_range or (self.is_whole and value != int(value)):
            kind = "a whole number" if self.is_whole else "a number"
            raise wrong_type(f"`{name}`", f"{kind} from {self.low:g} to {self.high:g}", value)
        return int(value) if self.is_whole else float(value)


def tunables_of(kind: type) -> dict[str, Tunable[Any]]:
    """Returns the numbers that a bot's class declares or inherits, by name."""
    members = inspect.getmembers_static(kind)
    return {name: member for name, member in members if isinstance(member, Tunable)}


def _is_number(value: object) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool)
