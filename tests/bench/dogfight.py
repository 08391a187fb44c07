"""A long dogfight, and what it costs to open, play on and correct. Linux only.

python -m tests.bench.dogfight
"""

import os
import tempfile
from pathlib import Path
from random import Random

from tests.bench.speed import patch_up, screens, timed
from tests.table import Table, enter, odds_of
from tracker.journal.game import Game
from tracker.views.card import Card

QUESTIONS = ("shoot 67 11 range 4 anyway", "shoot 25 11 nose,top-turret,belly,tail range 2 anyway", "flak 11 12")


def dogfight(path, turns=500, bursts=8):
    """Fifty aircraft, with a round of flak each turn. The lost are patched up, and 11 is spared to be measured on."""
    table, random = Table(path, "ploesti-high"), Random(1)
    game = table.game
    table.do("sheet 11 boxes 200")
    numbers = [number for number in game.view().state.aircraft if number != 11]

    def fit_to_fight():
        aircraft = game.view().state.aircraft[number := random.choice(numbers)]
        if "lost" in aircraft.conditions or not aircraft.engines_running:
            patch_up(table, aircraft)
        return number

    for _ in range(turns):
        for _ in range(bursts):
            shooter, target = fit_to_fight(), fit_to_fight()
            state = game.view().state
            if shooter != target:
                gun = random.choice(Card(game.rules, state, state.aircraft[shooter]).guns)
                anyway = "" if gun.can_fire else "anyway"
                enter(
                    game, f"shoot {shooter} {target} {gun.name} range {random.randint(1, gun.reach)} {anyway}", random
                )
        enter(game, f"flak {fit_to_fight()} {random.randint(1, 40)}", random)
        enter(game, "next", random)
    patch_up(table, game.view().state.aircraft[11])
    game.close()
    return path


def main():
    with tempfile.TemporaryDirectory() as folder:
        os.environ["HITBOX_HOME"] = folder
        path = dogfight(Path(folder) / "dogfight.jsonl")
        screens({"a dogfight of 500 turns": path})
        with Game(path, write=True) as game:
            for question in QUESTIONS:
                print(f"odds of {question}: {timed(lambda each=question: odds_of(game, each)):.3f} s")
            first = next(each for each in game.view().log() if each.command.startswith("shoot"))
            game.run("dice app")
            seconds = timed(lambda: game.run(f"amend {first.id} {first.command} plus 1"))
            print(f"'{first.command}', its first burst, corrected in {seconds:.2f} s")


if __name__ == "__main__":
    main()
