"""How each kind of input that is not a table is prepared."""

from dataclasses import dataclass
from typing import Annotated, Literal

from covey.core.params import Param


@dataclass(frozen=True)
class TextOptions:
    """For text and items."""

    weighting: Annotated[
        Literal["tfidf", "counts", "presence"],
        Param(
            "Weighting",
            "TF-IDF plays down the words or items that nearly every row has.",
            captions={"tfidf": "TF-IDF", "counts": "Counts", "presence": "Present or not"},
        ),
    ] = "tfidf"
    min_rows: Annotated[
        int | None,
        Param(
            "Rarest kept",
            "Leaves out words or items found in fewer rows than this.",
            minimum=1,
            advanced=True,
        ),
    ] = None
    common_words: Annotated[
        bool,
        Param("Keep common words", "Counts words such as “the” and “and” too.", advanced=True),
    ] = False
    ignore_words: Annotated[
        str,
        Param("Ignore", "Words or items to leave out, with commas between them.", advanced=True),
    ] = ""


@dataclass(frozen=True)
class NetworkOptions:
    """For edges."""

    nodes_by: Annotated[
        Literal["cut", "rows"],
        Param(
            "Look for",
            "Communities are nodes that link to each other (a graph cut). Roles are nodes that "
            "link to the same others (like rows of the adjacency matrix).",
            captions={"cut": "Communities", "rows": "Roles"},
        ),
    ] = "cut"
    edge_weights: Annotated[
        bool, Param("Use edge weights", "Otherwise every link counts the same.", advanced=True)
    ] = True


@dataclass(frozen=True)
class ImageOptions:
    """For images."""

    pixels_by: Annotated[
        Literal["colors", "regions"],
        Param(
            "Look for",
            "Reduce the image to a few colours, or cut it into regions by colour and position.",
            captions={"colors": "Colours", "regions": "Regions"},
        ),
    ] = "colors"
    compactness: Annotated[
        float,
        Param(
            "Compactness",
            "How much position counts beside colour. Higher gives rounder regions.",
            above=0,
            maximum=100,
            only_if=("pixels_by", ("regions",)),
        ),
    ] = 1.0
