"""The odds questions that WAAGH! adds."""

from attrs import frozen

from tracker.engine.command import Command
from tracker.engine.grammar import Target
from tracker.engine.play import Cause, Play
from tracker.engine.procedure import Trial
from tracker.games.waagh import results, shooting
from tracker.games.waagh.planes import GROUND, level


def _burst_trial(play: Play, shot: shooting.Shoot) -> set[str]:
    is_strafing, thrown = level(play[shot.target]) == GROUND, shooting.open_fire(play, shot).thrown
    if not thrown.left:
        return set()
    return {"strafed" if is_strafing else "damage"}


@frozen
class Landing(Command):
    usage = "landing 1"
    pilot: Target


def _landing_trial(play: Play, question: Landing) -> set[str]:
    plane = play[question.pilot]
    play.rules.require_target(play.state, plane)
    results.forced_landing(play, plane.number, Cause())
    if play[plane.number].losses != plane.losses:
        return set()
    return {"safe", "still flying"} if level(play[plane.number]) > GROUND else {"safe"}


TRIALS = {
    "shoot": Trial(
        shooting.Shoot, "A burst from {0.shooter} at {0.target} with the {0.gun} gun", "damage", _burst_trial
    ),
    "landing": Trial(Landing, "A forced landing by {0.pilot}", "safe", _landing_trial),
}
