"""A contender's numbers as one vector: 0 is where it starts, and a step of 1 is large."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from numbers import Real
from typing import Any

from defilade.base.arrays import Doubles
from defilade.base.errors import DefiladeError, unknown, wrong_type
from defilade.bridge.bots.tunable import Tunable
from defilade.experiments.schedule.contender import PICKUPS, Contender, short_name
from defilade.experiments.studies.tuning.axes import Axis, FixedAxis, RangeAxis, WeightAxis
from defilade.planner import limits
from defilade.planner.profiles.profile import factors_of
from defilade.planner.profiles.settings import SETTINGS

Ranges = Mapping[str, tuple[float, float]]

_USUAL_WEIGHT, _USUAL_WORTH = 1.0, 4.0  # A pickup's worth is in seconds.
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
    "stop_fade_seconds": (1.0, 20.0),
    "stale_seconds": (1.0, 60.0),
    "squad_spread": (0.0, 2.0),
    "squad_wait_seconds": (0.0, 60.0),
}


class SearchSpace:
    def __init__(
        self,
        start: Contender,
        only: Sequence[str] = (),
        ranges: Ranges | None = None,
        terms: Sequence[str] = (),
    ) -> None:
        """`only` names numbers, or the groups `weights`, `pickups`, `settings` and `bot`.

        By default all are tuned but the settings. A number with a range is always tuned.
        """
        self.start, profile = start, start.profile
        self._terms = list(dict.fromkeys([*terms, *profile.weights]))
        axes: dict[str, list[Axis]] = {
            **{
                f"weights.{term}": [WeightAxis(f, _USUAL_WEIGHT) for f in factors_of(weight)]
                for term, weight in profile.weights.items()
            },
            **{
                f"{PICKUPS}.{kind}": [
                    WeightAxis(factor, _USUAL_WEIGHT if index else _USUAL_WORTH)
                    for index, factor in enumerate(factors_of(weight))
                ]
                for kind, weight in profile.pickups.items()
            },
            **{
                f"settings.{name}": [RangeAxis(_setting_range(start, name))]
                for name in SETTING_RANGES
            },
            **{
                f"bot.{name}": [
                    RangeAxis(replace(own, default=start.bot.values.get(name, own.default)))
                ]
                for name, own in start.bot.tunables.items()
            },
        }
        ranged = set()
        for name, ends in (ranges or {}).items():
            if (full := start.full_name(name, self._terms)) in ranged:
                raise DefiladeError("bad_value", f"`{full}` has two ranges.")
            for end in ends:
                start.with_value(full, end, self._terms)  # Refuses an end that is out of bounds.
            axes[full] = _within(full, axes.get(full, [WeightAxis(0.0, _USUAL_WEIGHT)]), *ends)
            ranged.add(full)
        chosen = {full for name in only for full in _named(name, list(axes))}
        chosen = chosen or {name for name in axes if not name.startswith("settings.")}
        self._axes = {name: own for name, own in axes.items() if name in chosen | ranged}
        self._coordinates = [
            (axis, ends) for own in self._axes.values() for axis in own for ends in axis.limits
        ]
        self.size = len(self._coordinates)
        if not self.size:
            message = f"{profile.name} has no weights. List those to tune in it, even at 0."
            raise DefiladeError("bad_value", message)

    @property
    def moves_the_bot(self) -> bool:
        return any(name.startswith("bot.") for name in self._axes)

    def values(self, vector: Sequence[float]) -> dict[str, Any]:
        """Returns the value of each tuned number at this point, by its full name."""
        steps = iter(map(float, vector))
        moved = {name: [axis.moved(steps) for axis in own] for name, own in self._axes.items()}
        return {name: parts if len(parts) > 1 else parts[0] for name, parts in moved.items()}

    def spread(self, vectors: Doubles) -> Doubles:
        """Returns a generation within the limits, in which each whole number takes two values.

        Past a limit nothing changes, so a search that drifted there would learn no more. Nor would
        one whose steps had grown too short to reach the next whole number.
        """
        vectors = vectors.copy()
        for index, (axis, (low, high)) in enumerate(self._coordinates):
            steps = vectors[:, index]
            steps.clip(low, high, out=steps)
            if isinstance(axis, RangeAxis) and axis.number.is_whole:
                value, *others = {axis.moved(iter([step])) for step in steps.tolist()}
                if not others:
                    goes_up = steps.mean() * axis.shift + axis.number.default >= value
                    goes_up = value == axis.number.low or (goes_up and value < axis.number.high)
                    neighbour = value + (1 if goes_up else -1)
                    steps[-1 - index % len(steps)] = (neighbour - axis.number.default) / axis.shift
        return vectors

    def contender(self, vector: Sequence[float], name: str) -> Contender:
        moved = self.start
        for number, value in self.values(vector).items():
            moved = moved.with_value(number, value, self._terms)
        return replace(moved, profile=replace(moved.profile, name=name), name=name, changes={})


def checked_ranges(ranges: Mapping[str, Any]) -> Ranges:
    for name, ends in ranges.items():
        is_pair = isinstance(ends, list | tuple) and len(ends) == 2
        if not (is_pair and all(isinstance(end, Real) for end in ends) and ends[0] < ends[1]):
            raise wrong_type(f"the range of `{name}`", "a lower number and a higher one", ends)
    return ranges


def _within(name: str, axes: list[Axis], low: float, high: float) -> list[Axis]:
    """Returns the axes of a number that has a range. Of a weight, only its plain number moves."""
    first, *rest = axes
    start = first.number.default if isinstance(first, RangeAxis) else first.factor
    if not isinstance(start, int | float):
        message = f"`{name}` is a curve. Put a number before it, as in [1.0, CURVE], for the range."
        raise DefiladeError("bad_value", message)
    kind = int if isinstance(first, RangeAxis) and first.number.is_whole else float
    number = Tunable(kind(min(max(start, low), high)), kind(low), kind(high))
    return [RangeAxis(number), *(FixedAxis(a.factor) for a in rest if isinstance(a, WeightAxis))]


def _named(name: str, known: list[str]) -> list[str]:
    """Returns the full names that one entry of `only` stands for."""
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
    """Returns the setting's usual range, widened to hold a starting value beyond it."""
    value, (low, high) = getattr(start.profile.settings, name), SETTING_RANGES[name]
    value = type(low)(value)
    if name == "roam_stretch" and not value:
        value = start.profile.settings.max_stretch
    # For these settings, 0 means no limit, which is most like the highest value.
    if name.endswith(("_stretch", "fade_seconds", "stale_seconds")) and not value:
        value = high
    return Tunable(value, min(low, value), max(high, value))
