"""Finding groups in a sample while the user is still looking round, so that the first click is
as quick as any later one: loading the kernels takes longer than a small run."""

from covey.auto.method import Auto
from covey.core.monitor import Monitor
from covey.data.options import ReadOptions
from covey.inputs.opening import open_dataset
from covey.runs.recipe import Recipe, run_recipe
from covey_desktop.state.session import Session
from covey_desktop.support.samples import SAMPLES
from covey_desktop.support.worker import TaskRunner


def rehearse(session: Session) -> None:
    """Gives way as soon as the user starts a run."""
    tasks = TaskRunner(session)
    session.runner.changed.connect(tasks.cancel)
    tasks.start(_find_groups, lambda _: None)


def _find_groups(monitor: Monitor) -> None:
    run_recipe(open_dataset(SAMPLES[0].path, ReadOptions(), monitor), Recipe(Auto()), monitor)
