"""Overlapping jobs that release the GIL, without loading numba as `covey.kernels` would."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextvars import copy_context
from typing import TypeVar

T = TypeVar("T")


def overlapped(jobs: Iterable[Callable[[], T]], most: int) -> Iterator[T]:
    """Each job's result, in order. Only `most` are under way at once, so memory stays small."""
    if most < 2:
        yield from (job() for job in jobs)
        return
    running: deque[Future[T]] = deque()
    with ThreadPoolExecutor(min(most, os.cpu_count() or 1)) as pool:
        for job in jobs:
            running.append(pool.submit(copy_context().run, job))
            if len(running) >= most:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()
