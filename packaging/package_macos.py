"""An application in a disk image.

It is signed if `COVEY_SIGN_IDENTITY` is set, and notarised if `COVEY_NOTARY_PROFILE` names
credentials kept by `notarytool store-credentials`.
"""

import os
import platform
import subprocess
from pathlib import Path

from covey import __version__
from covey.core.files import PROJECT_SUFFIX
from covey.inputs.opening import OPEN_SUFFIXES
from places import DIST, FROZEN, WORK

APP = FROZEN.with_name("Covey.app")
IDENTIFIER = "org.covey.Covey"
_PROJECT_TYPE = f"{IDENTIFIER}.project"


def information() -> dict[str, object]:
    """For Info.plist. Finder opens projects in Covey, and offers it for data files."""
    return {
        "CFBundleShortVersionString": __version__,
        "CFBundleVersion": __version__,
        "LSApplicationCategoryType": "public.app-category.productivity",
        # SciPy's and onnxruntime's wheels are for macOS 14, and numba's for Apple silicon only.
        "LSMinimumSystemVersion": "14.0",
        "LSArchitecturePriority": ["arm64"],
        "NSPrincipalClass": "NSApplication",
        "NSRequiresAquaSystemAppearance": False,
        "CFBundleDocumentTypes": [
            {
                "CFBundleTypeName": "Covey project",
                "CFBundleTypeRole": "Editor",
                "LSHandlerRank": "Owner",
                "LSItemContentTypes": [_PROJECT_TYPE],
            },
            {
                "CFBundleTypeName": "Data file",
                "CFBundleTypeRole": "Viewer",
                "LSHandlerRank": "Alternate",
                "CFBundleTypeExtensions": [each.lstrip(".") for each in OPEN_SUFFIXES],
            },
        ],
        "UTExportedTypeDeclarations": [
            {
                "UTTypeIdentifier": _PROJECT_TYPE,
                "UTTypeDescription": "Covey project",
                "UTTypeConformsTo": ["public.data"],
                "UTTypeTagSpecification": {"public.filename-extension": [PROJECT_SUFFIX[1:]]},
            }
        ],
    }


def package(quick: bool) -> list[Path]:
    folder = WORK / "image"
    _run("ditto", APP, folder / APP.name)
    (folder / "Applications").symlink_to("/Applications")
    image = DIST / f"covey-{__version__}-macos-{platform.machine()}.dmg"
    layout = ("-volname", "Covey", "-srcfolder", folder, "-format", "ULFO" if quick else "ULMO")
    _run("hdiutil", "create", "-ov", "-fs", "HFS+", *layout, image)
    if identity := os.environ.get("COVEY_SIGN_IDENTITY"):
        _run("codesign", "--timestamp", "--sign", identity, image)
    if profile := os.environ.get("COVEY_NOTARY_PROFILE"):
        _run("xcrun", "notarytool", "submit", image, "--keychain-profile", profile, "--wait")
        _run("xcrun", "stapler", "staple", image)
    return [image]


def _run(*command: str | Path) -> None:
    subprocess.run(command, check=True)
