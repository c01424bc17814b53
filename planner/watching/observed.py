"""A planner that gives away what it knew at each request, for fitting a `DamageModel`."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from defilade.planner.planner import Planner
from defilade.planner.terms.damage_ahead import link_at_hand


class Outlook(NamedTuple):
    link: int
    """The first of the bot's route, or else one at hand, or -1."""
    threats: NDArray[Any]
    """Rows of `defilade.planner.memory.scene.Threat`."""


class ObservedPlanner(Planner):
    def outlook(self) -> Outlook:
        """Returns where the bot was at the latest request, and the threats that it knew of."""
        scene, path = self._work.scene, self._work.search.best
        threats = np.asarray(scene.threats)[: scene.summary.threat_count]
        link = path.links[0] if path.summary.link_count else link_at_hand(scene)
        return Outlook(int(link), threats[~threats["is_duplicate"]])
