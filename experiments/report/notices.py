"""What a reader must know beside any result: its crashes, and what its maps lack."""

from collections import Counter
from collections.abc import Sequence

from defilade.arena.missing_floors import MissingFloors, missing_floors, missing_meshes
from defilade.experiments.schedule.match_spec import MatchMap, Rules
from defilade.experiments.schedule.series import Series


def crash_notices(every_series: Sequence[Series]) -> list[str]:
    forfeits = Counter(
        (series.contenders[result.forfeit].label, series.roles[result.forfeit])
        for series in every_series
        for pair in series.pairs
        for result in pair
        if result.forfeit is not None
    )
    notices = [
        f"{label} ({role}) lost {counted(count, 'match')} by its own crash or hang."
        for (label, role), count in forfeits.items()
    ]
    if faults := count_faults(every_series):
        unscored = counted(sum(len(series.unscored_pairs) for series in every_series), "pair")
        cause = f"{counted(faults, 'match')} met a fault of Defilade, the machine or a bot's start"
        notices.append(f"{cause}, which leaves {unscored} unscored until the run is resumed.")
    return notices


def count_faults(every_series: Sequence[Series]) -> int:
    return sum(not result.is_decided for series in every_series for result in series.results)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 'es' if noun.endswith('ch') else 's'}"


def floorless_maps(rules: Rules, match_maps: Sequence[MatchMap]) -> list[MissingFloors]:
    in_arena = [] if rules.server else match_maps
    return [missing for match_map in in_arena if (missing := missing_floors(match_map.world))]


def map_notices(rules: Rules, match_maps: Sequence[MatchMap]) -> list[str]:
    floorless = {missing.map: missing.notice for missing in floorless_maps(rules, match_maps)}
    notices = []
    for world in (match_map.world for match_map in match_maps):
        if world.name in floorless:
            notices.append(floorless[world.name])
        elif world.geometry is None and not rules.server:
            notices.append(f"{world.name} has no geometry, so bots keep to its links.")
        else:
            notices += (f"{world.name}: {warning}" for warning in missing_meshes(world))
    return notices
