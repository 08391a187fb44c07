"""The keys for the players' phones."""

from tracker.model.errors import Refusal
from tracker.ui.entry.desk import Desk


def show(desk: Desk) -> None:
    from tracker.ui.entry.phone_host import host_of
    from tracker.ui.pages.phones import PhonesPage

    desk.open(PhonesPage(desk, host_of(desk)))


def show_at_launch(desk: Desk) -> None:
    from tracker.ui.entry.phone_host import host_of

    try:
        host_of(desk)
    except Refusal as refusal:
        desk.say(f"{refusal} The game goes on without phones.", "bad")
        return
    # A question that was left unfinished comes first.
    if not desk.modes:
        show(desk)


def accept_next(desk: Desk) -> None:
    if desk.phones is None:
        raise Refusal("The phones are off: @ turns them on.")
    desk.phones.accept_next()
