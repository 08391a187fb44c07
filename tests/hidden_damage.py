"""A club's game with every kind of secret damage, and twins of it that differ only in that."""

from pathlib import Path

from tests.table import propose
from tracker.engine.needs import Given

RULES = """
secret_damage = true

[aircraft.crate]
label = "Crate"
boxes = 90
speed = 6
engines = 3
crew = ["pilot", "copilot", "gunner"]
crew_boxes = 9
guns.front = { attack = "cards" }
guns.rear = { seat = "gunner", dice = "3d6" }

[attacks.cards]
stages = [{ draw = "hurt", times = { "1-2" = 2, "3-6" = 1 } }]

[parts.wing]
boxes = 40
[counters.fuel]
boxes = 40
[counters.heart]
of = "side"
boxes = 30
[marks.strain]
needs = 20

[conditions.leak]
secret = true
symbol = "L"
speed = 4
start_of_turn = [{ spend = "d2", counter = "fuel" }]
[conditions.wobble]
secret = true
after_move = [{ roll = "inside" }]
[conditions.burning]
start_of_turn = [{ hits = 1 }, { roll = "inside" }]

[decks.hurt]
secret = true
cards.blank = { text = "Through the fabric", count = 40 }
cards.two = { text = "Longeron", count = 40, do = [{ hits = 2 }] }
cards.wing = { text = "Ribs", count = 40, do = [{ hits = "d3", part = "wing" }] }
cards.leak = { text = "Tank holed", count = 40, do = [{ add = "leak" }] }
cards.wobble = { text = "Wires slack", count = 40, do = [{ add = "wobble", turns = "d2" }] }
cards.odd = { text = "Smell of oil", count = 40, pin = true }
cards.deep = { text = "Deep inside", count = 40, do = [{ roll = "inside", times = 2 }] }
cards.fire = { text = "Now burning", count = 40, do = [{ add = "burning" }] }
cards.boom = { text = "Blown apart", do = [{ add = "exploded" }] }

[tables.critical]
dice = "d2"
rows.1 = { text = "Rattled", do = [{ spend = 1, counter = "heart" }] }
rows.2 = { text = "Raked", do = [{ draw = "hurt", times = 2 }] }

[tables.inside]
dice = "d4"
rows.1.text = "Only noise"
rows.2 = { text = "Frame bent", do = [{ add = "strain" }] }
rows.3 = { text = "Magneto", do = [{ engine = 1, unless = "engine-out" }] }
rows.4 = { text = "Splinters", do = [{ hits = 1 }] }

[points]
hit = { for = "hit", worth = 1 }
kill = { for = "kill", worth = 10 }
"""
OPENING = ("add 1-4 crate", "side 1-2 Red", "side 3-4 Blue", "player 1 Ann", "player 3 Bruno", "airman 1 gunner Otto")
QUIET_CARDS = ("blank", "two", "wing", "leak", "wobble", "odd", "deep")
"""Nothing public comes of these."""
SECRET_WORDS = ("Longeron", "Ribs", "Tank holed", "Frame bent", "Smell of oil")


def start(new, *commands, rules=RULES, **options):
    Path("club.toml").write_text(rules)
    return new("club.toml", *OPENING, *commands, **options)


def public_story(random, length):
    """Commands that fall on Red, each with a seed for what is public of its dice."""
    for _ in range(length):
        red, blue = random.choice((1, 2)), random.choice((3, 4))
        commands = [
            f"draw hurt {red} by {blue}",
            f"crit {red}",
            f"shoot {blue} {red} range {random.randint(1, 4)} anyway",
        ]
        commands += [
            "next",
            "moved",
            f"table inside {red}",
            f"hits {red} {{hits}} by {blue}",
            f"{{by_hand}} {red} {{what}}",
        ]
        yield random.choice(commands), random.random()


def play_secretly(table, command, public, secret):
    """`public` and `secret` are each a Random. Twins share the first."""
    by_hand, what = secret.choice(
        [("mark", "strain"), ("mark", "leak"), ("part", "wing 7"), ("crew", "gunner hits 2"), ("counter", "fuel 30")]
    )

    def answer(need):
        if need.weights:
            return Given("fire" if public.random() < 0.1 else secret.choice(QUIET_CARDS))
        return Given(str((secret if need.secret_of else public).randint(1, need.sides)))

    text = command.format(hits=secret.randint(1, 3), by_hand=by_hand, what=what)
    table.game._ledger.commit(propose(table.game, text, answer))
