"""A Debian package and a portable archive."""

import os
import platform
import shutil
import subprocess
from pathlib import Path

import icons
from covey import __version__
from covey_resources import ICON
from places import DIST, FROZEN, HERE, PROJECT, WORK

_FILES = HERE / "linux"
# Not everything: stripping damages the libraries that NumPy and SciPy bring.
_WORTH_STRIPPING = ("libpython*", "llvmlite/binding/*.so", "_polars_runtime_*/*.so")


def package(quick: bool) -> list[Path]:
    symbols = (file for pattern in _WORTH_STRIPPING for file in FROZEN.glob(f"_internal/{pattern}"))
    subprocess.run(["strip", *symbols], check=True)
    return [_deb(quick), _archive(quick)]


def _deb(quick: bool) -> Path:
    root = WORK / "deb"
    shutil.copytree(FROZEN, root / "usr/lib/covey", symlinks=True, copy_function=os.link)
    shared = {
        "applications/covey.desktop": _FILES / "covey.desktop",
        "mime/packages/covey.xml": _FILES / "covey.xml",
        "doc/covey/copyright": PROJECT / "LICENSE",
        "icons/hicolor/scalable/apps/covey.svg": ICON,
        **{f"icons/hicolor/{n}x{n}/apps/covey.png": icons.picture(n) for n in icons.LINUX_SIZES},
    }
    for name, source in shared.items():
        shutil.copyfile(source, _with_folder(root / "usr/share" / name))
    with (root / "usr/share/doc/covey/copyright").open("a", encoding="utf-8") as text:
        text.write("\nHelp > About Covey shows the licences of the bundled libraries.\n")
    # Relative, so that it also works where the package is merely unpacked.
    _with_folder(root / "usr/bin/covey").symlink_to("../lib/covey/covey")

    architecture = subprocess.check_output(["dpkg", "--print-architecture"], text=True).strip()
    control = (_FILES / "control").read_text(encoding="utf-8")
    _with_folder(root / "DEBIAN/control").write_text(
        control.format(
            version=__version__,
            architecture=architecture,
            glibc=platform.libc_ver()[1],
            kilobytes=sum(each.lstat().st_size for each in root.rglob("*")) // 1024,
        ),
        encoding="utf-8",
    )
    subprocess.run(["chmod", "-R", "u+w,go=rX", root], check=True)
    deb = DIST / f"covey_{__version__}_{architecture}.deb"
    compression = ("-Zzstd", "-z1") if quick else ("-Zxz", "-z6")
    build = ["dpkg-deb", "--root-owner-group", *compression, "--build", root, deb]
    subprocess.run(build, check=True, stdout=subprocess.DEVNULL)
    return deb


def _archive(quick: bool) -> Path:
    archive = DIST / f"covey-{__version__}-linux-{platform.machine()}.tar.xz"
    options = ("--owner=0", "--group=0", "--numeric-owner", f"-Ixz -T0 -{0 if quick else 6}")
    subprocess.run(["tar", "-cf", archive, *options, "-C", FROZEN.parent, FROZEN.name], check=True)
    return archive


def _with_folder(path: Path) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    return path
