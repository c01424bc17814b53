"""Finds the `DamageModel` under which the damage that bots took is likeliest."""

import logging
from collections.abc import Sequence
from dataclasses import asdict
from itertools import permutations
from pathlib import Path
from statistics import fmean

import numpy as np
from scipy.optimize import minimize
from scipy.special import xlogy

from defilade.base.arrays import Doubles
from defilade.base.errors import DefiladeError
from defilade.base.limits import check_count
from defilade.base.progress import Progress
from defilade.experiments import limits
from defilade.experiments.studies.fitting.recorded_calls import read_calls, replay_files
from defilade.experiments.studies.fitting.samples import Samples, joined, samples_of
from defilade.planner.maps.tactical_map import TacticalMap
from defilade.planner.profiles.damage_model import RANGES, DamageModel

_BLIND = {"out_of_sight": 1.0, "unseen": 0.0, "far_from_cover": 0.0}
_LEAST_DAMAGE = 1_000  # About ten deaths.
_LEAST_SCALE = 0.3

_log = logging.getLogger("defilade")


def fit_to_replays(
    worlds: Sequence[TacticalMap], paths: Sequence[Path], progress: Progress, *, blind: bool
) -> DamageModel:
    replays = _read_samples(worlds, paths, progress)
    own, built_in = held_out_scores(replays, blind=blind)
    _log.info(
        "On replays that were held out, a fit explains %.1f%% of the deviance,"
        " and the built-in model %.1f%%.",
        100 * own,
        100 * built_in,
    )
    if own <= built_in and not blind:
        _log.warning("The fit is no better than the built-in model. Keep that, or play more.")
    return fitted(joined(replays), blind=blind)


def held_out_scores(replays: Sequence[Samples], *, blind: bool = False) -> tuple[float, float]:
    """Returns the deviance that a fit explains, and that the built-in model does.

    Each half of the replays is judged by a fit to the other, since a fit flatters its own data.
    """
    halves = joined(replays[::2]), joined(replays[1::2])
    own = [
        deviance_explained(held_out, fitted(rest, blind=blind))
        for held_out, rest in permutations(halves)
    ]
    return fmean(own), fmean(deviance_explained(half, DamageModel()) for half in halves)


def _read_samples(
    worlds: Sequence[TacticalMap], paths: Sequence[Path], progress: Progress
) -> list[Samples]:
    """Returns the samples of each replay in which an enemy hurt a bot."""
    by_name = {world.name.lower(): world for world in worlds}
    files = list({file.resolve(): file for file in replay_files(paths)}.values())
    check_count(len(files), limits.FITTED_REPLAYS, "replays")
    parts = []
    for done, file in enumerate(files):
        progress("Reading replays", done, len(files))
        match = read_calls(file)
        if (world := by_name.get(match.level.lower())) is None:
            message = f"{file} was played on {match.level!r:.80}. Give that map too."
            raise DefiladeError("unknown_map", message)
        if (part := samples_of(world, match)) and part.damage.any():
            parts.append(part)
    if (damage := sum(part.damage.sum() for part in parts)) < _LEAST_DAMAGE:
        message = f"Bots that use the planner lost {damage:.0f} health to enemies in these replays,"
        raise DefiladeError("bad_value", f"{message} and a fit needs {_LEAST_DAMAGE:,}.")
    if len(parts) == 1:
        raise DefiladeError("bad_value", "A fit needs two replays, so that one can test it.")
    return parts


def fitted(samples: Samples, *, blind: bool = False) -> DamageModel:
    """Returns the likeliest model. With `blind`, the model leaves out sight and cover."""
    fixed = _BLIND if blind else {}
    start = {name: value for name, value in asdict(DamageModel()).items() if name not in fixed}
    # Each number is scaled by its own size, so that the optimiser's steps suit them all.
    scales = np.maximum(np.abs(list(start.values())), _LEAST_SCALE)
    least, most = np.array([RANGES[name] for name in start]).T

    def values_at(vector: Doubles) -> dict[str, float]:
        return dict(zip(start, np.clip(vector * scales, least, most).tolist(), strict=True)) | fixed

    found = minimize(
        lambda vector: -deviance_explained(samples, DamageModel(**values_at(vector))),
        list(start.values()) / scales,
        method="L-BFGS-B",
        bounds=list(zip(least / scales, most / scales, strict=True)),
        options={"ftol": 1e-7},
    )
    return DamageModel(**{name: float(f"{v:.3g}") for name, v in values_at(found.x).items()})


def deviance_explained(samples: Samples, model: DamageModel) -> float:
    """Returns 0 for a model that is no better than one rate everywhere, and 1 for a perfect one."""
    even = samples.seconds * samples.damage.sum() / samples.seconds.sum()
    own = _poisson_deviance(samples.damage, samples.expected_damage(model))
    return 1 - own / _poisson_deviance(samples.damage, even)


def _poisson_deviance(damage: Doubles, expected: Doubles) -> float:
    expected = np.maximum(expected, 1e-9)
    return float(2 * (xlogy(damage, damage / expected) - damage + expected).sum())
