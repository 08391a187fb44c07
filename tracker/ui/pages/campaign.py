"""A campaign on the screen: the debrief, the squadron, careers and the next mission."""

from collections.abc import Callable, Collection, Iterator, Sequence
from functools import partial
from pathlib import Path

from tracker.engine.actions.airmen import NameAirmen, Who
from tracker.engine.actions.debrief import Debrief
from tracker.engine.actions.overrules import ask_about_aircraft, ask_about_man
from tracker.engine.squadron import holders_of, is_debriefed, owing_a_roll, stays_on
from tracker.files.paths import typed_path
from tracker.files.spreadsheets import doubtful_readings
from tracker.journal.chain import Whereabouts, first_undecided, flown_on_from, whereabouts
from tracker.model.campaign import Duty
from tracker.model.errors import Refusal
from tracker.model.grouping import grouped
from tracker.model.standing import ORDER, ranked
from tracker.model.state import Aircraft
from tracker.model.text import clean, counted, name_key
from tracker.rulebook import library
from tracker.rulebook.crew_lists import read_crews
from tracker.rulebook.games import GAMES
from tracker.ui.entry import desk_keys, questions
from tracker.ui.entry.desk import Desk
from tracker.ui.entry.dice_prompt import DicePrompt, perform
from tracker.ui.pages.carry import offer_to_carry
from tracker.ui.pages.files import require_saved, write_up
from tracker.ui.pages.new_game import ask_encoding, new_game, resume
from tracker.ui.panes.reference import pair_lines
from tracker.ui.toolkit.menu import Finder, Item, Menu, declined
from tracker.ui.toolkit.mode import Hints, Page
from tracker.ui.toolkit.prompt import Prompt
from tracker.ui.toolkit.reader import Reader, scroll_step
from tracker.ui.toolkit.text import Line, Span, clipped, wrap
from tracker.views.squadron import Career, damage_text
from tracker.views.standings import campaign_standings

_DUTIES: tuple[Duty, ...] = ("resting", "captured", "killed", "fit")
_KEYS = (
    ("Enter", "Change this man's fate, seat, kills or name, or this aircraft's damage, stand or player"),
    ("I", "This man's career"),
    ("/", "Find a man or an aircraft"),
    ("&", "Take names from a spreadsheet"),
    ("N", "Once the game is over: the debrief, and then the next mission"),
    ("s", "The players' standings"),
    ("m", "Open another mission of this campaign"),
    ("c", "Carry a correction of an earlier mission into the later ones"),
    ("O", "Write the campaign up"),
    ("u y", "Undo and redo"),
    ("Esc", "Back to the game"),
)
_MOST_UNNAMED = 6
"""More men than this with no name, under one heading, share a row."""


def go_on(desk: Desk) -> None:
    """Once the game is over: the debrief, and after it the squadron."""
    rules, state = desk.game.rules, desk.state
    rolls = sum(1 for _ in owing_a_roll(state))
    if is_debriefed(rules, state):
        show_squadron(desk)
    elif flown_on := flown_on_from(desk.game.store.path):
        go = Item("o", f"Open {clean(flown_on.stem)}", partial(resume, desk, flown_on), "one debrief is for both")
        desk.open(
            Menu(desk, "The bombers have flown on from this game", [go, declined(desk)._replace(label="Not now")])
        )
    elif not rolls or any(isinstance(each.command, Debrief) for each in desk.game.waiting()):
        perform(desk, Debrief())
    else:
        by_app = Item("a", "The app rolls", lambda: _debrief(desk, by_app=True))
        by_table = Item("t", "The players roll, and you type their dice", lambda: _debrief(desk, by_app=False))
        title = f"The debrief: a {rules.campaign.dice} each for {counted(rolls, 'man', 'men')} who went down"
        desk.open(Menu(desk, title, [by_app, by_table] if desk.game.dice == "app" else [by_table, by_app]))


def _debrief(desk: Desk, *, by_app: bool) -> None:
    DicePrompt(desk, desk.game.begin(Debrief(), desk.viewer, asks=not by_app)).advance(rolls_the_rest=by_app)


# Careers


def show_careers(desk: Desk) -> None:
    hand, view = desk.hand, desk.view
    state = view.state
    seated = {state.airman_id(aircraft, man) for aircraft in hand.selected for man in aircraft.crew}
    posts = {state.aircraft_id(each) for each in hand.selected}
    careers = [each for each in view.careers if each.man.id in seated or each.airman.post in posts]
    if not careers:
        raise Refusal(f"{hand.title} has no crew on its sheet.")
    _read(desk, f"The crew of {hand.title}", careers)


def _read(desk: Desk, title: str, careers: Sequence[Career]) -> None:
    def build(width: int) -> list[Line]:
        lines = list[Line]()
        for career in careers:
            lines += wrap([Span(f" {career.name}", "title"), Span(f"  {career.summary}")], width, 3)
            lines += [line for text in career.record for line in wrap([Span(f"   {text}", "dim")], width, 5)]
        return lines

    desk.open(Reader(desk, title, build, key="I"))


# The squadron's page


def show_squadron(desk: Desk) -> None:
    desk.open(SquadronPage(desk))


class SquadronPage(Menu):
    """It stays open under the questions that it leads to, and shows what they have changed."""

    desk: Desk
    is_only_a_view = True

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk, "", [], stays=True)
        self._made_at, self._careers = -1, dict[Item, Career]()
        self._where: Whereabouts
        self._filled_seats: Collection[tuple[str, str]] = ()

    def _shown(self) -> list[Item]:
        if self._made_at != self.desk.changes:
            self._made_at, self._where = self.desk.changes, whereabouts(self.desk.game)
            chosen = self._careers.get(self._items[self._at]) if self._items else None
            self._careers = {}
            self._items = list(self._rows())
            # The cursor goes with a man to his new heading.
            his = (at for at, item in enumerate(self._items) if chosen and self._is_of(item, chosen))
            self._at = next(his, min(self._at, max(len(self._items) - 1, 0)))
        return self._items

    def _is_of(self, item: Item, career: Career) -> bool:
        return item in self._careers and self._careers[item].man.id == career.man.id

    def _rows(self) -> Iterator[Item]:
        view = self.desk.view
        by_duty = grouped((each.airman.duty, each) for each in view.careers if each.is_gone or stays_on(each.airman))
        aircraft = sorted(view.squadron.aircraft, key=lambda each: each.number)
        self._filled_seats = holders_of(view.squadron).keys()
        for duty in _DUTIES:
            if duty == "fit":
                yield from (self._aircraft(each, "Still damaged") for each in aircraft if each.hits)
            men = by_duty.get(duty, [])
            unnamed = [each for each in men if not each.man.is_notable]
            is_folded, heading = len(unnamed) > _MOST_UNNAMED, f"{duty.capitalize()}: {len(men)}"
            yield from (self._man(each, heading) for each in men if each.man.is_notable or not is_folded)
            if is_folded:
                label = f"{len(unnamed)} men with no name"
                yield Item("", label, partial(self._find, label, unnamed), "Enter lists them", heading)
        rest = "Other aircraft" if view.hides_damage else "Aircraft that are sound"
        yield from (self._aircraft(each, rest) for each in aircraft if not each.hits)

    def _man(self, career: Career, heading: str = "") -> Item:
        def overrule() -> None:
            questions.follow(self.desk, ask_about_man(self.desk.hand, self.desk.view.squadron, career.airman))

        said = [career.duty * (career.duty != "fit"), career.figures, career.seat * bool(career.man.name)]
        item = Item("", career.man.name or career.seat, overrule, "; ".join(filter(None, said)), heading)
        self._careers[item] = career
        return item

    def _aircraft(self, aircraft: Aircraft, heading: str) -> Item:
        desk, view = self.desk, self.desk.view
        state, is_settled = view.state, is_debriefed(view.rules, view.state)
        empty = sum((aircraft.id, seat) not in self._filled_seats for seat in aircraft.sheet.crew)
        is_lost = any("lost" in each.conditions and state.aircraft_id(each) == aircraft.id for each in state.roster)
        said = [
            state.player_of(aircraft),
            ("a new one" if is_settled else "lost") if is_lost else damage_text(aircraft) * bool(aircraft.hits),
            f"{counted(empty, 'new man', 'new men')} to come" * bool(empty and is_settled),
            "at base" * bool(not is_settled and state.base.aircraft_with(aircraft.id)),
        ]
        ask = partial(ask_about_aircraft, desk.hand, view.squadron, aircraft)
        return Item("", aircraft.title, lambda: questions.follow(desk, ask()), "; ".join(filter(None, said)), heading)

    def _find(self, title: str, careers: Sequence[Career], aircraft: Sequence[Aircraft] = ()) -> None:
        items = [*map(self._man, careers), *(self._aircraft(each, "") for each in aircraft)]
        self.desk.open(Finder(self.desk, title, items))

    def _other_key(self, key: str) -> None:
        desk, items = self.desk, self._shown()
        keys: dict[str, Callable[[], object]] = {
            "/": lambda: self._find("Find a man or an aircraft", desk.view.careers, desk.view.squadron.aircraft),
            "I": self._show_career,
            "N": self._go_on,
            "c": lambda: offer_to_carry(desk, self._where),
            "m": lambda: _list_missions(desk, self._where),
            "s": lambda: _show_standings(desk),
            "&": lambda: _ask_for_names(desk),
            "O": lambda: write_up(desk),
            "?": lambda: desk.open(Reader(desk, "The squadron's page", partial(pair_lines, _KEYS, 6), key="?")),
            "u": lambda: desk_keys.undo(desk),
            "y": lambda: desk_keys.redo(desk),
        }
        if key in ("escape", "backspace", "q", "U"):
            self.close()
        elif key in keys:
            keys[key]()
        elif (step := scroll_step(key, 15, len(items))) is not None:
            self._at = max(min(self._at + step, len(items) - 1), 0)
        elif len(key) == 1:
            raise Refusal(f"The squadron's page is open, and '{key}' does nothing here. Esc goes back to the game.")

    def _show_career(self) -> None:
        career = self._careers.get(self._items[self._at]) if self._items else None
        if career is None:
            raise Refusal("Move to a man first: I shows his career.")
        _read(self.desk, f"The career of {career.man.name or career.name.lower()}", [career])

    def _go_on(self) -> None:
        desk = self.desk
        if not desk.game.rules.is_over(desk.state):
            raise Refusal("The next mission comes after this one: Esc goes back to the game, and X ends it.")
        if not is_debriefed(desk.game.rules, desk.state):
            self.close()
            go_on(desk)
        elif latest := self._where.latest:
            go = Item("o", f"Open mission {latest.campaign.mission}", partial(resume, desk, latest.path))
            side = Item("s", "Begin another from this one, on the side", partial(_choose_scenario, desk))
            desk.open(Menu(desk, "The campaign has gone on from this mission already", [go, side]))
        else:
            _choose_scenario(desk)

    def page(self, width: int, height: int) -> Page:
        items, state, rules = self._shown(), self.desk.state, self.desk.game.rules
        drift = first_undecided(self._where.drifts)
        top = clipped(wrap([Span(f" {drift.text} c carries it on.", "warn")], width, 1), width, 4) if drift else []
        listed = super().page(width, height - len(top))
        when = "after" if is_debriefed(rules, state) else "in"
        title = " · ".join(filter(None, (f"The squadron {when} mission {state.campaign.mission}", state.campaign.name)))
        caveat = "stand-in rules" * (rules.has_stand_in_campaign and rules.needs_sheets)
        foot = " · ".join(filter(None, (caveat, str(listed.foot))))
        nothing = [[Span(" There is no aircraft yet.", "dim")]] * (not items)
        return Page(title, [*top, *listed.lines, *nothing], foot, is_whole=True)

    def prompt(self, width: int) -> Line:
        """The whole of the row under the cursor."""
        items = self._shown()
        return [Span(f" {items[self._at].label}", "bold"), Span(f"  {items[self._at].detail}", "dim")] if items else []

    def hints(self) -> Hints:
        rules, state = self.desk.game.rules, self.desk.state
        onward = [("N", "next mission" if is_debriefed(rules, state) else "debrief")] * rules.is_over(state)
        hints = [*onward, ("Enter", "change"), ("I", "career"), ("s", "standings"), ("Esc", "back"), ("m", "missions")]
        hints += [("&", "names"), ("/", "find"), ("u", "undo"), ("O", "write-up"), ("?", "keys")]
        return [each for each in hints if rules.needs_sheets or each[0] not in "I&"]


def _show_standings(desk: Desk) -> None:
    view = desk.view
    standings = ranked(campaign_standings(view.timeline, view.standings).values())

    def build(width: int) -> list[Line]:
        rows = ([Span(f" {each.name}", "bold"), Span(f"  {each.total_text}")] for each in standings)
        lines = [line for row in rows for line in wrap(row, width, 3)] or [[Span(" No aircraft has a player.", "dim")]]
        return [*lines, [], *wrap([Span(f" {ORDER} This game is counted as it stands.", "dim")], width, 1)]

    desk.open(Reader(desk, "Standings", build, key="s"))


def _list_missions(desk: Desk, where: Whereabouts) -> None:
    def open_(name: str, path: Path | None) -> None:
        if path is None:
            raise Refusal(f"The file {name} is not in this game's folder, nor among your games.")
        resume(desk, path)

    here = desk.game.store.path.resolve()
    items = [
        Item(
            "",
            f"Mission {game.mission}: {game.title}",
            partial(open_, game.name, path),
            "not found" if path is None else game.name + " (this one)" * (path.resolve() == here),
        )
        for game, path in where.games
    ]
    desk.open(Finder(desk, "Open which mission?", items))


def _ask_for_names(desk: Desk) -> None:
    def read(path: Path, encoding: str = "") -> None:
        if not encoding and (readings := doubtful_readings(path)):
            ask_encoding(desk, readings, partial(read, path))
            return
        remarks, view = list[str](), desk.view
        seats = {each.number: each.sheet.crew for each in view.state.roster}
        crews = read_crews(path, seats, encoding, remarks.append, is_roster=False)
        # Last mission's sheet must not give a lost man's name to his replacement.
        known = {name_key(each.man.name) for each in view.careers}
        listed = [(Who(seat, number), name) for number, crew in crews.items() for seat, name in crew.items()]
        new = [(who, name) for who, name in listed if name_key(name) not in known]
        questions.follow(desk, NameAirmen.of(new))
        skipped = [f"{counted(len(listed) - len(new), 'name')} the squadron has already."] * (new != listed)
        desk.say(
            " ".join([f"Named {counted(len(new), 'man', 'men')}.", *skipped, *remarks]), "warn" if remarks else "good"
        )

    advice = [("Columns:", "number, pilot, tail…; or number, seat, name")]
    desk.open(Prompt(desk, "Spreadsheet of names", lambda text: read(typed_path(text)), advice=advice, is_prose=True))


# The next mission


def _choose_scenario(desk: Desk) -> None:
    require_saved(desk)
    begin = partial(new_game, desk, after=desk.game.store.path)
    games = [(each.name, each.title, each.name, each.detail) for each in GAMES]
    games += [(path.stem, clean(path.stem), str(path), "your scenario") for path in library.club_files()]
    games.sort(key=lambda each: each[0] != desk.game.name)
    items = [Item("", title, partial(begin, source), detail) for _, title, source, detail in games]

    def elsewhere(text: str) -> Item:
        return Item("", f"The file {text}", lambda: begin(str(typed_path(text))), "by its path")

    desk.open(Finder(desk, f"Mission {desk.state.campaign.mission + 1}: which scenario?", items, elsewhere))
