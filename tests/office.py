"""Reading back what Covey hands on, as other programs do."""

import re
import shutil
import subprocess
import zipfile
from html import unescape
from io import BytesIO

import pypdf
import pytest


def converted(path, suffix):
    """The file as LibreOffice saves it, with every formula worked out; skips without it."""
    if not (program := shutil.which("soffice")):
        pytest.skip("needs LibreOffice, which is absent")
    folder = path.parent / "converted"
    profile = f"-env:UserInstallation={(path.parent / 'profile').as_uri()}"
    words = [program, profile, "--headless", "--convert-to", suffix, "--outdir", folder, path]
    subprocess.run(words, check=True, capture_output=True, timeout=240)
    return folder / f"{path.stem}.{suffix}"


def everything_in(path):
    """All its text, whether a reader sees it or not."""
    if path.suffix == ".pdf":
        pages = (page.extract_text() for page in pypdf.PdfReader(path).pages)
        return " ".join(" ".join(pages).split())
    if path.suffix == ".html":
        return unescape(re.sub(r"base64,[\w+/=]+", "", path.read_text(encoding="utf-8")))
    return " ".join(unescape(part.decode()) for _, part in xml_parts(path.read_bytes()))


def xml_parts(archive):
    """Those of the workbooks inside it too."""
    with zipfile.ZipFile(BytesIO(archive)) as opened:
        for name in opened.namelist():
            if name.endswith(".xlsx"):
                yield from xml_parts(opened.read(name))
            elif name.endswith(".xml"):
                yield name, opened.read(name)
