"""The event cards that need more than a table."""

from typing import NamedTuple

from tracker.engine import conditions
from tracker.engine.combat import effects
from tracker.engine.dice.rolls import D6, passes, roll
from tracker.engine.play import Cause, Play
from tracker.games.waagh import damage
from tracker.games.waagh.planes import GROUND, level, methane_inches, pilot, roll_inches, rules_of, sky
from tracker.games.waagh.settings import Bolt
from tracker.model.dice import read_dice


class Gas(NamedTuple):
    inches: int
    blast: Bolt | None


def draw(play: Play, number: int) -> None:
    card = effects.roll_result(play, "events", number, Cause())
    if level(play[number]) > GROUND or card in rules_of(play).settings.cards_for_grounded:
        effects.apply_row(play, "events", card, number, Cause())
    else:
        play.report(number, "no matter on the ground")


def _ask(play: Play, number: int, purpose: str, *, several: bool = False, besides: tuple[int, ...] = ()) -> list[int]:
    others = rules_of(play).airborne(play.state, besides=(number, *besides))
    return play.choose(number, purpose, others, several=several)


def loose_part(play: Play, number: int, _cause: Cause) -> None:
    for follower in _ask(play, number, "one plane in the rear arc"):
        damage.strike(play, follower, rules_of(play).settings.loose_part_strength)


def flames(play: Play, number: int, _cause: Cause) -> None:
    for follower in _ask(play, number, "planes in the rear arc", several=True):
        damage.strike(play, follower, rules_of(play).settings.flame_strength)


def squig(play: Play, number: int, cause: Cause) -> None:
    table = play.rules.book.critical_table
    effects.apply_row(play, table, effects.roll_result(play, table, number, cause, ignoring=(1,)), number, cause)


def hold_trigger(play: Play, number: int, _cause: Cause) -> None:
    conditions.add(play, number, "out-of-shots", until=play.state.turn)
    if pilot(play[number]).moved != play.state.turn:
        play.remember(number, held_trigger=play.state.turn)
        play.report(number, "he sprays as he moves")


def spray_at_once(play: Play, number: int, _cause: Cause) -> None:
    if reason := rules_of(play).why_silent(play.state, play[number], "spray"):
        play.report(number, f"nothing comes out ({reason})")
    else:
        conditions.add(play, number, "out-of-shots", until=play.state.turn)
        _spray(play, number)


def spray_in_passing(play: Play, number: int) -> None:
    if pilot(play[number]).held_trigger != play.state.turn:
        return
    if reason := rules_of(play).why_silent(play.state, play[number], "spray", but_for="out-of-shots"):
        play.say(number, f"holds the trigger down, and nothing comes out ({reason})")
    else:
        play.say(number, f"sprays the sky ({rules_of(play).range_in_force(play.state, play[number])})")
        _spray(play, number)


def _spray(play: Play, number: int) -> None:
    rules = rules_of(play)
    others = [each for each in rules.pilots(play.state) if each.number != number]
    in_reach = [each.number for each in others if damage.to_hit(rules, play[number], each, "front")]
    for target in play.choose(number, "planes in the front arc and in range", in_reach, several=True):
        shots = roll(play, number, read_dice(rules.settings.spray_shots), "shots")
        play.annotate(f"at {target}")
        damage.volley(play, number, target, "front", shots).strike_home(play)


def wind(play: Play, number: int, _cause: Cause) -> None:
    quarter = rules_of(play).settings.wind[roll(play, number, D6, "wind", read=sum) - 1]
    play.annotate(f"from the {quarter}, for this turn's moves")
    play.remember(None, wind=(play.state.turn, quarter))


def lightning(play: Play, _number: int, _cause: Cause) -> None:
    first, *arcs = rules_of(play).settings.lightning
    for number in rules_of(play).airborne(play.state):
        if level(play[number]) > GROUND and passes(play, number, first.on, "lightning", "struck", "spared"):
            damage.strike(play, number, first.strength)
            _arc(play, number, arcs, ())


def _arc(play: Play, source: int, arcs: list[Bolt], earlier: tuple[int, ...]) -> None:
    if arcs and passes(play, source, arcs[0].on, "lightning arc", "it jumps", "it fizzles"):
        with play.step(indent=True):
            struck = _ask(play, source, "nearest plane, or all that are equally near", several=True, besides=earlier)
            for number in struck:
                damage.strike(play, number, arcs[0].strength)
            for number in struck:
                _arc(play, number, arcs[1:], (*earlier, source))


def cloud(play: Play, _number: int, cause: Cause) -> None:
    rules = rules_of(play)
    play.remember(None, cloud=play.state.turn)
    play.say(None, f"Level {rules.settings.top_level} is closed this turn, and guns just below it have half range")
    for number in rules.airborne(play.state):
        if level(play[number]) == rules.settings.top_level:
            play.say(number, "drops out of the cloud")
            damage.change_level(play, number, -1, cause)


def erupt(play: Play, number: int, _cause: Cause) -> None:
    turn = play.state.turn
    play.remember(None, eruptions=(turn,) * (sky(play.state).eruptions.count(turn) + 1))
    play.report(number, "each pilot rolls for gas as he moves")


def methane_at_once(play: Play, _number: int, _cause: Cause) -> None:
    for number in rules_of(play).airborne(play.state):
        if level(play[number]) > GROUND and (gas := roll_for_gas(play, number)):
            play.remember(number, methane=(play.state.turn, gas.inches + methane_inches(play.state, play[number])))
            blast(play, number, gas)


def roll_for_gas(play: Play, number: int) -> Gas | None:
    face = roll(play, number, D6, "methane")
    pocket = next((each for each in reversed(rules_of(play).settings.methane) if face >= each.on), None)
    play.annotate("a pocket of gas" if pocket else "clean air")
    return Gas(roll_inches(play, number, pocket.inches, "methane boost", "+"), pocket.blast) if pocket else None


def blast(play: Play, number: int, gas: Gas) -> None:
    if gas.blast:
        for follower in _ask(play, number, "planes in the rear arc", several=True):
            if passes(play, follower, gas.blast.on, "methane blast", "caught in it", "clear of it"):
                damage.strike(play, follower, gas.blast.strength)


def chute(play: Play, number: int, cause: Cause) -> None:
    for follower in _ask(play, number, "nearest plane in the rear arc"):
        damage.spin(play, follower, cause)
        play.say(follower, "has a chute over his nose")
        conditions.add(play, follower, "tangled", until=play.state.turn)
