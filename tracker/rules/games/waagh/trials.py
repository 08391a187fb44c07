"""The odds questions that WAAGH! adds."""

from tracker.rules.base import Trial
from tracker.rules.games.waagh import damage, shooting
from tracker.rules.games.waagh.planes import GROUND, level
from tracker.rules.play import Cause, Play
from tracker.rules.words import Words


def _burst_trial(play: Play, words: Words) -> set[str]:
    before = play.state
    _, target, unsaved = shooting.open_fire(play, words)
    was_strafed = level(play[target]) == GROUND and play[target] is not before.aircraft[target]
    return {"damage"} if unsaved else {"strafed"} if was_strafed else set()


def _landing_trial(play: Play, words: Words) -> set[str]:
    plane = words.aircraft(play.state)
    words.end()
    play.rules.require_target(play.state, plane)
    damage.forced_landing(play, plane.number, Cause())
    if play[plane.number].facts.get("crashes") != plane.facts.get("crashes"):
        return set()
    return {"safe", "still flying"} if level(play[plane.number]) > GROUND else {"safe"}


TRIALS = {
    "shoot": Trial("shoot 1 2 [rear]", "A burst from {0} at {1}", "damage", _burst_trial),
    "landing": Trial("landing 1", "A forced landing by {0}", "safe", _landing_trial),
}
