"""The command line. Parsing it loads nothing heavy, so that a window can follow at once."""

import sys
from argparse import Namespace
from typing import TYPE_CHECKING

from covey.cli.arguments import parse, read_options
from covey.core.errors import Cancelled, CoveyError

if TYPE_CHECKING:
    from covey.data.dataset import Dataset
    from covey.runs.recipe import Recipe

__all__ = ["execute", "parse", "read_options", "recipe_for", "reshaped_as_asked"]


def execute(arguments: Namespace) -> int:
    """Carry out `run`, `inspect` or `assign`, and give the exit status."""
    try:
        from covey.cli.commands import COMMANDS

        COMMANDS[arguments.command](arguments)
    except CoveyError as refusal:
        message = str(refusal)
    except MemoryError:
        message = "There is not enough memory for this. Use fewer rows or columns."
    except (KeyboardInterrupt, Cancelled):
        message = "Stopped."
    except BrokenPipeError:  # whoever was reading the output has seen enough
        return 1
    except Exception as error:
        from covey.core.fault_log import log_fault

        message = f"Covey met a fault of its own ({error!r}). {log_fault(error)}"
    else:
        return 0
    print(message, file=sys.stderr)
    return 1


def reshaped_as_asked(dataset: "Dataset", arguments: Namespace) -> "Dataset":
    """The dataset after `--group-by` and `--transpose`."""
    from covey.prepare.reshape import grouped, transposed

    if arguments.group_by:
        dataset = grouped(dataset, arguments.group_by)
    return transposed(dataset) if arguments.transpose else dataset


def recipe_for(dataset: "Dataset", arguments: Namespace) -> "Recipe":
    from covey.cli.recipes import recipe_from

    return recipe_from(arguments, dataset)
