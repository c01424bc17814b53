"""Scores that sight alone gives, so that every analysis has them."""

from typing import NamedTuple

import numpy as np

from defilade.base.arrays import Bytes, Doubles, Floats, Indices
from defilade.base.compiled import kernel, subroutine
from defilade.base.progress import on_all_cores, silent
from defilade.planner.maps.network import Network
from defilade.planner.maps.sight.sight import Sight, sees

LONGEST_COVER_SECONDS = 10.0
_OBSERVERS_A_JOB = 512
_ONES = np.array([byte.bit_count() for byte in range(256)], np.uint8)


def visibility(sight: Sight, observers: int) -> Floats:
    """Returns, for each point, the share of the first `observers` other points that see it."""
    is_observer = np.arange(len(sight.points)) < observers
    seen_by = _ONES[sight.bits & np.packbits(is_observer, bitorder="little")]
    others = np.maximum(observers - is_observer, 1)
    counts = seen_by.sum(axis=1, dtype=np.int64) - is_observer
    shares: Floats = (counts / others).astype(np.float32)
    return shares


class _Paths(NamedTuple):
    network: Network
    bits: Bytes
    first_sample: Indices
    samples: Indices


def cover_time(network: Network, sight: Sight) -> Floats:
    """Returns each waypoint's seconds to get out of sight, averaged over the points that see it."""
    paths = _Paths(network, sight.bits, sight.first_sample, sight.samples)
    count = len(sight.points)

    def total_for(first: int) -> Doubles:
        return _total_escapes(paths, first, min(first + _OBSERVERS_A_JOB, count))

    jobs = range(0, count, _OBSERVERS_A_JOB)
    seconds, observers = np.sum(list(on_all_cores(total_for, jobs, "Cover", silent)), axis=0)
    means: Floats = (seconds / np.maximum(observers, 1)).astype(np.float32)
    return means


@kernel
def _total_escapes(paths: _Paths, first: int, stop: int) -> Doubles:
    count = len(paths.network.position)
    totals = np.zeros((2, count))
    escape, seen = np.zeros(count), np.zeros(count, np.int32)
    for observer in range(first, stop):
        seen_count = 0
        for waypoint in range(count):
            escape[waypoint] = 0.0
            if sees(paths.bits, observer, waypoint):
                escape[waypoint] = _escape_along_one_link(paths, observer, waypoint)
                seen[seen_count] = waypoint
                seen_count += 1
        _escape_by_neighbours(paths.network, seen[:seen_count], escape)
        for waypoint in seen[:seen_count]:
            if waypoint != observer:
                totals[0, waypoint] += escape[waypoint]
                totals[1, waypoint] += 1
    return totals


@subroutine
def _escape_along_one_link(paths: _Paths, observer: int, waypoint: int) -> float:
    network, best = paths.network, LONGEST_COVER_SECONDS
    for link in range(network.first_link[waypoint], network.first_link[waypoint + 1]):
        first, last = paths.first_sample[link], paths.first_sample[link + 1] - 1
        for sample in range(first + 1, last + 1):
            if not sees(paths.bits, observer, paths.samples[sample]):
                best = min(best, network.seconds[link] * (sample - first) / (last - first))
                break
    return best


@subroutine
def _escape_by_neighbours(network: Network, seen: Indices, escape: Doubles) -> None:
    """Lowers times to cover by way of neighbours, with Bellman-Ford among waypoints in view."""
    improved = True
    while improved:
        improved = False
        for waypoint in seen:
            for link in range(network.first_link[waypoint], network.first_link[waypoint + 1]):
                seconds = network.seconds[link] + escape[network.end[link]]
                if seconds < escape[waypoint]:
                    escape[waypoint], improved = seconds, True
