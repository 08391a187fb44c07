"""This computer's addresses, ranked by how likely a phone is to reach them."""

import re
from ipaddress import IPv4Address, IPv4Network
from typing import NamedTuple

import ifaddr

from tracker.model.text import clean

LOOPBACK = "127.0.0.1"
_VIRTUAL = re.compile(
    r"^(u?tun|tap|wg|zt|ppp|ipsec|br-|bridge1\d\d|veth|virbr|vme?net|vboxnet|lx[cd]|cni|awdl|llw)"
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

    @property
    def is_translated(self) -> bool:
        """On a network with only IPv6, the system makes one up in 192.0.0.0/29 for its own outgoing traffic."""
        return self.host.startswith("192.0.0.")

    @property
    def is_self_assigned(self) -> bool:
        """That of an adapter which no router has answered, or which is unplugged."""
        return self.host.startswith("169.254.")

    @property
    def is_virtual(self) -> bool:
        return bool(_VIRTUAL.search(self.adapter))

    @property
    def doubt(self) -> str:
        """Why a phone may not reach it."""
        if self.is_local:
            return f"{self.host} reaches only this computer."
        if self.is_translated:
            return f"No phone can reach {self.host}: this network has only IPv6."
        if self.is_self_assigned:
            return f"No router gave out {self.host}, so a phone is unlikely to reach it."
        return f"{self.host} looks like a VPN's or a virtual machine's ({self.adapter})." if self.is_virtual else ""


def _rank(address: Address) -> tuple[object, ...]:
    ip = IPv4Address(address.host)
    network = next((at for at, each in enumerate(_HOME_NETWORKS) if ip in each), len(_HOME_NETWORKS))
    doubts = address.is_local, address.is_self_assigned, address.is_virtual, address.is_translated
    return *doubts, not _WIRELESS.search(address.adapter), network


def addresses() -> list[Address]:
    found = {LOOPBACK: Address(LOOPBACK)}
    for adapter in ifaddr.get_adapters():
        # An IPv6 address is a tuple here. Its link would not fit the code on a small screen.
        for host in (each.ip for each in adapter.ips if isinstance(each.ip, str)):
            found[host] = Address(host, clean(adapter.nice_name))
    return sorted(found.values(), key=_rank)
