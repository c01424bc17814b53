"""Records where each bot is and means to go, for a report's replay."""

from collections.abc import Sequence

from experiments.play.match_setup import Entrant
from experiments.results import Frame, Track

_FRAME_SECONDS = 0.45  # So every second batch.


class ReplayRecorder:
    def __init__(self, entrants: Sequence[Entrant]) -> None:
        self._entrants = list(entrants)
        self.tracks = [Track(entrant.pilot.entry.name, entrant.side, []) for entrant in entrants]
        self._routes: list[list[int] | None] = [None] * len(entrants)

    def record(self, entrant: Entrant, time: float) -> None:
        index, pilot = self._entrants.index(entrant), entrant.pilot
        frames, senses, navigator = self.tracks[index].frames, pilot.senses, pilot.navigator
        if not (senses and navigator) or (frames and time < frames[-1].time + _FRAME_SECONDS):
            return
        ids = [other.pilot.senses and other.pilot.senses.id for other in self._entrants]
        aimed_at = navigator.controls.target
        target = ids.index(aimed_at) if aimed_at and aimed_at in ids else -1
        route = [senses.graph.index_of(waypoint) for waypoint in navigator.waypoints_ahead]
        news, self._routes[index] = None if route == self._routes[index] else route, route
        position = [round(part) for part in senses.position]
        frames.append(Frame(round(time, 2), position, senses.me.health, target, news))
