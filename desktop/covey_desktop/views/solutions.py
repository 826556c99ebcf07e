"""Two to eight clusters side by side, with how each solution splits into the next."""

from functools import partial

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt
from PySide6.QtGui import QHelpEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QGridLayout, QSizePolicy, QToolTip, QWidget

from covey.core.messages import tr, trn
from covey.core.wording import labelled
from covey.plots.solutions import SideBySide, SketchedSolution, side_by_side
from covey.quality.solutions import has_solutions
from covey.runs.recipe import Run
from covey_desktop.state.session import Session
from covey_desktop.support.plain import named
from covey_desktop.support.theme import theme
from covey_desktop.views.computed import Computed
from covey_desktop.views.flow import FlowChart, Stage
from covey_desktop.views.pages import Sheet
from covey_desktop.views.painting import (
    CENTER,
    draw_swatch,
    draw_text,
    draw_wrapped,
    font,
    tinted,
    wrapped_height,
)
from covey_desktop.views.rows import tooltip
from covey_desktop.views.scores import steadiness_of
from covey_desktop.views.view import CLUSTERING, View
from covey_desktop.widgets.controls import tool_button

_FLOW_HEIGHT = 150
_PADDING = 6
_LINE = 15
_ROOM_FOR_FIGURES = 135


def _title(column: SketchedSolution) -> str:
    return trn("{count} cluster", "{count} clusters", len(column.sketches))


class _Heading(QWidget):
    def __init__(self, column: SketchedSolution) -> None:
        super().__init__()
        self._column, steadiness = column, column.solution.steadiness
        self._steadiness = f"{steadiness_of(steadiness)} · {int(100 * steadiness)}%"
        tip = tr("How fully the clusters come back when the rows are resampled.")
        named(
            self, f"solution-{len(column.sketches)}", f"{_title(column)}: {self._steadiness}", tip
        )
        self.setFixedHeight(40)

    def paintEvent(self, event: QPaintEvent) -> None:
        colors, steady = theme().colors, self._column.solution.steadiness >= 0.75
        with QPainter(self) as painter:
            painter.setFont(font(1.05, bold=True))
            draw_text(painter, QRectF(0, 4, self.width(), 19), _title(self._column), CENTER)
            painter.setFont(font(0.85))
            ink = colors.good if steady else colors.caution
            draw_text(painter, QRectF(0, 23, self.width(), 15), self._steadiness, CENTER, ink)


class _Members(QWidget):
    """A solution's clusters, in the flow chart's order: each one's share and name."""

    def __init__(self, column: SketchedSolution, order: list[int]) -> None:
        super().__init__()
        self._column, self._order = column, order
        self._areas: dict[int, QRectF] = {}
        lines = (f"{column.names[each]}: {column.sketches[each].share:.0%}" for each in order)
        named(self, f"solution-members-{len(order)}", "; ".join(lines))
        policy = QSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)

    def heightForWidth(self, width: int) -> int:
        return sum(
            _LINE
            + 7
            + sum(
                wrapped_height(font(0.85), width - 2 * _PADDING, t)
                for t in self._texts(label, width)
            )
            for label in self._order
        )

    def paintEvent(self, event: QPaintEvent) -> None:
        column, colors, top = self._column, theme().colors, 0.0
        width = self.width() - 2 * _PADDING
        with QPainter(self) as painter:
            for label in self._order:
                start, line = top, QRectF(_PADDING + 12, top, width - 12, _LINE)
                draw_swatch(
                    painter, QPointF(_PADDING + 4, top + _LINE / 2), label, 4, column.colors
                )
                painter.setFont(font(0.9, bold=True))
                draw_text(painter, line, f"{column.sketches[label].share:.0%}")
                painter.setFont(font(0.85))
                top += _LINE
                for text, ink in zip(
                    self._texts(label, self.width()), (colors.text, colors.muted), strict=False
                ):
                    top += draw_wrapped(painter, QRectF(_PADDING, top, width, 0), text, ink)
                top += 7
                self._areas[label] = QRectF(0, start, self.width(), top - start)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent):
            under = [label for label, area in self._areas.items() if area.contains(event.pos())]
            QToolTip.showText(event.globalPos(), self.describe(under[0]) if under else "", self)
            return True
        return super().event(event)

    def describe(self, label: int) -> str:
        column = self._column
        facts = [
            (each.title, tr("{value}, against {others}", value=each.text, others=each.others_text))
            for each in column.sketches[label].highlights
        ]
        facts.append((tr("Stability"), f"{column.solution.stabilities[label]:.0%}"))
        return tooltip("", (label, column.names[label]), facts, column.colors)

    def _texts(self, label: int, width: int) -> list[str]:
        leading = self._column.sketches[label].highlights[: width >= _ROOM_FOR_FIGURES]
        return [self._column.names[label], *(labelled(each.title, each.text) for each in leading)]


class _Board(QWidget):
    """Tints the column of the solution on show."""

    def __init__(self, columns: int, current: int | None) -> None:
        super().__init__()
        self._columns, self._current = columns, current

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._current is not None and not theme().printing:
            width = self.width() / self._columns
            with QPainter(self) as painter:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(tinted(theme().colors.tint, 0.5))
                painter.drawRoundedRect(
                    QRectF(self._current * width, 0, width, self.height()), 8, 8
                )


class SolutionsView(View):
    name, title = "solutions", tr("Solutions")

    @classmethod
    def applies(cls, session: Session) -> bool:
        return session.run is not None and has_solutions(session.run)

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._found: Computed[SideBySide] = self.computed()
        self.shown: SideBySide | None = None
        self.sheet = Sheet("solutions-sheet", tr("Two to eight clusters"))
        self.body.addWidget(self.sheet)
        self.toolbar.hide()

    def refresh(self) -> str | None:
        if self.session.entry is None:
            return CLUSTERING
        run = self.session.entry.run  # with only the names that the user gave
        found = self._found.latest
        if found is None or found.place_of(run) is None:  # adopting one changes none of them
            found = self._found.get((run.clustering,), partial(side_by_side, run))
        if found is None:
            return self._found.problem or tr("Trying two to eight clusters…")
        if len(found.columns) < 2:
            return tr("There are too few different rows to compare numbers of clusters.")
        if self.changed("board", found, run):
            self.shown = found.showing(run)
            self._lay_out(self.shown, found.place_of(run))
        self.caption.say(
            tr("Made by {method}.", method=found.method),
            tr("Ribbons show where rows go as clusters are added."),
            tr("Point at a cluster for what sets it apart."),
        )
        return None

    def exported(self) -> QWidget:
        return self.sheet.content

    def _lay_out(self, found: SideBySide, current: int | None) -> None:
        self.sheet.start_afresh()
        board, self.unprinted = _Board(len(found.columns), current), []
        grid = QGridLayout(board)
        grid.setContentsMargins(0, 2, 0, 4)
        grid.setHorizontalSpacing(0)
        self.chart = FlowChart("solutions-flow", tr("How the clusters split"), with_names=False)
        self.chart.setFixedHeight(_FLOW_HEIGHT)
        self.chart.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        stages = [Stage(_title(each), each.names, each.colors) for each in found.columns]
        self.chart.show_flow(stages, found.flows)
        assert self.chart.flow
        grid.addWidget(self.chart, 2, 0, 1, len(stages))
        for place, column in enumerate(found.columns):
            use = tool_button(
                f"solution-use-{len(column.sketches)}",
                tr("On show") if place == current else tr("Use this"),
                action=partial(self._adopt, column.solution.run),
            )
            use.setProperty("kind", "adopt")
            use.setEnabled(place != current)
            self.unprinted.append(use)
            grid.addWidget(_Heading(column), 0, place)
            grid.addWidget(use, 1, place, Qt.AlignmentFlag.AlignHCenter)
            grid.addWidget(_Members(column, self.chart.flow.order(place).tolist()), 3, place)
            grid.setColumnStretch(place, 1)
        self.sheet.add(board)
        self.sheet.grow()

    def _adopt(self, run: Run) -> None:
        self.session.derive(lambda *_: run, "")
