"""Compiles the kernels for an installer, by doing all that a user can do on each kind of input.

A kernel is compiled once for each combination of argument types, and only use reveals those.
"""

import os
import shutil
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory

import platformdirs

from places import KERNELS
from processor import choose_fast_code

_SELF_TEST = "self-test"


def main() -> None:
    if not choose_fast_code():
        sys.exit("This processor cannot run the kernels that it would have to compile.")
    # Kept between builds, so that only changed kernels are compiled again.
    kept = Path(os.environ.get("COVEY_BUILD_CACHE") or platformdirs.user_cache_path("covey-build"))
    os.environ.update(COVEY_CACHE_DIR=str(kept / "kernels"), QT_QPA_PLATFORM="offscreen")
    from rehearsal_inputs import INPUTS

    with ProcessPoolExecutor(mp_context=get_context("spawn")) as pool:
        used = set().union(*pool.map(_rehearse, [_SELF_TEST, *INPUTS]))
    KERNELS.mkdir(parents=True, exist_ok=True)
    for name in used:
        shutil.copyfile(kept / "kernels" / name, KERNELS / name)
    print(f"{len(used)} kernels")


def _rehearse(title: str) -> set[str]:
    from covey_desktop.self_test import self_test
    from rehearsal_steps import rehearse

    began = time.perf_counter()
    if title == _SELF_TEST:
        self_test(None)
    else:
        with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
            os.environ["COVEY_HOME"] = scratch
            rehearse(title, Path(scratch))
    print(f"Rehearsed {title} ({time.perf_counter() - began:.0f} s)", flush=True)
    return _kernels_in_use()


def _kernels_in_use() -> set[str]:
    """Their names in the cache."""
    from numba.core.dispatcher import Dispatcher

    modules = [each for name, each in sys.modules.items() if name.startswith("covey.")]
    return {
        kernel._cache.file_name(signature, kernel.targetctx.codegen())
        for module in modules
        for kernel in vars(module).values()
        if isinstance(kernel, Dispatcher)
        for signature in kernel.signatures
    }


if __name__ == "__main__":
    main()
