"""Teleporters and jump pads, which carry off any pawn that touches them."""

import numpy as np

from defilade.base.arrays import Doubles, Flags, Floats
from defilade.planner.maps.graph import Graph, LinkKind
from defilade.ut2004.game import BODY_HALF_HEIGHT, BODY_RADIUS

# A trigger is a cylinder of a navigation point's size (NavigationPoint.uc). These add the pawn's.
TOUCH_RADIUS, TOUCH_HEIGHT = 40.0 + BODY_RADIUS, 43.0 + BODY_HALF_HEIGHT
_CARRYING = (LinkKind.PAD, LinkKind.TELEPORT)


def trigger_waypoints(graph: Graph) -> list[int]:
    return sorted({link.start for link in graph.links if link.kind in _CARRYING})


def touches(trigger: Floats | Doubles, starts: Floats | Doubles, ends: Floats | Doubles) -> Flags:
    """Returns whether a pawn that runs each segment touches the trigger at this position.

    It also takes one segment, and a row for each of several triggers.
    """
    ways, offsets = ends - starts, trigger - starts
    along = (offsets * ways)[:, :2].sum(axis=1) / np.maximum((ways * ways)[:, :2].sum(axis=1), 1)
    gaps = offsets - ways * np.clip(along, 0, 1)[:, None]
    is_beside = np.linalg.norm(gaps[:, :2], axis=1) < TOUCH_RADIUS
    return np.asarray(is_beside & (np.abs(gaps[:, 2]) < TOUCH_HEIGHT))


def brushing_shares(graph: Graph) -> Floats:
    """Returns how far along each walk it last passes through a trigger, or 0 if it does not.

    A trigger at one of its ends does not count.
    """
    positions = np.array([waypoint.position for waypoint in graph.waypoints], np.float64)
    starts = np.array([link.start for link in graph.links], np.int64)
    ends = np.array([link.end for link in graph.links], np.int64)
    ways, shares = positions[ends] - positions[starts], np.zeros(len(starts))
    for trigger in trigger_waypoints(graph):
        # A waypoint inside the trigger, such as where a teleporter sets pawns down, counts as it.
        is_inside = touches(positions[trigger], positions, positions)
        passes = touches(positions[trigger], positions[starts], positions[ends])
        along = ((positions[trigger] - positions[starts]) * ways).sum(axis=1)
        along = np.clip(along / np.maximum((ways * ways).sum(axis=1), 1), 1e-3, 1)
        shares = np.maximum(shares, along * (passes & ~is_inside[starts] & ~is_inside[ends]))
    on_foot = [link.kind in (LinkKind.WALK, LinkKind.DOOR) for link in graph.links]
    return np.asarray(shares * on_foot, np.float32)
