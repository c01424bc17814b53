"""`defilade match`"""

from pathlib import Path
from typing import Annotated

import defilade
from defilade.base.errors import DefiladeError
from defilade.cli.experiments import options as shared
from defilade.cli.options import ControlPortOption, JsonOption, PasswordOption, PluginOption
from defilade.cli.terminal import print_json

_SPRT_HELP = "Stop once it is clear if A is better. Then --pairs is the most: by default 500."


def match(
    maps: shared.MapsArgument,
    a: shared.AOption = None,
    b: shared.BOption = None,
    a_bot: shared.ABotOption = None,
    b_bot: shared.BBotOption = None,
    a_command: shared.ACommandOption = None,
    b_command: shared.BCommandOption = None,
    lock_step: shared.LockStepOption = None,
    set: shared.SetOption = None,
    mode: shared.ModeOption = None,
    guards: shared.GuardsOption = None,
    pairs: shared.PairsOption = None,
    seed: shared.SeedOption = None,
    skill: shared.SkillOption = None,
    minutes: shared.MinutesOption = None,
    sprt: Annotated[bool | None, shared.setting("sprt", _SPRT_HELP)] = None,
    sprt_score: Annotated[
        float | None, shared.setting("sprt_score", "What counts as better.")
    ] = None,
    min_pairs: Annotated[
        int | None, shared.setting("min_pairs", "For each map, with --sprt.")
    ] = None,
    ablate: Annotated[
        bool | None, shared.setting("ablate", "Also play A without each term.")
    ] = None,
    plugin: PluginOption = None,
    events: shared.EventsOption = None,
    replay: shared.ReplayOption = None,
    think_seconds: shared.ThinkSecondsOption = None,
    out: shared.OutOption = Path("defilade-match"),
    resume: shared.ResumeOption = False,
    as_json: JsonOption = False,
    workers: shared.WorkersOption = None,
    scheduler: shared.SchedulerOption = None,
    server: shared.MatchServerOption = None,
    control_port: ControlPortOption = None,
    password: PasswordOption = None,
    game_speed: shared.GameSpeedOption = 1.0,
    yes: shared.YesOption = False,
) -> None:
    """Play pairs of matches between two profiles or bots, and report which does better."""
    options = shared.given_options(locals(), "as_json")
    if not options.get("sprt") and (sprt_score, min_pairs) != (None, None):
        raise DefiladeError("bad_value", "--sprt-score and --min-pairs need --sprt.")
    result = defilade.match(**options)
    if as_json:
        print_json(result.summary)
    else:
        print(f"{result}\n\nReport: {result.report}")
        paths = list(result.replays.values())
        if paths:
            print(f"Replay: {paths[0]}" if len(paths) == 1 else f"Replays: {paths[0].parent}")
