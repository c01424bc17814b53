"""A profile as tables, and the weights that it gives for a scene."""

from collections.abc import Callable
from dataclasses import asdict
from typing import NamedTuple, cast

import numpy as np

from defilade.base.arrays import Doubles, Floats
from defilade.base.compiled import by_index, inlined, pin, subroutine
from defilade.base.compiled.records import Row, Table, record, row_writer, table
from defilade.base.errors import unknown
from defilade.planner import limits
from defilade.planner.memory.scene import Scene
from defilade.planner.profiles.damage_model import DamageModel, DamageRow
from defilade.planner.profiles.profile import Curve, Profile, factors_of
from defilade.planner.profiles.settings import Settings, SettingsRow, settings_row
from defilade.planner.state import INTENTS, BotState, intent_number
from defilade.planner.terms.terms import TermSet
from defilade.planner.terms.weight_inputs import WEIGHT_INPUTS

_read_input = by_index(WEIGHT_INPUTS.values(), "scene")


class Weights(NamedTuple):
    """One array in the order of `TermSet.weight_names`, and views of its parts."""

    all: Floats
    situational: Floats
    pickups: Floats
    static: Floats
    per_request: Floats


def new_weights(terms: TermSet) -> Weights:
    weights = np.zeros(len(terms.weight_names), np.float32)
    return Weights(all=weights, **{part: weights[span] for part, span in terms.spans.items()})


class CurveRow(Row, kw_only=True):
    weight: int
    input: int
    first_point: int
    last_point: int
    intents: int
    """A bit for each intent that the curve counts for."""


class ProfileTables(NamedTuple):
    """Each weight is its `base` times every curve that names it."""

    base: Doubles
    curves: Table[CurveRow]
    points: Doubles
    """Rows of an input and a factor."""
    settings: Settings
    damage_model: DamageModel


class PreparedProfile:
    def __init__(self, profile: Profile, terms: TermSet) -> None:
        for name in profile.weights:
            if name not in terms.names:
                raise unknown("term", name, terms.names)
        self.shares_with_team = profile.settings.share_with_team
        self.functions: list[tuple[int, str, Callable[[BotState], float]]] = []
        """The factors that only Python can evaluate, with their weights' indices and names."""
        base = np.zeros(len(terms.weight_names))
        curves: list[tuple[int, Curve]] = []
        pickups = {f"pickups.{kind}": weight for kind, weight in profile.pickups.items()}
        for name, weight in {**profile.weights, **pickups}.items():
            index = terms.weight_names.index(name)
            base[index] = 1
            for factor in factors_of(weight):
                if isinstance(factor, Curve):
                    curves.append((index, factor))
                elif callable(factor):
                    self.functions.append((index, name, factor))
                else:
                    base[index] = min(base[index] * factor, limits.WEIGHT)
        self.weighed = {
            name for name, weight in zip(terms.weight_names, base, strict=True) if weight
        }
        """The names whose weight can be above 0."""
        settings = profile.settings if pickups else profile.with_settings(max_stops=0).settings
        self.tables = _profile_tables(base, curves, settings, profile.damage)


def _profile_tables(
    base: Doubles, curves: list[tuple[int, Curve]], settings: Settings, damage_model: DamageModel
) -> ProfileTables:
    rows, points = table(CurveRow, len(curves)), list[tuple[float, float]]()
    write = row_writer(rows)
    for index, (weight, curve) in enumerate(curves):
        first = len(points)
        points += curve.applied_points
        by = list(WEIGHT_INPUTS).index(curve.by)
        intents = sum({1 << intent_number(intent) for intent in curve.intents or INTENTS})
        last = len(points) - 1
        row = CurveRow(weight=weight, input=by, first_point=first, last_point=last, intents=intents)
        write(index, row)
    settings_record = record(SettingsRow)
    row_writer(settings_record)(0, settings_row(settings))
    damage_record = record(DamageRow)
    row_writer(damage_record)(0, DamageRow(**asdict(damage_model)))
    tables = ProfileTables(
        base=base,
        curves=rows,
        points=np.array(points, np.float64).reshape(-1, 2),
        settings=cast(Settings, settings_record),
        damage_model=damage_record,
    )
    return pin(tables)


@subroutine
def read_inputs(scene: Scene, inputs: Doubles) -> None:
    for index in range(len(inputs)):
        inputs[index] = _read_input(index, scene)
        if np.isnan(inputs[index]):
            raise ValueError("One of WEIGHT_INPUTS gave NaN.")


@subroutine
def evaluate_weights(
    profile: ProfileTables, inputs: Doubles, intent: int, factors: Doubles, weights: Floats
) -> None:
    for index in range(len(weights)):
        weights[index] = min(profile.base[index] * factors[index], limits.WEIGHT)
    for curve in profile.curves:
        if curve.intents >> intent & 1:
            factor = _interpolate(profile.points, curve, inputs[curve.input])
            weights[curve.weight] = min(weights[curve.weight] * factor, limits.WEIGHT)


@inlined
def _interpolate(points: Doubles, curve: CurveRow, value: float) -> float:
    if value <= points[curve.first_point, 0]:
        return np.float64(points[curve.first_point, 1])
    for left in range(curve.first_point, curve.last_point):
        right = left + 1
        if value < points[right, 0]:
            share = (value - points[left, 0]) / (points[right, 0] - points[left, 0])
            return np.float64(points[left, 1] + share * (points[right, 1] - points[left, 1]))
    return np.float64(points[curve.last_point, 1])
