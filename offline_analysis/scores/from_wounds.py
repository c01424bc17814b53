"""Where bots were hurt and killed, in recordings and in our own matches."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from defilade.base.arrays import Doubles, Floats
from defilade.base.errors import DefiladeError
from defilade.offline_analysis.sources.readers.recording import Wound
from defilade.planner.maps.tactical_map import TacticalMap

_SPREAD_SECONDS = 1.5


class Casualties(NamedTuple):
    """The totals of some matches, for each waypoint."""

    visits: Doubles
    """The number of batches in which the waypoint was the nearest to a bot."""
    deaths: Doubles
    matches: int


def danger(world: TacticalMap, wounds: Sequence[Wound]) -> Floats:
    """Returns danger from 0 to 1. A wound spreads by travel time, so never through a wall."""
    heat = np.zeros(len(world.graph.waypoints), np.float32)
    for wound in wounds:
        try:
            waypoint = world.locate(wound.position)[1]
        except DefiladeError:
            continue  # A fall into the void.
        heat += wound.damage * _nearness(world, waypoint)
    return _shares_of_worst(heat)


def with_casualties(world: TacticalMap, casualties: Casualties) -> TacticalMap:
    """Returns the map with the danger that the matches show, or a recording's if that is more."""
    if not casualties.deaths.any():
        warning = "No bot died in these matches, so they add no danger."
        return replace(world, warnings=(*world.warnings, warning))
    learned = _deaths_per_visit(world.without_shortcuts, casualties)
    score = np.maximum(learned, world.scores.get("danger", 0))
    origin = {**world.origin, "danger": f"{casualties.matches:,} matches"}
    return replace(world, scores={**world.scores, "danger": score}, origin=origin)


def _deaths_per_visit(world: TacticalMap, casualties: Casualties) -> Floats:
    """Returns deaths per visit, scaled to 1 at the worst place, so busy does not mean dangerous."""
    visits, deaths = np.zeros((2, len(world.graph.waypoints)))
    for waypoint in np.flatnonzero(casualties.visits + casualties.deaths).tolist():
        nearness = _nearness(world, waypoint)
        visits += casualties.visits[waypoint] * nearness
        deaths += casualties.deaths[waypoint] * nearness
    # Each place starts with one mean life of safe visits, or a single death where hardly anyone
    # goes would outweigh all the rest.
    mean_life = max(casualties.visits.sum() / casualties.deaths.sum(), 1.0)
    return _shares_of_worst((deaths / (visits + mean_life)).astype(np.float32))


def _nearness(world: TacticalMap, waypoint: int) -> Floats:
    nearness: Floats = np.maximum(1 - world.travel_table[:, waypoint] / _SPREAD_SECONDS, 0)
    return nearness


def _shares_of_worst(values: Floats) -> Floats:
    shares: Floats = values / (values.max() or np.float32(1))
    return shares
