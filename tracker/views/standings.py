"""Each player's standing in one game, folded from its timeline."""

from collections import Counter
from collections.abc import Iterable

from attrs import evolve

from tracker.model.standing import Standing
from tracker.model.state import Aircraft, State
from tracker.views.display import Narrator
from tracker.views.score import Score


def with_this_game(before: dict[str, Standing], game: dict[str, Standing], state: State) -> dict[str, Standing]:
    """A campaign's standings, with each player under the name that he has now."""
    summed = before | {id_: each + before[id_] if id_ in before else each for id_, each in game.items()}
    return {id_: evolve(each, name=state.players.get(id_, each.name)) for id_, each in summed.items()}


def standings_of(narrator: Narrator, score: Score | None, final: State) -> dict[str, Standing]:
    """By `Narrator.entrant`. `final` has the players who were flying when the winners were settled."""
    timeline = narrator.timeline

    def tally(aircraft: Iterable[Aircraft | None]) -> Counter[str]:
        return Counter(entrant for each in aircraft if each and (entrant := narrator.entrant(each)))

    winning = [*narrator.winning(final), *(filter(score.is_winning, final.roster) if score else ())]
    involved = [each for loss in timeline.casualties for each in (loss.victim, loss.victor) if each]
    unowned = [each for each in final.roster if not (each.player_id or each.was_left_out)]
    took_part = {narrator.entrant(each): each for each in (*timeline.lineup, *unowned, *involved, *winning)}
    wins, kills = tally(winning), tally(each.scorer for each in timeline.losses)
    losses, targets = tally(each.victim for each in timeline.losses), tally(each.scorer for each in timeline.destroyed)
    for claim in timeline.claims:
        if claim.number:
            kills[narrator.entrant(timeline.as_flown(claim.number, claim.action))] += claim.amount
    return {
        entrant: Standing(
            final.player_of(aircraft) or aircraft.name or aircraft.title,
            games=1,
            wins=min(wins[entrant], 1),
            kills=max(kills[entrant], 0),
            losses=losses[entrant],
            targets=targets[entrant],
            points=score.by_player_id.get(entrant, 0) if score else narrator.points(final, entrant),
            honours=narrator.honours(final, entrant),
        )
        for entrant, aircraft in took_part.items()
        if entrant
    }
