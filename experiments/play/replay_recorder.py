"""Records one match of an experiment for the viewer."""

from collections.abc import Mapping, Sequence

from defilade.arena import in_process
from defilade.bridge.gamebots.session import Event
from defilade.bridge.perception.perception import Perception
from defilade.bridge.pilot import Pilot
from defilade.experiments.schedule.match_spec import MatchSpec
from defilade.viewer.events import MatchBegun
from defilade.viewer.recorders.game_recorder import GAMES, GameRecorder
from defilade.viewer.recorders.knowledge_recorder import KnowledgeRecorder
from defilade.viewer.recorders.match_log import MatchLog
from defilade.viewer.recorders.thought_recorder import ThoughtRecorder
from defilade.viewer.streams import Recording


class ReplayRecorder:
    def __init__(self, spec: MatchSpec) -> None:
        a, b = (contender.label for contender in spec.contenders)
        heading = MatchBegun(
            GAMES[spec.rules.mode], "bots" if spec.rules.server else "arena", (a, b)
        )
        self._recording = Recording()
        self._log = MatchLog(self._recording, spec.match_map.world, heading)
        self.thoughts = ThoughtRecorder(self._log)
        self._game: GameRecorder | None = None
        self._knowledge: KnowledgeRecorder | None = None

    def start(
        self,
        pilots: Sequence[Pilot],
        sides: Mapping[str, int | None],
        match: in_process.Match | None,
    ) -> None:
        if match:
            self._game = GameRecorder(match.game, self._log, pilots, sides)
            match.spectator = self._game.after_tick
        elif pilots:
            self._knowledge = KnowledgeRecorder(self._log, pilots, sides)

    def on_event(self, senses: Perception, event: Event) -> None:
        if self._knowledge:
            self._knowledge.on_event(senses, event)

    def finish(self) -> bytes:
        """Returns nothing for stock bots alone on a server, since no bot of ours saw that match."""
        if not (self._game or self._knowledge):
            return b""
        if self._game:
            self._game.add_frame()
        return self._recording.packed()
