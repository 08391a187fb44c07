import pytest

from tracker.engine.rules import read_rules
from tracker.model.structure import unstructure
from tracker.rulebook.suggestions import suggest

RULES = """
[parts.wing]
boxes = 3

[conditions.dazzled]
text = "dazzled"
start_of_turn = [{ roll = "glare" }]

[tables.hits]
dice = "d6"
rows.1-6.text = "Miss"

[tables.glare]
title = "Searchlight glare"
dice = "d6"
rows.1-6.text = "Miss"

[decks.light]
cards.one = { text = "1 hit", do = [{ hits = 1 }] }
"""
FIRE, ENGINE, LOST, AGAIN = {"add": "burning"}, {"engine": "next"}, {"add": "lost"}, {"roll": "hits"}


@pytest.fixture(scope="module")
def book(tmp_path_factory):
    (path := tmp_path_factory.mktemp("rules") / "club.toml").write_text(RULES)
    return read_rules(path)


@pytest.mark.parametrize(
    ("words", "effects"),
    [
        ("Destroyed", [LOST]),
        ("The aircraft is shot down!", [LOST]),
        ("It blows up", [{"add": "exploded"}]),
        ("FIRE!", [FIRE]),
        ("Fire out", [{"clear": "burning"}]),
        ("Engine hit: one engine stops.", [ENGINE]),
        ("Pilot killed", [{"crew": "kill", "seat": "pilot"}]),
        ("Tail gunner is wounded", [{"crew": "wound", "seat": "tail"}]),
        ("Navigator or radio killed", [{"crew": "kill", "seat": ["navigator", "radio"]}]),
        ("A random crewman panics", [{"crew": "panic"}]),
        ("2 hits", [{"hits": 2}]),
        ("d6 damage, and a fire", [{"hits": "d6"}, FIRE]),
        ("Take two damage and roll again", [{"hits": 2}, AGAIN]),
        ("Roll twice on this table", [AGAIN | {"times": 2}]),
        ("Roll on the searchlight glare table", [{"roll": "glare"}]),
        ("Draw two light cards", [{"draw": "light", "times": 2}]),
        ("Abort", [{"add": "abort"}]),
        ("If fighter, abort", [{"add": "abort", "if": "fighter"}]),
        ("Bombers: 3 hits. Fighters: destroyed.", [{"hits": 3, "if": "bomber"}, LOST | {"if": "fighter"}]),
        ("Wing hit", [{"hits": 1, "part": "wing"}]),
        ("2 hits on the wing", [{"hits": 2, "part": "wing"}]),
        ("Dazzled for 2 turns", [{"add": "dazzled", "turns": 2}]),
        ("Drops one level; speed -1", [{"height": -1}, {"slow": 1}]),
        ("Miss.", []),
        ("Pilot - Killed", [{"crew": "kill", "seat": "pilot"}]),
        ("Tail gunner: wounded.", [{"crew": "wound", "seat": "tail"}]),
        ("Engine - Destroyed", [ENGINE]),
        ("Fire - out", [{"clear": "burning"}]),
        ("Engine 3 stops", [{"engine": 3}]),
        ("Two engines are knocked out", [ENGINE | {"times": 2}]),
    ],
)
def test_plain_words_are_wholly_covered(book, words, effects):
    found = suggest(words, book, "hits")
    assert (unstructure(found.effects), found.unread) == (effects, ())


@pytest.mark.parametrize(
    ("words", "effects", "unread"),
    [
        ("Extra Damage: +1 - Strut splintered", [{"hits": 1}], ("Strut splintered",)),
        ("Damage: 0 - Fabric torn", [], ("Fabric torn",)),
        ("2 hits, no fire", [{"hits": 2}], ("no fire",)),
        ("Engine hit. On a 6 it catches fire. Destroyed.", [ENGINE], ("On a 6 it catches fire", "Destroyed")),
        ("If bomber, 1 hit and smoke", [{"hits": 1, "if": "bomber"}], ("smoke",)),
        ("Engine hit. If fighter, abort.", [{"add": "abort", "if": "fighter"}], ("Engine hit",)),
        ("2 hits - take 2 damage", [{"hits": 2}], ("take 2 damage",)),
        ("Two hits. Bombers: four hits", [{"hits": 2}], ("four hits",)),
    ],
)
def test_the_words_that_are_not_covered_are_given(book, words, effects, unread):
    found = suggest(words, book, "hits")
    assert (unstructure(found.effects), found.unread) == (effects, unread)


@pytest.mark.parametrize(
    "words",
    [
        "No fire",
        "May not fire",
        "Guns may not turn, elevate, or fire",
        "No smoke, fire, leak",
        "The gunners turn and fire",
        "Fire: no",
        "Fire: 5+",
        "Fire on a 6",
        "Fire, if the tanks are full",
        "If it is loaded, it explodes on a 6",
        "If fighter, destroyed unless it dives",
        "If fighter - abort",
        "Roll d6. 1-3 fire; 4-6 destroyed",
        "Roll again. 1-3 smoke; 4-6 sparks",
        "1 hit each turn",
        "2 hits, or a fire",
        "Radio: destroyed",
        "Rudder - Destroyed",
        "Elevator, lost",
        "Engine hit - destroyed",
        "Oxygen bottle - explodes",
        "Attacker: 2 hits",
        "Pilot nearly killed",
        "Gunner killed",
        "Engine hit - no effect",
        "2 hits on the radiator",
        "It ends",
        "",
    ],
)
def test_a_denial_a_chance_or_another_subject_has_no_suggestion(book, words):
    assert suggest(words, book, "hits") is None


def test_a_conditions_own_roll_can_end_it_or_go_on(book):
    assert unstructure(suggest("It ends", book, "glare").effects) == [{"clear": "dazzled"}]
    assert suggest("It goes on", book, "glare") == ((), ())


def test_a_card_has_no_table_to_roll_again(book):
    assert suggest("Roll again", book) is None
