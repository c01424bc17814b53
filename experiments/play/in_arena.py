"""Plays one match in the arena, with no sockets."""

import traceback

from arena.game import Game
from arena.in_process import Match
from experiments.match_spec import MatchSpec
from experiments.play.scorer import Scorer
from experiments.results import Result

_STRIDE_SECONDS = 0.5


def play_in_arena(spec: MatchSpec) -> Result:
    try:
        scorer = Scorer(spec)
        game = Game(spec.match_map.world, spec.rules.mode, spec.seed)
        match = Match(game, [entrant.pilot for entrant in scorer.entrants])
        scorer.start()
        while not scorer.is_over:
            match.play(_STRIDE_SECONDS)
        return scorer.result()
    except (Exception, SystemExit) as error:  # A user's bot or term may raise anything.
        return crashed(spec, error)


def crashed(spec: MatchSpec, error: BaseException) -> Result:
    where = traceback.extract_tb(error.__traceback__)[-1]
    cause = f"{type(error).__name__}: {error} (in {where.name}, line {where.lineno})"
    return Result(spec.key, spec.match_map.name, spec.seed, spec.leg, crash=cause[:500])
