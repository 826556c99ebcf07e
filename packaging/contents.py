"""What goes into the frozen folder, beyond or short of what PyInstaller finds for itself."""

import re
import sys
from pathlib import Path

from PyInstaller.depend.bindepend import resolve_library_path
from PyInstaller.utils.hooks import collect_data_files, collect_submodules, copy_metadata

from covey.core.language import languages
from places import KERNELS, MODEL

Entry = tuple[str, str, str]
"""PyInstaller's: where a file goes, where it comes from, and its kind."""

_PACKAGES = ("covey", "covey_desktop", "covey_resources")

UNWANTED_MODULES = [
    # Under the GPL, or linked to what is.
    *("readline", "_gdbm", "_dbm"),
    # It needs AVX2, and there is no room for it beside the compatible runtime.
    "_polars_runtime_32",
    # Unused.
    *("PyInstaller", "setuptools", "pkg_resources", "tkinter", "curses", "sqlite3"),
    *("onnxruntime.tools", "onnxruntime.transformers", "onnxruntime.quantization"),
    *("huggingface_hub", "hf_xet", "httpx2", "httpcore2", "fsspec"),
    *("PySide6.QtNetwork", "PySide6.QtDBus", "PySide6.QtTest", "PySide6.QtUiTools"),
    *("numba.np.ufunc.omppool", "numba.np.ufunc.tbbpool", "pyqtgraph.opengl", "PIL._avif"),
]

_UNWANTED_FILES = re.compile(
    r"reportlab/fonts/.*DarkGarden"  # a font under the GPL
    r"|direct_url\.json|uv_(cache|build)\.json"  # they describe the computer that built it
    r"|PySide6/.*(translations/|opengl32sw)|onnxruntime/capi/libonnxruntime\.(so|\d)"
    r"|\.(c|h|cpp|lib|pxd|pyi|pyx|tp)$"
    # Linux and Windows have their own. macOS has no libgcc_s.dylib, and SciPy needs it.
    r"|^((libstdc\+\+|libgcc_s)\.so|ucrtbase|api-ms-win)",
    re.IGNORECASE,
)

_LOCALE_FILE = re.compile(r"(?:translations/qtbase_|babel/locale-data/)([a-z]+)\w*\.(?:qm|dat)$")

# PyInstaller leaves these to the system, but Qt cannot load without them and a server has none.
_QT_LIBRARIES = (
    "libEGL.so.1", "libGL.so.1", "libGLX.so.0", "libGLdispatch.so.0", "libxcb.so.1",
)  # fmt: skip


def modules() -> list[str]:
    """Covey loads its methods by name, which PyInstaller cannot follow."""
    return [module for package in _PACKAGES for module in collect_submodules(package)]


def data_files() -> list[tuple[str, str]]:
    return [
        *(file for package in _PACKAGES for file in collect_data_files(package)),
        *copy_metadata("covey", recursive=True),  # with each library's licence
        *copy_metadata("polars-runtime-compat"),
        (str(KERNELS), "covey/kernels/compiled"),
        (str(MODEL), "covey_resources/model"),
    ]


def libraries() -> list[tuple[str, str]]:
    names = _QT_LIBRARIES if sys.platform == "linux" else ()
    return [(resolve_library_path(name), ".") for name in names]


def wanted(entries: list[Entry]) -> list[Entry]:
    return [each for each in entries if _is_wanted(Path(each[0]).as_posix())]


def _is_wanted(name: str) -> bool:
    """Of Qt's translations and Babel's locales, only those of Covey's own languages are kept."""
    if found := _LOCALE_FILE.search(name):
        return found[1] in {"root", *(each.partition("_")[0] for each in languages())}
    return not _UNWANTED_FILES.search(name)
