"""Where Covey keeps what it remembers between launches."""

import os
from pathlib import Path

import platformdirs


def home_folder() -> Path:
    return Path(os.environ.get("COVEY_HOME") or platformdirs.user_data_path("Covey", False))
