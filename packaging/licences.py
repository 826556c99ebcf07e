"""The licences of whatever is bundled and is not a Python package, for the About dialog."""

import json
import re
import subprocess
import sys
import sysconfig
from importlib import metadata
from pathlib import Path
from typing import Any

from contents import Entry
from places import HERE, LICENCES

_NOTICES = HERE / "notices"
_NOT_BUNDLED = ("hf-xet", "polars-runtime-32")
_COMMON = Path("/usr/share/common-licenses")
_COPYLEFT = re.compile(r"readline|gdbm|libdb-|Qt6(Charts|Graphs|Lottie|Quick|Virtual|WaylandComp)")


def gather(binaries: list[Entry]) -> list[Entry]:
    for name, _, _ in binaries:
        if _COPYLEFT.search(name):
            sys.exit(f"{name} is under the GPL, and must be kept out of the installer.")
    texts = {"Python": _python(), "Qt": _qt(), "PyInstaller": _pyinstaller()}
    texts["Jieba"] = [_read(_NOTICES / "Jieba.txt")]  # rjieba's wheel has no licence file
    texts |= {"ONNX Runtime": _onnxruntime(), "Rust crates": _crates(), "Sentence model": _model()}
    if sys.platform == "linux":
        texts["System libraries"] = _debian([Path(source) for _, source, _ in binaries])
    LICENCES.mkdir(exist_ok=True)
    for title, parts in texts.items():
        (LICENCES / f"{title}.txt").write_text(f"\n\n{'=' * 72}\n\n".join(parts), encoding="utf-8")
    return [(f"covey_resources/licences/{x.name}", str(x), "DATA") for x in LICENCES.iterdir()]


def _read(file: Path) -> str:
    return file.read_text(encoding="utf-8", errors="replace")


def _python() -> list[str]:
    folder = sys.base_prefix if sys.platform == "win32" else sysconfig.get_path("stdlib")
    return [
        f"Python {sys.version.split()[0]}",
        _read(Path(folder, "LICENSE.txt")),
        "Python comes with OpenSSL, © The OpenSSL Project Authors, under this licence.",
        _read(_NOTICES / "Apache-2.0.txt"),
    ]


def _qt() -> list[str]:
    notice = _read(_NOTICES / "Qt.txt").format(version=metadata.version("pyside6-essentials"))
    return [notice, *(_read(_NOTICES / f"{name}.txt") for name in ("LGPL-3", "GPL-3", "ICU"))]


def _onnxruntime() -> list[str]:
    """Its wheel keeps these beside the code, where the About dialog does not look."""
    folder = Path(str(metadata.distribution("onnxruntime").locate_file("onnxruntime")))
    return [_read(folder / name) for name in ("LICENSE", "ThirdPartyNotices.txt")]


def _model() -> list[str]:
    return [_read(_NOTICES / "Model.txt"), _read(_NOTICES / "Apache-2.0.txt")]


def _crates() -> list[str]:
    """What is compiled into the Rust wheels, from the bill of materials in each (PEP 770)."""
    lists = []
    for library in sorted(metadata.distributions(), key=lambda each: each.name):
        bills = [file for file in library.files or () if file.match("*.dist-info/sboms/*.json")]
        parts = [each for x in bills for each in _parts_in(x.read_text("utf-8"))]
        crates = [_crate(each) for each in parts if each.get("purl", "").startswith("pkg:cargo")]
        if crates and library.name not in _NOT_BUNDLED:
            lists.append("\n".join([f"{library.name} {library.version}", "", *crates]))
    return [_read(_NOTICES / "Rust.txt"), *lists, _read(_NOTICES / "Apache-2.0.txt")]


def _parts_in(bill: str) -> list[dict[str, Any]]:
    return json.loads(bill).get("components", [])


def _crate(part: dict[str, Any]) -> str:
    terms = [x.get("expression") or x["license"].get("id", "") for x in part.get("licenses", ())]
    owner = f", by {part['author']}" if part.get("author") else ""
    return f"{part['name']} {part['version']}{owner}: {' AND '.join(terms) or 'as its wheel'}"


def _pyinstaller() -> list[str]:
    files = metadata.files("pyinstaller") or ()
    return [
        "Covey is started by PyInstaller's bootloader, which may be distributed with any program "
        "under the Bootloader Exception below.",
        *(file.read_text("utf-8") for file in files if file.name == "COPYING.txt"),
    ]


def _debian(sources: list[Path]) -> list[str]:
    """The copyright file of each Debian package that a library was taken from."""
    inside = (Path(sys.prefix), Path(sysconfig.get_path("stdlib")))
    borrowed = {
        each.resolve()
        for each in sources
        if each.is_absolute()
        and not any(map(each.is_relative_to, inside))
        and not each.name.startswith("libpython")
    }
    # dpkg may know a library under /lib or under /usr/lib.
    query = ["dpkg-query", "--search", *(f"*/{each.parent.name}/{each.name}" for each in borrowed)]
    owners = subprocess.check_output(query, text=True).splitlines()
    packages = sorted({line.partition(":")[0] for line in owners})
    listing = subprocess.check_output(["dpkg-query", "--show", *packages], text=True)
    texts = [f"{name}\n\n{_read(Path('/usr/share/doc', name, 'copyright'))}" for name in packages]
    cited = set(re.findall(rf"{_COMMON}/([\w.-]*\w)", "".join(texts)))
    return [
        _read(_NOTICES / "System.txt") + "\n" + listing,
        *texts,
        *(f"{each}\n\n{_read(each)}" for each in sorted(_COMMON.iterdir()) if each.name in cited),
    ]
