"""A ZeroMQ round trip beside a bare msgpack echo, and the service under many bots."""

import time
from itertools import cycle
from pathlib import Path

import msgpack
import numpy as np
import zmq

import defilade
from benchmarks.common.mid_game import START_TIME, state_for
from benchmarks.common.serving import connect, start
from benchmarks.common.stock_maps import arguments, machine, random_queries, stock_maps
from defilade.planner.service.client import request_from
from defilade.planner.service.handler import Handler
from defilade.planner.service.server import Server

_BOTS, _RATE, _LOAD_SECONDS = 32, 4, 15


def _load(maps: Path, large: str | None) -> list[defilade.TacticalMap]:
    return [defilade.load_map(large)] if large else list(stock_maps(maps))


def _serve(pipe, maps: Path, large: str | None) -> None:
    worlds = _load(maps, large)
    defilade.Planner(worlds[-1]).warm_up()  # A service would answer as plain Python meanwhile.
    handler = Handler(worlds)
    with Server("tcp://127.0.0.1:*") as server:
        pipe.send(server.endpoint)
        server.run(lambda data: handler.answer(data) if data else str(time.process_time()).encode())


def _echo(pipe) -> None:
    socket = zmq.Context().socket(zmq.ROUTER)
    pipe.send(f"tcp://127.0.0.1:{socket.bind_to_random_port('tcp://127.0.0.1')}")
    while True:
        sender, data = socket.recv_multipart()
        socket.send_multipart([sender, msgpack.packb(msgpack.unpackb(data))])


def _requests(worlds, count: int, seed: int) -> list[dict]:
    """Returns requests from remembered bots. Each has a new goal, so that it needs a search."""
    requests = []
    for world in worlds:
        for index, query in enumerate(random_queries(world, count, seed)):
            state = state_for(world, query, (0, 2, 5), time=START_TIME + index * 10)
            options = {"goals": [world.waypoint_ids[query.goal]], "map": world.name}
            request = request_from(state, "plan", bot=f"bot-{index % _BOTS}", **options)
            requests.append({"v": 1, "id": index, **request})
    return requests


def _round_trips(socket: zmq.Socket, requests: list[dict]) -> list[float]:
    times = []
    for request in requests:
        began = time.perf_counter()
        socket.send(msgpack.packb(request))
        reply = msgpack.unpackb(socket.recv())
        times.append(time.perf_counter() - began)
        assert reply.get("ok", True), reply
    return times


def _under_load(endpoint: str, requests: list[dict]) -> list[float]:
    """Returns the round trips' seconds when all bots ask at once, as on one server's tick."""
    sockets, waiting, times = [connect(endpoint) for _ in range(_BOTS)], cycle(requests), []
    for _ in range(_LOAD_SECONDS * _RATE):
        time.sleep(1 / _RATE)
        sent = []
        for socket in sockets:
            sent.append(time.perf_counter())
            socket.send(msgpack.packb(next(waiting)))
        for socket, began in zip(sockets, sent, strict=True):
            msgpack.unpackb(socket.recv())
            times.append(time.perf_counter() - began)
    return times


def _cpu_seconds(socket: zmq.Socket) -> float:
    socket.send(b"")
    return float(socket.recv())


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--large", metavar="MAP", help="a map in place of the stock ones")
    options = parser.parse_args()
    endpoint = start(_serve, options.maps, options.large)
    service, echo = connect(endpoint), connect(start(_echo))
    requests = _requests(_load(options.maps, options.large), options.queries, options.seed)
    ours, bare, cpu = [], [], _cpu_seconds(service)
    for first in range(0, len(requests), 100):
        ours += _round_trips(service, requests[first : first + 100])
        bare += _round_trips(echo, requests[first : first + 100])
    cpu = (_cpu_seconds(service) - cpu) / len(requests)
    loaded = _under_load(endpoint, requests)
    print(f"{machine()}.\n\n| | |\n|---|---|")
    print(f"| Median round trip | {np.median(ours) * 1e6:.0f} µs |")
    print(f"| Median echo | {np.median(bare) * 1e6:.0f} µs |")
    print(f"| Ratio | {np.median(ours) / np.median(bare):.2f} |")
    print(f"| p99 with {_BOTS} bots | {np.percentile(loaded, 99) * 1e3:.1f} ms |")
    print(f"| Bots a core, at {_RATE} requests a second | {round(1 / (cpu * _RATE), -2):,.0f} |")


if __name__ == "__main__":
    main()
