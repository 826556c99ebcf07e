"""Carrying the East Asian letters of a deck in the deck, since its reader may have no such font."""

import struct
from collections import defaultdict
from io import BytesIO
from typing import Any

from pptx.opc.constants import RELATIONSHIP_TYPE
from pptx.opc.package import Part
from pptx.oxml import parse_xml
from pptx.oxml.ns import nsdecls

from covey.export.report.fonts import EAST_ASIAN, fallback_for, is_wide, subset

_AFTER_THE_FONTS = "p:notesSz/following-sibling::*[not(self::p:smartTags)]"


def embed_fonts(deck: Any) -> None:
    letters: dict[str, set[str]] = defaultdict(set)
    for slide in deck.slides:
        for run in slide.element.xpath(".//a:r"):
            wide = [each for each in run.text if is_wide(each)]
            if fonts := {fallback_for(each) or "" for each in wide} & EAST_ASIAN.keys():
                font = min(fonts)  # the Korean font has kana and Chinese letters too
                letters[font].update(run.text)
                face = f'<a:ea {nsdecls("a")} typeface="{EAST_ASIAN[font]}"/>'
                run.get_or_add_rPr().append(parse_xml(face))
    for font, own in letters.items():
        if not deck.element.xpath(f"p:embeddedFontLst//p:font[@typeface='{EAST_ASIAN[font]}']"):
            _embed(deck, EAST_ASIAN[font], subset(font, own))


def _embed(deck: Any, family: str, font: bytes) -> None:
    package, root = deck.part.package, deck.element
    name = package.next_partname("/ppt/fonts/font%d.fntdata")
    part = Part(name, "application/x-fontdata", package, _embedded_open_type(family, font))
    key = deck.part.relate_to(part, RELATIONSHIP_TYPE.FONT)
    if not root.xpath("p:embeddedFontLst"):
        later = root.xpath(_AFTER_THE_FONTS)
        place = root.index(later[0]) if later else len(root)
        root.insert(place, parse_xml(f"<p:embeddedFontLst {nsdecls('p')}/>"))
    entry = f'<p:font typeface="{family}"/><p:regular r:id="{key}"/>'
    root.xpath("p:embeddedFontLst")[0].append(
        parse_xml(f"<p:embeddedFont {nsdecls('p', 'r')}>{entry}</p:embeddedFont>")
    )
    root.attrib.update({"embedTrueTypeFonts": "1", "saveSubsetFonts": "1"})


def _embedded_open_type(family: str, font: bytes) -> bytes:
    """The font behind an uncompressed EOT header of version 2.2: w3.org/Submission/EOT."""
    from fontTools.ttLib import TTFont

    tables = TTFont(BytesIO(font))
    metrics = tables.reader["OS/2"]
    panose, ranges = metrics[32:42], struct.unpack(">4L", metrics[42:58])
    pages, checksum = struct.unpack(">2L", metrics[78:86]), tables["head"].checkSumAdjustment
    header = struct.pack("<2L10s2BL2H", 0x00020002, 0, panose, 1, 0, 400, 0, 0x504C)
    header += struct.pack("<7L16x", *ranges, *pages, checksum)
    for text in (family, "Regular", tables["name"].getDebugName(5) or "", family, ""):
        spelled = text.encode("utf-16-le")
        header += struct.pack("<2xH", len(spelled)) + spelled
    header += struct.pack("<2L2H2L", 0x50475342, 1252, 0, 0, 0, 0)
    return struct.pack("<2L", 8 + len(header) + len(font), len(font)) + header + font
