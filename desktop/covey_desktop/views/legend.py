"""Each cluster's colour, name and size."""

from collections.abc import Callable, Sequence

import numpy as np
from PySide6.QtCore import (
    QModelIndex,
    QPersistentModelIndex,
    QPointF,
    QRectF,
    QSize,
    Qt,
    QTimer,
    Signal,
)
from PySide6.QtGui import QGuiApplication, QPainter, QResizeEvent
from PySide6.QtWidgets import (
    QListWidget,
    QListWidgetItem,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
)

from covey.core.arrays import Ints
from covey.core.clustering import NOISE
from covey.core.messages import tr, trn
from covey.core.wording import bracketed
from covey.runs.recipe import Run
from covey_desktop.support.plain import as_tooltip, named
from covey_desktop.support.theme import theme
from covey_desktop.views.painting import RIGHT, draw_swatch, draw_text, font

_ENTRY = Qt.ItemDataRole.UserRole
_MOST_ENTRIES = 50
_MOST_LINES = 4
_MARGIN = 8
_SCROLL_BAR = 14
_OTHERS = -3


class Legend(QListWidget):
    """A wrapping row of entries. Clicking one, or Enter on it, sends its label."""

    chosen = Signal(int)

    def __init__(self, name: str) -> None:
        super().__init__()
        named(self, name, tr("Legend"))
        self.entries: list[tuple[int, str, int]] = []
        """Label, name and size."""
        self.colors: Sequence[str] = ()
        """In place of those of the run on show."""
        self._widths: list[tuple[int, int]] = []
        """Of each entry's name, and of the rest of it."""
        self._whole = False
        self._later = QTimer(self, singleShot=True, interval=200)
        self._later.timeout.connect(self._fit_lines)
        self.setProperty("kind", "plain")
        self.setFlow(self.Flow.LeftToRight)
        self.setWrapping(True)
        self.setResizeMode(self.ResizeMode.Adjust)
        self.setSelectionMode(self.SelectionMode.NoSelection)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setViewportMargins(_MARGIN, 0, _MARGIN, 0)
        self.setFont(font(0.95))
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setMouseTracking(True)
        self.setItemDelegate(_Entry(self))
        self.itemClicked.connect(self._choose)
        self.itemActivated.connect(self._choose)
        self.setFixedHeight(self._line)

    @property
    def _line(self) -> int:
        return self.fontMetrics().height() + 7

    @property
    def _longest(self) -> int:
        """The widest name that has room on a line of its own."""
        return max(self.width() - 130, 60)

    def show_run(self, run: Run) -> None:
        self.show_sizes(run.sizes, int(np.count_nonzero(run.labels == NOISE)), run.name_of)

    def show_labels(self, labels: Ints, name_of: Callable[[int], str]) -> None:
        counts = np.bincount(labels + 1, minlength=1)
        self.show_sizes(counts[1:], int(counts[0]), name_of)

    def show_sizes(self, sizes: Ints, noise: int, name_of: Callable[[int], str]) -> None:
        shown, rest = sizes[:_MOST_ENTRIES].tolist(), sizes[_MOST_ENTRIES:]
        entries = [(label, name_of(label), size) for label, size in enumerate(shown) if size]
        if len(rest):
            entries.append(
                (
                    _OTHERS,
                    trn("{count} more cluster", "{count} more clusters", len(rest)),
                    int(rest.sum()),
                )
            )
        if noise:
            entries.append((NOISE, name_of(NOISE), noise))
        if entries == self.entries:
            return
        self.entries, self._widths = entries, []
        self.clear()
        advance = self.fontMetrics().horizontalAdvance
        for label, name, size in entries:
            item = QListWidgetItem(bracketed(name, f"{size:,}"), self)
            item.setData(_ENTRY, [label, name, f"({size:,})"])
            item.setToolTip(as_tooltip(tr("Select {name}", name=name)) if label != _OTHERS else "")
            self._widths.append((advance(name[:200]), advance(f"({size:,})") + 36))
        self._fit_lines()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_lines()

    def unfolded(self) -> int:
        """The height at which every entry shows."""
        lines, used = 1, 0
        for name, rest in self._widths:
            width = min(name, self._longest) + rest
            wraps = used and used + width >= self.width() - 2 * _MARGIN - _SCROLL_BAR
            lines, used = (lines + 1, width) if wraps else (lines, used + width)
        return lines * self._line

    def unfold(self, whole: bool) -> None:
        """Show every entry, as in an export, or only a few lines of them."""
        self._whole = whole
        policy = Qt.ScrollBarPolicy
        self.setVerticalScrollBarPolicy(
            policy.ScrollBarAlwaysOff if whole else policy.ScrollBarAsNeeded
        )
        self._fit_lines()

    def _fit_lines(self) -> None:
        """On screen, very many names scroll: cut short, they could not be told apart."""
        widest, height = self._longest, self.unfolded()
        if not self._whole:
            height = min(height, _MOST_LINES * self._line)
        for row, (name, rest) in enumerate(self._widths):
            self.item(row).setSizeHint(QSize(min(name, widest) + rest, self._line))
        self.doItemsLayout()
        if QGuiApplication.mouseButtons() and not self._whole:  # the plot would move under a drag
            self._later.start()
        else:
            self.setFixedHeight(height)

    def _choose(self, item: QListWidgetItem) -> None:
        if (label := item.data(_ENTRY)[0]) != _OTHERS:
            self.chosen.emit(label)


class _Entry(QStyledItemDelegate):
    def __init__(self, legend: Legend) -> None:
        super().__init__(legend)
        self._legend = legend

    def paint(
        self,
        painter: QPainter,
        option: QStyleOptionViewItem,
        index: QModelIndex | QPersistentModelIndex,
    ) -> None:
        label, name, size = index.data(_ENTRY)
        area, colors = QRectF(option.rect), theme().colors
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if option.state & (QStyle.StateFlag.State_MouseOver | QStyle.StateFlag.State_HasFocus):
            focused = option.state & QStyle.StateFlag.State_HasFocus
            painter.setPen(colors.accent if focused else colors.hover)
            painter.setBrush(colors.hover)
            painter.drawRoundedRect(area.adjusted(0.5, 1.5, -2.5, -1.5), 5, 5)
        if label != _OTHERS:
            center = QPointF(area.left() + 10, area.center().y())
            draw_swatch(painter, center, label, colors=self._legend.colors)
        after = painter.fontMetrics().horizontalAdvance(size) + 14
        draw_text(painter, area.adjusted(20, 0, -after, 0), name)
        draw_text(painter, area.adjusted(0, 0, -11, 0), size, RIGHT, colors.muted)
        painter.restore()
