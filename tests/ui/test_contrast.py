import pytest
from rich.color import ColorSystem

from tracker.ui.toolkit.text import style_of

TEXTS = ("", "dim", "accent", "title", "key", "good", "warn", "bad")
BACKGROUNDS = ("", "bar", "chosen")


def luminance(colour, system):
    """As WCAG 2 defines it."""
    parts = colour.downgrade(system).get_truecolor().normalized
    red, green, blue = (part / 12.92 if part <= 0.04045 else ((part + 0.055) / 1.055) ** 2.4 for part in parts)
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue


@pytest.mark.parametrize("system", [ColorSystem.TRUECOLOR, ColorSystem.EIGHT_BIT])
@pytest.mark.parametrize("theme", ["dark", "light"])
def test_all_text_can_be_read_on_every_background(theme, system):
    ratios = {}
    for names in ("alarm", *(f"{text} {background}" for text in TEXTS for background in BACKGROUNDS)):
        style = style_of(theme, names)
        darker, lighter = sorted(luminance(colour, system) for colour in (style.color, style.bgcolor))
        ratios[names] = (lighter + 0.05) / (darker + 0.05)
    assert {names: ratio for names, ratio in ratios.items() if ratio < 4.5} == {}


@pytest.mark.parametrize("theme", ["dark", "light"])
def test_the_paper_the_stripes_and_the_chosen_row_all_differ_in_256_colours(theme):
    colours = {style_of(theme, name).bgcolor.downgrade(ColorSystem.EIGHT_BIT).number for name in BACKGROUNDS}
    assert len(colours) == len(BACKGROUNDS)
