"""The simulated game: its clock and its players. It does no I/O."""

import math
import random
from dataclasses import dataclass, field

from arena.link_walker import LinkWalker, Tracks
from arena.modes import Mode
from arena.tracing import Tracer
from bridge.gamebots.messages import LEVEL, NO_TEAM, Bare, GameInfo, Joined, Left, Message
from bridge.gamebots.values import Rotator
from planner.game import Vector
from planner.maps.graph import WaypointKind
from planner.maps.tactical_map import TacticalMap

TICK_SECONDS = 0.05


@dataclass(eq=False)
class Pawn:
    id: str
    name: str
    team: int
    outbox: list[Message]
    body: LinkWalker | None = None
    rotation: Rotator = LEVEL
    focus: Vector | None = None
    next_batch: float = 0.0


@dataclass
class Game:
    world: TacticalMap
    mode: Mode = Mode.TEAM
    seed: int = 0
    time: float = 0.0
    pawns: list[Pawn] = field(default_factory=list)

    def __post_init__(self) -> None:
        self._dice = random.Random(self.seed)
        self._tracks = Tracks(self.world)
        self._joined = 0
        self.tracer = Tracer(self.world)

    def info(self) -> GameInfo:
        info = GameInfo(self.mode.gametype, level=self.world.name)
        if self.mode.has_teams:
            info.goal_team_score, info.max_teams, info.max_team_size = 0, 2, 16
        else:
            info.frag_limit = 0
        return info

    def join(self, name: str, team: int | None, outbox: list[Message]) -> Pawn:
        team = (team if team in (0, 1) else 0) if self.mode.has_teams else NO_TEAM
        pawn_id = self.world.graph.full_id(f"ObservedRemoteBot{self._joined}")
        self._joined += 1
        self._tell_all(Joined(pawn_id, name))
        self.pawns.append(Pawn(pawn_id, name, team or 0, outbox))
        return self.pawns[-1]

    def leave(self, pawn: Pawn) -> None:
        self.pawns.remove(pawn)
        self._tell_all(Left(pawn.id, pawn.name))

    def spawn(self, pawn: Pawn, position: Vector | None = None) -> None:
        graph = self.world.graph
        starts = graph.of_kind(WaypointKind.START) or range(len(graph.waypoints))
        position = position or graph.waypoints[self._dice.choice(starts)].position
        pawn.body, pawn.next_batch = LinkWalker(self._tracks, position), self.time
        pawn.outbox.append(Bare("SPW"))

    def tick(self) -> None:
        self.time += TICK_SECONDS
        for pawn in self.pawns:
            if body := pawn.body:
                body.advance(TICK_SECONDS)
                if pawn.focus:
                    pawn.rotation = Rotator.toward(body.position, pawn.focus)
                elif math.hypot(*body.velocity[:2]):
                    pawn.rotation = Rotator.toward((0, 0, 0), (*body.velocity[:2], 0))

    def _tell_all(self, message: Message) -> None:
        for pawn in self.pawns:
            pawn.outbox.append(message)
