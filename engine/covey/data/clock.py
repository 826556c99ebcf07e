"""Durations and times of day, such as 0:25:41 and 2:30 pm, as seconds."""

import re
from dataclasses import dataclass

import numpy as np
import polars as pl

from covey.core.arrays import Floats
from covey.data.cells import OTHER, Cells, evenly_spread, trimmed
from covey.data.names import words_in
from covey.data.table import Clock

HOURS, MINUTES, SECONDS = "[h]:mm", "[m]:ss", "[h]:mm:ss"
"""How a column's times are written, in Excel's notation."""

_CLOCK = (
    r"(?i)^(?P<sign>[-−])?(?:(?P<days>[0-9]+) ?(?:days?,?|d) )?(?P<first>[0-9]{1,6})"
    r":(?P<second>[0-5][0-9])(?::(?P<third>[0-5][0-9]))?(?P<fraction>[.,][0-9]+)?"
    r" ?(?:(?P<half>[ap])\.?m\.?|h|uhr)?$"
)
_DOTTED = r"^([01][0-9]|2[0-3])\.([0-5][0-9])\.([0-5][0-9])$"
_SPELLED = (
    r"(?i)^(?:pt)?(?:(?P<hours>[0-9]+) ?(?:h|hrs?|hours?) ?)?"
    r"(?:(?P<minutes>[0-9]+) ?(?:m|mins?|minutes?) ?)?"
    r"(?:(?P<seconds>[0-9]+) ?(?:s|secs?|seconds?))?$"
)
_TWO_UNITS = re.compile(r"(?i)pt[0-9]|[0-9] ?[hm][a-z]* ?[0-9]")
_IN_MINUTES = {"pace", "lap", "split", "length", "track", "song", "min", "mins", "minutes", "mmss"}
_LASTING = _IN_MINUTES | {
    "duration", "dur", "elapsed", "spent", "wait", "waiting", "delay", "hours", "total", "net",
    "chip", "handle", "handling", "talk", "runtime", "sleep", "dauer", "durée", "duración", "时长",
}  # fmt: skip
_RATIOS = {"ratio", "dilution", "titer", "titre", "scale", "odds", "score", "verse", "ref"}
_LATEST_DURATION = 6 * 3600


@dataclass(frozen=True, eq=False)
class Times:
    seconds: Floats
    kind: Clock
    style: str


def may_be_times(cells: Cells, name: str) -> bool:
    if len(cells.kept) and not _RATIOS.isdisjoint(words_in(name)):
        return False
    if not len(cells.kept) or len(texts := cells.with_form(OTHER)[1]) * 2 < np.count_nonzero(
        cells.forms
    ):
        return False
    sample = [
        text.strip() for text in texts.gather(evenly_spread(len(texts), 20)) if len(text) < 40
    ]
    clocks = sum(bool(re.match(_CLOCK, text) or re.match(_DOTTED, text)) for text in sample)
    spelled = [text for text in sample if re.match(_SPELLED, text)]
    return (clocks + len(spelled) * any(map(_TWO_UNITS.search, spelled))) * 2 > len(sample)


def times(texts: pl.Series, name: str, style: str = "") -> Times:
    """`style` is a declared format. Without one, the cells and the name say what 25:41 is."""
    texts = trimmed(texts).str.replace(_DOTTED, "$1:$2:$3")
    fields = texts.str.extract_groups(_CLOCK).struct.unnest()
    words, has = set(words_in(name)), {each.name: each.is_not_null().any() for each in fields}
    in_minutes = has["third"] or has["fraction"] or not words.isdisjoint(_IN_MINUTES)
    if style:
        in_minutes = "s" in style.lower()

    def field(name: str) -> pl.Expr:
        return pl.col(name).str.replace(",", ".").cast(pl.Float64, strict=False).fill_null(0)

    half, first = pl.col("half").str.to_lowercase(), pl.col("first").cast(pl.Float64)
    first = pl.when(half.is_null()).then(first).otherwise(first % 12 + 12 * (half == "p"))
    lead = first * 60 + field("second")
    seconds = (
        pl.when(pl.col("third").is_null() & half.is_null() & in_minutes)
        .then(lead)
        .otherwise(lead * 60 + field("third"))
    )
    seconds = seconds + field("fraction") + field("days") * 86_400
    values = fields.select(
        pl.when(pl.col("sign").is_null()).then(seconds).otherwise(-seconds)
    ).to_series()
    if values.null_count() > texts.null_count():
        parts = texts.str.extract_groups(_SPELLED).struct.unnest()
        total = field("hours") * 3600 + field("minutes") * 60 + field("seconds")
        spelled = parts.select(pl.when(pl.any_horizontal(pl.all().is_not_null())).then(total))
        values = values.fill_null(spelled.to_series())
    numbers = values.to_numpy()
    low, high = np.fmin.reduce(numbers, initial=0), np.fmax.reduce(numbers, initial=0)
    lasting = (
        "[" in re.sub(r"\[\$[^\]]*\]", "", style)
        or not has["first"]
        or not words.isdisjoint(_LASTING)
    )
    of_day = has["half"] or (not lasting and low >= 0 and _LATEST_DURATION < high <= 86_400)
    usual = SECONDS if has["third"] or not has["first"] else MINUTES if in_minutes else HOURS
    return Times(numbers, "time-of-day" if of_day else "duration", style or usual)


def clock_text(seconds: float, style: str = SECONDS) -> str:
    """`-1:30:00`, with up to three decimals."""
    whole, thousandths = divmod(round(abs(seconds) * 1000), 1000)
    minutes, rest = divmod(whole, 60)
    sign, fraction = "-" * bool(seconds < 0), f".{thousandths:03}".rstrip(".0")
    if "s" not in style.lower():
        return f"{sign}{minutes // 60}:{minutes % 60:02}"
    lead = f"{minutes // 60}:{minutes % 60:02}" if "h" in style.lower() else minutes
    return f"{sign}{lead}:{rest:02}{fraction}"
