"""What hurts a pawn in a level, or changes how it moves: physics volumes and KillZ.

A pawn moves by the rules of the one volume that holds its centre, which `volume_at` finds. It is
hurt by every painful volume that its cylinder touches, which `pain_volumes_touching` finds.
"""

import math

from msgspec import Struct

from defilade.base.limits import check_count
from defilade.planner import limits
from defilade.planner.maps.collision.bsp import BspTree
from defilade.ut2004.game import Vector

OUTSIDE, INSIDE = 0, 1
"""The labels in a volume's shape."""
_SOFT_KILL_Z_GRACE = 2000.0  # ZoneInfo.bSoftKillZ
_ORIGIN: Vector = (0.0, 0.0, 0.0)


class Volume(Struct, frozen=True, omit_defaults=True):
    """A `PhysicsVolume` as it is when a match starts. The defaults are that class's."""

    name: str
    shape: BspTree = BspTree()
    low: Vector = _ORIGIN
    high: Vector = _ORIGIN
    """With `low`, the corners of the box round the shape."""
    priority: int = 0
    causes_pain: bool = False
    damage_per_second: float = 0.0
    """It counts only with `causes_pain`. A negative amount heals."""
    damage_type: str | None = None
    """A class, such as `Engine.FellLava`."""
    spares_the_airborne: bool = False
    """The volume is in a zone with a soft KillZ, where only walking pawns are hurt."""
    kills_on_entry: bool = False
    is_neutral: bool = False
    """Nothing can hurt a pawn in it."""
    is_water: bool = False
    gravity: Vector = (0.0, 0.0, -950.0)
    zone_velocity: Vector = _ORIGIN
    """A current or a wind."""
    ground_friction: float = 8.0
    fluid_friction: float = 0.3
    terminal_velocity: float = 2500.0
    is_destructive: bool = False
    destroys_pickups: bool = False
    moves_projectiles: bool = False

    def __post_init__(self) -> None:
        vectors = (*self.low, *self.high, *self.gravity, *self.zone_velocity)
        frictions = (self.ground_friction, self.fluid_friction, self.terminal_velocity)
        if not all(map(math.isfinite, (*vectors, *frictions, self.damage_per_second))):
            raise ValueError(f"{self.name} has an impossible number")

    @property
    def hurts(self) -> bool:
        return self.kills_on_entry or (self.causes_pain and self.damage_per_second > 0)

    def contains(self, point: Vector) -> bool:
        return self._is_near(point, 0.0, 0.0) and self.shape.label_at(point) == INSIDE

    def touches(self, center: Vector, radius: float, half_height: float) -> bool:
        """Returns whether an upright cylinder overlaps the volume."""
        if not self._is_near(center, radius, half_height):
            return False
        return self.shape.touches(INSIDE, center, radius, half_height)

    def distance_to_box(self, point: Vector) -> float:
        nearest = map(min, map(max, point, self.low), self.high)
        return math.dist(point, tuple(nearest))

    def _is_near(self, point: Vector, radius: float, half_height: float) -> bool:
        low, high = self.low, self.high
        return (
            low[2] - half_height <= point[2] <= high[2] + half_height
            and low[0] - radius <= point[0] <= high[0] + radius
            and low[1] - radius <= point[1] <= high[1] + radius
        )


class KillZ(Struct, frozen=True, omit_defaults=True):
    """The height below which a zone kills."""

    height: float
    damage_type: str = "Engine.Fell"
    is_soft: bool = False
    """A pawn in the air may sink 2,000 uu further."""

    def __post_init__(self) -> None:
        if not math.isfinite(self.height):
            raise ValueError("a KillZ is no height")


class Hazards(Struct, frozen=True, omit_defaults=True):
    """A level's volumes and KillZs. Only a `.ut2` gives them; without it, no place is harmful."""

    volumes: tuple[Volume, ...] = ()
    default_volume: Volume = Volume("DefaultPhysicsVolume0", priority=-1_000_000)
    """The volume of every point that is in no other volume."""
    kill_zs: tuple[KillZ, ...] = ()
    zones: BspTree = BspTree()
    """Its labels are indices into `kill_zs`."""

    def __post_init__(self) -> None:
        check_count(len(self.volumes), limits.VOLUMES, "physics volumes")
        check_count(len(self.kill_zs), limits.ZONES, "zones")
        trees = (self.zones, *(volume.shape for volume in self.volumes))
        planes = sum(len(tree.splits) for tree in trees)
        check_count(planes, limits.BSP_PLANES, "planes in zones and volumes")
        if self.is_known and max(self.zones.labels()) >= len(self.kill_zs):
            raise ValueError("a zone has no KillZ")

    @property
    def is_known(self) -> bool:
        """Whether a source said what hurts. Every level that was read has a KillZ."""
        return bool(self.kill_zs)

    def clearance(self, point: Vector) -> float:
        """Returns a distance from the point within which there is no volume and no KillZ."""
        if self.default_volume.is_water or self.default_volume.kills_on_entry:
            return 0.0
        gaps = [volume.distance_to_box(point) for volume in self.volumes]
        return min(gaps + [point[2] - kill_z.height for kill_z in self.kill_zs], default=math.inf)

    def volume_at(self, point: Vector) -> Volume:
        """Returns the point's volume of highest priority. The first listed wins a tie."""
        found = self.default_volume
        for volume in self.volumes:
            if volume.priority > found.priority and volume.contains(point):
                found = volume
        return found

    def pain_volumes_touching(
        self, center: Vector, radius: float, half_height: float
    ) -> list[Volume]:
        """Returns the volumes that hurt or heal an upright cylinder, whatever their priority."""
        return [
            volume
            for volume in self.volumes
            if volume.causes_pain and volume.touches(center, radius, half_height)
        ]

    def kill_z_above(self, point: Vector, *, is_on_ground: bool = True) -> KillZ | None:
        """Returns the KillZ that kills a pawn centred at this point, or None if it lives."""
        if all(point[2] >= kill_z.height for kill_z in self.kill_zs):
            return None
        kill_z = self.kill_zs[self.zones.label_at(point)]
        grace = _SOFT_KILL_Z_GRACE if kill_z.is_soft and not is_on_ground else 0.0
        return kill_z if point[2] < kill_z.height - grace else None
