"""A planner on a socket, for the outside bots of one side of a match."""

import re
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import NamedTuple

import msgspec

from defilade.arena.network.lock_step import HOST
from defilade.experiments.schedule.match_spec import MatchSpec
from defilade.experiments.schedule.results import Side
from defilade.planner.service.handler import Handler
from defilade.planner.service.server import Server
from defilade.planner.watcher import Watcher

_FAULTS_OF_ONE_REQUEST = ("off_map", "unknown_waypoint")


class _Reply(msgspec.Struct):
    error: dict[str, str] | None = None


class Service(NamedTuple):
    endpoint: str
    profile: str
    """The name of the side's profile, which is also the service's default."""
    refusals: list[str]
    """The messages of the refusals that the bot's author must mend."""


@contextmanager
def side_service(
    spec: MatchSpec, side: int, totals: Side, watcher: Watcher | None
) -> Iterator[Service]:
    profile = spec.contenders[side].played_profile
    # The name goes into a command, and Windows has a shell read the arguments of a batch file.
    profile = replace(profile, name=re.sub(r"[^\w.-]", "_", profile.name, flags=re.ASCII))
    handler = Handler([spec.match_map.world], [profile], spec.rules.all_terms, watcher=watcher)
    refusals: list[str] = []

    def answer(request: bytes) -> bytes:
        began = time.perf_counter()
        reply = handler.answer(request)
        totals.planner_seconds += time.perf_counter() - began
        totals.requests += 1
        error = msgspec.msgpack.decode(reply, type=_Reply).error
        if error and error["code"] not in _FAULTS_OF_ONE_REQUEST:
            refusals.append(error["message"].removesuffix("."))
        return reply

    with Server(f"tcp://{HOST}:*") as server:
        thread = threading.Thread(target=server.run, args=[answer], daemon=True)
        thread.start()
        try:
            yield Service(server.endpoint, profile.name, refusals)
        finally:
            server.stop()
            thread.join()
