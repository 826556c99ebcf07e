"""A dialog for each kind of step. One with no dialog of its own gets a form of its settings."""

from covey.data.step import Step
from covey.data.steps import Compute, Join, Recode
from covey_desktop.dialogs.steps.base import Draft, FormDialog, StepDialog
from covey_desktop.dialogs.steps.compute import ComputeDialog
from covey_desktop.dialogs.steps.join import JoinDialog
from covey_desktop.dialogs.steps.recode import RecodeDialog

__all__ = ["Draft", "dialog_for"]

_OWN: dict[type[Step], type[StepDialog]] = {
    Compute: ComputeDialog,
    Join: JoinDialog,
    Recode: RecodeDialog,
}


def dialog_for(step: Step) -> type[StepDialog]:
    return _OWN.get(type(step), FormDialog)
