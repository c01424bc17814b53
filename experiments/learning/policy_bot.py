"""The bot that a policy plays, the same in training, in a match and on a server."""

import math
from functools import cached_property, partial
from typing import Any, Self

import numpy as np

from defilade.base.arrays import Flags, Floats
from defilade.base.errors import unknown, wrong_type
from defilade.base.limits import check_amount
from defilade.bridge.bots.reference_bot import ReferenceBot
from defilade.bridge.gamebots.messages import Player
from defilade.experiments.learning.candidates import ENEMY_SLOTS, SLOTS, objectives_of
from defilade.experiments.learning.observation import Observer, View, blank_view
from defilade.experiments.simulation.lineup import THINK_SECONDS
from defilade.planner.profiles.profile import Profile
from defilade.planner.profiles.profile_file import load_profile
from defilade.planner.state import INTENTS, BotState

GOALS = ("keep", *SLOTS)
TARGETS = ("nearest", "none", *(f"enemy_{number + 1}" for number in range(ENEMY_SLOTS)))
CHOICES = (len(GOALS), len(INTENTS), len(TARGETS))
"""How many values each part of an action has: where to go, with what intent, and whom to shoot."""
TERM_WEIGHTS = {
    "line_of_fire": 20.0,
    "contact": 10.0,
    "proximity": 10.0,
    "danger": 10.0,
    "exposure": 10.0,
    "cover": 10.0,
}
PICKUP_WEIGHTS = {"health": 40.0, "armor": 40.0, "weapon": 20.0, "ammo": 5.0, "double_damage": 40.0}
"""The weights that a learner may set instead, each with its highest value."""
WEIGHTS = TERM_WEIGHTS | PICKUP_WEIGHTS
ACTIONS = ("goals", "weights")
_NEAREST, _FIRST_ENEMY = 0, 2
_ROUNDING_SECONDS = 0.01
_LONGEST_STEP_SECONDS = 10.0


class PolicyBot(ReferenceBot):
    """Override `decide`, and set the `actions` and `step_seconds` that it was trained with."""

    actions = "goals"
    step_seconds = 0.5
    __observer: Observer
    __view: View
    __thought_at: float
    __target: int | str | None
    """`_NEAREST`, an enemy's id, or None to hold fire."""
    __weights: dict[str, float]

    def __new__(cls, *_: Any, **__: Any) -> Self:
        """Sets the bot up here, so that a subclass's `__init__` need not call ours."""
        bot = super().__new__(cls)
        ReferenceBot.__init__(bot)
        bot.__observer, bot.__view, bot.__thought_at = Observer(bot), blank_view(), -math.inf
        bot.__target, bot.__weights = _NEAREST, dict.fromkeys(WEIGHTS, 0.0)
        return bot

    def decide(self, observation: Floats, mask: Flags) -> Any:
        """Returns an action. `mask` says which values of its three parts make sense, in one row."""
        raise NotImplementedError("A PolicyBot needs a `decide` method.")

    def think(self) -> None:
        if self.__thought_at == -math.inf:
            check_step_seconds(self.step_seconds)
        if self.__is_due():
            self.act(self.next_action())
        self.__thought_at = self.time
        if self.actions == "weights":
            super().think()
            return
        enemy = self.choose_target()
        gap = math.dist(enemy.position, self.position) if enemy and enemy.position else None
        self.choose_weapon(*([] if gap is None else [gap]))
        self.shoot(enemy)
        self._leave_a_trap()

    def next_action(self) -> Any:
        return self.decide(*self.observe())

    def observe(self, *, is_alive: bool = True) -> tuple[Floats, Flags]:
        """Returns the observation and the mask. The next action refers to this observation."""
        self.__view = self.__observer.look() if is_alive else blank_view()
        return self.__view.numbers, _mask_of(self.__view)

    def act(self, action: Any) -> None:
        """Carries out an action. A part that is masked changes nothing."""
        values = checked_action(action, self.actions)
        if self.actions == "weights":
            for name, value in zip(WEIGHTS, values, strict=True):
                self.__weights[name] = WEIGHTS[name] * ((value + 1) / 2) ** 2
            return
        goal, intent, target = map(int, values)
        candidates, enemies = self.__view.candidates, self.__view.enemies
        candidate = candidates[goal - 1] if goal else None
        if goals := [candidate.goal] if candidate else self.goals:
            self.go_to(goals, intent=INTENTS[intent])
        if candidate:
            self.note(f"{GOALS[goal]}, to {INTENTS[intent]}")
        if target < _FIRST_ENEMY:
            self.__target = _NEAREST if target == _NEAREST else None
        elif target - _FIRST_ENEMY < len(enemies):
            self.__target = enemies[target - _FIRST_ENEMY].id

    def choose_target(self) -> Player | None:
        if self.actions == "weights" or self.__target == _NEAREST:
            return super().choose_target()
        return next((enemy for enemy in self.enemies if enemy.id == self.__target), None)

    def choose_goal(self, enemy: Player | None) -> None:
        if objectives := objectives_of(self):
            self.go_to(objectives)
        else:
            super().choose_goal(enemy)

    def go_to(self, place: Any, **options: Any) -> None:
        if self.actions == "weights":
            options.setdefault("profile", self._learned_profile)
        super().go_to(place, **options)

    def __is_due(self) -> bool:
        """Returns whether a multiple of `step_seconds` has passed since the last think."""
        gap = self.time - self.__thought_at
        before = self.time - (
            gap if 0 < gap < 2 * THINK_SECONDS - _ROUNDING_SECONDS else THINK_SECONDS
        )
        now, then = (
            (time + _ROUNDING_SECONDS) // self.step_seconds for time in (self.time, before)
        )
        return now != then

    @cached_property
    def _learned_profile(self) -> Profile:
        """Returns `balanced` with the learner's weights, which are read at every request."""

        def weight(name: str, _: BotState) -> float:
            return self.__weights[name]

        usual = load_profile("balanced")
        weights = {name: partial(weight, name) for name in TERM_WEIGHTS}
        pickups = {name: partial(weight, name) for name in PICKUP_WEIGHTS}
        return Profile({**usual.weights, **weights}, pickups, usual.settings, "learned")


def check_actions(actions: str) -> None:
    if actions not in ACTIONS:
        raise unknown("actions", actions, ACTIONS)


def check_step_seconds(seconds: float) -> None:
    check_amount("step_seconds", seconds, _LONGEST_STEP_SECONDS)
    if not seconds or seconds % THINK_SECONDS:
        raise wrong_type("`step_seconds`", f"a multiple of {THINK_SECONDS} above 0", seconds)


def checked_action(action: Any, actions: str) -> list[float]:
    """Returns the action's numbers. Weights beyond -1 and 1 are cut to that."""
    check_actions(actions)
    try:
        values = [float(value) for value in np.ravel(action).tolist()]
    except (TypeError, ValueError):
        values = []
    if actions == "weights":
        if len(values) != len(WEIGHTS) or any(map(math.isnan, values)):
            raise wrong_type("an action", f"{len(WEIGHTS)} numbers from -1 to 1", action)
        return [min(max(value, -1.0), 1.0) for value in values]
    parts = zip(values, CHOICES, strict=False)
    if len(values) != len(CHOICES) or not all(
        v.is_integer() and 0 <= v < most for v, most in parts
    ):
        raise wrong_type("an action", f"three whole numbers from 0, below {CHOICES}", action)
    return values


def _mask_of(view: View) -> Flags:
    goals = [True, *(candidate is not None for candidate in view.candidates)]
    targets = [True, True, *(number < len(view.enemies) for number in range(ENEMY_SLOTS))]
    return np.array([*goals, *[True] * len(INTENTS), *targets])
