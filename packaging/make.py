"""The steps from an installed wheel to an installer. `packaging/build` runs this."""

import argparse
import importlib
import shutil
import subprocess
import sys

import icons
from covey.core.monitor import Monitor
from covey.inputs.text.model import fetch_model
from places import DIST, FROZEN, HERE, MODEL, WORK

_SYSTEMS = {"linux": "package_linux", "win32": "package_windows", "darwin": "package_macos"}


def main() -> None:
    parser = argparse.ArgumentParser(description="Build the installers for this system.")
    parser.add_argument("--quick", action="store_true", help="compress lightly")
    parser.add_argument("--only-freeze", action="store_true", help="stop before packaging")
    parser.add_argument("--signatures", default="", help="as noted by a build of these sources")
    options = parser.parse_args()
    shutil.rmtree(WORK, ignore_errors=True)
    WORK.mkdir(parents=True)
    icons.draw_all()
    print("Fetching the sentence model", flush=True)
    fetch_model(Monitor(), MODEL)
    _python("Compiling the kernels", HERE / "rehearsal.py", options.signatures)
    folders = ("--workpath", WORK / "pyinstaller", "--distpath", FROZEN.parent)
    _python("Freezing", "-m", "PyInstaller", "--log-level", "WARN", *folders, HERE / "covey.spec")
    if not options.only_freeze:
        print("Packaging", flush=True)
        DIST.mkdir(exist_ok=True)
        for file in importlib.import_module(_SYSTEMS[sys.platform]).package(options.quick):
            print(f"{file} ({file.stat().st_size / 1e6:.0f} MB)")


def _python(step: str, *arguments: object) -> None:
    print(step, flush=True)
    if subprocess.run([sys.executable, *map(str, arguments)]).returncode:
        sys.exit(f"{step} failed.")


if __name__ == "__main__":
    main()
