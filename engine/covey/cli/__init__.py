"""The command line. A plain `covey [FILE]` loads nothing heavy, so a window follows at once."""

import gc
import signal
import sys
from argparse import Namespace
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from threading import current_thread, main_thread

from covey.core.errors import Cancelled, CoveyError
from covey.core.messages import tr
from covey.core.scratch import remove_leftovers

_COMMANDS = ("open", "run", "inspect", "assign", "get-model", "self-test", "-h", "--help")


def parse(argv: Sequence[str] | None = None) -> Namespace:
    """The arguments. `.command` is None for a plain `covey [FILE]`."""
    words = list(sys.argv[1:] if argv is None else argv)
    if len(words) < 2 and not any(word in _COMMANDS or word.startswith("-") for word in words):
        return Namespace(command=None, file=Path(words[0]) if words else None)
    from covey.cli.arguments import parser

    named = words[0] in (*_COMMANDS, "--version")
    words = words if named else ["open", *words]
    if words[0] == "open" and not {"-h", "--help"} & set(words):
        arguments, unknown = parser(whole=False).parse_known_args(words)
        if not unknown:
            return arguments
    return parser().parse_args(words)


def execute(arguments: Namespace) -> int:
    """Carry out a command that needs no window, and give the exit status."""
    try:
        from covey.cli.commands import COMMANDS
        from covey.cli.waiting import compiling_shown

        remove_leftovers()
        # A wide table is millions of small objects, which the collector would keep going over.
        gc.set_threshold(200_000)
        with _stopping_cleanly(), compiling_shown():
            COMMANDS[arguments.command](arguments)
    except CoveyError as refusal:
        message = str(refusal)
    except MemoryError:
        message = tr("There is not enough memory for this. Use fewer rows or columns.")
    except (KeyboardInterrupt, Cancelled):
        message = tr("Stopped.")
    except BrokenPipeError:  # whoever was reading the output has seen enough
        return 1
    except Exception as error:
        from covey.core.fault_log import log_fault

        message = tr(
            "Covey met a fault of its own ({fault}). {details}",
            fault=repr(error),
            details=log_fault(error),
        )
    else:
        return 0
    from covey.cli.output import complain

    complain(message)
    return 1


@contextmanager
def _stopping_cleanly() -> Iterator[None]:
    """Treat a request to end as Ctrl+C, which removes what is half written."""
    names = ("SIGTERM", "SIGHUP") if current_thread() is main_thread() else ()
    numbers = [getattr(signal, name) for name in names if hasattr(signal, name)]
    usual = [each for each in numbers if signal.getsignal(each) == signal.SIG_DFL]
    for each in usual:
        signal.signal(each, signal.default_int_handler)
    try:
        yield
    finally:
        for each in usual:
            signal.signal(each, signal.SIG_DFL)
