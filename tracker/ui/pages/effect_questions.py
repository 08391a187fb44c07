"""The questions that make an effect or qualify one, and the forms for a new part, counter, condition or table."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any, Protocol

from attrs import evolve

from tracker.model import limits
from tracker.model.dice import read_dice
from tracker.model.errors import Refusal
from tracker.model.structure import unstructure
from tracker.model.text import listing, match_name, quoted, sentence_case, whole_number
from tracker.reports.reference import effects_text, truth_text
from tracker.rulebook.games import part_of
from tracker.rulebook.library import Document
from tracker.rulebook.schema import AIRCRAFT_TRUTHS, MOMENT_TRUTHS, ROLES, TRACK_STATES, Rulebook, Track, each_turn
from tracker.rulebook.suggestions import condition_rolling
from tracker.rulebook.tables import DeckCard, Effect, names_in
from tracker.ui.pages.rules_draft import Listing, Result, RulesDraft
from tracker.ui.pages.scenario_fields import read_results
from tracker.ui.toolkit.form import Field, Form
from tracker.ui.toolkit.menu import Finder, Item, Menu
from tracker.ui.toolkit.mode import Mode, ModeStack
from tracker.ui.toolkit.prompt import Prompt

FIRE = "burning"
_MOMENTS = {"start": "start_of_turn", "after moving": "after_move", "end": "end_of_turn"}
_HARMS = {"k": ("kill", "Killed"), "w": ("wound", "Wounded"), "p": ("panic", "Panics")}
_ROWS_HELP = "Each range and its words, with semicolons between: 1-2 it ends; 3-5 1 hit; 6 destroyed"


class RowInHand(Protocol):
    """What the questions need of the page."""

    draft: RulesDraft

    @property
    def desk(self) -> ModeStack: ...
    @property
    def result(self) -> Result: ...
    @property
    def effect(self) -> Effect: ...
    def ask(self, mode: Mode) -> None: ...
    def add(self, effect: Effect) -> None: ...
    def replace(self, effect: Effect) -> None: ...
    def show(self, name: str) -> None: ...
    def visit(self, listing: Listing) -> None: ...


def has_idle_fire(book: Rulebook, effects: Iterable[Effect]) -> bool:
    """Whether the effects start a fire that would never roll."""
    return (
        any(each.add == FIRE for each in effects) and FIRE in book.conditions and not each_turn(book.conditions[FIRE])
    )


def _amount(text: str) -> int | str:
    """A number or dice."""
    if (number := whole_number(text)) is None and "d" not in text.lower():
        raise Refusal(f"{quoted(text)} is neither a number nor dice, like 2 or d6.")
    return str(read_dice(text)) if number is None else _number(text)


def _number(text: str, least: int = -limits.BOXES) -> int:
    number = whole_number(text)
    if not number or not least <= number <= limits.BOXES:
        lowest = f"from {least} to {limits.BOXES}" + (", but not 0" if least < 0 else "")
        raise Refusal(f"{quoted(text)} is not a number {lowest}.")
    return number


class Questions:
    """Each public method is one key of the page. None asks more or less for what the row has, so keys can run ahead."""

    def __init__(self, page: RowInHand) -> None:
        self._page, self._desk, self._draft = page, page.desk, page.draft

    @property
    def _book(self) -> Rulebook:
        return self._draft.book

    @property
    def _words(self) -> str:
        return f"{self._page.result.label}: {self._page.result.cell.text}"

    def _prompt(self, label: str, accept: Callable[[str], object], text: str = "1") -> None:
        self._page.ask(Prompt(self._desk, label, accept, text=text))

    def _menu(self, title: str, items: list[Item]) -> None:
        self._page.ask(Menu(self._desk, title, items, about=self._words))

    def _find(self, title: str, items: list[Item], kind: str = "", make: Callable[[str], None] | None = None) -> None:
        """With `make`, a new one of that `kind` is offered too, called whatever has been typed."""

        def new(words: str) -> Item:
            assert make
            return Item("", f"A new {kind}, {words}…" if words else f"A new {kind}…", partial(make, words))

        self._page.ask(Finder(self._desk, title, items, new if make else None, about=self._words, offers_empty=True))

    def _form(self, title: str, fields: list[Field], submit: Callable[[], None]) -> None:
        def whole() -> None:
            with self._draft.change(self._page.result):
                submit()

        self._page.ask(Form(self._desk, title, fields, "OK", whole, about=self._words))

    def _adding(self, **keys: Any) -> Callable[[], None]:
        return partial(self._page.add, Effect(**keys))

    # Effects

    def boxes(self) -> None:
        self._prompt("Boxes to cross, like 2 or d6", lambda text: self._page.add(Effect(hits=_amount(text))))

    def height(self) -> None:
        self._prompt("Levels: -1 dives, 1 climbs", lambda text: self._page.add(Effect(height=_number(text))), "-1")

    def speed(self) -> None:
        self._prompt("Speed that it loses for good", lambda text: self._page.add(Effect(slow=_number(text, 1))))

    def engine(self) -> None:
        most = min(max((sheet.engines for sheet in self._book.aircraft.values()), default=0), 9)
        named = [Item(str(at), f"Engine {at}", self._adding(engine=at)) for at in range(1, most + 1)]
        self._menu("Which engine stops?", [Item("e", "The first that is running", self._adding(engine="next")), *named])

    def crewman(self) -> None:
        self._menu(
            "A crewman is…", [Item(key, label, partial(self._who, harm)) for key, (harm, label) in _HARMS.items()]
        )

    def _who(self, harm: Any) -> None:
        def seated(text: str) -> None:
            seats = self._seats(text, self._all_seats)
            if not seats:
                raise Refusal("Name a seat, or several with commas between.")
            self._page.add(Effect(crew=harm, seat=seats[0] if len(seats) == 1 else tuple(seats)))

        advice = [(listing(self._all_seats[-3:], "or"), "and so on")]
        ask = Prompt(self._desk, "Seats, with commas between", seated, advice=advice, is_prose=True)
        items = [
            Item("r", "A random man", self._adding(crew=harm)),
            Item("p", "The pilot", self._adding(crew=harm, seat="pilot")),
            Item("f", "Whoever is flying it", self._adding(crew=harm, seat="pilots"), "the pilot, or else the copilot"),
            Item("s", "A seat, or one of several…", partial(self._page.ask, ask), ", ".join(self._all_seats)),
        ]
        self._menu("Which man?", items)

    @property
    def _all_seats(self) -> list[str]:
        return list(dict.fromkeys(seat for sheet in self._book.aircraft.values() for seat in sheet.crew))

    def _seats(self, text: str, known: list[str]) -> list[str]:
        return list(dict.fromkeys(match_name(word.strip(), "seat", known) for word in text.split(",") if word.strip()))

    def part(self) -> None:
        self._track("parts", "Hits on its {}", lambda name, amount: Effect(hits=amount, part=name))

    def counter(self) -> None:
        self._track("counters", "How much {} it uses", lambda name, amount: Effect(spend=amount, counter=name))

    def _track(self, section: str, question: str, effect: Callable[[str, int | str], Effect]) -> None:
        kind = section.removesuffix("s")

        def how_much(name: str) -> None:
            label = question.format(getattr(self._book, section)[name].wording(name))
            self._prompt(label, lambda text: self._page.add(effect(name, _amount(text))))

        def make(words: str) -> None:
            name = Field("Name", words, check=self._draft.new_name)
            boxes = Field("Boxes", "3", "Every type has this many.", check=partial(_number, least=1))
            is_fatal = Field("Its end loses the aircraft", options=("no", "yes"))

            def submit() -> None:
                key, then = self._draft.new_name(name.value), {"then": [{"add": "lost"}]}
                keys = {"text": name.value, "boxes": int(boxes.value)} | (then if is_fatal.value == "yes" else {})
                self._draft.set_keys(section, key, keys)
                how_much(key)

            self._form(f"A new {kind}", [name, boxes, is_fatal], submit)

        tracks: dict[str, Track] = getattr(self._book, section)
        items = [Item("", track.wording(name), partial(how_much, name)) for name, track in tracks.items()]
        self._find(f"Which {kind}?", items, kind, make)

    def _marks_and_conditions(self, verb: str) -> list[Item]:
        book = self._book
        words = {name: (mark.text or name, "a mark") for name, mark in book.marks.items()}
        words |= {name: (rule.text or name, "") for name, rule in book.conditions.items() if rule.by_hand}
        return [Item("", text, self._adding(**{verb: name}), kind) for name, (text, kind) in words.items()]

    def mark(self) -> None:
        make = partial(self._condition_form, is_for_the_row=True)
        self._find("Which mark or condition?", self._marks_and_conditions("add"), "condition", make)

    def ending(self) -> None:
        """In a condition's own roll, that condition comes first."""
        items, own = self._marks_and_conditions("clear"), condition_rolling(self._book, self._page.result.listing.table)
        first = [Item("", "It ends", self._adding(clear=own), self._book.conditions[own].wording(own))] if own else []
        self._find("What ends, or is taken off?", first + items)

    def roll(self) -> None:
        here = self._page.result.listing.table
        again = [Item("", "This table again", self._adding(roll=here))] if here else []
        others = [name for name in self._book.tables if name != here]
        items = [Item("", self._book.table_title(name), self._adding(roll=name), name) for name in others]
        for name in part_of(self._book.procedure, "procedure").calls:
            if words := effects_text(self._book, [Effect(call=name)]):
                items.append(Item("", sentence_case(words), self._adding(call=name)))
        self._find("Roll on which table?", again + items, "table", self._table_form)

    def draw(self) -> None:
        if not self._book.decks:
            raise Refusal("These rules have no deck to draw from.")
        items = [Item("", self._book.table_title(name), self._adding(draw=name), name) for name in self._book.decks]
        self._find("Draw from which deck?", items)

    # Words and cards

    def words(self) -> None:
        result = self._page.result
        text = Field("Words", result.cell.text, "What the log says of it.")
        if isinstance(result.cell, DeckCard):
            self._card_form(result.name, text, result.cell.count)
        else:
            self._form("This row", [text], lambda: self._draft.set_cell(result, evolve(result.cell, text=text.value)))

    def new_card(self) -> None:
        if self._page.result.listing.table:
            raise Refusal("This is a table, and only a deck takes cards.")
        self._card_form("", Field("Words", help_="What the log says of it."), 1)

    def _card_form(self, known: str, text: Field, count: int) -> None:
        """A new card is pinned, and so comes with a suggestion."""
        deck = self._page.result.listing.name
        name = Field("Name", help_="One word or number, which is typed when it is drawn.")
        copies = Field("How many", str(count), "0 takes it out of the deck." * bool(known))

        def submit() -> None:
            card, many = known or name.value.lower(), whole_number(copies.value)
            if not known and card in self._book.decks[deck].cards:
                raise Refusal(f"The deck has a card {quoted(card)} already.")
            if many is None or many < (not known):
                raise Refusal(f"{quoted(copies.value)} is not a number of cards.")
            if not many and len(self._book.decks[deck].cards) == 1:
                raise Refusal("A deck needs a card. Add another first, with +.")
            keys: Document = {"text": text.value, "count": many} | ({} if known else {"pin": True})
            self._draft.set_card(deck, card, keys if many else None)
            self._page.show(card)

        self._form("This card" if known else "A new card", [*[name] * (not known), text, copies], submit)

    # New tables and conditions

    def _make_table(self, words: str, dice: str, rows: str) -> Listing:
        """Its rows are pinned, and so come with suggestions like any others."""
        table, name = read_results(words, rows, dice), self._draft.new_name(words, "tables")
        table["rows"] = {faces: row if "do" in row else row | {"pin": True} for faces, row in table["rows"].items()}
        self._draft.set_keys("tables", name, table | ({"purpose": words} if words != name else {}))
        return Listing("tables", name)

    def _table_form(self, words: str) -> None:
        name = Field("Name", words, check=partial(self._draft.new_name, section="tables"))
        dice, rows = Field("Dice", "d6", check=read_dice), Field("Rows", help_=_ROWS_HELP)

        def submit() -> None:
            table = self._make_table(name.value, dice.value, rows.value)
            self._page.add(Effect(roll=table.name))
            self._page.visit(table)

        self._form("A new table", [name, dice, rows], submit)

    def condition(self) -> None:
        """It is for the fire, while one would never roll."""
        self._condition_form(FIRE if has_idle_fire(self._book, self._book.all_effects()) else "")

    def _condition_form(self, words: str, *, is_for_the_row: bool = False) -> None:
        draft, guns = self._draft, ["guns", *self._all_seats]

        def key_of(text: str) -> str:
            return draft.condition_called(text) or draft.new_name(text)

        name = Field("Name", words, "A new condition, or one that is to gain a roll.", check=key_of)
        dice = Field("Dice each turn", "d6", check=read_dice)
        rows = Field("Rows", help_=f"{_ROWS_HELP}. With none, it has no roll.")
        moment = Field("When in the turn", help_="From the turn after it began.", options=list(_MOMENTS))
        silences = Field(
            "Seats that cannot fire",
            help_="With commas between, or 'guns' for all of them.",
            check=partial(self._seats, known=guns),
        )
        gives = Field(
            "While it lasts", help_="Other conditions, like no-turn, no-climb or no-dive.", check=self._conditions
        )
        speed = Field("Top speed", help_="A number, or 'half'.", check=_top_speed)

        def submit() -> None:
            key, when = key_of(name.value), _MOMENTS[moment.value]
            rule = self._book.conditions.get(key)
            keys: Document = {} if rule else {"text": name.value}
            lists = {"silences": self._seats(silences.value, guns), "gives": self._conditions(gives.value)}
            keys |= {word: [*dict.fromkeys([*getattr(rule, word, ()), *new])] for word, new in lists.items() if new}
            keys |= {"speed": _top_speed(speed.value)} if speed.value else {}
            table = None
            if rows.value:
                table = self._make_table("fire" if key == FIRE else name.value, dice.value, rows.value)
                keys[when] = [*unstructure(getattr(rule, when, ())), {"roll": table.name}]
            if not keys:
                raise Refusal(f"There is a condition {quoted(name.value)} already. Give the rows of its roll.")
            draft.set_keys("conditions", key, keys)
            if is_for_the_row:
                self._page.add(Effect(add=key))
            if table:
                self._page.visit(table)
            elif not is_for_the_row:
                self._desk.say(f"m gives a row the condition {quoted(name.value)}.")

        self._form("A condition, and its roll each turn", [name, dice, rows, moment, silences, gives, speed], submit)

    def _conditions(self, text: str) -> list[str]:
        words = filter(str.strip, text.split(","))
        return [self._draft.condition_called(it) or match_name(it, "condition", self._book.conditions) for it in words]

    # Qualifying the effect in hand

    def qualify(self) -> None:
        effect = self._page.effect

        def setting(**keys: Any) -> Callable[[], None]:
            return partial(self._page.replace, evolve(effect, **keys))

        def asking(label: str, key: str, read: Callable[[str], object], **keys: Any) -> Callable[[], None]:
            return partial(self._prompt, label, lambda text: setting(**{key: read(text)}, **keys)())

        plain = setting(if_="", unless="", turns=None, during=None, times=None, on=None, result=None)
        items = [
            Item("f", "Only for a fighter", partial(self._guard, "if_", "fighter")),
            Item("b", "Only for a bomber", partial(self._guard, "if_", "bomber")),
            Item("i", "Only if…", partial(self._which_guard, "if_")),
            Item("u", "Unless…", partial(self._which_guard, "unless")),
            Item("r", "Several times…", asking("Times, like 2 or d3", "times", _amount)),
            Item("o", "On the nearest other aircraft", setting(on="bystander")),
            Item("k", "On the attacker", setting(on="attacker")),
            Item("a", "Always, once, and on this aircraft", plain),
        ]
        if effect.add in self._book.marks:
            items.append(Item("m", "How many of these marks it takes…", partial(self._mark_form, str(effect.add))))
        elif effect.add:
            items += [
                Item("t", "For some turns…", asking("Turns, like 2 or d6", "turns", _amount, during=None)),
                Item("h", "For this turn", setting(turns=None, during="this-turn")),
                Item("n", "For the next turn", setting(turns=None, during="next-turn")),
            ]
        elif effect.roll:
            items.append(Item("w", "As one of its rows, with no roll…", asking("As the row for", "result", _total)))
        self._menu(sentence_case(effects_text(self._book, [effect])), items)

    def _which_guard(self, key: str) -> None:
        book = self._book
        names = [*ROLES, *book.conditions, *book.marks, *AIRCRAFT_TRUTHS, *MOMENT_TRUTHS, *book.aircraft]
        for section, states in TRACK_STATES.items():
            names += [name + state for name in getattr(book, section) for state in ("", *states)]
        names += [f"{name}={value}" for name, switch in book.switches.items() for value in switch.values]
        items = [
            Item("", truth_text(book, name), partial(self._guard, key, name), name) for name in dict.fromkeys(names)
        ]
        self._find("Only if…" if key == "if_" else "Unless…", items)

    def _guard(self, key: str, name: str) -> None:
        """It joins the guards that the effect has. No aircraft has both roles, so one replaces the other."""
        effect = self._page.effect
        kept = [each for each in names_in(getattr(effect, key)) if not {each, name} <= {*ROLES}]
        names = tuple(dict.fromkeys([*kept, name]))
        keys: dict[str, Any] = {key: names if len(names) > 1 else name}
        self._page.replace(evolve(effect, **keys))

    def _mark_form(self, name: str) -> None:
        mark, check = self._book.marks[name], partial(_number, least=1)
        help_ = "It takes effect with this many, whichever rows they come from."
        fields = [Field(f"For a {role}", str(mark.needed_by(role)), help_, check=check) for role in ROLES]

        def submit() -> None:
            needs = {role: int(field.value) for role, field in zip(ROLES, fields, strict=True)}
            self._draft.set_keys("marks", name, {"needs": needs})

        self._form(f"How many {mark.text or name} marks?", fields, submit)


def _top_speed(text: str) -> int | str:
    if (speed := whole_number(text)) is None and text.lower() not in ("", "half"):
        raise Refusal(f"{quoted(text)} is neither a number nor 'half'.")
    return text.lower() if speed is None else speed


def _total(text: str) -> int:
    if (total := whole_number(text)) is None:
        raise Refusal(f"{quoted(text)} is not a roll of that table, like 9.")
    return total
