"""The sentence model's files: where they are, and fetching them.

`fetch_model` is the only code in Covey that uses the network.
"""

import hashlib
import os
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from covey.core.errors import CoveyError
from covey.core.files import atomic_write, explained
from covey.core.folders import home_folder
from covey.core.messages import tr
from covey.core.monitor import Monitor
from covey_resources import FOLDER

NAME = "paraphrase-multilingual-MiniLM-L12-v2"
ADDRESS = f"https://huggingface.co/sentence-transformers/{NAME}/resolve/main/"
BUNDLED = FOLDER / "model"
"""Where an installer carries it."""


class Download(NamedTuple):
    path: str
    size: int
    sha256: str


DOWNLOADS = (
    Download(
        "tokenizer.json",
        9_081_518,
        "2c3387be76557bd40970cec13153b3bbf80407865484b209e655e5e4729076b8",
    ),
    Download(
        "onnx/model_qint8_avx512_vnni.onnx",
        118_412_398,
        "783fea82d71a58179b830a4dbd2d58447e640609e98eedf9ffa12622d375a672",
    ),
)

# The first runs on any processor, despite its name, and is the quickest.
_BUILDS = ("model_qint8_avx512_vnni.onnx", "model_quint8_avx2.onnx", "model.onnx")
_CHOICE = "model-folder.txt"
_PATIENCE = 30  # seconds
_CHUNK = 1 << 18


class ModelFiles(NamedTuple):
    tokenizer: Path
    network: Path


def find_model() -> ModelFiles | None:
    """`COVEY_MODEL` alone, if it is set; else the chosen, the fetched or the bundled one."""
    if named := os.environ.get("COVEY_MODEL"):
        return files_in(Path(named))
    choice, folders = home_folder() / _CHOICE, [home_folder() / "model", BUNDLED]
    if choice.is_file():
        folders.insert(0, Path(os.fsdecode(choice.read_bytes())))
    return next(filter(None, map(files_in, folders)), None)


def files_in(folder: Path) -> ModelFiles | None:
    builds = (each / name for name in _BUILDS for each in (folder / "onnx", folder))
    network, tokenizer = next(filter(Path.is_file, builds), None), folder / DOWNLOADS[0].path
    return ModelFiles(tokenizer, network) if network and tokenizer.is_file() else None


def choose_model(folder: Path) -> None:
    """Use a copy of the model's repository from now on, once it has been seen to work."""
    from covey.inputs.text.meaning import Encoder

    if (files := files_in(folder)) is None:
        raise CoveyError(
            tr(
                "{folder} does not hold the sentence model. It needs {first} and {second} "
                "from {name}.",
                folder=folder.name,
                first=DOWNLOADS[0].path,
                second=DOWNLOADS[1].path,
                name=NAME,
            )
        )
    Encoder(files)
    with explained(_CHOICE):
        home_folder().mkdir(parents=True, exist_ok=True)
    with atomic_write(home_folder() / _CHOICE) as scratch:
        scratch.write_bytes(os.fsencode(folder.resolve()))


def fetch_model(monitor: Monitor, folder: Path | None = None) -> Path:
    """Into Covey's own folder, unless another is given. Files that are there and whole are kept."""
    own, folder = folder is None, folder or home_folder() / "model"
    done, total = 0, sum(each.size for each in DOWNLOADS)
    monitor.stage(tr("Fetching the sentence model"))
    for each in DOWNLOADS:
        path = folder / each.path
        if not (path.is_file() and _checksum(path) == each.sha256):
            with explained(path.name):
                path.parent.mkdir(parents=True, exist_ok=True)
            _fetch(each, path, monitor.part(done / total, (done + each.size) / total))
        done += each.size
    if own:
        (home_folder() / _CHOICE).unlink(missing_ok=True)
    return folder


def _fetch(download: Download, path: Path, monitor: Monitor) -> None:
    with atomic_write(path) as scratch:
        with scratch.open("wb") as file:
            for chunk in _chunks(ADDRESS + download.path):
                file.write(chunk)
                monitor.progress(file.tell(), download.size)
                if file.tell() > download.size:
                    break
        if _checksum(scratch) != download.sha256:
            raise CoveyError(
                tr(
                    "What came from huggingface.co is not the sentence model that Covey expects, "
                    "so it was thrown away. Try again later."
                )
            )


def _chunks(address: str) -> Iterator[bytes]:
    from http.client import HTTPException
    from urllib.request import urlopen

    try:
        with urlopen(address, timeout=_PATIENCE) as response:
            while chunk := response.read(_CHUNK):
                yield chunk
    except (OSError, HTTPException) as error:
        raise CoveyError(
            tr(
                "The sentence model could not be fetched from huggingface.co ({cause}). Texts "
                "are grouped by their words until it is.",
                cause=getattr(error, "reason", error),
            )
        ) from None


def _checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
