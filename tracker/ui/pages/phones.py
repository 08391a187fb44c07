"""The phones' page on the laptop: the code to scan, who is there, and what they ask."""

from collections.abc import Callable
from functools import lru_cache, partial
from itertools import zip_longest

import segno

from tracker.model.errors import Refusal
from tracker.model.text import counted
from tracker.ui.entry.desk import Desk, DeskMode
from tracker.ui.entry.phone_host import Host, host_of, wording
from tracker.ui.pages.files import open_in_a_browser
from tracker.ui.panes.reference import heading_lines, pair_lines
from tracker.ui.toolkit.menu import STEPS, confirm, stepped
from tracker.ui.toolkit.mode import DIGITS, Hints, Page
from tracker.ui.toolkit.reader import Reader
from tracker.ui.toolkit.text import Line, Span, Spot, fit, restyled, spread, width_of, window, with_target, wrap
from tracker.web.requests import Request
from tracker.web.seating import Phone

LEAST_MARGIN, FULL_MARGIN = 2, 4
_CELLS = {
    (False, False): Span(" ", "code"),
    (False, True): Span("▄", "code"),
    (True, False): Span("▄", "code-dark"),
    (True, True): Span(" ", "code-dark"),
}
"""By whether the upper and lower squares are dark. The upper is always the background, which also fills the gap that
macOS Terminal leaves above each line."""


@lru_cache(maxsize=4)
def code_lines(text: str, height: int) -> list[Line]:
    """The QR code, or no lines if it cannot fit whole."""
    code = segno.make_qr(text, error="l")
    margin = min((height * 2 - len(code.matrix)) // 2, FULL_MARGIN)
    if margin < LEAST_MARGIN:
        return []
    rows = [[bool(module) for module in row] for row in code.matrix_iter(border=margin)]
    rows.append([False] * len(rows[0]))
    return [[_CELLS[pair] for pair in zip(*rows[at : at + 2], strict=True)] for at in range(0, len(rows) - 1, 2)]


_KEYS = (
    ("=", "Accept the chosen request. On the game's screen, it accepts the next."),
    ("d", "Decline it."),
    ("a", "Accept all that are waiting."),
    ("t", "Trust the player, so that his requests need no key; or stop."),
    ("x", "Unseat his phone."),
    ("→", "Try this computer's next address."),
    ("b", "Show the code in a browser, if this one will not scan, or to print it."),
    ("c", "Change the link. Every phone scans again, and keeps its seat."),
    ("o", "Turn the phones off."),
)
_NOBODY = "Nobody is here yet. If the code will not scan, b shows it in a browser. If the link will not open, press ?"
_REMEDIES = (
    ("1", "The phones must be on the same Wi-Fi as this computer, with no VPN."),
    ("2", "If that Wi-Fi has no internet, turn the phone's mobile data off. Android would use that instead."),
    ("3", "Try the other addresses: one may be a VPN's or a virtual machine's."),
    ("4", "Let Python through the firewall. Windows asks once, and blocks it on a network that is marked Public."),
    ("5", "Guest Wi-Fi often keeps devices apart. Put this computer and the phones on one phone's hotspot instead."),
    ("6", "A hotspot with only IPv6 will not do. Try another phone's, or any router, even one with no internet."),
)


def _help(width: int) -> list[Line]:
    lines = (
        pair_lines(_KEYS, 4, width) + heading_lines("If no phone can open the link") + pair_lines(_REMEDIES, 4, width)
    )
    return lines + heading_lines("The traffic is not encrypted: others on the network could read it.")


def show(desk: Desk) -> None:
    desk.open(PhonesPage(desk, host_of(desk)))


def show_at_launch(desk: Desk) -> None:
    try:
        host_of(desk)
    except Refusal as refusal:
        desk.say(f"{refusal} The game goes on without phones.", "bad")
        return
    # A question that was left unfinished comes first.
    if not desk.modes:
        show(desk)


class PhonesPage(DeskMode):
    shows_requests = is_only_a_view = True

    def __init__(self, desk: Desk, host: Host) -> None:
        super().__init__(desk)
        self._host = host
        self._marked: Phone | Request | None = None
        """The item that was chosen with the arrows, if any."""

    def _items(self) -> list[Phone | Request]:
        return [*self._host.room.queue, *self._host.room.seating.seated]

    def _chosen(self) -> Phone | Request:
        items = self._items()
        if not items:
            raise Refusal("No phone has asked for anything yet.")
        return self._marked if self._marked and self._marked in items else items[0]

    def press(self, key: str) -> None:
        desk, host, items = self.desk, self._host, self._items()
        keys: dict[str, Callable[[], object]] = {
            "=": lambda: host.accept(self._waiting()),
            "d": lambda: host.decline(self._waiting()),
            "a": self._accept_all,
            "t": self._trust,
            "x": self._unseat,
            "right": self._next_address,
            "b": lambda: open_in_a_browser(desk, f"{host.link}code"),
            "c": partial(confirm, desk, "Change the link?", "Change it: every phone scans again", host.change_link),
            "o": partial(confirm, desk, "Turn the phones off?", "Turn them off", self._turn_off),
            "?": partial(desk.open, Reader(desk, "Phones", _help, key="?")),
        }
        if key in ("=", "d", "t", "x"):
            self._require_steady(items)
        if key in keys:
            keys[key]()
        elif key in STEPS and items:
            at = items.index(self._marked) if self._marked in items else 0
            self._marked = items[stepped(at, key, len(items))]
        elif key in ("escape", "backspace", "enter", "q", "@"):
            self.close()
        elif key in DIGITS:
            self.close()
            desk.begin_number(key)
        elif len(key) == 1:
            raise Refusal(f"'{key}' does nothing on the phones' page. Enter goes back to the game.")

    def click(self, spot: Spot) -> None:
        self._marked = self._items()[spot.row]

    def _require_steady(self, items: list[Phone | Request]) -> None:
        if self._marked is None or self._marked in self._host.room.seating.seated:
            self._host.require_steady_queue()
        elif self._marked not in items:
            self._marked = None
            raise Refusal("The one that you chose has gone, so nothing was done. Look again.")

    def _waiting(self) -> Phone | Request:
        """The chosen request, or the next if a seat is chosen."""
        queue = self._host.room.queue
        if not queue:
            raise Refusal("No request is waiting.")
        item, self._marked = self._chosen(), None
        return item if item in queue else queue[0]

    def _accept_all(self) -> None:
        self._marked = None
        self._host.accept_all()

    def _seated_phone(self) -> Phone:
        item = self._chosen()
        phone = item.phone if isinstance(item, Request) else item
        if not phone.is_seated:
            raise Refusal(f"Phone {phone.number} has no seat yet: = gives it one, and d turns it away.")
        return phone

    def _trust(self) -> None:
        phone = self._marked = self._seated_phone()
        self._host.room.seating.switch_trust(phone)
        self.desk.say(f"{phone.name}'s requests {'need no key now' if phone.is_trusted else 'wait for you again'}.")

    def _unseat(self) -> None:
        phone, self._marked = self._seated_phone(), None
        self._host.room.unseat(phone, f"The referee has taken this phone out of {phone.name}'s seat.")
        self.desk.say(f"Phone {phone.number} no longer has {phone.name}'s seat. It can still watch.")

    def _next_address(self) -> None:
        move = partial(self._host.move_to, self._host.link.other_addresses())
        if self._host.server.streams:
            confirm(self.desk, "Phones are using this address. Move?", "Move: every phone joins again", move)
        else:
            move()

    def _turn_off(self) -> None:
        self._host.turn_off()
        self.close()
        self.desk.say("The phones are off. @ turns them on again.")

    def page(self, width: int, height: int) -> Page:
        link = self._host.link
        code = [] if self._host.server.problem else code_lines(str(link), height)
        margin = width_of(code[0]) + 1 if code else 0
        beside = self._beside(width - margin, height)
        lines = [[*fit(left, margin), *right] for left, right in zip_longest(code, beside, fillvalue=Line())]
        return Page(f"Phones · {link}", lines, "not encrypted", is_whole=True)

    def _beside(self, width: int, height: int) -> list[Line]:
        host, address, items = self._host, self._host.link.address, self._items()
        if problem := host.server.problem:
            remedy = "It keeps trying. → tries the next address, and o and then @ start afresh."
            where = [Span(problem, "bad"), Span(f" {remedy}")]
        elif address.doubt:
            remedy = (
                "" if host.link.is_fixed else " → tries the next address: first join the phones' Wi-Fi, if need be."
            )
            where = [Span(address.doubt + remedy, "warn")]
        else:
            where = [Span("Scan with a phone on this network: "), Span(address.adapter or address.host, "accent")]
        top = wrap(where, width)
        if not items and not host.server.streams:
            return [
                *top,
                [],
                *wrap([Span(_NOBODY, "dim")], width),
            ]
        marked = self._chosen() if items else None
        lines, keep, queue = list[Line](), 0, host.room.queue
        for heading, listed in (("Waiting", queue), ("Seated", items[len(queue) :])):
            if listed:
                lines += [[], [Span(heading, "title")]]
            for item in listed:
                rows = wrap([Span("> " if item is marked else "  ", "key"), *self._row(item, width)], width, 4)
                style, spot = "chosen" if item is marked else "", Spot(items.index(item))
                lines += [with_target(restyled(fit(row, width), style), spot) for row in rows]
                keep = len(lines) - 1 if item is marked else keep
        seated = {each.id for each in host.room.seating.seated}
        if watching := sum(each.phone_id not in seated for each in host.server.streams):
            lines += [[], [Span(f"{counted(watching, 'page')} open without a seat", "dim")]]
        return [*top, *(lines[at] for at in window(len(lines), keep, height - len(top)))]

    def _row(self, item: Phone | Request, width: int) -> Line:
        if isinstance(item, Request) or not item.is_seated:
            return wording(self._host.room, item)
        presence = Span(" ● here", "good") if self._host.is_here(item) else Span(" ○ away", "dim")
        trust = Span(" trusted" if item.is_trusted else "", "accent")
        name = [Span(item.name, "bold"), Span("" if item.seat.stands else " no aircraft", "warn")]
        return spread(name, [trust, Span(f" phone {item.number}", "dim"), presence], min(width, 50) - 3)

    def hints(self) -> Hints:
        if self._host.room.queue:
            return [("=", "accept"), ("d", "decline"), ("a", "all"), ("t", "trust"), ("↑↓", "choose"), *_ALWAYS]
        seats = [("t", "trust"), ("x", "unseat")] if self._items() else []
        return [*seats, ("→", "address"), ("c", "change link"), ("o", "off"), *_ALWAYS]


_ALWAYS = (("?", "help"), ("Enter", "back"))
