"""Sight by asking a running server, which may answer only a few hundred rays a second."""

import logging
import time
from collections import deque
from collections.abc import Iterator
from itertools import cycle, islice, takewhile

from defilade.base.arrays import Bytes, Floats
from defilade.base.errors import DefiladeError
from defilade.base.progress import Progress
from defilade.bridge.gamebots.commands import FastTrace
from defilade.bridge.gamebots.messages import FastTraceResult
from defilade.bridge.network.control import ControlClient
from defilade.offline_analysis.sight.bake_state import BakeState
from defilade.planner.maps.graph import Graph
from defilade.planner.maps.sight.sight import SECOND_RAY_RISE
from defilade.ut2004.game import Vector

_log = logging.getLogger("defilade")
_IN_FLIGHT = 64  # A few ticks' worth. More would only queue up inside the server.
_SAVE_SECONDS = 5.0
_RECHECKED = 2000  # Some ten seconds of a real server's time.

Pair = tuple[int, int]


def bake_sight(
    control: ControlClient, level: str, points: Floats, count: int, progress: Progress
) -> Bytes:
    """Returns sight among the first `count` points. Answers stay on disk until all are known."""
    state, positions = BakeState(level, points), [(x, y, z) for x, y, z in points.tolist()]
    if (done := state.known_count(count)) and _has_changed(control, positions, state, count):
        advice = f"If a door or lift has moved, try again. If the level has, delete {state.path}."
        message = f"The server's rays differ from those of the interrupted bake. {advice}"
        raise DefiladeError("mismatched_sources", message)
    total, saved_at = count * (count - 1) // 2, time.monotonic()
    if done:
        _log.info("Resuming, with %s of %s pairs known.", f"{done:,}", f"{total:,}")
    try:
        for pair, sees in _ask(control, positions, state.pairs(count, known=False)):
            state.record(*pair, sees)
            if (done := done + 1) % 50 == 0 or done == total:
                progress("Asking the server for sight", done, total)
            if time.monotonic() > saved_at + _SAVE_SECONDS:
                state.save()
                saved_at = time.monotonic()
    except (KeyboardInterrupt, DefiladeError):
        state.save()
        _log.info("Kept %s of %s pairs. Run the command again to go on.", f"{done:,}", f"{total:,}")
        raise
    if count < len(points):
        state.save()
    else:
        state.delete_file()
    return state.bits(count)


def ray_rate(control: ControlClient, graph: Graph) -> float:
    """Returns how many rays the server answers a second, measured over about two seconds."""
    positions = [waypoint.position for waypoint in graph.waypoints]
    began = time.monotonic()
    pairs = takewhile(lambda _: time.monotonic() < began + 2, cycle([(0, len(positions) - 1)]))
    rays = sum(1 + (not sees) for _, sees in _ask(control, positions, islice(pairs, 2000)))
    return rays / max(time.monotonic() - began, 1e-3)


def _has_changed(
    control: ControlClient, positions: list[Vector], state: BakeState, count: int
) -> bool:
    stride = max(state.known_count(count) // _RECHECKED, 1)
    sample = islice(state.pairs(count, known=True), 0, None, stride)
    # Every answer is read, so that none is left over for the bake.
    return sum(state.sees(*pair) != sees for pair, sees in _ask(control, positions, sample)) > 0


def _ask(
    control: ControlClient, positions: list[Vector], pairs: Iterator[Pair]
) -> Iterator[tuple[Pair, bool]]:
    """Yields whether each pair sees each other. The raised ray is cast only if the first fails."""
    flying: deque[tuple[str, Pair, float]] = deque()
    unsent: list[FastTrace] = []
    serial = 0

    def launch(pair: Pair, rise: float) -> None:
        nonlocal serial
        serial = (serial + 1) % 1000
        start, end = ((x, y, z + rise) for x, y, z in (positions[point] for point in pair))
        unsent.append(FastTrace(str(serial), start, end))
        flying.append((str(serial), pair, rise))

    while True:
        for pair in islice(pairs, _IN_FLIGHT - len(flying)):
            launch(pair, 0.0)
        if not flying:
            return
        if not control.has_unread or len(unsent) == len(flying):
            control.send(unsent)
            unsent.clear()
        reply = next(
            m for m in control.messages("a ray's result") if isinstance(m, FastTraceResult)
        )
        ray_id, pair, rise = flying.popleft()
        if reply.id != ray_id or reply.blocked is None:
            raise DefiladeError(
                "protocol_error", "The server skipped a ray, or garbled its result."
            )
        if reply.blocked and not rise:
            launch(pair, SECOND_RAY_RISE)
        else:
            yield pair, not reply.blocked
