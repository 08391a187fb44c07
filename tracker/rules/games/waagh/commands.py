"""WAAGH!'s commands, and those too small for a module of their own."""

from tracker.model.errors import Refusal
from tracker.rules import conditions
from tracker.rules.commands import common
from tracker.rules.games.waagh import cards, moving, shooting, turns
from tracker.rules.games.waagh.planes import GROUND, Score, level, plane_in_play, rules_of
from tracker.rules.play import Play
from tracker.rules.words import Command, Words, by_word


def _event(play: Play, words: Words) -> None:
    plane = plane_in_play(play, words)
    words.end()
    cards.draw(play, plane.number)


def _lap(play: Play, words: Words) -> None:
    plane = plane_in_play(play, words)
    laps = rules_of(play).score(plane).laps + 1
    play.remember(plane.number, laps=laps)
    play.say(plane.number, f"completes lap {laps}")


def _score(play: Play, words: Words) -> None:
    plane, part = words.aircraft(play.state), words.one_of(Score._fields)
    value = words.number("the number", 0, 99)
    play.remember(plane.number, **{part: value})
    play.say(plane.number, f"has its {part} set to {value}")


def _alt(play: Play, words: Words) -> None:
    rules, plane = rules_of(play), plane_in_play(play, words)
    step = {"up": 1, "down": -1}.get(words.take("up", "down"))
    target = level(plane) + step if step else words.number("the level", GROUND, rules.settings.top_level)
    if not GROUND <= target <= rules.ceiling(plane):
        raise Refusal(f"{plane.number} can be at levels {GROUND} to {rules.ceiling(plane)}, its ceiling.")
    play.say(plane.number, f"is at level {target}")
    for name in ("stalled",) if target == GROUND else ("needs-repair", "refitting"):
        conditions.clear(play, plane.number, name)
    if target > GROUND:
        play.remember(plane.number, repair_from=None)
    conditions.change(play, plane.number, altitude=target)


COMMANDS = common.COMMANDS | by_word(
    Command("start", "Roll for turn order and take off", turns.start),
    Command("next", "Begin the next turn: events, restarts and repairs", turns.next_turn),
    Command("card 1 3 [start|end]", "Note a manoeuvre card in secret", moving.note_card),
    Command(
        "move 1 basic|turbo|slow [card 3] [start|end] [up 1|down 1] [wind against|along|across]",
        "Move, or take off",
        moving.move,
    ),
    Command("land 1", "Land from level 2 to refit", moving.land),
    Command("shoot 1 2 [rear]", "Fire a gun", shooting.shoot),
    Command("snake 1 2 7.5", "Throw a snake that many inches", shooting.snake),
    Command("pass 1", "Let a pilot's move or shots go by", turns.pass_go),
    Command("event 1", "Draw an event card for a pilot", _event),
    Command("lap 1", "Count a circuit", _lap),
    Command("alt 1 3|up|down", "Correct a plane's level", _alt),
    Command("score 1 vp|laps|repairs 2", "Correct the score", _score),
    Command("end", "End the game and name the winner", turns.end),
)
