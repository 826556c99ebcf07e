"""Saying at a terminal why a first run is slow."""

import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from covey.core.messages import tr


class _Dots(logging.Handler):
    """A sentence, and then a dot for each kernel that is compiled."""

    begun = False

    def emit(self, record: logging.LogRecord) -> None:
        words = "." if self.begun else tr("Getting ready (first time only)")
        self.begun = True
        print(words, end="", file=sys.stderr, flush=True)


_dots = _Dots()


def end_dots() -> None:
    """Call this before printing anything else."""
    if _dots.begun:
        _dots.begun = False
        print(file=sys.stderr, flush=True)


@contextmanager
def compiling_shown() -> Iterator[None]:
    logger = logging.getLogger("covey.compiling")
    if sys.stderr and sys.stderr.isatty():
        logger.setLevel(logging.INFO)
        logger.addHandler(_dots)
    try:
        yield
    finally:
        logger.removeHandler(_dots)
        end_dots()
