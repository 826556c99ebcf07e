"""How a run was made, in the words of a paper's methods section."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from covey.auto.candidates import title_of
from covey.core.clustering import NOISE, UNPLACED
from covey.core.messages import tr, trn
from covey.core.params import settings_of
from covey.core.version import __version__
from covey.core.wording import listed, number, paragraph
from covey.data.steps import Filter
from covey.export.report import citations
from covey.export.report.citations import Paper
from covey.export.report.discretion import naming_columns
from covey.runs.command import command_for
from covey.runs.recipe import Run


class Methods(NamedTuple):
    paragraph: str
    references: list[str]
    command: str | None

    def __str__(self) -> str:
        return "\n\n".join((self.paragraph, *self.references))


def methods_of(run: Run, name_rows: bool = False) -> Methods:
    """Without `name_rows`, a filter on a column that names rows is not spelled out."""
    preparation, papers = run.recipe.preparation, list[Paper]()
    secret = set() if name_rows else {each.name for each in naming_columns(run)}
    filters = [Filter(**vars(each)) for each in preparation.filters]
    steps = [*run.dataset.steps, *filters]
    hidden = [
        each for each in steps if getattr(each, "column", None) in secret and not _is_open(each)
    ]
    weights = [each.title for each in run.prepared.plan if each.role == "weight"]
    sentences = [
        _scope(run),
        *(
            tr("Rows were chosen or changed by their {column}.", column=vars(each)["column"])
            if each in hidden
            else each.summary()
            for each in steps
        ),
        preparation.left_out
        and trn(
            "{count} row was left out by hand.",
            "{count} rows were left out by hand.",
            len(preparation.left_out),
        ),
        weights and tr("Rows were weighted by {column}.", column=weights[0]),
        run.prepared.description,
        _distance(run, papers),
        _method(run, papers),
        *(run.edits if name_rows or run.kind.described_by != "members" else ()),
        _result(run),
        tr(
            "Stability was measured as each cluster's mean Jaccard overlap with its best match in "
            "resampled data ({citation}).",
            citation=_cited(citations.STABILITY, papers),
        ),
        run.prepared.space.traits.shares
        and tr(
            "Indicator values ({citation}) were tested by permutation.",
            citation=_cited(citations.INDICATORS, papers),
        ),
    ]
    return Methods(
        paragraph(*sentences),
        sorted({each.reference for each in papers}, key=str.casefold),
        None if hidden else command_for(run),
    )


def _is_open(step: object) -> bool:
    """Whether it gives away no cell."""
    return isinstance(step, Filter) and not step.value


def _scope(run: Run) -> str:
    clustered, kind = int(np.count_nonzero(run.labels != UNPLACED)), run.kind
    about = {"file": run.dataset.name, "rows": kind.count(clustered), "version": __version__}
    if clustered == len(run.dataset):
        return tr("{file} ({rows}) was clustered with Covey {version}.", **about)
    return tr(
        "Part of {file} ({rows}, out of {total}) was clustered with Covey {version}.",
        total=f"{len(run.dataset):,}",
        **about,
    )


def _distance(run: Run, papers: list[Paper]) -> str:
    metric = run.prepared.space.metric
    if not (paper := citations.BY_METRIC.get(metric)):
        return ""
    papers.append(paper)
    return tr("That distance follows {authors} ({year}).", authors=paper.authors, year=paper.year)


def _method(run: Run, papers: list[Paper]) -> str:
    method, settings = run.recipe.method, run.settings
    known = settings_of(type(run.recipe.algorithm))
    shown = [
        tr(
            "{setting} = {value}",
            setting=_lowered(known[name].param.label),
            value=_value(value, known[name].param.captions),
        )
        for name, value in settings.items()
        if name in known and value not in (None, "")
    ]
    name = settings.get("family") or method.name
    paper = citations.WARD if settings.get("linkage") == "ward" else citations.BY_METHOD.get(name)
    title = title_of(run.clustering.candidates[0]) if run.clustering.candidates else method.title
    if paper:
        title = tr("{method} ({citation})", method=title, citation=_cited(paper, papers))
    if run.clustering.candidates:
        return tr(
            "Of the groupings that Covey's automatic search compared, with seed {seed}, the one "
            "kept was {grouping}.",
            seed=settings.get("seed", 0),
            grouping=title,
        )
    if not shown:
        return tr("The method was {method}.", method=title)
    return tr(
        "The method was {method}, with the settings {settings}.",
        method=title,
        settings=listed(shown, 99),
    )


def _result(run: Run) -> str:
    noise, clusters = int(np.count_nonzero(run.labels == NOISE)), run.clustering.clusters
    found = trn(
        "This gave {count} cluster.",
        "This gave {count} clusters, numbered by falling size.",
        clusters,
    )
    left = trn(
        "{count} row was set aside as noise.", "{count} rows were set aside as noise.", noise
    )
    return paragraph(found, noise and left)


def _cited(paper: Paper, papers: list[Paper]) -> str:
    papers.append(paper)
    return paper.mention


def _lowered(title: str) -> str:
    return title[:1].lower() + title[1:] if title[1:] == title[1:].lower() else title


def _value(value: object, captions: Mapping[str, str] | None) -> str:
    if isinstance(value, bool):
        return tr("on") if value else tr("off")
    return (
        number(value, 4)
        if isinstance(value, float)
        else (captions or {}).get(str(value), str(value))
    )
