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


@contextmanager
def compiling_shown() -> Iterator[None]:
    logger, dots = logging.getLogger("covey.compiling"), _Dots()
    if sys.stderr and sys.stderr.isatty():
        logger.setLevel(logging.INFO)
        logger.addHandler(dots)
    try:
        yield
    finally:
        logger.removeHandler(dots)
        if dots.begun:
            print(file=sys.stderr)
