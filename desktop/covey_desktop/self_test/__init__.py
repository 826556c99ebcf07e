"""`covey self-test`: whether this copy of Covey works on this computer."""

import os
import sys
import time
import traceback
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from covey.algorithms.catalog import CATALOG
from covey.core.errors import CoveyError
from covey.core.files import require_writable
from covey.core.messages import tr, trn
from covey.export.catalog import FORMATS as EXPORTS
from covey.inputs.text.model import find_model
from covey.runs.recipe import Run
from covey_desktop.self_test import checks, results
from covey_desktop.self_test.driver import Driver
from covey_desktop.self_test.formats import (
    FORMATS,
    check_documents,
    check_format,
    check_similarities,
)
from covey_desktop.support.samples import JOBS, SAMPLES


def self_test(screenshot: Path | None, compile_aside: bool = True) -> int:
    """Print a line for each check, and give the exit status."""
    if screenshot:
        require_writable(screenshot)
    if model := find_model():
        os.environ["COVEY_MODEL"] = str(model.tokenizer.parent)
    with TemporaryDirectory(prefix="covey-", ignore_cleanup_errors=True) as scratch:
        os.environ["COVEY_HOME"] = scratch  # the user's settings and recent files stay as they are
        with Driver(compile_aside) as driver:
            passed = [_passes(*each) for each in _checks(driver, Path(scratch), screenshot)]
    if all(passed):
        print(trn("The {count} check passed.", "All {count} checks passed.", len(passed)))
        return 0
    raise CoveyError(
        trn(
            "{failed} of {count} check failed.",
            "{failed} of {count} checks failed.",
            len(passed),
            failed=passed.count(False),
        )
    )


def _checks(
    driver: Driver, folder: Path, screenshot: Path | None
) -> Iterator[tuple[str, Callable[[], object]]]:
    yield tr("The window opens"), partial(checks.check_window, driver)
    yield tr("About and the manual open"), partial(checks.check_help, driver)
    for suffix in FORMATS:
        yield tr("Reads {format}", format=suffix), partial(check_format, suffix, folder)
    yield tr("Reads PDF and Word files"), partial(check_documents, folder)
    yield tr("Groups a matrix of similarities"), partial(check_similarities, folder)
    if find_model() or getattr(sys, "frozen", False):  # an installer must carry it
        yield tr("Reads texts by their meaning"), checks.check_meaning
    yield tr("Joins, computes, groups and pivots"), results.check_steps
    for sample in (*SAMPLES, *JOBS):
        title = tr("Groups the sample {sample}", sample=sample.title)
        yield title, partial(checks.check_sample, driver, sample)
    for method in CATALOG.values():
        title = tr("Runs {method}", method=method.title)
        yield title, partial(checks.check_method, driver, method.name)
    yield tr("Draws a neighbour map"), partial(checks.check_neighbor_map, driver)
    runs: dict[str, Run] = {}
    for each in EXPORTS:
        title = tr("Writes {file}", file=f"{each.purpose.stem}{each.suffixes[0]}")
        yield title, partial(results.check_export, each, folder, runs)
    for name in ("view.png", "view.svg", "view.pdf"):
        yield tr("Writes {file}", file=name), partial(checks.check_figure, driver, folder / name)
    yield tr("Saves and reopens a project"), partial(checks.check_project, driver, folder)
    if screenshot:
        yield tr("Saves the screenshot"), partial(checks.save_screenshot, driver, screenshot)


def _passes(title: str, check: Callable[[], object]) -> bool:
    began = time.perf_counter()
    try:
        check()
    except Exception:
        print(f"FAILED  {title}\n{traceback.format_exc()}", flush=True)
        return False
    print(f"ok      {title} ({time.perf_counter() - began:.1f} s)", flush=True)
    return True
