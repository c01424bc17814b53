"""Our packages have common names, and a user's own `planner.py` would be imported instead."""

from importlib.util import find_spec
from pathlib import Path

_PACKAGES = ("planner", "bridge", "offline_analysis", "arena", "experiments", "configs")


def check_not_shadowed() -> None:
    root = Path(__file__).resolve().parents[1]
    for name in _PACKAGES:
        spec = find_spec(name)
        if spec and spec.origin and Path(spec.origin).resolve() != root / name / "__init__.py":
            culprit = spec.origin.removesuffix("__init__.py")
            raise ImportError(f"{culprit} hides Defilade's own package `{name}`. Rename it.")
