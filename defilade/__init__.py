"""Tactical pathfinding for Unreal Tournament 2004 bots. The names here are the public API."""

from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from defilade._api import *  # noqa: F403
    from defilade.experimenting import fit, match, round_robin, sweep, tune
    from defilade.simulating import *  # noqa: F403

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
    "GameEvent",
    "Hints",
    "Interception",
    "Item",
    "Leader",
    "Participant",
    "Pickup",
    "PlaceQuery",
    "Places",
    "Planner",
    "Player",
    "PlayerState",
    "PolicyBot",
    "Profile",
    "Projectile",
    "ReferenceBot",
    "Restrictions",
    "Route",
    "Settings",
    "Simulation",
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
    "parallel_env",
    "play",
    "round_robin",
    "save_map",
    "sweep",
    "tune",
]
_HOMES = {
    "experimenting": ("fit", "match", "round_robin", "sweep", "tune"),
    "simulating": (
        "GameEvent",
        "Participant",
        "PlayerState",
        "PolicyBot",
        "Simulation",
        "parallel_env",
    ),
}
"""These names need the arena or matplotlib, which a program that only plans should not wait for."""


def __getattr__(name: str) -> Any:
    # Importing numba takes a second, which `defilade --help` should not wait for.
    if name not in __all__:
        raise AttributeError(f"module 'defilade' has no attribute {name!r}")
    home = next((module for module, names in _HOMES.items() if name in names), "_api")
    globals()[name] = getattr(import_module(f"defilade.{home}"), name)
    return globals()[name]


def __dir__() -> list[str]:
    return __all__
