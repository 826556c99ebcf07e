"""Compiling kernels in a child process, which fills the cache for this one.

Compiling holds the interpreter for seconds and cannot be interrupted. Waiting for a child
keeps a window fluid and lets Stop work.
"""

import atexit
import subprocess
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from pkgutil import resolve_name
from typing import Any

from numba.core import serialize

from covey.core.messages import tr
from covey.core.monitor import active_monitor

FROZEN_ARGUMENT = "--kernel-compiler"
"""An installed Covey has no separate Python; given this argument, it calls `serve`."""

_requests = ThreadPoolExecutor(1, "covey-compiler")
_child: "subprocess.Popen[bytes] | None" = None
_enabled = False


def enable() -> None:
    """From now on, compile in a child process whatever the cache lacks."""
    global _enabled
    _enabled = True
    atexit.register(stop_child)


def enabled() -> bool:
    return _enabled


def stop_child() -> None:
    """End any compiling at once; call it before exit."""
    if _child:
        _child.kill()
        _child.wait()


def compile_in_child(function: Callable[..., Any], arguments: tuple[Any, ...]) -> None:
    """Return once the child has tried. If it failed, numba compiles here and reports why."""
    monitor = active_monitor()
    interrupted = monitor.stage_name
    monitor.stage(tr("Getting ready (first time only)"))
    request = _requests.submit(_ask, (f"{function.__module__}:{function.__name__}", arguments))
    try:
        while not wait([request], timeout=0.02).done:
            monitor.check()
    finally:
        request.cancel()
    monitor.stage(interrupted)


def _ask(request: tuple[str, tuple[Any, ...]]) -> None:
    global _child
    with suppress(OSError):
        if _child is None or _child.poll() is not None:
            start = f"from {__name__} import serve; serve()"
            frozen = getattr(sys, "frozen", False)
            _child = subprocess.Popen(
                [sys.executable, *([FROZEN_ARGUMENT] if frozen else ["-P", "-c", start])],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            )
        assert _child.stdin and _child.stdout
        _child.stdin.write(serialize.dumps(request).hex().encode() + b"\n")
        _child.stdin.flush()
        _child.stdout.readline()


def serve() -> None:
    """The child's loop: one request a line, answered by an empty line."""
    for line in sys.stdin:
        name, arguments = serialize.loads(bytes.fromhex(line))
        resolve_name(name).compile(arguments)
        print(flush=True)
