"""Compiled kernels on disk.

numba's own cache goes stale when a callee in another file changes, fails without a writable
folder and trusts damaged files. Here each kernel is one checksummed file, named by a hash of
everything that shaped it.
"""

import hashlib
import logging
import os
import re
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import numba
import platformdirs
from numba.core import serialize, sigutils
from numba.core.compiler import CompileResult

from covey.core.errors import CoveyError
from covey.core.files import atomic_write

_PACKAGE = Path(__file__).parent.parent
_BUNDLED = _PACKAGE / "kernels" / "compiled"
_PLUMBING = {
    *(_PACKAGE / "kernels" / f"{name}.py" for name in ("cache", "compiler", "threads")),
    *(file for file in (_PACKAGE / "core").glob("*.py") if file.stem != "clustering"),
    _PACKAGE / "spaces" / "space.py",
}
"""Kernels' files import these, but no kernel takes code or constants from them."""
_IMPORT = re.compile(r"^from (covey[\w.]*) import \(?\s*([\w, ]+)", re.MULTILINE)
_DIGEST_SIZE = hashlib.sha256().digest_size


def cache_folder() -> Path:
    chosen = os.environ.get("COVEY_CACHE_DIR") or os.environ.get("NUMBA_CACHE_DIR")
    return Path(chosen) if chosen else platformdirs.user_cache_path("Covey", False) / "kernels"


class KernelCache:
    """The part of numba's cache interface that a dispatcher uses."""

    cache_path = None

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function

    def holds(self, signature: Any, context: Any) -> bool:
        return self._read(signature, context.codegen()) is not None

    def load_overload(self, signature: Any, context: Any) -> Any:
        context.refresh()
        stored = self._read(signature, context.codegen())
        if stored is None:
            logging.getLogger("covey.compiling").info(self._function.__name__)
        return stored and CompileResult._rebuild(context, *serialize.loads(stored))

    def save_overload(self, signature: Any, result: Any) -> None:
        if result.library.has_dynamic_globals:  # addresses that hold in this process only
            return
        stored = serialize.dumps(result._reduce())
        with suppress(OSError, CoveyError):  # with nowhere to keep it, it is compiled next time
            cache_folder().mkdir(parents=True, exist_ok=True, mode=0o700)
            with atomic_write(
                cache_folder() / self.file_name(signature, result.codegen)
            ) as scratch:
                scratch.write_bytes(hashlib.sha256(stored).digest() + stored)

    def flush(self) -> None:
        """Nothing is ever stale."""

    def file_name(self, signature: Any, codegen: Any) -> str:
        function = self._function
        triple, *processor = codegen.magic_tuple()
        shaped_by = (
            function.__module__,
            _source_hash(Path(sys.modules[function.__module__].__file__ or "")),
            [str(each) for each in sigutils.normalize_signature(signature)[0]],
            triple.rstrip("0123456789."),  # on macOS it ends in the version of the running system
            processor,
            numba.__version__,
            numba.config.BOUNDSCHECK,
            sys.version_info[:2],
        )
        return f"{function.__name__}-{hashlib.sha256(repr(shaped_by).encode()).hexdigest()[:24]}"

    def _read(self, signature: Any, codegen: Any) -> bytes | None:
        for folder in (_BUNDLED, cache_folder()):
            with suppress(OSError):
                content = (folder / self.file_name(signature, codegen)).read_bytes()
                if hashlib.sha256(content[_DIGEST_SIZE:]).digest() == content[:_DIGEST_SIZE]:
                    return content[_DIGEST_SIZE:]
        return None


@cache
def _source_hash(file: Path) -> str:
    """A hash of the file and of every file that its kernels could take code or constants from."""
    reached, waiting = {file}, [file]
    while waiting:
        for imported in _imports(waiting.pop()) - reached:
            reached.add(imported)
            if "covey.kernels" in _source(imported):
                waiting.append(imported)
    return hashlib.sha256("".join(sorted(map(_source, reached))).encode()).hexdigest()


@cache
def _imports(file: Path) -> frozenset[Path]:
    found = set()
    for module, names in _IMPORT.findall(_source(file)):
        base = _PACKAGE.joinpath(*module.split(".")[1:])
        found |= {base.with_suffix(".py"), base / "__init__.py"}
        found |= {base / f"{name.split()[0]}.py" for name in names.split(",") if name.strip()}
    return frozenset(each for each in found - _PLUMBING if each.is_file())


@cache
def _source(file: Path) -> str:
    return file.read_text(encoding="utf-8")
