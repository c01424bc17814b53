"""Where the public names for stepping a game, and for learning in one, come from."""

from typing import TYPE_CHECKING, Any

from defilade.experiments.learning.policy_bot import PolicyBot as PolicyBot
from defilade.experiments.schedule.match_spec import MapSource
from defilade.experiments.simulation.setup import Participant as Participant
from defilade.experiments.simulation.simulation import Simulation as Simulation
from defilade.experiments.simulation.true_state import GameEvent as GameEvent
from defilade.experiments.simulation.true_state import PlayerState as PlayerState

if TYPE_CHECKING:
    from defilade.env import ParallelArena


def parallel_env(map: MapSource = "DM-Cloisters", **options: Any) -> "ParallelArena":
    """Returns a PettingZoo environment, as docs/learning.md describes. It needs the extra `rl`."""
    from defilade.env import ParallelArena

    return ParallelArena(map, **options)
