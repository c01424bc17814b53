"""Sight between all pairs of points, by the engine's two-ray rule."""

import numpy as np

from defilade.base.arrays import Bytes, Flags, Floats
from defilade.base.compiled import kernel
from defilade.base.progress import Progress, on_all_cores, silent
from defilade.offline_analysis.sight.raycast import Caster
from defilade.planner.maps.collision.rays import trimmed
from defilade.planner.maps.sight.sight import SECOND_RAY_RISE
from defilade.ut2004.vectors import raised, row

_PAIRS_A_JOB = 60_000  # Enough to hide a call's cost, and few enough to stay in the cache.


def cast_sight(
    caster: Caster, points: Floats, progress: Progress = silent, known: Bytes | None = None
) -> Bytes:
    """Returns the bits of a `Sight`. `known` has the first points' bits, which need no rays."""
    count = len(points)
    bits = np.zeros((count, (count + 7) // 8), np.uint8)
    if known is not None:
        bits[: len(known), : known.shape[1]] = known

    def cast_rows(rows: tuple[int, int]) -> Flags:
        blocked = np.ones(_pairs(*rows), np.bool_)
        for rise in (0.0, SECOND_RAY_RISE):
            blocked[blocked] = _blocked_both_ways(caster, *_rays(points, *rows, blocked, rise))
        return blocked

    jobs = _row_spans(0 if known is None else len(known), count)
    results = on_all_cores(cast_rows, jobs, f"Casting rays with {caster.name}", progress)
    for blocked, rows in zip(results, jobs, strict=True):
        _record(bits, *rows, blocked)
    return bits


def _blocked_both_ways(caster: Caster, starts: Floats, ways: Floats) -> Flags:
    """Returns which rays are blocked from both ends, since terrain blocks from one side only."""
    blocked = caster.blocked(starts, ways)
    if caster.has_one_sided:
        blocked[blocked] = caster.blocked(starts[blocked] + ways[blocked], -ways[blocked])
    return blocked


def _pairs(first: int, stop: int) -> int:
    """Returns how many pairs these rows hold, where each pairs its point with every earlier one."""
    return (stop * (stop - 1) - first * (first - 1)) // 2


def _row_spans(first: int, count: int) -> list[tuple[int, int]]:
    spans = []
    for stop in range(first + 1, count + 1):
        if _pairs(first, stop) >= _PAIRS_A_JOB or stop == count:
            spans.append((first, stop))
            first = stop
    return spans


@kernel
def _rays(
    points: Floats, first: int, stop: int, wanted: Flags, rise: float
) -> tuple[Floats, Floats]:
    starts, ways = np.empty((len(wanted), 3), np.float32), np.empty((len(wanted), 3), np.float32)
    pair = ray = 0
    for a in range(first, stop):
        for b in range(a):
            if wanted[pair]:
                start, way = trimmed(raised(row(points, a), rise), raised(row(points, b), rise))
                for axis in range(3):
                    starts[ray, axis], ways[ray, axis] = start[axis], way[axis]
                ray += 1
            pair += 1
    return starts[:ray], ways[:ray]


@kernel
def _record(bits: Bytes, first: int, stop: int, blocked: Flags) -> None:
    pair = 0
    for a in range(first, stop):
        bits[a, a >> 3] |= 1 << (a & 7)
        for b in range(a):
            if not blocked[pair]:
                bits[a, b >> 3] |= 1 << (b & 7)
                bits[b, a >> 3] |= 1 << (a & 7)
            pair += 1
