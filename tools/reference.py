"""Write docs/methods/reference.md from the catalog."""

import inspect
from collections.abc import Iterator
from pathlib import Path

from covey.algorithms.catalog import CATALOG
from covey.core.params import Setting, settings_of
from covey.prepare.settings import INPUT_SETTINGS, Preparation
from covey.spaces.metrics import METRICS

PAGE = Path(__file__).parent.parent / "docs" / "methods" / "reference.md"


def reference() -> str:
    lines = [
        "# Method reference",
        "",
        "Give a setting as `--set NAME=VALUE`, or as a keyword of `covey.cluster`.",
        "`tools/reference.py` generates this page.",
    ]
    for method in CATALOG.values():
        about = inspect.cleandoc(method.load().__doc__ or "")
        lines += ["", f"## {method.title}: `{method.name}`", "", method.advice, "", about, ""]
        lines += _table(method.load())
    lines += ["", "## Distances", "", "| `metric` | Meaning |", "|---|---|"]
    lines += [f"| `{name}` | {metric.advice} |" for name, metric in METRICS.items()]
    lines += ["", "## Preparation", "", "For files only.", ""]
    lines += _table(Preparation, *(type(getattr(Preparation(), each)) for each in INPUT_SETTINGS))
    return "\n".join(lines) + "\n"


def _table(*owners: type) -> Iterator[str]:
    yield from ("| Setting | Values | Default | Meaning |", "|---|---|---|---|")
    for setting in (each for owner in owners for each in settings_of(owner).values()):
        default = {None: "automatic", "": "none"}.get(setting.default, f"`{setting.default}`")
        meaning = f"{setting.param.label}. {setting.param.help}"
        yield f"| `{setting.name}` | {_values(setting)} | {default} | {meaning} |"


def _values(setting: Setting) -> str:
    kinds = {int: "whole number", float: "number", bool: "true or false", str: "text"}
    param = setting.param
    bounds = (("≥", param.minimum), (">", param.above), ("≤", param.maximum))
    limits = ", ".join(f"{sign} {bound:g}" for sign, bound in bounds if bound is not None)
    plain = ", ".join(f"`{each}`" for each in setting.choices) or kinds.get(setting.kind, "")
    array = "an array, in the library" if setting.takes_array else ""
    return "; or ".join(filter(None, (f"{plain} {limits}".strip(), array)))


if __name__ == "__main__":
    PAGE.write_text(reference(), encoding="utf-8")
