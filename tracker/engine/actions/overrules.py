"""The referee's word on the squadron: a man's fate or seat, and an aircraft's damage, stand or player.

After the debrief it is for the next mission. Before the game is over it holds at once.
"""

from typing import Annotated, Any, Self

from attrs import evolve

from tracker.engine.actions.airmen import ID_MARK, Claim, Man, NameAirmen, Who
from tracker.engine.actions.roster import Add, player_called
from tracker.engine.command import Command
from tracker.engine.grammar import After, Choice, Number, Word, Words
from tracker.engine.play import Play
from tracker.engine.questions import Hand, Option, Question
from tracker.engine.squadron import GONE, holders_of, is_debriefed, manned, overruled, squadron_now, squadron_of
from tracker.model import limits
from tracker.model.campaign import Overrule
from tracker.model.errors import Refusal
from tracker.model.events import Code, Event
from tracker.model.state import Aircraft, Airman, Squadron, State
from tracker.model.text import counted, match_name, quoted, sentence_case, whole_number

BASE = "base"
_MOST_MISSED = 99
Machine = Annotated[str, Word("the aircraft's stand")]


def _squadron(play: Play) -> Squadron:
    if is_debriefed(play.rules, play.state):
        return squadron_of(play.rules, play.state, {})
    if play.rules.is_over(play.state):
        raise Refusal("The debrief comes first, and then you can overrule it.")
    return squadron_now(play.state)


def _airman(play: Play, squadron: Squadron, who: Who) -> Airman:
    man = who.among(play.state, squadron_of(play.rules, play.state, {})).man
    if airman := squadron.airman(man.id):
        return airman
    raise Refusal(f"{man.name or 'He'} has flown in this mission, so that has to wait until after the debrief.")


def _find(squadron: Squadron, word: str) -> Aircraft:
    """Of two with one stand, the one that flew last."""
    number = whole_number(word)
    found = (each for each in squadron.aircraft if each.number == number or ID_MARK + each.id == word)
    if aircraft := next(found, None):
        return aircraft
    raise Refusal(f"The squadron has no aircraft {quoted(word)}.")


def _word_for(squadron: Squadron, aircraft: Aircraft) -> str:
    return str(aircraft.number) if _find(squadron, str(aircraft.number)) is aircraft else ID_MARK + aircraft.id


def _overrule(play: Play, before: Squadron, overrule: Overrule, said: str) -> None:
    state = play.state
    if play.rules.is_over(state):
        play.update(debriefing=evolve(state.debriefing, overrules=(*state.debriefing.overrules, overrule)))
        play.say(None, f"For the next mission, {said}")
        return
    after = overruled(before, overrule, state.campaign.mission)
    was, now = _line_up(state, before), _line_up(state, after)
    changed = [state.aircraft[number] for number in was if was[number] != now[number]]
    for aircraft in changed:
        if not after.fitting(aircraft):
            raise Refusal(f"{aircraft.number} is in this game, so that has to wait until after the debrief.")
        if (
            state.turn > 1
            or aircraft.fired
            or aircraft.losses
            or any(man.hits or man.panicked for man in aircraft.crew)
        ):
            raise Refusal(f"{aircraft.number} has taken off, so that has to wait until after the debrief.")
    # Not by `put`: what it starts with is no damage done in this game.
    play.state = manned(state, (each.number for each in changed), after)
    for stand in changed:
        if (carried := after.fitting(stand)) and carried.player_id != stand.player_id:
            seated = evolve(play[stand.number], player_id=carried.player_id)
            play.update(aircraft=play.state.aircraft | {stand.number: seated})
            play.trail.append(Event(Code.OWNER, state.turn, stand.number, carried.player_id))
    play.say(None, f"From now on, {said}")


def _line_up(state: State, squadron: Squadron) -> dict[int, object]:
    """What the squadron has for each stand on the table."""
    holders, found = holders_of(squadron), dict[int, object]()
    for stand in (each for each in state.roster if not each.sheet.is_ground):
        carried = squadron.fitting(stand)
        found[stand.number] = carried and (carried, [holders.get((carried.id, man.seat)) for man in stand.crew])
    return found


def _his_name(squadron: Squadron, airman: Airman) -> str:
    aircraft = squadron.aircraft_with(airman.post)
    return airman.man.name or f"the {airman.man.seat}{f' of {aircraft.number}' if aircraft else ''}"


class SetFate(Command):
    usage = "fate Ames|25 tail fit|resting [2]|captured|killed"
    summary = "Overrule what has become of a man"
    is_bookkeeping = True
    who: Man
    duty: Annotated[str, Choice("fit", "resting", "captured", "killed")]
    misses: Annotated[int | None, Number("the missions that he misses", 1, _MOST_MISSED)] = None

    def run(self, play: Play) -> None:
        if self.misses and self.duty != "resting":
            raise Refusal(f"A number goes only with 'resting': the command is '{self.usage}'.")
        squadron = _squadron(play)
        airman, misses = _airman(play, squadron, self.who), (self.misses or 1) * (self.duty == "resting")
        said = f"misses {counted(misses, 'mission')}" if misses else f"is {self.duty}"
        overrule = Overrule("duty", airman.man.id, word=self.duty, number=misses)
        _overrule(play, squadron, overrule, f"{_his_name(squadron, airman)} {said}")


class Post(Command):
    usage = "post Ames|25 tail to 26 pilot|base"
    summary = "Give a man another seat for good, or none. He changes places with whoever has it."
    is_bookkeeping = True
    who: Man
    aircraft: Annotated[str, After("to", Word("the stand, or base"))]
    seat: Annotated[str, Word("the seat")] = ""

    def run(self, play: Play) -> None:
        squadron = _squadron(play)
        airman = _airman(play, squadron, self.who)
        name = _his_name(squadron, airman)
        if self.aircraft.lower() == BASE:
            _overrule(play, squadron, Overrule("post", airman.man.id), f"{name} has no seat")
            return
        if airman.duty in GONE:
            raise Refusal(f"{sentence_case(name)} was {airman.duty}. 'fate' can make him fit first.")
        aircraft = _find(squadron, self.aircraft)
        seat = match_name(self.seat or airman.man.seat, "seat", aircraft.sheet.crew)
        holder = holders_of(squadron).get((aircraft.id, seat))
        if holder is airman:
            raise Refusal(f"That is the seat of {name} already.")
        displaced = f", in place of {holder.man.name}" if holder and holder.man.name else ""
        overrule = Overrule("post", airman.man.id, aircraft.id, seat)
        _overrule(play, squadron, overrule, f"{name} is {seat} of {aircraft.title}{displaced}")


class Repair(Command):
    usage = "repair 25 [3]"
    summary = "Overrule the repairs: it has no boxes crossed, or that many"
    is_bookkeeping = True
    aircraft: Machine
    hits: Annotated[int, Number("the boxes still crossed", 0, limits.BOXES)] = 0

    def run(self, play: Play) -> None:
        squadron = _squadron(play)
        aircraft = _find(squadron, self.aircraft)
        if self.hits >= aircraft.sheet.boxes:
            raise Refusal(
                f"{aircraft.title} has {counted(aircraft.sheet.boxes, 'box', 'boxes')}, and needs one to fly."
            )
        said = f"{aircraft.title} has {self.hits} of {aircraft.sheet.boxes} boxes crossed"
        _overrule(play, squadron, Overrule("hits", aircraft=aircraft.id, number=self.hits), said)


class Transfer(Command):
    usage = "transfer 25 to 31|to player NAME|away"
    summary = "Move an aircraft with its crew to another stand or player, or out of the squadron"
    is_bookkeeping = free_text = reads_players = True
    aircraft: str
    stand: int = 0
    player: str = ""

    @classmethod
    def read(cls, words: Words, **known: Any) -> Self:
        aircraft = known.get("aircraft") or words.word("the aircraft's stand")
        if words.one_of(("to", "away")) == "away":
            command = cls(aircraft)
        elif not words.take("player"):
            command = cls(aircraft, words.number("the stand", 1, limits.STAND_NUMBER))
        elif not (command := cls(aircraft, player=words.text("A name"))).player:
            raise words.refusal("Give the player's name")
        words.end()
        return command

    def __str__(self) -> str:
        where = f"to player {self.player}" if self.player else f"to {self.stand}" if self.stand else "away"
        return f"transfer {self.aircraft} {where}"

    def run(self, play: Play) -> None:
        squadron = _squadron(play)
        aircraft = _find(squadron, self.aircraft)
        if self.player:
            id_ = player_called(play, self.player)
            overrule = Overrule("player", aircraft=aircraft.id, word=id_)
            said = f"is flown by {play.state.players[id_]}"
        elif self.stand:
            overrule, said = Overrule("stand", aircraft=aircraft.id, number=self.stand), f"has stand {self.stand}"
            if other := squadron.fitting(evolve(aircraft, number=self.stand)):
                said += f", and {other.title} has stand {aircraft.number}" * (other is not aircraft)
        else:
            overrule, said = Overrule("away", aircraft=aircraft.id), "is not in the squadron"
        _overrule(play, squadron, overrule, f"{aircraft.title} {said}")


# The questions, for whoever is picked on the squadron's page


def ask_about_man(hand: Hand, squadron: Squadron, airman: Airman) -> Question:
    who, name = Who.of(hand.state, squadron, airman), _his_name(squadron, airman)
    rest = Question("Missions to miss", typed=SetFate.completing(who=who, duty="resting"), suggestion="1")
    examples = [("26 pilot", "a stand and a seat"), (BASE, "no seat")]
    post = Question(f"Move {name} to", (), lambda text: Post.completing(who=who)(f"to {text}"), examples)
    claim = Question("What he shot down, if you wish", typed=lambda text: Claim(who, victim=text), text="name")
    rename = Question("His name", (), lambda text: NameAirmen.of([(who, text)]), (), airman.man.name, text="name")
    options = [
        # First, so that a stray Enter changes nothing.
        Option("n", "Name…", rename),
        Option("f", "Fit", SetFate(who, "fit")),
        Option("r", "Resting…", rest),
        Option("c", "Captured", SetFate(who, "captured")),
        Option("k", "Killed", SetFate(who, "killed")),
        Option("m", "Move to another seat…", post, "he changes places with whoever has it"),
        Option("+", "Add a kill…", claim, "one that the table saw, and you did not enter"),
        Option(
            "-", "Take his latest kill away", Claim(who, is_withdrawn=True), why_not="No kill" * (not airman.man.kills)
        ),
    ]
    return Question(name if airman.man.name else name.capitalize(), options)


def ask_about_aircraft(hand: Hand, squadron: Squadron, aircraft: Aircraft) -> Question:
    word, state = _word_for(squadron, aircraft), hand.state
    transfer = Transfer.completing(aircraft=word)
    boxes = Question(f"Boxes crossed, of {aircraft.sheet.boxes}", (), Repair.completing(aircraft=word), (), "0")
    stand = Question("Its new stand", typed=lambda text: transfer(f"to {text}"))
    player = Question("Its new player", typed=lambda text: transfer(f"to player {text}"), text="name")
    is_at_base = not hand.rules.is_over(state) and state.base.aircraft_with(aircraft.id)
    options = [
        Option("a", "Add it to this game", Add((aircraft.number,), aircraft.type), why_not="No" * (not is_at_base)),
        Option("r", "Repair…", boxes, f"{aircraft.hits} crossed now", why_not="No boxes" * (not aircraft.sheet.boxes)),
        Option("s", "Move to another stand…", stand, "a scenario takes those whose stand and type it has"),
        Option("p", "Give to another player…", player),
        Option("x", "Take out of the squadron", Transfer(word), "its crew stay, with no seats"),
    ]
    crew = [each for each in squadron.men if each.post == aircraft.id]
    men = [Option("", each.man.title, ask_about_man(hand, squadron, each), each.duty) for each in crew]
    options.append(Option("c", "Its crew…", Question(f"The crew of {aircraft.title}", men), why_not="None" * (not men)))
    return Question(aircraft.title, options)
