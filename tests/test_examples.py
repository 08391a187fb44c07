"""Every example in the manual is read from its page and run. A page that gains one fails until it is run here."""

import json
import re
from functools import cache
from pathlib import Path
from shutil import copy
from unittest.mock import patch

import pytest

from tests.keyboard import Keyboard
from tests.manual import DOCS, PAGES, Page, game_commands, is_command, readings
from tests.table import AXIS_PLAN, US_PLAN
from tracker.journal.game import Game

RUNNERS = {}
RAID = ("ploesti-raid", US_PLAN, AXIS_PLAN, "route 2", "start")
GOFFS = ("waagh", "add 1-2 goffs", "start with 6 6 1 1", "next with 1 1")


def runs(name):
    return lambda runner: RUNNERS.setdefault(name, runner)


@pytest.mark.parametrize("name", sorted({*PAGES, *RUNNERS}))
def test_every_example_is_run(name, request):
    page = Page(PAGES[name])
    request.addfinalizer(page.close)
    if name in RUNNERS:
        RUNNERS[name](page)
    assert page.unrun == []


def test_a_new_example_of_any_kind_is_noticed():
    examples = ["67g25 3⏎", "25w4d", "pU", "mb1u", "hits 25 3", "mark|clear 25 rudder", "hitbox show a.jsonl", "hitbox"]
    others = ["⏎", "g", "2d6", "hits", "hits = 2", "--seed 7", "b-24"]
    Path("page.md").write_text("```toml\nx = 1\n```\n" + " ".join(f"`{each}`" for each in examples + others), "utf-8")
    assert Page(Path("page.md")).unrun == ["x = 1\n", *examples]
    assert readings("a 1[,2] b|c [d|e|f]") == ["a 1 b", "a 1,2 b d", "a 1,2 c e", "a 1,2 b f"]


def read(name):
    return Path(name).read_text("utf-8")


def is_part_of(part, whole):
    if isinstance(part, dict):
        return all(key in whole and is_part_of(value, whole[key]) for key, value in part.items())
    if isinstance(part, list) and part and isinstance(part[0], dict):
        return all(any(is_part_of(each, other) for other in whole) for each in part)
    return part == whole


def run_by_ci(page, *starts):
    """Those that install something are too slow for a test, so .ci/run takes them from the page by a pattern."""
    script = (DOCS.parent / ".ci" / "run").read_text("utf-8")
    patterns = re.findall(r"grep -m1 '(.*?)' README.md", script)
    patterns += [f"uv tool {each}$".replace("+", r"\+") for each in re.findall(r"documented '(.*?)'", script)]
    for start in starts:
        assert any(re.match(each, page.take(start)) for each in patterns), start


@runs("README.md")
def readme(page):
    clone = "python3 -m venv .venv && .venv/bin/pip install -q -e "
    run_by_ci(page, "uv tool", f"{clone}.", f'{clone}"')
    page.call("hitbox")
    assert "Guided game, step 1" in page.board.type("⏎").screen()


@runs("install.md")
def install(page):
    run_by_ci(page, "uv tool install --python 3.14 .", "uv tool install --python 3.14 git", "uv tool uninstall")
    page.call("hitbox")
    assert "A guided first game" in page.board.screen()
    # uv's own installers fetch from its makers' site, so these two are the only examples that nothing runs.
    page.take("powershell -"), page.take("curl")


@runs("architecture.md")
def architecture(page):
    """test_new_game.py adds its Python to a copy of the package, and plays that."""
    for name in ("actions/drop.py", "rules.py", "display.py", "screen.py"):
        page.take(f"# {name}")
    folders = re.findall(r"^  (\w+)/", page.take("tables/ "), re.MULTILINE)
    package = DOCS.parent / "tracker"
    assert sorted(folders) == sorted(each.parent.name for each in package.glob("*/__init__.py"))


@runs("first-scenario.md")
def first_scenario(page):
    page.call("hitbox")
    board = page.board.type("n")
    for start in ("Duel", "spit", "109", "⏎⏎⏎⏎"):
        page.press(start)
    board.type("⎙⏎")
    page.press("P⏎")
    assert all(name in board.session.last_written.read_text("utf-8") for name in ("Red", "Blue"))
    page.press("1&")
    board.type("t")
    page.press("1g3 2")
    page.press("2 5 9")
    assert "RAF 3  Axis 0" in board.screen()
    board.type("n")
    page.press("1g3 4")
    assert "RAF wins, with 16 points" in board.type("n").screen()
    assert "Ames" in board.type("O").screen()
    board.type("⎋")
    page.press("Nt4")
    assert re.search(r"(?s)pilot of 3 Me 109 +resting for 1 mission.*Ames.*1 kill", board.type("N").screen())
    page.press("N⏎")
    assert (board.session.state.campaign.mission, board.session.view.cards[1].crew[0].name) == (2, "Ames")
    assert board.type("q").session.has_quit
    page.call("hitbox")
    assert "mission 2" in page.board.screen()


@runs("playing.md")
def playing(page):
    page.call("hitbox")
    assert "Ploesti, high level" in page.board.screen()
    table = page.start("ploesti-high")
    assert page.press("25h") == ["hits 25 2"]
    assert page.press("25w") == ["crew 25 bombardier dead"]
    assert page.press("25e") == ["engine 25 3 out"]
    assert page.press("25v") == ["alt 25 M5"]
    assert len(page.press("21*") + page.press("11-16")) == 2
    assert {table[each]["altitude"] for each in range(21, 27)} == {"M5"}
    assert all("exited" in table.flags(each) for each in range(11, 17))


@runs("shooting.md")
def shooting(page):
    for keys, dice, commands in [
        ("67g25 3⏎", "111⏎", ["shoot 67 25 range 3 1 1 1"]),
        ("25g67", "11⏎1⏎", ["shoot 25 67 tail,belly range 2 1 1 1"]),
        ("67,68g", "111⏎111⏎", ["shoot 67-68 25 range 3,4 1 1 1 1 1 1"]),
        ("67g25 3 -1", "111⏎", ["shoot 67 25 range 3 minus 1 1 1 1"]),
        ("67g25 3!", "111⏎", ["shoot 67 25 range 3 anyway 1 1 1"]),
        ("67g25 3 259", "", ["shoot 67 25 range 3 2 5 9"]),
        ("25F", "20⏎", ["flak 25 12 20"]),
        ("25a", "", ["hits 25 2 by 67"]),
    ]:
        page.start("ploesti-high")
        page.press(keys)
        assert page.board.type(dice).commands == commands
    page.board.type("68g26 3⏎")
    assert page.press("2 5 9") == ["shoot 68 26 range 3 2 5 9"]


@runs("corrections.md")
def corrections(page):
    table = page.start("ploesti-high", "player 11 Rde")
    page.do("hits 25")
    page.board.type("lc␡")
    page.board.type(page.take("hits 35") + "⏎").type("⏎").type("⎋")
    assert (table[25]["hits"], table[35]["hits"]) == (0, 3)
    page.press(":rename")
    assert table[11]["player"] == "Red"


@runs("games.md")
def games(page):
    page.start("ploesti-refineries")
    for keys, dice, command in [("25B", "1⏎", "bomb 25 81"), ("25F", "20⏎", "flak 25 by 86,91")]:
        page.press(keys)
        assert page.board.type(dice).commands[-1].startswith(command)
    table = page.start("ploesti-low", dice="app", seed=1)
    assert page.press("25z")[0].startswith("crash 25 controlled")
    page.press("Atarget")
    assert (table[91]["type"], table[91]["name"]) == ("target", "Refinery")
    table = page.start("blue-sky")
    page.press("Aspit")
    assert [each["type"] for each in table.json()["aircraft"]] == ["spitfire"] * 4
    page.press("1ao")
    assert page.board.type("1⏎⇥").commands[-1].startswith("crit 1 by other")


@runs("raid.md")
def raid(page):
    page.start("ploesti-raid")
    assert (len(page.press("pU")), len(page.press("pA"))) == (1, 1)
    assert "turn 1" in page.board.type("n⇥").screen()
    for keys, command in [("11xg", "exit 11 M5"), ("11xw", "exit 11 wide")]:
        page.start(*RAID, dice="app", seed=1)
        assert page.press(keys) == [command]


@runs("waagh.md")
def waagh(page):
    page.start(*GOFFS)
    page.press("p3s")
    assert page.board.commands[-1] == "card 1 3 start"
    page.start(*GOFFS)
    assert page.press("mb1u") == ["move 1 basic card 1 up 1"]
    for answer in ("435⏎", "=2", "t1"):
        page.start(*GOFFS, "move 1 basic", "move 2 basic")
        page.press("f2")
        page.press(answer)
        assert page.board.type("⇥").commands[-1].startswith("shoot 1 2")
    page.start("waagh", "add 1-2 snake-bites", *GOFFS[2:])
    page.press("s2")
    assert page.board.type("⇥").commands[-1].startswith("snake 1 2 7.5")


@runs("rosters.md")
def rosters(page):
    copy(DOCS / "sample-roster.csv", ".")
    page.call("hitbox new")
    state = page.state("game.jsonl")
    shown = (state[21]["name"], state[12]["boxes"], state[67]["speed"], state[61]["group"])
    assert shown == ("Slow, but Sure", 26, 9, "flight 1")


@runs("scenarios.md")
def scenarios(page):
    page.board = Keyboard(None)
    page.press("nChannel")
    view = page.board.type("⎙").type("⏎").session.view
    assert [each.side for each in view.state.roster] == ["RAF"] * 8 + ["Axis"] * 15
    assert view.rules.book.victory.turns == 6
    assert "waiting" in page.state(page.board.session.game.store.path)[21]["flags"]
    page.save("extends", "convoy.toml")
    table = page.start("convoy.toml", "hits 11 14 by 1", "hits 12 14 by 2")
    assert (table.json()["winners"], table[12]["name"]) == (["raf"], "Berta")


@runs("playtest.md")
def playtest(page):
    assert "100 fights" in page.call("hitbox playtest")


@runs("campaigns.md")
def campaigns(page):
    page.keep("first.jsonl", "blue-sky", "add 1 spitfire")
    page.call("hitbox do")
    assert "Malta 1942: two missions" in read("malta.html")
    page.save("number,", "crews.csv")
    page.call("hitbox new")
    assert [each["name"] for each in page.state("game.jsonl")["airmen"]] == ["Ames", "Bell", "Cole", "Dunn", "Eddy"]
    page.save("extends", "club.toml")
    club = page.start("club.toml", "add 1 ju-87", "airman 1 pilot A; 1 gunner B", "mark 1 exploded", "end")
    club.do("debrief with 3 4")
    assert [(each["state"], each["misses"]) for each in club.json()["airmen"]] == [("captured", 0), ("resting", 2)]


@runs("projector.md")
def projector(page):
    """Each stops where it would begin to wait. The tests of the server and of the players' screen go on from there."""

    async def serve(follower, link, warn):
        link.socket.close()

    page.keep("game.jsonl", "ploesti-high", "hits 25 3")
    with patch("tracker.web.read_only.serve_read_only", serve), patch.dict("tracker.web.link.USUAL_PORTS", serve=0):
        assert re.match(r"http://127\.0\.0\.1:\d+/\w+/\n", page.call("hitbox serve"))
    with patch("tracker.ui.app._run") as run:
        page.call("hitbox watch")
    assert "25" in "".join(span.text for line in run.call_args.args[0].scene.draw(80, 24) for span in line)


@runs("handouts.md")
def handouts(page):
    page.keep("game.jsonl", "ploesti-high", "name 25 Sandman")
    page.call("hitbox sheets")
    assert "Sandman" in read("sheets.html")


@runs("write-up.md")
def write_up(page):
    for name in ("game", "may", "june"):
        page.keep(f"{name}.jsonl", "ploesti-high", "hits 25 24 by 67", f"note Played in {name}")
    page.call("hitbox report game")
    page.call("hitbox report may")
    assert "shot down" in read("story.html")
    assert re.findall(r"Played in (\w+)", read("season.md")) == ["may", "june"]


@runs("exports.md")
def exports(page):
    page.keep("game.jsonl", "ploesti-high", "note Tea at four")
    page.call("hitbox export")
    assert "Tea at four" in read("log.html")


@runs("importing.md")
def importing(page):
    page.save("Deck landing", "landing.txt")
    assert page.call("hitbox import").startswith(page.take("Table deck-landing"))
    assert page.start("landing.toml", "add 1 spitfire", "table deck-landing 1 column Rough with 1 2")[1]["hits"] == 2


@runs("effects.md")
def effects(page):
    page.board = Keyboard(None).type("i")
    page.board.session.paste("Flak (d6)\n1-5 Miss\n6 Leak")
    page.board.type("t⏎").type("Nleaking⏎⏎")
    page.press("1-2 it ends")
    page.board.type("⏎⏎⏎⏎⏎").type("⏎⏎⏎").type("⎙")
    table = page.start("home/flak.toml", "add 1 spitfire", "mark 1 leaking", "next with 3", "next with 6")
    assert (table[1]["hits"], "lost" in table.flags(1)) == (1, True)


@runs("club-tables.md")
def club_tables(page):
    page.save("Flak hits", "flak.txt")
    page.call("hitbox import")
    assert page.start("flak.toml", "add 1 me-110", "crit 1 with 6")[1]["pinned"] == ["Fire! Roll for it every turn"]
    edited = {line.split(" = ")[0]: line for line in page.take("rows.4-5").splitlines()}
    lines = [edited.get(line.split(" = ")[0], line) for line in read("flak.toml").splitlines()]
    Path("flak.toml").write_text("\n".join([*lines, page.take("[conditions.burning]")]), "utf-8")
    assert "Still burning" in page.call("hitbox check")
    table = page.start("flak.toml", "add 1 me-110", "crit 1 with 3", "crit 1 with 5", "crit 1 with 6", "next with 6")
    assert (table[1]["hits"], table[1]["engines_out"], table.flags(1)) == (2, [1], {"exploded", "lost"})
    page.save('extends = "ploesti-high"', "ours.toml")
    table = page.start("ours.toml", "crit 11 with 1", "crit 11 with 2")
    assert (table[11]["hits"], table[11]["boxes"], len(table.json()["aircraft"])) == (3, 30, 50)


@runs("night-mail.md")
def night_mail(page):
    page.save("title", "night-mail.toml")
    page.call("hitbox new")
    table = page.start("night-mail.toml")
    for command, *log in (turn.splitlines() for turn in page.take("> add").split("> ")[1:]):
        assert table.do(command).splitlines() == log or command.startswith("add")
    assert "lost" in table.flags(1)


@runs("attacks.md")
def attacks(page):
    page.save("extends", "cannon.toml")
    table = page.start("cannon.toml", "add 1 me-110", "add 2 b-24", "shoot 1 2 cannon range 4 with no 4 4 1")
    assert (table[2]["hits"], table[1]["counters"]) == (2, {"shells": 3})
    Path("squig.toml").write_text(f'extends = "waagh"\n[settings.guns]\n{page.take("squig")}', "utf-8")
    assert "squig" in page.start("squig.toml", *GOFFS[1:]).do("shoot 1 2 squig with 1 1")


@runs("scripting.md")
def scripting(page):
    page.call("hitbox new")
    shown = page.state("game.jsonl")[25]
    assert (shown["hits"], shown["flags"]) == (3, ["burning"])
    page.call("hitbox scenario")
    assert page.start("ours.toml")[25]["hits"] == 0
    page.start(*GOFFS)
    page.do("event 1")
    assert "+3 methane" in page.do("move 1")
    assert "+4 methane" in page.do("move 2")


@runs("commands.md")
def commands(page):
    Path("mail.toml").write_text(Page(PAGES["night-mail.md"]).blocks[0], "utf-8")
    Path("pins.toml").write_text('[tables.hit]\ndice = "d6"\nrows.1-6 = { text = "Dent", pin = true }', "utf-8")
    ploesti = ("ploesti-refineries", "alt 93rd M3", "hits 70 6", "player 26 Red", "airman 25 tail Ames", "claim Ames")
    harmed = (*ploesti, "mark 25 rudder", "crew 25 tail dead", "engine 25 3 out", "rating 25 skill 1 for tail")
    debriefed = (*ploesti, "hits 25 20", "end", "debrief")
    set_ups = {
        "table flak|part|counter": ("mail.toml", "add 1 mailplane"),
        "draw|shuffle": ("dawn-duel", "draw damage 2"),
        "clear 1 pin": ("pins.toml", "add 1 spitfire", "crit 1"),
        "amend|strike|undo|redo": ("ploesti-high", "hits 25 3", "crit 26 with 2", "note Tea", "undo"),
        "moved": ("ploesti-high", "mark 25 out-of-control", "next"),
        "clear|crew 25 tail ok|engine 25 3 running|rating 25 skill none": harmed,
        "keep": (*ploesti, "sheet b-24 speed 6", "sheet 25 boxes 30"),
        "debrief": (*ploesti, "end"),
        "fate Ames fit": (*debriefed, "fate Ames captured"),
        "fate|post|repair|transfer": debriefed,
        "plan|route|start": RAID[:-1],
        "exit 11": RAID,
        "card|move|land|shoot 1|pass|event|lap|alt 1|score": (*GOFFS, "alt 1 2", "alt 2 2", "event 1 with 2 3"),
        "snake": ("waagh", "add 1-2 snake-bites", *GOFFS[2:]),
        "": ploesti,
    }

    @cache
    def saved(start):
        if start == "add unit":
            Path("one.csv").write_text("number,type\n11,b-24", "utf-8")
            return page.start("ploesti-low", roster=Path("one.csv")).path.read_bytes()
        if start == "carry":
            page.keep("first.jsonl", "blue-sky", "add 1 spitfire", "end", "debrief")
            second = page.start("blue-sky", after=Path("first.jsonl")).path.read_bytes()
            with Game(Path("first.jsonl"), write=True) as first:
                first.run("repair 1 2")
            return second
        return page.start(*set_ups[start], dice="app", seed=2).path.read_bytes()

    # By themselves, these three words are no examples.
    forms = [page.take(each) for each in page.spans if is_command(each) and each not in ("crew", "keep", "roll")]
    lines = [each for form in forms for each in readings(form)]
    for number, line in enumerate(lines):
        path = Path(f"line-{number}.jsonl")
        path.write_bytes(saved(next(each for each in ("add unit", "carry", *set_ups) if re.match(each, line))))
        with Game(path, write=True) as game:
            assert game.run(line)[1], line
    assert {line.split()[0] for line in lines} == game_commands()


@runs("json.md")
def json_(page):
    done = ("name 25 Sandman", "airman 25 pilot Ames", "hits 25 7", "alt 25 M5", "mark 25 rudder", "mark 25 burning")
    page.keep("game.jsonl", "ploesti-high", *done, "crew 25 pilot hits 1", "hits 67 6 by 25")
    assert is_part_of(json.loads(page.take('{"game"')), json.loads(page.call("hitbox show")))
    assert json.loads(page.take('{"chances"')) == json.loads(page.call("hitbox odds"))


@runs("saving.md")
def saving(page):
    page.keep("game.jsonl", "ploesti-high", "hits 25 3", "hits 26 1", "hits 31 1")
    Path("game.jsonl").write_bytes(Path("game.jsonl").read_bytes().replace(b"hits 26", b"hits 21"))
    page.call("hitbox recover")
    assert [page.state("copy.jsonl")[each]["hits"] for each in (25, 26, 31)] == [3, 0, 0]


@runs("game-file.md")
def game_file(page):
    Path("home").mkdir()
    page.save('{"format"', "home/sheets.json")
    table = page.start("ploesti-high")
    assert (table[11]["speed"], table[11]["boxes"], table[12]["boxes"]) == (6, 24, 40)
    assert "belly" not in [gun["name"] for gun in table[11]["guns"]]
    assert read(table.path).startswith(page.take('{"app"'))
