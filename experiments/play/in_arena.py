"""Plays one match in the arena. Unless an outside program takes part, it needs no sockets."""

from functools import partial

from arena.game import Game
from arena.in_process import Match
from experiments.match_spec import MatchSpec
from experiments.play.crashes import crashed
from experiments.play.scorer import Scorer
from experiments.play.watchdog import run_watched
from experiments.play.with_programs import play_with_programs
from experiments.results import Result
from experiments.user_code.leftovers import checking_for_leftovers

_STRIDE_SECONDS = 0.5


def play_in_arena(spec: MatchSpec) -> Result:
    play = play_with_programs if any(side.bot.command for side in spec.contenders) else _play
    try:
        with checking_for_leftovers(side.bot for side in spec.contenders):
            return run_watched(partial(play, spec), spec.rules.think_seconds)
    except (Exception, SystemExit) as error:  # A user's bot or term may raise anything.
        return crashed(spec, error)


def _play(spec: MatchSpec) -> Result:
    scorer = Scorer(spec)
    game = Game(spec.match_map.world, spec.rules.mode, spec.seed)
    match = Match(game, [entrant.pilot for entrant in scorer.entrants])
    scorer.start(match)
    while not scorer.is_over:
        match.play(_STRIDE_SECONDS)
    return scorer.finish()
