"""How each kind of input that is not a table is prepared."""

from dataclasses import dataclass
from typing import Annotated, Literal

from covey.core.messages import tr
from covey.core.params import Param

CompareBy = Literal["meaning", "letters", "words"]


@dataclass(frozen=True)
class TextOptions:
    """For text and items."""

    weighting: Annotated[
        Literal["tfidf", "counts", "presence"],
        Param(
            tr("Weighting"),
            tr("TF-IDF plays down the words or items that nearly every row has."),
            captions={
                "tfidf": tr("TF-IDF"),
                "counts": tr("Counts"),
                "presence": tr("Present or not"),
            },
        ),
    ] = "tfidf"
    min_rows: Annotated[
        int | None,
        Param(
            tr("Rarest kept"),
            tr("Leaves out words or items found in fewer rows than this."),
            minimum=1,
            advanced=True,
        ),
    ] = None
    common_words: Annotated[
        bool,
        Param(
            tr("Keep common words"), tr("Counts words such as “the” and “and” too."), advanced=True
        ),
    ] = False
    ignore_words: Annotated[
        str,
        Param(
            tr("Ignore"),
            tr("Words or items to leave out, with commas between them."),
            advanced=True,
        ),
    ] = ""
    compare_by: Annotated[
        CompareBy | None,
        Param(
            tr("Compare by"),
            tr(
                "For texts. Automatic uses meaning, unless they are long or the sentence model is "
                "missing."
            ),
            captions={
                "meaning": tr("Meaning, words and letters"),
                "letters": tr("Words and letters"),
                "words": tr("Whole words"),
            },
        ),
    ] = None


@dataclass(frozen=True)
class NetworkOptions:
    """For edges."""

    nodes_by: Annotated[
        Literal["cut", "rows"],
        Param(
            tr("Look for"),
            tr(
                "Communities are nodes that link to each other (a graph cut). Roles are nodes that "
                "link to the same others (like rows of the adjacency matrix)."
            ),
            captions={"cut": tr("Communities"), "rows": tr("Roles")},
        ),
    ] = "cut"
    edge_weights: Annotated[
        bool,
        Param(tr("Use edge weights"), tr("Otherwise every link counts the same."), advanced=True),
    ] = True


@dataclass(frozen=True)
class ImageOptions:
    """For images."""

    pixels_by: Annotated[
        Literal["colors", "regions"],
        Param(
            tr("Look for"),
            tr("Reduce the image to a few colours, or cut it into regions by colour and position."),
            captions={"colors": tr("Colours"), "regions": tr("Regions")},
        ),
    ] = "colors"
    compactness: Annotated[
        float,
        Param(
            tr("Compactness"),
            tr("How much position counts beside colour. Higher gives rounder regions."),
            above=0,
            maximum=100,
            only_if=("pixels_by", ("regions",)),
        ),
    ] = 1.0
