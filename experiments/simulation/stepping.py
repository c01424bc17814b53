"""Ticks one game in the arena until it is over. `Simulation` and every match both run on this."""

import math

from defilade.arena.game import TICK_SECONDS, Game
from defilade.arena.pawn import Pawn
from defilade.experiments.play.scorer import Scorer
from defilade.experiments.simulation.scene import PickupPlan, stage_pickups


class SteppedGame:
    def __init__(
        self, scorer: Scorer, pickups: PickupPlan | None = None, goal_score: int = 0
    ) -> None:
        lineup, setup = scorer.lineup, scorer.lineup.setup
        self.scorer, self._goal_score = scorer, goal_score or math.inf
        self.game = Game(setup.world, setup.mode, setup.seed)
        if pickups is not None:
            stage_pickups(self.game, pickups)
        self.match, self.pawns = lineup.enter(self.game)
        self.teams = [
            [self.pawns[entrant.name] for entrant in lineup.entrants if entrant.team == team]
            for team in (0, 1)
        ]
        """The red and the blue pawns, even in a mode in which the server knows no teams."""
        self._ends_at = scorer.length - TICK_SECONDS / 2
        scorer.start([self.pawns[entrant.name].id for entrant in lineup.stock], self.match)

    @property
    def score(self) -> tuple[int, int]:
        """Red's points and blue's. In a one-sided mode, red has 1 once it has succeeded."""
        setup = self.scorer.lineup.setup
        if setup.mode.is_one_sided:
            return self.scorer.sides[setup.red_side].points, 0
        if setup.mode.has_teams:
            return self.game.team_scores[0], self.game.team_scores[1]
        red, blue = (sum(pawn.score for pawn in team) for team in self.teams)
        return red, blue

    @property
    def is_out_of_time(self) -> bool:
        return self.game.time >= self._ends_at

    @property
    def is_decided(self) -> bool:
        """Whether the game has ended by its own rules, whatever time is left."""
        if self.scorer.lineup.scenario:
            return self.scorer.is_decided
        if self._goal_score < math.inf and max(self.score) >= self._goal_score:
            return True
        return any(map(_is_wiped_out, self.teams))

    def play(self, ticks: float = math.inf) -> None:
        """Plays that many ticks, or until the game is over."""
        lineup = self.scorer.lineup
        while ticks > 0 and not (self.is_out_of_time or self.is_decided):
            self.match.tick()
            if lineup.unstaged:
                lineup.stage_spawned(self.game)
            ticks -= 1


def _is_wiped_out(team: list[Pawn]) -> bool:
    for pawn in team:
        if pawn.life or pawn.spawns_itself:
            return False
    return bool(team)
