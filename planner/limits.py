"""Bounds on maps, requests and profiles. The largest real maps have about 750 waypoints."""

WAYPOINTS = 5_000
LINKS = 60_000
SIGHT_POINTS = 50_000
TRIANGLES = 5_000_000
VOLUMES = 1_000
ZONES = 256
BSP_PLANES = 200_000
MESSAGE_BYTES = 256 * 2**10
COORDINATE = 1e7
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
WEIGHT = 1e6
