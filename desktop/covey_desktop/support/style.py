"""The look of the whole application, made from the theme's colours."""

from functools import cache
from pathlib import Path

from PySide6.QtGui import QColor, QFont, QFontMetrics, QIcon, QPalette
from PySide6.QtWidgets import QApplication

from covey_desktop.support.fonts import STRONG
from covey_desktop.support.theme import Colors, theme

_GLYPHS = Path(__file__).with_name("glyphs")


@cache
def glyph(name: str) -> QIcon:
    return QIcon(str(_GLYPHS / f"{name}.svg"))


def apply_style(application: QApplication) -> None:
    application.setPalette(_palette(theme().colors))
    application.setStyleSheet(_sheet(theme().colors, application.font()))


def _palette(colors: Colors) -> QPalette:
    palette, role = QPalette(QColor(colors.window), QColor(colors.window)), QPalette.ColorRole
    texts = (role.WindowText, role.Text, role.ButtonText, role.ToolTipText, role.HighlightedText)
    for roles, color in {
        texts: colors.text,
        (role.Base, role.ToolTipBase): colors.surface,
        (role.AlternateBase,): colors.window,
        (role.PlaceholderText,): colors.muted,
        (role.Highlight,): colors.tint,
        (role.Link, role.LinkVisited, role.Accent): colors.accent,
    }.items():
        for each in roles:
            palette.setColor(each, QColor(color))
    for each in texts:
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor(colors.noise))
    return palette


def _image(name: str) -> str:
    return f'image: url("{(_GLYPHS / name).as_posix()}.svg")'


def _sheet(c: Colors, font: QFont) -> str:
    points, line = font.pointSizeF(), QFontMetrics(font).height()
    pressed = QColor(c.accent).darker(115).name()
    return f"""
    QLabel[tone="muted"] {{ color: {c.muted}; }}
    QLabel[tone="strong"] {{ font-weight: {STRONG.value}; }}
    QLabel[tone="heading"] {{ color: {c.muted}; font-weight: {STRONG.value}; }}
    QLabel[tone="title"] {{ font-size: {points * 1.45:.1f}pt; font-weight: {STRONG.value}; }}
    QLabel[tone="display"] {{ font-size: {points * 2.5:.1f}pt; font-weight: {STRONG.value}; }}
    QLabel[tone="caution"] {{ color: {c.caution}; }}
    QLabel[verdict] {{ border-radius: 9px; padding: 3px 9px; font-weight: {STRONG.value}; }}
    QLabel[verdict="strong"] {{ background: {c.good_tint}; color: {c.good}; }}
    QLabel[verdict="weak"] {{ background: {c.caution_tint}; color: {c.caution}; }}
    QLabel[verdict="none"], QLabel[verdict="unknown"] {{
        background: {c.hover}; color: {c.text}; }}

    QFrame[kind="rule"] {{ background: {c.line}; }}
    QFrame[kind="sheet"] {{ background: {c.surface}; }}
    QFrame[kind="card"] {{
        background: {c.surface}; border: 1px solid {c.line}; border-radius: 8px;
    }}
    QFrame[kind="warning"] {{ background: {c.caution_tint}; }}
    QFrame[kind="drop"] {{
        background: {c.surface}; border: 1px dashed {c.noise}; border-radius: 12px;
    }}
    QFrame[kind="drop"][hovered="true"] {{ background: {c.tint}; border-color: {c.accent}; }}
    QScrollArea[kind="bare"], QWidget[kind="bare"] {{ background: transparent; border: none; }}
    QSplitter::handle {{ background: {c.line}; }}

    QPushButton {{
        background: {c.surface}; border: 1px solid {c.line}; border-radius: 6px;
        padding: 5px 12px; outline: none;
    }}
    QPushButton:hover, QPushButton:pressed {{ background: {c.hover}; }}
    QPushButton:focus {{ border-color: {c.accent}; }}
    QPushButton:disabled {{ background: transparent; color: {c.noise}; }}
    QPushButton[kind="menu"] {{ padding-right: 26px; }}
    QPushButton[kind="ticks"] {{ padding: 4px 8px; text-align: left; }}
    QPushButton::menu-indicator {{
        {_image("down")}; width: 12px; height: 12px; subcontrol-position: right center; left: -8px;
    }}
    QPushButton[kind="primary"] {{
        background: {c.accent}; color: {c.on_accent}; border-color: {c.accent};
        font-weight: {STRONG.value};
    }}
    QPushButton[kind="primary"]:hover {{ background: {pressed}; }}
    QPushButton[kind="primary"]:focus {{ background: {pressed}; border-color: {c.text}; }}
    QPushButton[kind="primary"]:disabled {{
        background: {c.hover}; color: {c.muted}; border-color: {c.hover};
    }}
    QPushButton[kind="link"], QPushButton[kind="fold"], QPushButton[kind="glyph"] {{
        background: transparent; border: 1px solid transparent; border-radius: 4px;
        padding: 2px 0; text-align: left;
    }}
    QPushButton[kind="link"] {{ color: {c.accent}; }}
    QPushButton[kind="link"]:hover {{ text-decoration: underline; }}
    QPushButton[kind="link"]:disabled {{ color: {c.noise}; }}
    QPushButton[kind="fold"] {{ color: {c.muted}; }}
    QPushButton[kind="glyph"] {{ padding: 3px; text-align: center; }}
    QPushButton[kind="glyph"]:hover {{ background: {c.hover}; }}
    QPushButton[kind="link"]::menu-indicator, QPushButton[kind="glyph"]::menu-indicator {{
        image: none; width: 0;
    }}
    QPushButton[kind="link"]:focus, QPushButton[kind="fold"]:focus,
    QPushButton[kind="glyph"]:focus {{ border-color: {c.accent}; }}
    QPushButton[kind="card"] {{ border-radius: 8px; padding: 0; }}

    QComboBox, QLineEdit, QAbstractSpinBox {{
        background: {c.surface}; border: 1px solid {c.line}; border-radius: 6px;
        padding: 3px 6px; min-height: {line + 3}px;
        selection-background-color: {c.tint}; selection-color: {c.text};
    }}
    QAbstractSpinBox {{ max-height: {line + 3}px; }}
    QAbstractScrollArea::corner {{ border: none; }}
    QComboBox {{ combobox-popup: 0; padding-left: 8px; }}
    QComboBox:focus, QLineEdit:focus, QAbstractSpinBox:focus {{ border-color: {c.accent}; }}
    QComboBox:disabled, QLineEdit:disabled, QAbstractSpinBox:disabled {{
        background: transparent; color: {c.noise};
    }}
    QAbstractItemView QLineEdit {{ border-radius: 3px; padding: 0 2px; }}
    QComboBox::drop-down {{ border: none; width: 20px; }}
    QComboBox::down-arrow {{ {_image("down")}; width: 12px; height: 12px; }}
    QComboBox QAbstractItemView {{ border: 1px solid {c.line}; outline: none; }}
    QComboBox QAbstractItemView::item {{ padding: 4px 6px; }}
    QComboBox QAbstractItemView::item:disabled {{ color: {c.muted}; background: {c.window}; }}
    QComboBox QAbstractItemView::item:selected {{ background: {c.tint}; color: {c.text}; }}
    QAbstractSpinBox::up-button, QAbstractSpinBox::down-button {{ border: none; width: 20px; }}
    QAbstractSpinBox::up-arrow {{ {_image("up")}; width: 11px; height: 11px; }}
    QAbstractSpinBox::down-arrow {{ {_image("down")}; width: 11px; height: 11px; }}
    QCheckBox {{ spacing: 7px; outline: none; }}
    QCheckBox:focus {{ color: {c.accent}; }}
    QCheckBox::indicator {{
        width: 14px; height: 14px; border: 1px solid {c.noise}; border-radius: 4px;
        background: {c.surface};
    }}
    QCheckBox::indicator:checked {{
        background: {c.accent}; border-color: {c.accent}; {_image(theme().tick)};
    }}
    QCheckBox::indicator:disabled {{ background: {c.hover}; border-color: {c.line}; }}

    QListView[kind="bare"] {{ background: transparent; border: none; outline: none; }}
    QTableView, QTextEdit, QPlainTextEdit {{
        border: 1px solid {c.line}; gridline-color: {c.hover};
    }}
    QHeaderView {{ background: {c.surface}; }}
    QHeaderView::section, QTableCornerButton::section {{
        background: {c.surface}; color: {c.muted}; border: none; padding: 4px 6px;
    }}
    QHeaderView::section:horizontal {{ border-bottom: 1px solid {c.line}; }}
    QTabBar[kind="pills"] {{ outline: none; }}
    QTabBar[kind="pills"]::tab {{
        color: {c.muted}; border: 1px solid transparent; border-radius: 6px; padding: 4px 8px;
    }}
    QTabBar[kind="pills"]::tab:selected {{ background: {c.hover}; color: {c.text}; }}
    QTabBar[kind="pills"]::tab:selected:focus {{ border-color: {c.accent}; }}

    QScrollBar {{ background: transparent; }}
    QScrollBar:vertical {{ width: 10px; }}
    QScrollBar:horizontal {{ height: 10px; }}
    QScrollBar::handle {{ background: {c.line}; border-radius: 3px; margin: 2px; }}
    QScrollBar::handle:vertical {{ min-height: 28px; }}
    QScrollBar::handle:horizontal {{ min-width: 28px; }}
    QScrollBar::handle:hover {{ background: {c.noise}; }}
    QScrollBar::add-line, QScrollBar::sub-line {{ width: 0; height: 0; }}
    QScrollBar::add-page, QScrollBar::sub-page {{ background: none; }}
    QProgressBar {{ background: {c.line}; border: none; border-radius: 2px; max-height: 5px; }}
    QProgressBar::chunk {{ background: {c.accent}; border-radius: 2px; }}
    QSlider::groove:horizontal {{ background: {c.line}; height: 4px; border-radius: 2px; }}
    QSlider::sub-page:horizontal {{ background: {c.noise}; border-radius: 2px; }}
    QSlider::handle:horizontal {{
        background: {c.surface}; border: 1px solid {c.muted}; width: 12px; margin: -5px 0;
        border-radius: 7px;
    }}
    QSlider::handle:horizontal:focus {{ background: {c.accent}; border-color: {c.accent}; }}

    QMenuBar {{ background: {c.window}; border-bottom: 1px solid {c.line}; padding: 1px 6px; }}
    QMenuBar::item {{ padding: 4px 9px; border-radius: 4px; }}
    QMenuBar::item:selected {{ background: {c.hover}; }}
    QMenu {{ background: {c.surface}; border: 1px solid {c.line}; padding: 4px; }}
    QMenu::item {{ padding: 5px 22px 5px 14px; border-radius: 4px; }}
    QMenu::item:selected {{ background: {c.tint}; }}
    QMenu::item:disabled {{ color: {c.noise}; }}
    QMenu::separator {{ background: {c.line}; height: 1px; margin: 4px 6px; }}
    QStatusBar {{ color: {c.muted}; border-top: 1px solid {c.line}; }}
    QStatusBar::item {{ border: none; }}
    QToolTip {{
        background: {c.surface}; color: {c.text}; border: 1px solid {c.line}; padding: 5px;
    }}
    """
