"""Levels read from their `.ut2` files: the stock ones in the game's folder, and Roughinery."""

import os
from pathlib import Path

import defilade

GAME_DIR = Path(folder) if (folder := os.environ.get("DEFILADE_GAME_DIR")) else None
SHARED_MAPS = Path(__file__).resolve().parents[3] / "shared" / "maps"

ROUGHINERY = "DM-1on1-Roughinery-FPS"
_WHOLE_STOCK_LEVELS = ("DM-1on1-Serpentine", "CTF-Maul", "CTF-1on1-Joust", "DM-Antalus")
STOCK_LEVELS = (*_WHOLE_STOCK_LEVELS, "DM-TrainingDay", "DM-Gael", "DM-Sulphur", "CTF-Magma")
REAL_LEVELS = (*_WHOLE_STOCK_LEVELS, ROUGHINERY)
"""The levels whose graph, link flags, pickups and geometry are all real."""


def level_file(name: str, maps: Path = SHARED_MAPS) -> Path | None:
    """Returns the level's `.ut2`, or None if the folder that holds it is not on this machine."""
    if name in STOCK_LEVELS:
        path = GAME_DIR and GAME_DIR / "Maps" / f"{name}.ut2"
    else:
        path = maps / name / f"{name}.ut2"
    return path if path and path.is_file() else None


def analyze_level(
    name: str, maps: Path = SHARED_MAPS, *, shortcuts: bool = True
) -> defilade.TacticalMap:
    if (path := level_file(name, maps)) is None:
        raise FileNotFoundError(f"{name}.ut2 is not there. Set DEFILADE_GAME_DIR, or give --maps.")
    return defilade.analyze(path, game_dir=GAME_DIR, shortcuts=shortcuts)
