"""Where matches run: in this process, on a pool of processes, or on a Dask cluster."""

import gc
import multiprocessing
import os
import pickle
import signal
import threading
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, wait
from contextlib import ExitStack, contextmanager, suppress
from functools import lru_cache, partial
from itertools import islice
from typing import Any

import loky

from defilade.arena.game import warm_up
from defilade.base.errors import DefiladeError
from defilade.experiments.play.in_arena import play_in_arena
from defilade.experiments.schedule.match_spec import MatchSpec
from defilade.experiments.schedule.results import Result
from defilade.experiments.user_code.own_imports import own_imports
from defilade.experiments.user_code.packing import pack
from defilade.experiments.user_code.versions import SOURCE_DIGEST
from defilade.planner.planner import MapPlanner

MatchRunner = Callable[[Iterable[MatchSpec]], Generator[Result, None, None]]
"""Plays matches, and yields results as they finish. It takes a match only when it has room."""

_WAKE_SECONDS = 0.5  # Windows delivers Ctrl-C only between blocking calls.
_CONNECT_SECONDS = 15
_OBJECTS_A_COLLECTION = 50_000  # A match makes few reference cycles, so collect them seldom.
_ROOM_FOR_MAPS = {"LOKY_MAX_MEMORY_LEAK_SIZE": "2e9"}
"""Seven maps add 300 MB to a worker, for which loky would restart it and warn of a leak."""
_imports = ExitStack()


def play_here(specs: Iterable[MatchSpec]) -> Generator[Result, None, None]:
    yield from map(play_in_arena, _compiled_for(specs))


def _compiled_for(specs: Iterable[MatchSpec]) -> Iterator[MatchSpec]:
    """Compiles here before the first match, so that the wait is announced and workers share it."""
    for index, spec in enumerate(specs):
        if index == 0:
            warm_up(spec.match_map.world)
            MapPlanner(spec.match_map.world).warm_up()
        yield spec


@contextmanager
def local_workers(count: int | None = None) -> Iterator[MatchRunner]:
    count = min(count or loky.cpu_count(), 60)  # Windows can wait for no more.
    if count == 1:
        yield play_here
        return
    # The system closes this pipe however the parent dies, which tells each worker to end.
    lifeline, own_end = multiprocessing.Pipe(duplex=False)
    pool = loky.ProcessPoolExecutor(
        count, initializer=_serve_parent, initargs=[lifeline], env=_ROOM_FOR_MAPS
    )
    try:
        yield lambda specs: _play_on(pool.submit, lambda: count, "local", _compiled_for(specs))
    except BrokenExecutor as error:
        raise DefiladeError("worker_lost", "A worker was killed.") from error
    finally:
        pool.shutdown(kill_workers=True)
        own_end.close()


@contextmanager
def dask_workers(scheduler: str) -> Iterator[MatchRunner]:
    try:
        import distributed
    except ImportError as error:
        message = '--scheduler needs Dask. Install Defilade with its extra: pip install ".[dask]"'
        raise DefiladeError("missing_extra", message) from error
    try:
        client: Any = distributed.Client(scheduler, timeout=_CONNECT_SECONDS)
    except (OSError, ValueError) as error:
        message = f"Cannot reach a Dask scheduler at {scheduler}: {error}"
        raise DefiladeError("no_scheduler", message) from error
    with client:
        try:
            client.wait_for_workers(1, _CONNECT_SECONDS)
            submit = client.get_executor(pure=False).submit
            yield partial(
                _play_on, submit, lambda: max(sum(client.nthreads().values()), 1), client.id
            )
        except (distributed.KilledWorker, distributed.CancelledError, OSError, ImportError) as e:
            message = f"The cluster at {scheduler} failed: {e!r:.300}."
            raise DefiladeError("worker_lost", message) from e


def _play_on(
    submit: Callable[..., "Future[Result]"],
    worker_count: Callable[[], int],
    run: str,
    specs: Iterable[MatchSpec],
) -> Generator[Result, None, None]:
    waiting, running = iter(specs), set[Future[Result]]()
    try:
        while True:
            for spec in islice(waiting, max(2 * worker_count() - len(running), 0)):
                running.add(submit(_play_packed, pack(spec), SOURCE_DIGEST, run))
            if not running:
                return
            done, running = wait(running, _WAKE_SECONDS, FIRST_COMPLETED)
            for future in sorted(done, key=lambda f: f.cancelled() or bool(f.exception())):
                yield future.result()
    finally:
        for future in running:
            future.cancel()


def _play_packed(packed: bytes, source_digest: str, run: str) -> Result:
    if source_digest != SOURCE_DIGEST:
        message = "A worker has another version of Defilade. Install one version, and restart."
        raise DefiladeError("mismatched_worker", message)
    _begin(run)
    try:
        spec = pickle.loads(packed)
    except Exception as error:
        raise DefiladeError("bad_bot", f"A worker cannot load your code: {error!r}.") from error
    return play_in_arena(spec)


@lru_cache(maxsize=1)
def _begin(run: str) -> None:
    """Forgets what the last run's bots imported, since a cluster's worker outlives a run."""
    _imports.close()
    _imports.enter_context(own_imports())


def _serve_parent(lifeline: Any) -> None:
    """Sets up a worker to leave Ctrl-C to its parent, and to end when the parent does."""

    def leave_with_parent() -> None:
        with suppress(EOFError, OSError):
            lifeline.recv()
        os._exit(1)

    gc.set_threshold(_OBJECTS_A_COLLECTION)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=leave_with_parent, daemon=True).start()
