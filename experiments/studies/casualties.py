"""Adds up where bots went and died in the journals of past matches."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from defilade.base.errors import DefiladeError
from defilade.base.files import read_bytes
from defilade.base.limits import AMOUNT
from defilade.base.output.run_folder import JOURNAL
from defilade.experiments.schedule.journal import read_results
from defilade.experiments.schedule.results import Side
from defilade.offline_analysis.scores.from_wounds import Casualties
from defilade.planner.maps.graph import Graph


def read_casualties(paths: Sequence[Path], graph: Graph) -> Casualties:
    """Returns the totals for this level. Each path is a journal, or the folder that holds one.

    A match that is in several journals counts once.
    """
    count = len(graph.waypoints)
    visits, deaths, counted = np.zeros(count), np.zeros(count), set[str]()
    for path in paths:
        journal = path / JOURNAL if path.is_dir() else path
        results = read_results(read_bytes(journal), journal).values()
        own = [
            result
            for result in results
            if result.sides and result.map.lower() == graph.name.lower()
        ]
        if not own:
            message = f"{journal} holds no finished match on {graph.name}."
            raise DefiladeError("mismatched_sources", message)
        for result in own:
            # Two versions of a user's bot have one key, so the tracks tell their matches apart.
            match = f"{result.key} {[side.visits for side in result.sides or ()]}"
            for side in () if match in counted else result.sides or ():
                _check_fit(side, graph, journal)
                visits += np.array(side.visits, np.float64)
                np.add.at(deaths, side.died_at, 1)
            counted.add(match)
    return Casualties(visits, deaths, len(counted))


def _check_fit(side: Side, graph: Graph, journal: Path) -> None:
    count = len(graph.waypoints)
    if len(side.visits) != count:
        message = (
            f"{journal} was played on another version of {graph.name},"
            f" with {len(side.visits)} waypoints and not {count}."
        )
        raise DefiladeError("mismatched_sources", message)
    has_sound_visits = all(0 <= visits <= AMOUNT for visits in side.visits)
    if not has_sound_visits or not all(0 <= waypoint < count for waypoint in side.died_at):
        raise DefiladeError("bad_journal", f"{journal} has visits or deaths that are out of range.")
