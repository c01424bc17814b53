"""The planner as users get it, which can also open its own map."""

import os
from collections.abc import Sequence

from defilade.offline_analysis.loading import load_map
from defilade.planner.maps.tactical_map import TacticalMap
from defilade.planner.planner import MapPlanner
from defilade.planner.profiles.profile_file import ProfileSource
from defilade.planner.terms.terms import Term


class Planner(MapPlanner):
    """Plans on one map for any number of bots, and remembers those that give their name.

    `world` is a map, or anything that `load_map` takes. Threads may share a planner: their calls
    take turns. With `shortcuts=False`, routes keep to the level's own links, unless a call says
    otherwise.
    """

    def __init__(
        self,
        world: TacticalMap | str | os.PathLike[str],
        profile: ProfileSource = "balanced",
        terms: Sequence[Term] = (),
        *,
        shortcuts: bool = True,
    ) -> None:
        loaded = world if isinstance(world, TacticalMap) else load_map(world)
        super().__init__(loaded, profile, terms, shortcuts=shortcuts)
