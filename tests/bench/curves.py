"""The table of the shipped scenarios' curves in docs/playtest.md: python -m tests.bench.curves"""

import os
import tempfile
from functools import partial

from tracker.journal.creation import create_game
from tracker.playtest.assumptions import ATTACKS, Assumptions
from tracker.playtest.findings import Findings, share
from tracker.playtest.plan import Playtest, of_a_new_game
from tracker.playtest.pool import batches
from tracker.rulebook.games import GAMES

SEED = 1


def main():
    for game in (each for each in GAMES if each.is_scenario or each.name == "ploesti-raid"):
        subject = of_a_new_game(partial(create_game, game.name))
        for attacks in ATTACKS[: 1 if game.key.isupper() else 2]:
            test = Playtest(subject, Assumptions(attacks=attacks), seed=SEED)
            for batch in batches(test.pilot, test.seed, test.runs):
                test.add(batch)
            findings = Findings(test)
            first = findings.series[0]
            cells = [share(each.value) for each in first.estimates.values()]
            print(f"| `{game.name}` | {attacks} | {first.side} | {' | '.join(cells)} |", flush=True)
            if game.name == "ploesti-raid":
                evens = (str(findings.even(each).number) for each in findings.passes)
                print(f"| | | `bombers-to-win` nearest to even | {' | '.join(evens)} |")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ["HITBOX_HOME"] = home
        main()
