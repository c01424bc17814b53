"""Finds or makes the analysis of whatever level a server is running, in the background."""

import logging
import re
import threading
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from defilade.base.errors import DefiladeError
from defilade.base.files import cache_folder, write_or_keep_beside
from defilade.bridge.network.connection import Address
from defilade.bridge.network.control import ControlClient
from defilade.offline_analysis.analysis import AnalysisOptions, analyze
from defilade.offline_analysis.sources.level_folder import map_in_game
from defilade.offline_analysis.sources.sources import Sources, read_sources
from defilade.planner.maps.comparison import difference
from defilade.planner.maps.graph import Graph
from defilade.planner.maps.tacmap import age_warning, read_tacmap, write_tacmap
from defilade.planner.maps.tactical_map import TacticalMap

_log = logging.getLogger("defilade")


def cached_file(level: str) -> Path:
    """Returns where a level's analysis is cached. The name is a server's, so it is sanitised."""
    return (
        cache_folder() / "maps" / f"map-{re.sub(r'[^a-z0-9_-]', '_', level.lower())[:100]}.tacmap"
    )


def cached_analysis(graph: Graph) -> TacticalMap | None:
    if not (path := cached_file(graph.name)).is_file():
        return None
    try:
        world = read_tacmap(path)
    except DefiladeError as error:
        _log.warning("%s", error)
        return None
    return world if not age_warning(world) and _fits(world, graph, str(path)) else None


@dataclass
class MapProvider:
    control: Address
    password: str | None = None
    game_folder: Path | None = None
    given: list[TacticalMap] = field(default_factory=list)

    def __post_init__(self) -> None:
        self._ready: dict[str, TacticalMap] = {}
        self._wanted: dict[str, Graph] = {}
        self._stopping = threading.Event()
        self._threads: list[threading.Thread] = []

    def want(self, graph: Graph) -> None:
        """Starts to find or make the level's analysis, which `find` returns when it is ready.

        A map in `given` is ready at once, so a bot has it from its first call of `think`.
        """
        if graph.name.lower() in self._wanted:
            return
        self._wanted[graph.name.lower()] = graph
        if world := self._given_for(graph):
            self._ready[graph.name.lower()] = world
        else:
            self._threads.append(threading.Thread(target=self._provide, args=(graph,), daemon=True))
            self._threads[-1].start()

    def find(self, level: str) -> TacticalMap | None:
        return self._ready.get(level.lower())

    def close(self) -> None:
        """Stops the background work. Answers that a server has given so far are saved."""
        self._stopping.set()
        for thread in self._threads:
            thread.join(5)

    def _given_for(self, graph: Graph) -> TacticalMap | None:
        named = [world for world in self.given if world.name.lower() == graph.name.lower()]
        if self.given and not named:
            _log.warning("No --map is of %s, which the server is running.", graph.name)
        return next((world for world in named if _fits(world, graph, "--map")), None)

    def _provide(self, graph: Graph) -> None:
        try:
            file, world = self._map_file(graph), cached_analysis(graph)
            if world is None or (file and self._adds_to(file, world)):
                world = self._from_file(file, graph) or world or self._from_server(graph)
                self._ready[graph.name.lower()] = world  # Usable even if the save fails.
                write_or_keep_beside(partial(write_tacmap, world), cached_file(graph.name))
            self._ready[graph.name.lower()] = world
        except DefiladeError as error:
            del self._wanted[graph.name.lower()]  # The next match tries again.
            if not self._stopping.is_set():
                _log.warning("Could not analyse %s. %s", graph.name, error)

    def _map_file(self, graph: Graph) -> Path | None:
        if self.game_folder is None:
            return None
        if (path := map_in_game(self.game_folder, graph.name)) is None:
            _log.warning("%s has no Maps/%s.ut2.", self.game_folder, graph.name)
        return path

    def _adds_to(self, file: Path, world: TacticalMap) -> bool:
        """Returns whether the level's file gives geometry or hazards that the analysis lacks."""
        if not (world.geometry and world.hazards.is_known):
            return True
        # A missing package would have left a warning, so skip reading the file.
        if not world.warnings:
            return False
        try:
            geometry = read_sources([file], (), self.game_folder).geometry
        except DefiladeError as error:
            _log.warning("%s", error)
            return False
        return geometry is not None and len(geometry.triangles) > len(world.geometry.triangles)

    def _from_file(self, path: Path | None, graph: Graph) -> TacticalMap | None:
        if path is None:
            return None
        _log.info("Analysing %s.", path)
        world = analyze(read_sources([path], (), self.game_folder), self._check_not_stopping)
        for warning in world.warnings:
            _log.warning("%s", warning)
        return world if _fits(world, graph, str(path)) else None

    def _from_server(self, graph: Graph) -> TacticalMap:
        _log.info("Analysing %s through the control port, waypoints only.", graph.name)
        with ControlClient(self.control, self.password) as server:
            sources = Sources(graph, origin={"graph": "a GameBots handshake"})
            return analyze(
                sources, self._check_not_stopping, AnalysisOptions(waypoints_only=True), server
            )

    def _check_not_stopping(self, stage: str, done: float, total: float) -> None:
        if self._stopping.is_set():
            raise DefiladeError("stopped", "The bots have left.")


def _fits(world: TacticalMap, graph: Graph, source: str) -> bool:
    if fault := difference(world.graph, graph):
        _log.warning("%s is not of the server's level, and is not used: %s.", source, fault)
    return fault is None
