"""What to tell someone on whose computer Qt cannot start."""

import os
import sys

from covey.core.messages import tr

_INSTALL = """\
  Debian, Ubuntu: sudo apt install libegl1 libgl1 libglib2.0-0 libfontconfig1 libdbus-1-3 \
libxkbcommon-x11-0 libxcb-cursor0 libxcb-icccm4 libxcb-keysyms1 libxcb-shape0
  Fedora: sudo dnf install mesa-libEGL mesa-libGL fontconfig dbus-libs libxkbcommon-x11 \
xcb-util-cursor xcb-util-wm xcb-util-keysyms"""
_NO_DISPLAY = tr("There is no display. Start Covey from a desktop, or use “covey run FILE”.")


def advice_on_starting(cause: str = "") -> str:
    lines = [tr("Covey cannot open its window. {cause}", cause=cause).strip()]
    if sys.platform == "linux":
        if not (os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")):
            lines.append(_NO_DISPLAY)
        lines += [
            tr("Qt needs some system libraries. Install them, then start Covey again:"),
            _INSTALL,
        ]
    return "\n".join(lines)
