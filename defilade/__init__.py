"""Tactical pathfinding for Unreal Tournament 2004 bots. The names here are the public API."""

from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from defilade._api import *  # noqa: F403
    from defilade.experimenting import fit, match, round_robin, sweep, tune

# A checkout keeps `planner` and the other packages beside this folder, and not in it.
if not (Path(__file__).parent / "planner").exists():
    __path__.append(str(Path(__file__).parents[1]))  # noqa: F405

__version__ = "0.2.0"
__all__ = [  # noqa: F405
    "Area",
    "Belief",
    "Bot",
    "BotResult",
    "BotState",
    "Client",
    "Curve",
    "DamageModel",
    "DefiladeError",
    "Enemy",
    "Explanation",
    "Flag",
    "Hints",
    "Interception",
    "Item",
    "Leader",
    "Pickup",
    "PlaceQuery",
    "Places",
    "Planner",
    "Player",
    "Profile",
    "Projectile",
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
    "Tunable",
    "Weapon",
    "Zone",
    "analyze",
    "fit",
    "load_map",
    "load_profile",
    "match",
    "play",
    "round_robin",
    "save_map",
    "sweep",
    "tune",
]
_EXPERIMENTS = ("fit", "match", "round_robin", "sweep", "tune")
"""They need the arena and matplotlib, which a program that only plans should not wait for."""


def __getattr__(name: str) -> Any:
    # Importing numba takes a second, which `defilade --help` should not wait for.
    if name not in __all__:
        raise AttributeError(f"module 'defilade' has no attribute {name!r}")
    home = import_module("defilade.experimenting" if name in _EXPERIMENTS else "defilade._api")
    globals()[name] = getattr(home, name)
    return globals()[name]


def __dir__() -> list[str]:
    return __all__
