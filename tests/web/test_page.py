import re
from base64 import b64encode
from pathlib import Path

import pytest
import zxingcpp

from tests.table import AXIS_PLAN, US_PLAN
from tests.web.browsers import ILLEGIBLE, new_page, seated_page, shows, tap
from tests.web.party import wait_until


def test_a_raid_from_the_secret_plans_to_a_shot_with_a_projector_watching(new, host, visit):
    party = host(new("ploesti-raid", "player 44th Ann", "player 61-63 Bruno", AXIS_PLAN))
    ann, bruno, wall = visit(party, "Ann"), visit(party, "Bruno", color_scheme="dark"), visit(party, size=(1280, 720))
    tap(ann, "Fill in", "Next")
    shows(ann, ".problem", "44th: choose its turn")
    for choice in ann.locator("select").all():
        choice.select_option(index=1)
    tap(ann, "Next", "Seal it")
    shows(ann, ".sheet", "Secret plan: turn 1 at M4, route 1")
    shows(wall, ".banner", "Both plans are in")
    assert "route 1" not in bruno.inner_text("body") + wall.inner_text("body") + party.screen()

    party.do("start with 1 1 1 1 1 10 1 1 1")
    tap(bruno, "Orders", "Shoot", "12 B-24", "2 hexes", "5", "1", "Ask the referee")
    shows(bruno, ".request", "Waiting for the referee")
    assert "Bruno: 61 shoot, 12 B-24, 2 hexes, rolled 5 1" in party.screen()
    party.type("=")
    shows(bruno, ".request", "Done")
    shows(ann, ".news", "asked by Bruno")
    tap(ann, re.compile("^12"), re.compile("^13"))
    assert ann.locator("#sheet-12 .hull .crossed").count() == 1

    party.do("crew 13 tail dead")
    shows(ann, "#sheet-13 .silent", "Tail its gunner dead")
    live = ann.inner_text("#sheet-13 .guns")
    assert ("Nose" in live, "Tail" in live) == (True, False)

    party.do("mark 12 burning")
    shows(ann, ".member.bad", "50% fatal")
    shows(wall, ".trouble.bad", "Burning")
    assert wall.evaluate(ILLEGIBLE) == []


def test_one_phone_goes_offline_and_comes_back_while_the_others_play(orks, visit):
    party = orks()
    grog, snaggle, watcher = visit(party, "Grog"), visit(party, "Snaggle"), visit(party)
    tap(watcher, "Log")
    tap(snaggle, "Orders", "Note a card", re.compile("^2.*end"))
    shows(snaggle, "dialog", "notes card 2")
    snaggle.context.set_offline(True)
    shows(snaggle, "#stale", "No connection")
    tap(snaggle, "Seal it")
    shows(snaggle, ".request", "Sending")

    tap(grog, "Your go", "Note a card", re.compile("^3.*start"), "Seal it")
    shows(grog, ".sheet", "Secret card 3 start")
    tap(grog, "Your go", re.compile("^Move"), "Basic, up 1", "Ask the referee")
    wait_until(lambda: grog.title() and "move 1 (secret)" in party.screen())
    party.type("=")
    shows(watcher, "#log", "card 3, high-g turn")
    assert "Grog to move" in snaggle.inner_text(".banner")

    snaggle.context.set_offline(False)
    shows(snaggle, ".sheet", "Secret card 2 end")
    shows(snaggle, ".banner", "Snaggle to move")
    assert snaggle.locator("#stale").is_hidden()
    assert party.commands.count("card 2 2 end") == 1


def test_a_phone_keeps_its_seat_and_its_waiting_request_through_sleep_a_reload_and_a_restart(dogfight, host, visit):
    party = dogfight()
    ann = visit(party, "Ann")
    tap(ann, "Orders", "Change height", "Climb", "Ask the referee")
    shows(ann, ".request", "Waiting")
    wake = """hidden => {
        Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
        document.dispatchEvent(new Event("visibilitychange"));
    }"""
    ann.evaluate(wake, True)
    wait_until(lambda: "0 of 1 phone here" in party.screen())
    party.type("11h2⏎")
    ann.evaluate(wake, False)
    shows(ann, ".sheet", "Hits: 2 of 24")
    ann.reload()
    shows(ann, ".request", "Waiting")

    port = party.desk.phones.link.port
    party.stop()
    shows(ann, "#stale", "No connection")
    party = host(party.table.reopened(), port=port)
    wait_until(lambda: ann.title() and "Ann: 11 change height, climb" in party.screen())
    party.type("@d⏎")
    shows(ann, ".request", "Declined: The referee said no.")
    party.type("@cy")
    shows(ann, "#stale", "This link has been changed")


def test_a_waiting_request_outlasts_a_rename_and_a_restart(dogfight, host, visit):
    party = dogfight()
    ann = visit(party, "Ann")
    tap(ann, "Orders", "Change height", "Climb", "Ask the referee")
    shows(ann, ".request", "Waiting")
    party.do("rename Ann to Annie")
    shows(ann, "#tabs", "Annie")
    port = party.desk.phones.link.port
    party.stop()
    party = host(party.table.reopened(), port=port)
    wait_until(lambda: ann.title() and "Annie: 11 change height, climb" in party.screen())


@pytest.mark.parametrize("player", ["Ann", "Bea"])
def test_a_waiting_request_is_declined_when_another_game_is_opened(dogfight, new, visit, player):
    party = dogfight()
    ann, other = visit(party, "Ann"), new("ploesti-high", f"player 11 {player}", "alt 11 M5")
    tap(ann, "Orders", "Change height", "Climb", "Ask the referee")
    shows(ann, ".request", "Waiting")
    tap(ann, "Orders")
    party.open_game(other.reopened())
    shows(ann, ".request", re.compile("Climb.*Declined: It belongs to another game"))
    assert (ann.locator("dialog[open]").count(), party.desk.phones.room.requests) == (0, [])


def test_a_request_that_an_earlier_page_left_without_its_game_is_not_sent(dogfight, visit):
    party = dogfight()
    ann = visit(party, "Ann")
    body = {"id": "aaaaaaaa", "turn": 1, "stand": 11, "path": ["exit"], "dice": []}
    left = [{"body": body, "text": "11 · Leave the table", "name": "Ann"}]
    ann.evaluate("left => localStorage.setItem('hitbox-outbox', JSON.stringify(left))", left)
    ann.reload()
    tap(ann, "Orders", "Change height", "Climb", "Ask the referee")
    shows(ann, ".request", "Waiting")
    assert [each.text for each in party.desk.phones.room.requests] == ["11 · Change height · Climb"]


def test_a_seat_with_nothing_left_says_so_and_offers_the_others(orks, visit):
    party = orks()
    phone = visit(party, "Grog")
    party.do("player 1 Cy")
    shows(phone, ".problem", "1 went to Cy. No aircraft is left in this seat.")
    shows(seated_page(phone, party, "Cy"), ".sheet", "Grog")


def test_names_and_notes_stay_text(new, host, visit):
    markup = "<img src=x onerror=alert(1)><b>"
    table = new("ploesti-high", f"player 11 {markup}", f"name 11 {markup}", f"note {markup}{'W' * 150}")
    page = visit(host(table), markup)
    shows(page, ".sheet h3", markup)
    for tab in ("Table", "Log"):
        tap(page, tab)
        assert markup in page.locator(f"#{tab.lower()}").text_content()
    assert page.locator("img").count() == 0


def test_the_first_load_of_the_largest_seat_is_under_100_kb_and_all_from_the_laptop(new, host, browser):
    party = host(
        new(
            "ploesti-high", *[f"crit {number} with 19 4" for number in (11, 12, 13, 14)] * 3, *["note " + "n" * 60] * 40
        )
    )
    phone, page, loaded = party.seat("side:US"), new_page(browser), set()
    page.on("request", lambda request: loaded.add(request.url))
    page.goto(party.link)
    page.wait_for_selector(".banner")
    page.context.close()
    assert all(url.startswith(party.link) for url in loaded)
    files = {url.removeprefix(party.link) for url in loaded} - {"events"} | {"icon.svg"}
    headers = 600 * (len(files) + 1)
    sent = (phone.open("GET", name, **{"Accept-Encoding": "gzip"}).read() for name in files)
    assert sum(map(len, sent)) + len(phone.raw_state()) + headers < 100_000


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_every_word_can_be_read_and_every_button_takes_a_thumb(dogfight, visit, scheme):
    party = dogfight()
    party.do("mark 11 burning", "engine 11 2 out", "crew 11 tail dead", "mark 11 no-climb")
    page = visit(party, "Ann", color_scheme=scheme)
    shows(page, ".odds", "fatal")
    check = """() => {
        const parts = (colour) => colour.match(/[\\d.]+/g).map(Number);
        const light = (colour) => [.2126, .7152, .0722].reduce((sum, weight, at) => {
            const part = parts(colour)[at] / 255;
            return sum + weight * (part <= .04045 ? part / 12.92 : ((part + .055) / 1.055) ** 2.4);
        }, .05);
        const ground = (each) => {
            const colour = getComputedStyle(each).backgroundColor;
            return parts(colour)[3] === 0 ? ground(each.parentElement) : colour;
        };
        return [...document.querySelectorAll("body *")].filter((each) => {
            const hasText = [...each.childNodes].some((node) => node.nodeType === 3);
            if (!hasText || !each.checkVisibility()) return false;
            const ratio = light(getComputedStyle(each).color) / light(ground(each));
            return Math.max(ratio, 1 / ratio) < 4.5 || (each.matches("button") && each.offsetHeight < 44);
        }).map((each) => each.textContent);
    }"""
    for name in ("Table", "Log", "Ann", "Orders"):
        tap(page, name)
        assert page.evaluate(check) == []


def test_a_first_altitude_is_tapped_from_a_row_for_each_band(new, host, visit):
    party = host(new("ploesti-high", "player 11 Ann"))
    ann = visit(party, "Ann")
    tap(ann, "Orders", "Change height")
    shows(ann, "dialog", "How high is 11?")
    rows = {}
    for key in ann.locator(".keypad button").all():
        rows.setdefault(key.bounding_box()["y"], []).append(key.inner_text())
    assert list(rows.values()) == [[f"{band}{level}" for level in range(1, 7)] for band in "LMH"]
    tap(ann, "M5", "Ask the referee")
    shows(ann, ".request", "Waiting")
    party.type("=")
    assert party.table[11]["altitude"] == "M5"


def test_declined_requests_share_one_low_row_until_they_are_read(dogfight, visit):
    party = dogfight()
    ann = visit(party, "Ann")
    tap(ann, "Orders", "Leave the table", "Ask the referee")
    shows(ann, ".request", "Waiting")
    party.type("@d⏎")
    tap(ann, "Orders", "Shoot", "Top-turret", "67 Me 109", "3 hexes", "Leave it to the referee")
    shows(ann, ".request", "Waiting")
    party.do("hits 67 6")
    party.type("=")
    shows(ann, ".request", re.compile("67 is lost.*See all 2"))
    assert ann.locator("#requests").bounding_box()["height"] < 50
    ann.reload()
    tap(ann, "See all 2")
    shows(ann, "dialog", re.compile("The referee said no.*67 is lost"))
    tap(ann, "OK")
    assert ann.locator("#requests .request").count() == 0
    wait_until(lambda: ann.title() and not any(each.is_unseen for each in party.desk.phones.room.requests))


def test_a_long_correction_keeps_to_a_low_row_and_is_read_in_the_panel(new, host, visit):
    party = host(new("ploesti-high", "player 11-16 Ann", dice="app", seed=1))
    ann = visit(party, "Ann")
    tap(ann, "Order all", "Shoot", "Tail", "67 Me", "9 hexes", "Ask the referee")
    shows(ann, ".request", "Waiting")
    party.type("=")
    party.do(f"amend {party.table.game.latest_step} shoot 11-16 67 tail range 10")
    shows(ann, ".request.news", "corrected")
    assert ann.locator("#requests").bounding_box()["height"] < 90
    tap(ann, "Read")
    shows(ann, "dialog", "16 fires its tail gun at 67, range 10")


def test_the_score_is_live_on_a_phone_and_the_projector_and_a_player_comes_back(new, host, visit):
    Path("club.toml").write_text('extends = "bomber-stream"\nkeep_roster = true\nvictory.reenter = true')
    party = host(new("club.toml"))
    red, wall = visit(party, "Red"), visit(party, size=(1280, 720))
    party.do("hits 11 3 by 61", "hits 62 7 by 11")
    shows(wall, ".points.sides", "Luftwaffe -9")
    shows(red, ".banner", "Red -9")
    shows(red, "#sheet-61", "+3 crossed 3 boxes on 11 B-17")
    tap(red, "Come back", "Come back in a fresh aircraft", "Ask the referee")
    shows(red, ".request", "Waiting")
    party.type("=")
    shows(red, ".member", re.compile("62.*0/7"))


def test_six_bombers_and_their_troubles_are_seen_without_scrolling(new, host, visit):
    party = host(new("ploesti-high", "player 11-16 Ann", "mark 11 burning", "engine 12 1 out", "hits 16 5"))
    ann = visit(party, "Ann")
    rows = ann.locator(".member")
    assert ("Burning" in rows.first.inner_text(), "5/24" in rows.last.inner_text(), rows.count()) == (True, True, 6)
    assert rows.last.bounding_box()["y"] + rows.last.bounding_box()["height"] < ann.locator("nav").bounding_box()["y"]
    tap(ann, "Tick 13", "Tick 11", "Order the 2 ticked", "Shoot", "Tail", "67 Me", "3 hexes", "Leave it to the referee")
    shows(ann, ".request", "Waiting")
    party.type("=" + "12⏎" * 2)
    assert party.commands[-1] == "shoot 13,11 67 tail range 3 1 2 1 2"


def test_the_browsers_back_steps_back_through_an_order_and_stays_on_the_page(dogfight, visit):
    party = dogfight()
    ann = visit(party, "Ann")
    for _ in range(2):
        tap(ann, "Orders", "Shoot", "Tail")
        shows(ann, "dialog h2", "tail gun fires at")
        for title in ("which gun?", "11 B-24"):
            ann.go_back()
            shows(ann, "dialog h2", title)
        ann.go_back()
        ann.wait_for_selector("dialog", state="hidden")
        assert ann.url == party.link
        tap(ann, "Orders", "Change height", "Dive", "Ask the referee")
        ann.wait_for_function("() => !history.state")
        party.type("=")


def test_a_double_tap_picks_nothing_that_appears_under_the_finger_but_makes_a_double(dogfight, visit):
    bruno = visit(dogfight(), "Bruno")
    double_tap = """async (button) => {
        const box = button.getBoundingClientRect(), at = { clientX: box.x + 20, clientY: box.y + 20 };
        const click = () => new MouseEvent("click", { ...at, detail: 1, bubbles: true, cancelable: true });
        const [first, second] = [click(), click()];
        button.dispatchEvent(first);
        while (button.matches(".choice") && button.isConnected) await new Promise(setTimeout);
        return document.elementFromPoint(at.clientX, at.clientY).dispatchEvent(second);
    }"""
    tap(bruno, "Orders", "Shoot", "11 B-24")
    assert not bruno.get_by_role("button", name="3 hexes").evaluate(double_tap)
    assert bruno.locator(".slots .die").all_inner_texts() == ["", "", ""]
    bruno.evaluate("document.head.click()")
    bruno.get_by_role("button", name="7", exact=True).evaluate(double_tap)
    assert bruno.locator(".slots .die").all_inner_texts() == ["7", "7", ""]


def test_the_target_rolls_its_save_on_its_own_phone(orks, visit):
    party = orks()
    party.do("pass 1", "pass 2")
    grog, snaggle = visit(party, "Grog"), visit(party, "Snaggle")
    tap(grog, "Your go", "Fire the front gun", "2 Goffs", *"666611", "Ask the referee")
    shows(grog, ".request", "Waiting")
    party.type("=")
    shows(snaggle, ".request.roll", "2 ramshackle save")
    tap(snaggle, "Roll", "5", "Back", "6", "Send")
    shows(grog, ".request", "Done")
    assert party.commands[-1] == "shoot 1 2 6 6 6 6 1 1 6"


def test_a_roll_that_the_referee_takes_over_leaves_the_phone(orks, visit):
    party = orks()
    snaggle = visit(party, "Snaggle")
    party.seat("aircraft:1").ask(1, "front", "2", dice="6 6 6 6 1 1")
    party.type("=")
    tap(snaggle, "Roll")
    shows(snaggle, "dialog", "ramshackle save")
    party.type(".")
    snaggle.wait_for_selector("dialog", state="hidden")


def test_a_held_order_stays_held_through_a_restart_until_he_says(dogfight, host, visit):
    party = dogfight()
    ann = visit(party, "Ann")
    tap(ann, "Orders", "Change height", "Climb", "Ask the referee", "Orders", "Leave the table", "Ask the referee")
    wait_until(lambda: ann.title() and "1 more" in party.screen())
    party.type("@d⏎")
    shows(ann, ".request.held", "Climb was declined.")
    port = party.desk.phones.link.port
    party.stop()
    party = host(party.table.reopened(), port=port)
    shows(ann, ".request.held", "An earlier order was not carried out.")
    tap(ann, "Go ahead")
    wait_until(lambda: ann.title() and "accepts Ann: 11 leave the table" in party.screen())
    party.type("=u")
    shows(ann, ".request.news", "undone by the referee")


def test_a_whole_turn_of_six_bombers_with_table_dice_takes_at_most_60_taps(new, host, visit):
    party = host(new("ploesti-refineries", "player 11-16 Ann", "alt 11-16 L2", "alt 71 L4"))
    ann = visit(party, "Ann")
    gunnery, bombs = "191" * 6, "111111"
    orders = (
        ("Change height", "Climb 2"),
        ("Shoot", "Several guns", "Tail", "Belly", "Fire the", "71 Ju", "3 hexes", *gunnery),
        ("Drop their bombs", "81", *bombs),
        ("Leave the table",),
    )
    taps = sum(tap(ann, "Order all 6", *order, "Ask the referee") for order in orders)
    wait_until(lambda: ann.title() and "3 more" in party.screen())
    party.type("====")
    assert all({"bombs-gone", "exited"} <= party.table.flags(number) for number in range(11, 17))
    assert (party.table[71]["hits"], party.table[16]["altitude"]) == (6, "L4")
    assert taps <= 60


GREYS = """async png => {
    const image = await createImageBitmap(new Blob([Uint8Array.from(atob(png), (letter) => letter.charCodeAt())]));
    const pen = new OffscreenCanvas(image.width, image.height).getContext("2d");
    pen.drawImage(image, 0, 0);
    return pen.getImageData(0, 0, image.width, image.height).data.filter((_, at) => at % 4 === 1).join();
}"""


def test_the_code_as_a_page_scans_on_a_dark_screen(dogfight, visit):
    party = dogfight()
    page = visit(party, size=(600, 400), color_scheme="dark")
    page.goto(f"{party.link}code")
    greys = bytes(map(int, page.evaluate(GREYS, b64encode(page.screenshot()).decode()).split(",")))
    assert [each.text for each in zxingcpp.read_barcodes(memoryview(greys).cast("B", (400, 600)))] == [party.link]


def test_an_old_link_gives_a_page_that_fits_a_phone(dogfight, visit):
    party = dogfight()
    page = visit(party)
    party.type("@cy⏎")
    page.reload()
    shows(page, "p", "Scan the code on the referee's laptop")
    assert page.evaluate("[innerWidth, getComputedStyle(document.body).fontSize]") == [360, "20px"]


def test_a_plans_form_closes_when_the_raid_starts(new, host, visit):
    party = host(new("ploesti-raid", "player 44th Ann", US_PLAN, AXIS_PLAN, "route 1"))
    ann = visit(party, "Ann")
    tap(ann, "Change")
    shows(ann, "dialog", "The US plan")
    party.do("start with 1 1 1")
    ann.wait_for_selector("dialog", state="hidden")


def test_a_player_sees_the_names_and_careers_of_his_own_crews_alone(new, host, visit):
    set_up = ("add 1 b-25", "add 11 zero", "player 1 Ann", "player 11 Bruno", "airman 1 tail <Red>; 11 pilot Sato")
    first = new("blue-sky", *set_up, "add 12 zero", "hits 12 3", "shoot 1 12 tail range 2 with 9 1")
    first.do("end", "debrief with 6")
    ann = visit(host(new("blue-sky", after=first.path)), "Ann")
    shows(ann, "#sheet-1 .crew", "<Red>")
    ann.click(".careers summary")
    shows(ann, ".careers", "1 mission flown, 1 kill")
    assert ann.locator(".careers li b").all_inner_texts() == ["<Red>"]
