"""How a run was made, exactly enough to repeat it."""

from covey.auto.candidates import title_of
from covey.core.version import __version__
from covey.core.wording import counted, listed, spelled_settings
from covey.data.steps import Filter
from covey.runs.command import command_for
from covey.runs.recipe import Run

__all__ = ["command_for", "methods_paragraph"]


def methods_paragraph(run: Run) -> str:
    dataset, preparation, method = run.dataset, run.recipe.preparation, run.recipe.method
    conditions = [f"“{Filter(**vars(each)).spelled()}”" for each in preparation.filters]
    weights = [each.name for each in run.prepared.plan if each.role == "weight"]
    sentences = [
        f"{dataset.name} ({counted(len(dataset), 'row')}) was clustered with Covey {__version__}.",
        *(step.summary() for step in dataset.steps),
        conditions and f"Only rows with {listed(conditions, 99)} took part.",
        preparation.left_out and f"{counted(len(preparation.left_out), 'row')} had been left out.",
        weights and f"Rows were weighted by {weights[0]}.",
        run.prepared.description,
        f"The method was {method.title} ({spelled_settings(run.settings)}).",
        *(f"It picked {title_of(each)}." for each in run.clustering.candidates[:1]),
        *run.edits,
        "Clusters are numbered by falling size.",
    ]
    return " ".join(each for each in sentences if each and isinstance(each, str))
