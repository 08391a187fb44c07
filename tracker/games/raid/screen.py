"""The raid on the screen: handing the laptop over for the plans, and the way on to the low-level game."""

from typing import ClassVar

from tracker.engine.command import Offer
from tracker.engine.questions import Form, Hand
from tracker.games.hex.screen import HexScreen
from tracker.games.raid.actions.plans import plan_form, unplanned
from tracker.games.raid.rules import scenario_of
from tracker.model.errors import Refusal
from tracker.ui.entry.desk import Desk
from tracker.ui.entry.game_screen import Keys


def _start_sequel(desk: Desk) -> None:
    from tracker.ui.pages import files, start

    files.require_saved(desk)
    if not desk.game.rules.sequel_aircraft(desk.state):
        raise Refusal("No bomber is through yet: x exits one.")
    start.new_game(desk, scenario_of(desk.game.rules).settings.next_game, after=desk.game.store.path)


def _all_bombers_are_gone(hand: Hand) -> bool:
    rules, state = hand.rules, hand.state
    return bool(rules.sequel_aircraft(state)) and all(each.sheet.role != "bomber" for each in rules.flying(state))


_SEQUEL = Offer("N", "On to the target: the low-level game", hint="low level", is_hinted=_all_bombers_are_gone)


class RaidScreen(HexScreen):
    keys: ClassVar[Keys] = {_SEQUEL: _start_sequel}

    def next_form(self, desk: Desk) -> Form | None:
        if side := next(iter(unplanned(scenario_of(desk.game.rules), desk.state)), ""):
            return plan_form(side, desk.hand)
        desk.say("Both plans are in. w changes a crew's stations, and n starts the raid.")
        return None


SCREEN = RaidScreen
