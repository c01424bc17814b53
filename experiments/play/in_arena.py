"""Plays one match in the arena. Unless an outside program takes part, it needs no sockets."""

from msgspec.structs import replace

from defilade.experiments.play.crashes import crashed
from defilade.experiments.play.match_setup import result_of, scorer_of, with_recording
from defilade.experiments.play.programs.program import Program
from defilade.experiments.play.programs.with_programs import play_with_programs
from defilade.experiments.play.scorer import Scorer
from defilade.experiments.play.watchdog import run_watched
from defilade.experiments.schedule.match_spec import MatchSpec
from defilade.experiments.schedule.results import Result
from defilade.experiments.simulation.stepping import SteppedGame
from defilade.experiments.user_code.own_imports import check_for_namesakes
from defilade.experiments.user_code.shared_state import checking_for_shared_state


def play_in_arena(spec: MatchSpec) -> Result:
    bots, programs = [side.bot for side in spec.contenders], list[Program]()
    scorers: list[Scorer] = []

    def play() -> Result:
        scorers.append(scorer := scorer_of(spec))  # This makes the bots, which may crash too.
        if any(bot.command for bot in bots):
            return play_with_programs(spec, scorer, programs)
        SteppedGame(scorer).play()
        return result_of(spec, scorer)

    try:
        with checking_for_shared_state(bots):
            result = run_watched(play, spec.rules.think_seconds)
    except (Exception, SystemExit) as error:  # A user's bot or term may raise anything.
        result = with_recording(crashed(spec, error), scorers)
    check_for_namesakes(bots, spec.rules.plugin)
    return replace(result, output={program.name: program.output for program in programs})
