"""How long jobs report on themselves, and how they use every core."""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

Progress = Callable[[str, float, float], None]
"""Called with a stage's name, the work done and the work in all."""

Job = TypeVar("Job")
Result = TypeVar("Result")


def silent(stage: str, done: float, total: float) -> None:
    """The `Progress` that shows nothing."""


def on_all_cores(
    work: Callable[[Job], Result], jobs: Sequence[Job], stage: str, progress: Progress
) -> Iterator[Result]:
    """Does the jobs on every core, and yields their results in order.

    Threads suffice, since Embree and our kernels release the GIL.
    """
    progress(stage, 0, len(jobs))
    pool = ThreadPoolExecutor(os.cpu_count())
    try:
        for done, result in enumerate(pool.map(work, jobs), start=1):
            yield result
            progress(stage, done, len(jobs))
    finally:
        pool.shutdown(cancel_futures=True)  # So that Ctrl-C does not wait for the queue.
