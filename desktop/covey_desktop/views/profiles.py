"""What each cluster is like."""

from functools import cached_property

import numpy as np

from covey.core.messages import tr
from covey.profiles.profiles import Profiles
from covey.runs.recipe import Run
from covey_desktop.state.session import Session
from covey_desktop.views.cards import Cards
from covey_desktop.views.distributions import Distributions
from covey_desktop.views.heat_table import Cells, Heading, HeatTable
from covey_desktop.views.pages import PagedView
from covey_desktop.views.view import CLUSTERING

_FULL_COLOR_DEVIATIONS = 1.8


class ProfilesView(PagedView):
    name, title = "profiles", tr("Profiles")

    @classmethod
    def applies(cls, session: Session) -> bool:
        return session.run is not None

    def __init__(self, session: Session) -> None:
        super().__init__(
            session, {"summary": tr("Summary"), "heat": tr("Heat map"), "columns": tr("Columns")}
        )

    @cached_property
    def cards(self) -> Cards:
        return Cards(self.session)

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
        for page in ("heat", "columns"):
            self.page.allow(page, bool(profiles.columns and profiles.clusters))
        names = tuple(run.name_of(each.label) for each in profiles.clusters)
        cut = tr("Only the {count} largest are described.", count=len(names)) * (
            len(names) < run.clustering.clusters
        )
        if self.page.value == "summary":
            self._show_summary(run, profiles)
            self.caption.say(cut, tr("Click a name to change it."))
        elif self.page.value == "heat":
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

    def _show_summary(self, run: Run, profiles: Profiles) -> None:
        if self.changed("cards", profiles):
            self.cards.show_profiles(profiles)
        self.cards.show_names(run)
        self.turn_to(self.cards)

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
