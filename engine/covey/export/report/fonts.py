"""The bundled fonts: which one has a letter, and the part of one that a document needs."""

from collections.abc import Iterable
from functools import cache
from io import BytesIO
from typing import Any
from unicodedata import east_asian_width

from covey_resources import FONTS

PLAIN, BOLD = "NotoSans", "NotoSans-Bold"
EAST_ASIAN = {"NotoSansSC": "Noto Sans SC", "NotoSansKR": "Noto Sans KR"}
"""Each file's name, and its family's."""

_FALLBACKS = ("DejaVuSans", *EAST_ASIAN)
_FIRST_EAST_ASIAN = 0x2E80


@cache
def face(name: str) -> Any:
    """The font, as reportlab sets it."""
    from reportlab.pdfbase.ttfonts import TTFont

    return TTFont(name, FONTS / f"{name}.ttf")


@cache
def fallback_for(letter: str) -> str | None:
    """The font for a letter that the usual one lacks."""
    if letter.isascii() or ord(letter) in face(PLAIN).face.charToGlyph:
        return None
    fonts = EAST_ASIAN if is_wide(letter) else _FALLBACKS
    return next((each for each in fonts if ord(letter) in face(each).face.charToGlyph), None)


def is_wide(letter: str) -> bool:
    return ord(letter) >= _FIRST_EAST_ASIAN and east_asian_width(letter) in "WF"


def subset(name: str, letters: Iterable[str], flavor: str | None = None) -> bytes:
    """A font with only these letters, as TrueType or as `woff`."""
    from fontTools.subset import Options, Subsetter, load_font

    options = Options(hinting=False, name_IDs=["*"], notdef_outline=True, recalc_bounds=False)
    options.drop_tables += ["GSUB", "GPOS", "GDEF", "BASE", "STAT", "FFTM", "MATH", "vhea", "vmtx"]
    with load_font(FONTS / f"{name}.ttf", options, dontLoadGlyphNames=True) as font:
        subsetter = Subsetter(options)
        subsetter.populate(unicodes=set(map(ord, letters)))
        subsetter.subset(font)
        font.flavor, saved = flavor, BytesIO()
        font.save(saved)
    return saved.getvalue()
