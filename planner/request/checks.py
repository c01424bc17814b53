"""Refuses a request whose numbers are out of range, or whose fields have the wrong type.

Checking each number in Python would take longer than the search. So compiled code notices that
one is wrong, and only then does Python look for it, to name it in the error.
"""

from collections.abc import Sequence, Sized

from msgspec.structs import fields

from defilade.base.compiled import inlined, subroutine
from defilade.base.errors import DefiladeError, wrong_type
from defilade.base.limits import AMOUNT, check_amount
from defilade.planner import limits
from defilade.planner.maps.places import Place, checked_position
from defilade.planner.request.tables import PlaceRow, Request
from defilade.planner.state import BotState, Enemy

_LISTS = [field.name for field in fields(BotState) if field.default == ()]


@subroutine
def is_in_range(request: Request) -> bool:
    header, bot = request.header, request.bot
    is_good = _is_position(bot) and _is_within_limits(bot.facing_x, bot.facing_y, bot.facing_z)
    for amount in (header.time, bot.health, bot.armor, bot.rounds):
        is_good &= 0 <= amount <= AMOUNT
    for goal in request.goal_places[: header.goal_count]:
        is_good &= _is_position(goal)
    for teammate in request.teammates[: request.counts.teammates]:
        is_good &= _is_position(teammate)
    for enemy in request.enemies[: header.enemy_count]:
        is_good &= _is_position(enemy) and 0 <= enemy.time <= AMOUNT
    return is_good


@inlined
def _is_position(place: PlaceRow) -> bool:
    return _is_within_limits(place.x, place.y, place.z)


@inlined
def _is_within_limits(x: float, y: float, z: float) -> bool:
    return abs(x) + abs(y) + abs(z) < limits.COORDINATE  # False for NaN too.


def refusal(state: BotState, goals: Sequence[Place], cause: Exception | None) -> DefiladeError:
    """Returns the error for a request that could not be written, or is not `is_in_range`."""
    try:
        _check_each_value(state, goals)
    except DefiladeError as error:
        return error
    except TypeError as error:
        cause = error
    return DefiladeError("bad_value", f"An argument or a field of the state is wrong: {cause}.")


def _check_each_value(state: BotState, goals: Sequence[Place]) -> None:
    if not isinstance(state, BotState):
        raise wrong_type("`state`", "a BotState", state)
    for name in _LISTS:
        if isinstance(value := getattr(state, name), str) or not isinstance(value, Sized):
            raise wrong_type(f"`{name}`", "a list", value)
    enemies = [enemy if isinstance(enemy, Enemy) else Enemy(enemy) for enemy in state.enemies]
    amounts = [("health", state.health), ("armor", state.armor)]
    amounts += [("time", state.time or 0), ("ammo", state.ammo or 0)]
    amounts += [("an enemy's time", enemy.time or 0) for enemy in enemies]
    for name, amount in amounts:
        check_amount(name, amount)
    if state.facing is not None:
        checked_position(state.facing)
    for place in (state.position, *goals, *state.teammates, *(e.position for e in enemies)):
        if not isinstance(place, str):
            checked_position(place)
