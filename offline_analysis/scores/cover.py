"""Scores from fans of rays round each waypoint: cover by direction, and open sky."""

import math

import numpy as np

from defilade.base.arrays import Floats
from defilade.offline_analysis.sight.raycast import Caster, best_caster
from defilade.planner.maps.collision.geometry import Blocks, Geometry
from defilade.ut2004.game import BODY_HALF_HEIGHT, EYE_ABOVE_CENTER, RUN_SPEED, Vector

COVER_YAWS = range(0, 360, 45)
_HEAD_HEIGHTS = {"standing": BODY_HALF_HEIGHT + EYE_ABOVE_CENTER, "crouched": 52.0}
_COVER_REACH = 250.0
_COVER_FAN = (-15, 0, 15)
_GOOD_COVER = 0.3  # About what one wall at arm's length gives.
_FARTHEST_COVER = 4400.0
_SKY_TILTS = (10, 30)
_SKY_HEIGHT = 2000.0


def cover_scores(shields: Caster, feet: Floats, travel_table: Floats) -> dict[str, Floats]:
    ways = [_way(yaw + turn, 90, _COVER_REACH) for yaw in COVER_YAWS for turn in _COVER_FAN]
    scores: dict[str, Floats] = {}
    for stance, height in _HEAD_HEIGHTS.items():
        blocked = shields.blocked(*_fans(feet, height, ways))
        by_yaw = blocked.reshape(len(feet), len(COVER_YAWS), -1).mean(axis=2, dtype=np.float32)
        scores[f"cover_{stance}"] = by_yaw.mean(axis=1)
        scores |= {f"cover_{stance}_{yaw}": by_yaw[:, i] for i, yaw in enumerate(COVER_YAWS)}
    to_covered = travel_table[:, scores["cover_crouched"] >= _GOOD_COVER] * RUN_SPEED
    scores["cover_distance"] = to_covered.min(axis=1, initial=_FARTHEST_COVER)
    return scores


def open_sky(shields: Caster, geometry: Geometry, feet: Floats) -> Floats:
    """Returns the share of rays within 30 degrees of straight up that reach the sky or rise far."""
    ways = [_way(yaw, tilt, _SKY_HEIGHT) for yaw in COVER_YAWS for tilt in _SKY_TILTS]
    rays = _fans(feet, BODY_HALF_HEIGHT, ways)
    to_sky = best_caster(geometry.blocking(Blocks.SKY)).clear_shares(*rays)
    is_open = shields.clear_shares(*rays) >= to_sky - 1e-4
    shares: Floats = is_open.reshape(len(feet), -1).mean(axis=1, dtype=np.float32)
    return shares


def _way(yaw: float, tilt: float, length: float) -> Vector:
    """Returns a vector of that length. Angles are in degrees, and `tilt` is from straight up."""
    yaw, tilt = math.radians(yaw), math.radians(tilt)
    flat = length * math.sin(tilt)
    return flat * math.cos(yaw), flat * math.sin(yaw), length * math.cos(tilt)


def _fans(feet: Floats, height: float, ways: list[Vector]) -> tuple[Floats, Floats]:
    starts = np.repeat(feet + np.array([0, 0, height], np.float32), len(ways), axis=0)
    return starts, np.tile(np.array(ways, np.float32), (len(feet), 1))
