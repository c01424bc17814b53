"""A term and a weight function of one's own.

defilade plan DM-Cloisters --from PathNode1 --to PlayerStart9 --explain
    --plugin examples/high_ground.py --profile mountaineer
"""

import numpy as np

import defilade


def seconds_on_low_ground(world):
    heights = world.positions[:, 2]
    return world.links.seconds * (heights[world.links.end] < np.percentile(heights, 90))


def wish_for_height(state):
    return 3.0 if state.weapon and "Sniper" in state.weapon else 0.5


low_ground = defilade.Term("low_ground", seconds_on_low_ground, static=True)
mountaineer = defilade.load_profile("balanced").with_weights(low_ground=wish_for_height)
