"""At 1280x720 the table can be read across a room, whatever is on it."""

import pytest

from tests.table import AXIS_PLAN, US_PLAN
from tests.web.browsers import ILLEGIBLE, shows
from tests.web.party import Handset

SCREEN = (1280, 720)
FIFTY = [*(group * 10 + at for group in range(1, 6) for at in range(1, 7)), *range(61, 81)]
BATTLE = (
    "alt 11-80 M5",
    "mark 12 burning",
    "hits 13 12",
    "engine 14 1 out",
    "hits 61 5",
    "shoot 67 25 range 3 with 2 5 9",
)


def on_show(wall, selector):
    return [each.inner_text() for each in wall.locator(selector).locator("visible=true").all()]


def every_page(wall, selector, turns):
    """All that is shown while the pages turn by themselves. Each must be legible."""
    wall.clock.install()
    wall.reload()
    wall.wait_for_selector(".plate")
    seen = []
    for _ in range(turns):
        assert wall.evaluate(ILLEGIBLE) == []
        seen += on_show(wall, selector)
        wall.clock.run_for(8000)
        wall.wait_for_selector("#stale", state="hidden")
    return seen


@pytest.mark.parametrize("size", [SCREEN, (1920, 1080)])
def test_fifty_aircraft_are_on_one_page_with_the_score_the_last_roll_and_who_is_in_trouble(new, host, visit, size):
    wall = visit(host(new("ploesti-high", "name 11 Hell's Wench of the Pacific", *BATTLE)), size=size)
    assert wall.evaluate(ILLEGIBLE) == []
    assert on_show(wall, ".plate .stand") == list(map(str, FIFTY))
    assert on_show(wall, ".trouble .stand") == ["12", "14", "13"]
    assert on_show(wall, "#last-roll .die") == ["2", "5", "9"]
    shows(wall, ".headline", "Axis 19 flying, 1 lost")


def test_the_last_roll_keeps_its_dice_in_view_and_a_finished_raid_its_one_page(new, host, visit):
    table = new("ploesti-raid", US_PLAN, AXIS_PLAN, "route 1", "dice app", "start", *["next"] * 3, seed=1)
    table.do("name 61 The Longest Name That Ever Flew", *(f"exit {number} M5" for number in FIFTY[:30:2]))
    table.do("name 12 The Longest Name That Ever Flew", "hits 12 23", "dice table", "crit 12 with 19")
    wall = visit(host(table), size=SCREEN)
    assert (on_show(wall, ".page"), wall.evaluate(ILLEGIBLE)) == ([], [])
    assert on_show(wall, "#last-roll .stand, #last-roll .die") == ["12", "19"]


def test_a_dead_pilot_is_trouble_and_a_noted_card_is_none(dogfight, orks):
    def troubles(party):
        return [each["trouble"] for _, tiles in Handset(party.link).state["table"] for each in tiles if each["trouble"]]

    bombers, pilots = dogfight(), orks()
    bombers.do("crew 11 pilot dead", "engine 12 1 out")
    pilots.do("card 1 3")
    assert (troubles(bombers), troubles(pilots)) == (["Pilot down", "One engine out, speed 4"], [])


def test_a_long_line_shrinks_no_tile_and_is_shown_whole_in_turns(new, host, visit):
    party, words = host(new("ploesti-high", *BATTLE)), [f"word{at}" for at in range(65)]
    wall = visit(party, size=SCREEN)
    before = wall.locator(".plate").first.bounding_box()
    party.do(f"note {' '.join(words)}")
    assert set(" ".join(every_page(wall, "#latest li", 3)).split()) >= set(words)
    assert wall.locator(".plate").first.bounding_box() == before


def test_a_table_that_is_too_large_turns_its_own_pages(new, host, visit):
    table = new("ploesti-high", "add 101-190 b-24", *(f"mark {number} burning" for number in range(101, 191)))
    wall = visit(host(table), size=SCREEN)
    seen = every_page(wall, ".plate .stand, .trouble .stand", 3)
    assert {int(each) for text in seen for each in text.split()} == {*FIFTY, *range(101, 191)}


@pytest.mark.parametrize("size", [SCREEN, (1024, 768)])
@pytest.mark.parametrize("game", ["ploesti-raid", "ploesti-refineries", "bomber-stream", "blue-sky", "waagh"])
def test_each_game_is_legible(new, host, visit, game, size):
    pilots = [f"add {number} goffs {'Wazdakka' * number}" for number in range(1, 5)] if game == "waagh" else []
    assert visit(host(new(game, *pilots)), size=size).evaluate(ILLEGIBLE) == []
