"""Which addresses Radar may connect to."""

import re
import socket
import threading
from concurrent.futures import Future
from dataclasses import dataclass
from functools import cache
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address, ip_network

from django.conf import settings

from radar_site.core.fetch.errors import Refused, Unreachable

Address = IPv4Address | IPv6Address

LOOKUP_SECONDS = 10
HOST_NAME = re.compile(r"(?![\d.]+$)[\w-]+(\.[\w-]+)*")
GLOBAL_UNICAST = IPv6Network("2000::/3")
NAT64 = IPv6Network("64:ff9b::/96")
# `is_global` accepts some of these: protocol assignments, 6to4 relays, and Azure's platform address.
NOT_PUBLIC = [ip_network(block) for block in ("192.0.0.0/24", "192.88.99.0/24", "168.63.129.16/32", "2001::/23")]


@dataclass(frozen=True)
class Allowed:
    public: bool
    networks: tuple[IPv4Network | IPv6Network, ...]
    names: frozenset[str]

    def holds(self, address: Address) -> bool:
        if isinstance(address, IPv6Address):
            address = address.ipv4_mapped or address
        return any(address in network for network in self.networks) or (self.public and is_public(address))


@cache
def parse_allowed(setting: str) -> Allowed:
    networks, names = [], set()
    for entry in setting.lower().replace(",", " ").split():
        try:
            networks.append(ip_network(entry, strict=False))
        except ValueError:
            if not HOST_NAME.fullmatch(name := entry.rstrip(".")):
                raise Refused(
                    f"RADAR_ALLOWED_NETWORKS holds {entry!r}, which is not `public`, a range such as 192.168.1.0/24 "
                    "or a host name."
                ) from None
            names.add(name)
    return Allowed("public" in names, tuple(networks), frozenset(names - {"public"}))


def is_public(address: Address) -> bool:
    if isinstance(address, IPv6Address):
        inner = IPv4Address(address.packed[-4:]) if address in NAT64 else address.ipv4_mapped or address.sixtofour
        if inner is not None:
            return is_public(inner)
        if address not in GLOBAL_UNICAST:
            return False
    return address.is_global and not address.is_multicast and not any(address in block for block in NOT_PUBLIC)


def resolve(host: str, port: int) -> list[str]:
    """Ask the system's resolver, on a thread because it takes no time limit."""
    answer: Future[list[str]] = Future()

    def ask() -> None:
        try:
            answer.set_result([str(row[4][0]) for row in socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)])
        except (OSError, UnicodeError) as error:
            answer.set_exception(error)

    threading.Thread(target=ask, daemon=True).start()
    try:
        return answer.result(LOOKUP_SECONDS)
    except (OSError, UnicodeError) as error:
        raise Unreachable(f"The name {host} could not be found. Check its spelling and your connection.") from error


def _refusal(host: str, cause: str) -> Refused:
    setting = ",".join(filter(None, [settings.RADAR_ALLOWED_NETWORKS, host]))
    return Refused(f"Radar may not connect to {host}, {cause}. Set RADAR_ALLOWED_NETWORKS={setting} if you trust it.")


def permitted_addresses(host: str, port: int, *, configured: bool = False) -> list[str]:
    """The allowed addresses of `host`. Connect to these and not to the name, whose next answer may differ.

    A `configured` host comes from the user's own settings, such as pip's mirror, and never from a feed. It counts as
    listed, unless the user has confined Radar by leaving `public` out.
    """
    allowed, name = parse_allowed(settings.RADAR_ALLOWED_NETWORKS), host.lower().rstrip(".")
    if name in allowed.names or (configured and allowed.public):
        return resolve(host, port)
    try:
        found = [str(ip_address(host))]
    except ValueError:
        if not allowed.public:
            raise _refusal(name, "which is not among the allowed names") from None
        found = resolve(host, port)
    if permitted := [address for address in found if allowed.holds(ip_address(address))]:
        return permitted
    raise _refusal(name, "whose address is outside the allowed networks")


def permitted_address(host: str, port: int, *, configured: bool = False) -> str:
    """One allowed address, for clients that don't speak HTTP. IPv4 comes first, as more networks route it."""
    return min(permitted_addresses(host, port, configured=configured), key=lambda address: ":" in address)
