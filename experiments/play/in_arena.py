"""A fixture in the arena, with no sockets."""

import traceback

from arena.game import Game
from arena.in_process import Match
from experiments.fixtures import Fixture
from experiments.play.scorer import Scorer
from experiments.results import Result

_STRIDE_SECONDS = 0.5


def play_in_arena(fixture: Fixture) -> Result:
    try:
        scorer = Scorer(fixture)
        game = Game(fixture.venue.world, fixture.rules.mode, fixture.seed)
        match = Match(game, [entrant.pilot for entrant in scorer.entrants])
        scorer.start()
        while not scorer.is_over:
            match.play(_STRIDE_SECONDS)
        return scorer.result()
    except (Exception, SystemExit) as error:  # A user's bot or term may raise anything.
        return crashed(fixture, error)


def crashed(fixture: Fixture, error: BaseException) -> Result:
    where = traceback.extract_tb(error.__traceback__)[-1]
    cause = f"{type(error).__name__}: {error} (in {where.name}, line {where.lineno})"
    return Result(fixture.key, fixture.venue.name, fixture.seed, fixture.leg, crash=cause[:500])
