"""Bounds on input. The largest real maps have about 750 waypoints."""

from planner.errors import DefiladeError, wrong_type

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
AMOUNT = 1e12
"""Any number that has no limit of its own."""
GOALS = 256
STRETCHES = 15
"""The last stretches that are kept for one position."""
ENEMIES = 64
REPORTS = 512
"""Team-mates, zones, deaths, pickups, failed links or areas in one request."""
WEAPONS = 64
"""Those that a bot carries."""
ABILITIES = 64
"""Entries in a restriction's `cannot`, repeats included."""
EXCLUDED_LINKS = 10_000
FALLBACKS = 15
RAYS = 3_000
"""Those cast for one query for places. Beyond them, baked sight decides."""
TRIAL_ROUTES = 32
"""Those planned for one query for places. Beyond them, the cheapest ways decide."""
PROFILE_FACTORS = 256
"""The numbers and curves in all the weights of one profile."""
CURVE_POINTS = 2_048
"""In all the curves of one profile."""
PROFILE_BYTES = 64 * 2**10
"""Of a profile that a request brings. That is room for all its factors and points."""
STOPS = 8
REMEMBERED_BOTS = 1024
NAME_LENGTH = 256
"""Of a bot, team, match, enemy, weapon, map, profile or term, or a request's id."""
NOTE_CHARACTERS = 200
"""Of a bot's note. The rest is cut off."""
WEIGHT = 1e6
TOML_BYTES = 256 * 2**10
COMMAND_LENGTH = 30_000
"""Of an outside bot's command. Windows allows little more."""
PROGRAM_OUTPUT_BYTES = 2**20
LIVE_BYTES = 12 * 2**20
"""Of the latest events that a live view holds."""
LASTING_EVENTS = 20_000
"""Those older ones that it also holds."""
FITTED_REPLAYS = 200
EARLIER_CALLS = 2_000_000
"""In a saved request."""
PAIRS = 200_000
MATCH_MINUTES = 600
SWEEP_VALUES = 100
ENTRANTS = 16
IMPORTED_FILES = 2_000
"""Those of the user's own that a plugin or a bot imports."""


def check_count(count: int, limit: int, what: str) -> None:
    if count > limit:
        raise DefiladeError("too_large", f"Too many {what}: {count:,}. The limit is {limit:,}.")


def check_name(name: str, what: str) -> None:
    """Refuses a name that is not text or is too long. `what` is such as "a weapon's name"."""
    if not isinstance(name, str):
        raise wrong_type(what, "text", name)
    check_count(len(name), NAME_LENGTH, f"characters in {what}")


def check_amount(name: str, value: float, highest: float = AMOUNT) -> None:
    try:
        if 0 <= value <= highest and not isinstance(value, bool):  # False for NaN too.
            return
    except TypeError:
        pass
    bounds = f"from 0 to {highest:,.0f}" if highest < AMOUNT else "from 0 up"
    raise DefiladeError("bad_value", f"`{name}` must be a number {bounds}, not {value!r:.40}.")
