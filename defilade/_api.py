"""Where each public name comes from."""

import os

from bridge.bot import Bot as Bot
from bridge.flags import Flag as Flag
from bridge.gamebots.messages import Player as Player
from bridge.reference_bot import ReferenceBot as ReferenceBot
from bridge.tally import BotResult as BotResult
from bridge.tunable import Tunable as Tunable
from defilade.planning import Planner as Planner
from defilade.playing import play as play
from offline_analysis.loading import load_map as load_map
from planner.costs.profile import Curve as Curve
from planner.costs.profile import Profile as Profile
from planner.costs.profile_file import load_profile as load_profile
from planner.costs.terms import Term as Term
from planner.damage_model import DamageModel as DamageModel
from planner.errors import DefiladeError as DefiladeError
from planner.errors import wrong_type
from planner.files import checked_path
from planner.items import Item as Item
from planner.items import Weapon as Weapon
from planner.maps.graph import Pickup as Pickup
from planner.maps.tacmap import write_tacmap
from planner.maps.tactical_map import TacticalMap as TacticalMap
from planner.memory.threat_list import Threat as Threat
from planner.positions.interception import Interception as Interception
from planner.positions.queries import PlaceQuery as PlaceQuery
from planner.positions.queries import Places as Places
from planner.positions.queries import Spot as Spot
from planner.restrictions import Area as Area
from planner.restrictions import Restrictions as Restrictions
from planner.route import Explanation as Explanation
from planner.route import Hints as Hints
from planner.route import Route as Route
from planner.route import Step as Step
from planner.route import Stop as Stop
from planner.service.client import Client as Client
from planner.settings import Settings as Settings
from planner.state import BotState as BotState
from planner.state import Enemy as Enemy
from planner.state import Zone as Zone


def analyze(
    *sources: str | os.PathLike[str],
    game_dir: str | os.PathLike[str] | None = None,
    shortcuts: bool = True,
) -> TacticalMap:
    """Analyse one level from its files or their folder, as `defilade analyze` does."""
    from offline_analysis import analysis
    from offline_analysis.sources import read_sources

    folder = None if game_dir is None else checked_path(game_dir, "`game_dir`")
    paths = [checked_path(source, "each source") for source in sources]
    options = analysis.Options(shortcuts=shortcuts)
    return analysis.analyze(read_sources(paths, (), folder), options=options)


def save_map(world: TacticalMap, path: str | os.PathLike[str]) -> None:
    """Write a `.tacmap`. An existing file is replaced only once the new one is whole."""
    if not isinstance(world, TacticalMap):
        raise wrong_type("`world`", "a map from `analyze` or `load_map`", world)
    write_tacmap(world, checked_path(path, "`path`"))
