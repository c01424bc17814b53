"""A level's collision triangles."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntFlag
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from defilade.base.arrays import Bytes, Flags, Floats, Indices
from defilade.base.errors import DefiladeError
from defilade.base.limits import check_count
from defilade.planner import limits


class Blocks(IntFlag):
    SIGHT = 1
    SHOTS = 2
    PAWNS = 4
    ALL = SIGHT | SHOTS | PAWNS
    SKY = 8
    """Marks a surface that players see as the sky."""
    ONE_SIDED = 16
    """Marks terrain, which stops only the rays that meet its front. It stops pawns both ways."""


@dataclass(frozen=True, eq=False, repr=False)
class Geometry:
    triangles: Floats
    """World positions, as `[triangle, corner, axis]`.

    A triangle's front is the side that `(second - first) x (third - first)` points to.
    """
    blocks: Bytes
    mover: Indices
    """The mover that carries each triangle, or -1. A mover's triangles are where it rests."""

    @classmethod
    def of(cls, triangles: ArrayLike, blocks: int = Blocks.ALL, mover: int = -1) -> Self:
        corners = np.asarray(triangles, np.float64).reshape(-1, 3, 3)
        if not (np.abs(corners) < limits.COORDINATE).all():
            raise DefiladeError("bad_position", "The geometry has an impossible position.")
        count = len(corners)
        return cls(
            corners.astype(np.float32),
            np.full(count, blocks, np.uint8),
            np.full(count, mover, np.int32),
        )

    @classmethod
    def joined(cls, parts: Sequence["Geometry"]) -> Self:
        parts = [cls.of([]), *parts]
        check_count(sum(len(part.blocks) for part in parts), limits.TRIANGLES, "triangles")
        return cls(
            np.concatenate([part.triangles for part in parts]),
            np.concatenate([part.blocks for part in parts]),
            np.concatenate([part.mover for part in parts]),
        )

    def blocking(self, what: Blocks, *, movers: bool = True) -> Floats:
        chosen: Floats = self.triangles[self._has(what) & (movers | (self.mover < 0))]
        return chosen

    def facing(self, what: Blocks) -> tuple[Floats, Flags]:
        """Returns the triangles that stop `what`, and which do so only from the front."""
        chosen = self._has(what)
        is_one_sided = self._has(Blocks.ONE_SIDED) & (Blocks.PAWNS not in what)
        return self.triangles[chosen], is_one_sided[chosen]

    def _has(self, what: Blocks) -> Flags:
        found: Flags = self.blocks & what.value != 0
        return found
