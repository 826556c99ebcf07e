"""Where the build keeps things."""

import os
import sys
from pathlib import Path

import platformdirs

HERE = Path(__file__).parent
PROJECT = HERE.parent
DIST = PROJECT / "dist"
WORK = PROJECT / "build" / sys.platform
"""Emptied by each build."""

KEPT = Path(os.environ.get("COVEY_BUILD_CACHE") or platformdirs.user_cache_path("covey-build"))
"""Kept between builds, so that only what has changed is compiled or fetched again."""
MODEL = KEPT / "model"
ICONS = WORK / "icons"
KERNELS = WORK / "kernels"
SIGNATURES = WORK / "signatures"
LICENCES = WORK / "licences"
FROZEN = WORK / "frozen" / "covey"
