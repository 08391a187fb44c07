"""The link: the address and port that are listened on, and a key that lasts from evening to evening."""

import errno
import os
import socket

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
        known = [Address(host)] if host else addresses()
        self.bind(next((each for each in known if each.host == self._preferred and not each.is_local), known[0]))

    def bind(self, address: Address, *, prefer: bool = False) -> None:
        """Listen on that address. If that is refused, the link stays as it was."""
        port = USUAL_PORTS[self._use] if self._wanted_port is None else self._wanted_port
        try:
            self.socket = _listen(address.host, port)
        except _PortInUse:
            if self._wanted_port is not None:
                raise
            self.socket = _listen(address.host, 0)
            self._warn(f"Port {port} is in use, so the link has another, and phones must scan it again.")
        self.address, self.port = address, self.socket.getsockname()[1]
        if prefer:
            self._preferred = address.host
        self._keep()

    def next_address(self) -> Address:
        if self.is_fixed:
            raise Refusal(f"The address is fixed at {self.address.host}, by --host or HITBOX_HOST.")
        known = addresses()
        hosts = [each.host for each in known]
        if hosts == [self.address.host]:
            raise Refusal("This computer has no other address: join a Wi-Fi network, or a phone's hotspot.")
        return known[(hosts.index(self.address.host) + 1) % len(known)] if self.address.host in hosts else known[0]

    def is_lost(self) -> bool:
        """Whether its adapter has lost the address."""
        host = self.address.host
        is_listed_kind = host.replace(".", "").isdecimal() and not self.address.is_local
        return is_listed_kind and all(each.host != host for each in addresses())

    def change_key(self) -> None:
        self.key = key_store.new_key(KEY_LENGTH)
        self._keep()

    def _keep(self) -> None:
        key_store.save(self._use, {"key": self.key, "host": self._preferred}, self._warn)

    @property
    def authority(self) -> str:
        """The host and port, as a browser puts them in the Host header."""
        host = self.address.host.lower()
        host = f"[{host}]" if ":" in host else host
        return host if self.port == 80 else f"{host}:{self.port}"

    def __str__(self) -> str:
        return f"http://{self.authority}/{self.key}/"


class _PortInUse(Refusal):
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
        raise Refusal(f"{quoted(host)} is not an address of this computer.") from None
