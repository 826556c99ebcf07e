"""Only the Qt plugins that Covey uses. The others would bring in GTK, OpenGL and GPL modules."""

import re
from pathlib import Path

from PyInstaller.utils.hooks.qt import add_qt6_dependencies

_WANTED = re.compile(
    r"(lib)?(q(xcb|wayland|windows|cocoa|offscreen|svg|svgicon|jpeg|xdgdesktopportal)"
    r"|(compose|ibus)platforminputcontextplugin|xdg-shell|adwaita|bradient)"
)

hiddenimports, plugins, datas = add_qt6_dependencies(__file__)
binaries = [each for each in plugins if _WANTED.fullmatch(Path(each[0]).stem)]
