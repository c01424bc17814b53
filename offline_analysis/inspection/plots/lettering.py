"""Fits users' names into a picture: long ones, and those in scripts that the usual font lacks."""

import textwrap

from matplotlib.figure import Figure
from matplotlib.font_manager import fontManager
from matplotlib.text import Text

_EAST_ASIAN_FONTS = (
    *("Yu Gothic", "Microsoft YaHei", "Malgun Gothic"),  # Windows
    *("Hiragino Sans", "PingFang SC", "Apple SD Gothic Neo"),  # macOS
    "Noto Sans CJK JP",  # Linux
)


def wrapped(name: str, width: int = 32, lines: int = 2) -> str:
    """Returns the name on a few short lines. An East Asian letter takes twice the room."""
    width //= 1 if name.isascii() or max(name) < "\u2e80" else 2
    *first, last = textwrap.wrap(name, width) or [""]
    if len(first) >= lines:  # Two long names often differ only at their ends.
        first, last = first[: lines - 1], f"…{name[1 - width :]}"
    return "\n".join([*first, last])


def with_users_scripts(figure: Figure) -> Figure:
    """Returns the figure, whose text now falls back on the machine's East Asian fonts."""
    installed = set(fontManager.get_font_names())
    fallbacks = [name for name in _EAST_ASIAN_FONTS if name in installed]
    for text in figure.findobj(Text):
        if not text.get_text().isascii():
            text.set_fontfamily([*text.get_fontfamily(), *fallbacks])
    return figure
