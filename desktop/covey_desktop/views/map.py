"""The map, with its choice of layouts, and the network."""

from collections.abc import Mapping
from typing import Any

from covey.core.messages import tr
from covey.inputs.kind import kind_of
from covey.plots.layouts import (
    LAYOUT_TITLES,
    LayoutChoice,
    layout_kinds,
    plottable,
    usual_columns,
    usual_layout,
)
from covey.prepare.prepared import Prepared
from covey_desktop.state.session import Session
from covey_desktop.views.scatter_view import ScatterView
from covey_desktop.widgets.controls import Choice


class MapView(ScatterView):
    name, title = "map", tr("Map")

    @classmethod
    def applies(cls, session: Session) -> bool:
        return session.dataset is not None

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.kind = Choice(f"{self.name}-layout", tr("How rows are laid out"), 16)
        self.x_column = Choice(f"{self.name}-x", tr("Column across"), 11)
        self.y_column = Choice(f"{self.name}-y", tr("Column upwards"), 11)
        for index, each in enumerate((self.kind, self.x_column, self.y_column)):
            each.setMinimumWidth(58)
            self.tools.insertWidget(index, each)
            self.on_change(each.activated)

    def restore(self, state: Mapping[str, Any]) -> None:
        name = self.kind.objectName()
        renamed = {name: "neighbors"} if state.get(name) == "tsne" else {}  # as format 1 has it
        super().restore({**state, **renamed})

    def layout_choice(self, prepared: Prepared) -> LayoutChoice:
        dataset = self.session.dataset
        assert dataset is not None
        if self.changed("choices", prepared):
            kinds = {kind: LAYOUT_TITLES[kind] for kind in layout_kinds(dataset, prepared)}
            columns = {name: each.title for name, each in plottable(prepared).items()}
            x, y = usual_columns(prepared)
            self.kind.offer(kinds, usual_layout(dataset, prepared).kind)
            self.x_column.offer(columns, x)
            self.y_column.offer(columns | {"": tr("(spread at random)")}, y)
        by_columns = self.kind.value == "columns"
        self.x_column.setVisible(by_columns)
        self.y_column.setVisible(by_columns)
        if by_columns:
            return LayoutChoice("columns", self.x_column.value, self.y_column.value)
        return LayoutChoice(self.kind.value)


class NetworkView(ScatterView):
    name, title = "network", tr("Network")

    @classmethod
    def applies(cls, session: Session) -> bool:
        return session.dataset is not None and kind_of(session.dataset).layout == "network"

    def layout_choice(self, prepared: Prepared) -> LayoutChoice:
        return LayoutChoice("network")
