"""Why a column is not clustered on."""

from covey.core.messages import tr

DESCRIBES = "describes"
CONSTANT = "constant"

REASONS = {
    "answer": tr("looks like a known answer"),
    "background": tr("describes who answered"),
    "code": tr("a code, not a quantity"),
    CONSTANT: tr("the same in every row"),
    "copy": tr("repeats other columns"),
    "date": tr("a date"),
    DESCRIBES: tr("describes the clusters"),
    "empty": tr("empty"),
    "free-text": tr("free text"),
    "hidden": tr("hidden in the spreadsheet"),
    "identifier": tr("identifier"),
    "less-variable": tr("not among the most variable"),
    "many-values": tr("too many different values"),
    "mostly-empty": tr("mostly empty"),
    "pixels": tr("part of the image"),
    "rank": tr("ranks the rows"),
    "several": tr("split into its answers"),
    "timing": tr("recorded by the survey tool"),
    "weight": tr("looks like a survey weight"),
}

NOT_MEASURES = frozenset(
    ("code", "copy", "hidden", "identifier", "rank", "several", "timing", "weight")
)
"""Such columns say nothing of their own about a row, so they do not describe clusters either."""
