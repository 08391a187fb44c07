"""The raid on the screen: handing the laptop over for the plans, and the way on to the low-level game."""

from functools import partial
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
    from tracker.ui.pages import campaign, files
    from tracker.ui.pages.new_game import new_game
    from tracker.ui.toolkit.menu import Item, Menu

    files.require_saved(desk)
    if not desk.game.rules.sequel_aircraft(desk.state):
        raise Refusal("No bomber is through yet: x exits one.")
    begin = partial(new_game, desk, from_raid=desk.game.store.path)
    own = scenario_of(desk.game.rules).settings.next_game
    scored = Item(
        "r", "Over the refineries", partial(begin, "ploesti-refineries"), "targets, flak, fighters and points"
    )
    bare = Item("l", "The low-level game", partial(begin, own), "only the bombers: you add the rest")
    # A club's own sequel comes first.
    items = [scored, bare] if own == "ploesti-low" else [bare._replace(detail=own), scored]
    if desk.game.rules.is_over(desk.state):
        items.append(
            Item("n", "The debrief, and a next mission", partial(campaign.go_on, desk), "with no low-level game")
        )
    desk.open(Menu(desk, "On to the target", items))


def _all_bombers_are_gone(hand: Hand) -> bool:
    rules, state = hand.rules, hand.state
    return bool(rules.sequel_aircraft(state)) and all(each.sheet.role != "bomber" for each in rules.flying(state))


def _may_fly_on(hand: Hand) -> bool:
    """Otherwise the key is the debrief's, as in any game."""
    has_bombers = hand.rules.sequel_aircraft(hand.state) and not hand.state.debriefing.is_done
    return bool(has_bombers) or not hand.rules.is_over(hand.state)


_SEQUEL = Offer(
    "N",
    "On to the target: the low-level game",
    hint="low level",
    when=_may_fly_on,
    is_hinted=_all_bombers_are_gone,
    words="next mission",
)


class RaidScreen(HexScreen):
    keys: ClassVar[Keys] = {_SEQUEL: _start_sequel}

    def first_evening(self, hand: Hand) -> list[tuple[str, str]]:
        return [("p  n", "Fill in the two secret plans; start the raid"), *super().first_evening(hand)]

    def next_form(self, desk: Desk) -> Form | None:
        if side := next(iter(unplanned(scenario_of(desk.game.rules), desk.state)), ""):
            return plan_form(side, desk.hand)
        desk.say("Both plans are in. w changes a crew's stations, and n starts the raid.")
        return None


SCREEN = RaidScreen
