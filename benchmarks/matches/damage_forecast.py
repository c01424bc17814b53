"""Whether a route's `expected_damage` is what a bot then loses on it.

Travellers run to random waypoints and shoot back, among reference bots. Each trip is forecast
at its start by the built-in model and by `--blind`, a profile from `defilade fit --blind`.
"""

import argparse
from typing import NamedTuple

import numpy as np

import defilade
from defilade.arena.game import Game
from defilade.arena.in_process import Match
from defilade.bridge.bots.reference_bot import ReferenceBot
from defilade.bridge.pilot import JoinOptions, Pilot
from defilade.bridge.routing.route_source import LocalRoutes, Trip
from defilade.planner.state import BotState

_SECONDS = 330


class Forecast(NamedTuple):
    with_sight: float
    blind: float
    taken: float
    has_died: bool


class Traveller(ReferenceBot):
    def choose_goal(self, enemy: defilade.Player | None) -> None:
        if not self.is_travelling:
            self.go_to(self.random.choice(self.world.waypoint_ids))


class ForecastingRoutes(LocalRoutes):
    """Notes each trip's forecasts, and what the bot has lost when it arrives or dies."""

    def __init__(self, planners: list[defilade.Planner], trips: list[Forecast]) -> None:
        super().__init__(planners[0])
        self._forecasters, self._trips = planners[1:], trips
        self._goals: object = None
        self._foreseen: list[float] = []
        self._taken = self._vitality = 0.0

    def ask(self, level: str, bot: str, state: BotState, trip: Trip) -> None:
        super().ask(level, bot, state, trip)
        routes = [planner.plan(state, trip.goals, bot=bot) for planner in self._forecasters]
        vitality = state.health + state.armor
        self._taken += max(self._vitality - (0 if state.died else vitality), 0)
        self._vitality = vitality
        if state.died or trip.goals != self._goals:
            if self._foreseen:
                self._trips.append(Forecast(*self._foreseen, self._taken, state.died))
            self._foreseen = [route.expected_damage for route in routes if route.found]
            self._goals, self._taken = trip.goals, 0.0


def trips_on(world: defilade.TacticalMap, blind: defilade.DamageModel, seed: int) -> list[Forecast]:
    models = (defilade.DamageModel(), defilade.DamageModel(), blind)
    planners = [defilade.Planner(world, defilade.Profile(damage=model)) for model in models]
    trips: list[Forecast] = []
    pilots = [
        Pilot(
            ReferenceBot() if n % 2 else Traveller(),
            JoinOptions(f"bot-{n}", n % 2, seed=10 * seed + n),
            LocalRoutes(planners[0]) if n % 2 else ForecastingRoutes(planners, trips),
        )
        for n in range(6)
    ]
    Match(Game(world, seed=seed), pilots).play(_SECONDS)
    return trips


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("maps", nargs="+")
    parser.add_argument("--blind", required=True)
    parser.add_argument("--matches", type=int, default=4, help="for each map")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    blind, seeds = defilade.load_profile(options.blind).damage, range(options.matches)
    worlds = list(map(defilade.load_map, options.maps))
    trips = np.array(
        [t for w in worlds for s in seeds for t in trips_on(w, blind, options.seed + s)]
    )
    print(f"{len(trips)} trips.\n\n| Third | Expected | Taken | Died |\n|---|---|---|---|")
    thirds = np.array_split(trips[np.argsort(trips[:, 0])], 3)
    for name, third in zip(("Safest", "Middle", "Worst"), thirds, strict=True):
        expected, _, taken, died = third.mean(axis=0)
        print(f"| {name} | {expected:.1f} | {taken:.1f} | {died:.0%} |")
    for name, column in (("With sight", 0), ("Blind", 1)):
        error = np.sqrt(np.square(trips[:, column] - trips[:, 2]).mean())
        correlation = np.corrcoef(trips[:, column], trips[:, 2])[0, 1]
        print(f"{name}: a trip's error is {error:.1f}, and the correlation {correlation:.3f}.")


if __name__ == "__main__":
    main()
