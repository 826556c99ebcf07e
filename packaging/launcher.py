"""Where the installed program starts."""

import os
import sys

from covey_desktop.main import main
from processor import choose_fast_code


class _BeforeNumba:
    """An import hook. Asking about the processor loads LLVM, which the window must not wait for."""

    def find_spec(self, name: str, *rest: object) -> None:
        if name == "numba":
            choose_fast_code()


def _free_children_from_the_bundle() -> None:
    """A browser or spreadsheet that Covey starts must load the system's libraries, not ours."""
    os.environ["PYINSTALLER_RESET_ENVIRONMENT"] = "1"
    if sys.platform == "linux":
        os.environ.pop("LD_LIBRARY_PATH", None)
        if original := os.environ.pop("LD_LIBRARY_PATH_ORIG", None):
            os.environ["LD_LIBRARY_PATH"] = original


sys.meta_path.insert(0, _BeforeNumba())  # type: ignore[arg-type]
_free_children_from_the_bundle()
sys.exit(main())
