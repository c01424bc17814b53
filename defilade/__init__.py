"""Tactical pathfinding for Unreal Tournament 2004 bots. The names here are the public API."""

from typing import TYPE_CHECKING, Any

from defilade._shadowing import check_not_shadowed

if TYPE_CHECKING:
    from defilade._api import *  # noqa: F403

__version__ = "0.1.0"
__all__ = [  # noqa: F405
    "Area",
    "Bot",
    "BotResult",
    "BotState",
    "Client",
    "Curve",
    "DefiladeError",
    "Enemy",
    "Explanation",
    "Flag",
    "Hints",
    "Interception",
    "Item",
    "Pickup",
    "PlaceQuery",
    "Places",
    "Planner",
    "Player",
    "Profile",
    "ReferenceBot",
    "Restrictions",
    "Route",
    "Settings",
    "Spot",
    "Step",
    "Stop",
    "TacticalMap",
    "Term",
    "Threat",
    "Weapon",
    "Zone",
    "analyze",
    "load_map",
    "load_profile",
    "play",
    "save_map",
]


def __getattr__(name: str) -> Any:
    # Importing numba takes a second, which `defilade --help` should not wait for.
    if name not in __all__:
        raise AttributeError(f"module 'defilade' has no attribute {name!r}")
    check_not_shadowed()
    from defilade import _api

    globals().update({public: getattr(_api, public) for public in __all__})
    return globals()[name]


def __dir__() -> list[str]:
    return __all__
