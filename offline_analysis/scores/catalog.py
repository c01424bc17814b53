"""Every score that an analysis may hold: what it means, and which source it needs."""

import re
from typing import NamedTuple

from defilade.base.errors import DefiladeError, unknown
from defilade.planner.maps.tactical_map import TacticalMap


class Score(NamedTuple):
    title: str
    meaning: str
    ends: tuple[str, str]
    """What a low value and a high value mean for a bot that stands there."""
    needs: str = "sight"


_GEOMETRY = "geometry (a .ut2 file or a mesh)"
_SAFE_FIRST, _SAFE_LAST, _MERIT = ("safer", "exposed"), ("exposed", "safer"), ("poor", "good")
_SHIELDED = "share of directions shielded"
SCORES = {
    "visibility": Score("Visibility", "share of the map that sees it", _SAFE_FIRST),
    "cover_time": Score("Time to cover", "seconds to break sight", _SAFE_FIRST),
    "sniping": Score("Sniping spots", "value as a sniper's post, 0 to 1", _MERIT),
    "ambush": Score("Ambush spots", "value for an ambush, 0 to 1", _MERIT),
    "chokepoint": Score("Chokepoints", "how hard it is to go round, 0 to 1", ("easy", "hard")),
    "cover_standing": Score("Cover, standing", f"{_SHIELDED}, standing", _SAFE_LAST, _GEOMETRY),
    "cover_crouched": Score("Cover, crouched", f"{_SHIELDED}, crouched", _SAFE_LAST, _GEOMETRY),
    "cover_distance": Score("Distance to cover", "uu of travel to cover", _SAFE_FIRST, _GEOMETRY),
    "headroom": Score("Headroom", "uu from floor to ceiling", ("cramped", "roomy"), _GEOMETRY),
    "wall_distance": Score(
        "Distance to walls", "uu to the nearest wall", ("cramped", "roomy"), _GEOMETRY
    ),
    "ledge_distance": Score(
        "Distance to ledges", "uu to the nearest ledge", ("may fall", "safer"), _GEOMETRY
    ),
    "open_sky": Score(
        "Open sky", "share of the sky overhead that is open", ("roofed", "open"), _GEOMETRY
    ),
    "traffic": Score(
        "Players' traffic",
        "times that players left by its links",
        ("quiet", "busy"),
        "movement traces",
    ),
    "danger": Score(
        "Danger",
        "harm done nearby, 0 to 1",
        ("safer", "deadly"),
        "a GameBots recording with damage, or --matches",
    ),
}


def meaning_of(world: TacticalMap, name: str) -> str:
    """Returns what the score means. Raises, with the cause, if the map lacks it."""
    directed = re.fullmatch(r"(cover_\w+)_(\d+)", name)
    score = SCORES.get(directed[1] if directed else name)
    if name in world.scores:
        if directed:
            return f"share of rays blocked toward yaw {directed[2]}"
        return score.meaning if score else name
    if score and not (directed and world.geometry):
        raise DefiladeError(
            "absent_score", f"{world.name} has no `{name}`: it needs {score.needs}."
        )
    raise unknown("score", name, world.scores)
