"""Compiling numba kernels, keeping them, and running them on every core."""

from covey.kernels.decorator import kernel
from covey.kernels.intrinsics import stopped
from covey.kernels.threads import in_chunks, in_parallel, thread_count, using_threads

__all__ = ["in_chunks", "in_parallel", "kernel", "stopped", "thread_count", "using_threads"]
