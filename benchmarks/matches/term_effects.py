"""What each of eleven terms is worth in team matches, all measured at once.

In every match each term is given to one side, at random, and withheld from the other. A regression
then finds all the effects, each as exactly as if every match had been played for it alone.
"""

import argparse
import random
from pathlib import Path

import numpy as np

import defilade
from defilade import Curve
from defilade.experiments.schedule.contender import Contender
from defilade.experiments.schedule.journal import Journal
from defilade.experiments.schedule.match_spec import MatchMap, MatchSpec, Rules
from defilade.experiments.schedule.workers import local_workers

TRIAL_WEIGHTS = {
    "exposure": 0.5,
    "cover": Curve("weapon_strength", ((0.3, 1.0), (0.5, 0.2))),
    "traffic": 0.5,
    "clearance": 0.5,
    "hazard": 0.5,
    "line_of_fire": [
        Curve("weapon_strength", ((0.3, 3.0), (0.5, 0.1))),
        Curve("health", ((20, 15.0), (50, 1.0))),
    ],
    "contact": Curve("odds", ((0.55, 0.0), (0.7, 2.0))),
    "proximity": Curve("odds", ((0.3, 2.0), (0.5, 0.0))),
    "fire_zone": 80.0,
    "danger": 1.0,
    "crowding": 2.0,
}
PICKUPS = {"health": 10.0, "armor": 14.0, "weapon": 8.0, "ammo": 2.0, "double_damage": 35.0}
SETTINGS = defilade.Settings(
    max_stretch=4, max_stops=1, switch_margin=0.04, fade_seconds=10, effective_range=1400
)
SCORE_NEEDED = {"traffic": "rarity", "clearance": "tightness"}


def trial(match_map: MatchMap, number: int) -> tuple[list[int], MatchSpec]:
    """Returns each term's side (1 for A, -1 for B, 0 if the map cannot use it), and the match."""
    rng, scores = random.Random(f"{match_map.name} {number}"), match_map.world.link_scores
    signs = {
        term: rng.choice((-1, 1)) * (term not in SCORE_NEEDED or SCORE_NEEDED[term] in scores)
        for term in TRIAL_WEIGHTS
    }
    weights = ({t: TRIAL_WEIGHTS[t] for t in signs if signs[t] == side} for side in (1, -1))
    sides = tuple(Contender(defilade.Profile(own, PICKUPS, SETTINGS)) for own in weights)
    return list(signs.values()), MatchSpec(
        match_map, Rules(), sides, rng.getrandbits(31), number % 2
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("maps", nargs="+", metavar="MAP")
    parser.add_argument("--matches", type=int, default=100, help="for each map")
    parser.add_argument("--journal", type=Path, default=Path("defilade-match/terms.jsonl"))
    options = parser.parse_args()
    match_maps = [MatchMap.load(source) for source in options.maps]
    trials = [
        trial(match_map, number) for number in range(options.matches) for match_map in match_maps
    ]
    with Journal(options.journal) as journal, local_workers() as play:
        for result in play(f for _, f in trials if f.key not in journal.results):
            journal.add(result)
    signs = np.array([signs for signs, _ in trials])
    frags = np.array([[side.frags for side in journal.results[f.key].sides] for _, f in trials])
    leads = frags[:, 0] / frags.sum(axis=1) - 0.5
    effects, inverse = np.linalg.lstsq(signs, leads)[0], np.linalg.pinv(signs.T @ signs)
    margins = 1.96 * np.std(leads - signs @ effects, ddof=signs.shape[1]) * np.diag(inverse) ** 0.5
    print(f"{len(trials)} matches.\n\n| Term | Frag share gained |\n|---|---|")
    for term, effect, margin, used in zip(
        TRIAL_WEIGHTS, effects, margins, signs.any(axis=0), strict=True
    ):
        print(f"| `{term}` | {f'{effect:+.1%} ± {margin:.1%}' if used else 'no score'} |")


if __name__ == "__main__":
    main()
