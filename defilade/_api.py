"""Where each public name comes from."""

import os

from defilade.base.errors import DefiladeError as DefiladeError
from defilade.base.errors import wrong_type
from defilade.base.files import checked_path
from defilade.bridge.bots.bot import Bot as Bot
from defilade.bridge.bots.reference_bot import ReferenceBot as ReferenceBot
from defilade.bridge.bots.tally import BotResult as BotResult
from defilade.bridge.bots.tunable import Tunable as Tunable
from defilade.bridge.gamebots.messages import Player as Player
from defilade.bridge.perception.flags import Flag as Flag
from defilade.bridge.perception.projectiles import Projectile as Projectile
from defilade.offline_analysis.loading import load_map as load_map
from defilade.planner.maps.graph import Pickup as Pickup
from defilade.planner.maps.tacmap import write_tacmap
from defilade.planner.maps.tactical_map import TacticalMap as TacticalMap
from defilade.planner.places.interception import Interception as Interception
from defilade.planner.places.queries import PlaceQuery as PlaceQuery
from defilade.planner.places.queries import Places as Places
from defilade.planner.places.queries import Spot as Spot
from defilade.planner.profiles.damage_model import DamageModel as DamageModel
from defilade.planner.profiles.profile import Curve as Curve
from defilade.planner.profiles.profile import Profile as Profile
from defilade.planner.profiles.profile_file import load_profile as load_profile
from defilade.planner.profiles.settings import Settings as Settings
from defilade.planner.request.restrictions import Area as Area
from defilade.planner.request.restrictions import Restrictions as Restrictions
from defilade.planner.route import Explanation as Explanation
from defilade.planner.route import Hints as Hints
from defilade.planner.route import Route as Route
from defilade.planner.route import Step as Step
from defilade.planner.route import Stop as Stop
from defilade.planner.service.client import Client as Client
from defilade.planner.state import Belief as Belief
from defilade.planner.state import BotState as BotState
from defilade.planner.state import Enemy as Enemy
from defilade.planner.state import Leader as Leader
from defilade.planner.state import Zone as Zone
from defilade.planner.terms.terms import Term as Term
from defilade.planner.users_code import Threat as Threat
from defilade.planning import Planner as Planner
from defilade.playing import play as play
from defilade.ut2004.items import Item as Item
from defilade.ut2004.items import Weapon as Weapon


def analyze(
    *sources: str | os.PathLike[str],
    game_dir: str | os.PathLike[str] | None = None,
    shortcuts: bool = True,
) -> TacticalMap:
    """Analyse one level from its files or their folder, as `defilade analyze` does."""
    from defilade.offline_analysis import analysis
    from defilade.offline_analysis.sources.sources import read_sources

    folder = None if game_dir is None else checked_path(game_dir, "`game_dir`")
    paths = [checked_path(source, "each source") for source in sources]
    options = analysis.AnalysisOptions(shortcuts=shortcuts)
    return analysis.analyze(read_sources(paths, (), folder), options=options)


def save_map(world: TacticalMap, path: str | os.PathLike[str]) -> None:
    """Write a `.tacmap`. An existing file is replaced only once the new one is whole."""
    if not isinstance(world, TacticalMap):
        raise wrong_type("`world`", "a map from `analyze` or `load_map`", world)
    write_tacmap(world, checked_path(path, "`path`"))
