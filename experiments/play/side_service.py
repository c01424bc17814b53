"""A planner on a socket, for the outside bots of one side of a match."""

import re
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import NamedTuple

from arena.lock_step import HOST
from experiments.match_spec import MatchSpec
from experiments.results import Side
from planner.calls import Watcher
from planner.service.handler import Handler
from planner.service.server import Server


class Service(NamedTuple):
    endpoint: str
    profile: str
    """The name of the side's profile, which is also the service's default."""


@contextmanager
def side_service(
    spec: MatchSpec, side: int, totals: Side, watcher: Watcher | None
) -> Iterator[Service]:
    profile = spec.contenders[side].profile
    # The name goes into a command, and Windows has a shell read the arguments of a batch file.
    profile = replace(profile, name=re.sub(r"[^\w.-]", "_", profile.name, flags=re.ASCII))
    handler = Handler([spec.match_map.world], [profile], spec.rules.terms, watcher=watcher)

    def answer(request: bytes) -> bytes:
        began = time.perf_counter()
        reply = handler.answer(request)
        totals.planner_seconds += time.perf_counter() - began
        totals.requests += 1
        return reply

    with Server(f"tcp://{HOST}:*") as server:
        thread = threading.Thread(target=server.run, args=[answer], daemon=True)
        thread.start()
        try:
            yield Service(server.endpoint, profile.name)
        finally:
            server.stop()
            thread.join()
