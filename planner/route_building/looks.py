"""Which threat the bot should face along each link of its route."""

from defilade.base.arrays import Indices
from defilade.base.compiled import subroutine
from defilade.planner.maps.path import Path
from defilade.planner.memory.scene import Scene


@subroutine
def choose_looks(scene: Scene, path: Path, looks: Indices) -> None:
    """Writes for each link the threat that is likeliest to see it, or -1 if none can."""
    for index, link in enumerate(path.links[: path.summary.link_count]):
        looks[index] = -1
        most = 0.0
        for number, threat in enumerate(scene.threats[: scene.summary.threat_count]):
            likelihood = threat.presence * scene.world.views.in_view[threat.point, link]
            if likelihood > most:
                looks[index] = number
                most = likelihood
