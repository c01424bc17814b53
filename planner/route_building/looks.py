"""Which threat the bot should face along each link of its route."""

from defilade.base.compiled import subroutine
from defilade.base.compiled.records import Row, Table
from defilade.planner.maps.path import Path
from defilade.planner.memory.scene import Scene
from defilade.ut2004.vectors import position_of


class LookRow(Row):
    link: int
    threat: int
    """The threat that is likeliest to see the link, or -1 if none can."""
    x: float
    y: float
    z: float


@subroutine
def choose_looks(scene: Scene, path: Path, looks: Table[LookRow]) -> None:
    for index, link in enumerate(path.links[: path.summary.link_count]):
        look, most = looks[index], 0.0
        look.link, look.threat = link, -1
        for number, threat in enumerate(scene.threats[: scene.summary.threat_count]):
            likelihood = threat.presence * scene.world.views.in_view[threat.point, link]
            if likelihood > most:
                look.threat, most = number, likelihood
                look.x, look.y, look.z = position_of(threat)
