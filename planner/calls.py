"""A bot's calls to a planner, as data.

A route depends on what the planner remembers, and that depends only on the team's earlier calls.
So a list of calls gives the same route again, on any machine.
"""

from collections.abc import Sequence

from msgspec import Struct

from defilade.planner.maps.places import Place
from defilade.planner.places.queries import PlaceQuery
from defilade.planner.request.restrictions import Restrictions
from defilade.planner.state import BotState
from defilade.ut2004.game import Vector


class Call(Struct, omit_defaults=True, forbid_unknown_fields=True, gc=False):
    """The arguments of `Planner.plan`, or with a `query` those of `Planner.find_places`.

    Replays and saved requests leave out the defaults, so those are part of their formats.
    """

    state: BotState
    goals: Sequence[Place] = ()
    bot: str | None = None
    match: str | None = None
    restrictions: Restrictions | None = None
    seed: int = 0
    exact: bool = False
    query: str | PlaceQuery | None = None
    target: Place | None = None
    among: Sequence[Place] | None = None
    count: int = 3
    shortcuts: bool = True
    squad: str | None = None
    target_facing: Vector | None = None
    profile: str = ""
    """The profile's name, which the watcher fills in."""
