"""A contender's numbers as one vector: 0 is where it starts, and a step of 1 is large."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from bridge.tunable import Tunable
from experiments.contender import PICKUPS, Contender, short_name
from planner import limits
from planner.costs.profile import Curve, Factor, Weight, factors_of
from planner.errors import DefiladeError, unknown
from planner.settings import SETTINGS

_SMALL_WEIGHT = 0.1
"""Above this a step multiplies a weight. Below it a step adds, so 0 can be reached and left."""
_POINT_SHIFT = 0.15  # Of a curve's span.
_RANGE_SHIFT = 0.3  # Of the range of a setting or of a bot's number.
_LONGEST_STEP = 20.0
_WHOLE_INPUTS = ("intent", "flag_game", "has_flag")
SETTING_RANGES: dict[str, tuple[float, float]] = {
    "heuristic_weight": (1.0, 3.0),
    "heuristic_growth_seconds": (0.0, 20.0),
    "budget": (0, 2000),
    "variety": (0.0, 1.0),
    "fade_seconds": (1.0, 30.0),
    "max_stretch": (1.0, 12.0),
    "max_stops": (0, limits.STOPS),
    "replan_seconds": (0.25, 3.0),
    "switch_margin": (0.0, 0.5),
    "forget_seconds": (1.0, 60.0),
    "effective_range": (0.0, 4000.0),
    "flag_game_stretch": (1.0, 12.0),
    "roam_stretch": (1.0, 12.0),
    "escape_stop_stretch": (1.0, 3.0),
}


class Space:
    def __init__(self, start: Contender, only: Sequence[str] = ()) -> None:
        """`only` names numbers, or the groups `weights`, `pickups`, `settings` and `bot`.

        By default all are tuned but the settings.
        """
        self.start, profile = start, start.profile
        axes: dict[str, Weight | Tunable[Any]] = {
            **{f"weights.{term}": weight for term, weight in profile.weights.items()},
            **{f"{PICKUPS}.{kind}": weight for kind, weight in profile.pickups.items()},
            **{f"settings.{name}": _setting_range(start, name) for name in SETTING_RANGES},
            **{
                f"bot.{name}": replace(tunable, default=start.bot.values.get(name, tunable.default))
                for name, tunable in start.bot.tunables.items()
            },
        }
        chosen = {full for name in only for full in _named(name, list(axes))}
        self._axes = {
            name: axis
            for name, axis in axes.items()
            if (name in chosen if only else not name.startswith("settings."))
        }
        self.size = sum(
            1 if isinstance(axis, Tunable) else sum(map(_size, factors_of(axis)))
            for axis in self._axes.values()
        )
        if not self.size:
            message = f"{profile.name} has no weights. List those to tune in it, even at 0."
            raise DefiladeError("bad_value", message)

    @property
    def moves_the_bot(self) -> bool:
        return any(name.startswith("bot.") for name in self._axes)

    def values(self, vector: Sequence[float]) -> dict[str, Any]:
        """The value of each tuned number at this point, by its full name."""
        steps = iter(map(float, vector))
        values: dict[str, Any] = {}
        for name, axis in self._axes.items():
            if isinstance(axis, Tunable):
                values[name] = _shifted(axis, next(steps))
            else:
                factors = [_moved(factor, steps) for factor in factors_of(axis)]
                values[name] = factors if len(factors) > 1 else factors[0]
        return values

    def contender(self, vector: Sequence[float], name: str) -> Contender:
        moved, terms = self.start, list(self.start.profile.weights)
        for number, value in self.values(vector).items():
            moved = moved.with_value(number, value, terms)
        return replace(moved, profile=replace(moved.profile, name=name), name=name, changes={})


def _named(name: str, known: list[str]) -> list[str]:
    """The full names that one entry of `only` stands for."""
    if group := [full for full in known if full.partition(".")[0] == name]:
        return group
    found = [full for full in known if name in (full, short_name(full))]
    if len(found) > 1:
        raise DefiladeError("bad_value", f"`{name}` may be {' or '.join(found)}. Say which.")
    if not found and short_name(name) in SETTINGS:
        raise DefiladeError("bad_value", f"`{name}` is no number. Compare its choices in a sweep.")
    if name == "bot" and not found:
        raise DefiladeError("bad_value", "The bot declares no `Tunable`, so it has none to tune.")
    if not found:
        groups = {full.partition(".")[0] for full in known}
        raise unknown("weight", name, [*map(short_name, known), *sorted(groups)])
    return found


def _setting_range(start: Contender, name: str) -> Tunable[Any]:
    """The usual range, widened to hold a starting value beyond it."""
    value, (low, high) = getattr(start.profile.settings, name), SETTING_RANGES[name]
    value = type(low)(value)
    if name == "roam_stretch" and not value:
        value = start.profile.settings.max_stretch
    if name.endswith("_stretch") and not value:  # It is off, which is like the most.
        value = high
    return Tunable(value, min(low, value), max(high, value))


def _shifted(number: Tunable[Any], step: float) -> float:
    span = number.high - number.low
    digits = None if number.is_whole else 3 - math.floor(math.log10(span))
    shifted = round(number.default + _RANGE_SHIFT * span * step, digits)
    value: float = min(max(shifted, number.low), number.high)
    return value


def _slides(curve: Curve) -> bool:
    return curve.by not in _WHOLE_INPUTS and len(curve.points) > 1


def _size(factor: Factor) -> int:
    if isinstance(factor, Curve):
        return len(factor.points) * (1 + _slides(factor))
    if callable(factor):
        raise DefiladeError("bad_profile", "A weight that is a Python function cannot be tuned.")
    return 1


def _moved(factor: Factor, steps: Iterator[float]) -> Factor:
    if not isinstance(factor, Curve):
        assert not callable(factor)
        return _scaled(factor, next(steps))
    inputs: Sequence[float | str] = [x for x, _ in factor.points]
    weights = [_scaled(y, next(steps)) for _, y in factor.points]
    if _slides(factor):
        inputs = _slid([x for x, _ in factor.numbers], steps)
    return replace(factor, points=tuple(zip(inputs, weights, strict=True)))


def _scaled(weight: float, step: float) -> float:
    scaled = _SMALL_WEIGHT * math.sinh(
        math.asinh(weight / _SMALL_WEIGHT) + min(max(step, -_LONGEST_STEP), _LONGEST_STEP)
    )
    return float(f"{min(scaled, limits.WEIGHT):.3g}") if scaled > 1e-3 else 0.0


def _slid(inputs: list[float], steps: Iterator[float]) -> list[float]:
    """A curve's inputs, each moved by one step. They stay in order, and never meet."""
    span = inputs[-1] - inputs[0]
    digits = 2 - math.floor(math.log10(span))
    slid: list[float] = []
    for value in sorted(max(x + _POINT_SHIFT * span * next(steps), 0.0) for x in inputs):
        slid.append(round(max(value, slid[-1] + 10.0**-digits) if slid else value, digits))
    return slid
