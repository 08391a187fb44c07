"""This computer's addresses, ranked by how likely a phone is to reach them."""

import re
from ipaddress import IPv4Address, IPv4Network
from typing import NamedTuple

import ifaddr

from tracker.model.text import clean

LOOPBACK = "127.0.0.1"
_VIRTUAL = re.compile(
    r"^(u?tun|tap|wg|zt|ppp|ipsec|br-|veth|virbr|vmnet|vboxnet|lx[cd]|cni|awdl|llw)"
    r"|vpn|virtual(?! adapter)|vmware|hyper-v|vethernet|docker|podman|wsl|tailscale|zerotier|wireguard|wintun|hamachi"
    r"|anyconnect|bluetooth",
    re.IGNORECASE,
)
_WIRELESS = re.compile(r"^(wl|en0$)|wi-?fi(?! direct)|wireless|wlan|802\.11", re.IGNORECASE)
_HOME_NETWORKS = [IPv4Network(each) for each in ("192.168.0.0/16", "10.0.0.0/8", "172.16.0.0/12")]


class Address(NamedTuple):
    host: str
    adapter: str = ""

    @property
    def is_local(self) -> bool:
        """Whether it is this computer's alone, so that no phone can reach it."""
        return self.host.startswith("127.") or self.host in ("localhost", "::1")


def _rank(address: Address) -> tuple[object, ...]:
    ip = IPv4Address(address.host)
    network = next((at for at, each in enumerate(_HOME_NETWORKS) if ip in each), len(_HOME_NETWORKS))
    is_virtual, is_wireless = bool(_VIRTUAL.search(address.adapter)), bool(_WIRELESS.search(address.adapter))
    return ip.is_loopback, ip.is_link_local, is_virtual, not is_wireless, network


def addresses() -> list[Address]:
    found = {LOOPBACK: Address(LOOPBACK)}
    for adapter in ifaddr.get_adapters():
        # An IPv6 address is a tuple here. Its link would not fit the code on a small screen.
        for host in (each.ip for each in adapter.ips if isinstance(each.ip, str)):
            found[host] = Address(host, clean(adapter.nice_name))
    return sorted(found.values(), key=_rank)
