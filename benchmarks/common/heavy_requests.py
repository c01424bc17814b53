"""The heaviest request of each kind that the limits allow, and the slowest to refuse."""

import random
from collections.abc import Callable

import defilade
from defilade.planner import limits
from defilade.planner.places.criteria import criteria_of
from defilade.planner.terms.terms import TermSet

Request = dict[str, object]


class HeavyRequests:
    """Each call gives a new random request, so that no cache of the service helps."""

    def __init__(self, world: defilade.TacticalMap, seed: int) -> None:
        self._world = world
        self._rng = random.Random(seed)
        self._time = 100.0
        self._terms = TermSet(()).names

    def served(self) -> dict[str, Callable[[], Request]]:
        """Returns makers of requests that are within the limits, named by what makes them heavy."""
        return {
            "Plain: one goal, three enemies": self._plan,
            "256 goals": lambda: self._plan(goals=self._places(limits.GOALS)),
            "64 enemies": lambda: self._plan(enemies=self._enemies()),
            "512 projectiles": lambda: self._plan(state=self._zones(), profile=self._profile()),
            "512 team-mates": lambda: self._plan(state=self._team(), profile=self._profile()),
            "3 x 512 pickups by position": lambda: self._plan(state=self._pickups(self._places)),
            "3 x 512 pickups by id": lambda: self._plan(state=self._pickups(self._pickup_ids)),
            "512 failed links, 64 weapons and deaths": lambda: self._plan(state=self._events()),
            "8 stops": lambda: self._plan(profile=self._profile()),
            "8 stops, explained": lambda: self._plan(profile=self._profile(), explain=True),
            "A profile of 256 curves": lambda: self._plan(profile=self._largest_profile()),
            "512 excluded areas": lambda: self._plan(restrictions={"excluded": self._areas(80)}),
            "512 allowed areas": lambda: self._plan(restrictions={"allowed": self._areas(600)}),
            "512 excluded walls across the map": lambda: self._plan(restrictions=self._walls()),
            "4,000 excluded links, 64 abilities": lambda: self._plan(restrictions=self._barred()),
            "Places: among 5,000": lambda: self._query("exit", among=self._places(5000)),
            "Places: all cover from 64 enemies": lambda: self._query("cover"),
            "Places: 15 fallbacks that all fail": lambda: self._query(self._hopeless_query()),
            "Intercept: 256 goals, 512 areas": self._intercept,
            "All together: plan": lambda: self._plan(**self._everything(), explain=True),
            "All together: places": lambda: self._query(
                self._hopeless_query(), **self._everything()
            ),
        }

    def refused(self) -> dict[str, Callable[[], Request]]:
        """Returns makers of requests that fit in a message, but are answered with an error."""
        size = limits.MESSAGE_BYTES - 2000
        return {
            "A misspelt waypoint": lambda: self._plan(goals=[self._world.waypoint_ids[0] + "xy"]),
            "A huge waypoint name": lambda: self._plan(goals=["PathNode" * (size // 8)]),
            "A huge weapon name": lambda: self._plan(state={"weapon": "x" * size}),
            "A huge position": lambda: self._plan(position=[1] * size),
            "A huge `cannot`": lambda: self._plan(restrictions={"cannot": ["pad"] * (size // 4)}),
            "A huge `goals`": lambda: self._plan(goals=[[]] * size),
            "A huge `op`": lambda: self._plan(op=[{}] * size),
            "A huge profile": lambda: self._plan(profile={"weights": {"cover": [[]] * 65_000}}),
        }

    def _plan(self, **changes: object) -> Request:
        self._time += 2
        return {
            "v": 1,
            "id": 1,
            "op": "plan",
            "map": self._world.name,
            "time": self._time,
            "position": self._places(1)[0],
            "goals": self._places(1),
            "enemies": self._enemies(3),
            **changes,
        }

    def _query(self, query: object, **changes: object) -> Request:
        keys = {"target": self._places(1)[0], "count": limits.WAYPOINTS, "enemies": self._enemies()}
        request = self._plan(op="places", query=query, **(keys | changes))
        del request["goals"]
        return request

    def _intercept(self) -> Request:
        return self._plan(
            op="intercept",
            enemy=self._places(1)[0],
            goals=self._places(limits.GOALS),
            restrictions={"excluded": self._areas(80)},
        )

    def _everything(self) -> Request:
        return {
            "goals": self._places(limits.GOALS),
            "enemies": self._enemies(),
            "state": self._zones() | self._team() | self._pickups(self._places) | self._events(),
            "profile": self._largest_profile(),
            "restrictions": {"excluded": self._areas(20), "excluded_links": self._links(8)},
        }

    def _places(self, count: int) -> list[list[float]]:
        """Returns positions near waypoints, which must be snapped to the graph."""
        spots = self._rng.choices(self._world.positions.tolist(), k=count)
        jitter = self._rng.uniform
        return [[x + jitter(-40, 40), y + jitter(-40, 40), z] for x, y, z in spots]

    def _links(self, count: int) -> list[list[str]]:
        graph = self._world.graph
        links = self._rng.choices(graph.links, k=count)
        return [
            [graph.waypoints[link.start].name, graph.waypoints[link.end].name] for link in links
        ]

    def _enemies(self, count: int = limits.ENEMIES) -> list[Request]:
        """Returns enemies. Two in three were last sensed a while ago, so beliefs must spread."""
        return [
            {"id": f"e{index}", "position": place, "time": self._time - index % 3}
            for index, place in enumerate(self._places(count))
        ]

    def _zones(self) -> Request:
        zones = [
            {"position": place, "radius": 400, "velocity": [self._rng.uniform(-900, 900), 900, 0]}
            for place in self._places(limits.REPORTS)
        ]
        return {"zones": zones}

    def _team(self) -> Request:
        return {"teammates": self._places(limits.REPORTS)}

    def _pickups(self, places: Callable[[int], object]) -> Request:
        kinds = ("pickups_present", "pickups_absent", "pickups_taken")
        return {kind: places(limits.REPORTS) for kind in kinds}

    def _pickup_ids(self, count: int) -> list[str]:
        pickups = self._rng.choices(self._world.graph.pickups, k=count)
        return [f"{self._rng.getrandbits(32)}.{pickup.name}" for pickup in pickups]

    def _events(self) -> Request:
        return {
            "failed_links": self._links(limits.REPORTS),
            "weapons": [f"Mod.Gun{self._rng.getrandbits(32)}" for _ in range(limits.WEAPONS)],
            "killed": [f"e{index}" for index in range(limits.ENEMIES)],
        }

    def _profile(self) -> dict[str, dict[str, object]]:
        """Returns a profile with every term, whose routes make as many stops as are allowed."""
        return {
            "weights": dict.fromkeys(self._terms, 1.0),
            "pickups": dict.fromkeys(("health", "armor", "weapon", "ammo", "double_damage"), 500.0),
            "settings": {"max_stops": limits.STOPS, "max_stretch": 0},
        }

    def _largest_profile(self) -> object:
        profile = self._profile()
        count = limits.PROFILE_FACTORS - len(profile["weights"]) - len(profile["pickups"]) + 1
        inputs = range(limits.CURVE_POINTS // count)
        profile["weights"]["cover"] = [
            {"by": "health", "points": [[x, self._rng.uniform(0.99, 1.01)] for x in inputs]}
            for _ in range(count)
        ]
        return profile

    def _areas(self, size: float) -> list[Request]:
        """Returns areas that are alternately spheres and boxes."""
        return [
            {"center": place, **({"radius": size} if index % 2 else {"extent": [size] * 3})}
            for index, place in enumerate(self._places(limits.REPORTS))
        ]

    def _walls(self) -> Request:
        """Returns boxes that cut many links but hold no waypoint, which makes them slow to test."""
        places = self._places(limits.REPORTS)
        return {"excluded": [{"center": place, "extent": [1e-3, 1e5, 1e5]} for place in places]}

    def _barred(self) -> Request:
        return {"cannot": ["double_jump"] * limits.ABILITIES, "excluded_links": self._links(4000)}

    def _hopeless_query(self) -> object:
        """Returns a query whose fallbacks all weigh every criterion, and all fail on sight."""
        query = None
        for _ in range(1 + limits.FALLBACKS):
            weights = dict.fromkeys(criteria_of(self._world), 1.0)
            query = {"weights": weights, "require": {"hidden": 2.0}, "fallback": query}
        return query
