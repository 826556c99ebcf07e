"""The data and the recipe that a command line asks for."""

from argparse import Namespace
from dataclasses import dataclass, replace
from pathlib import Path

from covey.cli.arguments import read_options
from covey.core.errors import CoveyError
from covey.core.files import PROJECT_SUFFIX
from covey.core.messages import tr
from covey.core.monitor import Monitor
from covey.data.dataset import Dataset
from covey.data.step import Step
from covey.data.steps import Group
from covey.inputs.opening import open_dataset
from covey.prepare.settings import Preparation
from covey.runs.command import Typed, recipe_from, shaped, steps_from
from covey.runs.recipe import Recipe, Run


@dataclass(frozen=True, eq=False)
class Asked:
    """A file after its steps."""

    dataset: Dataset
    preparation: Preparation
    options: Typed
    """Those that are still to be applied."""
    like: Run | None = None

    def recipe(self) -> Recipe:
        like = self.like.recipe if self.like else None
        return recipe_from(self.options, self.dataset, self.preparation, like)


def asked_for(arguments: Namespace, monitor: Monitor) -> Asked:
    path, options, typed = arguments.file, read_options(arguments), arguments.choices
    if path.suffix.lower() == PROJECT_SUFFIX:
        raise CoveyError(
            tr(
                "{file} is a project, not a data file. Open it with “covey FILE”, or place new "
                "rows in its clusters with “covey assign”.",
                file=path.name,
            )
        )
    if arguments.like:
        from covey.project import load_project
        from covey.runs.like import shaped_like

        old = required(load_project(arguments.like, monitor).run, arguments.like)
        changes = changes_asked(arguments, old)
        return Asked(*shaped_like(old, path, options, monitor, changes), typed, old)
    steps = steps_from(arguments.steps)
    dataset = open_dataset(path, options, monitor)
    if dataset.matrix is not None and not options.kind and any(not s.keeps_rows for s in steps):
        dataset = open_dataset(path, replace(options, kind="table"), monitor)
    return Asked(*shaped(dataset, steps, typed, monitor))


def changes_asked(arguments: Namespace, run: Run) -> list[Step]:
    """The steps typed beside a project. `--as-of` needs no `--group-by` if the project has one."""
    typed = list(arguments.steps)
    flags = {flag for flag, _ in typed}
    grouped = any(isinstance(each, Group) for each in run.dataset.steps)
    if grouped and "--as-of" in flags and Group.flag not in flags:
        typed.insert(0, (Group.flag, ""))
    return steps_from(typed)


def required(run: Run | None, project: Path) -> Run:
    if run is None:
        raise CoveyError(
            tr("{file} has no clusters yet. Open it and find some.", file=project.name)
        )
    return run
