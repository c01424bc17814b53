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


class Seat(NamedTuple):
    """One player of a game."""

    name: str
    team: int
    number: int
    """Its index in its team."""
    side: int | None
    """A or B, or None for a guard or a defender."""
    skill: float
    part: Participant
    pilot: Pilot | None
    """None for a stock bot."""

    @property
    def order(self) -> AddBot:
        """The command that has a server add this seat's stock bot."""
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


def scenario_of(world: TacticalMap, mode: Mode, seed: int, size: int) -> Scenario | Assault | None:
    """Returns the places and weapons of a one-sided game, or None for any other."""
    if mode is Mode.ASSAULT:
        return draw_assault(world, seed, size)
    return draw_scenario(world, seed) if mode is Mode.EXTRACTION else None


class Lineup:
    def __init__(
        self, setup: GameSetup, password: str | None = None, watcher: Watcher | None = None
    ) -> None:
        self.setup, self.totals = setup, (Side(), Side())
        red, blue = (setup.sides[team ^ setup.red_side] for team in (_RED, _BLUE))
        self.scenario = scenario_of(setup.world, setup.mode, setup.seed, len(red))
        self._planner = MapPlanner(setup.world, Profile(), setup.terms, watcher=watcher)
        self._password = password
        self._shared: dict[int | None, dict[Any, Any]] = defaultdict(dict)
        if self.scenario:
            red, blue = _cast(self.scenario, list(red), setup.defenders_skill or DEFENDERS_SKILL)
        self.seats = [
            self._seat(part, team, number)
            for team, parts in enumerate((red, blue))
            for number, part in enumerate(parts)
        ]
        # Teams join in turn. Players with a place come first, so that no other spawns on it.
        self.seats.sort(key=lambda seat: (seat.part.place is None, seat.number))
        if len(set(names := [seat.name for seat in self.seats])) < len(names):
            raise DefiladeError("bad_value", f"Two players are both {max(names, key=names.count)}.")
        self.pilots = [seat.pilot for seat in self.seats if seat.pilot]
        self.stock = [seat for seat in self.seats if seat.pilot is None]

    def enter(self, game: Game, guests: Collection[Pilot] = ()) -> tuple[Match, dict[str, Pawn]]:
        """Returns the match, and each pawn by name. `guests` have joined by themselves."""
        match, pawns = Match(game, []), {}
        for seat in (seat for seat in self.seats if seat.pilot not in guests):
            part = seat.part
            spot = None if part.place is None else checked_spot(game, seat.name, part.place)
            if seat.pilot:
                match.join(seat.pilot, first_batch_at=game.time + THINK_SECONDS)
            else:
                post = None if part.post is None else game.world.position_of(part.post)
                game.add_stock_bot(seat.name, seat.team, seat.skill, spot, post)
            pawn = pawns[seat.name] = game.pawns[-1]
            if pawn.life:  # If not, every start is taken, and it tries again by itself.
                stage_player(game, pawn.life, part)
        match.deliver()
        return match, pawns

    def _seat(self, part: Participant, team: int, number: int) -> Seat:
        setup = self.setup
        side = None if self.scenario and team == _BLUE else team ^ setup.red_side
        name = part.name or f"{setup.names[side or 0]}-{number + 1}"
        seat = Seat(name, team, number, side, part.skill or setup.skill, part, None)
        if (bot := _bot_of(part, number)) is None:
            return seat
        routes = LocalRoutes(self._planner)
        if side is not None:
            profile = load_profile("balanced" if part.profile is None else part.profile)
            self._planner.check([profile])
            routes = _TimedRoutes(self._planner, profile, self.totals[side])
        entry = JoinOptions(
            name,
            team,
            seat.skill,
            # By side and not by team, so that a bot has one seed in both matches of a pair.
            seed=setup.seed * 16 + 4 * number + (2 if side is None else side),
            password=self._password,
            start=None if part.place is None else setup.world.position_of(part.place),
            number=number,
            shared=self._shared[side],
        )
        pilot = Pilot(bot, entry, routes)
        if isinstance(bot, Guard):
            bot.pilot = pilot
        return seat._replace(pilot=pilot)


def _kind_of(part: Participant) -> BotKind | None:
    """Returns the kind of bot to make, or None if the participant has its bot already."""
    if isinstance(part.bot, Bot):
        return None
    return part.bot if isinstance(part.bot, BotKind) else load_bot(part.bot)


def _bot_of(part: Participant, number: int) -> Bot | None:
    """Returns the participant's bot, or None for a stock bot."""
    kind = _kind_of(part)
    if kind and kind.is_stock:
        return None
    if part.post is not None:
        raise DefiladeError("bad_value", "Only a stock bot takes a `post`.")
    return give_role(kind.make() if kind else part.bot, number)


def _cast(
    scenario: Scenario | Assault, parts: list[Participant], defenders_skill: float
) -> tuple[list[Participant], list[Participant]]:
    """Returns the red and the blue players of a one-sided game. Each has one life."""
    if isinstance(scenario, Assault):
        red = [
            _with_goal(part, Attacker, position, {"post": scenario.post}, [weapon])
            for part, (position, weapon) in zip(parts, scenario.attackers, strict=True)
        ]
        return red, list(_defenders(scenario, defenders_skill))
    guards = [
        Participant(Guard(post), post.position, respawns=False, name=f"Guard-{number}")
        for number, post in enumerate(scenario.posts, 1)
    ]
    goal = {"exits": list(scenario.exits)}
    return [_with_goal(part, Runner, scenario.start, goal, []) for part in parts], guards


def _defenders(assault: Assault, skill: float) -> Iterator[Participant]:
    for number, (position, weapon) in enumerate(assault.defenders, 1):
        part = Participant(STOCK, position, weapons=[weapon], post=assault.position, respawns=False)
        yield replace(part, skill=skill, name=f"Defender-{number}")


def _with_goal(
    part: Participant, built_in: type[Bot], place: Any, goal: dict[str, Any], weapons: list[str]
) -> Participant:
    """Returns the part with a bot that knows its goal. `built_in` stands in for the reference."""
    if (kind := _kind_of(part)) and kind.is_stock:
        raise DefiladeError("bad_value", "Stock bots cannot be given a one-sided mode's goal.")
    bot = part.bot if kind is None else built_in() if kind.is_reference else kind.make()
    vars(bot).update(goal)
    place = place if part.place is None else part.place
    return replace(part, bot=bot, place=place, weapons=part.weapons or weapons, respawns=False)
