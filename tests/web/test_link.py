import errno
import re
import socket
import sys
import webbrowser
from types import SimpleNamespace

import pytest
import zxingcpp

from tests.keyboard import Keyboard
from tests.web.party import Handset, wait_until
from tracker.model.errors import Refusal
from tracker.ui.toolkit.text import style_of
from tracker.web import addresses, link, server
from tracker.web.link import Link


@pytest.fixture
def adapters(monkeypatch):
    """Made-up adapters. Any is really bound on 127.0.0.1, except that an unplugged one is refused, as on Windows."""
    listed, create_server = {}, socket.create_server

    def bind(address, **options):
        if any(ip == address[0] and "unplugged" in name for name, ip in listed.items()):
            raise OSError(errno.EADDRNOTAVAIL, "The requested address is not valid in its context")
        return create_server(("127.0.0.1", address[1]), **options)

    def get_adapters():
        ipv6 = SimpleNamespace(ip=("fe80::1", 0, 2))
        return [SimpleNamespace(nice_name=name, ips=[ipv6, SimpleNamespace(ip=ip)]) for name, ip in listed.items()]

    monkeypatch.setattr(addresses.ifaddr, "get_adapters", get_adapters)
    monkeypatch.setattr(socket, "create_server", bind)
    monkeypatch.delenv("HITBOX_HOST")
    return listed


@pytest.mark.parametrize(
    ("listed", "likeliest"),
    [
        ({"lo": "127.0.0.1", "docker0": "172.17.0.1", "tun0": "10.8.0.2", "wlp3s0": "10.0.0.7"}, "10.0.0.7"),
        ({"utun3": "100.64.0.9", "en5": "169.254.3.3", "en0": "172.20.10.2"}, "172.20.10.2"),
        ({"VirtualBox Host-Only Ethernet Adapter": "192.168.56.1", "Intel(R) Wi-Fi 6": "10.1.1.5"}, "10.1.1.5"),
        ({"Hyper-V Virtual Ethernet Adapter": "192.168.80.1", "Realtek PCIe GbE": "192.168.1.4"}, "192.168.1.4"),
        ({"bridge100": "192.168.64.1", "en1": "10.0.1.9"}, "10.0.1.9"),
        ({"en0": "192.0.0.2", "en5": "10.0.1.9"}, "10.0.1.9"),
        ({"lo": "127.0.0.1"}, "127.0.0.1"),
        ({}, "127.0.0.1"),
    ],
)
def test_the_likeliest_address_comes_first(adapters, listed, likeliest):
    adapters.update(listed)
    assert addresses.addresses()[0].host == likeliest


def test_the_referee_steps_through_the_addresses_and_his_choice_is_kept(adapters, new, host):
    adapters.update({"wlan0": "192.168.1.4", "eth0": "10.0.0.7"})
    party = host(new("ploesti-high"), address=None)
    assert "http://192.168.1.4:" in party.type("@")
    assert "http://10.0.0.7:" in party.type("→")
    assert Handset(party.link).state["turn"] == 1
    assert "http://10.0.0.7:" in party.type("oy@")


def test_stepping_passes_over_unplugged_adapters_and_comes_round_to_the_wifi(adapters, new, host):
    adapters.update({"Wi-Fi": "192.168.1.4", "VirtualBox": "192.168.56.1", "Ethernet, unplugged": "169.254.7.7"})
    party = host(new("ploesti-high"), address=None)
    party.type("@")
    shown = [re.search(r"http://([\d.]+)", party.type(keys))[1] for keys in ("→", "→", "→", "oy@")]
    assert shown == ["192.168.56.1", "127.0.0.1", "192.168.1.4", "192.168.1.4"]


def test_the_phones_start_when_the_likeliest_address_cannot_be_bound(adapters, new, host):
    adapters.update({"Wi-Fi, unplugged": "169.254.7.7"})
    assert "127.0.0.1 reaches only this computer" in host(new("ploesti-high"), address=None).type("@")


def test_a_hotspot_with_only_ipv6_is_named_and_is_not_preferred_afterwards(adapters, new, host):
    adapters.update({"en0": "192.0.0.2", "bridge100": "192.168.64.1"})
    party = host(new("ploesti-high"), address=None)
    party.type("@")
    assert "No phone can reach 192.0.0.2: this network has only IPv6" in party.screen(140, 45)
    party.type("→→→")
    adapters["en1"] = "192.168.1.4"
    assert "http://192.168.1.4:" in party.type("oy@")


def test_the_help_says_to_turn_mobile_data_off(dogfight):
    assert "turn the phone's mobile data off" in dogfight().type("@?")


def test_a_lost_network_gets_one_sentence_and_the_game_goes_on(adapters, new, host, monkeypatch):
    monkeypatch.setattr(server, "NETWORK_SECONDS", 0.01)
    adapters.update({"wlan0": "192.168.1.4"})
    party = host(new("ploesti-high"), address=None)
    adapters.clear()
    wait_until(lambda: "The network at 192.168.1.4 is gone" in party.screen())
    assert "is gone" not in party.type("25h2⏎")
    assert party.table[25]["hits"] == 2
    assert "phones cut off" in party.screen()
    adapters.update({"wlan0": "192.168.1.4"})
    wait_until(lambda: "Phones can reach the game again" in party.screen())


def fail_to_accept(party):
    """As asyncio's proactor does when a client resets first: it reports the error, and closes the listening socket."""
    listening = party.desk.phones.link.socket
    error = OSError(errno.EINVAL, "The specified network name is no longer available")
    party.loop.call_exception_handler({"message": "Accept failed on a socket", "exception": error})
    if sys.platform != "win32":
        party.loop.remove_reader(listening)
    listening.close()


@pytest.fixture
def listening(dogfight, monkeypatch):
    monkeypatch.setattr(server, "LISTENING_SECONDS", 0.01)
    party = dogfight()
    return party, party.seat("player:Ann")


def test_a_listening_socket_that_windows_closes_is_opened_again_on_the_same_link(listening, caplog):
    party, ann = listening
    for _ in range(2):
        party.between_keys(lambda: fail_to_accept(party))
        wait_until(lambda: party.between_keys(party.desk.phones.link.socket.fileno) != -1)
        assert ann.stands == [11]
    assert caplog.text == ""


def test_a_port_that_cannot_be_had_back_is_said_in_place_of_the_code_until_it_can(listening):
    party, ann = listening
    port = party.desk.phones.link.port
    with party.between_keys(lambda: fail_to_accept(party) or socket.create_server(("127.0.0.1", port))):
        wait_until(lambda: "phones cut off" in party.screen())
        page = party.type("@")
        assert (f"Hitbox has lost port {port}" in page, "▄" in page) == (True, False)
    wait_until(lambda: "▄" in party.screen())
    assert ann.stands == [11]


def test_a_port_in_use_gets_one_sentence_and_the_game_goes_on(new, host, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as other:
        port = other.getsockname()[1]
        party = host(new("ploesti-high"), port=port)
        assert f"Port {port} is in use by another program" in party.type("@")
        party.type("25h2⏎")
        assert party.table[25]["hits"] == 2
        monkeypatch.setitem(link.USUAL_PORTS, "play", port)
        warnings = []
        links = set()
        for _ in range(2):
            spare = Link("play", "127.0.0.1", None, warnings.append)
            spare.socket.close()
            links.add(str(spare))
        assert len(links) == 1
        assert warnings == [f"Port {port} is in use, so the link has another, and phones must scan it again."]


def test_every_address_at_once_is_refused_before_anything_is_bound(monkeypatch):
    monkeypatch.setattr(socket, "create_server", None)
    with pytest.raises(Refusal, match="a link needs one"):
        Link("play", "0.0.0.0", 0, print)


def test_turning_the_phones_off_closes_the_port(dogfight):
    party = dogfight()
    listening = party.desk.phones.link.socket
    party.type("@oy")
    wait_until(lambda: listening.fileno() == -1)
    assert "The phones are off" in party.type("=")


def test_damaged_files_in_the_data_folder_only_cost_the_seats(dogfight, host, home):
    party = dogfight()
    ann = party.seat("player:Ann")
    party.stop()
    for each in (home / "phones").iterdir():
        each.write_text(each.read_text().replace('"number": 1', '"number": []').replace('"key"', "key"))
    ann.link = host(party.table.reopened()).link
    assert "seats" in ann.state


def scanned(lines, theme, gap):
    """As a camera sees the screen. A cell is 7 by 14 pixels, and no letter reaches into the `gap` at its top."""
    rows, half = [], (14 - gap) // 2
    for line in lines:
        cells = [(letter, style_of(theme, span.style)) for span in line for letter in span.text]
        for inked, height in (("", gap), ("▀█", half), ("▄█", 14 - gap - half)):
            colours = (style.color if letter in inked else style.bgcolor for letter, style in cells)
            rows += [bytes(each.get_truecolor().green for each in colours for _ in range(7)).ljust(560)[:560]] * height
    return [each.text for each in zxingcpp.read_barcodes(memoryview(b"".join(rows)).cast("B", (len(rows), 560)))]


@pytest.mark.parametrize(("theme", "gap"), [("dark", 0), ("light", 0), ("dark", 2), ("light", 3)])
def test_the_longest_links_code_scans_at_80x24_even_above_a_message(adapters, new, host, theme, gap):
    adapters.update({"wlan0": "192.168.100.100"})
    party = host(new("ploesti-high"), address=None)
    for keys in ("@", "t"):
        assert party.link in party.type(keys)
        assert scanned(party.between_keys(lambda: party.desk.draw(80, 24)), theme, gap) == [party.link]


@pytest.mark.parametrize(("has_browser", "said"), [(True, "open in your browser"), (False, "/code in a browser")])
def test_b_opens_the_code_as_a_page(dogfight, monkeypatch, has_browser, said):
    party, opened = dogfight(), []
    monkeypatch.setattr(webbrowser, "open", lambda page: opened.append(page) or has_browser)
    assert said in party.type("@b")
    assert opened == [f"{party.link}code"]


def test_the_keys_say_so_where_there_are_no_phones(new):
    assert "The phones are off: @ turns them on." in Keyboard(new("waagh").game).type("=").screen()
