"""Suicides by profile, and bots that stand still or circle, in team matches on the real levels."""

import math
from collections import Counter
from dataclasses import dataclass, field

import defilade
from benchmarks.common.real_levels import REAL_LEVELS, analyze_level
from benchmarks.common.stock_maps import arguments
from defilade.arena.game import Game
from defilade.arena.in_process import Match
from defilade.arena.rules.modes import Mode
from defilade.bridge.bots.reference_bot import ReferenceBot
from defilade.bridge.gamebots.messages import Died
from defilade.bridge.pilot import JoinOptions, Pilot
from defilade.bridge.routing.route_source import LocalRoutes

PROFILES = ("balanced", "shortest")
_MATCH_SECONDS, _LOOK_SECONDS = 132.0, 0.1
_STILL_SECONDS, _STILL_RADIUS = 10.0, 50.0
_MOST_PASSES = 3


@dataclass
class Trip:
    """One bot's way to one goal, in one life."""

    goal: object = None
    life: object = None
    stood_at: tuple = (math.inf, 0.0, 0.0)
    stood_since: float = 0.0
    last_passed: str | None = None
    passes: Counter = field(default_factory=Counter)
    faults: set = field(default_factory=set)

    def observe(self, world: defilade.TacticalMap, position, time: float) -> None:
        if math.dist(position, self.stood_at) > _STILL_RADIUS:
            self.stood_at, self.stood_since = position, time
        elif time - self.stood_since >= _STILL_SECONDS:
            self.faults.add("stood")
        gaps = ((world.positions - position) ** 2).sum(axis=1)
        waypoint = int(gaps.argmin())
        if gaps[waypoint] < _STILL_RADIUS**2 and waypoint != self.last_passed:
            self.last_passed = waypoint
            self.passes[waypoint] += 1
            if self.passes[waypoint] > _MOST_PASSES:
                self.faults.add("circled")
        elif gaps[self.last_passed or 0] > (2 * _STILL_RADIUS) ** 2:
            self.last_passed = None


def play(world: defilade.TacticalMap, seed: int, report=lambda *fault: None) -> Counter:
    """Counts each side's suicides, and both sides' faulty trips, in one match of three a side."""
    planner, tally, pilots = defilade.Planner(world), Counter(), []
    for seat in range(6):
        profile = PROFILES[(seat + seed) % 2]
        routes = LocalRoutes(planner, defilade.load_profile(profile))
        pilots.append(
            Pilot(ReferenceBot(), JoinOptions(profile, seat % 2, seed=9 * seed + seat), routes)
        )

        def watch(event, pilot=pilots[-1], profile=profile):
            if isinstance(event, Died) and event.killer in (None, pilot.senses.id):
                tally[profile] += 1
                report(profile, event.damage_type, pilot)

        pilots[-1].watcher = watch
    match, trips = Match(Game(world, Mode.TEAM, seed), pilots), [Trip() for _ in pilots]
    while match.game.time < _MATCH_SECONDS:
        match.play(_LOOK_SECONDS)
        for seat, (pilot, pawn) in enumerate(zip(pilots, match.game.pawns, strict=True)):
            goal = pilot.bot.goals if pawn.life and pilot.bot.is_travelling else None
            if goal is None or (goal, pawn.life) != (trips[seat].goal, trips[seat].life):
                trips[seat] = Trip(goal, pawn.life)
                continue
            known = set(trips[seat].faults)
            trips[seat].observe(world, pawn.life.body.position, match.game.time)
            for fault in trips[seat].faults - known:
                tally[fault] += 1
                report(pilot.entry.name, fault, pilot)
    return tally


def main() -> None:
    options = arguments(__doc__, queries=20).parse_args()
    print("| Level | Matches | Suicides: `balanced` | `shortest` | Stood still | Circled |")
    print("|---|---|---|---|---|---|")
    for name in REAL_LEVELS:
        world = analyze_level(name, options.maps)
        seeds = range(options.seed, options.seed + options.queries)
        tally = sum((play(world, seed) for seed in seeds), Counter())
        counts = " | ".join(str(tally[key]) for key in (*PROFILES, "stood", "circled"))
        print(f"| {name} | {options.queries} | {counts} |", flush=True)


if __name__ == "__main__":
    main()
