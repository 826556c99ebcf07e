"""The look of the views' own widgets."""

from covey_desktop.support.theme import Colors


def paper_sheet(colors: Colors, family: str) -> str:
    """For one picture, in other colours than the window around it."""
    lettering = f'font-family: "{family}";' if family else ""
    return f"""
    * {{ color: {colors.text}; {lettering} }}
    QLabel[tone="muted"] {{ color: {colors.muted}; }}
    QFrame[kind="card"], QHeaderView, QHeaderView::section {{ background: {colors.surface}; }}
    QScrollBar::handle {{ background: {colors.line}; }}
    {style_sheet(colors)}
    """


def style_sheet(colors: Colors) -> str:
    return f"""
    #view-pages {{ background: {colors.surface}; }}
    #view-bar-strip {{ background: {colors.surface}; border-bottom: 1px solid {colors.line}; }}
    #view-bar {{ background: transparent; }}
    #view-bar::tab {{
        background: transparent; color: {colors.muted}; border: none; margin: 0;
        border-bottom: 2px solid transparent; padding: 9px 11px 7px 11px;
    }}
    #view-bar::tab:hover {{ color: {colors.text}; }}
    #view-bar::tab:selected {{ color: {colors.text}; border-bottom-color: {colors.accent}; }}
    #view-bar::tab:selected:focus {{ background: {colors.tint}; }}
    QToolButton[kind="view-tool"] {{
        background: transparent; color: {colors.muted}; border: 1px solid transparent;
        border-radius: 5px; padding: 3px 6px;
    }}
    QToolButton[kind="view-tool"]:hover {{ background: {colors.hover}; color: {colors.text}; }}
    QToolButton[kind="view-tool"]:checked {{ background: {colors.tint}; color: {colors.text}; }}
    QToolButton[kind="view-tool"]:focus {{ border-color: {colors.accent}; }}
    QToolButton[kind="view-tool"]:disabled {{ color: {colors.noise}; }}
    QToolButton[kind="adopt"] {{
        background: {colors.surface}; color: {colors.accent}; border: 1px solid {colors.line};
        border-radius: 5px; padding: 2px 7px;
    }}
    QToolButton[kind="adopt"]:hover, QToolButton[kind="adopt"]:focus {{
        border-color: {colors.accent};
    }}
    QToolButton[kind="adopt"]:disabled {{
        background: transparent; color: {colors.muted}; border-color: transparent;
    }}
    QFrame[kind="plain"], QFrame[kind="plot"] {{
        background: {colors.surface}; border: none; border-radius: 0; padding: 0;
    }}
    QTableView[kind="heat"] {{
        background: {colors.surface}; border: none; border-radius: 0; padding: 2px 12px;
    }}
    QTableView[kind="heat"] QTableCornerButton::section,
    QTableView[kind="plain"] QTableCornerButton::section {{
        background: {colors.surface}; border: none;
    }}
    #table-rows QHeaderView {{ background: {colors.surface}; border: none; }}
    #table-rows QHeaderView::section {{
        background: {colors.surface}; color: {colors.muted}; border: none; padding: 5px 10px;
    }}
    #table-rows QHeaderView::section:horizontal {{ border-bottom: 1px solid {colors.line}; }}
    #table-rows QHeaderView::section:vertical {{ padding: 0 6px; }}
    #table-reader {{
        background: {colors.window}; border: none; border-top: 1px solid {colors.line};
        border-radius: 0; padding: 4px 10px;
    }}
    QFrame[kind="options"] {{ background: {colors.window}; border: 1px solid {colors.line}; }}
    QFrame[kind="card"] {{ border: 1px solid {colors.line}; border-radius: 8px; }}
    QLineEdit[kind="name"] {{
        background: transparent; border: 1px solid transparent; border-radius: 5px;
        padding: 2px 3px;
    }}
    QLineEdit[kind="name"]:hover:!read-only {{ border-color: {colors.line}; }}
    QLineEdit[kind="name"]:focus:!read-only {{ border-color: {colors.accent}; }}
    QLabel[kind="section"] {{ padding-top: 8px; qproperty-indent: 0; }}
    #quality-verdict {{ background: {colors.hover}; border-radius: 8px; }}
    #quality-verdict[verdict="strong"] {{ background: #24{colors.good[1:]}; }}
    #quality-verdict[verdict="weak"] {{ background: {colors.caution_tint}; }}
    QWidget[kind="page"] {{ background: {colors.surface}; }}
    """
