"""The look of the views' own widgets."""

from covey_desktop.theme import Colors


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
    QFrame[kind="plain"], QFrame[kind="plot"] {{
        background: {colors.surface}; border: none; border-radius: 0; padding: 0;
    }}
    QWidget[kind="page"] {{ background: {colors.surface}; }}
    """
