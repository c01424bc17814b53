"""What a bot tells the planner about itself and its enemies."""

from collections.abc import Sequence

from msgspec import Struct

from planner.errors import DefiladeError
from planner.maps.places import Place


class Enemy(Struct, frozen=True, omit_defaults=True):
    position: Place
    id: str | None = None


class BotState(Struct, frozen=True, omit_defaults=True):
    position: Place
    health: float = 100.0
    armor: float = 0.0
    enemies: Sequence[Enemy | Place] = ()

    def __post_init__(self) -> None:
        check_amount("health", self.health)
        check_amount("armor", self.armor)


def check_amount(name: str, value: float, highest: float = 1e9) -> None:
    try:
        if 0 <= value <= highest:  # False for NaN too.
            return
    except TypeError:
        pass
    message = f"`{name}` must be a number from 0 to {highest:,.0f}, not {value!r:.40}."
    raise DefiladeError("bad_value", message)
