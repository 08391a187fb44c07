"""One game's narrative: its result, who flew, its turning points, its losses and each player's honours."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial

from attrs import evolve

from tracker.journal.view import View
from tracker.model.events import Code
from tracker.model.grouping import grouped
from tracker.model.log import Logged
from tracker.model.standing import ranked
from tracker.model.state import State
from tracker.model.text import (
    in_words,
    listing,
    sentence_case,
    spans,
    two_places,
)
from tracker.reports.campaign import crew_news
from tracker.rulebook.attacks import FLAK
from tracker.views.display import TurningPoint, called, opening, so_many, turns_text, was_or_were
from tracker.views.players import players
from tracker.views.score import Score
from tracker.views.standings import standings_of
from tracker.views.timeline import GUNFIRE, Casualty, Timeline

MOST_NAMED = 12
"""Players, or ground stands, in one sentence."""
MOST_TURNING_POINTS = 7
MOST_LOSSES_TOLD_SINGLY = 8
FEWEST_FOR_A_PATTERN = 4
"""With fewer losses, the first and the worst turn are plain from the list of them."""


class Narrative:
    def __init__(
        self, view: View, names: dict[str, str], airmen: Mapping[str, str], *, has_debrief: bool = True
    ) -> None:
        """`names` and `airmen` are its players' and its men's as they are to be told, by id."""
        self.view, self.title, self.log = view, view.rules.book.title, view.log()
        self._rules, self.state = view.rules, evolve(view.state, players=names)
        is_renamed = names != view.state.players
        self.timeline = timeline = Timeline(view.rules, self.state, view.events) if is_renamed else view.timeline
        self.losses = [each._replace(gunner=airmen.get(each.airman, "")) for each in timeline.losses]
        self._narrator = view.display.narrator(timeline)
        self.crew_news = crew_news(view, airmen, has_debrief=has_debrief)
        self.score = Score(timeline, view.score.ended_at) if view.score else None
        self._turns, self._settled = view.turns_and_settlement()
        final = timeline.as_settled(self._settled)
        verdict, has_been_played = self._narrator.result(final), not timeline.is_untouched
        if self.score and self.score.verdict:
            verdict = f"{self.score.verdict}."
        self.date = _date(self.log)
        self.is_finished = bool(verdict) or view.rules.is_over(final)
        self.result = self._result(verdict, has_been_played)
        self.summary, self.toll = list(self._forces()), self._toll() if has_been_played else ""
        if has_been_played:
            self.summary = [*self._narrator.account(final), *self.summary, self.toll, *self._on_the_ground()]
            self.summary += self._points()
        self.turning_points = self._turning_points() if has_been_played else []
        self.standings = standings_of(self._narrator, self.score, final)
        self.records = ranked(self.standings.values(), by_wins=False)
        self.notes = [(each.turn, each.text) for each in view.events if each.code is Code.NOTE]

    def _result(self, verdict: str, has_been_played: bool) -> str:
        state = self.state
        if state.ended:
            words = "last word" if self.view.winners else "verdict"
            return f"{verdict} The referee's {words}: “{state.ended}”".lstrip()
        if verdict:
            return verdict
        if self._rules.is_over(state):
            return f"The game ended in turn {state.turn}, with no winner named."
        if has_been_played:
            return f"The game is unfinished: play stands at turn {state.turn}."
        return "Nothing has happened yet."

    def _forces(self) -> Iterator[str]:
        state, lineup = self.state, self.timeline.lineup
        flying = [each for each in state.roster if not each.sheet.is_ground]
        if not flying:
            return
        teams = {side: players(state, (each for each in lineup if each.side == side)) for side in (*state.sides, "")}
        named = [f"{listing(team)} ({side})" if side else listing(team) for side, team in teams.items() if team]
        start = f"The game ran to {so_many(state.turn, 'turn')}, with" if state.turn > 1 else "The game had"
        sentence = f"{start} {so_many(sum(1 + each.reentries for each in flying), 'aircraft', 'aircraft')}"
        if not named:
            yield f"{sentence}."
        elif (count := len(players(state, lineup))) > MOST_NAMED:
            yield f"{sentence} and {count} players."
        else:
            joiner = " against " if len(named) == 2 and not teams.get("") else "; "
            yield f"{sentence}. At the table: {joiner.join(named)}."

    def _toll(self) -> str:
        count, sides = len(self.losses), Counter(each.victim.side for each in self.losses)
        if not count:
            return "No aircraft went down."
        if any(each.is_crash for each in self.losses):
            return f"There {was_or_were(count)} {so_many(count, 'crash', 'crashes')}."
        if "" in sides:
            return f"In all, {in_words(count)} aircraft {was_or_were(count)} lost."
        if len(sides) == 1:
            return f"In all, {next(iter(sides))} lost {in_words(count)} aircraft."
        split = listing(f"{in_words(lost)} by {side}" for side, lost in sides.most_common())
        return f"In all, {in_words(count)} aircraft were lost: {split}."

    def _points(self) -> list[str]:
        if not (self.score and self.score.sides):
            return []
        sides = listing(f"{side} {two_places(points)}" for side, points in self.score.sides.items())
        return [f"The {'final points were' if self._rules.is_over(self.state) else 'points so far are'} {sides}."]

    def _on_the_ground(self) -> Iterator[str]:
        state, destroyed = self.state, self.timeline.destroyed
        stands = [each for each in state.roster if each.sheet.is_ground]
        if len(stands) > MOST_NAMED:
            count = in_words(len(destroyed)) if destroyed else "none"
            yield f"Of {len(stands)} ground stands, {count} {was_or_were(len(destroyed))} destroyed."
            stands = [each for each in stands if each.sheet.role == "target"]
            destroyed = [each for each in destroyed if each.victim.sheet.role == "target"]
        if len(stands) > MOST_NAMED:
            return
        for each in destroyed:
            by = f" by {called(state, each.victor)}{_own_side(each)}" if each.victor else ""
            yield f"{opening(state, each.victim)} was {'finished off' if by else 'destroyed'} in turn {each.turn}{by}."
        standing = [each for each in stands if not each.losses]
        for stand in standing:
            if stand.hits:
                yield f"{opening(state, stand)} still stood, with {stand.hits} of {stand.sheet.boxes} boxes crossed."
        if unhit := [each for each in standing if not each.hits and each.sheet.role == "target"]:
            names = listing([opening(state, unhit[0]), *(called(state, each) for each in unhit[1:])])
            yield f"{names} {was_or_were(len(unhit))} not hit."

    def _turning_points(self) -> list[str]:
        """In the order that they happened."""
        decision = list(self._decision())
        others = [*self._pattern_of_losses(), *self._narrator.turning_points(self._turns), *self._best_escape()]
        chosen = [*others[: MOST_TURNING_POINTS - len(decision)], *decision]
        return [*(each.sentence for each in sorted(chosen, key=lambda each: each.turn)), *self._hardest_hit()]

    def _pattern_of_losses(self) -> Iterator[TurningPoint]:
        if len(self.losses) < FEWEST_FOR_A_PATTERN:
            return
        first = self.losses[0]
        yield TurningPoint(first.turn, f"First blood came in turn {first.turn}, when {_clause(self.state, first)}.")
        (turn, count), *next_worst = Counter(each.turn for each in self.losses).most_common(2)
        if next_worst and count > max(next_worst[0][1], 2):
            yield TurningPoint(turn, f"Turn {turn} was the bloodiest, with {in_words(count)} aircraft down.")

    def _decision(self) -> Iterator[TurningPoint]:
        """Unless it was the game's end that settled the winners."""
        if not self._settled or self._rules.is_over(self._settled[1]):
            return
        action, state = self._settled
        # One action holds both the rolls that end a turn and those that begin the next.
        fallen = [each.turn for each in self.losses if each.action == action]
        turn = fallen[0] if len(fallen) == 1 else state.turn
        how = self._narrator.deciding_blow(self._under_todays_names(state, action), action)
        yield TurningPoint(turn, f"The game was decided in turn {turn}{how and f', as {how}'}.")

    def _under_todays_names(self, state: State, action: int) -> State:
        aircraft = {
            number: evolve(each, name=self.state.aircraft[number].name, player_id=self.timeline.owner(number, action))
            for number, each in state.aircraft.items()
        }
        return evolve(state, players=self.state.players, aircraft=aircraft)

    def _best_escape(self) -> Iterator[TurningPoint]:
        """The longest spell of a hazard that ended and left the aircraft flying."""
        timeline = self.timeline
        fatal = {(each.number, each.action) for each in timeline.events if each.code in (Code.LOSS, Code.REENTRY)}
        # A hazard that is cleared in the turn that it began was most likely entered by mistake.
        escapes = [
            (spell, end)
            for spell in timeline.spells
            if spell.begun.name in self._rules.hazards and (end := spell.ended) and spell.begun.turn < end.turn
            if (spell.number, end.action) not in fatal and not timeline.spell(spell.number, "lost")
        ]
        if not escapes:
            return
        best, end = min(escapes, key=lambda each: (each[0].begun.turn - each[1].turn, each[1].action, each[0].number))
        rule = self._rules.book.conditions[end.name]
        others = [each for spell, each in escapes if each.name == end.name and spell.number != best.number]
        name = opening(self.state, timeline.as_flown(best.number, end.action))
        since = f"since turn {best.since}" if best.since is not None else "from the start"
        ending = f"“{end.text}”" if end.text else rule.ended or "clear of it"
        count = sentence_case(so_many(len({each.number for each in others}), "other"))
        also = f" {count} had the same escape, in {turns_text(each.turn for each in others)}." if others else ""
        story = f"{rule.text or end.name} {since}, and then {ending}"
        yield TurningPoint(end.turn, f"{name} had an escape in turn {end.turn}: {story}.{also}")

    def _hardest_hit(self) -> Iterator[str]:
        cards = (self.view.cards[each.number] for each in self.state.roster if "lost" not in each.conditions)
        survivors = [card for card in cards if card.hits and not card.is_ground]
        worst = max(survivors, key=lambda each: each.hits, default=None)
        if worst is None or worst.hits * 2 < worst.boxes:
            return
        harm = [f"{worst.hits} of {worst.boxes} boxes crossed"]
        if worst.engines_out:
            harm.append(f"{so_many(len(worst.engines_out), 'engine')} out")
        if dead := sum(man.state == "dead" for man in worst.crew):
            harm.append(f"{so_many(dead, 'man', 'men')} dead")
        hits = (each.action for each in self.timeline.play[worst.number] if each.code is Code.HIT and each.amount > 0)
        name = called(self.state, self.timeline.as_flown(worst.number, max(hits, default=0)))
        yield f"No survivor was harder hit than {name}, with {listing(harm)}."


def _date(log: list[Logged]) -> str:
    """Of the first die, since a game is often set up days before it is played."""
    rolled = (action for action in log if any(entry.faces for entry in action.entries))
    action = next(rolled, log[-1] if log else None)
    return action.at[:10] if action else ""


def top_scorers(timeline: Timeline) -> list[str]:
    """The aircraft with the most kills under one player, if that is more than one kill and few share it."""
    tally = Counter(called(timeline.state, each) for each in timeline.scorers)
    most = max(tally.values(), default=0)
    best = [name for name, kills in tally.items() if kills == most]
    if most < 2 or len(best) > 3:
        return []
    names, kills = listing(best), so_many(most, "kill")
    return [
        f"Top scorer was {names}, with {kills}." if len(best) == 1 else f"Top scorers were {names}, with {kills} each."
    ]


def loss_list(state: State, losses: Sequence[Casualty]) -> list[str]:
    """A sentence each while they are few. Many are grouped by type and cause, or by pilot where he can fly again."""
    if len(losses) <= MOST_LOSSES_TOLD_SINGLY:
        return [f"Turn {each.turn}: {loss_sentence(state, each)}" for each in losses]
    losses = sorted(losses, key=lambda each: each.victim.number)
    if any(each.is_crash for each in losses):
        by_pilot = _grouped(losses, lambda each: (each.victim.number, each.victim.player_id))
        return [_of_one_pilot(state, crashes) for crashes in by_pilot]
    by_type = _grouped(losses, lambda each: each.victim.label)
    by_cause = (sorted(_grouped(group, lambda each: each.cause), key=len, reverse=True) for group in by_type)
    return [" ".join(_of_one_kind(state, kind) for kind in kinds) for kinds in by_cause]


def loss_sentence(state: State, loss: Casualty) -> str:
    return f"{_clause(state, loss, starts=True)}{_detail(loss)}."


def _dated_sentence(state: State, loss: Casualty) -> str:
    return f"In turn {loss.turn}, {_clause(state, loss)}{_detail(loss)}."


def _clause(state: State, loss: Casualty, *, starts: bool = False) -> str:
    """What happened, without the details."""
    subject, name = partial(opening if starts else called, state), partial(called, state)
    victim, victor, went = loss.victim, loss.victor, "crashed" if loss.is_crash else "went down"
    if loss.cause == FLAK:
        source = f" from {name(victor)}" if victor else ""
        return f"{subject(victim)} fell to flak{source}"
    if loss.cause == GUNFIRE:
        return f"{subject(victor)} shot down {name(victim)}" if victor else f"{subject(victim)} was shot down"
    if not loss.cause:
        return f"{subject(victim)} fell to {name(victor)}" if victor else f"{subject(victim)} {went}"
    since = (
        f" since turn {loss.since}" if loss.since and loss.since < loss.turn else " from the start" * loss.is_brought
    )
    credit = f", after {'flak from' if victor.sheet.is_ground else 'an attack by'} {name(victor)}" if victor else ""
    return f"{subject(victim)} {went}, {loss.cause}{since}{credit}"


def _detail(loss: Casualty) -> str:
    row = f": “{loss.row}”" if loss.row else ""
    if loss.card:
        row = f", after drawing the event card “{loss.card}”"
    if loss.victor:
        return (f", a kill for {loss.gunner}" if loss.scorer and loss.gunner else _own_side(loss)) + row
    if loss.cause == GUNFIRE:
        return f", with no kill credited{row}"
    if loss.cause or row:
        return row
    return ", with no kill credited" if loss.is_crash else "; the cause is not recorded"


def _own_side(loss: Casualty) -> str:
    return ", on its own side" if loss.is_friendly else ""


def _grouped(losses: Sequence[Casualty], key: Callable[[Casualty], object]) -> list[list[Casualty]]:
    return list(grouped((key(each), each) for each in losses).values())


def _credit(loss: Casualty) -> tuple[str | int, bool] | None:
    return (loss.victor.player_id or loss.victor.number, loss.is_friendly) if loss.victor else None


def _credited(state: State, loss: Casualty) -> str:
    if loss.victor is None:
        return "with no kill credited"
    by = "by" if loss.cause == GUNFIRE else "credited to"
    who = state.player_of(loss.victor) or called(state, loss.victor)
    return f"{by} {who} (friendly fire)" if loss.is_friendly else f"{by} {who}"


def _stands(losses: Sequence[Casualty]) -> str:
    numbers = [each.victim.number for each in losses]
    # A run would hide that a stand was lost twice.
    return listing(spans(numbers).split(", ") if len(set(numbers)) == len(numbers) > 4 else numbers)


def _of_one_kind(state: State, losses: list[Casualty]) -> str:
    """Of one type, and to one cause."""
    first = losses[0]
    if len(losses) == 1:
        return _dated_sentence(state, first)
    count, label = in_words(len(losses)), first.victim.label
    fates = {GUNFIRE: "were shot down", FLAK: "fell to flak", "": "went down with no cause recorded"}
    start = f"{sentence_case(count)} {label.removesuffix('s')}s {fates.get(first.cause, f'went down, {first.cause}')}"
    groups = sorted(_grouped(losses, _credit), key=lambda group: (group[0].victor is None, -len(group)))
    if not groups[0][0].victor:
        return f"{start}: {_stands(losses)}."
    return f"{start}: {'; '.join(f'{_stands(group)} {_credited(state, group[0])}' for group in groups)}."


def _of_one_pilot(state: State, crashes: list[Casualty]) -> str:
    if len(crashes) == 1:
        return _dated_sentence(state, crashes[0])
    parts = []
    for group in _grouped(crashes, lambda each: (each.cause, _credit(each))):
        first = group[0]
        how = "shot down " if first.cause == GUNFIRE else first.cause and f"{first.cause}, "
        when, credit = f"in {turns_text(each.turn for each in group)}", _credited(state, first)
        parts.append(f"{how}{credit} {when}" if first.victor else f"{how}{when}, {credit}")
    times = "twice" if len(crashes) == 2 else f"{in_words(len(crashes))} times"
    return f"{opening(state, crashes[0].victim)} crashed {times}: {'; '.join(parts)}."
