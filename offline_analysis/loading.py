"""Opens a map that a user names."""

import os
from pathlib import Path

from planner.errors import unknown
from planner.maps.tacmap import read_tacmap
from planner.maps.tactical_map import TacticalMap


def load_map(source: str | os.PathLike[str]) -> TacticalMap:
    """A `.tacmap` file, or a built-in map by name."""
    path = Path(source)
    if path.is_file() or path.suffix or len(path.parts) > 1:
        return read_tacmap(path)
    # Imported here, so that a program that only reads files starts sooner.
    from offline_analysis.analysis import analyze
    from offline_analysis.generator.catalog import NAMED_MAPS, built_in_level
    from offline_analysis.sources import Sources

    if (level := built_in_level(path.name)) is None:
        nearby = [file.name for file in Path().glob("*.tacmap")]
        raise unknown("map", str(source), [*NAMED_MAPS, "DM-Generated-SIZE-SEED", *nearby])
    return analyze(Sources(*level, origin={"graph": "built in", "geometry": "built in"}))
