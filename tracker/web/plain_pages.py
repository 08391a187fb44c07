"""The two pages that have no script: the reason why a link was refused, and the link's QR code."""

from base64 import b64encode
from hashlib import sha256
from html import escape

import segno

# Inline, because a refused link can load no style sheet.
_STYLE = (
    ":root{color-scheme:light dark}"
    "body{font:1.25rem/1.4 system-ui,sans-serif;margin:5vh 1.2rem;text-align:center;overflow-wrap:anywhere}"
    "h1{font-size:1.4em}svg{width:min(62vh,85vw)}"
)
STYLE_SOURCE = f"'sha256-{b64encode(sha256(_STYLE.encode()).digest()).decode()}'"
"""What lets that one style past the content security policy."""


def _page(body: str) -> bytes:
    head = '<meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">'
    return f'<!doctype html><html lang="en">{head}<title>Hitbox</title><style>{_STYLE}</style>{body}</html>'.encode()


def refusal_page(reason: str) -> bytes:
    return _page(f"<h1>Hitbox</h1><p>{escape(reason)}</p>")


def code_page(link: str) -> bytes:
    """For a terminal whose own code will not scan, or to print."""
    code = segno.make_qr(link, error="m").svg_inline(omitsize=True, light="white")
    advice = "Join the laptop's Wi-Fi first. If that has no internet, turn mobile data off."
    return _page(f"<h1>Scan to join the game</h1>{code}<p>{escape(link)}</p><p>{advice}</p>")
