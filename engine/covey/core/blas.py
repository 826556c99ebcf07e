"""Keeping NumPy's matrix products off threads of their own."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

_lock = threading.Lock()
_limits: list[Any] = []


@cache
def _controller() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()


@contextmanager
def serial_blas() -> Iterator[None]:
    """Keep BLAS on the calling thread: its own threads would regroup sums, and fight ours."""
    with _lock:
        _limits.append(_limits[0] if _limits else _controller().limit(limits=1, user_api="blas"))
        _let_go()
    try:
        yield
    finally:
        with _lock:
            limit = _limits.pop()
            if not _limits:
                limit.restore_original_limits()
                _let_go()


def _let_go() -> None:
    """threadpoolctl ignores other threads while the first to set a limit is alive."""
    from threadpoolctl import OpenBLASController

    OpenBLASController.clear_controlling_thread()
