"""Writing to the terminal, which may be a file on a full disk."""

import io
import os
import re
import sys
from contextlib import suppress
from typing import TextIO

from covey.cli.waiting import end_dots
from covey.core.files import explained
from covey.core.messages import tr

_CONTROL_CHARACTERS = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")


def say(text: str) -> None:
    end_dots()
    try:
        _write(sys.stdout, text)
    except BrokenPipeError:
        raise
    except OSError:
        with explained(tr("The output")):
            raise


def complain(text: str) -> None:
    with suppress(OSError):
        _write(sys.stderr, text)


def _write(stream: TextIO, text: str) -> None:
    """Without the characters by which a file's text could steer the terminal."""
    try:
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")  # not every console can show every name
        print(_CONTROL_CHARACTERS.sub(" ", text), file=stream, flush=True)
    except OSError:
        # Python would try again as it exits, and print a traceback.
        with suppress(OSError):
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
        raise
