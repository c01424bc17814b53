"""Everything that one planner's kernels read and write."""

from typing import NamedTuple

import numpy as np

from planner.arrays import Doubles, Flags, Floats, Indices
from planner.costs.link_prices import TARIFF, Prices
from planner.costs.pickups import pickup_table
from planner.costs.profile import INPUTS
from planner.costs.scene import Scene, Terrain, empty_scene, terrain_of
from planner.costs.static_costs import StaticCosts
from planner.costs.terms import TermSet
from planner.maps.tactical_map import TacticalMap
from planner.records import Layout, Records
from planner.search.astar import Search, new_search
from planner.search.path import Path, empty_path
from planner.search.question import Question, empty_question

FOOTING = Layout(
    point=int,
    waypoint=int,  # The nearest.
    link=int,  # The one that the bot is on, or -1.
    origin=int,  # The waypoint from which travel times are read.
    seed=int,
    has_news=int,  # Something has happened that calls for a new search.
    has_obstacles=int,
)


class Workspace(NamedTuple):
    terrain: Terrain
    static: StaticCosts
    pickups: Records
    question: Question
    # What the question comes to.
    footing: Records
    goals: Indices
    scene: Scene
    inputs: Doubles
    weights: Floats
    prices: Prices
    """They follow `weights`, except while a route is shortened or explained."""
    # Scratch.
    search: Search
    looking: Flags
    queue: Indices
    promise: Doubles
    """By pickup: what it is worth as a stop, or 0 once it has been tried."""
    trial: Path
    # The answer.
    best: Path
    looks: Indices
    """For each link of the route, the threat to watch, or -1."""


def new_workspace(world: TacticalMap, static: StaticCosts, terms: TermSet) -> Workspace:
    network, pickups = world.network, pickup_table(world.graph)
    count, weight_count = len(network.position), len(terms.weight_names)
    question = empty_question(network, weight_count, len(terms.per_request))
    terrain, scene = terrain_of(world), empty_scene(world)
    prices = Prices(
        terrain=terrain,
        scene=scene,
        tariff=TARIFF.table(),
        weights=np.zeros(weight_count, np.float32),
        static_seconds=static.measures,
        extra_seconds=question.extra_seconds,
        surcharges=np.zeros_like(network.seconds),
        known=np.zeros_like(network.seconds),
    )
    return Workspace(
        terrain=terrain,
        static=static,
        pickups=pickups,
        question=question,
        footing=FOOTING.table(),
        goals=np.zeros(len(question.goals), np.int32),
        scene=scene,
        inputs=np.zeros(len(INPUTS)),
        weights=np.zeros(weight_count, np.float32),
        prices=prices,
        search=new_search(network),
        looking=np.zeros(count, np.bool_),
        queue=np.zeros(count + 4 * len(network.end) + 1, np.int32),
        promise=np.zeros(len(pickups)),
        trial=empty_path(count),
        best=(best := empty_path(count)),
        looks=np.zeros_like(best.links),
    )
