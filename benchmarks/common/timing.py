"""Times several ways of answering the same queries, in one run."""

import gc
import time
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

Method = Callable[[Any], Callable[[], object]]
"""Sets up one query, untimed, and returns the call to time."""


def microseconds(
    methods: Mapping[str, Method], queries: Sequence[Any], rounds: int = 7
) -> dict[str, np.ndarray]:
    """Returns each query's median time. The methods take turns, and no query runs twice running."""
    times = {name: np.zeros((rounds, len(queries))) for name in methods}
    clock = time.perf_counter_ns
    gc.collect()
    for turn in range(rounds):
        for name, set_up in methods.items():
            for index, query in enumerate(queries):
                call = set_up(query)
                began = clock()
                call()
                times[name][turn, index] = clock() - began
    return {name: np.median(samples, axis=0) / 1000 for name, samples in times.items()}
