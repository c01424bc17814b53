"""Steps learners through games. Both environments are thin layers over this."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from defilade.arena.game import TICK_SECONDS
from defilade.base.arrays import Flags, Floats
from defilade.base.errors import DefiladeError, unknown, wrong_type
from defilade.base.limits import check_amount
from defilade.bridge.bots.bot import Bot
from defilade.experiments.learning.policy_bot import PolicyBot, check_actions, checked_action
from defilade.experiments.schedule.match_spec import MapSource
from defilade.experiments.simulation.arguments import participants, world_of
from defilade.experiments.simulation.lineup import THINK_SECONDS
from defilade.experiments.simulation.setup import Participant
from defilade.experiments.simulation.simulation import Simulation
from defilade.experiments.simulation.true_state import TEAMS, GameEvent

LEARNER = "learner"
Reward = Callable[[Simulation, str, list[GameEvent]], float]
"""It is given the game, a learner's name and the step's events."""
_LONGEST_STEP_SECONDS = 10.0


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
    game: Simulation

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
        check_amount("step_seconds", step_seconds, _LONGEST_STEP_SECONDS)
        if not step_seconds or step_seconds % THINK_SECONDS:
            raise wrong_type("`step_seconds`", f"a multiple of {THINK_SECONDS}", step_seconds)
        if not (reward is None or callable(reward)):
            raise wrong_type("`reward`", "a function", reward)
        known = Simulation.__init__.__kwdefaults__ or {}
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

    def reset(self, seed: int) -> dict[str, Outcome]:
        """Begins a game, and plays it up to the learners' first decision."""
        self.close()
        self._learners = {name: self._new_learner() for name in self.names}
        red, blue = (
            [replace(p, bot=self._learners.get(str(p.name), p.bot)) for p in team]
            for team in self._teams
        )
        self.game = Simulation(self.world, red, blue, seed=seed, **self._options)
        seats = self.game.stepped.scorer.lineup.seats
        self._pilots = {s.name: s.pilot for s in seats if s.pilot and s.name in self._learners}
        self._teams_of = {seat.name: seat.team for seat in seats}
        self.active = list(self.names)
        outcomes = self.step({})
        self.active = list(self.names)  # One that is already out is told so by the first step.
        return outcomes

    def step(self, actions: Mapping[str, Any]) -> dict[str, Outcome]:
        """Returns an outcome for each active learner. One with no action goes on as it was."""
        if not self._learners:
            raise DefiladeError("bad_value", "Call `reset` before `step`.")
        for name, action in actions.items():
            if name not in self._learners:
                raise unknown("agent", name, self.names)
            checked_action(action, self.actions)
        game, before = self.game, self.game.score
        for name, pilot in self._pilots.items():
            self._learners[name].action = actions.get(name)
            if not game.is_over:
                pilot.resume()
            self._learners[name].action = None
        game.stepped.match.deliver()
        events = game.step(self._step_seconds - TICK_SECONDS)
        for pilot in self._pilots.values():
            pilot.holds_next_think = True
        events += game.step(TICK_SECONDS)
        gains = [after - earlier for after, earlier in zip(game.score, before, strict=True)]
        outcomes = {name: self._outcome(name, gains, events) for name in self.active}
        self.active = [n for n, o in outcomes.items() if not (o.is_terminated or o.is_truncated)]
        return outcomes

    def close(self) -> None:
        if self._learners:
            self.game.close()

    def _new_learner(self) -> _Learner:
        learner = _Learner()
        learner.actions, learner.step_seconds = self.actions, self._step_seconds
        return learner

    def _outcome(self, name: str, gains: Sequence[int], events: list[GameEvent]) -> Outcome:
        game, team = self.game, self._teams_of[name]
        pawn, senses = game.stepped.pawns[name], self._pilots[name].senses
        is_alive = bool(pawn.life and senses and senses.is_alive)
        observation, mask = self._learners[name].observe(is_alive=is_alive)
        reward = self._reward(game, name, events) if self._reward else gains[team] - gains[1 - team]
        is_terminated = game.stepped.is_decided or not (pawn.life or pawn.spawns_itself)
        is_truncated = game.is_over and not is_terminated
        return Outcome(observation, mask, float(reward), is_terminated, is_truncated)


def _named(team: list[Participant], team_name: str) -> list[Participant]:
    """Returns the players with names such as `red_0`. Refuses a bot that would outlive its game."""
    for part in team:
        if isinstance(part.bot, Bot):
            kind = type(part.bot).__name__
            raise DefiladeError(
                "bad_bot", f"Each episode makes its own bots, so give {kind} without the ()."
            )
    return [replace(part, name=part.name or f"{team_name}_{n}") for n, part in enumerate(team)]
