"""The built-in maps by name."""

import re

from defilade.base.errors import DefiladeError
from defilade.offline_analysis.generator.building import build
from defilade.offline_analysis.generator.floor_plan import draw_plan, roughen
from defilade.offline_analysis.generator.linking import find_links
from defilade.planner.maps.collision.box_tree import build_tree
from defilade.planner.maps.collision.geometry import Blocks, Geometry
from defilade.planner.maps.graph import Graph
from defilade.planner.maps.links.link_rules import build_graph

NAMED_MAPS = {"DM-Cloisters": (3, 7), "CTF-Bastions": (3, 1)}
"""The size and the seed of each."""

_SIZES = range(2, 15)
_GENERATED = re.compile(r"(DM|CTF)-(Generated|Rugged)-(\d{1,4})-(\d{1,18})", re.IGNORECASE)


def is_built_in(name: str) -> bool:
    return name.lower() in map(str.lower, NAMED_MAPS) or bool(_GENERATED.fullmatch(name))


def built_in_level(name: str) -> tuple[Graph, Geometry] | None:
    """Returns the level for a name such as `DM-Rugged-3-1`, or None if it is not built in."""
    for known, (size, seed) in NAMED_MAPS.items():
        if name.lower() == known.lower():
            return _generate(known, size, seed)
    if match := _GENERATED.fullmatch(name):
        size, seed = int(match[3]), int(match[4])
        return _generate(f"{match[1].upper()}-{match[2].title()}-{size}-{seed}", size, seed)
    return None


def _generate(name: str, size: int, seed: int) -> tuple[Graph, Geometry]:
    if size not in _SIZES:
        message = f"A generated map has {_SIZES[0]} to {_SIZES[-1]} rooms a side, not {size}."
        raise DefiladeError("bad_value", message)
    symmetric = name.startswith("CTF")
    plan = draw_plan(size, seed, symmetric=symmetric)
    if "-Rugged-" in name:
        roughen(plan, seed, symmetric=symmetric)
    builder = build(plan)
    geometry = Geometry.joined(builder.solids)
    walks = find_links(builder.waypoints, build_tree(geometry.blocking(Blocks.PAWNS)))
    links = [*builder.special_links, *walks]
    return build_graph(name, builder.waypoints, links, builder.pickups, builder.movers), geometry
