"""Bounds on input. The largest real maps have about 750 waypoints."""

from planner.errors import DefiladeError

WAYPOINTS = 5_000
LINKS = 60_000
SIGHT_POINTS = 50_000
TRIANGLES = 5_000_000
VOLUMES = 1_000
ZONES = 256
BSP_PLANES = 200_000
FILE_BYTES = 512 * 2**20
FOLDER_FILES = 10_000
LINES = 20_000_000
LINE_BYTES = 64 * 2**10
MESSAGE_BYTES = 256 * 2**10
COORDINATE = 1e7
GOALS = 256
ENEMIES = 64
REPORTS = 512
"""Team-mates, zones, deaths, pickups, failed links or areas in one request."""
STOPS = 8
REMEMBERED_BOTS = 1024
NAME_LENGTH = 256
WEIGHT = 1e6
TOML_BYTES = 256 * 2**10
PAIRS = 200_000
MATCH_MINUTES = 600


def check_count(count: int, limit: int, what: str) -> None:
    if count > limit:
        raise DefiladeError("too_large", f"Too many {what}: {count:,}. The limit is {limit:,}.")


def check_amount(name: str, value: float, highest: float = 1e12) -> None:
    try:
        if 0 <= value <= highest and not isinstance(value, bool):  # False for NaN too.
            return
    except TypeError:
        pass
    bounds = f"from 0 to {highest:,.0f}" if highest < 1e12 else "from 0 up"
    raise DefiladeError("bad_value", f"`{name}` must be a number {bounds}, not {value!r:.40}.")
