"""Follows our bots on a server from match to match, for a live view."""

from collections.abc import Callable, Sequence
from functools import partial

from bridge.gamebots.session import Batch, Event
from bridge.pilot import Pilot, world_known_to
from experiments.viewer.events import Match
from experiments.viewer.knowledge_recorder import KnowledgeRecorder
from experiments.viewer.story import Story
from experiments.viewer.streams import Stream
from experiments.viewer.thought_recorder import ThoughtRecorder
from planner.calls import Call
from planner.costs.profile import Profile
from planner.route import Explanation, Route
from planner.watcher import Sighting

_NEW_MATCH_SECONDS = 5.0  # A clock that goes back further than this has been started again.


class BotsWatcher:
    """It is also the `Watcher` of those bots' planners."""

    def __init__(self, stream: Stream, server: str) -> None:
        self._stream, self._server = stream, server
        self._pilots: Sequence[Pilot] = ()
        self._time = 0.0
        self._story: Story | None = None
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
        assert self._story is not None
        if self._story.number_of(call.bot) is not None:
            self._thoughts.on_route(call, route, explain, enemies)

    def _on_event(self, pilot: Pilot, event: Event) -> None:
        if isinstance(event, Batch):
            self._keep_up(pilot)
        if self._knowledge and pilot.senses:
            self._knowledge.on_event(pilot.senses, event)

    def _keep_up(self, pilot: Pilot) -> None:
        """Begins a new story with a new match, and when the level's analysis becomes ready."""
        assert pilot.senses is not None
        world, now = world_known_to(pilot.bot), pilot.senses.time
        shown = self._story and self._story.world
        is_same = shown and (shown.name, bool(shown.scores)) == (world.name, bool(world.scores))
        if not is_same or now < self._time - _NEW_MATCH_SECONDS:
            heading = Match(f"On the server at {self._server}", "bots")
            self._story = Story(self._stream, world, heading)
            self._knowledge = KnowledgeRecorder(self._story, self._pilots)
            self._thoughts = ThoughtRecorder(self._story)
        self._time = now
