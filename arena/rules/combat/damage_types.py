"""What the game's `DamageType` classes say of damage that no player dealt."""

# Classes are matched by their own name in lower case, since the game ignores case.
_PAST_ARMOR = {
    "convoygibbed",
    "crushed",
    "damtypeionblast",
    "damtypeionvolume",
    "damtypemutant",
    "damtyperedeemer",
    "damtypetelefragged",
    "depressurized",
    "drowned",
    "gibbed",
    "suicided",
}
_CAUSED_BY_WORLD = {"convoygibbed", "fell", "felllava"}


def armor_stops(damage_type: str) -> bool:
    return _own_name(damage_type) not in _PAST_ARMOR


def is_caused_by_world(damage_type: str) -> bool:
    """Whether a death by it is a frag for whoever last hit the victim since it left the ground."""
    return _own_name(damage_type) in _CAUSED_BY_WORLD


def _own_name(damage_type: str) -> str:
    return damage_type.rpartition(".")[2].lower()
