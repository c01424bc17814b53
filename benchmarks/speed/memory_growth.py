"""The service's memory over a million requests, from bots and teams that come and go."""

import argparse
import re
from pathlib import Path

import msgpack

import defilade
from benchmarks.common.mid_game import state_for
from benchmarks.common.stock_maps import random_queries
from defilade.planner.service.client import request_from
from defilade.planner.service.handler import Handler

_REQUESTS = 1_000_000
_REQUESTS_A_BOT = 20


def resident_megabytes() -> float:
    """Returns this process's resident memory. It works only on Linux."""
    return int(re.search(r"VmRSS:\s*(\d+)", Path("/proc/self/status").read_text())[1]) / 1024


def main() -> None:
    argparse.ArgumentParser(description=__doc__).parse_args()
    world = defilade.load_map("DM-Cloisters")
    handler = Handler([world])
    templates = [
        request_from(state_for(world, query), "plan", goals=[world.waypoint_ids[query.goal]])
        for query in random_queries(world, 997, 0)
    ]
    readings = {}
    for index in range(1, _REQUESTS + 1):
        request, bot = templates[index % len(templates)], index // _REQUESTS_A_BOT
        request.update(v=1, id=index, bot=f"bot-{bot}", time=100 + index / 4)
        request["state"]["team"] = f"team-{bot // 3}" if bot % 2 else None
        request["profile"] = {"weights": {"line_of_fire": bot}} if bot % 5 == 0 else "balanced"
        for number, enemy in enumerate(request["enemies"]):
            enemy.update(id=f"enemy-{index // 7 + number}", time=None)
        assert msgpack.unpackb(handler.answer(msgpack.packb(request)))["ok"]
        if index % (_REQUESTS // 5) == 0:
            readings[f"{index:,}"] = f"{resident_megabytes():.1f}"
    print("| Requests |", " | ".join(readings), "|\n" + "|---" * (1 + len(readings)) + "|")
    print("| Resident MB |", " | ".join(readings.values()), "|")


if __name__ == "__main__":
    main()
