"""Where the build keeps things."""

import sys
from pathlib import Path

HERE = Path(__file__).parent
PROJECT = HERE.parent
DIST = PROJECT / "dist"
WORK = PROJECT / "build" / sys.platform
"""Emptied by each build."""

ICONS = WORK / "icons"
KERNELS = WORK / "kernels"
SIGNATURES = WORK / "signatures"
LICENCES = WORK / "licences"
FROZEN = WORK / "frozen" / "covey"
