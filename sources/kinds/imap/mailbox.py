"""One IMAP folder, read-only, over verified TLS."""

import imaplib
import re
import socket
import ssl
from base64 import b64encode
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import datetime
from urllib.parse import unquote, urlsplit

from django.conf import settings

from radar_site.core import limits
from radar_site.core.errors import RadarError
from radar_site.core.fetch import FetchError, permitted_address
from radar_site.core.fetch.connection import tls_context

PORTS = {"imaps": 993, "imap": 143}
MESSAGE_BYTES = 2 * limits.MB  # The text comes before any attachment.
MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")


@dataclass(frozen=True, repr=False)
class Account:
    host: str
    port: int
    user: str
    password: str
    starttls: bool


def account() -> Account:
    with suppress(ValueError, KeyError):
        url = urlsplit(settings.RADAR_IMAP_URL)
        usual_port = PORTS[url.scheme]
        if url.hostname and url.username and url.password:
            login = unquote(url.username), unquote(url.password)
            return Account(url.hostname, url.port or usual_port, *login, starttls=url.scheme == "imap")
    raise RadarError(
        "RADAR_IMAP_URL must look like imaps://user:password@host. In a password, / is %2F, # is %23 and ? is %3F."
    )


class Connection(imaplib.IMAP4):
    """Connects to the address that the guard allowed, and checks the certificate against the name."""

    def __init__(self, account: Account) -> None:
        self.account, self.context = account, tls_context()
        super().__init__(account.host, account.port, limits.REPLY_SECONDS)

    def _create_socket(self, timeout: float) -> socket.socket:
        plain = socket.create_connection((permitted_address(self.host, self.port), self.port), timeout)
        return plain if self.account.starttls else self.context.wrap_socket(plain, server_hostname=self.host)

    def sign_in(self) -> None:
        if self.account.starttls:
            if "STARTTLS" not in self.capabilities:
                raise FetchError(f"{self.host} offers no encryption, so Radar did not send it the password.")
            self.starttls(self.context)
        try:
            if "AUTH=PLAIN" in self.capabilities:  # Unlike LOGIN, it takes any character.
                self.authenticate("PLAIN", lambda _: f"\0{self.account.user}\0{self.account.password}".encode())
            else:
                self.login(self.account.user, self.account.password)
        except self.abort:
            raise
        except (self.error, UnicodeError):
            raise FetchError(f"{self.host} refused the login in RADAR_IMAP_URL. It may need an app password.") from None


@dataclass(frozen=True)
class Folder:
    connection: Connection
    validity: str

    def arrived(self, *, after: int, since: datetime) -> list[int]:
        day = f"{since.day}-{MONTHS[since.month - 1]}-{since.year}"
        status, found = self.connection.uid("SEARCH", f"UID {after + 1}:* SINCE {day} UNDELETED")
        if status != "OK":
            raise FetchError(f"{self.connection.host} could not search the folder.")
        # "n:*" always includes the newest message, even when that is below n.
        return sorted(uid for uid in map(int, (found[0] or b"").split()) if uid > after)

    def message(self, uid: int) -> bytes:
        """Empty if it has been deleted meanwhile."""
        status, parts = self.connection.uid("FETCH", str(uid), f"(BODY.PEEK[]<0.{MESSAGE_BYTES}>)")
        if status != "OK":
            raise FetchError(f"{self.connection.host} could not send a message.")
        return next((part[1] for part in parts if isinstance(part, tuple)), b"")


def wire_name(folder: str) -> str:
    """A folder's name in IMAP's own variant of UTF-7, quoted."""

    def shifted(run: re.Match[str]) -> str:
        return "&" + b64encode(run[0].encode("utf-16-be"), b"+,").decode().rstrip("=") + "-"

    name = re.sub(r"[^ -~]+", shifted, folder.replace("&", "&-"))
    return '"' + name.replace("\\", "\\\\").replace('"', '\\"') + '"'


@contextmanager
def opened(name: str) -> Iterator[Folder]:
    login, connection = account(), None
    try:
        connection = Connection(login)
        connection.sign_in()
        if connection.select(wire_name(name), readonly=True)[0] != "OK":
            raise FetchError(f"The mailbox has no folder named “{name}”.")
        yield Folder(connection, str(int(connection.response("UIDVALIDITY")[1][0] or 0)))
    except ssl.SSLCertVerificationError as error:
        reason = error.verify_message.rstrip(".")
        raise FetchError(f"The certificate of {login.host} can't be trusted: {reason}.") from None
    except (OSError, imaplib.IMAP4.error):
        # The server's own words are left out, as they can repeat the login.
        raise FetchError(f"The mail server {login.host} could not be reached, or broke off.") from None
    finally:
        if connection:
            with suppress(OSError, imaplib.IMAP4.error):
                connection.logout()
