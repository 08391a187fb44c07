"""Each player's standing in one game, folded from its timeline."""

from collections import Counter
from collections.abc import Iterable

from attrs import evolve

from tracker.model.standing import Standing
from tracker.model.state import Aircraft, State
from tracker.views.display import Narrator
from tracker.views.score import Score
from tracker.views.timeline import Timeline


def campaign_standings(timeline: Timeline, game: dict[str, Standing]) -> dict[str, Standing]:
    """With that game's, once it has begun, and each player under the name that he has now."""
    state, before = timeline.state, timeline.state.campaign.standings
    game = {} if timeline.is_untouched and not timeline.scorers else game
    summed = before | {id_: each + before[id_] if id_ in before else each for id_, each in game.items()}
    # These are no deeds of this game: a kill for a man at base, and an earlier one that is taken away.
    for claim in timeline.claims_standing:
        if (claim.amount < 0 or not claim.number) and (standing := summed.get(claim.name)):
            summed[claim.name] = evolve(standing, kills=max(standing.kills + claim.amount, 0))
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
    wins, kills = tally(winning), tally(timeline.scorers)
    losses, targets = tally(each.victim for each in timeline.losses), tally(each.scorer for each in timeline.destroyed)
    return {
        entrant: Standing(
            final.player_of(aircraft) or aircraft.name or aircraft.title,
            games=1,
            wins=min(wins[entrant], 1),
            kills=kills[entrant],
            losses=losses[entrant],
            targets=targets[entrant],
            points=score.by_player_id.get(entrant, 0) if score else narrator.points(final, entrant),
            honours=narrator.honours(final, entrant),
        )
        for entrant, aircraft in took_part.items()
        if entrant
    }
