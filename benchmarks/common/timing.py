"""Times several ways of answering the same queries, in one run."""

import gc
import time
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

Contender = Callable[[Any], Callable[[], object]]
"""Sets up one query, untimed, and returns the call to time."""


def microseconds(
    contenders: Mapping[str, Contender], queries: Sequence[Any], rounds: int = 7
) -> dict[str, np.ndarray]:
    """Each query's median time. Contenders take turns, and no query runs twice in a row."""
    times = {name: np.zeros((rounds, len(queries))) for name in contenders}
    clock = time.perf_counter_ns
    gc.collect()
    for turn in range(rounds):
        for name, set_up in contenders.items():
            for index, query in enumerate(queries):
                call = set_up(query)
                began = clock()
                call()
                times[name][turn, index] = clock() - began
    return {name: np.median(samples, axis=0) / 1000 for name, samples in times.items()}
