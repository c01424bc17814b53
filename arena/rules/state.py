"""The state that several rules share. Each rule is given only the parts that it needs."""

from dataclasses import dataclass, field

from defilade.arena.pawn import Life, Pawn
from defilade.planner.maps.graph import Graph


@dataclass(slots=True)
class Clock:
    time: float = 0.0
    """Game seconds since the level was loaded."""


@dataclass(slots=True)
class Players:
    """Who is in the match. The lists are changed in place, so a rule may keep one."""

    pawns: list[Pawn] = field(default_factory=list)
    lives: list[Life] = field(default_factory=list)
    """The life of each pawn that is alive."""
    team_scores: list[int] = field(default_factory=lambda: [0, 0])

    def end_life(self, pawn: Pawn) -> None:
        """Takes the pawn's body out of the level, if it has one."""
        if pawn.life:
            self.lives.remove(pawn.life)
            pawn.life = None


class ActorIds:
    """Names the actors that appear during a match."""

    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._serial = 0

    def new(self, stem: str) -> str:
        """Returns a full id that no other actor has."""
        self._serial += 1
        return self._graph.full_id(f"{stem}{self._serial}")
