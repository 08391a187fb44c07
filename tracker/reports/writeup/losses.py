"""Each loss with its cause and its credit: a sentence each while they are few, and by type when they are many."""

from collections.abc import Callable, Sequence
from functools import partial

from tracker.model.state import Aircraft
from tracker.model.text import listing, sentence_case, spans
from tracker.reports.writeup.chronicle import FLAK, GUNFIRE, Downing
from tracker.views.narrator import called, in_words, opening

MOST_TOLD_SINGLY = 8


def told(losses: Sequence[Downing]) -> list[str]:
    if len(losses) <= MOST_TOLD_SINGLY:
        return [f"Turn {each.turn}: {sentence(each)}" for each in losses]
    losses = sorted(losses, key=lambda each: each.victim.number)
    if any("lost" not in each.victim.conditions for each in losses):
        return [_of_one_pilot(crashes) for crashes in _grouped(losses, lambda each: each.victim.number)]
    by_type = _grouped(losses, lambda each: each.victim.label)
    by_cause = (sorted(_grouped(group, lambda each: each.cause), key=len, reverse=True) for group in by_type)
    return [" ".join(map(_of_one_kind, kinds)) for kinds in by_cause]


def sentence(loss: Downing) -> str:
    return f"{clause(loss, starts=True)}{_detail(loss)}."


def clause(loss: Downing, *, starts: bool = False) -> str:
    """What happened, without the details."""
    subject, name = partial(opening if starts else called, loss.state), partial(called, loss.state)
    victim, victor = loss.victim, loss.victor
    went = _went(victim)
    if loss.cause == FLAK:
        source = f" from {name(victor)}" if victor else ""
        return f"{subject(victim)} fell to flak{source}"
    if loss.cause == GUNFIRE:
        return f"{subject(victor)} shot down {name(victim)}" if victor else f"{subject(victim)} was shot down"
    if not loss.cause:
        return f"{subject(victim)} fell to {name(victor)}" if victor else f"{subject(victim)} {went}"
    since = f" since turn {loss.since}" if loss.since and loss.since < loss.turn else ""
    credit = f", after {'flak from' if victor.sheet.is_ground else 'an attack by'} {name(victor)}" if victor else ""
    return f"{subject(victim)} {went}, {loss.cause}{since}{credit}"


def _went(victim: Aircraft) -> str:
    return "went down" if "lost" in victim.conditions else "crashed"


def _detail(loss: Downing) -> str:
    blow = f": “{loss.blow}”" if loss.blow else ""
    if loss.victor:
        return own_side(loss) + blow
    if loss.cause == GUNFIRE:
        return f", with no kill credited{blow}"
    if loss.cause or blow:
        return blow
    return "; the cause is not recorded" if "lost" in loss.victim.conditions else ", with no kill credited"


def own_side(loss: Downing) -> str:
    return ", on its own side" if loss.is_friendly else ""


def _grouped(losses: Sequence[Downing], key: Callable[[Downing], object]) -> list[list[Downing]]:
    groups: dict[object, list[Downing]] = {}
    for each in losses:
        groups.setdefault(key(each), []).append(each)
    return list(groups.values())


def _credit(loss: Downing) -> tuple[str | int, bool] | None:
    return (loss.victor.player_id or loss.victor.number, loss.is_friendly) if loss.victor else None


def _of_one_kind(losses: list[Downing]) -> str:
    """Of one type, and to one cause."""
    first = losses[0]
    if len(losses) == 1:
        return _alone(first)
    count, label = in_words(len(losses)), first.victim.label
    fates = {GUNFIRE: "were shot down", FLAK: "fell to flak", "": "went down with no cause recorded"}
    start = f"{sentence_case(count)} {label.removesuffix('s')}s {fates.get(first.cause, f'went down, {first.cause}')}"
    groups = sorted(_grouped(losses, _credit), key=lambda group: (group[0].victor is None, -len(group)))
    if not groups[0][0].victor:
        return f"{start}: {_stands(losses)}."
    return f"{start}: {'; '.join(f'{_stands(group)} {_credited(group[0])}' for group in groups)}."


def _credited(loss: Downing) -> str:
    if loss.victor is None:
        return "with no kill credited"
    by = "by" if loss.cause == GUNFIRE else "credited to"
    who = loss.state.player_of(loss.victor) or called(loss.state, loss.victor)
    return f"{by} {who} (friendly fire)" if loss.is_friendly else f"{by} {who}"


def _stands(losses: Sequence[Downing]) -> str:
    numbers = [each.victim.number for each in losses]
    return listing(spans(numbers).split(", ") if len(numbers) > 4 else numbers)


def _of_one_pilot(crashes: list[Downing]) -> str:
    """In a game where an aircraft flies again."""
    if len(crashes) == 1:
        return _alone(crashes[0])
    parts = []
    for group in _grouped(crashes, lambda each: (each.cause, _credit(each))):
        first, turns = group[0], sorted({each.turn for each in group})
        how = "shot down " if first.cause == GUNFIRE else first.cause and f"{first.cause}, "
        when = f"in {'turn' if len(turns) == 1 else 'turns'} {listing(turns)}"
        parts.append(f"{how}{_credited(first)} {when}" if first.victor else f"{how}{when}, {_credited(first)}")
    times = "twice" if len(crashes) == 2 else f"{in_words(len(crashes))} times"
    return f"{opening(crashes[0].state, crashes[-1].victim)} crashed {times}: {'; '.join(parts)}."


def _alone(loss: Downing) -> str:
    return f"In turn {loss.turn}, {clause(loss)}{_detail(loss)}."
