"""Every sentence of a write-up is of a known kind, and true by a second reckoning from the raw events and states."""

import contextlib
import csv
import io
import re
import shutil
from collections import Counter, defaultdict
from fractions import Fraction
from itertools import pairwise
from pathlib import Path
from random import Random
from types import SimpleNamespace

from markdown_it import MarkdownIt

from tests.table import AXIS_PLAN, GAMES, STARTERS, US_PLAN, any_command, enter, set_up
from tracker.journal.chain import Chain
from tracker.journal.game import Game
from tracker.model.errors import Refusal
from tracker.model.events import Code
from tracker.reports.charts import Charts
from tracker.reports.log import EVERYTHING, as_csv
from tracker.reports.write_up import WriteUp, as_markdown

WORDS = ["none", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"]
RAID_FATES = {"through": "through", "lost": "lost", "aborting": "aborted", "exited": "aborted", "removed": "removed"}


# What happened


class Truth:
    """One game. It asks the rules which conditions hold and what a deed is worth, and asks the reports nothing."""

    def __init__(self, view):
        self.view, self.rules, self.book, self.end, self.log = view, view.rules, view.rules.book, view.state, view.log()
        self.states = dict(zip([0, *(each.id for each in self.log)], (each for _, each in view.states()), strict=True))
        self.now, self.events, self.is_over = max(self.states), view.events, view.rules.is_over(view.state)
        self.turn_ends = {state.turn: action for action, state in self.states.items()}
        self.stands, self.players, self.men_names = self.end.aircraft, dict(self.end.players), {}
        self.is_waagh, self.is_raid = view.game == "waagh", view.game == "ploesti-raid"
        self.aircraft = [each for each in self.end.roster if not each.sheet.is_ground]
        self.ground = [each for each in self.end.roster if each.sheet.is_ground]
        self.bombers = [each.number for each in self.aircraft if each.sheet.role == "bomber"]
        self.date = next((each.at for each in self.log if any(it.faces for it in each.entries)), None)
        self.date = (self.date or (self.log[-1].at if self.log else ""))[:10]
        self.fold()
        self.losses = [each for each in self.fallen if not self.stands[each.number].sheet.is_ground]
        self.destroyed = [each for each in self.fallen if each not in self.losses]
        self.awards = list(self.points_awarded())
        self.winners, self.settled = self.winners_at(self.now), self.now
        for action in reversed(self.states) if self.winners else ():
            if self.winners_at(action) != self.winners:
                break
            self.settled = action

    def fold(self):
        self.fallen, self.boxes, self.escapes, self.began = [], [], [], {}
        self.steps, standing, criticals = defaultdict(list), defaultdict(list), defaultdict(list)
        for each in self.events:
            number, key = each.number, (each.number, each.name)
            if each.code is Code.HIT:
                standing[number] += [each] * each.amount
                self.boxes += [each] * each.amount
                for _ in range(min(-each.amount, len(standing[number]))):
                    box = standing[number].pop()
                    if not (each.text or each.condition):
                        self.boxes.remove(box)
            elif each.code is Code.TABLE and each.name == self.book.critical_table:
                criticals[number].append(each)
            elif each.code is Code.REENTRY:
                standing[number], criticals[number] = [], []
            elif each.code is Code.BEGUN:
                self.began[key] = each
            elif each.code is Code.ENDED and each.name in self.rules.hazards:
                self.escapes.append((self.began[key], each))
            elif each.code is Code.LOSS:
                self.fallen.append(self.loss(each, [*standing[number], *criticals[number]]))
            elif each.code is Code.LOSS_WITHDRAWN:
                self.fallen.remove([it for it in self.fallen if it.number == number][-1])
            elif each.code is Code.SCORE:
                for _ in range(abs(each.amount)):
                    self.step(each)

    def loss(self, event, attacks):
        began = self.began.get((event.number, event.condition))
        attack = began if began and began.by == event.by else event
        loss = SimpleNamespace(**event._asdict(), began=began, attack=attack.action, man=attack.airman, counts=True)
        loss.sharers = {each.by: each.action for each in attacks if each.turn == event.turn and each.by}
        if event.by and self.stands[event.by].sheet.is_ground and event.cause in ("gunfire", ""):
            loss.cause = "flak"
        return loss

    def step(self, event):
        """A WAAGH! point that is taken back cancels the latest, with the credit or the crash that went with it."""
        steps, sign = self.steps[event.number, event.name], 1 if event.amount > 0 else -1
        if not steps or steps[-1][1] == sign:
            steps.append((event.action, sign))
            return
        action, _ = steps.pop()
        for loss in (each for each in self.fallen if each.action == action):
            if event.name == "vp" and loss.by == event.number:
                loss.by = None
                return
            if event.name == "repairs" and loss.number == event.number:
                self.fallen.remove(loss)
                return

    def holds(self, number, action=None):
        state = self.states[self.now if action is None else action]
        return self.rules.truths(state, state.aircraft[number]) if number in state.aircraft else frozenset()

    def when(self, number, *conditions):
        return min((self.began[number, it].action for it in conditions if it in self.holds(number)), default=self.now)

    def player(self, number, action):
        """What came before an aircraft had a player is its first player's."""
        later = (state.aircraft.get(number) for at, state in self.states.items() if at >= action)
        return next((self.players[each.player_id] for each in later if each and each.player_id), "")

    def entrant(self, number, action):
        stand = self.stands[number]
        return self.player(number, action) or (stand.name or f"{number} {stand.label}") * self.is_waagh

    def called(self, number, action=None):
        stand, player = self.stands[number], self.player(number, self.now if action is None else action)
        owner, label = player and f"{player}'s ", stand.label.lower() if stand.sheet.is_ground else stand.label
        if self.is_waagh and (player or stand.name):
            return f"{owner}{stand.name or label} ({number})"
        return f"{owner or 'the '}{label} “{stand.name}” ({number})" if stand.name else f"{owner}{label} no. {number}"

    def is_friendly(self, number, by):
        return bool(by) and self.stands[number].side == self.stands[by].side != ""

    def kills(self, fallen):
        return [each for each in fallen if each.counts and each.by and not self.is_friendly(each.number, each.by)]

    def raid_fate(self, number, action=None):
        holds = self.holds(number, action)
        return next((fate for name, fate in RAID_FATES.items() if name in holds), "running")

    def raid_clock(self, action):
        """How many more have to get through, and how many can be spared."""
        fates = Counter(self.raid_fate(each, action) for each in self.bombers)
        wanted = self.rules.scenario.to_win - fates["through"]
        return wanted, fates["running"] - wanted

    def score(self, number):
        """In WAAGH!, with the repair points that break a tie."""
        score = self.rules.score(self.stands[number])
        return sum(score), score.repairs

    def leaders(self):
        """Who alone was ahead at the end of each turn, by the points that still stand."""
        for turn, action in self.turn_ends.items():
            scores = dict.fromkeys(self.stands, 0)
            for (number, _), steps in self.steps.items():
                scores[number] += sum(sign for at, sign in steps if at <= action)
            if turn:
                yield turn, None if best(scores)[1:] else best(scores)[0]

    def points_awarded(self):
        """The action, the stand that scored, the action by which its player is known, and the points."""

        def worth(deed, event):
            rules = (each for each in self.book.points.values() if each.for_ == deed)
            return sum(each.worth for each in rules if each.if_ in ("", *event.guards.split()))

        def is_enemy(by, number):
            return by and by != number and not self.is_friendly(number, by)

        for box in self.boxes if self.book.points else ():
            yield box.action, box.number, box.action, worth("hit-taken", box)
            if is_enemy(box.by, box.number):
                yield box.action, box.by, box.action, worth("hit", box)
        for loss in self.fallen if self.book.points else ():
            yield loss.action, loss.number, loss.action, worth("loss", loss)
            shares = (loss.sharers if self.book.victory.kills == "shared" else {}) | {loss.by: loss.attack}
            shares = {by: action for by, action in shares.items() if is_enemy(by, loss.number)}
            for by, action in shares.items():
                yield loss.action, by, action, Fraction(worth("kill", loss)) / len(shares)
        for number, event in {each.number: each for each in self.events if each.code is Code.EXIT}.items():
            if "exited" in self.holds(number) and not {"aborting", "lost"} & set(event.guards.split()):
                yield event.action, number, event.action, worth("exit", event)
        for rule in (each for each in self.book.points.values() if each.for_ == "survival" and self.is_over):
            for number, stand in self.stands.items():
                if not (stand.was_left_out or {"lost", *rule.barred} & set(self.holds(number))):
                    yield self.now, number, self.now, rule.worth

    def side_points(self, up_to=None):
        points = dict.fromkeys((each.side for each in self.end.roster if each.side), 0)
        for action, number, _, more in self.awards:
            if self.stands[number].side and (up_to is None or action <= up_to):
                points[self.stands[number].side] += more
        return points

    def player_points(self):
        points = Counter(dict.fromkeys((self.player(each, self.now) for each in self.stands), 0))
        for _, number, action, more in self.awards:
            if more:
                points[self.player(number, action)] += more
        del points[""]
        return points

    def winners_at(self, action):
        """Sides, WAAGH!'s stands, or the players of a scenario that has no sides."""
        state, victory = self.states[action], self.book.victory
        if self.is_raid:
            wanted, spare = self.raid_clock(action)
            return ["US"] if wanted <= 0 else ["Axis"] * (spare < 0 < state.turn)
        for at in sorted({each[0] for each in self.awards if each[0] <= action}) if victory.needs else ():
            if reached := [side for side, needed in victory.needs.items() if self.side_points(at)[side] >= needed]:
                return reached
        if not self.rules.is_over(state):
            return []
        if self.is_waagh:
            final = {it.number: self.rules.score(it) for it in state.roster if "removed" not in it.conditions}
            return best({number: (sum(score), score.repairs) for number, score in final.items()})
        if not self.book.points:
            return []
        return [victory.otherwise] if victory.otherwise else best(self.side_points() or self.player_points())

    def lineup(self):
        """Each stand and its players, but for one who handed it on before a turn ended or anything befell it."""
        joined = {(each.number, each.action) for each in self.events if each.code is Code.JOINED}
        played = [
            each for each in self.events if each.code is not Code.OWNER and (each.number, each.action) not in joined
        ]
        moments = {(it, each.action) for each in played for it in (each.number, each.by) if it}
        ends = [self.now, *(action for turn, action in self.turn_ends.items() if turn)]
        flown = {(number, self.player(number, action)) for number, action in moments}
        for action in ends:
            flown |= {(it.number, self.players.get(it.player_id)) for it in self.states[action].roster}
        return {(number, player) for number, player in flown if player}

    def standings(self):
        rows = defaultdict(Counter, {player: Counter() for _, player in self.lineup()})
        for loss in self.losses:
            rows[self.entrant(loss.number, loss.action)]["losses"] += 1
        for figure, fallen in (("kills", self.losses), ("targets", self.destroyed)):
            for loss in self.kills(fallen):
                rows[self.entrant(loss.by, loss.attack)][figure] += 1
        for claim in self.given:
            rows[self.entrant(claim.number, claim.action)]["kills"] += 1
        for player, points in self.player_points().items():
            rows[player]["points"] += points
        for (number, part), steps in self.steps.items():
            for action, sign in steps if part != "repairs" else ():
                rows[self.entrant(number, action)].update(points=sign, laps=sign * (part == "laps"))
        for number, stand in self.stands.items():
            holds, finisher = self.holds(number), self.entrant(number, self.settled)
            if {number, stand.side, finisher} & set(self.winners):
                rows[finisher]["wins"] = 1
            if self.is_waagh:
                rows[finisher]["points"] += self.score(number)[1]
            elif self.is_raid and number in self.bombers:
                flier = self.player(number, self.when(number, "through", "exited", "lost"))
                rows[flier].update(through="through" in holds, bombers=1)
            elif not self.is_raid and "bombs-gone" in holds:
                rows[self.player(number, self.when(number, "bombs-gone"))]["runs"] += 1
        return {name: Counter(row, games=1) for name, row in rows.items() if name}


def follow_the_kills(game):
    """A claim that takes a kill away takes the man's latest. Some claims are of the campaign, and not of the game."""
    deeds = [(each.action, each.man, each) for each in game.kills(game.losses) if each.man]
    deeds += [(each.action, each.airman, each) for each in game.events if each.code is Code.CLAIM]
    his, game.other_claims = defaultdict(list), []
    for _, id_, deed in sorted(deeds, key=lambda each: each[0]):
        amount = deed.amount if deed.code is Code.CLAIM else 1
        if game.men[id_].kills + amount < 0:
            continue
        game.men[id_].kills += amount
        game.claims += [deed] * (deed.code is Code.CLAIM)
        if amount > 0:
            his[id_].append(deed)
        elif not his[id_]:
            game.other_claims.append(deed)
        elif (latest := his[id_].pop()).code is Code.LOSS:
            latest.counts = False
    given = [each for deeds in his.values() for each in deeds if each.code is Code.CLAIM]
    game.given = sorted((each for each in given if each.number), key=lambda each: each.action)
    game.other_claims += [each for each in given if not each.number]


def follow_the_men(games):
    """Each man's career over linked games. Each game is given what befell its men, and the claims that did anything."""
    men = defaultdict(lambda: SimpleNamespace(name="", kills=0, missions=set(), fate="", gone_in=0, is_ace=False))
    for game in games:
        end, mission = game.end, game.end.campaign.mission
        game.men, game.claims, game.news = men, [], defaultdict(list)
        follow_the_kills(game)
        overruled = {each.man: each.word for each in end.debriefing.overrules if each.kind == "duty"}
        owing = False
        for aircraft in (*end.flown, *game.aircraft):
            for crewman in aircraft.crew:
                id_, is_dead = end.airman_id(aircraft, crewman), crewman.hits >= aircraft.sheet.crew_boxes
                man, is_lost = men[id_], "lost" in aircraft.conditions
                man.id, man.name, man.stand = id_, crewman.name, aircraft.number
                man.seat, man.title = crewman.came_from or crewman.seat, aircraft.title
                rolled = "killed" if is_dead else end.debriefing.fates.get(id_) if is_lost else None
                owing |= is_lost and not rolled
                fate = overruled.get(id_, rolled)
                if end.debriefing.is_done or is_dead:
                    man.fate, man.gone_in = (fate, mission) if fate in ("killed", "captured") else ("", 0)
                if end.debriefing.is_done:
                    man.missions |= set() if aircraft.was_left_out or "waiting" in aircraft.conditions else {mission}
                    game.news[man.fate or "home" * (rolled == "home")].append(man)
                    game.news["wounded"] += [man] * (crewman.hits > 0 and rolled in (None, "home"))
                    if not man.is_ace and man.kills >= game.rules.campaign.ace_kills:
                        man.is_ace = True
                        game.news["ace"].append(man)
        assert not (owing and end.debriefing.is_done), "the driver never corrects a game after its debrief"
        game.known = {id_: SimpleNamespace(**vars(man)) for id_, man in men.items()}
    for game in games:
        game.players |= games[-1].players


def best(totals):
    return [name for name, figure in totals.items() if figure == max(totals.values())]


def listed(words):
    *others, last = map(str, words)
    return f"{', '.join(others)} and {last}" if others else last


def items(text):
    return re.split(", | and ", text)


def figure(text):
    return WORDS.index(text.lower()) if text.lower() in WORDS else Fraction(text) if "." in text else int(text)


def numbers(text):
    """Of a list of stands or turns, with its runs spelt out."""
    runs = [[int(end) for end in each.split("-")] for each in items(text)]
    return [number for run in runs for number in range(run[0], run[-1] + 1)]


def stand_in(name):
    return int(re.search(r"(\d+)\)?$", name)[1])


def is_same(said, true):
    """But for the capital that opens a sentence."""
    return said in (true, true[:1].upper() + true[1:])


def is_near(said, points):
    return abs(figure(said) - points) <= Fraction(1, 200)


# What is said: a pattern for each kind of sentence, with its checker

SENTENCES = []
SLOTS = {
    "#": rf"(?i:{'|'.join(WORDS)})|\d+",
    "%": r"-?\d+(?:\.\d\d?)?",
    "@": r"[^:;]+?(?:no\. \d+|\(\d+\))",
    "~": r".+?",
    "=": r"\d(?:[-\d]|, | and )*?",
}


def says(*templates):
    """In a template, <#x> is a count, <%x> points, <@x> an aircraft, <=x> a list of numbers and <~x> any text."""

    def register(checker):
        for template in templates:
            pattern = re.sub(r"<([#%@~=])(\w+)>", lambda slot: f"(?P<{slot[2]}>{SLOTS[slot[1]]})", template)
            counts = re.findall(r"<#(\w+)>", template)
            SENTENCES.append((re.compile(pattern), counts, checker))
        return checker

    return register


@says("(?P<heading>Turning points|Losses|Honours|The crews|The referee's notes)")
@says("(?P<heading>The story so far|The aces|The roll of honour|Standings)")
def a_section(game, heading):
    game.whole.section = heading


@says(r"Game <#number>: (?P<title>[^(]+?)(?: \((?:(?P<date>[-\d]{10})(?:, )?)?(?:after game <#after>)?\))?")
def a_game(game, number, title, date, after):
    whole = game.whole
    whole.game = whole.games[number - 1]
    assert (title, after) == (whole.game.book.title, number - 1 if whole.is_linked and number > 1 else None)
    assert date in (None, whole.game.date)


@says(r"Mission <#number>(?P<on>, flying on)?: (?P<title>[^(]+?)(?: \((?P<date>[-\d]{10})\))?\.?")
def a_mission(game, number, on, title, date):
    whole = game.whole
    whole.game = [each for each in whole.games if each.end.campaign.mission == number][bool(on)]
    assert (title, date or whole.game.date) == (whole.game.book.title, whole.game.date)


@says(r"(?P<first>\d{4}-\d\d-\d\d)(?: to (?P<last>[-\d]{10}))?")
def the_dates(game, first, last):
    dates = {each.date for each in game.whole.told} - {""}
    assert (first, last or first) == (min(dates), max(dates))


@says("<~name>: <#count> (?P<kind>game|mission)s?", "A season of <#count> (?P<kind>game)s")
def a_title(game, count, kind, name=None):
    games = game.whole.games
    if kind == "mission":
        assert (name, count) == (games[-1].end.campaign.name, len({each.end.campaign.mission for each in games}))
    else:
        assert count == len(games)
        assert name is None or {each.book.title for each in games} == {name}


# The result


@says(r"Nothing has happened yet\.")
def nothing_yet(game):
    assert game.end.turn <= 1
    assert not (game.fallen)
    assert not (game.boxes)
    assert not (game.is_over)


@says(r"The game is unfinished: play stands at turn <#turn>\.")
def unfinished(game, turn):
    assert (turn, game.is_over, game.winners) == (game.end.turn, False, [])


@says(r"The game ended in turn <#turn>, with no winner named\.")
def no_winner(game, turn):
    assert (turn, game.is_over, game.winners) == (game.end.turn, True, [])


@says("The referee's (?:verdict|(?P<last>last word)): “<~words>”\\.?")
def the_referees_words(game, last, words):
    assert words == game.end.ended
    assert game.winners or not last


@says(r"(?:<#hit> of <#targets> targets? destroyed; )?(?P<sides>(?:(?:\w+ )?[Ll]ost \d+ of \d+ aircraft(?:; )?)+)\.")
def the_tally(game, hit, targets, sides):
    standing = ["lost" in each.conditions for each in game.ground if each.sheet.role == "target"]
    assert game.is_over
    assert (hit or 0, targets or 0) == (sum(standing), len(standing))
    flown, lost = Counter(), Counter(game.stands[each.number].side for each in game.losses)
    for each in game.aircraft:
        flown[each.side] += 1 + each.reentries
    said = re.findall(r"(?:(\w+) )?[Ll]ost (\d+) of (\d+)", sides)
    said = {"" if side.lower() == "others" else side: (int(down), int(of)) for side, down, of in said}
    assert said == {side: (lost[side], count) for side, count in flown.items()}


@says(r"The (?P<side>US) won, getting through the <#needed> bombers that it needed\.")
@says(r"The (?P<side>Axis) won: the US needed to get <#needed> bombers through, and had too few left\.")
def the_raids_result(game, side, needed):
    assert ([side], needed) == (game.winners, game.rules.scenario.to_win)


@says(r"<@names> won with <#points> points?(?P<tie>, on repair points left)?\.")
@says(r"<@names> shared the win, with <#points> points? each\.")
def the_orks_result(game, names, points, tie=None):
    assert is_same(names, listed(game.called(each, game.settled) for each in game.winners))
    level = [each for each in game.stands if game.score(each)[0] == points]
    assert set(game.winners) <= set(level)
    assert game.winners[1:] or bool(tie) == bool(level[1:])


@says(
    r"<~names> wins, with <%points> points?(?: to <%second>)?\.",
    r"<~names> share the win, with <%points> points? each\.",
)
def won_on_points(game, names, points, second=None):
    totals = game.side_points() or game.player_points()
    assert game.is_over
    assert sorted(items(names)) == sorted(game.winners)
    assert is_near(points, max(totals.values()))
    assert second is None or is_near(second, sorted(totals.values())[-2])


@says(r"<~side> wins, with the <#needed> points? needed\.")
def won_at_once(game, side, needed):
    assert ([side], needed) == (game.winners, game.book.victory.needs[side])


@says(r"<~side> wins: <~short> did not reach <#needed> points?\.")
def won_by_default(game, side, short, needed):
    assert [side] == game.winners
    assert game.side_points()[short] < needed == game.book.victory.needs[short]


@says(r"Top player(?P<several>s)?: <~names>, with <%points>\.")
def the_top_player(game, several, names, points):
    totals = game.player_points()
    assert sorted(items(names)) == sorted(best(totals))
    assert is_near(points, max(totals.values()))
    assert bool(several) == bool(best(totals)[1:])


# The summary


@says(r"The game (?:ran to <#turns> turns, with|had) <#count> aircraft(?: and <#players> players)?\.")
def the_forces(game, turns, count, players):
    fresh = sum(each.reentries for each in game.aircraft)
    assert (turns or 1) == max(game.end.turn, 1)
    assert count == len(game.aircraft) + fresh
    assert players in (None, len({player for _, player in game.lineup()}))


@says(r"At the table: <~teams>\.")
def the_table(game, teams):
    teams = [re.fullmatch(r"(.+?)(?: \((\w+)\))?", each).groups("") for each in re.split("; | against ", teams)]
    said = sorted((side, name) for names, side in teams for name in items(names))
    assert said == sorted({(game.stands[number].side, player) for number, player in game.lineup()})


@says(r"No aircraft went down\.", r"There (?:was|were) <#count> (?P<crash>crash)(?:es)?\.")
@says(
    r"In all, <#count> aircraft (?:was|were) lost(?:: <~split>)?\.", r"In all, (?P<side>\w+) lost <#count> aircraft\."
)
def the_toll(game, count=0, crash=None, side=None, split=None):
    sides = Counter(game.stands[each.number].side for each in game.losses)
    assert count == len(game.losses)
    assert bool(crash) == bool(count and game.is_waagh)
    assert side is None or sides == {side: count}
    assert split is None or sides == {each.split()[2]: figure(each.split()[0]) for each in items(split)}


@says(r"The (?:(?P<final>final points were)|points so far are) <~sides>\.")
def the_points(game, final, sides):
    said, true = dict(each.split() for each in items(sides)), game.side_points()
    assert bool(final) == game.is_over
    assert said.keys() == true.keys()
    assert all(is_near(said[side], points) for side, points in true.items())


@says(r"The (?:(?P<others>other scores were)|score stood at) <~scores>\.")
def the_orks_scores(game, others, scores):
    rest = [each for each in game.stands if each not in game.winners]
    names = {each: game.player(each, game.settled) or game.stands[each].name or game.called(each) for each in rest}
    names = {each: name + " (who had left)" * ("removed" in game.holds(each)) for each, name in names.items()}
    assert sorted(items(scores)) == sorted(f"{game.score(each)[0]} for {names[each]}" for each in rest)
    assert bool(others) == bool(game.winners)


@says(r"Of <#count> bombers?, <~parts>\.", r"All <#count> bombers <~all_>\.")
def the_bombers(game, count, parts=None, all_=None):
    raid = {"through": "got through", "removed": "taken off the table", "running": "had still to get there"}
    ends, true = {"lost": "went down", "aborting": "aborted", "exited": "got away"}, Counter()
    if wrecks := sum(game.stands[each].reentries for each in game.bombers):
        true["lost" if game.is_raid else "went down"] = wrecks
    for number in game.bombers:
        holds = game.holds(number)
        end = next((text for name, text in ends.items() if name in holds), "")
        if game.is_raid:
            true[raid.get(game.raid_fate(number), game.raid_fate(number))] += 1
        elif "bombs-gone" in holds:
            true[f"bombed and {end or 'stayed on the table'}"] += 1
        elif end:
            true[end] += 1
    said = [f"{count} {all_}"] if all_ else items(parts) if game.is_raid else parts.split("; ")
    said = [re.fullmatch(r"(\w+) (?:was |were )?(.+)", each).groups() for each in said]
    assert (count, true) == (len(game.bombers) + wrecks, {deed: figure(many) for many, deed in said})


def bombers_in(game, text, action=None):
    if text.startswith("nos. "):
        return numbers(text.removeprefix("nos. "))
    assert text == game.called(stand_in(text), action)
    return [stand_in(text)]


@says(r"The abort(?: was|(?P<several>s were)) <~names>\.")
def the_aborts(game, several, names):
    aborted = [each for each in game.bombers if game.raid_fate(each) == "aborted"]
    assert (bombers_in(game, names, game.settled), bool(several)) == (aborted, len(aborted) > 1)


@says(r"Of <#count> ground stands, <#destroyed> (?:was|were) destroyed\.")
def the_ground(game, count, destroyed):
    assert (count, destroyed) == (len(game.ground), sum("lost" in each.conditions for each in game.ground))


@says(r"<@name> was (?:destroyed|finished off) in turn <#turn>(?: by <@by>(?P<own>, on its own side)?)?\.")
def a_stand_destroyed(game, name, turn, by, own):
    (loss,) = [each for each in game.destroyed if each.number == stand_in(name)]
    assert is_same(name, game.called(loss.number, loss.action))
    assert turn == loss.turn
    assert (by, bool(own)) == (loss.by and game.called(loss.by, loss.attack), game.is_friendly(loss.number, loss.by))


@says(r"<@name> still stood, with <#hits> of <#boxes> boxes crossed\.")
def a_stand_damaged(game, name, hits, boxes):
    stand = game.stands[stand_in(name)]
    assert is_same(name, game.called(stand.number))
    assert "lost" not in stand.conditions
    assert (hits, boxes) == (stand.hits, stand.sheet.boxes)


@says(r"<@names> (?:was|were) not hit\.")
def the_targets_missed(game, names):
    targets = [each for each in game.ground if each.sheet.role == "target" and "lost" not in each.conditions]
    assert is_same(names, listed(game.called(each.number) for each in targets if not each.hits))


# The losses

WHEN = r"(?:Turn <#turn>: |In turn <#dated>, |First blood came in turn <#first>, when )"
DETAIL = (
    r"(?:(?P<own>, on its own side)|, a kill for (?P<man>\w+)|(?P<nobody>, with no kill credited))?"
    r"(?:: “<~row>”|, after drawing the event card “<~card>”|(?P<unknown>; the cause is not recorded))?\."
)
CLAUSES = (
    "<@name> fell to (?P<cause>flak)(?: from <@by>)?",
    "<@by> (?P<cause>shot down) <@name>",
    "<@name> was (?P<cause>shot down)",
    "<@name> fell to <@by>",
    "<@name> (?:went down|(?P<crash>crashed))(?:, (?!with no|after )(?P<cause>[a-z ]+?)"
    "(?: since turn <#since>|(?P<brought> from the start))?(?:, after (?:an attack by|(?P<flak>flak from)) <@by>)?)?",
)


def a_loss(game, turn, dated, first, name, **said):
    said = defaultdict(lambda: None, said)
    cause = "gunfire" if said["cause"] == "shot down" else said["cause"] or ""
    among = game.losses[:1] if first else game.untold
    loss = next(each for each in among if (each.number, each.turn) == (stand_in(name), turn or dated or first))
    assert is_same(name, game.called(loss.number, loss.action))
    assert cause == loss.cause
    assert is_same(said["by"], game.called(loss.by, loss.attack)) if loss.by else not said["by"]
    if "crash" in said:
        began = loss.began if cause else None
        assert said["since"] == (began.turn if began and began.action and began.turn < loss.turn else None)
        assert bool(said["brought"]) == bool(began and not began.action)
        assert bool(said["crash"]) == game.is_waagh
        assert bool(said["flak"]) == bool(loss.by and game.stands[loss.by].sheet.is_ground)
    if first:
        return
    game.untold.remove(loss)
    assert bool(said["own"]) == game.is_friendly(loss.number, loss.by)
    assert (said["man"] or "") == (game.men[loss.man].name if game.kills([loss]) and loss.man else "")
    assert not (said["nobody"] and loss.by)
    assert not (said["unknown"] and (loss.by or loss.cause or loss.text))
    assert said["row"] in (None, loss.text)
    assert not said["card"] or loss.text.startswith(f"{said['card']}: ")


for clause in CLAUSES:
    says(WHEN + clause + DETAIL)(a_loss)


def credit_for(game, loss):
    if not loss.by:
        return "with no kill credited"
    who = game.player(loss.by, loss.attack) or game.called(loss.by, loss.attack)
    friendly = " (friendly fire)" * game.is_friendly(loss.number, loss.by)
    return f"{'by' if loss.cause == 'gunfire' else 'credited to'} {who}{friendly}"


@says(r"<#count> <~label>s (?:were (?P<shot>shot down)|fell to (?P<cause>flak)): <~groups>\.")
@says(r"<#count> <~label>s went down(?:, <~cause>| with no cause recorded): <~groups>\.")
def losses_of_a_kind(game, count, label, groups, cause, shot=None):
    cause = "gunfire" if shot else cause or ""
    told = [re.fullmatch(r"((?:[-\d]|, | and )+)(?: (.+))?", each).groups() for each in groups.split("; ")]
    told = [(number, credit or "with no kill credited") for stands, credit in told for number in numbers(stands)]
    alike = [each for each in game.untold if (game.stands[each.number].label, each.cause) == (label, cause)]
    assert count == len(told)
    assert {game.stands[number].label for number, _ in told} == {label}
    for number, credit in told:
        game.untold.remove(loss := next(it for it in alike if (it.number, credit_for(game, it)) == (number, credit)))
        alike.remove(loss)


@says(r"<@name> crashed (?:twice|<#count> times): <~parts>\.")
def one_pilots_crashes(game, name, count, parts):
    his = [each for each in game.untold if is_same(name, game.called(each.number, each.action))]
    turns = defaultdict(set)
    for loss in his:
        game.untold.remove(loss)
        how = "shot down " if loss.cause == "gunfire" else loss.cause and f"{loss.cause}, "
        credit = credit_for(game, loss)
        turns[f"{how}{credit} in turn *" if loss.by else f"{how}in turn *, {credit}"].add(loss.turn)
    true = [text.replace(" *", f"{'s' * (len(each) > 1)} {listed(sorted(each))}") for text, each in turns.items()]
    assert (count or 2, sorted(parts.split("; "))) == (len(his), sorted(true))


# The turning points


@says(r"Turn <#turn> was the bloodiest, with <#count> aircraft down\.")
def the_worst_turn(game, turn, count):
    by_turn = Counter(each.turn for each in game.losses)
    assert ([turn], count) == (best(by_turn), by_turn[turn])


@says(r"The game was decided in turn <#turn>(?:, as <~how>)?\.")
def the_decision(game, turn, how):
    before = max(each for each in game.states if each < game.settled)
    assert game.winners
    assert game.states[before].turn <= turn <= game.states[game.settled].turn
    blows = {"got through": "through", "went down": "lost", "aborted": "aborted", "left the game": "removed"}
    told = re.findall(rf"(?:, | and |^)(.+?) ({'|'.join(blows)})", how or "")
    assert bool(told) == bool(how)
    for names, blow in told:
        for number in bombers_in(game, names, game.settled):
            assert game.raid_fate(number, before) != game.raid_fate(number, game.settled) == blows[blow]
            assert not game.is_raid or game.raid_fate(number, before) == "running" or blow == "got through"


def escapes(game):
    """Hazards that lasted into a later turn and ended with the aircraft still flying, as it is today."""
    fresh = {(each.number, each.action) for each in game.events if each.code is Code.REENTRY}
    return [
        (began, ended)
        for began, ended in game.escapes
        if began.turn < ended.turn and (ended.number, ended.action) not in fresh
        if "lost" not in game.holds(ended.number, ended.action) | game.holds(ended.number)
    ]


@says(
    r"<@name> had an escape in turn <#turn>: <~hazard> (?:since turn <#since>|(?P<brought>from the start)), "
    r"and then (?:“<~row>”|<~ending>)\."
)
def an_escape(game, name, turn, hazard, since, brought, row, ending):
    began, ended = next(each for each in escapes(game) if (each[1].number, each[1].turn) == (stand_in(name), turn))
    rule, game.escaped = game.book.conditions[ended.name], ended
    assert is_same(name, game.called(ended.number, ended.action))
    assert since == (began.turn if began.action else None)
    assert (hazard, row or ending) == (rule.text, ended.text or rule.ended)
    assert turn - began.turn == max(end.turn - start.turn for start, end in escapes(game))


@says(r"<#count> others? had the same escape, in turns? <=turns>\.")
def other_escapes(game, count, turns):
    others = [
        each for _, each in escapes(game) if each.name == game.escaped.name and each.number != game.escaped.number
    ]
    assert (count, numbers(turns)) == (len({each.number for each in others}), sorted({each.turn for each in others}))


@says(
    r"No survivor was harder hit than <@name>, with <#hits> of <#boxes> boxes crossed"
    r"(?:(?:,| and) <#engines> engines? out)?(?: and <#dead> m[ae]n dead)?\."
)
def the_hardest_hit(game, name, hits, boxes, engines, dead):
    stand, survivors = game.stands[stand_in(name)], [each for each in game.aircraft if "lost" not in each.conditions]
    struck = [
        each.action for each in game.events if (each.code, each.number) == (Code.HIT, stand.number) if each.amount > 0
    ]
    assert stand in survivors
    assert name == game.called(stand.number, max(struck, default=0))
    assert (hits, boxes, engines or 0) == (stand.hits, stand.sheet.boxes, len(stand.engines_out))
    assert (dead or 0) == sum(man.hits >= stand.sheet.crew_boxes for man in stand.crew)
    assert hits == max(each.hits for each in survivors)


@says(r"The bombers took route <#route>\.")
def the_route(game, route):
    assert route == game.end.own.route


@says(r"Fighters found them in turn <#first>(?:, and more came in turns? <=later>)?\.")
def the_fighters(game, first, later):
    fighters = {each.number for each in game.aircraft} - set(game.bombers)
    # One that the referee puts in play by hand is no wave.
    rolled = {each.id for each in game.log if each.command in ("start", "next")}
    entered = [it for it in game.events if (it.code, it.name) == (Code.ENDED, "waiting") and it.action in rolled]
    entered = [each for each in entered if "removed" not in game.holds(each.number, each.action)]
    assert [first, *(numbers(later) if later else ())] == sorted({it.turn for it in entered if it.number in fighters})


@says(r"By the end of turn <#turn> the US had no bomber to spare\.")
def the_last_spare(game, turn):
    assert game.raid_clock(game.turn_ends[turn])[1] == 0
    down = {each for each in game.bombers if game.raid_fate(each, game.turn_ends[turn]) == "lost"}
    stands = {each.number for each in game.losses if each.turn <= turn}
    assert down <= stands


@says(
    r"<@name> was the (?P<first>first) to lead, in turn <#turn>\.",
    r"<@name> went ahead (?P<only>only) in turn <#turn>\.",
)
@says(r"<@name> went ahead in turn <#turn>, and stayed there\.")
def a_lead(game, name, turn, first=None, only=None):
    leaders, number = dict(game.leaders()), stand_in(name)
    if first:
        assert (turn, number) == next(each for each in leaders.items() if each[1])
    else:
        assert {leader for at, leader in leaders.items() if at >= turn} == {number} != {leaders.get(turn - 1)}
        assert bool(only) == (turn == game.end.turn)
    scored = max(at for steps in game.steps.values() for at, _ in steps if at <= game.turn_ends[turn])
    assert is_same(name, game.called(number, scored))


@says(r"<@name> was scrapped in turn <#turn>\.")
def scrapped(game, name, turn):
    began = game.began[stand_in(name), "scrap"]
    assert "scrap" in game.holds(began.number)
    assert turn == began.turn
    assert is_same(name, game.called(began.number, began.action))


# Honours, standings and notes


@says(r"Top scorer was <@names>, with <#kills> kills\.", r"Top scorers were <@names>, with <#kills> kills each\.")
def the_top_scorers(game, names, kills):
    tally = Counter(game.called(each.by, each.attack) for each in game.kills(game.losses))
    tally.update(game.called(claim.number, claim.action) for claim in game.given)
    assert (names, kills) == (listed(best(tally)), max(tally.values()))


@says(
    r"(?P<name>[\w ]+): (?=\d|-|no )(?:(?P<none>no kills or losses)|(?:<%points> points?)?(?:(?:, )?<#kills> kills?)?"
    r"(?:(?:, )?<#losses> loss(?:es)?)?(?:(?:, )?<#targets> ground targets? destroyed)?"
    r"(?:(?:, )?(?:<#runs> bomb runs?|<#laps> laps?|<#through> of <#bombers> through))*)"
    r"(?: \(<#games> games?(?:, <#wins> won)?\))?"
)
def a_standing(game, name, none, points, **said):
    whole, is_total = game.whole, game.whole.section == "Standings"
    true = whole.standings[name]
    assert is_near(points or "0", true["points"])
    assert bool(said["games"]) == is_total
    unsaid = ["bombers"] * (not true["through"]) + ["games", "wins"] * (not is_total)
    assert {key: count or 0 for key, count in said.items()} == {key: true[key] * (key not in unsaid) for key in said}
    # Within one game a whole side shares the win, so there it only breaks a tie.
    rank = (true["wins"] * is_total, true["points"], true["kills"], true["targets"], true["wins"], -true["losses"])
    whole.ranked.append((name, rank))


@says(r"Standings go by games won, then points, kills, ground targets destroyed, and fewest losses\.")
def the_order(game):
    assert game.whole.section == "Standings"


@says(r"(?:Turn <#turn>|Set-up): (?P<text>Noted \d+)")
def a_note(game, turn, text):
    assert game.notes.pop(0) == (turn or 0, text)


# The crews and the campaign


def in_the_news(game, man):
    then = game.known[man.id]
    return man.name or f"the {then.seat} of {then.title}"


@says(r"The referee (?:(?P<gave>gave a kill to)|took a kill from) (?P<name>[^:]+)(?:: <~text>)?\.")
def a_claim(game, gave, name, text):
    claim = game.claims_untold.pop(0)
    assert (bool(gave), name, text or "") == (claim.amount > 0, in_the_news(game, game.men[claim.airman]), claim.text)


@says(r"(?P<kind>Killed|Captured|Wounded): <~names>\.", r"Got (?P<kind>home) after going down: <~names>\.")
@says(r"A new (?P<kind>ace): <~names>\.", r"New (?P<kind>ace)s: <~names>\.")
def what_befell_the_men(game, kind, names):
    men, said = game.news_untold.pop(kind.lower()), items(names)
    unnamed = re.fullmatch(r"(\w+) m[ae]n with no name", said[-1])
    known = [in_the_news(game, each) for each in men if each.name or game.known[each.id].kills]
    assert sorted(said[:-1] if unnamed else said) == sorted(known)
    assert (figure(unnamed[1]) if unnamed else 0) == len(men) - len(known)


@says(r"Dead in aircraft that were not lost: <~names>\.")
def the_dead_aboard(game, names):
    survivors = [each for each in game.aircraft if "lost" not in each.conditions]
    dead = [(each, man) for each in survivors for man in each.crew if man.hits >= each.sheet.crew_boxes]
    if counted := re.fullmatch(r"(\w+) men", names):
        assert figure(counted[1]) == len(dead)
        return
    for said, (stand, man) in zip(items(names), dead, strict=True):
        name = game.men[game.end.airman_id(stand, man)].name
        assert said == (name or f"the {man.seat} of {stand.title}")


def post_of(game, man):
    """A pattern. His aircraft is the one on his stand today, which has no name if it is a replacement."""
    stand = next(each.stands[man.stand] for each in reversed(game.whole.games) if man.stand in each.stands)
    player = game.whole.games[-1].players.get(stand.player_id)
    return rf"(?:former )?{man.seat} of {man.stand} {stand.label}(?: {stand.name})?", player


WHO = r"(?P<who>\w+ \(.+\)|The \w.+? of \d[^:]+)"


@says(WHO + r": <#kills> kills? in <#missions> missions?(?:; (?P<fate>killed|captured) in mission <#gone_in>)?\.")
@says(WHO + r": (?P<fate>killed|captured) in mission <#gone_in>, after (?:<#kills> kills? in )?<#missions> missions?\.")
def a_career(game, who, kills, missions, fate, gone_in):
    def is_he(man):
        post, player = post_of(game, man)
        named = rf"{man.name} \({post}, {player}'s\)" if player else rf"{man.name} \({post}\)"
        return re.fullmatch(named if man.name else rf"The {post}" + rf" \({player}'s\)" * bool(player), who)

    untold, order = game.whole.careers[game.whole.section]
    said = (kills or 0, missions, fate or "", gone_in or 0)
    man = next(it for it in untold if is_he(it) and (it.kills, len(it.missions), it.fate, it.gone_in) == said)
    assert order(man) == min(map(order, untold))
    untold.remove(man)


@says(r"Nobody has the <#needed> kills yet\.")
def no_aces(game, needed):
    assert max(each.kills for each in game.men.values()) < needed == game.rules.campaign.ace_kills


@says(r"The most is <#kills>, by (?:<#count> men|<~names>)\.")
def the_most_kills(game, kills, count, names):
    men = [game.men[each] for each in best({id_: man.kills for id_, man in game.men.items()})]
    assert (kills, count or len(items(names))) == (men[0].kills, len(men))
    for man in men if names else ():
        assert any(re.fullmatch(man.name or f"the {post_of(game, man)[0]}", each) for each in items(names))


@says(r"The file of mission <#mission> \(<~name>\) was not found, so its story is not told\.")
def a_missing_file(game, mission, name):
    assert name == game.whole.games[mission - 1].path.stem
    assert not game.whole.games[mission - 1].path.exists()


@says(r"Its kills, losses and standings are counted\.")
def a_missing_file_counts(game):
    """The standings and careers are checked against every game, whether or not its file is there."""
    assert game.whole.told != game.whole.games


# Reading a write-up

SENTENCE_END = re.compile(r"(?:(?<=\.)(?<!\bno\.)(?<!\bnos\.) |(?<=”) (?=[A-Z]))(?![^“]*”)")


def sentences(markdown):
    for token in MarkdownIt().parse(markdown):
        if token.type == "inline":
            yield from SENTENCE_END.split("".join(each.content for each in token.children))


def check_write_up(met, *tables, linked=False, campaign=False):
    games = [Truth(each.game.view()) for each in tables]
    for line in [games] if linked or campaign else [[each] for each in games]:
        follow_the_men(line)
    whole = SimpleNamespace(games=games, game=games[0], is_linked=linked, section="", ranked=[])
    whole.standings, men = defaultdict(Counter), games[-1].men.values() if campaign else ()
    for game, table in zip(games, tables, strict=True):
        game.whole, game.path, game.untold, game.claims_untold = whole, table.path, [*game.losses], [*game.claims]
        game.notes = [(each.turn, each.text) for each in game.events if each.code is Code.NOTE]
        game.news_untold = {kind: those for kind, those in game.news.items() if kind and those}
        has_begun = game.given or not game.view.timeline.is_untouched
        for name, row in game.standings().items() if has_begun or not campaign else ():
            whole.standings[name].update(row)
        for claim in game.other_claims if campaign else ():
            if (name := game.entrant(claim.number or game.men[claim.airman].stand, claim.action)) in whole.standings:
                whole.standings[name]["kills"] = max(whole.standings[name]["kills"] + claim.amount, 0)
    whole.told = [each for each in games if each.path.exists()]
    aces = [each for each in men if each.is_ace or each.kills >= games[-1].rules.campaign.ace_kills]
    whole.careers = {
        "The aces": (aces, lambda man: -man.kills),
        "The roll of honour": ([it for it in men if it.fate and (it.name or it.kills)], lambda man: man.gone_in),
    }
    if campaign:
        markdown = as_markdown(WriteUp.of_campaign(Chain(tables[-1].game)))
    else:
        markdown = as_markdown(WriteUp([(each.path, each.view) for each in games]))
    title, *rest = sentences(markdown)
    assert not any(each[0].islower() for each in rest), markdown
    for sentence in rest if title == ", then ".join(each.book.title for each in games) else [title, *rest]:
        try:
            check_sentence(met, whole.game, sentence)
        except Exception as error:
            error.add_note(f"{sentence}\n\nin {[each.path.name for each in games]}:\n\n{markdown}")
            raise
    for game in whole.told:
        assert [*game.untold, *game.notes, *game.claims_untold, *game.news_untold] == [], markdown
    assert not any(untold for untold, _ in whole.careers.values()), markdown
    if whole.ranked or games[1:]:
        assert sorted(name for name, _ in whole.ranked) == sorted(whole.standings), markdown
        assert all(one >= other for (_, one), (_, other) in pairwise(whole.ranked)), markdown
    if not games[1:]:
        check_charts(games[0])
        check_csv(games[0])


def check_sentence(met, game, sentence):
    for pattern, counts, checker in SENTENCES:
        if match := pattern.fullmatch(sentence):
            said = match.groupdict()
            met |= {(pattern, None), *((checker, name) for name, text in said.items() if text)}
            return checker(game, **said | {name: figure(said[name]) for name in counts if said[name]})
    raise AssertionError("A sentence of no known kind")


def check_bars(chart, counts):
    """Each bar is labelled with the first of the numbers that it covers."""
    starts = [*map(int, chart.bars), max([*counts, *map(int, chart.bars)]) + 1]
    assert list(chart.bars.values()) == [sum(counts[at] for at in range(*span)) for span in pairwise(starts)], chart
    assert sum(chart.bars.values()) == counts.total(), chart


def check_charts(game):
    charts, flying = Charts(game.view, game.view.timeline, game.log), {each.number for each in game.aircraft}
    criticals = [each for each in game.events if (each.code, each.name) == (Code.TABLE, game.book.critical_table)]
    results = "Cards drawn" if game.book.critical_table in game.book.decks else " rolls"
    series = {"Aircraft downed": game.losses, "Boxes crossed": game.boxes, results: criticals}
    series = {title: Counter(it.turn for it in those if it.number in flying) for title, those in series.items()}
    for chart, title in zip(charts.by_turn(), filter(series.get, series), strict=True):
        assert title in chart.title
        check_bars(chart, series[title])
    faces = defaultdict(list)
    for entry in (entry for action in game.log for entry in action.entries if entry.faces):
        kinds = re.findall(r"(\d*)d(\d+)", entry.dice.replace("d66", "2d6"))
        for sides, face in zip(
            (int(it) for count, it in kinds for _ in range(int(count or 1))), entry.faces, strict=True
        ):
            faces[sides].append(face)
    for chart, (sides, rolled) in zip(charts.dice(), sorted(faces.items()), strict=True):
        assert chart.title.startswith(f"d{sides}: {len(rolled)} rolled, average {sum(rolled) / len(rolled):.1f} ")
        check_bars(chart, Counter(rolled))
    kills = [(game.player(it.by, it.attack) or game.stands[it.by].title, it.number) for it in game.kills(game.losses)]
    assert sorted((name, each.number) for name, victims in charts.kills() for each in victims) == sorted(kills)
    crosses = [(number, each.turn) for number, fate in charts.fates.items() for each in fate if each.tone == "lost"]
    assert sorted(crosses) == sorted((each.number, each.turn) for each in game.fallen)


def check_csv(game):
    rows = csv.DictReader(io.StringIO(as_csv(game.view, EVERYTHING).removeprefix("\ufeff")))
    marked = [(int(it["action"]), int(it["turn"]), int(it["aircraft"]), it["loss"]) for it in rows if it["loss"]]
    assert sorted(marked) == sorted((it.action, it.turn, it.number, it.cause or "unknown") for it in game.losses)


# Playing

PLAYERS = ("Red", "Blue", "Green", "Gold")
CLUBS = {
    "race": "[points]\nkill = { for = 'kill', worth = 2 }\n[victory]\nneeds = { RAF = 4 }\notherwise = 'Axis'",
    "brawl": "[points]\nkill = { for = 'kill', worth = 5 }\n[victory]\nkills = 'shared'",
    "aces": "[campaign]\nace_kills = 2",
}
DOGFIGHT = ("add 1-3 spitfire", "add 4-5 me-109", "add 6-7 he-111")
PLANS, START = (US_PLAN, AXIS_PLAN, "route 1"), "start with 1 1 6 1 1 1"
SIDES = ("side 1-3 RAF", "side 4-7 Axis")


def other_command(game, random):
    """What `any_command` lacks."""
    state, pick, serial = game._ledger.state, random.choice, game.changes
    one, other = random.sample(list(state.aircraft), 2)
    wreck = pick([each.number for each in state.roster if each.losses] or [one])
    recent = game._ledger.history.last_id - random.randint(0, 8)
    commands = [f"player {one} {pick(PLAYERS)}"] * 3 + [f"name {one} Kite{serial}", f"note Noted {serial}", "next"]
    commands += ["undo", f"strike {recent}", f"amend {recent} crit {one} by {other}"]
    if not game.rules.needs_sheets:
        commands += [f"score {one} {pick(['vp', 'laps', 'repairs'])} {random.randint(0, 3)}", f"lap {one}"]
        return pick([*commands, *[f"alt {one} {random.randint(1, 3)}", f"crit {one} by {other}"] * 4])
    bomber, target, battery = (
        pick([each.number for each in state.roster if each.sheet.role == role] or [one])
        for role in ("bomber", "target", "battery")
    )
    seat, hurt = (
        pick(state.aircraft[one].sheet.crew or ["pilot"]),
        pick([it.number for it in state.roster if it.hits] or [one]),
    )
    commands += [f"hits {one} {random.randint(4, 24)} by {other}"] * 2 + [f"hits {hurt} -2", f"clear {wreck} lost"]
    commands += [f"bomb {bomber} {target} {random.randint(0, 14)}", f"flak {one} by {battery}", f"exit {bomber}"] * 2
    commands += [f"mark {bomber} aborting", f"mark {one} {pick(['lost', 'burning', 'burning'])}", f"reenter {wreck}"]
    commands += [f"airman {one} {pick([seat, 'pilot'])} Man{serial}x{state.campaign.mission}"] * 2
    commands += [
        f"crew {one} {seat} {pick(['dead', 'hits 1'])}",
        f"claim {one} pilot {pick(['', 'a Zero', 'withdrawn'])}",
    ]
    return pick(commands)


def play(table, random, actions, *also):
    """`also` are commands to favour, with {} for a stand."""
    game = table.game
    for _ in range(actions):
        command = random.choice([any_command, other_command])(game, random)
        if also and random.random() < 0.4:
            command = random.choice(also).format(random.choice(list(game._ledger.state.aircraft)))
        with contextlib.suppress(Refusal):
            # Taking back the set-up would leave nothing to play with.
            if not command.startswith(("undo", "strike", "amend")) or game._ledger.history.last_id > table.set_up + 12:
                game.run(command) if command == "undo" else enter(game, command, random)


def begin(new, name, random, *commands, **options):
    table = new(name, *commands, **options)
    set_up(table.game, random)
    table.set_up = table.game._ledger.history.last_id
    return table


def finish(table, random, *commands):
    for command in (random.choice(["end", "end Time was up"]), *commands):
        with contextlib.suppress(Refusal):
            enter(table.game, command, random)


def single_games(new, met, random):
    games = [(name, (), ()) for name in (*GAMES, "bomber-stream", "ploesti-refineries", "waagh", "waagh", *STARTERS)]
    games += [("ploesti-raid", (), ("exit {} M5", "exit {} M5", "next")), ("ploesti-raid", (), ("hits {} 24",))]
    games += [("ploesti-low", ("add 91-93 target", "add 95-96 battery", "rating 95-96 flak 6"), ("flak {} by 95",))]
    games += [("race.toml", DOGFIGHT + SIDES, ()), ("brawl.toml", DOGFIGHT, ()), ("blue-sky", DOGFIGHT + SIDES, ())]
    games += [("waagh", ("add 1-4 goffs",), ("alt {} 2", "crit {} by 1", "crit {} by other"))]
    for name, commands, also in games:
        table = begin(new, name, random, *commands)
        for actions in (random.randint(0, 50), 100):
            play(table, random, actions, *also)
            check_write_up(met, table)
        finish(table, random, *["debrief"] * random.randint(0, 1))
        check_write_up(met, table)


def a_raid_and_its_sequel(new, met, random):
    raid = begin(new, "ploesti-raid", random)
    play(raid, random, 90, "exit {} M5", "next", "mark {} burning")
    finish(raid, random)
    low = begin(new, random.choice(["ploesti-low", "ploesti-refineries"]), random, from_raid=raid.path)
    play(low, random, 60)
    check_write_up(met, raid, low, linked=True)
    finish(low, random, "debrief")
    check_write_up(met, raid, low, begin(new, "ploesti-high", random, after=low.path), campaign=True)


def a_series(new, met, random):
    tables = [begin(new, name, random) for name in ("waagh", "waagh", "bomber-stream", "blue-sky")]
    for table in tables:
        play(table, random, 50)
        finish(table, random)
    for some in (tables[:2], tables[1:3], tables):
        check_write_up(met, *some)


def a_campaign(new, met, random):
    named = [f"airman {number} pilot Pilot{number}" for number in (1, 2, 4, 6)]
    tables = [begin(new, "aces.toml", random, *DOGFIGHT, *SIDES, *named)]
    for _ in range(3):
        play(tables[-1], random, 40)
        check_write_up(met, *tables, campaign=len(tables) > 1)
        finish(tables[-1], random, "debrief")
        for each in random.sample(tables[-1].game.view().state.roster, 2):
            finish(tables[-1], random, f"fate {each.number} pilot {random.choice(['fit', 'killed', 'captured'])}")
        check_write_up(met, *tables, campaign=len(tables) > 1)
        tables.append(begin(new, "aces.toml", random, after=tables[-1].path))
    tables[1].game.close()
    tables[1].path.unlink()
    check_write_up(met, *tables, campaign=True)


def rare_sentences(new, met):
    """Those that random play seldom makes."""
    orks = ("add 1 goffs", "add 2 bad-moons", "player 1 Red", "player 2 Blue", "start with 6 6 1 1")
    each_a_kill = ("hits 4 9 by 1", "hits 5 9 by 2")
    many_losses = [f"mark {number} lost" for number in (11, 12, 13, 14, 61)]
    many_losses += ["hits 21 24 by 95", "hits 22 24 by 95", "crit 31 by 67 with 11", "mark 32 burning"]
    crashes = [
        command
        for number, by in zip("111122233", ["2", "2", "3", "other", "1", "other", "1", "1", "2"], strict=True)
        for command in (f"alt {number} 2", f"crit {number} by {by} with 6 6 6")
    ]
    for name, *commands in (
        ("ploesti-high", *(f"player {number} Player{number}" for number in range(61, 75))),
        ("ploesti-high", *(f"hits {11 + at} 24 by {61 + at // 2}" for at in range(4))),
        ("ploesti-high", "add 95 battery", "crit 12 by 95 with 11", "next with 9", "hits 13 24 by 95"),
        ("ploesti-high", "mark 12 burning", "next with 5", "clear 12 burning"),
        ("race.toml", *DOGFIGHT, *SIDES, "player 1 Red", "player 2 Blue", "player 4 Gold", "hits 4 9 by 1", "end"),
        ("race.toml", *DOGFIGHT, *SIDES, "player 1 Red", "player 2 Blue", "player 4 Gold", *each_a_kill, "end"),
        (
            "ploesti-low",
            "add 91-92 target",
            "side 91 US",
            "player 11 Red",
            "hits 91 99 by 11",
            "hits 92 99 by 11",
            "end",
        ),
        ("ploesti-high", "add 95 battery", *many_losses, "next with 9 9"),
        ("waagh", "add 1-3 bad-moons", "start with 6 6 1 1 2 2", *crashes),
        ("ploesti-low", "player 11 Red", "mark 11 bombs-gone", "end"),
        ("brawl.toml", *DOGFIGHT, "end"),
        ("bomber-stream", "hits 11 3 by 61", "player 61 Blue", "hits 11 3 by 65", "hits 11 30 by 67", "end"),
        ("brawl.toml", *DOGFIGHT, *SIDES, "end"),
        ("aces.toml", *DOGFIGHT, "player 1 Red", *["claim 1 pilot"] * 3, "claim 1 pilot withdrawn", "end", "debrief"),
        ("waagh", *orks, "end"),
        ("waagh", *orks, "lap 1", "remove 1", "end"),
        ("waagh", *orks, "alt 2 2", "event 2 with 1 5 6 6 5"),
        ("waagh", *orks, "lap 1", "score 1 repairs 2", "end"),
    ):
        check_write_up(met, new(name, *commands))
    # Only the first release's files have a loss with a victor and no cause.
    old = Path(shutil.copy(Path(__file__).parent.parent / "fixtures/format-1/corrected.jsonl", "old.jsonl")).resolve()
    check_write_up(met, SimpleNamespace(path=old, game=Game(old)))
    burning = ("mark 11 burning", "mark 12 burning", "exit 11 M5", "exit 12 M5")
    raid = new("ploesti-raid", *PLANS, START, *burning, rulings={"bombers-to-win": "2"})
    check_write_up(met, raid, new("ploesti-low", "next with 1 9", from_raid=raid.path), linked=True)
    for name in ("blue-sky", "aces.toml"):
        first = new(name, *DOGFIGHT, *(f"claim {number} pilot" for number in "11223344"), "end", "debrief")
        check_write_up(met, first, new(name, after=first.path), campaign=True)


def awkward_cases(new, met):
    """Each is one game, or two missions, after the same set-up."""
    ames, again = ("player 1-2 Red", "airman 1 pilot Ames"), ("hits 6 30", "reenter 6")
    cases = {
        "a fate overruled after he got home": [("hits 1 9", "end", "debrief with 6", "fate Ames killed")],
        "a kill withdrawn from a man with none": [("hits 4 9 by 2", "claim Ames withdrawn")],
        "an earlier mission's kill withdrawn": [("hits 4 9 by 1", "end", "debrief with 6"), ("claim Ames withdrawn",)],
        "a claim for a man at base": [("crew 1 pilot hits 1", "end", "debrief"), ("claim Ames",)],
        "claims in the top scorer's tally": [("hits 4 9 by 1", "hits 5 9 by 1", "claim Ames withdrawn")],
        "fresh aircraft among the forces": [again],
        "fresh aircraft among the bombers": [(*again, "exit 7")],
        "a fresh aircraft as the hardest hit": [("hits 1 9", "reenter 1", "hits 1 5", "hits 2 3")],
        "a stand lost twice in one group": [again * 9],
        "a row that crossed the last box": [("hits 4 5", "crit 4 by other with 2")],
    }
    for first, *later in cases.values():
        tables = [new("blue-sky", *DOGFIGHT, *ames, *first)]
        tables += [new("blue-sky", *each, after=tables[0].path) for each in later]
        check_write_up(met, *tables, campaign=bool(later))
    # A wave with no fighters left, and a loss taken back that had been the last to spare.
    check_write_up(met, new("ploesti-raid", *PLANS, "remove 61-63", "remove 73-78", START))
    slip = ("mark 11 lost", "mark 12 lost", "mark 13 lost", "next with 1", "clear 13 lost")
    check_write_up(met, new("ploesti-raid", *PLANS, START, *slip))


def test_every_sentence_is_true_and_every_kind_is_met(new):
    met = set()
    for name, rules in CLUBS.items():
        Path(f"{name}.toml").write_text(f"extends = 'blue-sky'\ntitle = 'The {name}'\n{rules}\n", "utf-8")
    for games, seeds in ((single_games, 1), (a_raid_and_its_sequel, 1), (a_series, 2), (a_campaign, 3)):
        for seed in range(seeds):
            games(new, met, Random(seed))
    rare_sentences(new, met)
    awkward_cases(new, met)
    assert [pattern.pattern for pattern, _, _ in SENTENCES if (pattern, None) not in met] == []
    # So was each optional clause, but for those that need games played on different days.
    clauses = {(checker, name) for pattern, _, checker in SENTENCES for name in pattern.groupindex}
    assert {(checker.__name__, name) for checker, name in clauses - met if name not in ("date", "last")} == set()
