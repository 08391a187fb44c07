"""Games that start with the aircraft of an earlier one."""

import codecs
from hashlib import sha256

import pytest

from tests.table import AXIS_PLAN, US_PLAN
from tracker.journal.chain import earlier_game, in_order
from tracker.journal.following import PlayFollower
from tracker.journal.game import Game
from tracker.journal.sequels import Link, Shelf
from tracker.model.errors import Refusal


@pytest.fixture
def raids(new):
    """Played from two copies of one set-up file. The second is the longer."""
    set_up = new("ploesti-raid", US_PLAN, AXIS_PLAN, "route 1", "start with 1 1 1")
    paths = [set_up.path.with_name(name) for name in ("monday.jsonl", "tuesday.jsonl")]
    for path, commands in zip(paths, (["exit 11 M5"], ["exit 12 M5", "exit 13 M5"]), strict=True):
        path.write_bytes(set_up.path.read_bytes())
        with Game(path, write=True) as game:
            for command in commands:
                game.run(command)
    return paths


def test_two_copies_of_one_set_up_file_are_not_confused(new, raids):
    monday, tuesday = raids
    low = [new("ploesti-low", from_raid=path).path for path in raids]
    assert [earlier_game(path, Shelf(monday.parent.glob("*.jsonl"))) for path in low] == raids
    assert earlier_game(low[0], Shelf([tuesday])) is None
    assert in_order([low[0], tuesday, monday]) == [monday, low[0], tuesday]
    follower = PlayFollower(Game(monday), list, list)
    follower.poll()
    assert follower.shown.game.store.path == low[0]


def test_the_earlier_game_is_found_after_a_correction_and_a_change_of_line_endings(new, raids):
    monday, _ = raids
    low = new("ploesti-low", from_raid=monday).path
    with Game(monday, write=True) as game:
        game.run("amend 5 exit 12 M5")
    monday.write_bytes(monday.read_bytes().replace(b"\n", b"\r\n\r\n"))
    assert earlier_game(low, Shelf(raids)) == monday


@pytest.mark.parametrize("gained", [codecs.BOM_UTF8, b"\r\n", codecs.BOM_UTF8 + b"\n"])
def test_games_stay_linked_when_either_gains_a_byte_order_mark_or_a_blank_first_line(new, raids, gained):
    monday, _ = raids
    low = new("ploesti-low", from_raid=monday).path
    for path in (monday, low):
        path.write_bytes(gained + path.read_bytes())
        assert earlier_game(low, Shelf(raids)) == monday


def test_an_earlier_releases_link_to_a_game_with_a_byte_order_mark_still_holds(raids):
    monday, _ = raids
    monday.write_bytes(codecs.BOM_UTF8 + monday.read_bytes())
    assert Link(sha256(monday.read_bytes().splitlines()[0]).hexdigest()[:16]).leads_to(monday)


@pytest.mark.parametrize("game", ["waagh", "ploesti-low"])
def test_a_game_with_no_sequel_says_so_in_its_own_terms(new, game):
    with pytest.raises(Refusal, match="No aircraft go on from a game of WAAGH") as refusal:
        new(game, from_raid=new("waagh").path)
    assert "raid" not in str(refusal.value)


def test_a_game_that_starts_with_its_own_aircraft_is_no_sequel(new, raids):
    with pytest.raises(Refusal, match="cannot follow"):
        new("waagh", from_raid=raids[0])
