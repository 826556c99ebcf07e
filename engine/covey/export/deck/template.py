"""The presentation that slides are added to: the user's template, or a plain one."""

import zipfile
from io import BytesIO
from pathlib import Path
from typing import Any
from zlib import error as ZlibError

from pptx import Presentation
from pptx.enum.shapes import PP_PLACEHOLDER as Kind
from pptx.oxml.ns import qn
from pptx.util import Pt

from covey.core.errors import CoveyError
from covey.core.messages import tr

TITLES = (Kind.TITLE, Kind.CENTER_TITLE)
FOOTERS = (Kind.DATE, Kind.FOOTER, Kind.SLIDE_NUMBER)

_MOST_BYTES = 500_000_000
_TYPES = "[Content_Types].xml"
_PLAIN_LAYOUTS = ("title", "obj", "titleOnly")


def presentation_from(template: Path | None) -> Any:
    """With the template's masters and none of its slides."""
    if template is None:
        return _plain()
    try:
        deck: Any = Presentation(_as_presentation(template))
        layouts = _titled_layouts(deck)
    except OSError as error:
        raise CoveyError(
            tr(
                "The template {file} could not be read: {cause}.",
                file=template.name,
                cause=error.strerror,
            )
        ) from error
    except (
        zipfile.BadZipFile,
        ZlibError,
        KeyError,
        ValueError,
        SyntaxError,
        AttributeError,
        IndexError,
        RuntimeError,
    ) as error:
        raise CoveyError(
            tr(
                "{file} is not a PowerPoint template. Choose a .pptx or a .potx.",
                file=template.name,
            )
        ) from error
    if not layouts:
        raise CoveyError(tr("{file} has no slide layout with a title.", file=template.name))
    for slide in list(deck.slides._sldIdLst):
        deck.part.drop_rel(slide.rId)
        deck.slides._sldIdLst.remove(slide)
    for stale in deck.element.xpath("p:custShowLst | p:extLst/*[*[local-name()='sectionLst']]"):
        stale.getparent().remove(stale)
    _forget_past(deck)
    return deck


def placeholders(layout: Any, *kinds: Kind) -> list[Any]:
    return [each for each in layout.placeholders if each.placeholder_format.type in kinds]


def cover_layout(deck: Any) -> Any:
    return max(
        _titled_layouts(deck),
        key=lambda each: len(placeholders(each, Kind.CENTER_TITLE, Kind.SUBTITLE)),
    )


def content_layout(deck: Any) -> Any:
    """The one with a title at the top and least else."""

    def clutter(layout: Any) -> tuple[bool, int, int]:
        title = placeholders(layout, *TITLES)[0]
        low = (title.top or 0) + (title.height or 0) > deck.slide_height / 3
        others = len(layout.placeholders) - len(placeholders(layout, *FOOTERS))
        return low, others, layout.element.get("type") != "titleOnly"

    return min(_titled_layouts(deck), key=clutter)


def _titled_layouts(deck: Any) -> list[Any]:
    layouts = (each for master in deck.slide_masters for each in master.slide_layouts)
    return [each for each in layouts if placeholders(each, *TITLES)]


def _forget_past(deck: Any) -> None:
    """Its properties and its thumbnail tell of its earlier slides and authors."""
    ends = ("/core-properties", "/extended-properties", "/thumbnail", "/printerSettings")
    for owner in (deck.part, deck.part.package):
        for key, relation in list(owner._rels.items()):
            if relation.reltype.endswith(ends):
                owner.drop_rel(key)


def _as_presentation(path: Path) -> BytesIO:
    """A .potx differs from a .pptx only in its declared type."""
    copy = BytesIO()
    with zipfile.ZipFile(path) as source, zipfile.ZipFile(copy, "w") as target:
        if sum(each.file_size for each in source.infolist()) > _MOST_BYTES:
            raise OSError(0, tr("it unpacks to more than 500 MB"))
        for name in dict.fromkeys(source.namelist()):
            part = source.read(name)
            if name == _TYPES:
                part = part.replace(b"template.main+xml", b"presentation.main+xml")
                if b"macroEnabled.main" in part:
                    raise ValueError(name)
            target.writestr(name, part)
    return copy


def _plain() -> Any:
    """python-pptx's own, made wide, with titles set to the left."""
    deck: Any = Presentation()
    deck.slide_width, deck.slide_height = Pt(960), Pt(540)
    deck.element.sldSz.attrib.pop("type", None)
    for layout in list(deck.slide_layouts):
        if layout.element.get("type") not in _PLAIN_LAYOUTS:
            deck.slide_layouts.remove(layout)
    _forget_past(deck)
    boxes = {
        Kind.TITLE: (48, 24, 864, 68),
        Kind.BODY: (48, 104, 864, 392),
        Kind.DATE: (48, 504, 160, 22),
        Kind.FOOTER: (240, 504, 480, 22),
        Kind.SLIDE_NUMBER: (812, 504, 100, 22),
        Kind.CENTER_TITLE: (72, 140, 816, 140),
        Kind.SUBTITLE: (72, 308, 816, 70),
    }
    master, cover = deck.slide_master, cover_layout(deck)
    for each in (*master.placeholders, *placeholders(cover, Kind.CENTER_TITLE, Kind.SUBTITLE)):
        each.left, each.top, each.width, each.height = map(Pt, boxes[each.placeholder_format.type])
        each.text_frame.margin_left = each.text_frame.margin_right = 0
    (style,) = master.element.xpath("p:txStyles/p:titleStyle/a:lvl1pPr")
    style.set("algn", "l")
    style.find(qn("a:defRPr")).attrib.update({"sz": "2800", "b": "1"})
    placeholders(cover, Kind.CENTER_TITLE)[0].element.xpath(".//a:bodyPr")[0].set("anchor", "b")
    for level in placeholders(cover, Kind.SUBTITLE)[0].element.xpath(".//a:lvl1pPr"):
        level.set("algn", "l")
        level.find(qn("a:defRPr")).set("sz", "2000")
    return deck
