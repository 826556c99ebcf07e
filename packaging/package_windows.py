"""An NSIS installer, signed if a signing service is set up."""

import os
import re
import shutil
import subprocess
from pathlib import Path

from PyInstaller.utils.win32 import versioninfo

from covey import __version__
from places import DIST, FROZEN, HERE, PROJECT

_TIMESTAMPS = os.environ.get("COVEY_SIGN_TIMESTAMPS") or "http://timestamp.digicert.com"
_US_ENGLISH, _UNICODE = 0x409, 1200


def file_details() -> versioninfo.VSVersionInfo:
    """What Explorer and the task bar call the programs."""
    numbers = (*map(int, re.findall(r"\d+", __version__)[:3]), 0)
    details = {"FileDescription": "Covey", "ProductName": "Covey", "ProductVersion": __version__}
    strings = [versioninfo.StringStruct(*each) for each in details.items()]
    table = versioninfo.StringTable(f"{_US_ENGLISH:04X}{_UNICODE:04X}", strings)
    language = versioninfo.VarStruct("Translation", [_US_ENGLISH, _UNICODE])
    return versioninfo.VSVersionInfo(
        versioninfo.FixedFileInfo(filevers=numbers, prodvers=numbers),
        [versioninfo.StringFileInfo([table]), versioninfo.VarFileInfo([language])],
    )


def package(quick: bool) -> list[Path]:
    _sign(*FROZEN.glob("*.exe"))
    installer = DIST / f"covey-{__version__}-setup.exe"
    defines = [f"-DPROJECT={PROJECT}", f"-DOUTPUT={installer}", f"-DVERSION={__version__}"]
    script = HERE / "windows" / "covey.nsi"
    makensis = _tool("makensis", "NSIS/makensis.exe")
    subprocess.run(
        [makensis, "-INPUTCHARSET", "UTF8", "-V2", *defines, *["-DQUICK"] * quick, script],
        check=True,
    )
    _sign(installer)
    return [installer]


def _sign(*files: Path) -> None:
    """The key stays with the service. signtool reaches it through the service's own library."""
    if library := os.environ.get("COVEY_SIGN_LIBRARY"):
        key = ("/dlib", library, "/dmdf", os.environ["COVEY_SIGN_METADATA"])
    elif thumbprint := os.environ.get("COVEY_SIGN_THUMBPRINT"):
        key = ("/sha1", thumbprint)
    else:
        return
    signtool = _tool("signtool", "Windows Kits/10/bin/*/x64/signtool.exe")
    digests = ("/fd", "sha256", "/tr", _TIMESTAMPS, "/td", "sha256")
    subprocess.run([signtool, "sign", *key, *digests, *files], check=True)


def _tool(name: str, usual_place: str) -> str:
    installed = sorted(Path(os.environ["PROGRAMFILES(X86)"]).glob(usual_place))
    if found := shutil.which(name) or (installed and str(installed[-1])):
        return found
    raise SystemExit(f"{name} is not installed.")
