"""Compiles the kernels for an installer, by doing all that a user can do on each kind of input.

A kernel is compiled once for each combination of argument types, and only use reveals those. Given
the file in which another system's build noted them, this compiles those and skips the rehearsal.
"""

import os
import pickle
import shutil
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from pkgutil import resolve_name
from tempfile import TemporaryDirectory
from typing import Any

from places import KEPT, KERNELS, MODEL, SIGNATURES
from processor import choose_fast_code

Signature = tuple[str, tuple[Any, ...]]
"""A kernel's name and the types of its arguments."""

_SELF_TEST = "self-test"


def main(noted: str = "") -> None:
    if not choose_fast_code():
        sys.exit("This processor cannot run the kernels that it would have to compile.")
    os.environ.update(COVEY_CACHE_DIR=str(KEPT / "kernels"), COVEY_MODEL=str(MODEL))
    os.environ["QT_QPA_PLATFORM"] = "offscreen"
    os.environ["OMP_NUM_THREADS"] = "1"  # every core has a process already
    from rehearsal_inputs import INPUTS

    # Each process chooses again, since Windows does not pass on an empty variable.
    with ProcessPoolExecutor(None, get_context("spawn"), choose_fast_code) as pool:
        if noted:
            signatures = pickle.loads(Path(noted).read_bytes())
        else:
            signatures = sorted(set().union(*pool.map(_rehearse, [*INPUTS, _SELF_TEST])), key=str)
        SIGNATURES.write_bytes(pickle.dumps(signatures))
        KERNELS.mkdir(exist_ok=True)
        for name in pool.map(_compiled, signatures, chunksize=16):
            shutil.copyfile(KEPT / "kernels" / name, KERNELS / name)
    print(f"{len(signatures)} kernels")


def _rehearse(title: str) -> set[Signature]:
    from numba.core.dispatcher import Dispatcher

    from covey_desktop.self_test import self_test
    from rehearsal_steps import rehearse

    began = time.process_time()
    if title == _SELF_TEST:
        self_test(None, compile_aside=False)
    else:
        with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
            os.environ["COVEY_HOME"] = scratch
            rehearse(title, Path(scratch))
    print(f"Rehearsed {title} ({time.process_time() - began:.0f} s)", flush=True)
    modules = [each for name, each in sys.modules.items() if name.startswith("covey.")]
    return {
        (f"{module.__name__}:{name}", arguments)
        for module in modules
        for name, kernel in vars(module).items()
        if isinstance(kernel, Dispatcher) and kernel.__module__ == module.__name__
        for arguments in kernel.signatures
    }


def _compiled(signature: Signature) -> str:
    """Its name in the cache."""
    kernel, arguments = resolve_name(signature[0]), signature[1]
    if not kernel._cache.holds(arguments, kernel.targetctx):
        kernel.compile(arguments)
    return str(kernel._cache.file_name(arguments, kernel.targetctx.codegen()))


if __name__ == "__main__":
    main(*sys.argv[1:])
