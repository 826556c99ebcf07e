"""What tells each of several runs from the others."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from covey.core.messages import tr, trc, trn
from covey.core.params import settings_of
from covey.core.wording import listed, number
from covey.prepare.settings import INPUT_SETTINGS
from covey.runs.recipe import Run

_MOST_NAMED = 2


def differences(runs: Sequence[Run]) -> list[list[str]]:
    """For each run, a few words on each choice in which the runs differ."""
    facts = [_facts(run) for run in runs]
    values: dict[tuple[object, str], set[str]] = {}
    for each in facts:
        for key, words in each.items():
            values.setdefault(key, set()).add(words)
    told = zip(_columns(runs), facts, strict=True)
    return [
        [words for words in (columns, *(own[key] for key in own if len(values[key]) > 1)) if words]
        for columns, own in told
    ]


def _columns(runs: Sequence[Run]) -> list[str]:
    used = [set(run.prepared.columns) for run in runs]
    every: set[str] = set().union(*used)
    return [_lacking(sorted(every - own), len(own)) for own in used]


def _lacking(names: list[str], used: int) -> str:
    if len(names) > _MOST_NAMED:
        return trn("{count} column", "{count} columns", used)
    return tr("without {columns}", columns=listed(names)) if names else ""


def _facts(run: Run) -> dict[tuple[object, str], str]:
    """A setting that was left as it is needs no words."""
    preparation, space = run.recipe.preparation, run.prepared.space
    facts: dict[tuple[object, str], str] = {
        (Run, "file"): run.dataset.name,
        (Run, "rows"): trn("{count} row", "{count} rows", len(space)),
        (Run, "distance"): space.traits.title,
        (Run, "weights"): tr("weighted") if space.weights is not None else "",
    }
    for each in preparation.columns:
        if each.log is not None or each.weight != 1:
            facts[Run, "columns"] = tr("columns adjusted")
    facts.setdefault((Run, "columns"), "")
    inputs = (getattr(preparation, name) for name in INPUT_SETTINGS)
    for owner in (run.recipe.algorithm, preparation, *inputs):
        for name, setting in settings_of(type(owner)).items():
            value = getattr(owner, name)
            usual = name == "k" or (not np.ndim(value) and value == setting.default)
            facts[type(owner), name] = "" if usual else _spelled(setting.param, value)
    return facts


def _spelled(param: Any, value: Any) -> str:
    if np.ndim(value):
        shown = tr("by hand")
    elif isinstance(value, bool):
        shown = tr("Yes") if value else tr("No")
    elif isinstance(value, float):
        shown = number(value)
    else:
        shown = (param.captions or {}).get(value, str(value))
    return trc("setting", "{name}: {value}", name=param.label, value=shown)
