"""What each cluster is like."""

from functools import cached_property, partial

import numpy as np
from PySide6.QtWidgets import QLineEdit

from covey.core.messages import tr, trn
from covey.profiles.cross_tabs import CrossTabs, cross_tabs
from covey.profiles.privacy import describes
from covey.profiles.profiles import Profiles
from covey.runs.recipe import Run
from covey_desktop.state.session import Session
from covey_desktop.support.plain import as_tooltip, named
from covey_desktop.views.computed import Computed
from covey_desktop.views.cross_tabs import cross_tab_cells
from covey_desktop.views.distributions import Distributions
from covey_desktop.views.heat_cells import Cells, Heading
from covey_desktop.views.heat_table import HeatTable
from covey_desktop.views.pages import PagedView
from covey_desktop.views.view import CLUSTERING, WORKING
from covey_desktop.widgets.controls import Choice

_FULL_COLOR_DEVIATIONS = 1.8


_PAGES = {"tables": tr("Every column"), "heat": tr("Largest differences"), "columns": tr("Spread")}


class ProfilesView(PagedView):
    name, title = "profiles", tr("Cross-tabs")

    @classmethod
    def applies(cls, session: Session) -> bool:
        run = session.run
        if run is None or not run.kind.lists_rows:
            return False
        return run.kind.described_by == "features" or any(map(describes, run.prepared.plan))

    def __init__(self, session: Session) -> None:
        super().__init__(session, _PAGES)
        self._tabs: Computed[CrossTabs] = self.computed()
        self._cells: Computed[tuple[Cells, int]] = self.computed()
        self.figures = Choice("profiles-figures", tr("What the cells show"), 9)
        self.figures.offer({"values": tr("Percentages"), "index": tr("Index")})
        self.search = named(QLineEdit(), "profiles-search", tr("Find a column or an answer"))
        self.search.setPlaceholderText(tr("Find a column"))
        self.search.setMaximumWidth(170)
        self.on_change(self.figures.activated, self.search.textChanged)
        self.tools.addWidget(self.search)
        self.tools.addWidget(self.figures)

    @cached_property
    def tables(self) -> HeatTable:
        table = HeatTable("profiles-tables", tr("Every column by cluster"))
        table.chosen.connect(self._select_column)
        return table

    @cached_property
    def heat(self) -> HeatTable:
        table = HeatTable("profiles-heat", tr("Each column's mean in each cluster"))
        table.chosen.connect(self._select_column)
        return table

    @cached_property
    def distributions(self) -> Distributions:
        page = Distributions()
        page.chosen.connect(self.select_label)
        return page

    def refresh(self) -> str | None:
        run, profiles = self.session.run, self.session.profiles
        if run is None or profiles is None:
            return CLUSTERING if run is None else tr("Describing the clusters…")
        if not profiles.columns or not profiles.clusters:
            return tr("There are no columns to compare the clusters by.")
        for each in (self.search, self.figures):
            each.setVisible(self.page.value == "tables")
        names = tuple(run.name_of(each.label) for each in profiles.clusters)
        cut = tr("Only the {count} largest are described.", count=len(names)) * (
            len(names) < run.clustering.clusters
        )
        if self.page.value == "tables":
            return self._show_tables(run, names, cut)
        if self.page.value == "heat":
            self._show_heat(profiles, names)
            self.caption.say(
                cut,
                tr("Red is above the overall mean, blue below."),
                tr("Columns named in grey were not used to find the clusters.")
                * (not all(profiles.heat.used)),
            )
        else:
            if self.changed("columns", profiles, names):
                dates = {each.name for each in run.prepared.plan if each.column.type == "date"}
                self.distributions.show_columns(profiles.columns, names, dates)
            self.turn_to(self.distributions)
            self.caption.say(
                cut,
                tr("A column's percentage is how much of its variation the clusters explain."),
                tr("From a sample of {count:,} rows.", count=profiles.sample)
                if profiles.sample
                else "",
                tr("Drag to see more clusters.") * (len(names) > 8),
            )
        return None

    def _select_column(self, _: int, column: int) -> None:
        if column:
            self.select_label(column - 1)

    def _show_tables(self, run: Run, names: tuple[str, ...], cut: str) -> str | None:
        tabs = self._tabs.get((run.clustering, run.prepared), partial(cross_tabs, run))
        if tabs is None:
            return self._tabs.problem or WORKING
        sought, as_index = self.search.text(), self.figures.value == "index"
        found = self._cells.get(
            (tabs, names, sought, as_index), lambda _: cross_tab_cells(tabs, run, sought, as_index)
        )
        if found is None:
            return self._cells.problem or WORKING
        cells, more = found
        if not cells.rows:
            return tr("No column or answer has “{text}” in it.", text=sought)
        if cells is not self.tables.cells:
            self.tables.show_cells(cells)
        self.turn_to(self.tables)
        lettered = any(map(any, cells.marks))
        self.caption.say(
            cut,
            trn(
                "{count} more column can be found by name.",
                "{count} more columns can be found by name.",
                more,
            )
            * bool(more),
            tr("Red is above all rows, blue below."),
            tr("100 is all rows.") * as_index,
            tr("Figures are weighted.") * tabs.weighted,
            tr("A letter means significantly higher than that cluster.") * lettered,
            tr("Columns named in grey were not used to find the clusters.")
            * (not all(each.used for each in tabs.tables)),
        )
        self.caption.setToolTip(as_tooltip(tabs.note))
        return None

    def _show_heat(self, profiles: Profiles, names: tuple[str, ...]) -> None:
        if self.changed("heat", profiles, names):
            heat = profiles.heat
            rows = [
                Heading(e, faint=not used) for e, used in zip(heat.columns, heat.used, strict=True)
            ]
            columns = [Heading(tr("All rows"), faint=True), *map(Heading, names, range(len(names)))]
            texts = list(zip(heat.overall, *heat.texts, strict=True))
            shades = np.insert(heat.values.T / _FULL_COLOR_DEVIATIONS, 0, np.nan, axis=1)
            self.heat.show_cells(Cells(rows, columns, texts, shades, diverging=True))
        self.turn_to(self.heat)
