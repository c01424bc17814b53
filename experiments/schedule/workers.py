"""Where matches run: in this process, on a pool of processes, or on a Dask cluster."""

import gc
import multiprocessing
import os
import pickle
import signal
import sys
import threading
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, ProcessPoolExecutor, wait
from contextlib import ExitStack, contextmanager
from functools import lru_cache, partial
from itertools import islice
from types import ModuleType
from typing import Any

from defilade.arena.warm_up import warm_up
from defilade.base.errors import DefiladeError
from defilade.experiments.play.in_arena import play_in_arena
from defilade.experiments.schedule.match_spec import MatchSpec
from defilade.experiments.schedule.results import Result
from defilade.experiments.user_code.own_imports import own_imports
from defilade.experiments.user_code.packing import pack
from defilade.experiments.user_code.versions import SOURCE_DIGEST
from defilade.planner.planner import Planner

Player = Callable[[Iterable[MatchSpec]], Generator[Result, None, None]]
"""Gives results as they finish, and takes the next match only when it has room for it."""

_WAKE_SECONDS = 0.5  # Windows delivers Ctrl-C only between blocking calls.
_CONNECT_SECONDS = 15
_OBJECTS_A_COLLECTION = 50_000  # A match makes few cycles, so frequent looks for them are wasted.
_imports = ExitStack()


def play_here(specs: Iterable[MatchSpec]) -> Generator[Result, None, None]:
    yield from map(play_in_arena, _compiled_for(specs))


def _compiled_for(specs: Iterable[MatchSpec]) -> Iterator[MatchSpec]:
    """Compiles here before the first match, so that the wait is announced and workers share it."""
    for index, spec in enumerate(specs):
        if index == 0:
            warm_up(spec.match_map.world)
            Planner(spec.match_map.world).warm_up()
        yield spec


@contextmanager
def local_workers(count: int | None = None) -> Iterator[Player]:
    count = min(count or os.cpu_count() or 1, 61)  # The most that Windows allows.
    if count == 1:
        yield play_here
        return
    others = set(multiprocessing.active_children())
    pool = ProcessPoolExecutor(count, multiprocessing.get_context("spawn"), _serve_parent)
    try:
        play = partial(_play_on, partial(_submit_without_main, pool), lambda: count, "local")
        yield lambda specs: play(_compiled_for(specs))
    except BrokenExecutor as error:
        raise DefiladeError("worker_lost", "A worker was killed.") from error
    finally:
        for worker in set(multiprocessing.active_children()) - others:
            worker.terminate()
        # Before 3.11.5 a pool would wait for ever to send a large map to a dead worker (gh-94777).
        if sys.version_info < (3, 11, 5):
            pool._call_queue._reader.close()  # type: ignore[attr-defined]
        pool.shutdown(cancel_futures=True)


@contextmanager
def dask_workers(scheduler: str) -> Iterator[Player]:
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
    """A cluster's worker outlives a run, and must not keep what that run's bots imported."""
    _imports.close()
    _imports.enter_context(own_imports())


def _submit_without_main(pool: ProcessPoolExecutor, *call: Any) -> "Future[Result]":
    """Hides the user's script, which a worker that starts now would otherwise run again."""
    script, sys.modules["__main__"] = sys.modules["__main__"], ModuleType("__main__")
    try:
        return pool.submit(*call)
    finally:
        sys.modules["__main__"] = script


def _serve_parent() -> None:
    """Sets up a worker to leave Ctrl-C to its parent, and to end when the parent does."""

    def leave_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    gc.set_threshold(_OBJECTS_A_COLLECTION)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=leave_with_parent, daemon=True).start()
