"""Choosing between the fast code that is bundled and what an older processor can run."""

import os
import platform
import sys

_X86_64_V3 = ("avx", "avx2", "bmi", "bmi2", "f16c", "fma", "lzcnt", "movbe", "xsave")


def choose_fast_code() -> bool:
    """Call before importing numba. False on an older processor, which must compile for itself."""
    if platform.machine().lower() in ("x86_64", "amd64"):
        from llvmlite.binding import get_host_cpu_features

        features = get_host_cpu_features()
        if not all(features.get(each) for each in _X86_64_V3):
            return False
        name = "x86-64-v3"
    else:
        name = "apple-m1" if sys.platform == "darwin" else "generic"
    os.environ.update(NUMBA_CPU_NAME=name, NUMBA_CPU_FEATURES="")
    return True
