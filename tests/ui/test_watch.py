"""The players' screen shows everybody, and goes where the game goes."""

import os
import re

import pytest

from tests.keyboard import Keyboard
from tests.table import AXIS_PLAN, US_PLAN
from tracker.journal import following
from tracker.journal.game import Game
from tracker.ui import watch
from tracker.ui.toolkit.text import fit


class Audience:
    def __init__(self, table, monkeypatch):
        self._now = 0
        for module in (watch, following):
            monkeypatch.setattr(module, "monotonic", lambda: self._now)
        self.watcher = watch.Watcher(Game(table.path), "dark", secrets=False)

    def sees(self, after=0, size=(80, 24)):
        self._now += after
        self.watcher.poll()
        lines = self.watcher.draw(*size)
        assert len(lines) == size[1]
        return "\n".join("".join(span.text for span in fit(line, size[0])) for line in lines)


@pytest.fixture
def battered(new):
    table = new("ploesti-high")
    numbers = list(table.game.view().state.aircraft)
    for at, number in enumerate(numbers):
        table.do(f"player {number} Player {at // 7}", f"hits {number} {at % 4 + 1}", f"name {number} Nose art {at}")
        table.do(f"mark {number} {('burning', 'no-turn', 'no-dive')[at % 3]}", f"engine {number} 1 out")
    return table


@pytest.mark.parametrize("size", [(80, 24), (140, 45), (30, 14)])
def test_it_pages_by_itself_through_every_restriction_and_then_the_scratches(battered, monkeypatch, size):
    audience = Audience(battered, monkeypatch)
    pages = [audience.sees(size=size)]
    while (page := audience.sees(watch.PAGE_SECONDS, size)) != pages[0]:
        pages.append(page)
    told = "\n".join(page.partition("Latest rolls")[0] for page in pages)
    assert all(f"Player {at}" in told for at in range(8))
    if size == (80, 24):
        for section in told.split("Hits, and who is out", 1):
            runs = re.findall(r"\b(\d\d)(?:-(\d\d))?(?=[:,]| Nose)", section)
            named = {number for low, high in runs for number in range(int(low), int(high or low) + 1)}
            assert named >= set(battered.game.view().state.aircraft)
        assert "burning" not in told.partition("Hits, and who is out")[2]


def test_a_page_can_be_held_and_turned(battered, monkeypatch):
    audience = Audience(battered, monkeypatch)
    audience.sees()
    audience.watcher.press("p")
    assert "page 1 of" in audience.sees(after=60)
    audience.watcher.press(" ")
    assert "page 2 of" in audience.sees(after=60)


def test_a_player_with_nothing_to_allow_for_is_told_so(new, monkeypatch):
    table = new("ploesti-low", "player 11-56 Red", "player 61-80 Blue", "add 91 target", "bomb 11 91 0")
    table.do("mark 61 rudder")
    restrictions, _, scratches = Audience(table, monkeypatch).sees().partition("Hits, and who is out")
    assert ("None for Red" in restrictions, "61: cannot turn" in restrictions) == (True, True)
    assert "11: bombs gone" in scratches


def test_it_follows_the_raid_on_to_its_own_low_level_game_and_back(new, monkeypatch):
    raid, other = (new("ploesti-raid", US_PLAN, AXIS_PLAN, "route 1", "start with 1 1 1", seed=n) for n in (1, 2))
    for table in (raid, other):
        table.do("exit 11 M5")
    audience = Audience(raid, monkeypatch)
    raid.path.with_name("junk.jsonl").write_bytes(b"[\xff")
    new("ploesti-low", from_raid=other.path)
    assert "Ploesti raid" in audience.sees(after=5)
    low = new("ploesti-low", "mark 11 burning", from_raid=raid.path)
    assert all(text in audience.sees(after=5) for text in ("Ploesti, low level", "11: burning"))
    later = low.path.stat().st_mtime + 10
    os.utime(raid.path, (later, later))
    assert "Ploesti raid" in audience.sees(after=5)


@pytest.mark.parametrize("is_deleted", [False, True])
def test_it_follows_a_game_that_goes_on_in_another_folder_and_then_its_sequel(new, monkeypatch, tmp_path, is_deleted):
    raid, moved = new("ploesti-raid", US_PLAN, AXIS_PLAN, "route 1", "start with 1 1 1"), tmp_path / "usb" / "on.jsonl"
    audience, left = Audience(raid, monkeypatch), raid.path
    audience.sees()
    moved.parent.mkdir()
    Keyboard(raid.game).type(f"W{moved}⏎")
    if is_deleted:
        left.unlink()
    raid.do("exit 11 M5", "mark 12 burning")
    assert "12: burning" in audience.sees(after=5)
    new("ploesti-low", from_raid=moved)
    assert "Ploesti, low level" in audience.sees(after=5)


def test_a_backup_that_is_played_on_the_side_is_not_followed(new, monkeypatch):
    table = new("ploesti-high", "mark 11 burning")
    audience, backup = Audience(table, monkeypatch), table.path.with_name("backup.jsonl")
    backup.write_bytes(table.path.read_bytes())
    audience.sees(after=5)
    with Game(backup, write=True) as game:
        game.run("mark 12 burning")
        game.run("mark 13 burning")
    assert "11: burning" in audience.sees(after=5)


def test_each_pilot_has_a_line_in_a_game_with_a_scoreboard(new, monkeypatch):
    table = new("waagh", *(f"add {number} goffs Grim" for number in range(1, 9)), "player 8 Red")
    screen = Audience(table, monkeypatch).sees()
    assert re.findall(r"^│ (\d) Grim", screen, re.MULTILINE) == list("12345678")
    assert "8 Grim (Red): level 1, score 3" in screen
