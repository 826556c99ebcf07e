"""Spreading kernels over threads.

Plain threads over kernels that release the GIL, in place of numba's `prange`: they compile in a
fraction of the time, need no threading layer, and can be cancelled between chunks. Work is
split by size alone, never by the thread count, so results do not depend on it.
"""

import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager
from contextvars import ContextVar, copy_context
from typing import Any, TypeVar

import numba

from covey.core.monitor import Monitor, active_monitor

T = TypeVar("T")
R = TypeVar("R")

_STACK_SIZE = 16 << 20  # LLVM recurses deeply, and macOS gives a thread only 512 kB
_pool = ThreadPoolExecutor(256, "covey")
_threads: ContextVar[int] = ContextVar("threads", default=numba.config.NUMBA_NUM_THREADS)
threading.stack_size(_STACK_SIZE)


def thread_count() -> int:
    """Every core, or `NUMBA_NUM_THREADS`; 1 inside work that is already spread."""
    return _threads.get()


@contextmanager
def using_threads(count: int) -> Iterator[None]:
    token = _threads.set(count)
    try:
        yield
    finally:
        _threads.reset(token)


def in_parallel(
    work: Callable[[T], R], items: Sequence[T], monitor: Monitor | None = None
) -> list[R]:
    """`work(item)` for each item, in order. `monitor` hears the progress; Stop works without."""
    listener = monitor or active_monitor().quiet()
    results: list[Any] = [None] * len(items)
    unclaimed = iter(range(len(items)))
    helpers = min(thread_count(), len(items)) - 1

    def drain() -> None:
        try:
            for index in unclaimed:
                listener.progress(index, len(items))
                results[index] = work(items[index])
        finally:
            for _ in unclaimed:  # after a failure, leave nothing for the other threads
                pass

    if helpers < 1:
        drain()
    else:
        with using_threads(1):
            futures = [_pool.submit(copy_context().run, drain) for _ in range(helpers)]
            try:
                drain()
            finally:
                started = [future for future in futures if not future.cancel()]
                wait(started)
        for future in started:
            future.result()
    listener.check()
    return results


def in_chunks(
    work: Callable[..., R], count: int, *arguments: Any, chunk: int, monitor: Monitor | None = None
) -> list[R]:
    """`work(start, stop, *arguments)` over `range(count)`; a chunk should take 0.2 to 20 ms."""
    return in_parallel(
        lambda start: work(start, min(start + chunk, count), *arguments),
        range(0, count, chunk),
        monitor,
    )
