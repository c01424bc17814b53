"""Small maps drawn in text, and the real maps where they are present."""

import os
import re
import shutil
import textwrap
from contextlib import contextmanager
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
import pytest

import defilade
from benchmarks.common.real_levels import GAME_DIR, analyze_level
from defilade.arena.game import Game
from defilade.arena.network.server import ArenaServer, Listening
from defilade.arena.rules.modes import Mode
from defilade.cli.background import running
from defilade.offline_analysis.analysis import AnalysisOptions, analyze
from defilade.offline_analysis.generator.level_builder import LevelBuilder, Pen
from defilade.offline_analysis.sources.sources import Sources
from defilade.planner.maps.collision.geometry import Geometry
from defilade.planner.maps.graph import Link, Pickup, Reach, Waypoint, WaypointKind
from defilade.planner.maps.links.link_rules import build_graph

ROOT = Path(__file__).resolve().parents[1]
SAMPLES = ROOT / "tests" / "samples"
SHARED = ROOT.parent / "shared"
needs_shared = pytest.mark.skipif(not SHARED.is_dir(), reason="needs the real maps in ../shared")
needs_game = pytest.mark.skipif(not GAME_DIR, reason="needs the game's folder in DEFILADE_GAME_DIR")

CELL = 220.0
"""One character of a drawing: half a second's run."""

AS_DRAWN = AnalysisOptions(shortcuts=False)


def needs_program(program, name):
    """CI installs every program, so there a missing one is a failure."""
    is_missing = not shutil.which(program) and not os.environ.get("DEFILADE_FULL_TESTS")
    return pytest.mark.skipif(is_missing, reason=f"needs {name}")


def drawn_map(drawing, links, pickups=None, name="DM-Test"):
    """Letters are waypoints, `#` is a wall and `_` a low one.

    In `links`, `A-B` is a walk both ways, `A>B` one way, `A^B` a jump and `A~B` a teleporter.
    """
    pen, spots = Pen(LevelBuilder(), (0, 0)), {}
    lines = textwrap.dedent(drawing).strip("\n").split("\n")
    for y, line in enumerate(lines):
        for x, mark in enumerate(line):
            if mark in "#_":
                pen.block(x * CELL, y * CELL, CELL, CELL, 400 if mark == "#" else 72)
            elif mark.isalpha():
                spots[mark] = (x * CELL, y * CELL, 44.0)
    pen.box((-CELL, max(map(len, lines)) * CELL), (-CELL, len(lines) * CELL), (-32, 0))
    names = sorted(spots)
    teleporters = "".join(re.findall(r"\w(?=~)|(?<=~)\w", links))
    kinds = dict.fromkeys(pickups or (), WaypointKind.ITEM) | dict.fromkeys(
        teleporters, WaypointKind.TELEPORTER
    )
    waypoints = [Waypoint(n, spots[n], kinds.get(n, WaypointKind.PATH)) for n in names]
    raw = []
    for a, mark, b in re.findall(r"(\w)(?=([->^~])(\w))", links):
        reach = {"~": Reach.SPECIAL, "^": Reach.JUMP}.get(mark, Reach.WALK)
        for start, end in [(a, b), (b, a)] if mark == "-" else [(a, b)]:
            raw.append(Link(names.index(start), names.index(end), int(reach)))
    items = [
        Pickup(f"Pickup{spot}", kind, spots[spot], names.index(spot))
        for spot, kind in (pickups or {}).items()
    ]
    graph = build_graph(name, waypoints, raw, items)
    return analyze(Sources(graph, Geometry.joined(pen.builder.solids)), options=AS_DRAWN)


def bare_map(waypoints, links, solids=(), movers=()):
    """A map from raw parts. With no solids, everything sees everything."""
    far_floor = np.array([[[-9e4, -9e4, -9e3], [9e4, -9e4, -9e3], [0, 9e4, -9e3]]])
    far_roof = far_floor * [1, 1, -1]
    geometry = Geometry.joined([Geometry.of(far_floor), Geometry.of(far_roof), *solids])
    return analyze(
        Sources(build_graph("DM-Test", waypoints, links, movers=movers), geometry), options=AS_DRAWN
    )


def on_links(world):
    """As if only a matrix had given its sight."""
    return replace(world, geometry=None)


def letters(route):
    return "".join(waypoint.partition(".")[2] for waypoint in route.waypoints)


@cache
def built_in(name="DM-Cloisters"):
    return defilade.load_map(name)


@cache
def two_ways():
    """The short way passes X, who cannot see the long one."""
    drawing = """
        ...X...
        .#...#.
        A..B..C
        .#####.
        D..E..F
    """
    return drawn_map(drawing, "A-B-C A-D-E-F-C X-B")


@contextmanager
def arena(
    world,
    mode=Mode.TEAM,
    limits=None,
    rotation=(),
    speed=10,
    spectator=None,
    stock_bots=0,
    **listening,
):
    server = ArenaServer(
        Game(world, mode, 0, limits),
        Listening(port=0, control_port=0, **listening),
        speed,
        rotation,
        spectator,
        stock_bots,
    )
    with server, running(server.run, server.stop):
        server.options = [
            "--server",
            f"127.0.0.1:{server.port}",
            "--control-port",
            server.control_port,
        ]
        yield server


def real_file(name, pattern):
    return next((SHARED / "maps" / name).glob(pattern))


@cache
def stock_map(name):
    return defilade.analyze(real_file(name, "handshake.txt"), real_file(name, "*.bin"))


real_level = cache(analyze_level)
