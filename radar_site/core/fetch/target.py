"""A URL, taken apart as a request needs it."""

from base64 import b64encode
from dataclasses import dataclass
from urllib.parse import quote, unquote_to_bytes, urlsplit

from radar_site.core.fetch.errors import FetchError, Refused

PORTS = {"http": 80, "https": 443}
UNESCAPED = "%/:?@!$&'()*+,;=[]~"


@dataclass(frozen=True, slots=True)
class Target:
    scheme: str
    host: str
    port: int
    path: str
    login: str  # An Authorization header, from the URL's own user name and password.

    @property
    def authority(self) -> str:
        host = f"[{self.host}]" if ":" in self.host else self.host
        return host if self.port == PORTS[self.scheme] else f"{host}:{self.port}"

    def trusts(self, other: "Target") -> bool:
        """Whether credentials meant for this origin may go on to `other`: the same one, or its move to HTTPS."""
        return self.authority == other.authority and other.scheme in (self.scheme, "https")


def _ascii_host(host: str) -> str:
    if host.isascii():
        return host
    import idna  # Its tables are slow to load, and few names need them.

    return idna.encode(host, uts46=True).decode()


def parse(url: str) -> Target:
    try:
        parts = urlsplit(url.strip())
        if parts.scheme not in PORTS or not parts.hostname:
            raise Refused("Radar fetches only addresses that start with http:// or https:// and name a host.")
        host, port = _ascii_host(parts.hostname), parts.port or PORTS[parts.scheme]
        path = quote((parts.path or "/") + (f"?{parts.query}" if parts.query else ""), safe=UNESCAPED)
        login = unquote_to_bytes(f"{parts.username}:{parts.password or ''}") if parts.username else b""
    except ValueError as error:
        raise FetchError("That is not a valid web address.") from error
    return Target(parts.scheme, host, port, path, f"Basic {b64encode(login).decode()}" if login else "")
