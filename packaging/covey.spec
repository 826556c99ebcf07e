"""For PyInstaller: one folder, frozen from the installed wheel."""

import os
import sys

sys.path.insert(0, SPECPATH)

import contents
import licences
from places import FROZEN, HERE, ICONS

analysis = Analysis(
    [str(HERE / "launcher.py")],
    binaries=contents.libraries(),
    datas=contents.data_files(),
    hiddenimports=contents.modules(),
    excludes=contents.UNWANTED_MODULES,
    hookspath=[str(HERE / "hooks")],
    # A kernel is found in the cache by the text of its source.
    module_collection_mode={"covey": "pyz+py"},
)
binaries = contents.wanted(analysis.binaries)
files = contents.wanted(analysis.datas) + licences.gather(binaries)
archive = PYZ(analysis.pure)


def program(name, **options):
    # UTF-8 mode lets names outside ASCII through wherever no locale is set.
    scripts = [*analysis.scripts, ("X utf8", None, "OPTION")]
    return EXE(archive, scripts, exclude_binaries=True, name=name, upx=False, **options)


if sys.platform == "win32":
    from package_windows import file_details

    look = {"icon": str(ICONS / "covey.ico"), "version": file_details()}
    programs = [program("covey", **look), program("covey-window", console=False, **look)]
elif sys.platform == "darwin":
    signing = {
        "codesign_identity": os.environ.get("COVEY_SIGN_IDENTITY") or None,
        "entitlements_file": str(HERE / "macos" / "entitlements.plist"),
    }
    programs = [program("covey", console=False, **signing)]
else:
    programs = [program("covey")]

folder = COLLECT(*programs, binaries, files, name=FROZEN.name, upx=False)

if sys.platform == "darwin":
    from package_macos import APP, IDENTIFIER, information

    BUNDLE(
        folder,
        name=APP.name,
        icon=str(ICONS / "covey.icns"),
        bundle_identifier=IDENTIFIER,
        info_plist=information(),
    )
