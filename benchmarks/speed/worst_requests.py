"""How long the heaviest requests hold the service, beside a plain round trip in the same run."""

import logging
import time
from collections import defaultdict
from pathlib import Path

import msgpack
import numpy as np
import zmq

import defilade
from benchmarks.common.heavy_requests import HeavyRequests, Request
from benchmarks.common.real_levels import ROUGHINERY, analyze_level
from benchmarks.common.serving import connect, start
from benchmarks.common.stock_maps import arguments, machine, stock_maps
from defilade.planner.service.handler import Handler
from defilade.planner.service.server import Server


def _load(maps: Path) -> list[defilade.TacticalMap]:
    """Returns the stock maps, and a level with geometry, where queries for places cast rays."""
    return [*stock_maps(maps), analyze_level(ROUGHINERY, maps)]


def _serve(pipe, maps: Path) -> None:
    logging.disable(logging.WARNING)  # Some terms need scores that the stock maps lack.
    worlds = _load(maps)
    defilade.Planner(worlds[-1]).warm_up()  # A service would answer as plain Python meanwhile.
    handler = Handler(worlds)
    with Server("tcp://127.0.0.1:*") as server:
        pipe.send(server.endpoint)
        server.run(handler.answer)


def _round_trip(socket: zmq.Socket, request: Request, *, is_served: bool) -> float:
    """Returns the milliseconds from sending the packed request to having the reply's bytes."""
    data = msgpack.packb(request)
    began = time.perf_counter()
    socket.send(data)
    answer = socket.recv()
    seconds = time.perf_counter() - began
    reply = msgpack.unpackb(answer)
    assert reply["ok"] == is_served, reply.get("error")
    return seconds * 1e3


def main() -> None:
    options = arguments(__doc__, queries=9).parse_args()
    socket = connect(start(_serve, options.maps))
    medians: dict[str, dict[str, float]] = defaultdict(dict)
    for world in _load(options.maps):
        requests = HeavyRequests(world, options.seed)
        served = requests.served()
        refused = {f"Refused: {name.lower()}": make for name, make in requests.refused().items()}
        for name, make in (served | refused).items():
            # Each row has a bot of its own, so that none inherits the enemies of another.
            batch = [make() | {"bot": name} for _ in range(options.queries)]
            times = [_round_trip(socket, request, is_served=name in served) for request in batch]
            medians[name][world.name] = float(np.median(times))
    plain = np.median(list(next(iter(medians.values())).values()))
    print(f"{machine()}.\n")
    print("| Request | Median map, ms | Over plain | Slowest map, ms |\n|---|---|---|---|")
    for name, by_map in medians.items():
        typical, slowest = np.median(list(by_map.values())), max(by_map, key=by_map.get)
        cells = f"{typical:.2f} | {typical / plain:.0f} | {by_map[slowest]:.1f}, {slowest}"
        print(f"| {name} | {cells} |")


if __name__ == "__main__":
    main()
