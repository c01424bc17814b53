"""A map's scores as CSV."""

import csv
import io
from pathlib import Path

from defilade.base.files import write_text
from defilade.planner.maps.tactical_map import TacticalMap


def write_scores(world: TacticalMap, path: Path) -> None:
    """Writes a row for each waypoint. A score that the map lacks has no column."""
    text = io.StringIO()
    table = csv.writer(text)
    table.writerow(["waypoint", "kind", "x", "y", "z", *map(as_text_cell, world.scores)])
    for index, waypoint in enumerate(world.graph.waypoints):
        scores = (f"{values[index]:.5g}" for values in world.scores.values())
        name = as_text_cell(world.graph.ids[index])
        table.writerow([name, waypoint.kind, *waypoint.position, *scores])
    write_text(text.getvalue(), path)


def as_text_cell(text: str) -> str:
    """Returns the text, escaped if a spreadsheet would run it as a formula."""
    return f"'{text}" if text.startswith(("=", "+", "-", "@", "\t", "\r")) else text
