"""Terms that depend on the moment. Each adds its weighted seconds to a `Situation`."""

from typing import NamedTuple

import numpy as np

from planner.arrays import Bytes, Floats, Indices
from planner.compiled import subroutine
from planner.maps.network import Network
from planner.maps.sight import WHOLE_VIEW

SITUATIONAL_TERMS = ("line_of_fire",)


class Scene(NamedTuple):
    network: Network
    link_views: Bytes
    enemy_points: Indices


class Situation(NamedTuple):
    link_rate: Floats
    """What a second on each link costs, beyond its static terms."""


@subroutine
def price_situation(scene: Scene, weights: Floats, situation: Situation) -> None:
    situation.link_rate[:] = 0
    line_of_fire(scene, weights[0], situation)


@subroutine
def line_of_fire(scene: Scene, weight: float, situation: Situation) -> None:
    scale = np.float32(weight / WHOLE_VIEW)
    for point in scene.enemy_points:
        view = scene.link_views[point]
        for link in range(len(view)):
            situation.link_rate[link] += scale * np.float32(view[link])
