"""What timing and spreading each earn a squad, over three bots on their own routes."""

from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from pathlib import Path

import defilade
from benchmarks.common.stock_maps import arguments
from benchmarks.matches.wins import SERPENTINE, load
from defilade.arena.rules.modes import Mode
from defilade.experiments.play.in_arena import play_in_arena
from defilade.experiments.report.summary import as_text
from defilade.experiments.schedule.contender import Contender
from defilade.experiments.schedule.match_spec import MatchMap, MatchSpec, Rules
from defilade.experiments.statistics.intervals import share_change
from defilade.experiments.user_code.bots import REFERENCE

MAPS = (SERPENTINE, "DM-Asbestos", "DM-Rankin", "DM-Rugged-3-2701", "DM-Rugged-3-2702")
"""The squad's rules and defaults were chosen on other maps, with seeds under 100."""
FIRST_SEED = 270_000
VARIANTS = {
    "Own routes": {"squad_spread": 0, "squad_wait_seconds": 0},
    "Squad": {},
    "Timing alone": {"squad_spread": 0},
    "Spreading alone": {"squad_wait_seconds": 0},
}


@cache
def _match_map(name: str, maps: Path) -> MatchMap:
    return MatchMap.load(load(name, maps))


def takes_the_post(name: str, maps: Path, variant: str, seed: int) -> int:
    side = Contender(
        defilade.load_profile("balanced").with_settings(**VARIANTS[variant]), REFERENCE
    )
    result = play_in_arena(
        MatchSpec(_match_map(name, maps), Rules(Mode.ASSAULT), (side, side), seed, 0)
    )
    assert result.sides, result.traceback
    return result.sides[0].points


def _row(name: str, taken: dict[str, list[int]]) -> str:
    alone, *squads = ([(won, 1) for won in wins] for wins in taken.values())
    gains = (as_text(share_change(alone, squad), "+.1%") for squad in squads)
    return f"| {name} | {sum(won for won, _ in alone) / len(alone):.1%} | {' | '.join(gains)} |"


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--assaults", type=int, default=200, help="for each map and variant")
    options = parser.parse_args()
    seeds = range(FIRST_SEED + options.seed, FIRST_SEED + options.seed + options.assaults)
    print(f"| Map | {' | '.join(VARIANTS)} |\n|---|{'---|' * len(VARIANTS)}")
    everywhere: dict[str, list[int]] = {variant: [] for variant in VARIANTS}
    with ProcessPoolExecutor() as pool:
        for name in MAPS:
            plays = {v: partial(takes_the_post, name, options.maps, v) for v in VARIANTS}
            taken = {v: list(pool.map(play, seeds, chunksize=10)) for v, play in plays.items()}
            for variant, wins in taken.items():
                everywhere[variant] += wins
            print(_row(name, taken), flush=True)
    print(_row("All", everywhere))


if __name__ == "__main__":
    main()
