"""Requests such as a bot in the middle of a match would send."""

import random

import numpy as np

import defilade
from benchmarks.common.stock_maps import Query

WEAPONS = ("AssaultRifle", "ShockRifle", "LinkGun", "Minigun", "FlakCannon", "RocketLauncher")
START_TIME = 100.0


def state_for(
    world: defilade.TacticalMap, query: Query, ages=(0, 0, 0), **more
) -> defilade.BotState:
    """Returns a bot with random health, armour and weapons. All players are off the graph."""
    rng = random.Random(str(query))

    def beside(waypoint):
        return tuple(
            (world.positions[waypoint] + [*(rng.uniform(-40, 40) for _ in "xy"), 0]).tolist()
        )

    time = more.pop("time", START_TIME)
    enemies = [
        defilade.Enemy(beside(at), f"enemy-{index}", rng.choice(WEAPONS), time=time - age)
        for index, (at, age) in enumerate(zip(query.enemies, ages, strict=True))
    ]
    heading = rng.uniform(0, 2 * np.pi)
    return defilade.BotState(
        beside(query.start),
        health=rng.uniform(20, 120),
        armor=rng.choice((0, 0, 50, 100)),
        enemies=enemies,
        time=time,
        facing=(float(np.cos(heading)), float(np.sin(heading)), 0.0),
        weapon=rng.choice(WEAPONS),
        ammo=rng.randrange(5, 60),
        **more,
    )
