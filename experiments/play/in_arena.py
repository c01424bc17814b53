"""Plays one match in the arena. Unless an outside program takes part, it needs no sockets."""

from functools import partial

from msgspec.structs import replace

from defilade.experiments.play.crashes import crashed
from defilade.experiments.play.match_setup import result_of, scorer_of
from defilade.experiments.play.programs.program import Program
from defilade.experiments.play.programs.with_programs import play_with_programs
from defilade.experiments.play.watchdog import run_watched
from defilade.experiments.schedule.match_spec import MatchSpec
from defilade.experiments.schedule.results import Result
from defilade.experiments.simulation.stepping import SteppedGame
from defilade.experiments.user_code.own_imports import check_for_namesakes
from defilade.experiments.user_code.shared_state import checking_for_shared_state


def play_in_arena(spec: MatchSpec) -> Result:
    bots, programs = [side.bot for side in spec.contenders], list[Program]()
    has_programs = any(bot.command for bot in bots)
    play = partial(play_with_programs, spec, programs) if has_programs else partial(_play, spec)
    try:
        with checking_for_shared_state(bots):
            result = run_watched(play, spec.rules.think_seconds)
    except (Exception, SystemExit) as error:  # A user's bot or term may raise anything.
        result = crashed(spec, error)
    check_for_namesakes(bots, spec.rules.plugin)
    return replace(result, output={program.name: program.output for program in programs})


def _play(spec: MatchSpec) -> Result:
    scorer = scorer_of(spec)
    SteppedGame(scorer).play()
    return result_of(spec, scorer)
