"""Colours. They only repeat what a symbol or a word says already.

Text keeps a contrast of 4.5:1 on every background, also when a terminal has only 256 colours.
"""

from functools import cache

from rich.style import Style

_COLOURS = {
    "dark": {
        "paper": "#14181d", "ink": "#dde2e8", "dim": "#9ba5b1", "border": "#46515e", "bar": "#232d40",
        "accent": "#7fb4e8", "good": "#7ccb9a", "warn": "#edc063", "bad": "#ff8577", "chosen": "#222f5e",
    },
    "light": {
        "paper": "#faf8f2", "ink": "#20262e", "dim": "#565c64", "border": "#a9b0b8", "bar": "#e1e4e6",
        "accent": "#1f4f8c", "good": "#17622c", "warn": "#704a00", "bad": "#a82418", "chosen": "#cfe0f2",
    },
}  # fmt: skip


@cache
def style_of(theme: str, names: str) -> Style:
    colours = _COLOURS[theme]
    named = {
        "title": Style(color=colours["accent"], bold=True),
        "key": Style(color=colours["accent"], bold=True),
        "bold": Style(bold=True),
        "italic": Style(italic=True),
        "strike": Style(strike=True),
        "cursor": Style(reverse=True),
        "bar": Style(bgcolor=colours["bar"]),
        "chosen": Style(bgcolor=colours["chosen"], bold=True),
        "code": Style(color="#000000", bgcolor="#ffffff"),
        "code-solid": Style(color="#000000", bgcolor="#000000"),
        "alarm": Style(color=colours["paper"], bgcolor=colours["bad"], bold=True),
    }
    base = Style(color=colours["ink"], bgcolor=colours["paper"])
    return Style.combine([base, *(named.get(name) or Style(color=colours[name]) for name in names.split())])
