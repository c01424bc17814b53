"""Which of a map's walks a position lies on."""

import numpy as np

from defilade.base.arrays import Doubles
from defilade.planner.maps.network import Network
from defilade.ut2004.game import Vector


def gaps_to_walks(network: Network, position: Vector, margin: float = 0.0) -> Doubles:
    """Returns the position's distance from each link, at right angles.

    It is infinite unless the link is a walk, with over `margin` uu of it on both sides.
    """
    starts = network.position[network.start]
    ways, offsets = network.position[network.end] - starts, np.subtract(position, starts)
    shares = (offsets * ways).sum(axis=1) / np.maximum((ways * ways).sum(axis=1), 1)
    gaps = np.linalg.norm(offsets - ways * shares[:, None], axis=1)
    is_beside = np.minimum(shares, 1 - shares) * network.length > margin
    return np.where(network.on_foot & is_beside, gaps, np.inf)
