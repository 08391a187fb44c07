"""The start, the next turn, passing a go, event cards and laps."""

from collections import Counter

from tracker.engine import conditions, turn
from tracker.engine.actions import turns
from tracker.engine.command import Command, Offer, Order, before_start, under_way
from tracker.engine.dice.rolls import roll
from tracker.engine.grammar import Actor, Target
from tracker.engine.play import Play
from tracker.engine.questions import Hand, Step, confirmation, yes
from tracker.engine.turn import require_not_started
from tracker.games.waagh import event_cards, planes
from tracker.games.waagh.planes import LOW, able, pilot, plane_in_play, require_playing, rules_of
from tracker.games.waagh.turns import turn_limit
from tracker.model.dice import Dice
from tracker.model.errors import Refusal
from tracker.model.state import Aircraft
from tracker.model.text import listing

ORDER_DICE = Dice(2, 6)


class Start(Command):
    usage = "start"
    summary = "Roll for turn order and take off"
    offers = (Offer("n", "Start the game", hint="start", when=before_start, words="begin, take off"),)
    once_a_turn = True

    def run(self, play: Play) -> None:
        require_not_started(play)
        rules = rules_of(play)
        numbers, (fewest, most) = [plane.number for plane in rules.pilots(play.state)], rules.settings.pilots
        if not fewest <= len(numbers) <= most:
            raise Refusal(f"The game takes {fewest} to {most} pilots, and has {len(numbers)}.")
        rolls: dict[int, tuple[int, ...]] = dict.fromkeys(numbers, ())
        while tied := [number for number in numbers if Counter(rolls.values())[rolls[number]] > 1]:
            for number in tied:
                rolls[number] += (roll(play, number, ORDER_DICE, "roll-off" if rolls[number] else "turn order"),)
        order = sorted(numbers, key=rolls.__getitem__, reverse=True)
        play.remember(None, order=tuple(order))
        play.say(None, f"Turn order: {', '.join(map(str, order))}")
        turn.begin_turn(play)
        for number in order:
            play.say(number, "leaves the ground")
            conditions.change(play, number, altitude=LOW)
            conditions.add(play, number, "taking-off", until=play.state.turn)


class Next(turns.Next):
    summary = "Begin the next turn: events, restarts and repairs"
    offers = (
        Offer("n", "Begin the next turn", hint="next turn", when=under_way, words="next turn, end turn, new round"),
    )

    def run(self, play: Play) -> None:
        require_playing(play)
        if 0 < turn_limit(rules_of(play)) <= play.state.turn:
            turns.End().run(play)
        else:
            turn.begin_turn(play)

    @classmethod
    def ask(cls, hand: Hand) -> Step:
        rules = rules_of(hand)
        late = [plane.number for plane in rules.pilots(hand.state) if rules.owes_a_move(hand.state, plane)]
        question = f"{listing(late)} {'have' if len(late) > 1 else 'has'} not moved. Go on?"
        return confirmation(question, yes("Skip what is left of this turn", cls())) if late else cls()


def _pass_label(hand: Hand) -> str:
    return "Pass the move" if rules_of(hand).owes_a_move(hand.state, hand.aircraft) else "Hold fire"


def _has_something_to_pass(hand: Hand, plane: Aircraft) -> bool:
    rules, state = rules_of(hand), hand.state
    is_armed = any(not rules.why_silent(state, plane, gun) for gun in rules.settings.guns)
    return rules.owes_a_move(state, plane) or (is_armed and pilot(plane).passed_shots != state.turn)


def _can_pass(hand: Hand) -> bool:
    return bool(hand.kept_for) or any(_has_something_to_pass(hand, plane) for plane in able(hand, "pass"))


class Pass(Command):
    usage = "pass 1"
    summary = "Let a pilot's move or shots go by"
    offers = (
        Offer(
            "z",
            "Pass this pilot's move or shots",
            hint="pass",
            when=under_way,
            is_hinted=_can_pass,
            order=Order("pass", _pass_label),
        ),
    )
    handout = "pass"
    pilot: Actor

    def run(self, play: Play) -> None:
        rules, plane = rules_of(play), plane_in_play(play, self.pilot)
        if rules.owes_a_move(play.state, plane):
            play.remember(plane.number, passed_move=play.state.turn)
            play.say(plane.number, "has moved, off the record")
            planes.lapse_card(play, plane.number, play.state.turn)
        elif pilot(plane).passed_shots == play.state.turn:
            play.say(plane.number, "has nothing left to pass")
        else:
            play.remember(plane.number, passed_shots=play.state.turn)
            play.say(plane.number, "holds fire")

    @classmethod
    def ask(cls, hand: Hand) -> Step:
        if not _has_something_to_pass(hand, hand.aircraft):
            raise Refusal(f"{hand.aircraft.number} has nothing left to pass this turn.")
        return cls(hand.aircraft.number)


class DrawEvent(Command):
    usage = "event 1"
    summary = "Draw an event card for a pilot"
    offers = (Offer("e", "Draw an event card"),)
    pilot: Target

    def run(self, play: Play) -> None:
        event_cards.draw(play, plane_in_play(play, self.pilot).number)


class Lap(Command):
    usage = "lap 1"
    summary = "Count a circuit"
    offers = (
        Offer(
            "j", "Count a lap", order=Order("lap", "Count a lap", lambda hand: hand.rules.switches.get("race") == "yes")
        ),
    )
    handout = "finish a lap"
    pilot: Actor

    def run(self, play: Play) -> None:
        laps = rules_of(play).score(plane_in_play(play, self.pilot)).laps + 1
        play.remember(self.pilot, laps=laps)
        play.say(self.pilot, f"completes lap {laps}")
