"""The debrief, which settles the crews' fates once the game is over."""

from tracker.engine.command import Command
from tracker.engine.dice.modifiers import Term
from tracker.engine.dice.rolls import roll
from tracker.engine.play import Play
from tracker.engine.squadron import is_debriefed, owing_a_roll, squadron_of
from tracker.model.campaign import Debriefing
from tracker.model.dice import read_dice
from tracker.model.errors import Refusal
from tracker.model.state import Aircraft, Crewman
from tracker.model.text import counted

_FATES = {"home": "gets home", "captured": "captured", "killed": "killed"}


class Debrief(Command):
    usage = "debrief"
    summary = "After the end, settle the crews' fates and the repairs, for a next mission"
    is_bookkeeping = once_a_turn = True

    def run(self, play: Play) -> None:
        rules, state = play.rules, play.state
        if not rules.is_over(state):
            raise Refusal("The debrief comes after the end of the game: 'end' ends it.")
        if state.debriefing.is_done and is_debriefed(rules, state):
            raise Refusal("This game has had its debrief. Undo or correct that, or overrule it with 'fate'.")
        play.say(None, "The debrief" + " (by stand-in rules)" * rules.has_stand_in_campaign)
        fates = dict(state.debriefing.fates)
        for aircraft, man in owing_a_roll(state):
            fates[man.id] = rules.campaign.fate_at(_roll_for(play, aircraft, man))
            play.annotate(_FATES[fates[man.id]])
        play.update(debriefing=Debriefing(is_done=True, fates=fates, overrules=state.debriefing.overrules))
        if not state.debriefing.is_done:
            _tell_the_rest(play)


def _roll_for(play: Play, aircraft: Aircraft, man: Crewman) -> int:
    """His aircraft may be an earlier game's, whose stand is another's now."""
    rules, state = play.rules, play.state
    truths, dice = rules.truths(state, aircraft), read_dice(rules.campaign.dice)
    modifiers = rules.campaign.modifiers.items()
    terms = [Term(each.plus, each.wording(name)) for name, each in modifiers if each.holds_in(truths)]
    is_here = state.aircraft.get(aircraft.number) is aircraft
    whose = "" if is_here else f" in the earlier {aircraft.title}"
    key = f"fate of {man.came_from or man.seat}" if is_here else f"fate of {man.id}"
    number = aircraft.number if is_here else None
    return roll(play, number, dice, key, wording=f"fate of {man.title}{whose}", terms=terms, read=dice.total)


def _tell_the_rest(play: Play) -> None:
    """What needs no dice."""
    state = play.state
    squadron = squadron_of(play.rules, state, {})
    airmen, posts = {each.man.id: each for each in squadron.men}, {each.id: each for each in squadron.aircraft}
    for aircraft in (each for each in state.roster if not each.sheet.is_ground):
        for man in aircraft.crew:
            if man.hits and (airman := airmen[state.airman_id(aircraft, man)]).misses:
                play.say(aircraft.number, f"{man.title} is wounded, and misses {counted(airman.misses, 'mission')}")
        mended = posts.get(state.aircraft_id(aircraft))
        if "lost" in aircraft.conditions:
            play.say(aircraft.number, f"is replaced by a new {aircraft.label}")
        elif aircraft.hits and mended:
            left = f", but for {counted(mended.hits, 'box', 'boxes')}" if mended.hits else ""
            play.say(aircraft.number, f"is repaired{left}")
