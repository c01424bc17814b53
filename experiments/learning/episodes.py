"""Steps learners through games. Both environments are thin layers over this."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any, NamedTuple, SupportsFloat

from defilade.arena.game import TICK_SECONDS
from defilade.base.arrays import Flags, Floats
from defilade.base.errors import DefiladeError, unknown, wrong_type
from defilade.bridge.bots.bot import Bot
from defilade.experiments.learning.policy_bot import (
    PolicyBot,
    check_actions,
    check_step_seconds,
    checked_action,
)
from defilade.experiments.schedule.match_spec import MapSource
from defilade.experiments.simulation.arguments import participants, world_of
from defilade.experiments.simulation.setup import Participant
from defilade.experiments.simulation.simulation import Simulation
from defilade.experiments.simulation.true_state import TEAMS, GameEvent

LEARNER = "learner"
Reward = Callable[[Simulation, str, list[GameEvent]], float]
"""It is given the game, a learner's name and the step's events."""


class Outcome(NamedTuple):
    observation: Floats
    mask: Flags
    reward: float
    is_terminated: bool
    is_truncated: bool


class _Learner(PolicyBot):
    """Takes its actions from the environment's caller, while its `think` is held."""

    action: Any = None

    def next_action(self) -> Any:
        action, self.action = self.action, None
        return action

    def act(self, action: Any) -> None:
        if action is not None:
            super().act(action)


class Episodes:
    def __init__(
        self,
        source: MapSource,
        teams: tuple[Any, Any],
        actions: str,
        step_seconds: float,
        reward: Reward | None,
        options: Mapping[str, Any],
    ) -> None:
        check_actions(actions)
        check_step_seconds(step_seconds)
        if not (reward is None or callable(reward)):
            raise wrong_type("`reward`", "a function", reward)
        known = Simulation.__init__.__kwdefaults__ or {}
        if "seed" in options:
            raise DefiladeError("bad_value", "Give `seed` to `reset`.")
        for name in options.keys() - (known.keys() - {"seed"}):
            raise unknown("option", name, known.keys() - {"seed"})
        self.world, self.actions, self._step_seconds = world_of(source), actions, step_seconds
        self._reward, self._options = reward, options
        self._teams = [
            _named(participants(team), name) for team, name in zip(teams, TEAMS, strict=True)
        ]
        self.names = [str(p.name) for team in self._teams for p in team if p.bot == LEARNER]
        if not self.names:
            raise DefiladeError("bad_value", f"Put {LEARNER!r} in `red` or `blue`.")
        self._learners: dict[str, _Learner] = {}
        self.active: list[str] = []
        """The learners whose episode is still going on."""
        self._game: Simulation | None = None
        self._events: list[GameEvent] = []
        self._score = (0, 0)
        """These two hold what has happened since the last reward, and the score then."""
        self._new_game(0, {**options, "view": None}).close()  # This refuses a bad option now.

    @property
    def game(self) -> Simulation:
        if self._game is None:
            raise DefiladeError("bad_value", "There is no game yet. Call `reset` first.")
        return self._game

    def reset(self, seed: int) -> dict[str, Outcome]:
        """Begins a game, and plays it up to the learners' first decision.

        Whatever happens in that time counts in the first step's reward.
        """
        self.close()
        self._game = self._new_game(seed, self._options)
        entrants = self._game.stepped.scorer.lineup.entrants
        self._pilots = {e.name: e.pilot for e in entrants if e.pilot and e.name in self._learners}
        self._teams_of = {entrant.name: entrant.team for entrant in entrants}
        self.active, self._events, self._score = list(self.names), [], (0, 0)
        self._play({})
        return {name: self._outcome(name, 0.0) for name in self.names}

    def step(self, actions: Mapping[str, Any]) -> dict[str, Outcome]:
        """Returns an outcome for each active learner. A learner with no action keeps its last."""
        if not isinstance(actions, Mapping):
            raise wrong_type("`actions`", "a dict with an action for each agent", actions)
        for name, action in actions.items():
            if name not in self._learners:
                raise unknown("agent", name, self.names)
            checked_action(action, self.actions)
        self._play(actions)
        outcomes = {name: self._outcome(name, self._reward_of(name)) for name in self.active}
        self._events, self._score = [], self.game.score
        self.active = [n for n, o in outcomes.items() if not (o.is_terminated or o.is_truncated)]
        return outcomes

    def close(self) -> None:
        if self._game:
            self._game.close()

    def _new_game(self, seed: int, options: Mapping[str, Any]) -> Simulation:
        self._learners = {name: self._new_learner() for name in self.names}
        red, blue = (
            [replace(p, bot=self._learners.get(str(p.name), p.bot)) for p in team]
            for team in self._teams
        )
        return Simulation(self.world, red, blue, seed=seed, **options)

    def _play(self, actions: Mapping[str, Any]) -> None:
        game = self.game
        for name, pilot in self._pilots.items():
            self._learners[name].action = actions.get(name)
            if not game.is_over:
                pilot.resume()
            self._learners[name].action = None
        game.stepped.match.deliver()
        self._events += game.step(self._step_seconds - TICK_SECONDS)
        for pilot in self._pilots.values():
            pilot.holds_next_think = True
        self._events += game.step(TICK_SECONDS)

    def _reward_of(self, name: str) -> float:
        if self._reward is None:
            red, blue = (now - then for now, then in zip(self.game.score, self._score, strict=True))
            return float(blue - red if self._teams_of[name] else red - blue)
        if not isinstance(reward := self._reward(self.game, name, self._events), SupportsFloat):
            raise wrong_type("what `reward` returns", "a number", reward)
        return float(reward)

    def _new_learner(self) -> _Learner:
        learner = _Learner()
        learner.actions, learner.step_seconds = self.actions, self._step_seconds
        return learner

    def _outcome(self, name: str, reward: float) -> Outcome:
        game = self.game
        pawn, senses = game.stepped.pawns[name], self._pilots[name].senses
        is_alive = bool(pawn.life and senses and senses.is_alive)
        observation, mask = self._learners[name].observe(is_alive=is_alive)
        is_terminated = game.stepped.is_decided or not (pawn.life or pawn.spawns_itself)
        is_truncated = game.is_over and not is_terminated
        return Outcome(observation, mask, reward, is_terminated, is_truncated)


def _named(team: list[Participant], team_name: str) -> list[Participant]:
    """Returns the players with names such as `red_0`. Refuses a bot that would outlive its game."""
    for participant in team:
        if isinstance(participant.bot, Bot):
            kind = type(participant.bot).__name__
            raise DefiladeError(
                "bad_bot", f"Each episode makes its own bots, so give {kind} without the ()."
            )
    return [
        replace(participant, name=participant.name or f"{team_name}_{n}")
        for n, participant in enumerate(team)
    ]
