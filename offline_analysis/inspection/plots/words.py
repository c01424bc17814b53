"""The names that players use for the game's classes and for the planner's terms."""

import re
from functools import lru_cache

TERMS = {
    "travel": "Running time",
    "line_of_fire": "In an enemy's line of fire",
    "contact": "Out of sight of a weaker enemy",
    "proximity": "Close to an enemy",
    "fire_zone": "In a splash zone",
    "danger": "Where the team was just hurt",
    "crowding": "Close to a team-mate",
    "expected_damage": "Where it expects to be hit",
    "exposure": "In the open",
    "cover": "Far from cover",
    "traffic": "Where players seldom go",
    "clearance": "Close to walls and ledges",
    "hazard": "On jumps, drops and lifts",
    "map_danger": "Where players often get hurt",
    "harm": "In falls and lava",
    "squad": "On squad-mates' ground",
    "other": "On failed or forbidden ways",
    "pickups": "Pickups",
    "pickups.health": "Health",
    "pickups.armor": "Shields",
    "pickups.weapon": "Weapons",
    "pickups.ammo": "Ammo",
    "pickups.double_damage": "Double damage",
    "pickups.adrenaline": "Adrenaline",
}
_CLASSES = {
    "sniperrifle": "Lightning gun",
    "sniperammo": "Lightning ammo",
    "classicsniperrifle": "Sniper rifle",
    "minihealthpack": "Health vial",
    "superhealthpack": "Big keg o' health",
    "udamagepack": "Double damage",
    "fell": "A fall",
    "felllava": "Lava",
    "suicided": "Giving up",
}


@lru_cache(maxsize=1024)
def in_words(class_name: str) -> str:
    """Returns "Flak cannon" for the class of that weapon, of its pickup or of its damage."""
    bare = re.sub(r"^DamType|Pickup$", "", class_name.rpartition(".")[2])
    return _CLASSES.get(bare.lower()) or re.sub("(?<=[a-z])(?=[A-Z])", " ", bare).capitalize()
