"""Modifiers, columns, counters, parts and repeated rolls, in a club's file."""

from fractions import Fraction
from pathlib import Path

import pytest

from tests.table import odds_of, play_at_random
from tracker.engine.combat import counters, effects
from tracker.engine.needs import Given
from tracker.engine.play import Cause
from tracker.engine.resolve import attempt
from tracker.reports import export, reference
from tracker.views.log_lines import entry_text

MODIFIED = """
dice = "2d6"
modifiers.engine = { text = "engine out", plus = -1, each = "engine-out" }
modifiers.big = { plus = 2, if = "b-17" }
modifiers.calibre = { ask = "number" }
rows."-1 or less".text = "Far off"
rows.2-11.text = "Near"
rows.12.text = "Close"
rows."15+" = { text = "Gone", do = [{ add = "lost" }] }
"""
COLUMNS = """
dice = "d6"
column_by = "range"
columns."Point blank" = { band = "1-2" }
columns."far" = { band = "4+" }
rows.1-5.in."Point blank" = { text = "Hit", do = [{ hits = 2 }] }
rows.1-5.in."far" = {}
rows.6 = { text = "Again", do = [{ roll = "t" }] }
"""
BY_ROLE = """
dice = "d6"
columns.small = { if = "fighter" }
columns.big = {}
rows.1-6.in = { small.text = "Ouch", big.text = "Ping" }
"""
TRACKS = """
dice = "d6"
rows.1-2 = { text = "Wing", do = [{ hits = 1, part = "wing" }] }
rows.3-4 = { text = "Burst", do = [{ spend = 2, counter = "ammo" }] }
rows.5 = { text = "Mend", do = [{ hits = -1, part = "wing", if = "wing-damaged" }, { spend = -9, counter = "ammo" }] }
rows.6 = { text = "Cook off", do = [{ hits = 1, each = "ammo" }] }
[parts.wing]
boxes = { bomber = 2 }
gives = ["no-turn"]
then = [{ hits = 5 }]
[counters.ammo]
text = "ammunition"
boxes = 3
gives = ["aborting"]
[aircraft.b-17]
parts.wing = 4
"""


def repeated(how, then='{ crew = "kill" }'):
    first = f'dice = "d2"\nrows.1-2 = {{ text = "All", do = [{{ roll = "u", {how} }}] }}\n'
    return first + f'[tables.u]\ndice = "d6"\nrows.1 = {{ text = "Hit", do = [{then}] }}\nrows.2-6.text = "Safe"'


@pytest.fixture
def club(new):
    def start(table, *commands):
        Path("club.toml").write_text(f"[tables.t]\n{table}")
        return new("club.toml", "add 1 b-24", "add 2 me-110", "add 3 b-17", *commands)

    return start


def run(table, procedure, *answers):
    left = list(answers)
    done = attempt(table.game.rules, table.game._ledger.state, procedure, lambda _need: Given(str(left.pop(0))))
    assert not left
    return [entry_text(entry) for entry in done.entries]


def chances(table, question):
    found = odds_of(table.game, question)
    return {name.lstrip("~"): chance for name, chance in found.chances.items()}, found.unresolved


@pytest.mark.parametrize(
    ("commands", "line"),
    [
        (["crit 1 with 0 3 4"], "1 t 2d6 = 7 (3, 4): Near"),
        (["engine 1 1 out", "crit 1 with 0 3 4"], "1 t 2d6 = 7 (3, 4), -1 engine out = 6: Near"),
        (
            ["engine 3 1 out", "engine 3 2 out", "crit 3 with -9 1 1"],
            "3 t 2d6 = 2 (1, 1), -2 engine out (x2), +2 big, -9 calibre = -7: Far off",
        ),
        (["crit 1 with -2 1 1"], "1 t 2d6 = 2 (1, 1), -2 calibre = 0: Near (no row for 0, so 2)"),
        (["crit 3 with 0 6 6"], "3 t 2d6 = 12 (6, 6), +2 big = 14: Close (no row for 14, so 12)"),
        (["crit 1 with 90 1 1"], "1 t 2d6 = 2 (1, 1), +90 calibre = 92: Gone → LOST"),
    ],
)
def test_the_log_shows_each_modifier(club, commands, line):
    table = club(MODIFIED, *commands[:-1])
    assert table.do(commands[-1]) == line
    assert entry_text(table.reopened().game.view().log()[-1].entries[-1]) == line


def test_a_modifier_can_look_at_the_attacker(club):
    table = club('dice = "d6"\nmodifiers.heavy = { if = "bomber", on = "attacker" }\nrows."1+".text = "x"')
    assert "+1 heavy = 4" in table.do("crit 2 by 1 with 3")
    assert "+1 heavy = 4" in table.do("crit 2 with 3 3")
    assert "heavy" not in table.do("crit 1 by 2 with 3", "crit 1 by other with 3", "crit 1 with none 3")


def test_modifiers_count_in_the_odds(club):
    table = club(MODIFIED.replace('"15+"', '"13+"'))
    assert chances(table, "crit 3")[0]["lost"] == Fraction(3, 36)
    table.do("engine 3 1 out")
    assert chances(table, "crit 3")[0]["lost"] == Fraction(1, 36)
    assert odds_of(table.game, "crit 3").assumed == ("calibre: 0",)


def test_a_column_is_chosen_by_its_band_and_asked_once(club):
    table = club(COLUMNS)
    assert table.do("crit 1 with 400 1") == "1 t d6 = 1: no effect (range far)"
    table.do("crit 1 with 2 6 6 1")
    assert table[1]["hits"] == 2
    table.refuses("crit 1 with 3 1", r"no column for range '3'. Choose from Point blank \(1-2\) or far \(4\+\)")
    table.refuses("crit 1 with 0 1", "a number from 1")


def test_a_column_is_chosen_by_name_or_by_state(club):
    table = club(COLUMNS.replace('band = "1-2"', "").replace('band = "4+"', ""))
    assert "Hit (range Point blank)" in table.do("crit 1 with point-blank 1")
    table = club(BY_ROLE)
    assert (
        table.do("crit 1 with 1", "crit 2 with 1") == "1 t d6 = 1: Ping (column big)\n2 t d6 = 1: Ouch (column small)"
    )


@pytest.mark.parametrize("column", ["2", "POINT BLANK", "po"])
def test_the_referees_column_and_modifier_hold_for_a_roll_again(club, column):
    log = run(club(COLUMNS), lambda play: effects.roll_table(play, "t", 1, Cause(), column=column, plus=1), 5, 1)
    assert log == [
        "1 t d6 = 5, +1 by the referee = 6: Again (range Point blank)",
        "1 t d6 = 1, +1 by the referee = 2: Hit (range Point blank) → 2/24 boxes",
    ]


def test_a_result_can_choose_the_next_column_and_modify_it(club):
    first = 'dice = "d2"\nrows.1-2 = { text = "On", do = [{ roll = "u", column = "small", plus = 2 }] }\n[tables.u]'
    table = club(first + BY_ROLE + 'rows."7+".text = "Over"')
    assert table.do("crit 1 with 1 5").endswith("1 u d6 = 5, +2 for this result = 7: Over (column small)")


def test_amending_changes_the_answers_and_the_later_modifiers(club):
    table = club(COLUMNS, "crit 1 with 9 1")
    table.do(f"amend {table.game.view().log()[-1].id} with 1 1")
    assert table[1]["hits"] == 2
    table = club(MODIFIED, "engine 1 1 out", "crit 1 with 3 6 6")
    assert "lost" not in table.flags(1)
    table.do(f"strike {table.game.view().log()[-2].id}")
    assert "lost" in table.flags(1)


def test_a_part_tells_once_and_can_be_mended(club):
    table = club(TRACKS)
    assert table.do("crit 1 with 1").endswith("wing 1/2")
    assert table.do("crit 1 with 1").endswith("wing destroyed, cannot turn or slip, 5/24 boxes")
    assert table.do("crit 1 with 1").endswith("wing destroyed already")
    assert "can turn again" in table.do("crit 1 with 5")
    assert table.do("crit 2 with 1").endswith("has no wing")
    assert table.do("crit 3 with 1").endswith("wing 1/4")
    assert table.reopened().game.view().cards[1].damage == ["5/24 hits", "wing 1/2"]


def test_a_counter_runs_down_and_no_further(club):
    table = club(TRACKS)
    assert table.do("crit 1 with 3").endswith("ammunition 1 of 3 left")
    table.do("crit 1 with 6", "crit 1 with 3", "crit 1 with 6")
    assert (table[1]["hits"], table.flags(1)) == (1, {"aborting"})
    assert run(table, lambda play: counters.set_counter(play, 1, "ammo", 2)) == [
        "1 ammunition 2 of 3 left → no longer aborting"
    ]
    table.do("crit 1 with 5", "crit 1 with 6")
    assert (table[1]["hits"], table.flags(1)) == (4, set())


def test_parts_and_counters_count_in_the_odds(club):
    found, _ = chances(club(TRACKS, "crit 1 with 1", "crit 1 with 3"), "crit 1")
    assert (found["no-turn"], found["aborting"]) == (Fraction(1, 3), Fraction(1, 3))


def test_a_roll_for_each_man_or_gun_falls_on_that_man(club):
    table = club(repeated('each = "man"'))
    assert table.do("crit 2 with 1 4 1").endswith("2 u for gunner d6 = 1: Hit → gunner killed, his guns silent")
    assert len(table.do("crit 2 with 1 4").splitlines()) == 2
    table = club(repeated('each = "gun"'), "crew 1 bombardier panicked", "crit 1 with 1  2 2 2 2 1")
    assert [man["seat"] for man in table[1]["crew"] if man["state"] == "dead"] == ["tail"]


def test_repeats_end_with_the_aircraft(club):
    table = club(repeated('times = "d6"', '{ add = "lost" }'))
    assert table.do("crit 1 with 1 5 2 1").endswith("LOST")


@pytest.mark.parametrize(
    ("how", "then", "event", "chance"),
    [
        ("times = 12", "{ hits = 1 }", "boxes crossed", 1 - Fraction(5, 6) ** 12),
        ('times = 12 }, { note = "and more"', "{ hits = 1 }", "boxes crossed", 1 - Fraction(5, 6) ** 12),
        ("times = 2 }, { hits = 8", "{ hits = 1 }", "lost", Fraction(1, 36)),
        ("times = 5", "{ hits = 2 }", "lost", Fraction(1, 6) ** 5),
        ('times = "d2"', '{ add = "lost" }', "lost", (Fraction(1, 6) + Fraction(11, 36)) / 2),
        ('each = "man"', '{ crew = "kill" }', "a crewman hit", Fraction(11, 36)),
        ('each = "gun"', '{ crew = "kill" }', "out-of-control", Fraction(1, 6)),
    ],
)
def test_repeats_count_exactly_in_the_odds(club, how, then, event, chance):
    found, unresolved = chances(club(repeated(how, then)), "crit 2")
    assert (found[event], unresolved) == (chance, 0)


def test_d66_is_two_dice_in_order(club):
    table = club('dice = "d66"\nrows.11-16 = { text = "Low", do = [{ add = "lost" }] }\nrows.21-66.text = "High"')
    assert table.do("crit 1 with 6 1", "roll d66 with 3 5") == "1 t d66 = 61 (6, 1): High\nfree roll d66 = 35 (3, 5)"
    table.refuses("roll d66 with 39", "1 to 6")
    assert chances(table, "crit 1")[0]["lost"] == Fraction(1, 6)


def test_a_format_1_table_with_66_rows_keeps_its_die(club):
    table = club('dice = "d66"\nrows.1-38.text = "Low"\nrows.39-66.text = "High"').reopened()
    assert table.do("crit 1 with 39") == "1 t d66 = 39: High"


def test_a_format_1_roll_penalty_still_works(club):
    rows = 'rows.1-2 = { text = "Hurt", do = [{ crew = "kill" }] }\nrows.3-8.text = "Fine"'
    table = club(f'dice = "d8"\n{rows}\n[conditions.jinx]\nroll_penalty = 2', "mark 1 jinx")
    assert table.do("crit 1 with 2 10").splitlines() == [
        "1 t d8 = 2, -2 jinx, never below 1 = 1: Hurt",
        "1 crewman d10 = 10: tail killed, his guns silent",
    ]
    assert table.do("crit 1 with 6") == "1 t d8 = 6: Fine → jinx: over"


@pytest.mark.parametrize(
    ("commands", "is_over"),
    [
        (["event 1 with 6 6"], True),
        (["next with 6 1 1 3 5"], True),
        (["next with 1 6 1 6 6", "event 1 with 3 5"], False),
    ],
)
def test_a_six_on_his_event_or_card_dice_finds_the_furry_dice(new, commands, is_over):
    pilots = [f"add {number} snake-bites" for number in (1, 2, 3)]
    table = new("waagh", *pilots, "start with 6 6 4 4 1 1", "next with 1 1 1", "event 1 with 3 5")
    assert ("finds the furry dice" in table.do(*commands)) == is_over


def test_the_vocabulary_is_printed_in_plain_words(club):
    book = club(MODIFIED).game.rules.book
    assert reference.table_notes(book, "t") == [
        (
            "Modifiers",
            "engine out: -1 for each engine out; big: +2 if it is of type B-17; calibre: add the referee's number",
        )
    ]
    book = club(COLUMNS).game.rules.book
    assert reference.table_notes(book, "t") == [("Columns by range", "Point blank (1-2); far (4+)")]
    assert reference.row_lines(book, "t", "1-5") == [("Point blank", "Hit", "2 hits", ""), ("far", "no effect", "", "")]
    book = club(repeated('each = "gun", unless = "b-24"')).game.rules.book
    [repeating], [killing] = reference.row_lines(book, "t", "1-2"), reference.row_lines(book, "u", "1")
    assert repeating.effects == "roll “u” for each gun that can fire (unless it is of type B-24)"
    assert killing.effects == "kill the man rolled for"
    page = export.sheets_page(club(TRACKS, "crit 3 with 1").game.view(), "a4")
    assert '<span>wing</span><span class="boxes " role="img" aria-label="1 of 4">' in page
    assert "clear 1 hit on its wing (if it has had its wing damaged); regain 9 of its ammunition" in page
    assert "<b>Wing destroyed.</b> cannot turn or slip; 5 hits" in page


@pytest.mark.parametrize("rules", [MODIFIED, COLUMNS, BY_ROLE, TRACKS, repeated('each = "man"')])
def test_random_play_reopens_the_same(club, rules):
    table = club(rules)
    play_at_random(table.game, 1, 60)
    state = table.game._ledger.state
    assert table.reopened().game._ledger.state == state


def test_a_condition_that_is_given_as_another_runs_out_begins_with_the_turn(new, tmp_path):
    (rules := tmp_path / "smoke.toml").write_text("""
        roster.a = { type = "spitfire", numbers = "1-2" }
        [conditions]
        smoke = {}
        blind.then = [{ hits = 2 }]
        shock.when = [{ if = "aborting", unless = "smoke" }]
        shock.then = [{ add = "blind", during = "next-turn", on = "bystander" }]
        [tables.critical]
        dice = "d6"
        rows.1-6 = { text = "smoke", do = [{ add = "smoke", during = "this-turn" }, { add = "aborting" }] }
    """)
    assert new(rules, "crit 1 with 1", "next with 2")[2]["hits"] == 2
