"""The link: the address and port that are listened on, and a key that lasts from evening to evening."""

import errno
import os
import socket
from contextlib import suppress

from tracker.model.errors import Refusal, Warn, cause_of
from tracker.model.text import quoted
from tracker.web import key_store
from tracker.web.addresses import Address, addresses

KEY_LENGTH = 16
USUAL_PORTS = {"play": 8417, "serve": 8418}


class Link:
    def __init__(self, use: str, host: str | None, port: int | None, warn: Warn) -> None:
        """Each `use` has its own key, so that a projector's link cannot ask for a seat."""
        self._use, self._warn, self._wanted_port = use, warn, port
        kept, host = key_store.load(use), host or os.environ.get("HITBOX_HOST")
        self.key: str = kept["key"] if key_store.is_key(kept.get("key"), KEY_LENGTH) else key_store.new_key(KEY_LENGTH)
        self.is_fixed = bool(host)
        """The user named the address."""
        self._preferred = str(kept.get("host", ""))
        self._spare_port: int = kept["spare"] if kept.get("spare") in range(1024, 65536) else 0
        """Taken when the usual one was in use, and again next time, so that the link outlasts a restart."""
        known = [Address(host)] if host else addresses()
        self._bind_first(sorted(known, key=lambda each: each.host != self._preferred or _is_hopeless(each)))
        self._keep()

    def _bind_first(self, candidates: list[Address]) -> None:
        """Windows lists addresses that cannot be bound. If all are refused, the link stays as it was."""
        *others, last = candidates
        for address in others:
            with suppress(_NotHere):
                return self._bind(address)
        return self._bind(last)

    def _bind(self, address: Address) -> None:
        port = USUAL_PORTS[self._use] if self._wanted_port is None else self._wanted_port
        try:
            self.socket = _listen(address.host, port)
        except _PortInUse:
            if self._wanted_port is not None:
                raise
            try:
                self.socket = _listen(address.host, self._spare_port)
            except _PortInUse:
                self.socket = _listen(address.host, 0)
            if self._spare_port != self.socket.getsockname()[1]:
                self._spare_port = self.socket.getsockname()[1]
                self._warn(f"Port {port} is in use, so the link has another, and phones must scan it again.")
        self.address, self.port = address, self.socket.getsockname()[1]

    def listen_again(self) -> None:
        """At the same address and port, which the phones keep trying."""
        self.socket = _listen(self.address.host, self.port)

    def other_addresses(self) -> list[Address]:
        """From the next one round to the one before."""
        if self.is_fixed:
            raise Refusal(f"The address is fixed at {self.address.host}, by --host or HITBOX_HOST.")
        known = addresses()
        at = next((at for at, each in enumerate(known) if each.host == self.address.host), None)
        if others := known if at is None else known[at + 1 :] + known[:at]:
            return others
        raise Refusal("This computer has no other address: join a Wi-Fi network, or a phone's hotspot.")

    def move_to(self, candidates: list[Address]) -> None:
        """The first that can be bound, which is then preferred."""
        self._bind_first(candidates)
        self._preferred = self.address.host
        self._keep()

    def is_lost(self) -> bool:
        """Whether its adapter has lost the address."""
        host = self.address.host
        is_listed_kind = host.replace(".", "").isdecimal() and not self.address.is_local
        return is_listed_kind and all(each.host != host for each in addresses())

    def change_key(self) -> None:
        self.key = key_store.new_key(KEY_LENGTH)
        self._keep()

    def _keep(self) -> None:
        key_store.save(self._use, {"key": self.key, "host": self._preferred, "spare": self._spare_port}, self._warn)

    @property
    def authority(self) -> str:
        """The host and port, as a browser puts them in the Host header."""
        host = self.address.host.lower()
        host = f"[{host}]" if ":" in host else host
        return host if self.port == 80 else f"{host}:{self.port}"

    def __str__(self) -> str:
        return f"http://{self.authority}/{self.key}/"


def _is_hopeless(address: Address) -> bool:
    """So that having been chosen last time does not put it first."""
    return address.is_local or address.is_translated or address.is_self_assigned


class _PortInUse(Refusal):
    pass


class _NotHere(Refusal):
    pass


def _listen(host: str, port: int) -> socket.socket:
    if not host.strip("0.:"):
        raise Refusal(f"{quoted(host)} is every address, and a link needs one. Leave --host out to have it chosen.")
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, TypeError, UnicodeError) as error:
        number = getattr(error, "errno", None)
        if number == errno.EADDRINUSE:
            raise _PortInUse(f"Port {port} is in use by another program: give another with --port.") from None
        if isinstance(error, PermissionError):
            raise _PortInUse(f"This computer does not allow port {port}: give another with --port.") from None
        if isinstance(error, OSError) and number != errno.EADDRNOTAVAIL and not isinstance(error, socket.gaierror):
            raise Refusal(f"Cannot listen on {host}: {cause_of(error)}.") from None
        raise _NotHere(f"{quoted(host)} is not an address of this computer.") from None
