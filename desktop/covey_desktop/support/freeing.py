"""Giving memory that is no longer used back to the system."""

import ctypes
import gc
import sys
import threading


def free_memory() -> None:
    """For the GUI thread, on which Qt's objects must be collected."""
    gc.collect()
    # glibc keeps what each thread has freed, which after a few photos is most of a gigabyte.
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        threading.Thread(target=trim, args=(ctypes.c_size_t(0),), name="covey-trim").start()
