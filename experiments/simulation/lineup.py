"""Makes the players of one game, and puts them into an arena."""

import time
from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import replace
from typing import Any, NamedTuple

from defilade.arena.game import Game
from defilade.arena.in_process import Match
from defilade.arena.pawn import Pawn
from defilade.arena.rules.modes import Mode
from defilade.base.errors import DefiladeError
from defilade.bridge.bots.bot import Bot
from defilade.bridge.gamebots.commands import AddBot
from defilade.bridge.pilot import JoinOptions, Pilot
from defilade.bridge.routing.route_source import LocalRoutes, Trip
from defilade.experiments.play.assault import DEFENDERS_SKILL, Assault, Attacker, draw_assault
from defilade.experiments.play.extraction import Guard, Runner, Scenario, draw_scenario
from defilade.experiments.schedule.results import Side
from defilade.experiments.simulation.scene import checked_spot, stage_player
from defilade.experiments.simulation.setup import GameSetup, Participant
from defilade.experiments.user_code.bots import STOCK, BotKind, give_role, load_bot
from defilade.planner.maps.tactical_map import TacticalMap
from defilade.planner.planner import MapPlanner
from defilade.planner.profiles.profile import Profile
from defilade.planner.profiles.profile_file import load_profile
from defilade.planner.state import BotState
from defilade.planner.watcher import Watcher

THINK_SECONDS = 0.25
"""The game time between two batches, and so between two thinks."""
_RED, _BLUE = 0, 1


class Entrant(NamedTuple):
    """One player of a game."""

    name: str
    team: int
    number: int
    """Its index in its team."""
    side: int | None
    """A or B, or None for a guard or a defender."""
    skill: float
    participant: Participant
    pilot: Pilot | None
    """None for a stock bot."""

    @property
    def order(self) -> AddBot:
        """The command that has a server add this entrant's stock bot."""
        return AddBot(self.name, self.skill, self.team)


class RefusedError(Exception):
    """The planner refused a side's request. A bot would catch a `DefiladeError` and play on."""


class _TimedRoutes(LocalRoutes):
    def __init__(self, planner: MapPlanner, profile: Profile, totals: Side) -> None:
        super().__init__(planner, profile)
        self._totals = totals

    def ask(self, level: str, bot: str, state: BotState, trip: Trip) -> None:
        began = time.perf_counter()
        try:
            super().ask(level, bot, state, trip)
        except DefiladeError as error:
            if error.code == "off_map":  # A bot that is falling out of the level.
                raise
            # The bot would go on by plain routes, and the profile would be scored for them.
            raise RefusedError(error.message) from error
        self._totals.planner_seconds += time.perf_counter() - began
        self._totals.requests += 1


def scenario_of(
    world: TacticalMap, mode: Mode, seed: int, size: int, roaming: int = 0
) -> Scenario | Assault | None:
    """Returns the places and weapons of a one-sided game, or None for any other."""
    if mode is Mode.ASSAULT:
        return draw_assault(world, seed, size)
    return draw_scenario(world, seed, roaming) if mode is Mode.EXTRACTION else None


class Lineup:
    def __init__(
        self, setup: GameSetup, password: str | None = None, watcher: Watcher | None = None
    ) -> None:
        self.setup, self.totals = setup, (Side(), Side())
        red, blue = (setup.sides[team ^ setup.red_side] for team in (_RED, _BLUE))
        self.scenario = scenario_of(setup.world, setup.mode, setup.seed, len(red), setup.roaming)
        plain = load_profile("shortest")
        self._planner = MapPlanner(setup.world, plain, setup.terms, watcher=watcher)
        self._password = password
        self.unstaged: list[tuple[Pawn, Participant]] = []
        """The players that have found every start taken, and are yet to spawn."""
        self._shared: dict[int | None, dict[Any, Any]] = defaultdict(dict)
        if self.scenario:
            red, blue = _one_sided_teams(
                self.scenario, list(red), setup.defenders_skill or DEFENDERS_SKILL
            )
        self.entrants = [
            self._entrant(participant, team, number)
            for team, participants in enumerate((red, blue))
            for number, participant in enumerate(participants)
        ]
        # Teams join in turn. Players with a place come first, so that no other spawns on it.
        self.entrants.sort(key=lambda entrant: (entrant.participant.place is None, entrant.number))
        if len(set(names := [entrant.name for entrant in self.entrants])) < len(names):
            twice = max(names, key=names.count)
            raise DefiladeError("bad_value", f"Two players have the name {twice!r}.")
        self.pilots = [entrant.pilot for entrant in self.entrants if entrant.pilot]
        self.stock = [entrant for entrant in self.entrants if entrant.pilot is None]

    def enter(self, game: Game, guests: Collection[Pilot] = ()) -> tuple[Match, dict[str, Pawn]]:
        """Returns the match, and each pawn by name. `guests` have joined by themselves."""
        match, pawns = Match(game, []), {}
        for entrant in (entrant for entrant in self.entrants if entrant.pilot not in guests):
            participant = entrant.participant
            spot = (
                None
                if participant.place is None
                else checked_spot(game, entrant.name, participant.place)
            )
            if entrant.pilot:
                match.join(entrant.pilot, first_batch_at=game.time + THINK_SECONDS)
            else:
                post = (
                    None if participant.post is None else game.world.position_of(participant.post)
                )
                game.add_stock_bot(entrant.name, entrant.team, entrant.skill, spot, post)
            pawn = pawns[entrant.name] = game.pawns[-1]
            self.unstaged.append((pawn, participant))
            self.stage_spawned(game)
        match.deliver()
        return match, pawns

    def stage_spawned(self, game: Game) -> None:
        for pawn, participant in self.unstaged:
            if pawn.life:
                stage_player(game, pawn.life, participant)
        self.unstaged = [each for each in self.unstaged if not each[0].life]

    def _entrant(self, participant: Participant, team: int, number: int) -> Entrant:
        setup = self.setup
        side = None if self.scenario and team == _BLUE else team ^ setup.red_side
        name = participant.name or f"{setup.names[side or 0]}-{number + 1}"
        entrant = Entrant(
            name, team, number, side, participant.skill or setup.skill, participant, None
        )
        if (bot := _bot_of(participant, number)) is None:
            return entrant
        routes = LocalRoutes(self._planner)
        if side is not None:
            profile = load_profile(
                "balanced" if participant.profile is None else participant.profile
            )
            self._planner.check([profile])
            routes = _TimedRoutes(self._planner, profile, self.totals[side])
        entry = JoinOptions(
            name,
            team,
            entrant.skill,
            # By side and not by team, so that a bot has one seed in both matches of a pair.
            seed=setup.seed * 16 + 4 * number + (2 if side is None else side),
            password=self._password,
            start=None if participant.place is None else setup.world.position_of(participant.place),
            number=number,
            shared=self._shared[side],
        )
        pilot = Pilot(bot, entry, routes)
        if isinstance(bot, Guard):
            bot.pilot = pilot
        return entrant._replace(pilot=pilot)


def _kind_of(participant: Participant) -> BotKind | None:
    """Returns the kind of bot to make, or None if the participant has its bot already."""
    if isinstance(participant.bot, Bot):
        return None
    return participant.bot if isinstance(participant.bot, BotKind) else load_bot(participant.bot)


def _bot_of(participant: Participant, number: int) -> Bot | None:
    """Returns the participant's bot, or None for a stock bot."""
    kind = _kind_of(participant)
    if kind and kind.is_stock:
        return None
    if participant.post is not None:
        raise DefiladeError("bad_value", "Only a stock bot takes a `post`.")
    return give_role(kind.make() if kind else participant.bot, number)


def _one_sided_teams(
    scenario: Scenario | Assault, participants: list[Participant], defenders_skill: float
) -> tuple[list[Participant], list[Participant]]:
    """Returns the red and the blue players of a one-sided game. Each has one life."""
    if isinstance(scenario, Assault):
        red = [
            _with_goal(participant, Attacker, position, {"post": scenario.post}, [weapon])
            for participant, (position, weapon) in zip(
                participants, scenario.attackers, strict=True
            )
        ]
        return red, list(_defenders(scenario, defenders_skill))
    guards = [
        Participant(Guard(post), post.position, respawns=False, name=f"Guard-{number}")
        for number, post in enumerate(scenario.posts, 1)
    ]
    goal = {"exits": list(scenario.exits)}
    return [
        _with_goal(participant, Runner, scenario.start, goal, []) for participant in participants
    ], guards


def _defenders(assault: Assault, skill: float) -> Iterator[Participant]:
    for number, (position, weapon) in enumerate(assault.defenders, 1):
        participant = Participant(
            STOCK, position, weapons=[weapon], post=assault.position, respawns=False
        )
        yield replace(participant, skill=skill, name=f"Defender-{number}")


def _with_goal(
    participant: Participant,
    built_in: type[Bot],
    place: Any,
    goal: dict[str, Any],
    weapons: list[str],
) -> Participant:
    """Returns the participant with a bot that has its goal. `built_in` replaces the reference."""
    if (kind := _kind_of(participant)) and kind.is_stock:
        raise DefiladeError("bad_value", "Stock bots cannot be given a one-sided mode's goal.")
    bot = participant.bot if kind is None else built_in() if kind.is_reference else kind.make()
    vars(bot).update(goal)
    place = place if participant.place is None else participant.place
    return replace(
        participant, bot=bot, place=place, weapons=participant.weapons or weapons, respawns=False
    )
