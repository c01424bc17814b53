"""The health that a bot loses in a second, by what its planner knows.

The two formulas use only arithmetic, so the planner runs them on numbers and the fit on arrays.
"""

from dataclasses import dataclass, field, fields
from typing import Any, TypeVar, cast

import msgspec

from defilade.base.arrays import Doubles
from defilade.base.compiled import inlined
from defilade.base.compiled.records import Row
from defilade.base.errors import DefiladeError
from defilade.planner import limits

Amount = TypeVar("Amount", float, Doubles)

_NEAREST = 100.0  # At no distance, a slope would have no meaning.


def _number(default: float, least: float, most: float = limits.WEIGHT) -> float:
    return field(default=default, metadata={"range": (least, most)})


@dataclass(frozen=True)
class DamageModel:
    """docs/profiles.md describes each field. The defaults were fitted in the arena."""

    any_weapon: float = _number(2.38, 0)
    by_strength: float = _number(20.6, 0)
    half_range: float = _number(800.0, 10)
    beyond_reach: float = _number(0.0, 0)
    from_above: float = _number(0.254, -1, 1)
    out_of_sight: float = _number(0.0261, 0, 1)
    news_seconds: float = _number(0.378, 0.01)
    ahead_seconds: float = _number(2.7, 0.01)
    unseen: float = _number(25.5, 0)
    anywhere: float = _number(1.75, 0)
    lull: float = _number(0.99, 0, 1)
    far_from_cover: float = _number(0.116, -1)

    def __post_init__(self) -> None:
        for name, (least, most) in RANGES.items():
            value = getattr(self, name)
            if not (isinstance(value, int | float) and least <= value <= most):
                message = f"`{name}` must be a number from {least:g} to {most:,.0f}."
                raise DefiladeError("bad_value", message)


RANGES: dict[str, tuple[float, float]] = {f.name: f.metadata["range"] for f in fields(DamageModel)}

DamageRow = cast(Any, msgspec.defstruct("DamageRow", [(n, float) for n in RANGES], bases=(Row,)))
"""The same fields for compiled code."""


@inlined
def rate_from_enemy(
    model: DamageModel,
    view: Amount,
    gap_squared: Amount,
    rise: Amount,
    strength: Amount,
    reach: Amount,
    age: Amount,
) -> Amount:
    """Returns what one enemy deals, if it stays where it was thought to be `age` seconds ago."""
    weapon = model.any_weapon + model.by_strength * strength
    sight = model.out_of_sight + (1 - model.out_of_sight) * view
    height = 1 + model.from_above * rise / (gap_squared + _NEAREST**2) ** 0.5
    distance = 1 + gap_squared * (1 / model.half_range**2 + model.beyond_reach / (reach * reach))
    rate: Amount = weapon * sight * height / (distance * (1 + age / model.news_seconds))
    return rate


@inlined
def damage_rate(
    model: DamageModel,
    from_enemies: Amount,
    watched: Amount,
    openness: Amount,
    ahead: Amount,
    elapsed: float,
) -> Amount:
    """Returns the whole rate on a link that the bot will be on in `ahead` seconds.

    What it knows now counts for less and less, and where enemies tend to be for more.
    The lull began `elapsed` seconds ago.
    """
    still_true = 1 / (1 + ahead / model.ahead_seconds)
    lull_left = 1 / (1 + (elapsed + ahead) / model.ahead_seconds)
    from_others = (model.anywhere + model.unseen * watched) * (1 - model.lull * lull_left)
    return (still_true * from_enemies + from_others) * (1 + model.far_from_cover * openness)
