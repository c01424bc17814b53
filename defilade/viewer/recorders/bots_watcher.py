"""Follows our bots on a server from match to match, for a live view."""

import math
from collections.abc import Callable, Sequence
from functools import partial

from defilade.bridge.gamebots.session import Batch, Event, Finished, Phase
from defilade.bridge.pilot import Pilot
from defilade.planner.calls import Call
from defilade.planner.profiles.profile import Profile
from defilade.planner.route import Explanation, Route
from defilade.planner.watcher import Sighting
from defilade.viewer.events import MatchBegun
from defilade.viewer.recorders.knowledge_recorder import KnowledgeRecorder
from defilade.viewer.recorders.match_log import MatchLog
from defilade.viewer.recorders.thought_recorder import ThoughtRecorder
from defilade.viewer.streams import Stream

_NEW_MATCH_SECONDS = 5.0  # A clock that goes back further than this means a new match.


class BotsWatcher:
    """Records our bots' events, and is also the `Watcher` of their planners."""

    def __init__(self, stream: Stream, server: str) -> None:
        self._stream, self._server = stream, server
        self._pilots: Sequence[Pilot] = ()
        self._time = 0.0
        self._log: MatchLog | None = None
        self._knowledge: KnowledgeRecorder | None = None
        self._thoughts: ThoughtRecorder | None = None

    def watch(self, pilots: Sequence[Pilot]) -> None:
        self._pilots = pilots
        for pilot in pilots:
            pilot.watcher = partial(self._on_event, pilot)

    def on_call(self, call: Call, profile: Profile | None) -> None:
        self._keep_up(next(p for p in self._pilots if p.senses and p.senses.id == call.bot))
        assert self._thoughts is not None
        self._thoughts.on_call(call, profile)

    def on_route(
        self,
        call: Call,
        route: Route,
        explain: Callable[[], Explanation | None],
        enemies: Callable[[], list[Sighting]],
    ) -> None:
        assert self._thoughts is not None
        assert self._log is not None
        if self._log.number_of(call.bot) is not None:
            self._thoughts.on_route(call, route, explain, enemies)

    def _on_event(self, pilot: Pilot, event: Event) -> None:
        if isinstance(event, Batch):
            self._keep_up(pilot)
        if self._knowledge and isinstance(event, Finished):
            if all(each.session.phase is not Phase.PLAYING for each in self._pilots):
                self._knowledge.end(
                    "The match is over. The score is the last that the server sent."
                )
                self._time = math.inf  # Whatever comes next is a new match.
        elif self._knowledge and pilot.senses:
            self._knowledge.on_event(pilot.senses, event)

    def _keep_up(self, pilot: Pilot) -> None:
        """Begins a new log when a new match starts, or when the level's analysis becomes ready."""
        assert pilot.senses is not None
        assert pilot.navigator is not None
        world, now = pilot.navigator.known_map.world, pilot.senses.time
        shown = self._log and self._log.world
        is_same = shown and (shown.name, bool(shown.scores)) == (world.name, bool(world.scores))
        if not is_same or now < self._time - _NEW_MATCH_SECONDS:
            heading = MatchBegun(f"On the server at {self._server}", "bots")
            self._log = MatchLog(self._stream, world, heading)
            self._knowledge = KnowledgeRecorder(self._log, self._pilots)
            self._thoughts = ThoughtRecorder(self._log)
        self._time = now
