"""The arena as a PettingZoo and as a Gymnasium environment. docs/learning.md describes both."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from defilade.base.arrays import Flags, Floats
from defilade.base.errors import DefiladeError, unknown
from defilade.experiments.learning.episodes import LEARNER, Episodes, Outcome, Reward
from defilade.experiments.learning.observation import NAMES as OBSERVATION_NAMES
from defilade.experiments.learning.policy_bot import CHOICES, GOALS, TARGETS, WEIGHTS
from defilade.experiments.schedule.match_spec import MapSource
from defilade.experiments.simulation.arguments import mode_of
from defilade.experiments.simulation.simulation import Simulation
from defilade.planner.state import INTENTS

try:
    import gymnasium
    from gymnasium import spaces
    from pettingzoo import ParallelEnv
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(f"{error}. Install Defilade with its extra `rl`.") from error

__all__ = ["GOALS", "INTENTS", "OBSERVATION_NAMES", "TARGETS", "WEIGHTS", "Arena", "ParallelArena"]

Action = NDArray[Any]
Info = dict[str, Any]
_USUAL_TEAM_SIZES = {"duel": 1, "extraction": 1}
_MASK_ENDS = np.cumsum(CHOICES).tolist()


class _Shared:
    """What the two environments have in common."""

    def _set_up(
        self,
        source: MapSource,
        teams: tuple[Any, Any],
        render_mode: str | None,
        *,
        actions: str = "goals",
        step_seconds: float = 0.5,
        reward: Reward | None = None,
        **options: Any,
    ) -> None:
        if render_mode not in (None, "rgb_array"):
            raise unknown("render mode", str(render_mode), ["rgb_array"])
        self.render_mode = render_mode
        self._episodes = Episodes(source, teams, actions, step_seconds, reward, options)
        self.metadata = {
            "name": "defilade_v0",
            "render_modes": ["rgb_array"],
            "render_fps": 1 / step_seconds,
        }

    @property
    def simulation(self) -> Simulation:
        """The present episode's game, for its true state and its replay."""
        return self._episodes.game

    def render(self) -> Any:
        from defilade.experiments.learning.picture import picture_of

        return picture_of(self.simulation) if self.render_mode else None

    def close(self) -> None:
        self._episodes.close()

    def _new_spaces(self) -> tuple[spaces.Space[Floats], spaces.Space[Action]]:
        observations = spaces.Box(-1, 1, (len(OBSERVATION_NAMES),), np.float32)
        if self._episodes.actions == "weights":
            return observations, spaces.Box(-1, 1, (len(WEIGHTS),), np.float32)
        return observations, spaces.MultiDiscrete(list(CHOICES))

    def _info_of(self, outcome: Outcome) -> Info:
        if self._episodes.actions == "weights":
            return {}
        mask, starts = outcome.mask.view(np.int8), (0, *_MASK_ENDS)
        return {"action_mask": tuple(mask[a:b] for a, b in zip(starts, _MASK_ENDS, strict=False))}


class ParallelArena(_Shared, ParallelEnv):  # type: ignore[misc]
    """By default every player is a learner."""

    def __init__(
        self,
        map: MapSource = "DM-Cloisters",
        *,
        red: Any = None,
        blue: Any = None,
        mode: str = "team",
        render_mode: str | None = None,
        **options: Any,
    ) -> None:
        team = [LEARNER] * _USUAL_TEAM_SIZES.get(mode_of(mode), 3)
        others = [] if mode_of(mode).is_one_sided else team
        teams = team if red is None else red, others if blue is None else blue
        self._set_up(map, teams, render_mode, mode=mode, **options)
        self.possible_agents, self.agents = list(self._episodes.names), list[str]()
        made = {agent: self._new_spaces() for agent in self.possible_agents}
        self.observation_spaces = {agent: pair[0] for agent, pair in made.items()}
        self.action_spaces = {agent: pair[1] for agent, pair in made.items()}
        self._seeds = np.random.default_rng()

    def observation_space(self, agent: str) -> spaces.Space[Floats]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Action]:
        return self.action_spaces[agent]

    def reset(
        self, seed: int | None = None, options: Info | None = None
    ) -> tuple[dict[str, Floats], dict[str, Info]]:
        if seed is not None:
            self._seeds = np.random.default_rng(seed)
        outcomes = self._episodes.reset(_game_seed(seed, self._seeds))
        self.agents = list(self._episodes.active)
        infos = {agent: self._info_of(outcome) for agent, outcome in outcomes.items()}
        return {agent: outcome.observation for agent, outcome in outcomes.items()}, infos

    def step(self, actions: Mapping[str, Action]) -> tuple[dict[str, Any], ...]:
        outcomes = self._episodes.step(actions).items()
        self.agents = list(self._episodes.active)
        return (
            {agent: outcome.observation for agent, outcome in outcomes},
            {agent: outcome.reward for agent, outcome in outcomes},
            {agent: outcome.is_terminated for agent, outcome in outcomes},
            {agent: outcome.is_truncated for agent, outcome in outcomes},
            {agent: self._info_of(outcome) for agent, outcome in outcomes},
        )


class Arena(_Shared, gymnasium.Env[Floats, Action]):
    """One learner, by default in a duel with a stock bot. Other modes are filled with stock bots.

    In an assault the team-mates are reference bots, since a stock bot cannot be given the post.
    """

    metadata = {"render_modes": ["rgb_array"]}  # noqa: RUF012

    def __init__(
        self,
        map: MapSource = "DM-Cloisters",
        *,
        red: Any = None,
        blue: Any = None,
        mode: str = "duel",
        render_mode: str | None = None,
        **options: Any,
    ) -> None:
        size, is_one_sided = _USUAL_TEAM_SIZES.get(mode_of(mode), 3), mode_of(mode).is_one_sided
        mates = ["reference" if is_one_sided else "stock"] * (size - 1)
        others = [] if is_one_sided else ["stock"] * size
        teams = [LEARNER, *mates] if red is None else red, others if blue is None else blue
        self._set_up(map, teams, render_mode, mode=mode, **options)
        if len(self._episodes.names) > 1:
            raise DefiladeError("bad_value", "For several learners, use `defilade.parallel_env`.")
        self.observation_space, self.action_space = self._new_spaces()
        self._name, self._mask = self._episodes.names[0], np.ones(sum(CHOICES), np.bool_)

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Floats, Info]:
        super().reset(seed=seed)
        outcome = self._episodes.reset(_game_seed(seed, self.np_random))[self._name]
        self._mask = outcome.mask
        return outcome.observation, self._info_of(outcome)

    def step(self, action: Action) -> tuple[Floats, float, bool, bool, Info]:
        if not self._episodes.active:
            raise DefiladeError("bad_value", "No episode is under way. Call `reset`.")
        outcome = self._episodes.step({self._name: action})[self._name]
        self._mask = outcome.mask
        ends = outcome.is_terminated, outcome.is_truncated
        return outcome.observation, outcome.reward, *ends, self._info_of(outcome)

    def action_masks(self) -> Flags:
        """Returns the mask in one row, as sb3-contrib's `MaskablePPO` asks for it."""
        return self._mask


def _game_seed(given: int | None, seeds: np.random.Generator) -> int:
    """Returns a given seed unchanged, so that the episode is that seed's `Simulation`."""
    return int(seeds.integers(2**31)) if given is None else given


gymnasium.register("Defilade-v0", entry_point=f"{__name__}:Arena")
