"""The parameters behind a run."""

from typing import Any

from covey.recipe import Run


def setting_of(run: Run | None, name: str) -> Any:
    """The value that a parameter had, whoever chose it; None if the run has no such thing."""
    if run is None:
        return None
    picked = run.clustering.candidates[0].settings if run.clustering.candidates else {}
    sources = (run.settings, picked)
    return next((each[name] for each in sources if each.get(name) is not None), None)
