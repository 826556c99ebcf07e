"""What the window shows while no file is open."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QIcon, QKeySequence, QShowEvent
from PySide6.QtWidgets import QGridLayout, QLabel, QLayout, QPushButton, QSizePolicy, QWidget

from covey.core.messages import tr, trc, trn
from covey_desktop.support.copies import KEPT_DAYS, Copy, abandoned_copies
from covey_desktop.support.home import recent_files
from covey_desktop.support.plain import named, plain_label
from covey_desktop.support.samples import JOBS, SAMPLES, SHAPES, Sample
from covey_desktop.widgets.listing import Listing, Text
from covey_desktop.widgets.menus import Commands
from covey_desktop.widgets.parts import Line, Pile, Scroller, button, column, framed, row, set_look
from covey_resources import ICON

_WIDTH = 1020
_CARDS_ACROSS = 4
_INVITATION = tr("Drop a data file here")
_FORMATS = tr(
    "Excel, CSV, SPSS, Stata, SAS, Parquet, JSON, texts, networks, images or a Covey project"
)


class StartScreen(QWidget):
    path_chosen = Signal(Path)
    copy_chosen = Signal(object)
    """A recovery copy."""

    def __init__(self, commands: Commands) -> None:
        super().__init__()
        named(self, "start-screen", trc("screen", "Start"))
        self._recent: list[Path] = []
        self._copies = Pile(gap=6)
        self._invitation = Line(_INVITATION, "title")
        self._open = button("open", tr("Open a file…"), lambda: commands.give("open"), "primary")
        self._drop_zone = named(
            framed(self._ways_in(commands), "drop"), "drop-zone", tr("Drop zone")
        )
        self._files = Listing("recent-files", tr("Recent files"), self._describe, tall=True)
        self._files.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Ignored)
        self._files.chosen.connect(lambda line: self.path_chosen.emit(self._recent[line]))
        self._files_part = framed(
            column(
                _indented(plain_label(tr("Recent"), "heading")),
                self._files,
                gap=6,
                grow=self._files,
            )
        )
        self._files_part.setFixedWidth(290)
        upper = row(self._drop_zone, self._files_part, gap=20, grow=self._drop_zone)
        jobs = column(plain_label(tr("Or try a job on a sample"), "heading"), self._cards())
        parts = (_masthead(), self._copies, upper, jobs, self._links(commands))
        page = framed(column(*parts, gap=18))
        page.setMaximumWidth(_WIDTH)
        centered = row(None, page, None, gap=0)
        centered.setStretchFactor(page, 100)
        self.setLayout(column(Scroller(column(None, centered, None, gap=0, margins=24))))

    def show_opening(self, name: str) -> None:
        self._invitation.setText(tr("Opening {name}…", name=name) if name else _INVITATION)
        if not name and self.isVisible():
            self.refresh()

    def show_hovering(self, hovering: bool) -> None:
        set_look(self._drop_zone, "hovered", hovering)

    def refresh(self) -> None:
        self._recent = recent_files()
        self._files.lines.recount(len(self._recent), afresh=True)
        self._files_part.setVisible(bool(self._recent))
        self._copies.refill([self._offer(copy) for copy in abandoned_copies()])

    def showEvent(self, event: QShowEvent) -> None:
        if not event.spontaneous():
            self.refresh()
            self._open.setFocus()

    def _ways_in(self, commands: Commands) -> QLayout:
        formats = plain_label(_FORMATS, "muted", wrap=True)
        for label in (self._invitation, formats):
            label.setAlignment(Qt.AlignmentFlag.AlignCenter)
        keys = commands.actions["paste"].shortcut().toString(QKeySequence.SequenceFormat.NativeText)
        paste = button("paste", tr("Paste cells"), lambda: commands.give("paste"), tip=keys)
        folder = button("open-folder", tr("Folder of texts…"), lambda: commands.give("open-folder"))
        for each in (self._open, paste, folder):
            each.setMinimumHeight(34)
        buttons = row(None, self._open, paste, folder, None)
        return column(self._invitation, formats, 10, buttons, gap=6, margins=(24, 30, 24, 30))

    def _cards(self) -> QLayout:
        grid = QGridLayout()
        grid.setSpacing(8)
        for index, sample in enumerate((*JOBS, SAMPLES[0])):
            card = _Card(sample)
            card.clicked.connect(lambda _=False, path=sample.path: self.path_chosen.emit(path))
            grid.addWidget(card, *divmod(index, _CARDS_ACROSS))
            grid.setColumnStretch(index % _CARDS_ACROSS, 1)
        return grid

    def _links(self, commands: Commands) -> QLayout:
        def link(sample: Sample) -> QWidget:
            choose = partial(self.path_chosen.emit, sample.path)
            return button(
                f"sample-{sample.path.stem}", sample.title, choose, "link", sample.description
            )

        paint = button("paint", tr("Paint your own…"), lambda: commands.give("paint"), "link")
        lines = {
            tr("More samples"): [*map(link, SAMPLES[1:])],
            tr("See methods work"): [*map(link, SHAPES), paint],
        }
        grid = QGridLayout()
        grid.setHorizontalSpacing(18)
        grid.setColumnStretch(1, 1)
        for line, (heading, links) in enumerate(lines.items()):
            grid.addWidget(plain_label(heading, "heading"), line, 0)
            grid.addLayout(row(*links, None, gap=16), line, 1)
        return grid

    def _describe(self, line: int) -> Text:
        return Text(self._recent[line].name, str(self._recent[line].parent))

    def _offer(self, copy: Copy) -> QWidget:
        words = Line(tr("Unsaved work was kept from last time: {work}", work=copy.description))
        words.setToolTip(
            trn("It is deleted after {count} day.", "It is deleted after {count} days.", KEPT_DAYS)
        )
        recover = button("recover", tr("Recover"), partial(self.copy_chosen.emit, copy))
        discard = button("discard", tr("Discard"), partial(self._discard, copy))
        return framed(row(words, recover, discard, margins=(16, 8, 8, 8), grow=words), "warning")

    def _discard(self, copy: Copy) -> None:
        copy.discard()
        self.refresh()


class _Card(QPushButton):
    def __init__(self, sample: Sample) -> None:
        super().__init__()
        named(self, f"sample-{sample.path.stem}", tr("{title} sample", title=sample.title))
        self.setAccessibleDescription(sample.description)
        self.setProperty("kind", "card")
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        words = plain_label(sample.description, "muted", wrap=True)
        self._inside = column(
            plain_label(sample.title, "strong"), words, None, gap=2, margins=(12, 9, 12, 9)
        )
        self.setLayout(self._inside)
        policy = self.sizePolicy()
        policy.setHorizontalPolicy(policy.Policy.Ignored)
        policy.setVerticalPolicy(policy.Policy.Preferred)
        self.setSizePolicy(policy)

    def sizeHint(self) -> QSize:
        return self._inside.sizeHint()


def _masthead() -> QLayout:
    icon = QLabel()
    icon.setPixmap(QIcon(str(ICON)).pixmap(QSize(52, 52), icon.devicePixelRatio()))
    promise = tr("Find the groups in your data, and learn whether they are real.")
    words = column(plain_label("Covey", "display"), plain_label(promise, "muted"), gap=0)
    return row(icon, words, None, gap=14)


def _indented(widget: QWidget) -> QLayout:
    return row(widget, margins=(8, 0, 0, 0))
