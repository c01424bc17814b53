"""Records one game for the viewer: for a replay, for a live page, or for both."""

from collections.abc import Mapping, Sequence

from defilade.arena.game import Game
from defilade.bridge.gamebots.session import Event
from defilade.bridge.perception.perception import Perception
from defilade.bridge.pilot import Pilot
from defilade.planner.maps.tactical_map import TacticalMap
from defilade.viewer.events import MatchBegun
from defilade.viewer.recorders.game_recorder import GameRecorder
from defilade.viewer.recorders.knowledge_recorder import KnowledgeRecorder
from defilade.viewer.recorders.match_log import MatchLog
from defilade.viewer.recorders.thought_recorder import ThoughtRecorder
from defilade.viewer.streams import LiveStream, Recording, Streams


class ReplayRecorder:
    def __init__(
        self,
        world: TacticalMap,
        heading: MatchBegun,
        live: LiveStream | None = None,
        *,
        keeps_replay: bool = True,
    ) -> None:
        self._recording = Recording() if keeps_replay else None
        self._log = MatchLog(Streams(*filter(None, (self._recording, live))), world, heading)
        self.thoughts = ThoughtRecorder(self._log)
        self._game: GameRecorder | None = None
        self._knowledge: KnowledgeRecorder | None = None

    def start(
        self, pilots: Sequence[Pilot], sides: Mapping[str, int | None], game: Game | None
    ) -> None:
        """With no `game`, as on a server, it records only what the pilots know."""
        if game:
            self._game = GameRecorder(game, self._log, pilots, sides)
        elif pilots:
            self._knowledge = KnowledgeRecorder(self._log, pilots, sides)

    def after_tick(self) -> None:
        if self._game:
            self._game.after_tick()

    def on_event(self, senses: Perception, event: Event) -> None:
        if self._knowledge:
            self._knowledge.on_event(senses, event)

    def add_frame(self) -> None:
        if self._game:
            self._game.add_frame()

    def end(self, outcome: str, score: Sequence[int] = ()) -> None:
        if self._game:
            self._game.end(outcome)
        elif self._knowledge:
            self._knowledge.end(outcome, score)

    def packed(self) -> bytes:
        """Returns nothing for stock bots alone on a server, since no bot of ours saw that match."""
        has_seen = self._game or self._knowledge
        return self._recording.packed() if self._recording and has_seen else b""
