"""The score on the screen: its line in the header, and the page that says where each point came from."""

from tracker.journal.view import View
from tracker.model.grouping import grouped
from tracker.model.standing import ranked
from tracker.model.text import counted, points_text, two_places
from tracker.ui.panes.reference import heading_lines
from tracker.ui.toolkit.text import Line, Span, flow, wrap


def board(view: View, width: int, room: int) -> list[Line]:
    """The sides and then the players, best first. No lines in a game without points."""
    if view.score is None:
        return []
    sides, players = view.score.board
    items = [
        [Span(f"{'★ ' * (side in view.score.winners)}{side} ", "title"), Span(points, "bold")] for side, points in sides
    ]
    items += [[Span(f"{name} "), Span(points, "bold")] for name, points in players]
    return [[Span(" "), *line] for line in flow(items, width - 1, "  ", room=room)]


def tally(view: View, width: int) -> list[Line]:
    """For a game whose rules file gives no points: how things stand, and what each side is trying to do."""
    from tracker.reports.handouts import mission_of

    lines = wrap([Span(f" {view.result or view.display.headline(view.state)}", "bold")], width, 1)
    players = {each.name: each.text for each in ranked(view.standings.values(), by_wins=False)}
    mission = mission_of(view.rules, view.state)
    for heading, texts in (("The players", players), ("To win", mission.aims or {"Everyone": mission.story})):
        lines += heading_lines(heading) if texts else []
        for name, text in texts.items():
            lines += wrap([Span(f" {name}: ", "bold"), Span(text)], width, 3)
    return lines


def awards(view: View, width: int) -> list[Line]:
    from tracker.reports import reference

    score, state, book = view.score, view.state, view.rules.book
    assert score is not None, "a game without points has its tally"
    lines = board(view, width, 10) + (wrap([Span(f" {score.verdict}", "good bold")], width, 1) if score.verdict else [])
    if score.uncredited:
        boxes = counted(score.uncredited, "box", "boxes")
        advice = "Name the attacker first, as in 25a67⏎h2⏎. l corrects an earlier hit."
        lines += wrap([Span(f" Nobody has the points for {boxes}. {advice}", "warn")], width, 1)
    holders = grouped(
        (state.players.get(each.player_id) or f"{score.side_of(each) or 'Aircraft'} with no player", each)
        for each in score.awards
    )
    for name, held in sorted(holders.items(), key=lambda item: -sum(each.points for each in item[1])):
        lines += heading_lines(f"{name}: {points_text(sum(each.points for each in held))}")
        for award in held:
            points = Span(f" {two_places(award.points):>+7}", "good" if award.points > 0 else "bad")
            when = Span(f"  T{award.turn:<2} #{award.action:<3} ", "dim")
            lines += wrap([points, when, Span(f"{award.number} ", "bold"), Span(score.story(award))], width, 20)
    if not holders:
        lines += [[], [Span(" Nobody has scored yet.", "dim")]]
    lines += heading_lines("How it is scored")
    for text in (*reference.scoring(book), *reference.victory(book)):
        lines += wrap([Span(f" {text}")], width, 3)
    return lines
