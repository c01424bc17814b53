"""Opens a map that a user names."""

import os
from importlib import resources
from pathlib import Path

from defilade.base.errors import unknown
from defilade.base.files import checked_path
from defilade.planner.maps.tacmap import decode_tacmap, read_tacmap
from defilade.planner.maps.tactical_map import TacticalMap


def load_map(source: str | os.PathLike[str]) -> TacticalMap:
    """Returns the map in a `.tacmap` file, or a built-in map by name."""
    path = checked_path(source, "a map")
    if path.is_file() or path.suffix or len(path.parts) > 1:
        return read_tacmap(path)
    # The named maps come analysed, since an analysis would have to wait for the compiler.
    for file in (resources.files("defilade.configs") / "maps").iterdir():
        if file.name.lower() == f"{path.name.lower()}.tacmap":
            return decode_tacmap(file.read_bytes(), file.name)
    return analyze_built_in(path.name)


def analyze_built_in(name: str) -> TacticalMap:
    # Imported here, so that a program that only reads files starts sooner.
    from defilade.offline_analysis.analysis import analyze
    from defilade.offline_analysis.generator.catalog import NAMED_MAPS, built_in_level
    from defilade.offline_analysis.sources.sources import Sources

    if (level := built_in_level(name)) is None:
        nearby = [file.name for file in Path().glob("*.tacmap")]
        raise unknown(
            "map", name, [*NAMED_MAPS, "DM-Generated-SIZE-SEED", "DM-Rugged-SIZE-SEED", *nearby]
        )
    return analyze(Sources(*level, origin={"graph": "built in", "geometry": "built in"}))
