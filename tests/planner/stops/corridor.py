"""A corridor with two pickups beside it, and a profile that wants them."""

from functools import cache

from defilade import BotState, Curve, Planner, Profile
from tests.support import drawn_map, letters

HEALTH, SHIELD = "XPickups.HealthPack", "XPickups.ShieldPack"
GREEDY = Profile(
    pickups={"health": Curve("health", ((25, 4), (100, 1))), "armor": 4, "weapon": 4, "ammo": 9}
)


@cache
def corridor(h=HEALTH, s=HEALTH, links="H-B S-C"):
    """H and S are each a second off a way of six seconds."""
    drawing = """
        A...B...C...D
        .............
        ....H...S....
    """
    return drawn_map(drawing, f"A-B-C-D {links}", {"H": h, "S": s})


def way(world, profile=GREEDY, **state):
    return letters(Planner(world, profile).plan(BotState("A", **state), ["D"]))
