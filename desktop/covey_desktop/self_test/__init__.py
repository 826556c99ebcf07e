"""`covey self-test`: whether this copy of Covey works on this computer."""

import os
import time
import traceback
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from covey.algorithms.catalog import CATALOG
from covey.core.errors import CoveyError
from covey.core.files import require_writable
from covey_desktop.self_test import checks
from covey_desktop.self_test.driver import Driver
from covey_desktop.self_test.formats import FORMATS, check_format
from covey_resources import SAMPLES


def self_test(screenshot: Path | None, compile_aside: bool = True) -> int:
    """Print a line for each check, and give the exit status."""
    if screenshot:
        require_writable(screenshot)
    with TemporaryDirectory(prefix="covey-", ignore_cleanup_errors=True) as scratch:
        os.environ["COVEY_HOME"] = scratch  # the user's settings and recent files stay as they are
        with Driver(compile_aside) as driver:
            passed = [_passes(*each) for each in _checks(driver, Path(scratch), screenshot)]
    if all(passed):
        print(f"All {len(passed)} checks passed.")
        return 0
    raise CoveyError(f"{passed.count(False)} of {len(passed)} checks failed.")


def _checks(
    driver: Driver, folder: Path, screenshot: Path | None
) -> Iterator[tuple[str, Callable[[], object]]]:
    yield "The window opens", partial(checks.check_window, driver)
    yield "About and the manual open", partial(checks.check_help, driver)
    for suffix in FORMATS:
        yield f"Reads {suffix}", partial(check_format, suffix, folder)
    for sample in SAMPLES:
        yield f"Groups the sample {sample.title}", partial(checks.check_sample, driver, sample)
    for method in CATALOG.values():
        yield f"Runs {method.title}", partial(checks.check_method, driver, method.name)
    yield "Draws a neighbour map", partial(checks.check_neighbor_map, driver)
    for name in checks.EXPORTS:
        yield f"Writes {name}", partial(checks.check_export, driver, folder / name)
    yield "Saves and reopens a project", partial(checks.check_project, driver, folder)
    if screenshot:
        yield "Saves the screenshot", partial(checks.save_screenshot, driver, screenshot)


def _passes(title: str, check: Callable[[], object]) -> bool:
    began = time.perf_counter()
    try:
        check()
    except Exception:
        print(f"FAILED  {title}\n{traceback.format_exc()}", flush=True)
        return False
    print(f"ok      {title} ({time.perf_counter() - began:.1f} s)", flush=True)
    return True
