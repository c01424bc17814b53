"""Turns one match of an experiment into the setup of a game, and its totals into a result."""

from collections.abc import Sequence

from msgspec.structs import replace

from defilade.arena.rules.modes import Mode
from defilade.experiments.play.replay_recorder import ReplayRecorder
from defilade.experiments.play.scorer import Scorer
from defilade.experiments.schedule.match_spec import MatchSpec
from defilade.experiments.schedule.results import A, B, Result
from defilade.experiments.simulation.lineup import Lineup
from defilade.experiments.simulation.setup import GameSetup, Participant
from defilade.viewer.events import MatchBegun
from defilade.viewer.recorders.game_recorder import GAMES


def setup_of(spec: MatchSpec) -> GameSetup:
    rules = spec.rules
    size = 1 if rules.mode is Mode.EXTRACTION else rules.players_a_side

    def players_of(side: int) -> list[Participant]:
        own = spec.contenders[side]
        participant = Participant(own.bot, skill=rules.skill_of(own), profile=own.played_profile)
        return [] if rules.mode.is_one_sided and side != spec.leg else [participant] * size

    return GameSetup(
        spec.match_map.world,
        rules.mode,
        spec.seed,
        (players_of(A), players_of(B)),
        red_side=spec.leg,
        names=("A", "B"),
        minutes=rules.minutes,
        skill=rules.skill,
        terms=rules.all_terms,
        guards=rules.guards,
        roaming=rules.roaming,
        defenders_skill=rules.opponent_skill,
    )


def scorer_of(spec: MatchSpec, password: str | None = None) -> Scorer:
    """Returns the scorer of a match that is yet to begin, with its lineup and its recorder."""
    recorder = None
    if spec.records_replay:
        a, b = (contender.label for contender in spec.contenders)
        source = "bots" if spec.rules.server else "arena"
        heading = MatchBegun(GAMES[spec.rules.mode], source, (a, b))
        heading.is_one_sided = spec.rules.mode.is_one_sided
        recorder = ReplayRecorder(spec.match_map.world, heading)
    lineup = Lineup(setup_of(spec), password, recorder.thoughts if recorder else None)
    return Scorer(lineup, recorder, lists_events=spec.rules.events)


def result_of(spec: MatchSpec, scorer: Scorer) -> Result:
    """Ends the match, and returns what was counted."""
    sides = scorer.finish()
    recording = scorer.recorder.packed() if scorer.recorder else b""
    return replace(spec.blank_result(), sides=sides, events=scorer.events, recording=recording)


def with_recording(crash: Result, scorers: Sequence[Scorer]) -> Result:
    """Returns a crashed match's result with its recording, if it had a scorer that kept one."""
    if not (recorder := scorers[0].recorder if scorers else None):
        return crash
    recorder.end(f"This match ends in a crash: {crash.crash}")
    return replace(crash, recording=recorder.packed())
