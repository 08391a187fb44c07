"""One game's story: its result, who flew, and its turning points."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from tracker.journal.view import View
from tracker.model.text import listing
from tracker.reports.summary import is_untouched
from tracker.reports.writeup import honours, losses
from tracker.reports.writeup.chronicle import Chronicle, Downing
from tracker.views.narrator import Narrator, TurningPoint, called, in_words, opening, so_many, was_or_were
from tracker.views.players import players

MOST_NAMED = 12
"""Players, or ground stands, in one sentence."""


class Told(NamedTuple):
    view: View
    date: str
    is_finished: bool
    result: str
    summary: list[str]
    turning_points: list[str]
    downings: list[Downing]
    losses: list[str]
    acclaim: list[str]
    records: list[honours.PlayerRecord]
    notes: list[tuple[int, str]]

    @property
    def title(self) -> str:
        return self.view.rules.book.title


def tell(view: View) -> Told:
    game, narrator = Chronicle(view), view.display.narrator(view.rules)
    state, verdict = view.state, narrator.result(view.state)
    is_finished = bool(verdict) or view.rules.is_over(state)
    summary = list(_forces(game))
    if has_been_played := not is_untouched(view):
        summary = [*narrator.account(state), *summary, *_toll(game), *_on_the_ground(game)]
    return Told(
        view,
        date=_date(game),
        is_finished=is_finished,
        result=_result(game, verdict, has_been_played),
        summary=summary,
        turning_points=turning_points(game, narrator) if has_been_played else [],
        downings=game.losses,
        losses=losses.told(game.losses),
        acclaim=honours.top_scorers(game.losses),
        records=honours.records(game, narrator),
        notes=list(game.notes()),
    )


def _date(game: Chronicle) -> str:
    """Of the first die, since a game is often set up days before it is played."""
    rolled = (action for action in game.log if any(entry.faces for entry in action.entries))
    action = next(rolled, game.log[-1] if game.log else None)
    return action.at[:10] if action else ""


def _result(game: Chronicle, verdict: str, has_been_played: bool) -> str:
    state = game.state
    if state.ended:
        words = "last word" if game.rules.winners(state) else "verdict"
        return f"{verdict} The referee's {words}: “{state.ended}”".lstrip()
    if verdict:
        return verdict
    if game.rules.is_over(state):
        return f"The game ended in turn {state.turn}, with no winner named."
    return (
        f"The game is unfinished: play stands at turn {state.turn}." if has_been_played else "Nothing has happened yet."
    )


def _forces(game: Chronicle) -> Iterator[str]:
    state = game.state
    flying = [each for each in state.roster if not each.sheet.is_ground]
    if not flying:
        return
    teams = {side: players(state, (each for each in state.roster if each.side == side)) for side in (*state.sides, "")}
    named = [f"{listing(team)} ({side})" if side else listing(team) for side, team in teams.items() if team]
    force = so_many(len(flying), "aircraft", "aircraft")
    if state.turn > 1:
        sentence = f"The game ran to {so_many(state.turn, 'turn')}, with {force}"
    else:
        sentence = f"The game had {force}"
    if not named:
        yield f"{sentence}."
    elif len(players(state, state.roster)) > MOST_NAMED:
        yield f"{sentence} and {len(players(state, state.roster))} players."
    else:
        joiner = " against " if len(named) == 2 and not teams.get("") else "; "
        yield f"{sentence}. At the table: {joiner.join(named)}."


def _toll(game: Chronicle) -> Iterator[str]:
    count = len(game.losses)
    if not count:
        yield "No aircraft went down."
    elif any("lost" not in each.victim.conditions for each in game.losses):
        yield f"There {was_or_were(count)} {so_many(count, 'crash', 'crashes')}."
    else:
        sides = Counter(each.victim.side for each in game.losses)
        split = listing(f"{in_words(lost)} {side}" for side, lost in sides.most_common())
        if "" in sides:
            yield f"In all, {in_words(count)} aircraft {was_or_were(count)} lost."
        elif len(sides) == 1:
            yield f"In all, {split} aircraft {was_or_were(count)} lost."
        else:
            yield f"In all, {in_words(count)} aircraft were lost: {split}."


def _on_the_ground(game: Chronicle) -> Iterator[str]:
    stands = [each for each in game.state.roster if each.sheet.is_ground]
    if len(stands) > MOST_NAMED:
        count = len(game.destroyed)
        yield f"Of {len(stands)} ground stands, {in_words(count)} {was_or_were(count)} destroyed."
        return
    for each in game.destroyed:
        by = f" by {called(game.state, each.victor)}{losses.own_side(each)}" if each.victor else ""
        yield f"{opening(game.state, each.victim)} was {'finished off' if by else 'destroyed'} in turn {each.turn}{by}."
    standing = [each for each in stands if not each.losses]
    for stand in standing:
        if stand.hits:
            yield f"{opening(game.state, stand)} still stood, with {stand.hits} of {stand.sheet.boxes} boxes crossed."
    if unhit := [each for each in standing if not each.hits and each.sheet.role == "target"]:
        names = listing([opening(game.state, unhit[0]), *(called(game.state, each) for each in unhit[1:])])
        yield f"{names} {was_or_were(len(unhit))} not hit."


MOST = 7
FEWEST_FOR_A_PATTERN = 4
"""With fewer losses, the first and the worst turn are plain from the list of them."""


def turning_points(game: Chronicle, narrator: Narrator) -> list[str]:
    """In the order that they happened."""
    decision = list(_decision(game))
    others = [*_first_blood(game), *_worst_turn(game), *narrator.turning_points(game.turns), *_escapes(game)]
    chosen = [*others[: MOST - len(decision)], *decision]
    return [each.sentence for each in sorted(chosen, key=lambda each: each.turn)] + list(_hardest_hit(game))


def _first_blood(game: Chronicle) -> Iterator[TurningPoint]:
    if len(game.losses) >= FEWEST_FOR_A_PATTERN:
        first = game.losses[0]
        yield TurningPoint(first.turn, f"First blood came in turn {first.turn}, when {losses.clause(first)}.")


def _worst_turn(game: Chronicle) -> Iterator[TurningPoint]:
    ranked = Counter(each.turn for each in game.losses).most_common(2)
    if len(game.losses) >= FEWEST_FOR_A_PATTERN and len(ranked) == 2 and ranked[0][1] > max(ranked[1][1], 2):
        turn, count = ranked[0]
        yield TurningPoint(turn, f"Turn {turn} was the bloodiest, with {in_words(count)} aircraft down.")


def _decision(game: Chronicle) -> Iterator[TurningPoint]:
    if not game.settled:
        return
    turn, action = game.settled
    fallen = [each for each in game.losses if each.action == action]
    if len(fallen) == 1:
        turn = fallen[0].turn
        yield TurningPoint(
            turn, f"The game was decided in turn {turn}, as {called(game.state, fallen[0].victim)} went down."
        )
    else:
        yield TurningPoint(turn, f"The game was decided in turn {turn}.")


def _escapes(game: Chronicle) -> Iterator[TurningPoint]:
    aircraft = game.state.aircraft
    lucky = [each for each in game.escapes if "lost" not in aircraft[each.number].conditions]
    if not lucky:
        return
    best = max(lucky, key=lambda each: each.turn - each.since)
    others = len({each.number for each in lucky if each.hazard == best.hazard} - {best.number})
    also = f" So did {so_many(others, 'other')}." if others else ""
    story = f"{best.hazard} since turn {best.since}, and then {best.ending}"
    yield TurningPoint(
        best.turn, f"{opening(game.state, aircraft[best.number])} had an escape in turn {best.turn}: {story}.{also}"
    )


def _hardest_hit(game: Chronicle) -> Iterator[str]:
    survivors = [each for each in game.state.roster if each.hits and not each.losses and not each.sheet.is_ground]
    worst = max(survivors, key=lambda each: each.hits, default=None)
    if worst is None or worst.hits * 2 < worst.sheet.boxes:
        return
    harm = [f"{worst.hits} of {worst.sheet.boxes} boxes crossed"]
    if worst.engines_out:
        harm.append(f"{so_many(len(worst.engines_out), 'engine')} out")
    if dead := sum(worst.state_of(man) == "dead" for man in worst.crew):
        harm.append(f"{so_many(dead, 'man', 'men')} dead")
    yield f"No survivor was harder hit than {called(game.state, worst)}, with {listing(harm)}."
