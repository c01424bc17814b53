"""Finds Defilade's own source files, in an installed copy or in a checkout."""

from pathlib import Path

_BESIDE = ("arena", "bridge", "configs", "experiments", "offline_analysis", "planner")
_HOME = Path(__file__).resolve().parents[1]


def path_of(module: str) -> Path:
    """Returns the folder of a package of ours, or the file of a module without its suffix."""
    _, *parts = module.split(".")
    is_beside = parts and not (_HOME / parts[0]).exists() and parts[0] in _BESIDE
    return (_HOME.parent if is_beside else _HOME).joinpath(*parts).resolve()


def own_folders() -> list[Path]:
    """Returns the folders that hold our source. None of them is inside another."""
    beside = (path_of(f"defilade.{package}") for package in _BESIDE)
    return [_HOME, *(folder for folder in beside if folder.parent != _HOME)]
