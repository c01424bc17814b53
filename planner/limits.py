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
"""The most last stretches, from the graph to one position, that are kept."""
ENEMIES = 64
REPORTS = 512
"""Team-mates, zones, deaths, pickups, failed links or areas in one request."""
WEAPONS = 64
ABILITIES = 64
"""Entries in a restriction's `cannot`, repeats included."""
EXCLUDED_LINKS = 10_000
FALLBACKS = 15
RAYS = 3_000
"""Rays cast for one place query. After that many, the map's precomputed sight decides."""
TRIAL_ROUTES = 32
"""Routes planned for one place query. After that many, the cheapest paths decide."""
PROFILE_FACTORS = 256
"""The numbers and curves in all the weights of one profile."""
CURVE_POINTS = 2_048
"""The points in all the curves of one profile."""
PROFILE_BYTES = 64 * 2**10
"""The size of a profile sent in a request. It leaves room for all its factors and points."""
STOPS = 8
SQUAD = 16
"""The members of one squad."""
CLAIMED_LINKS = 4_096
"""The links of its squad-mates' routes that a bot keeps off. Any more are ignored."""
REMEMBERED_BOTS = 1024
WEIGHT = 1e6
