"""A BSP tree: planes that cut space into convex cells, each of which has a label."""

import math
from typing import NamedTuple

from msgspec import Struct

from defilade.ut2004.game import Vector


class Split(NamedTuple):
    """A plane, and what lies on each side: an earlier split's index, or else `leaf(label)`."""

    x: float
    y: float
    z: float
    """The plane's unit normal, which points to its front."""
    distance: float
    back: int
    front: int


def leaf(label: int) -> int:
    """Returns the negative number that stands for a cell with this label."""
    return ~label


class BspTree(Struct, frozen=True):
    splits: tuple[Split, ...] = ()
    root: int = leaf(0)

    def __post_init__(self) -> None:
        """Raises ValueError unless the splits form a tree, so that no query can loop."""
        if self.root >= len(self.splits):
            raise ValueError("a BSP tree lacks its root")
        for index, split in enumerate(self.splits):
            if max(split.back, split.front) >= index or not all(map(math.isfinite, split[:4])):
                raise ValueError("a BSP tree has a bad plane")
        inner = [branch for branch in self._branches() if branch >= 0]
        if len(inner) != len(set(inner)):
            raise ValueError("a BSP tree uses a plane twice")

    def labels(self) -> set[int]:
        return {~branch for branch in self._branches() if branch < 0}

    def label_at(self, point: Vector) -> int:
        """Returns the label of the point's cell. A point on a plane counts as behind it."""
        x, y, z = point
        branch = self.root
        while branch >= 0:
            normal_x, normal_y, normal_z, distance, back, front = self.splits[branch]
            branch = front if x * normal_x + y * normal_y + z * normal_z > distance else back
        return ~branch

    def touches(self, label: int, center: Vector, radius: float, half_height: float) -> bool:
        """Returns whether an upright cylinder meets a cell with this label.

        Each plane is tested alone, so the answer errs toward yes just off a cell's sharp edge.
        """
        x, y, z = center
        waiting = [self.root]
        while waiting:
            branch = waiting.pop()
            if branch == leaf(label):
                return True
            if branch < 0:
                continue
            split = self.splits[branch]
            gap = x * split.x + y * split.y + z * split.z - split.distance
            reach = radius * math.hypot(split.x, split.y) + half_height * abs(split.z)
            if gap > -reach:
                waiting.append(split.front)
            if gap <= reach:
                waiting.append(split.back)
        return False

    def _branches(self) -> list[int]:
        return [self.root, *(side for split in self.splits for side in (split.back, split.front))]
