"""The `covey` command. Qt is imported only when a window is asked for."""

import os
import sys
from argparse import Namespace
from collections.abc import Sequence

from covey import cli
from covey.core.errors import CoveyError
from covey_desktop.support.libraries import advice_on_starting

# `covey.kernels.compiler.FROZEN_ARGUMENT`, which cannot be imported without loading numba.
COMPILER_ARGUMENT = "--kernel-compiler"


def main(argv: Sequence[str] | None = None) -> int:
    # Before NumPy loads. On Windows, OpenBLAS's threads deadlock when two of ours call it at once.
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    words = list(sys.argv[1:] if argv is None else argv)
    if words == [COMPILER_ARGUMENT]:
        from covey.kernels.compiler import serve

        serve()
        return 0
    arguments = cli.parse(words)
    if arguments.command in ("run", "inspect", "assign", "get-model"):
        return cli.execute(arguments)
    try:
        return _with_window(arguments)
    except CoveyError as refusal:
        print(refusal, file=sys.stderr)
        return 1


def _with_window(arguments: Namespace) -> int:
    if arguments.command == "open":
        from covey.cli.arguments import read_options

        read_options(arguments)  # a mistyped option is refused before any window appears
    try:
        from covey_desktop.app.application import run_window
    except ImportError as error:
        raise CoveyError(advice_on_starting(str(error))) from error
    if arguments.command == "self-test":
        from covey_desktop.self_test import self_test

        return self_test(arguments.screenshot)
    return run_window(arguments)
