"""Choosing how texts are compared, and saying so."""

from dataclasses import replace

import numpy as np

from covey.core.errors import CoveyError
from covey.core.messages import tr, trn
from covey.core.notice import Notice
from covey.core.wording import listed, paragraph
from covey.data.dataset import Dataset
from covey.inputs.counted import prepare_counts
from covey.inputs.kind import Task
from covey.inputs.text.blending import MEANING_SHARE, prepare_blend, text_keys
from covey.inputs.text.columns import texts_in
from covey.inputs.text.meaning import are_remembered
from covey.inputs.text.model import NAME, find_model
from covey.prepare.input_options import CompareBy
from covey.prepare.prepared import PlannedColumn, Prepared
from covey.prepare.settings import Preparation
from covey.spaces.metrics import traits_of

_LONG = 500  # characters, of which the model would read only the opening
_LONG_FOR_LETTERS = 250  # past which most texts share most runs of letters
_TEXTS_TO_MEASURE = 1000


def compare_by(
    dataset: Dataset, preparation: Preparation, plan: tuple[PlannedColumn, ...]
) -> CompareBy:
    """As the user chose; otherwise by meaning, where the model is there and can help."""
    options, traits = preparation.text, traits_of(preparation.metric or "cosine")
    if options.weighting != "tfidf" or not traits.directional or traits.centered:
        return "words"
    if options.compare_by:
        return options.compare_by
    rows = np.arange(0, len(dataset), max(len(dataset) // _TEXTS_TO_MEASURE, 1))
    lengths = texts_in(dataset, _used(plan), rows).str.len_chars().to_numpy()
    if find_model():
        return "meaning" if np.median(lengths) <= _LONG else "words"
    return "letters" if np.median(lengths) <= _LONG_FOR_LETTERS else "words"


def first_look(
    dataset: Dataset, preparation: Preparation, plan: tuple[PlannedColumn, ...]
) -> Preparation | None:
    if compare_by(dataset, preparation, plan) != "meaning":
        return None
    keys = text_keys(texts_in(dataset, _used(plan)))
    if are_remembered(keys[keys != 0]):
        return None
    return replace(preparation, text=replace(preparation.text, compare_by="letters"))


def prepare_texts(task: Task) -> Prepared:
    dataset, preparation, plan, rows, _, monitor = task
    names, by = _used(plan), compare_by(dataset, preparation, plan)
    if by == "words":
        return prepare_counts(task, names)

    cells = texts_in(dataset, names, rows)
    prepared = prepare_blend(cells, names, preparation.text, by == "meaning", monitor)
    placed = prepared.rows
    if len(placed) < 2:
        raise CoveyError(tr("Fewer than two texts have any words, so there is nothing to compare."))
    notices = []
    if empty := len(rows) - len(placed):
        text = trn(
            "{count} text is empty or has nothing to compare, and got no cluster.",
            "{count} texts are empty or have nothing to compare, and got no cluster.",
            empty,
        )
        notices.append(Notice(text, code="empty-texts"))
    if by == "letters" and not preparation.text.compare_by:
        text = tr(
            "Texts were grouped by their words alone. To group them by meaning, get the sentence "
            "model (128 MB) from the Help menu, or with “covey get-model”."
        )
        notices.append(Notice(text, "model", code="no-model"))

    description = _described(names, by)
    return replace(
        prepared, rows=rows[placed], plan=plan, description=description, notices=tuple(notices)
    )


def _used(plan: tuple[PlannedColumn, ...]) -> tuple[str, ...]:
    if names := tuple(each.name for each in plan if each.role == "use"):
        return names
    raise CoveyError(tr("No column is chosen. Choose the one that holds the text."))


def _described(names: tuple[str, ...], by: CompareBy) -> str:
    spelling = tr(
        "The texts in {columns} were compared by the cosine of their words and of their runs of "
        "3 to 5 letters, in equal parts, each weighted by damped TF-IDF, (1 + ln tf) × √min(idf, "
        "2).",
        columns=listed(names),
    )
    meaning = tr(
        "A further part, {share:.0%} of the whole, was the cosine of their centred sentence "
        "embeddings from {model} (Reimers and Gurevych, 2020).",
        share=MEANING_SHARE,
        model=NAME,
    )
    return paragraph(spelling, meaning) if by == "meaning" else spelling
