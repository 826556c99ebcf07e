"""What was done to a table, in sentences for a report's methods paragraph."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from covey.core.messages import tr
from covey.core.wording import listed, paragraph
from covey.prepare.fitted import FittedTable
from covey.prepare.prepared import PlannedColumn
from covey.prepare.scaling import FAR_OUT, Method
from covey.spaces.metrics import traits_of

_MOST_NAMES = 40
_SCALINGS: dict[Method, str] = {
    "none": tr("Numbers kept their relative sizes."),
    "standard": tr("Numbers were standardised to mean 0 and standard deviation 1."),
    "careful": tr(
        "Numbers were standardised to mean 0 and standard deviation 1, yes/no columns aside."
    ),
    "spread": tr("Numbers were divided by their standard deviation."),
    "robust": tr("Numbers were centred on their median and divided by their interquartile range."),
    "range": tr("Numbers were scaled to run from 0 to 1."),
}


def description(
    used: Sequence[PlannedColumn],
    fitted: FittedTable,
    methods: Mapping[str, Method],
    had_gaps: bool,
) -> str:
    traits = traits_of(fitted.metric)
    sentences = [tr("The columns used were {columns}.", columns=_names([e.called for e in used]))]
    sentences += _of_columns(used, fitted, methods)
    if had_gaps and traits.skips_missing:
        sentences.append(tr("Missing cells were skipped in comparing rows."))
    elif had_gaps and traits.presence:
        sentences.append(tr("Missing cells were counted as no."))
    elif had_gaps and traits.pairwise and traits.centered:
        sentences.append(tr("Missing cells took their row’s mean."))
    elif had_gaps:
        sentences.append(tr("Missing cells were estimated from the most similar rows."))
    if fitted.row_scaler and fitted.row_scaler.divides:
        sentences.append(tr("Each row was standardised to mean 0 and standard deviation 1."))
    elif fitted.row_scaler:
        sentences.append(tr("Each row was centred on its own mean."))
    sentences += [step.description for step in fitted.projections if step.description]
    return paragraph(*sentences, tr("The distance was {distance}.", distance=traits.title))


def nothing_to_use(plan: Sequence[PlannedColumn]) -> str:
    reasons = [f"“{each.name}” ({each.why})" for each in plan if each.reason]
    if len(reasons) < len(plan):
        return tr("No column is chosen to cluster on. Choose at least one that has values.")
    return tr(
        "There is no column of numbers or categories to cluster on, only {columns}.",
        columns=listed(reasons),
    )


def _of_columns(
    used: Sequence[PlannedColumn], fitted: FittedTable, methods: Mapping[str, Method]
) -> Iterator[str]:
    encoder = fitted.encoder
    if logged := [each.called for each in used if each.log]:
        yield tr("A shifted logarithm was taken of {columns}.", columns=_names(logged))
    scaled = defaultdict(list)
    for name, method in methods.items():
        scaled[method].append(name)
    if len(scaled) > 1:
        yield tr(
            "Numbers in one unit kept their relative sizes, beside {columns} in standard "
            "deviations.",
            columns=_names(scaled["careful"]),
        )
    elif scaled:
        yield _SCALINGS[next(iter(scaled))]
    if pulled := [name for name, scaler in encoder.numbers.items() if scaler.pulls_in]:
        yield tr(
            "Values of {columns} beyond {limit:g} deviations were pulled in.",
            columns=_names(pulled),
            limit=FAR_OUT,
        )
    wrapped = [name for name, scaler in encoder.numbers.items() if scaler.circle]
    if wrapped := wrapped + [name for each in encoder.wrapped for name in each.names]:
        yield tr("Values of {columns} were laid on a circle or a globe.", columns=_names(wrapped))
    if encoder.categories:
        yield tr("Two rows in different categories count as 1 apart in that column.")
    if weighted := [f"{each.name} {each.weight:g}" for each in used if each.weight != 1]:
        yield tr("Column weights were {weights}.", weights=_names(weighted))


def _names(names: Sequence[str]) -> str:
    return listed(names, _MOST_NAMES)
